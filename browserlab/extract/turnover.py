"""Which rows of a reading are new, given the reading before it."""

from browserlab.extract.batches import Batch, Row


def new_rows(before: Batch, now: Batch, *, scrolling: bool) -> list[Row]:
    """Rows are told apart by their elements and places, so rows that are truly equal are all kept.

    A reading that only repeats the one before gives none; see `is_redrawn`.
    """
    if now.rows == before.rows and not (scrolling and _has_moved_on(before, now)):
        return []
    count = len(before.rows)
    if len(now.rows) > count and now.rows[:count] == before.rows:
        return now.rows[count:]  # More below, whether or not the earlier ones were drawn anew.
    if now.document is not before.document:
        return now.rows
    earlier = {mark[0]: row for mark, row in zip(before.marks, before.rows, strict=True) if mark[0] >= 0}
    kept = [(earlier[mark[0]], row) for mark, row in zip(now.marks, now.rows, strict=True) if mark[0] in earlier]
    changed = sum(old != new for old, new in kept)
    grew = len(kept) == count < len(now.rows)
    if kept and (not changed or (grew and changed < count) or (scrolling and changed < len(kept) / 2)):
        return [row for mark, row in zip(now.marks, now.rows, strict=True) if mark[0] not in earlier]
    if scrolling and before.marks:  # The elements are recycled, and only a row's place says which it is.
        lowest = max(mark[1] for mark in before.marks)
        placed = sorted(zip(now.marks, now.rows, strict=True), key=lambda pair: pair[0][1])
        return [row for mark, row in placed if mark[1] > lowest + 2]
    return now.rows


def is_redrawn(before: Batch, now: Batch) -> bool:
    """Whether the same rows stand in new elements: another page just like the last, or the last one again."""
    fresh = now.document is not before.document or not {mark[0] for mark in before.marks} & {
        mark[0] for mark in now.marks
    }
    return bool(now.rows) and now.rows == before.rows and fresh


def _has_moved_on(before: Batch, now: Batch) -> bool:
    return bool(now.marks) and max(mark[1] for mark in now.marks) > max(mark[1] for mark in before.marks) + 2
