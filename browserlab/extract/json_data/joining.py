"""Joins answers into one list of records, in which a row that came twice stands once and equal rows all stay."""

import enum
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from browserlab.extract.json_data.lists import Record, RecordList
from browserlab.extract.json_data.parameters import Place
from browserlab.extract.json_data.totals import Claims

_ID = re.compile(r"(?i)[_@]?(id|uuid|guid|pk|rowid|objectid)")
_OWN_ID = re.compile(r"\w+(_id|Id|ID)|(?i:sku|slug|key|number)")


class Overlap(enum.IntEnum):
    """How many different rows without ids must end one answer and begin the next to count as having come twice."""

    ANY = 1
    SEVERAL = 2
    NEVER = 2**31


@dataclass(eq=False)
class Part:
    """The rows of one answer."""

    found: RecordList
    place: Place
    claims: Claims
    number: int
    """Its request's place in the order of requests."""

    @property
    def records(self) -> list[Record]:
        return self.found.records

    @cached_property
    def id_field(self) -> str | None:
        """The field that tells its records apart, if one is named so."""
        names = list(self.records[0]) if self.records else []
        for name in [*filter(_ID.fullmatch, names), *filter(_OWN_ID.fullmatch, names[:1])]:
            ids = [record.get(name) for record in self.records]
            if all(type(each) in (int, str) for each in ids) and len(set(ids)) == len(ids):
                return name
        return None

    def repeats(self, other: "Part") -> bool:
        """Whether it has mostly the same rows, though perhaps with newer values."""
        own, others = set(self._identities()), set(other._identities())
        is_longer_copy = len(self.records) > len(other.records) and self.place != other.place
        is_renumbered = bool(self.id_field) and self.place.marker != other.place.marker
        if is_longer_copy or is_renumbered:
            return self.records == other.records
        return own == others or len(own & others) > max(len(own), len(others)) / 2

    def _identities(self) -> Iterable[Any]:
        for record in self.records:
            words = [each for each in record.values() if isinstance(each, str) and re.match(r"[^\W\d]", each)]
            yield record[self.id_field] if self.id_field else repr(words or record)


class Joined:
    def __init__(self, parts: Iterable[Part] = (), overlap: Overlap = Overlap.SEVERAL) -> None:
        self.records: list[Record] = []
        self._overlap = overlap
        self._by_id: dict[Any, Record] = {}
        self._by_offset: dict[int, Record] = {}
        self._last: Part | None = None
        for part in parts:
            self.add(part)

    def add(self, part: Part) -> None:
        records, name, offset = part.records, part.id_field, part.place.offset
        if name:
            new = [each for each in records if not self._has(each, name, part)]
            self._by_id |= {each[name]: each for each in records}
        elif offset is not None and offset in self._by_offset:
            new = [each for at, each in enumerate(records, offset) if self._by_offset.get(at) != each]
        else:
            new = records[self._overlapping(part) :]
        self._by_offset |= dict(enumerate(records, offset or 0))
        self.records += new
        self._last = part

    def _has(self, record: Record, name: str, part: Part) -> bool:
        """Some ids only number the rows of their own page, so the rest of the record must be alike too."""
        earlier = self._by_id.get(record[name])
        if earlier is None or earlier == record:
            return earlier is not None
        begins_alike = self._last and self._last.records and self._last.records[0].get(name) == part.records[0][name]
        is_longer = self._last and len(part.records) > len(self._last.records)
        same = sum(1 for field, value in record.items() if earlier.get(field) == value)
        return bool(is_longer or not begins_alike) and same >= len(record) / 2

    def _overlapping(self, part: Part) -> int:
        """How many of its first records are the last ones so far."""
        if self._last is None:
            return 0
        records = part.records
        # "Load more" may ask for a longer first page.
        has_only_grown = self._last.place.start == part.place.start and self._last.place != part.place
        for count in range(min(len(self.records), len(records)), 0, -1):
            if records[0] == self.records[-count] and records[:count] == self.records[-count:]:
                return count if has_only_grown or len(set(map(repr, records[:count]))) >= self._overlap else 0
        return 0


def in_order(parts: Sequence[Part]) -> list[Part]:
    """By the pages that were asked for, since a request that is tried again comes after those for later pages."""
    if any(each.place.cursor for each in parts):
        return list(parts)
    return sorted(parts, key=lambda each: (each.place.offset or 0, -1 if each.place.page is None else each.place.page))


def join(parts: Sequence[Part], total: int | None) -> list[Record]:
    """A total decides whether equal rows on both sides of a page's end are one row or two."""
    ways = (Overlap.SEVERAL, Overlap.NEVER, Overlap.ANY) if total is not None else ()
    for overlap in ways:
        if len(records := Joined(parts, overlap).records) == total:
            return records
    return Joined(parts).records


def first_gap(parts: Sequence[Part]) -> str | None:
    """Which rows lie between two of the answers, if their requests show that any do."""
    for before, after in itertools.pairwise(parts):
        if before.place.cursor or after.place.cursor:
            continue
        page, offset = 1 if before.place.page is None else before.place.page, before.place.offset or 0
        if (after.place.page or 0) > page + 1:
            return f"page {page + 1}"
        size = max(len(before.found.items), int(before.place.size) if before.place.size.isdigit() else 0)
        if (after.place.offset or 0) > offset + size + (1 if before.place.offset is None else 0):
            return f"the rows from {offset + size}"
    return None
