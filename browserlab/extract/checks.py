"""Compares the rows that were read with the counts that the page states.

Only too few rows are a mismatch. More may be adverts, details, totals or titles of groups, which pages do not count.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from browserlab.extract.batches import Batch
from browserlab.extract.counts import StatedCount

NO_COUNT = "The page states no count to compare the number of rows with."
CUT_BY_LIMIT = "The rows were cut by limit=, so their number was not compared with any count."

# Grids differ on whether aria-rowcount takes in rows that are not drawn as such: filters, or a row for new entries.
_UNDRAWN_ROWS = 2
LATER_ADDRESS = re.compile(
    r"(?i)([?&#/](p|pg|page|paged|pagenum|page_?number|seite)[=/](?![01]\b)\d+"
    r"|[?&](offset|start|skip|from)=[1-9]|[?&]_?(next|cursor|after)=[^&])"
)


@dataclass(frozen=True)
class Comparison:
    words: str
    """A sentence for `.attrs["checks"]`, or for a mismatch the clause that its error gives."""
    is_mismatch: bool = False
    proves_whole: bool = False


def record(batch: Batch, comparison: Comparison | None) -> None:
    if comparison and comparison.is_mismatch:
        batch.mismatch = batch.mismatch or comparison.words
    elif comparison:
        batch.checks = [*batch.checks, comparison.words]
        batch.is_counted = True


def has_pager(batch: Batch) -> bool:
    is_part = [each.kind == "page" or (each.kind == "range" and each.size < each.total) for each in batch.stated]
    return batch.has_next_control or batch.is_later_page or any(is_part)


def compare_page(batch: Batch) -> Comparison | None:
    """One reading against the range that it says it shows, or against the count of a grid that was swept."""
    if stated := _first(batch, "range"):
        # Some pages give an offset for the first row: "50–100".
        is_offset = stated.first % 10 == 0 and batch.entries == stated.size - 1
        if batch.entries >= stated.size or is_offset:
            return Comparison(f'The page says "{stated.words}", and {len(batch.rows):,} rows were read from it.')
        if stated.is_sure:
            return Comparison(f'the page says "{stated.words}", and shows {len(batch.rows):,} rows', is_mismatch=True)
    if batch.declared and batch.declared.drawn_rows >= batch.declared.count:
        return Comparison(f"The {len(batch.rows):,} rows agree with the grid's aria-rowcount.")
    return None


def compare_unpaged(batch: Batch) -> Comparison | None:
    """A reading that no other follows, against a total. It is a mismatch only if the page has no pager."""
    whole = compare_all([batch], batch, "")
    if whole and whole.proves_whole:
        return whole
    declared = batch.declared
    lacks_rows = declared is not None and declared.count - declared.drawn_rows > _UNDRAWN_ROWS
    if declared and lacks_rows and batch.was_swept and not has_pager(batch):
        return _short_of_declared(declared.count - declared.header_rows, len(batch.rows))
    if stated := next((each for each in batch.stated if each.is_sure), None):
        return Comparison(f'The page says "{stated.words}". Only the rows that it shows were read.')
    return None


def compare_all(batches: Sequence[Batch], last: Batch, first_url: str) -> Comparison | None:
    """All rows of a call that has paged to the end. `last` is the whole of the last reading."""
    first = batches[0]
    count = sum(len(batch.rows) for batch in batches)
    entries = sum(batch.entries for batch in batches)
    opening, closing = _first(first, "range"), _first(last, "range")
    if opening and (opening.is_sure or opening.size == first.entries):
        if closing and closing.first < opening.first:
            return None  # It went backwards.
        stated = min(opening, closing or opening, key=lambda each: each.total)
        is_offset = opening.first % 10 == 0 and first.entries == opening.size - 1
        expected = stated.total - (opening.first if is_offset else opening.first - 1)
        if closing and closing.last < closing.total and count < expected:
            entries = count  # The page itself says that more rows follow.
        return _against(stated.words, expected, count, entries)

    start, end = _first(first, "page"), _first(last, "page")
    if start and end and start.first <= end.first < end.total and (end.is_sure or end.first > start.first):
        return Comparison(f'paging ended at "{end.words}"', is_mismatch=True)
    is_from_start = start.first == 1 if start else not (first.is_later_page or LATER_ADDRESS.search(first_url))
    comparison = _against_total(first, last, count, entries, is_from_start=is_from_start)
    if start and end and end.first == end.total and not (comparison and is_from_start):
        if end.is_sure and len(batches) < end.first - start.first + 1:
            return Comparison(f'it says "{end.words}", and {len(batches)} pages were read', is_mismatch=True)
        return Comparison(f'Paging ended at "{end.words}".', proves_whole=True)
    return comparison


def _against_total(first: Batch, last: Batch, count: int, entries: int, *, is_from_start: bool) -> Comparison | None:
    totals = [each for each in (*last.stated, *first.stated) if each.kind in ("total", "shown")]
    if equal := next((each for each in totals if each.total == count), None):
        return _against(equal.words, count, count, entries)
    if not is_from_start:
        sure = next((each for each in totals if each.is_sure), None)
        return Comparison(f'Paging began past the first page, so "{sure.words}" was not compared.') if sure else None
    opening, closing = _first(first, "shown"), _first(last, "shown")
    if opening and closing and opening.last < closing.last and opening.last <= first.entries:
        return _against(closing.words, closing.total, count, entries)
    # A count that changes from page to page, or that is the first page's own, is not of all the rows.
    lasting = {each.total for each in first.stated} & {each.total for each in last.stated}
    stated = next((each for each in totals if each.is_sure and each.total in lasting), None)
    if stated and stated.total != len(first.rows):
        return _against(stated.words, stated.total, count, entries)
    if (declared := last.declared) and first.declared and first.declared.count > first.declared.drawn_rows:
        expected = min(declared.count, first.declared.count) - declared.header_rows
        if entries + _UNDRAWN_ROWS < expected:
            return _short_of_declared(expected, count)
        if entries >= expected and declared.count == first.declared.count:
            return Comparison(f"The {count:,} rows agree with the grid's aria-rowcount.")
    return None


def _against(words: str, expected: int, count: int, entries: int) -> Comparison:
    if entries < expected:
        return Comparison(f'the page says "{words}", and {count:,} of {expected:,} rows were read', is_mismatch=True)
    if count == expected:
        return Comparison(f'The {count:,} rows agree with "{words}".', proves_whole=True)
    if count > expected:
        return Comparison(f'The {count:,} rows are {count - expected:,} more than "{words}" accounts for.')
    return Comparison(f'The {count:,} rows are a part of the entries, whose number agrees with "{words}".')


def _short_of_declared(expected: int, count: int) -> Comparison:
    return Comparison(f"its aria-rowcount stands for {expected:,} rows, and {count:,} were read", is_mismatch=True)


def _first(batch: Batch, kind: str) -> StatedCount | None:
    """The nearest, unless another fits the rows."""
    stated = [each for each in batch.stated if each.kind == kind]
    fitting = [each for each in stated if each.size == len(batch.rows)]
    return next(iter(fitting or stated), None)
