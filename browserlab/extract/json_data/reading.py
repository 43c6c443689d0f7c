"""Reads a page's answers as it is paged, and checks at the end that none is missing."""

import dataclasses
import re
from collections.abc import Sequence

from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import (
    AmbiguousTargetError,
    BrowserlabError,
    InvalidArgumentError,
    NavigationError,
    NotFoundError,
    TooLargeError,
)
from browserlab.extract.batches import Batch, Row, RowMark
from browserlab.extract.counts import stated_counts
from browserlab.extract.json_data.answers import Answer, AnswerLog, asked_for
from browserlab.extract.json_data.embedded import embedded_json
from browserlab.extract.json_data.joining import Joined, Part, in_order
from browserlab.extract.json_data.lists import Record, RecordList
from browserlab.extract.json_data.series import Series
from browserlab.extract.json_data.shown import ShownText, is_own_list, likeliest, texts_of
from browserlab.guard.secret_text import redact_text
from browserlab.page.frames import Frame
from browserlab.page.network import Exchange
from browserlab.page.page import Page

_LISTED = 12
_RECENT_ANSWERS = 30
_RECENT_RECORDS = 1000


class AnswerReader:
    """Each reading has a row for every record so far, so that the pager takes what is new as added below."""

    def __init__(self, page: Page, pattern: re.Pattern[str], key: str | None, *, is_paging: bool) -> None:
        self.series: Series | None = None
        self.lacks_first_page = False
        self.has_moved_on = False
        """Whether the page shows rows, or has an answer, that it had not when this was last reset."""
        self._page, self._pattern, self._key, self._is_paging = page, pattern, key, is_paging
        self._log = AnswerLog(page)
        self._answers: list[Answer] = []
        """Those that have come before it is known which are the rows."""
        self._joined, self._joined_parts = Joined(), set[Part]()
        self._rows: list[Row] = []
        self._shown_so_far: set[int] = set()
        self._embedded: list[RecordList] = []
        """The embedded lists that the page showed at the start."""
        self._unshown_first: RecordList | None = None
        self._has_begun = False
        self._warnings: list[str] = []

    async def read(self, _: Json | None = None) -> Batch:
        fresh = [each for each in await self._log.read_new(self._is_wanted) if each.matches(self._pattern)]
        self._answers += fresh
        text = await ShownText.of(self._page)
        if self.series is None:
            await self._begin(text)
        elif self.series.follow(self._answers, text):
            self.has_moved_on = True
        if self.series is None:
            # Only an answer can show that these are the rows, so one stands for them, and no limit ends the call here.
            reading = await self._reading(self._embedded[0].records, text)
            return dataclasses.replace(reading, rows=reading.rows[:1], marks=reading.marks[:1])
        self._answers = []
        if not self._joined_parts.issubset(self.series.parts):
            self._joined, self._joined_parts = Joined(), set()
        for part in in_order(self.series.parts):
            if part not in self._joined_parts:
                self._joined_parts.add(part)
                self._joined.add(part)
        return await self._reading(self._joined.records, text)

    async def no_match(self) -> NotFoundError:
        every = await AnswerLog(self._page).read_new(lambda exchange: "json" in (exchange.mime or ""))
        addresses = ", ".join(list(dict.fromkeys(each.address for each in reversed(every)))[:_LISTED])
        is_matched = any(each.matches(self._pattern) for each in every)
        cause = "no answer from there has a list of rows" if is_matched else "the page has fetched no JSON from there"
        fetched = f"It has fetched {addresses}." if addresses else "It has fetched none at all."
        return NotFoundError(f"{cause}. {fetched} For rows that came with the page, use tab.table or tab.embedded.")

    def _is_wanted(self, exchange: Exchange) -> bool:
        return any(each.matches(self._pattern) for each in asked_for(exchange, self._page.frames.main))

    async def _begin(self, text: ShownText) -> None:
        if not self._has_begun:
            self._embedded = await self._shown_embedded(text)
        chosen = self._choose(text)
        if chosen is None:
            if not (self._is_paging and self._embedded):
                raise NotYet(await self.no_match())
            self._has_begun = True
            return
        answers, model = chosen
        series = Series(answers, model, self._key, text)
        if not series.parts and not self._has_begun:
            raise NotYet(failure_of(series.current))
        if series.unsettled:
            names = ", ".join(sorted(series.unsettled))[:200]
            self._warnings.append(f"The page also shows answers with another {names}. Put the one you want in url.")
        self._add_first_page(series)
        self.series, self.has_moved_on, self._has_begun = series, self._has_begun, True

    def _choose(self, text: ShownText) -> tuple[list[Answer], RecordList] | None:
        """The answers of the endpoint that is meant, and the list in them."""
        named = [each for each in self._answers if each.is_named_whole_by(self._pattern)]
        named = named or [each for each in self._answers if self._key or not each.is_one_record]
        endpoints = by_endpoint(named)
        models = [(answers, main_list(answers, self._key, text)) for answers in endpoints]
        found = [(answers, model) for answers, model in models if model]
        if not found:
            self._explain_no_list(named)
            return None
        if len(found) > 1:
            found = [(answers, model) for answers, model in found if text.count(model) > 1] or found
        answers, model = max(found, key=lambda pair: pair[0][-1].number)
        if any(not model.has_columns_like(other) for _, other in found if other.items):
            listed = ", ".join(f"{each[-1].address!r} (key={other.key!r})" for each, other in found[:_LISTED])
            raise AmbiguousTargetError(f"several kinds of answer match: {listed}. Name one, or pass its key=.")
        if self._key is None:
            lists = [each for each in answers[-1].lists if each.key != model.key and each.parent is None]
            if others := ", ".join(repr(each.key) for each in lists if len(each.items) > 1 and text.count(each) > 1):
                self._warnings.append(f"Read the list {model.key!r}. Pass key= for {others}.")
        return sorted((each for group, _ in found for each in group), key=lambda each: each.number), model

    def _explain_no_list(self, answers: Sequence[Answer]) -> None:
        if answers and answers[-1].is_too_deep:
            raise failure_of(answers[-1])
        if answers and answers[-1].problem:
            raise NotYet(failure_of(answers[-1]))
        keys = dict.fromkeys(repr(each.key) for answer in answers for each in answer.lists if each.parent is None)
        if self._key is not None and keys:
            listed = ", ".join(list(keys)[:_LISTED])
            raise NotYet(InvalidArgumentError(f"no answer has a list at {self._key!r}. Their lists are {listed}."))

    async def _shown_embedded(self, text: ShownText) -> list[RecordList]:
        """Those that may be a first page, likeliest first."""
        lists = [each for embedded in await embedded_json(self._page) for each in embedded.lists]
        shown = [each for each in lists if text.count(each) >= min(len(each.items) * 0.8, 20) and len(each.items) > 1]
        return sorted((each for each in shown if is_own_list(each, text)), key=text.count, reverse=True)

    def _add_first_page(self, series: Series) -> None:
        """If a server has rendered it, the page never fetches it."""
        first = in_order(series.parts)[0] if series.parts else None
        is_later = first is None or first.place.is_later or first.claims.is_later or self._has_begun
        if not is_later and (series.is_shown or not (first and first.records)):
            return
        alike = [each for each in self._embedded if each.has_columns_like(series.model)]
        if alike and (is_later or alike[0].records != series.parts[0].records):
            series.put_first(alike[0])
        elif is_later:
            self.lacks_first_page = True
        elif first and 0 not in (first.place.page, first.place.offset):
            self._unshown_first = first.found

    async def _reading(self, records: list[Record], text: ShownText) -> Batch:
        del self._rows[len(records) :]
        self._rows += [(record,) for record in records[len(self._rows) :]]
        shown = text.among(records[-_RECENT_RECORDS:])
        if not self._shown_so_far.issuperset(map(id, shown)):
            self._note_newly_shown(shown)
        frame = self.series.latest.frame if self.series else self._page.frames.main
        batch = Batch(["record"], list(self._rows), frame=frame, warnings=self._warnings)
        await _add_surroundings(batch, frame, shown)
        return batch

    def _note_newly_shown(self, shown: list[Record]) -> None:
        self.has_moved_on = True
        self._shown_so_far.update(map(id, shown))
        first = self._unshown_first
        if first and sum(1 for each in first.records if id(each) in self._shown_so_far) > len(first.records) / 2:
            self.lacks_first_page = True  # The first answer was fetched ahead, for the second page.


async def _add_surroundings(batch: Batch, frame: Frame, shown: list[Record]) -> None:
    """Where the page shows the rows, which is where to scroll and to look for a pager, and what it says of them."""
    values = [[text[:40] for text in texts_of(record) if len(text) > 2][:12] for record in shown[-60:]]
    place = await frame.run("placeOfValues", values) if values else None
    batch.marks = [RowMark(None, 0)] * len(batch.rows)
    if place and len(batch.rows) > 1:
        batch.marks[-1] = RowMark(place["lastId"], 1)
    if place:
        batch.element_id, batch.stated = place["id"], stated_counts(place["captions"])
        batch.has_next_control, batch.is_later_page = place["hasNextControl"], place["isLaterPage"]


def by_endpoint(answers: Sequence[Answer]) -> list[list[Answer]]:
    groups: dict[tuple[str, ...], list[Answer]] = {}
    for answer in answers:
        groups.setdefault(answer.endpoint, []).append(answer)
    return list(groups.values())


def main_list(answers: Sequence[Answer], key: str | None, text: ShownText) -> RecordList | None:
    """The likeliest list in an endpoint's latest answers."""
    return likeliest([each for answer in reversed(answers[-_RECENT_ANSWERS:]) for each in answer.lists_for(key)], text)


def failure_of(answer: Answer) -> BrowserlabError:
    status = answer.exchange.status or 0
    problem = redact_text(answer.problem or "it has an error in place of rows")
    if answer.is_too_deep:
        return TooLargeError(f"the answer from {answer.address} cannot be read: {problem}. Look at tab.response(url).")
    words = f"an answer from {answer.address} cannot be used: {problem}. Load the page again."
    return NavigationError(words, status if status >= 400 else None)
