"""Which answers are pages of the rows that a page shows now, and which are of another filter, order or endpoint."""

from collections.abc import Sequence

from browserlab.extract.json_data.answers import Answer
from browserlab.extract.json_data.joining import Part
from browserlab.extract.json_data.lists import RecordList
from browserlab.extract.json_data.parameters import Place
from browserlab.extract.json_data.request_roles import RequestRoles
from browserlab.extract.json_data.shown import ShownText, values_of
from browserlab.extract.json_data.totals import claims_of

_SAMPLE = 200
_RECENT_ANSWERS = 100


class Series:
    """The answers that are joined, beginning with those of `answers` that belong with what the page shows.

    `model` is the list in one of them, which the others' must be like.
    """

    def __init__(self, answers: Sequence[Answer], model: RecordList, key: str | None, text: ShownText) -> None:
        self.model, self._key = model, key
        self.parts: list[Part] = []
        self.failures: dict[Place, Answer] = {}
        """The failed requests for pages that have not come since."""
        self._roles = RequestRoles()
        self._lists: dict[Answer, RecordList | None] = {}
        self._has_turned = False
        answers = [each for each in answers if self._list_in(each) or _has_failed(each)] or answers
        shown = self._shown_counts(answers, text)
        self.current = self.latest = self._current_answer(answers, shown)
        """The answer that the page showed at the start, and the last one taken."""
        found = self._list_in(self.current)
        self.is_shown = shown[self.current] > 0 or bool(found and text.count(found) > len(found.items) / 2)
        self._learn_from(answers, shown)
        self._others = [each for each in answers if not self._is_own(each)]
        beside = (each for each in self._others if self._is_shown_beside(each, shown))
        self.unsettled = {name for each in beside for name in self._roles.differences(each, self.current)}
        """The parameters of other rows from the same endpoint that the page shows too."""
        for answer in filter(self._is_own, answers):
            self._take_earlier(answer)

    def follow(self, answers: Sequence[Answer], text: ShownText) -> bool:
        """Take the answers that paging has brought. Whether any is a further page."""
        before = set(self.parts)
        for answer in answers:
            if not self._is_own(answer) and self._is_page_by_other_parameters(answer, text):
                self._roles.learn(answer, self.latest)
            if self._is_own(answer):
                self._take_if_new(answer)
            else:
                self._others.append(answer)
        # Pages that were fetched ahead, before it was known which parameters name a page.
        for answer in [each for each in self._others if each.number > self.current.number and self._is_own(each)]:
            self._others.remove(answer)
            self._take_if_new(answer)
        self.parts.sort(key=lambda part: part.number)
        has_grown = not before.issuperset(self.parts)
        self._has_turned = self._has_turned or has_grown
        return has_grown

    def put_first(self, found: RecordList) -> None:
        """Rows that came with the document itself."""
        self.parts.insert(0, Part(found, Place(), claims_of(found, {}), 0))

    def _is_own(self, answer: Answer) -> bool:
        return self._roles.selection(answer) == self._roles.selection(self.current)

    def _current_answer(self, answers: Sequence[Answer], shown: dict[Answer, int]) -> Answer:
        """Of the latest selection, unless the page clearly shows an earlier one, as it may from its own cache."""
        latest = answers[-1]
        same = [each for each in answers if not self._roles.differences(each, latest)]
        most, most_of_latest = (max(reversed(each), key=shown.__getitem__) for each in (answers, same))
        found = self._list_in(most)
        is_clear = found and shown[most] >= min(len(found.items) * 0.6, 8) and shown[most] > shown[most_of_latest] * 1.2
        return most if is_clear and not _has_failed(latest) else most_of_latest

    def _learn_from(self, answers: Sequence[Answer], shown: dict[Answer, int]) -> None:
        roles, current = self._roles, self.current
        for answer in answers[-_RECENT_ANSWERS:]:
            if roles.differ_by_numbers(answer, current) and self._is_shown_beside(answer, shown):
                roles.learn(answer, current)
            elif roles.differ_by_signatures(answer, current) and roles.place(answer) != roles.place(current):
                # The id of a filter would come again with each of its pages.
                names = roles.differences(answer, current)
                values = [tuple(map(each.parameters.get, names)) for each in answers]
                if len(set(values)) == len(values):
                    roles.learn(answer, current)

    def _take_earlier(self, answer: Answer) -> None:
        """One that came before the call. Asking for a page again may be how the page has started over."""
        part = self._part_of(answer)
        same = part and next((each for each in self.parts if each.place.start == part.place.start), None)
        if not (part and same):
            self._take(answer)
            return
        if answer.number > self.current.number:
            self._take_if_new(answer)
            return
        has_left = any(same.number < each.number < answer.number for each in self._others)
        is_back_at_start = has_left and same is self.parts[0]
        if is_back_at_start or part.place.size != same.place.size or not part.repeats(same):
            self.parts.clear()
            self.failures.clear()
            self._take(answer)
        else:
            same.found, same.claims = part.found, part.claims
            self.failures.pop(part.place, None)

    def _take_if_new(self, answer: Answer) -> None:
        """Polling, retries and second requests for the same bring nothing new."""
        part, place = self._part_of(answer), self._roles.place(answer)
        same = [each for each in self.parts if each.place == place]
        if part and same and place in self.failures and part.repeats(same[-1]) and not answer.problem:
            same[-1].found, same[-1].claims = part.found, part.claims
            del self.failures[place]
        elif place in self.failures:
            self.parts = [each for each in self.parts if not (part and place.is_named and each in same)]
            self._take(answer)
        elif place.is_named or any(each.place.is_named for each in self.parts):
            if part and same and 0 < same[0].number < self.current.number and not part.repeats(same[0]):
                self.parts.remove(same.pop(0))  # It has changed since it was visited before the call.
            if not same:
                self._take(answer)
        elif not (part and any(map(part.repeats, self.parts))):
            self._take(answer)

    def _take(self, answer: Answer) -> None:
        place = self._roles.place(answer)
        if part := self._part_of(answer):
            self.parts.append(part)
            self.latest = answer
            self.failures.pop(place, None)
        if _has_failed(answer) and (answer.problem or not part):
            self.failures[place] = answer

    def _is_page_by_other_parameters(self, answer: Answer, text: ShownText) -> bool:
        """Only the page has been turned, so parameters that have changed may be those that name or sign a page."""
        roles, latest, found = self._roles, self.latest, self._list_in(answer)
        is_known = any(not roles.differences(each, answer) for each in self._others if not _has_failed(each))
        if is_known or answer.number < self.current.number:
            return False
        is_at_same_place = roles.place(answer).is_named and roles.place(answer) == roles.place(latest)
        if is_at_same_place or (found and found.items and self.model.items and not found.has_columns_like(self.model)):
            return False
        if roles.differ_by_signatures(answer, latest):
            return bool(found) or _has_failed(answer)
        if self._has_turned:
            return False
        if roles.differ_by_numbers(answer, latest) and not roles.place(latest).is_named:
            return bool(found) or _has_failed(answer)
        return bool(found and found.items and (text.count(found) or not self.is_shown))

    def _shown_counts(self, answers: Sequence[Answer], text: ShownText) -> dict[Answer, int]:
        recent = answers[-_RECENT_ANSWERS:]
        samples = {each: found.records[:_SAMPLE] for each in recent if (found := self._list_in(each))}
        shown = set(map(id, text.among([record for sample in samples.values() for record in sample])))
        return {each: sum(1 for record in samples.get(each, ()) if id(record) in shown) for each in answers}

    def _is_shown_beside(self, answer: Answer, shown: dict[Answer, int]) -> bool:
        """Whether its rows stand on the page beside those of the current one, as they do after "load more"."""
        own, others = self._list_in(answer), self._list_in(self.current)
        if not (own and others and own.items and others.items and shown[answer] >= 0.8 * min(len(own.items), _SAMPLE)):
            return False
        values, other_values = (set(map(values_of, each.records[:_SAMPLE])) for each in (own, others))
        return len(values & other_values) < min(len(values), len(other_values)) / 2

    def _list_in(self, answer: Answer) -> RecordList | None:
        if answer not in self._lists:
            found = [each for each in answer.lists_for(self._key) if each.key == self.model.key]
            if answer.operation and self.model.items:  # Further pages may come by an operation of another shape.
                name = self.model.key.split(".")[-2:]
                alike = [each for each in answer.lists if each.key.split(".")[-2:] == name]
                found += [each for each in alike if each.has_columns_like(self.model)]
            self._lists[answer] = next(iter(found), None)
        return self._lists[answer]

    def _part_of(self, answer: Answer) -> Part | None:
        if (found := self._list_in(answer)) is None:
            return None
        claims = claims_of(found, answer.exchange.response_headers)
        return Part(found, self._roles.place(answer), claims, answer.number)


def _has_failed(answer: Answer) -> bool:
    """An answer that merely lacks the list has not, since some servers leave it out past their last page."""
    fields = answer.document if isinstance(answer.document, dict) else {}
    is_refused = fields.get("success") is False or fields.get("ok") is False or fields.get("status") == "error"
    return bool(answer.problem or fields.get("error") or fields.get("errors") or is_refused)
