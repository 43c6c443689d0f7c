"""Which answers are pages of the rows that a page shows now, and which are of another filter, order or endpoint."""

import dataclasses
import re
from collections.abc import Sequence

from browserlab.extract.json_data.answers import Answer
from browserlab.extract.json_data.joining import Part
from browserlab.extract.json_data.lists import RecordList
from browserlab.extract.json_data.parameters import Parameters, Place, Role, place_of, role_of
from browserlab.extract.json_data.shown import ShownText
from browserlab.extract.json_data.totals import claims_of

# A number, or a signature or cursor: nothing that a person has chosen by its meaning.
_OPAQUE = re.compile(r"\d+|(?=.*[\d=])[\w+/=%.:-]{8,}")
_GRAPHQL_ARGUMENT = re.compile(r"""\b(after|offset|skip|page|first|limit)\s*:\s*("[^"]*"|\d+|null)\s*,?""")
_SAMPLE = 200


class Series:
    """The answers that are joined. `model` is the list of one of them, which the others' must be like."""

    def __init__(self, model: RecordList, key: str | None) -> None:
        self.model = model
        self.parts: list[Part] = []
        self.failures: dict[Place, Answer] = {}
        """The failed requests for pages that have not come since."""
        self.latest: Answer | None = None
        self.is_shown = False
        """Whether the page showed rows of these answers at the start."""
        self._key = key
        self._learned: dict[str, Role] = {}
        """Parameters that are seen to change from page to page, whatever their names."""
        self._selection: Parameters = {}
        self._others: list[Answer] = []
        self._has_turned = False

    def begin(self, answers: Sequence[Answer], text: ShownText) -> None:
        """Take those of an endpoint's answers so far that belong with what the page shows."""
        shown = self._shown_counts(answers, text)
        anchor = self._anchor(answers, shown)
        self.is_shown = shown[anchor] > 0
        for each in answers:
            if self._differs_only_opaquely(each, anchor) and self._shows_other_rows(each, anchor, shown):
                self._learn(each, anchor)
        self._selection, self.latest = self._selection_of(anchor), anchor
        own = [each for each in answers if self._selection_of(each) == self._selection]
        self._others = [each for each in answers if each not in own]
        for answer in own:
            part = self._part_of(answer)
            same = next((each for each in self.parts if part and each.place == part.place), None)
            if part and same and not part.repeats(same) and not (answer.number > anchor.number and shown[anchor]):
                self.parts.clear()  # The same request has other rows now, so a header or a cookie has changed.
            elif part and same and part.repeats(same):
                self.parts.remove(same)
            self._take(answer)

    def follow(self, answers: Sequence[Answer], text: ShownText) -> bool:
        """Take the answers that paging has brought. Whether any is a further page."""
        count = len(self.parts)
        for answer in answers:
            if self._selection_of(answer) != self._selection and not self._is_page_all_the_same(answer, text):
                self._others.append(answer)
            elif not self._has_already(answer):
                self._take(answer)
        # A page that was fetched ahead, by parameters that were not known to be about paging.
        for answer in [each for each in self._others if self._selection_of(each) == self._selection]:
            self._others.remove(answer)
            if not self._has_already(answer):
                self._take(answer)
        self.parts.sort(key=lambda part: part.number)
        self._has_turned = self._has_turned or len(self.parts) > count
        return len(self.parts) > count

    def list_in(self, answer: Answer) -> RecordList | None:
        same = [each for each in answer.lists_for(self._key) if each.key == self.model.key]
        alike = (each for each in answer.lists if self.model.items and each.has_columns_like(self.model))
        return same[0] if same else next(alike, None) if answer.operation else None

    def _take(self, answer: Answer) -> None:
        part, place = self._part_of(answer), self._place_of(answer)
        if part:
            self.parts.append(part)
            self.latest = answer
            self.failures.pop(place, None)
        if answer.problem or not (part or _is_empty(answer)):
            self.failures[place] = answer

    def _has_already(self, answer: Answer) -> bool:
        """Polling, a retry, or a second request for the same."""
        part, place = self._part_of(answer), self._place_of(answer)
        same = [each for each in self.parts if each.place == place]
        if place in self.failures:
            return False
        if part is None or place.page is not None or place.offset is not None or place.cursor:
            return bool(same) and (part is not None or place != Place())
        return any(part.repeats(each) for each in same)

    def _is_page_all_the_same(self, answer: Answer, text: ShownText) -> bool:
        """For an answer with other parameters. Since only the page was turned, they may be what names a page."""
        found, latest = self.list_in(answer), self.latest
        is_known = any(self._selection_of(each) == self._selection_of(answer) for each in self._others)
        if is_known or latest is None or found is None or not found.items:
            return False
        if self.model.items and not found.has_columns_like(self.model):
            return False
        is_opaque = self._differs_only_opaquely(answer, latest)
        if not is_opaque and (self._has_turned or (self.is_shown and not text.count(found))):
            return False
        self._learn(answer, latest)
        self._selection = self._selection_of(latest)
        return True

    def _anchor(self, answers: Sequence[Answer], shown: dict[Answer, int]) -> Answer:
        """The latest, unless the page clearly shows an earlier one, which it may have taken from its own cache."""
        latest = answers[-1]
        same = [each for each in answers if self._selection_of(each) == self._selection_of(latest)]
        most = max(reversed(answers), key=lambda each: shown[each])
        best_of_latest = max(reversed(same), key=lambda each: shown[each])
        found = self.list_in(most)
        is_clear = found and shown[most] >= min(len(found.items) * 0.6, 8) and shown[most] > shown[best_of_latest] * 1.2
        return most if is_clear and not latest.problem else best_of_latest

    def _shown_counts(self, answers: Sequence[Answer], text: ShownText) -> dict[Answer, int]:
        samples = {each: found.records[:_SAMPLE] if (found := self.list_in(each)) else [] for each in answers}
        shown = set(map(id, text.among([record for sample in samples.values() for record in sample])))
        return {each: sum(1 for record in sample if id(record) in shown) for each, sample in samples.items()}

    def _shows_other_rows(self, answer: Answer, anchor: Answer, shown: dict[Answer, int]) -> bool:
        """Whether its rows stand on the page beside those of `anchor`, as they do after "load more"."""
        own, others = self.list_in(answer), self.list_in(anchor)
        if not (own and others and own.items and shown[answer] >= 0.8 * min(len(own.items), _SAMPLE)):
            return False
        return not any(record in others.records for record in own.records[:_SAMPLE])

    def _differs_only_opaquely(self, answer: Answer, other: Answer) -> bool:
        differing = self._differences(answer, other)
        values = [each.get(name, "0") for each in map(self._selection_of, (answer, other)) for name in differing]
        return bool(differing) and "/" not in differing and all(map(_OPAQUE.fullmatch, values))

    def _differences(self, answer: Answer, other: Answer) -> set[str]:
        return {name for name, _ in self._selection_of(answer).items() ^ self._selection_of(other).items()}

    def _learn(self, answer: Answer, other: Answer) -> None:
        self._learned |= dict.fromkeys(self._differences(answer, other), "noise")

    def _roles(self, answer: Answer) -> tuple[Parameters, dict[str, Role]]:
        parameters = dict(answer.parameters)
        for name in {"query", "body.query"} & parameters.keys() if answer.operation else ():
            parameters |= {word: value.strip('"') for word, value in _GRAPHQL_ARGUMENT.findall(parameters[name])}
            parameters[name] = re.sub(r"[\s,()]", "", _GRAPHQL_ARGUMENT.sub("", parameters[name]))
        roles = {name: role_of(name, value, answer.exchange.time) for name, value in parameters.items()}
        return parameters, roles | self._learned

    def _selection_of(self, answer: Answer) -> Parameters:
        parameters, roles = self._roles(answer)
        return {name: value for name, value in parameters.items() if roles[name] == "selection"}

    def _place_of(self, answer: Answer) -> Place:
        return place_of(*self._roles(answer))

    def _part_of(self, answer: Answer) -> Part | None:
        if (found := self.list_in(answer)) is None:
            return None
        return Part(found, self._place_of(answer), claims_of(found, answer.exchange.response_headers), answer.number)

    def put_first(self, found: RecordList) -> None:
        """Rows that came with the document itself."""
        claims = claims_of(found, {})._replace(is_later=False)
        self.parts.insert(0, Part(dataclasses.replace(found), Place(), claims, 0))


def _is_empty(answer: Answer) -> bool:
    """Past their last page, some servers leave the list out."""
    document = answer.document
    return not (isinstance(document, dict) and (document.get("error") or document.get("success") is False))
