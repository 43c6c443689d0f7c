"""Which records a page shows, judged by finding their values in its text."""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from browserlab.extract.json_data.lists import Record, RecordList
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.page import Page

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_MARKUP = re.compile(r"<[^>]*>|&#?\w+;")
# Pages cut long texts short.
_FIRST_WORDS = 5
_SAMPLE = 300


class ShownText:
    def __init__(self, text: str) -> None:
        words = _WORD.findall(text.casefold())
        self._words, self._pairs = set(words), set(itertools.pairwise(words))
        self._counts: dict[RecordList, int] = {}

    @classmethod
    async def of(cls, page: Page) -> "ShownText":
        """The text of the page and its frames."""
        framed = await in_shown_frames(page, lambda frame: frame.run("shownWords"))
        texts = [await page.frames.main.run("shownWords"), *(text for _, text in framed)]
        return cls("\n".join(filter(None, texts)))

    def has(self, value: Words) -> bool:
        return value[0] in self._words and self._pairs.issuperset(itertools.pairwise(value))

    def count(self, found: RecordList) -> int:
        """How many of a list's first records it shows."""
        if found not in self._counts:
            self._counts[found] = len(self.among(found.records[:_SAMPLE]))
        return self._counts[found]

    def among(self, records: Sequence[Record]) -> list[Record]:
        """Those of which it shows a value that no different record has."""
        values = [values_of(record) for record in records]
        owners = collections.Counter(value for each in set(values) for value in each)
        return [
            record
            for record, own in zip(records, values, strict=True)
            if any(owners[value] == 1 and self.has(value) for value in own)
        ]


def values_of(record: Record) -> frozenset[Words]:
    """Its values as words, without those so short that any page has them."""
    texts = (_MARKUP.sub(" ", text[:300]).casefold() for text in texts_of(record))
    values = (tuple(_WORD.findall(text)[:_FIRST_WORDS]) for text in texts)
    return frozenset(words for words in values if sum(map(len, words)) > 2 or not "".join(words).isascii())


def texts_of(record: Record) -> Iterator[str]:
    """Its texts and numbers, without those of the lists inside it."""
    pending: list[Iterable[Any]] = [record.values()]
    while pending:
        for value in pending.pop():
            if isinstance(value, dict):
                pending.append(value.values())
            elif type(value) in (str, int, float):
                yield str(value)


def likeliest(lists: Sequence[RecordList], text: ShownText) -> RecordList | None:
    """The list that the page shows most of, or else the one that is named as rows, or the longest."""

    def rank(found: RecordList) -> tuple[bool, int, bool, int]:
        shown = text.count(found)
        is_rows = is_own_list(found, text) and bool(found.items or found.is_named_as_rows)
        # The rows' related records, such as their authors, may be shown as often as the rows are.
        weight = 2 if found.is_named_as_rows else 1
        return is_rows, shown * weight * min(len(found.columns), 4), found.is_named_as_rows, len(found.items)

    return max(lists, key=rank, default=None)


def is_own_list(found: RecordList, text: ShownText) -> bool:
    """False for a field of another list's records, such as an order's lines."""
    parent = found.parent
    if parent is None:
        return True
    if not is_own_list(parent, text):
        return False
    has_rows_shown = text.count(parent) > len(parent.records) / 2 and len(parent.columns) > 2
    is_one_of_many = len(parent.records) > 1 and has_rows_shown
    return not is_one_of_many and (text.count(found) > 1 or len(parent.records) < len(found.items))
