"""Reads the view of a grid or a list that scrolls, and waits until it has drawn what it is going to draw."""

import time
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.extract.settle import YOUNG_REQUEST
from browserlab.extract.views import MOST_OF_A_ROW, Axis, View
from browserlab.page.frames import Frame
from browserlab.page.page import Page

# Seconds to wait for each thing that a view may lack.
_CELL_WAIT = 0.05  # A cell's content comes a few frames after the cell.
_DRAWING_WAIT = 0.4  # What has not been drawn may not exist.
_CHANGING_WAIT = 1.0  # Some grids never stop changing.
_ROWS_WAIT = 3.0  # The grid has kept room for rows.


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
class ViewReader:
    """The views of one sweep."""

    scrollable: Scrollable
    lacks_rows: bool
    lacks_columns: bool
    pauses_timers: bool = False
    saw_late_rows: bool = False
    _rows_wait: float = _ROWS_WAIT
    _began: float = field(default_factory=time.monotonic)

    async def resume_timers(self) -> None:
        if self.pauses_timers:
            self.pauses_timers = False
            await self.scrollable.frame.run("pauseTimers", False)

    async def read(self) -> View:
        deadline.current().next_step()
        if self.pauses_timers:
            await self.scrollable.frame.run("pauseTimers", True)
        return await self.scrollable.look(only_in_port=self.lacks_columns)

    async def read_stable(self, before: View | None = None) -> View:
        """Read until two frames agree and no rows are missing. `before` is a view that should be replaced."""
        began = quiet_since = time.monotonic()
        longest = max(deadline.current().seconds, _ROWS_WAIT)
        view = await self.read()
        while True:
            previous, view = view, await self.read()
            now = time.monotonic()
            wait = self._wait_for_missing(view, before)
            age = now - self._began + YOUNG_REQUEST if wait >= _DRAWING_WAIT else YOUNG_REQUEST
            if (view.is_busy or self.scrollable.page.activity.awaits_data(age)) and now - began < longest:
                quiet_since = now
                continue
            if previous.has_blank_row and not view.has_blank_row and previous.down == view.down:
                self.saw_late_rows = True
            if view != previous:
                wait = max(wait, _CHANGING_WAIT)
            if now - quiet_since >= wait:
                if wait >= _ROWS_WAIT and not self.saw_late_rows:  # The gap or the empty row is meant to be there.
                    self._rows_wait = _DRAWING_WAIT
                return view

    def _wait_for_missing(self, view: View, before: View | None) -> float:
        """How long to wait for what a view lacks."""
        track = view.down
        if self.lacks_rows and track:
            keeps_room = track.kind in ("own", "bar")
            if not view.runs:
                return self._rows_wait
            if len(view.runs) > 1 or view.has_blank_row or view.rows_lacking_above > MOST_OF_A_ROW:
                return self._rows_wait
            if view.rows_lacking_below > MOST_OF_A_ROW:
                return self._rows_wait if keeps_room and not track.is_at_end else _DRAWING_WAIT
        elif not view.body:
            return self._rows_wait
        if self.lacks_columns and view.has_gap_between_columns:
            return self._rows_wait
        if before and view.shows_same_as(before):
            return _DRAWING_WAIT
        lines = view.lines_in_port if self.lacks_rows else view.body
        port = view.across.port if view.across else None
        named = [column.key for column in view.columns if column.names and (port is None or column.span.meets(port))]
        if any(key not in line.texts for line in lines if line.kind == "b" for key in named):
            return _DRAWING_WAIT
        return _CELL_WAIT if any("" in line.texts.values() for line in lines) else 0
