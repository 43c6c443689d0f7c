"""What each parameter of an endpoint's requests is for, by its name and by how it is seen to change."""

import re

from browserlab.extract.json_data.answers import Answer
from browserlab.extract.json_data.parameters import Parameters, Place, Role, place_of, role_of

_SIGNATURE = re.compile(r"(?!\d{4}-\d\d-\d\d|\d{1,9}$)(?=.*[\d=])[\w+/=%.:-]{8,}")
_NUMBER_OR_CURSOR = re.compile(r"(?=.*[\d=])\S+")
_GRAPHQL_ARGUMENT = re.compile(r"""\b(after|offset|skip|page|first|limit)\s*:\s*("[^"]*"|\d+|null)\s*,?""")


class RequestRoles:
    def __init__(self) -> None:
        self._learned: dict[str, Role] = {}
        self._known: dict[Answer, tuple[Parameters, Place]] = {}

    def selection(self, answer: Answer) -> Parameters:
        """The parameters that say which rows are wanted, and in what order."""
        return self._split(answer)[0]

    def place(self, answer: Answer) -> Place:
        return self._split(answer)[1]

    def differences(self, answer: Answer, other: Answer) -> set[str]:
        """The parameters in which their selections differ."""
        return {name for name, _ in self.selection(answer).items() ^ self.selection(other).items()}

    def differ_by_signatures(self, answer: Answer, other: Answer) -> bool:
        return self._differ_only_by(_SIGNATURE, answer, other)

    def differ_by_numbers(self, answer: Answer, other: Answer) -> bool:
        """Or by cursors: by nothing that reads as a word."""
        return self._differ_only_by(_NUMBER_OR_CURSOR, answer, other)

    def learn(self, answer: Answer, other: Answer) -> None:
        """The two are pages of the same rows, so what differs between them selects nothing."""
        role: Role = "marker" if self.place(answer) == self.place(other) else "noise"
        self._learned |= dict.fromkeys(self.differences(answer, other), role)
        self._known.clear()

    def _differ_only_by(self, kind: re.Pattern[str], answer: Answer, other: Answer) -> bool:
        names = self.differences(answer, other)
        values = [each[name] for each in map(self.selection, (answer, other)) for name in names & each.keys()]
        is_same_endpoint = answer.endpoint == other.endpoint
        return bool(names) and is_same_endpoint and all(map(kind.fullmatch, values))

    def _split(self, answer: Answer) -> tuple[Parameters, Place]:
        if answer not in self._known:
            parameters = _with_inline_arguments(answer)
            roles = {name: role_of(name, value, answer.exchange.time) for name, value in parameters.items()}
            roles |= self._learned
            selection = {name: value for name, value in parameters.items() if roles[name] == "selection"}
            self._known[answer] = selection, place_of(parameters, roles)
        return self._known[answer]


def _with_inline_arguments(answer: Answer) -> Parameters:
    """A GraphQL query may have its page written in its text, in place of a variable."""
    parameters = dict(answer.parameters)
    for name in {"query", "body.query"} & parameters.keys() if answer.operation else ():
        parameters |= {word: value.strip('"') for word, value in _GRAPHQL_ARGUMENT.findall(parameters[name])}
        parameters[name] = re.sub(r"[\s,()]", "", _GRAPHQL_ARGUMENT.sub("", parameters[name]))
    return parameters
