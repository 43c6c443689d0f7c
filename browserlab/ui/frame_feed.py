"""Passes a tab's frames to a widget's views no faster than they draw them, and only while one of them looks."""

import asyncio
import time
from collections.abc import Callable

from browserlab.cdp.session import Json
from browserlab.events import Unsubscribe
from browserlab.page.page import Page
from browserlab.page.screencast import ScreencastFrame
from browserlab.ui import kernel_tap

_MAX_UNACKNOWLEDGED = 2
# A view says every two seconds that it is looking. One whose page was closed says nothing.
_LEASE_SECONDS = 7.0
_TICK_SECONDS = 1.0
# A page that does not change sends no frames, and nor does a broken stream. So after this long one is asked for.
_QUIET_SECONDS = 2.0


class FrameFeed:
    """`on_tick` is called every second while somebody looks."""

    def __init__(self, page: Page, send: Callable[[Json, list[bytes]], object], on_tick: Callable[[], object]) -> None:
        self.page = page
        self.rate, self.quality = 30, 70
        self.viewers: dict[str, float] = {}
        self._send = send
        self._on_tick = on_tick
        self._stop: Unsubscribe | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._unsent: ScreencastFrame | None = None
        self._latest: ScreencastFrame | None = None
        self._sent = self._acknowledged = 0
        self._frame_at = self._answered_at = time.monotonic()

    @property
    def age(self) -> float | None:
        """Seconds since the picture last changed."""
        return time.monotonic() - self._latest.time if self._latest else None

    @property
    def is_stalled(self) -> bool:
        """Whether a frame that was asked for, or the page's answer to a trivial question, is overdue."""
        return time.monotonic() - min(self._frame_at, self._answered_at) > _QUIET_SECONDS + 2.5 * _TICK_SECONDS

    def look(self, view: str) -> None:
        """A view has come into sight, or still is."""
        newcomer = view not in self.viewers
        self.viewers[view] = time.monotonic()
        if newcomer:
            self._acknowledged = self._sent  # What was sent before it looked is lost.
            self.restart()
        if self._timer is None:
            self._tick()

    def leave(self, view: str) -> None:
        if self.viewers.pop(view, None) and not self.viewers:
            self.restart()

    def acknowledge(self, number: int) -> None:
        self._acknowledged = max(self._acknowledged, min(number, self._sent))
        self._pass_on()

    def close(self) -> None:
        self.viewers.clear()
        self.restart()

    def restart(self) -> None:
        """Take up a changed page, rate or quality."""
        self._unsent = self._latest = None
        self._frame_at = self._answered_at = time.monotonic()
        self._watch()

    def _watch(self) -> None:
        if self._stop:
            self._stop()
        watched = self.viewers and not self.page.is_closed
        self._stop = self.page.screencast.watch(self._offer, rate=self.rate, quality=self.quality) if watched else None

    def _offer(self, shot: ScreencastFrame) -> None:
        self._frame_at = shot.time
        if self._latest is None or shot.jpeg != self._latest.jpeg:
            self._unsent = self._latest = shot
            self._pass_on()

    def _pass_on(self) -> None:
        if self._unsent and self._sent - self._acknowledged < _MAX_UNACKNOWLEDGED:
            shot, self._unsent = self._unsent, None
            self._sent += 1
            # A frame has a pixel for each CSS pixel, and zooming in leaves fewer of those. The window stays as it is.
            viewport = self.page.emulation.viewport()
            size = {"width": shot.width, "height": shot.height, "windowWidth": viewport[0] if viewport else shot.width}
            self._send({"type": "frame", "number": self._sent} | size, [shot.jpeg])

    def _tick(self) -> None:
        now = time.monotonic()
        if (
            kernel_tap.may_be_blocked()
        ):  # Acknowledgements may be waiting behind a cell, so a slow frame goes without them.
            self.viewers = dict.fromkeys(self.viewers, now)
            self.acknowledge(self._sent - _MAX_UNACKNOWLEDGED + 1)
        for view in [view for view, seen_at in self.viewers.items() if now - seen_at > _LEASE_SECONDS]:
            self.leave(view)
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick) if self.viewers else None
        if self.viewers:
            if now - self._frame_at > _QUIET_SECONDS:
                self._watch()
            self.page.session.probe().add_done_callback(self._answered)
            self._on_tick()

    def _answered(self, reply: asyncio.Future[Json]) -> None:
        if not reply.exception():
            self._answered_at = time.monotonic()
