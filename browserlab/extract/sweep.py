"""Scrolls through a grid or a list that draws only what is in view, and reads all of it."""

import contextlib
import itertools
import math
import time
import weakref
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.errors import TooLargeError
from browserlab.extract.scrollable import Scrollable, ViewReader
from browserlab.extract.stitching import ColumnStitcher, FullColumn, RowStitcher, lines_agree
from browserlab.extract.views import MOST_OF_A_ROW, Axis, Line, View

MAX_SWEPT_ROWS = 200_000

_MOST_SWEEPS = 3
_MOST_RETREATS = 4
_MOST_WHEEL_TURNS = 20
_ENDLESS_WAIT = 2.0  # Seconds to wait for more rows at the end of an endless list.
# The space after the last row may be padding, up to this many pixels or rows.
_PADDING, _PADDING_ROWS = 200, 2.5
_ALL_THE_WAY = 1_000_000


@dataclass
class WholeGrid:
    """All rows and columns. The cells of each column are those of `body`, `above` and `below`, in that order."""

    columns: list[FullColumn]
    body: list[Line]
    above: list[Line]
    below: list[Line]
    checks: list[str] = field(default_factory=list)
    mismatch: str | None = None
    """Why it may be incomplete."""

    @classmethod
    def of(cls, view: View, body: list[Line], above: list[Line], below: list[Line]) -> "WholeGrid":
        lines = [*body, *above, *below]
        return cls([FullColumn.of(column, lines) for column in view.columns], body, above, below)

    @property
    def row_counts(self) -> tuple[int, int, int]:
        return len(self.body), len(self.above), len(self.below)


_latest_sweeps: weakref.WeakKeyDictionary[deadline.Deadline, tuple[View, WholeGrid]] = weakref.WeakKeyDictionary()
"""For each call, the view that its last sweep left and its result, so that a call that polls need not sweep again."""


class _RowsChanged(Exception):
    """A view does not join on to those before it."""


@dataclass
class Sweep:
    """Goes down through the rows once for each screenful of columns, and starts again if they change on the way."""

    scrollable: Scrollable
    lacks_rows: bool
    lacks_columns: bool = False
    limit: int | None = None
    is_endless: bool = False
    """Whether to wait for more rows at the end."""
    _so_far: WholeGrid | None = None
    _step_share: float = 1

    def __post_init__(self) -> None:
        self._reader = ViewReader(self.scrollable, self.lacks_rows, self.lacks_columns)

    async def run(self) -> WholeGrid:
        """The page is left scrolled as it was found. The time that this takes does not count against the call's."""
        time_limit = deadline.current()
        found = await self._reader.read()
        if time_limit in _latest_sweeps:
            last_view, last_result = _latest_sweeps[time_limit]
            if last_view == found:
                return last_result
        began = time.monotonic()
        whole = await self._sweep_until_sure()
        await self._reader.resume_timers()
        now = await self._reader.read()
        for axis in ("down", "across"):
            before, after = found.track(axis), now.track(axis)
            if before and after and before.position is not None and after.position is not None:
                await self.scrollable.scroll(axis, before.position - after.position)
            elif axis == "across" and self.lacks_columns:
                await self.scrollable.scroll(axis, -_ALL_THE_WAY)
        _latest_sweeps[time_limit] = (await self._reader.read_stable(), whole)
        time_limit.extend(time.monotonic() - began)
        return whole

    async def _sweep_until_sure(self) -> WholeGrid:
        has_fallen_short = False
        for attempt in range(1, _MOST_SWEEPS + 1):
            # The last attempt stops the page's timers, since the rows may be a ticker's.
            self._reader.pauses_timers = attempt == _MOST_SWEEPS and not has_fallen_short
            with contextlib.suppress(_RowsChanged):
                whole = await self._sweep()
                if whole.mismatch is None or has_fallen_short:
                    return whole
                has_fallen_short = True
        whole = self._so_far or WholeGrid([], [], [], [])
        whole.mismatch = whole.mismatch or "its rows kept changing while they were scrolled through"
        return whole

    async def _sweep(self) -> WholeGrid:
        if self.lacks_columns:
            await self._go_to_start("across")
        view = await self._go_to_start("down")
        whole, view = await self._pass_down(view)
        if not self.lacks_columns or whole.mismatch:
            return whole
        columns = ColumnStitcher()
        columns.add(whole.columns, 0)
        while step := await self._step_across(view, columns):
            view, distance = step
            strip, view = await self._pass_down(view)
            self._so_far = whole
            if strip.mismatch or view.has_gap_between_columns:
                whole.mismatch = strip.mismatch or "it keeps room for columns that it does not draw"
                return whole
            if strip.row_counts != whole.row_counts or not columns.add(strip.columns, distance):
                raise _RowsChanged
            whole.columns = columns.columns
        whole.checks.append("Each column that was read twice while scrolling sideways had the same cells.")
        return whole

    async def _pass_down(self, top: View) -> tuple[WholeGrid, View]:
        """The rows under the columns in sight, and the view from the top once more, which must not have changed."""
        if not self.lacks_rows:
            return WholeGrid.of(top, top.body, top.above, top.below), top
        rows = RowStitcher()
        rows.add(top)
        view = top
        try:
            while not self._has_enough(rows) and (later := await self._step_down(view, rows)):
                view = later
                self._check_size(view, rows)
        finally:
            self._so_far = whole = self._whole_grid(top, view, rows)
        if not self._has_enough(rows):
            self._compare_with_room(whole, top, view, rows)
        again = await self._go_to_start("down")
        if not all(map(lines_agree, top.lines, again.lines)):
            raise _RowsChanged
        return whole, again

    def _whole_grid(self, top: View, last: View, rows: RowStitcher) -> WholeGrid:
        middle = (top.port.start + top.port.end) / 2
        above = [*top.above, *(line for line in rows.pinned if line.span.start < middle)]
        below = [*(line for line in rows.pinned if line.span.start >= middle), *(top.below or last.below)]
        # Every pass across must give as many rows, though they may have drawn more or fewer beyond the limit.
        body = rows.lines[: self._enough_rows] if self.lacks_columns else rows.lines
        return WholeGrid.of(top, body, above, below)

    @property
    def _enough_rows(self) -> int | None:
        """More than the limit, since some rows may be titles of groups, or empty."""
        return None if self.limit is None else 2 * self.limit + 5

    def _has_enough(self, rows: RowStitcher) -> bool:
        if self._enough_rows is None:
            return False
        is_list = any(line.items for line in rows.lines[:50])
        count = sum(len(line.items) for line in rows.lines) if is_list else len(rows.lines)
        return count >= self._enough_rows

    def _check_size(self, view: View, rows: RowStitcher) -> None:
        room = view.down.room.length / view.row_height if view.down and view.down.room and view.row_height else 0
        if min(max(room, len(rows.lines)), self.limit or math.inf) > MAX_SWEPT_ROWS:
            raise TooLargeError(
                f"the grid passes the limit of {MAX_SWEPT_ROWS:,} rows. Pass limit=, or fetch its data."
            )

    def _compare_with_room(self, whole: WholeGrid, top: View, last: View, rows: RowStitcher) -> None:
        """Rows must stand without a gap from one end of the scroller to the other."""
        if not top.row_height or last.down is None or last.down.room is None:
            return
        pitch, count = top.row_height + top.row_gap, sum(bool(line.filled) for line in rows.lines)
        gaps = [lower.span.start - upper.span.end - top.row_gap for upper, lower in itertools.pairwise(rows.lines)]
        lacking = sum(round(gap / pitch) for gap in gaps if gap > MOST_OF_A_ROW * pitch)
        if rows.has_late_rows or self._reader.saw_late_rows:
            lacking += len(rows.lines) - count
        has_drawn_more = len(rows.lines) > len(top.body)
        if last.lines and (has_drawn_more or last.down.kind != "outer"):
            rest = (last.down.room.end - last.lines[-1].span.end) / pitch - len(last.below)
            if rest > _PADDING_ROWS and rest * pitch > (_PADDING if has_drawn_more else 2 * _PADDING):
                lacking += round(rest)
        if lacking:
            whole.mismatch = f"it keeps room for about {count + lacking:,} rows, and drew {count:,}"
        else:
            whole.checks.append(f"The {count:,} rows fill the room that the scroller keeps for them.")

    async def _step_down(self, view: View, rows: RowStitcher) -> View | None:
        """The next view, which is added to the rows. None at the end."""
        if view.down is None or not view.lines:
            return None
        if view.down.is_at_end:
            later = await self._view_with_more_room(view)
            if later and not rows.add(later):
                raise _RowsChanged
            return later
        overlapping = view.lines[-2] if len(view.lines) > 1 else view.lines[0]
        distance = max(overlapping.span.start - view.port.start, view.port.length / 3) * self._step_share
        await self.scrollable.scroll("down", distance)
        for retreats in range(_MOST_RETREATS + 1):
            later = await self._reader.read_stable(view)
            if not _has_moved(view, later, "down"):
                return None
            if not rows.add(later, distance):
                later = await self._reader.read_stable(later)  # Some grids draw stand-ins for as long as they scroll.
                if not rows.add(later, distance):
                    distance /= 2
                    await self.scrollable.scroll("down", -distance)
                    continue
            if retreats and view.down.kind in ("wheel", "bar"):  # It moves its rows further than it is scrolled.
                self._step_share /= 2
            has_stopped_drawing = later.lines[-1].texts == view.lines[-1].texts and later.rows_lacking_below > 1
            if has_stopped_drawing and later.down and not later.down.is_at_end and not self.is_endless:
                return None
            return later
        if (await self._reader.read()).lines:
            raise _RowsChanged
        return None

    async def _view_with_more_room(self, view: View) -> View | None:
        """At the end, a grid may fetch further rows and grow."""
        assert view.down
        assert view.down.room
        give_up = time.monotonic() + (_ENDLESS_WAIT if self.is_endless else 0)
        while True:
            later = await self._reader.read_stable()
            if later.down and later.down.room and later.down.room.length > view.down.room.length + 1:
                return later
            if time.monotonic() >= give_up:
                return None

    async def _step_across(self, view: View, columns: ColumnStitcher) -> tuple[View, float] | None:
        """The view of the next columns, and how far it is from this one. None at the end."""
        across = view.across
        if across is None or across.is_at_end:
            return None
        free = columns.free_span
        distance = free.length if free else across.port.length / 2
        distance = min(max(distance, across.port.length / 4), across.port.length * 0.8)
        await self.scrollable.scroll("across", distance)
        for _ in range(_MOST_RETREATS + 1):
            later = await self._reader.read_stable(view)
            if not _has_moved(view, later, "across"):
                return None
            if later.columns == view.columns:  # It moves by whole columns, and has not got to the next one.
                return await self._step_across(later, columns)
            if later.across and later.across.position is not None and across.position is not None:
                distance = later.across.position - across.position
            first_rows = later.lines if self.lacks_rows else later.body
            if columns.joins([FullColumn.of(column, first_rows) for column in later.columns]):
                return later, distance
            distance /= 2
            await self.scrollable.scroll("across", -distance)
        raise _RowsChanged

    async def _go_to_start(self, axis: Axis) -> View:
        view = await self._reader.read()
        track = view.track(axis)
        if track is None or (axis == "down" and not self.lacks_rows):
            return await self._reader.read_stable()
        if track.room is not None:
            distance = track.room.start - track.port.start
            if abs(distance) < 1:
                return await self._reader.read_stable()
            await self.scrollable.scroll(axis, distance)
            has_moved = _has_moved(view, await self._reader.read(), axis)
            return await self._reader.read_stable(view if has_moved else None)
        for _ in range(_MOST_WHEEL_TURNS):
            await self.scrollable.scroll(axis, -_ALL_THE_WAY)
            earlier = await self._reader.read_stable(view)
            if _places_of(earlier) == _places_of(view):
                return earlier
            view = earlier
        raise _RowsChanged


def _places_of(view: View) -> object:
    """What scrolling changes, and a live value does not."""
    rows = [(line.span, line.index, next(iter(line.texts.values()), "")) for line in view.body]
    return rows, view.columns


def _has_moved(before: View, after: View, axis: Axis) -> bool:
    old, new = before.track(axis), after.track(axis)
    if old and new and old.position is not None and new.position is not None:
        return abs(new.position - old.position) >= 1
    return _places_of(before) != _places_of(after)
