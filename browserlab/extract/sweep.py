"""Scrolls through a grid or a list that draws only what is in sight, and reads all of it."""

import contextlib
import itertools
import math
import time
import weakref
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import TooLargeError
from browserlab.extract.stitching import ColumnStitcher, FullColumn, RowStitcher, lines_agree
from browserlab.extract.views import Axis, Line, View
from browserlab.page.frames import Frame
from browserlab.page.page import Page

MAX_SWEPT_ROWS = 200_000

_MOST_SWEEPS = 3
_MOST_RETREATS = 4
_MOST_WHEEL_TURNS = 20
# Seconds to wait for: a cell's content that comes a few frames after the cell; what may simply be absent; a grid
# that never stops changing; more rows at the end of an endless list; and rows that the grid has kept room for.
_FILLING, _DRAWING, _RESTLESS, _ENDLESS, _OWED = 0.05, 0.4, 1.0, 2.0, 3.0
# A request that is older than this may be one that the page keeps open for ever.
_YOUNG_REQUEST = 2.0
# So many pixels after the last row may be padding.
_PADDING = 200
_ALL_THE_WAY = 1_000_000


@dataclass(frozen=True)
class Scrollable:
    """A grid or a list in a page, and the page script that gives its view."""

    page: Page
    frame: Frame
    script: str
    request: Json

    async def look(self, *, only_in_port: bool) -> View:
        reply = await self.frame.run(self.script, await self.renewed_request())
        if reply is None:
            raise DocumentGone("the page keeps replacing the rows. Wait for it to settle.", started=False)
        return View.parse(reply, only_in_port=only_in_port)

    async def renewed_request(self) -> Json:
        return self.request

    async def scroll(self, axis: Axis, distance: float) -> None:
        await self.frame.run("scrollRows", {"id": self.request["id"], "axis": axis, "distance": distance})


@dataclass
class WholeGrid:
    """All rows and columns. The cells of each column are those of `body`, `above` and `below`, in that order."""

    columns: list[FullColumn]
    body: list[Line]
    above: list[Line]
    below: list[Line]
    checks: list[str] = field(default_factory=list)
    mismatch: str | None = None
    """Why it cannot be vouched for."""

    @classmethod
    def of(cls, view: View, body: list[Line], above: list[Line], below: list[Line]) -> "WholeGrid":
        lines = [*body, *above, *below]
        return cls([FullColumn.of(column, lines) for column in view.columns], body, above, below)


_latest_sweeps: weakref.WeakKeyDictionary[deadline.Deadline, tuple[View, WholeGrid]] = weakref.WeakKeyDictionary()
"""For each call, the view that its last sweep left and its result, so that a call that polls need not sweep again."""


class _RowsChanged(Exception):
    """A view does not join on to those before it."""


@dataclass
class Sweep:
    """Goes down through the rows once for each port's width of columns, and starts again if they change on the way."""

    scrollable: Scrollable
    lacks_rows: bool
    lacks_columns: bool = False
    limit: int | None = None
    is_endless: bool = False
    """Whether to wait for more rows at the end."""
    _began: float = field(default_factory=time.monotonic)
    _so_far: WholeGrid | None = None
    _owed_seconds: float = _OWED
    _saw_late_rows: bool = False
    _step_share: float = 1
    _pauses_timers: bool = False
    """The last sweep stops the page's clock, since its rows may be a ticker's."""

    async def run(self) -> WholeGrid:
        """The page is left scrolled as it was found. The time that this takes does not count against the call's."""
        time_limit = deadline.current()
        found = await self._look()
        if time_limit in _latest_sweeps and _latest_sweeps[time_limit][0] == found:
            return _latest_sweeps[time_limit][1]
        began = time.monotonic()
        whole = await self._sweep_until_sure()
        if self._pauses_timers:
            self._pauses_timers = False
            await self.scrollable.frame.run("pauseTimers", False)
        now = await self._look()
        for axis in ("down", "across"):
            before, after = found.track(axis), now.track(axis)
            if before and after and before.position is not None and after.position is not None:
                await self.scrollable.scroll(axis, before.position - after.position)
            elif axis == "across" and self.lacks_columns:
                await self.scrollable.scroll(axis, -_ALL_THE_WAY)
        _latest_sweeps[time_limit] = (await self._still_view(None), whole)
        time_limit.extend(time.monotonic() - began)
        return whole

    async def _sweep_until_sure(self) -> WholeGrid:
        has_fallen_short = False
        for attempt in range(1, _MOST_SWEEPS + 1):
            self._pauses_timers = attempt == _MOST_SWEEPS and not has_fallen_short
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
            is_as_long = (len(strip.body), len(strip.above), len(strip.below)) == (
                len(whole.body),
                len(whole.above),
                len(whole.below),
            )
            if not (is_as_long and columns.add(strip.columns, distance)):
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
        body = rows.lines[: 2 * self.limit + 5] if self.limit is not None and self.lacks_columns else rows.lines
        return WholeGrid.of(top, body, above, below)

    def _has_enough(self, rows: RowStitcher) -> bool:
        if self.limit is None:
            return False
        is_list = any(line.items for line in rows.lines[:50])
        count = sum(len(line.items) for line in rows.lines) if is_list else len(rows.lines)
        return count >= 2 * self.limit + 5  # Some of them may be titles of groups, or empty.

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
        lacking = sum(round(gap / pitch) for gap in gaps if gap > 0.9 * pitch)
        if rows.has_late_rows or self._saw_late_rows:
            lacking += len(rows.lines) - count
        has_drawn_more = len(rows.lines) > len(top.body)
        if last.lines and (has_drawn_more or last.down.kind != "outer"):
            rest = (last.down.room.end - last.lines[-1].span.end) / pitch - len(last.below)
            if rest > 2.5 and rest * pitch > (_PADDING if has_drawn_more else 2 * _PADDING):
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
        overlapping = view.lines[-2:][0]
        distance = max(overlapping.span.start - view.port.start, view.port.length / 3) * self._step_share
        await self.scrollable.scroll("down", distance)
        for retreats in range(_MOST_RETREATS + 1):
            later = await self._still_view(view)
            if not _has_moved(view, later, "down"):
                return None
            if not rows.add(later, distance):
                later = await self._still_view(later)  # Some grids draw stand-ins for as long as they scroll.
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
        if (await self._look()).lines:
            raise _RowsChanged
        return None

    async def _view_with_more_room(self, view: View) -> View | None:
        """At the end, a grid may fetch further rows and grow."""
        assert view.down
        assert view.down.room
        give_up = time.monotonic() + (_ENDLESS if self.is_endless else 0)
        while True:
            later = await self._still_view(None)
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
            later = await self._still_view(view)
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
        view = await self._look()
        track = view.track(axis)
        if track is None or (axis == "down" and not self.lacks_rows):
            return await self._still_view(None)
        if track.room is not None:
            distance = track.room.start - track.port.start
            if abs(distance) < 1:
                return await self._still_view(None)
            await self.scrollable.scroll(axis, distance)
            has_moved = _has_moved(view, await self._look(), axis)
            return await self._still_view(view if has_moved else None)
        for _ in range(_MOST_WHEEL_TURNS):
            await self.scrollable.scroll(axis, -_ALL_THE_WAY)
            earlier = await self._still_view(view)
            if _places_of(earlier) == _places_of(view):
                return earlier
            view = earlier
        raise _RowsChanged

    async def _look(self) -> View:
        deadline.current().next_step()
        if self._pauses_timers:
            await self.scrollable.frame.run("pauseTimers", True)
        return await self.scrollable.look(only_in_port=self.lacks_columns)

    async def _still_view(self, before: View | None) -> View:
        """Look until two frames show the same and nothing is owed. `before` is a view that should give way."""
        began = quiet_since = time.monotonic()
        longest = max(deadline.current().seconds, _OWED)
        view = await self._look()
        while True:
            previous, view = view, await self._look()
            now = time.monotonic()
            patience = self._patience_for(view, before)
            age = now - self._began + _YOUNG_REQUEST if patience >= _DRAWING else _YOUNG_REQUEST
            if (view.is_busy or self.scrollable.page.activity.awaits_data(age)) and now - began < longest:
                quiet_since = now
                continue
            if _has_blank_row(previous) and not _has_blank_row(view) and previous.down == view.down:
                self._saw_late_rows = True
            if view != previous:
                patience = max(patience, _RESTLESS)
            if now - quiet_since >= patience:
                if patience >= _OWED and not self._saw_late_rows:  # The gap or the empty row is meant to be there.
                    self._owed_seconds = _DRAWING
                return view

    def _patience_for(self, view: View, before: View | None) -> float:
        """How long to wait for what a view lacks."""
        track = view.down
        if self.lacks_rows and track:
            keeps_room = track.kind in ("own", "bar")
            if not view.runs:
                return self._owed_seconds
            if len(view.runs) > 1 or _has_blank_row(view) or view.rows_lacking_above > 0.9:
                return self._owed_seconds
            if view.rows_lacking_below > 0.9:
                return self._owed_seconds if keeps_room and not track.is_at_end else _DRAWING
        elif not view.body:
            return self._owed_seconds
        if self.lacks_columns and view.has_gap_between_columns:
            return self._owed_seconds
        if before and view.shows_same_as(before):
            return _DRAWING
        lines = view.lines_in_port if self.lacks_rows else view.body
        port = view.across.port if view.across else None
        named = [column.key for column in view.columns if column.names and (port is None or column.span.meets(port))]
        if any(key not in line.texts for line in lines if line.kind == "b" for key in named):
            return _DRAWING
        return _FILLING if any("" in line.texts.values() for line in lines) else 0


def _has_blank_row(view: View) -> bool:
    return any(not line.filled for line in view.lines_in_port)


def _places_of(view: View) -> object:
    """What scrolling changes, and a live value does not."""
    rows = [(line.span, line.index, next(iter(line.texts.values()), "")) for line in view.body]
    return rows, view.columns


def _has_moved(before: View, after: View, axis: Axis) -> bool:
    old, new = before.track(axis), after.track(axis)
    if old and new and old.position is not None and new.position is not None:
        return abs(new.position - old.position) >= 1
    return _places_of(before) != _places_of(after)
