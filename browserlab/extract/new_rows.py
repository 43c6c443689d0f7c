"""Which rows of a reading are new, given the reading before it."""

import dataclasses

from browserlab.cdp.session import Json
from browserlab.extract.batches import Batch, Row

# The rows at each end of an earlier reading that are read again. Headers and units are judged by the first twenty.
_HEAD, _TAIL = 25, 2
_SAME_PLACE = 2  # Pixels.


def skip_request(before: Batch) -> Json | None:
    """Tells a page script which rows it may leave out, if they are still in their places."""
    if len(before.marks) <= 2 * _HEAD or before.marks[_HEAD - 1].element_id is None:
        return None
    return {"after": before.marks[_HEAD - 1].element_id, "until": before.marks[-_TAIL].element_id}


def with_skipped_rows(before: Batch, now: Batch) -> Batch | None:
    """The whole of a reading that left rows out. None if the rows around those have changed, as they may have too."""
    if not now.skipped:
        return now
    ends = [*before.rows[:_HEAD], *before.rows[-_TAIL:]]
    if now.columns != before.columns or now.rows[: len(ends)] != ends:
        return None
    rows, marks = before.rows[:-_TAIL] + now.rows[_HEAD:], before.marks[:-_TAIL] + now.marks[_HEAD:]
    others = now.other_entries + now.skipped - (len(before.rows) - len(ends))
    return dataclasses.replace(now, rows=rows, marks=marks, other_entries=others, skipped=0)


def continues(before: Batch, now: Batch) -> bool:
    """Whether a reading is the one before with more rows below, whether or not the earlier ones were drawn anew."""
    return len(now.rows) > len(before.rows) and now.rows[: len(before.rows)] == before.rows


def new_rows(before: Batch, now: Batch, *, scrolling: bool) -> list[Row]:
    """Rows are told apart by their elements and places, so rows that are truly equal are all kept.

    A reading that only repeats the one before gives none; see `is_redrawn`.
    """
    if now.rows == before.rows and not (scrolling and _has_moved_on(before, now)):
        return []
    count = len(before.rows)
    if continues(before, now):
        return now.rows[count:]
    if now.document is not before.document:
        return now.rows
    earlier = {mark.element_id: row for mark, row in zip(before.marks, before.rows, strict=True)}
    earlier.pop(None, None)
    marked = list(zip(now.marks, now.rows, strict=True))
    kept = [(earlier[mark.element_id], row) for mark, row in marked if mark.element_id in earlier]
    changed = sum(old != new for old, new in kept)
    grew = len(kept) == count < len(now.rows)
    if kept and (not changed or (grew and changed < count) or (scrolling and changed < len(kept) / 2)):
        return [row for mark, row in marked if mark.element_id not in earlier]
    if scrolling and before.marks:  # The elements are recycled, and only a row's place says which it is.
        marked.sort(key=lambda pair: pair[0].top)
        lowest = _lowest(before)
        return [row for mark, row in marked if mark.top > lowest + _SAME_PLACE]
    return now.rows


def is_same_page(before: Batch, now: Batch) -> bool:
    """Whether the pager still names the same page, so that rows which differ have only been given new values."""
    old, new = ([each for each in batch.stated if each.kind in ("range", "page")] for batch in (before, now))
    is_named_alike = any(each.is_sure for each in old) and old == new
    return is_named_alike and now.document is before.document and len(now.rows) == len(before.rows)


def is_redrawn(before: Batch, now: Batch) -> bool:
    """Whether the same rows stand in new elements: another page just like the last, or the last one again."""
    shared = {mark.element_id for mark in before.marks} & {mark.element_id for mark in now.marks}
    return bool(now.rows) and now.rows == before.rows and (now.document is not before.document or not shared)


def _has_moved_on(before: Batch, now: Batch) -> bool:
    return bool(now.marks) and _lowest(now) > _lowest(before) + _SAME_PLACE


def _lowest(batch: Batch) -> int:
    return max(mark.top for mark in batch.marks)


def is_other_table(before: Batch, now: Batch) -> bool:
    """Whether both have headings, and none in common."""
    headings, others = ({name for name in each.columns if isinstance(name, str)} for each in (before, now))
    return bool(headings and others) and not headings & others
