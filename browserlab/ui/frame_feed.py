"""Passes a tab's frames to a widget's views no faster than they draw them, and only while one of them looks."""

import asyncio
import time
from collections.abc import Callable

from browserlab.cdp.session import Json
from browserlab.events import Unsubscribe
from browserlab.page.page import Page
from browserlab.page.screencast import Shot
from browserlab.ui import kernel_tap

_MOST_UNACKNOWLEDGED = 2
# A view says every two seconds that it is looking. One whose page was closed says nothing.
_LEASE_SECONDS = 7.0
_TICK_SECONDS = 1.0


class FrameFeed:
    """`on_tick` is called every second while somebody looks."""

    def __init__(self, page: Page, send: Callable[[Json, list[bytes]], object], on_tick: Callable[[], object]) -> None:
        self._page = page
        self._send = send
        self._on_tick = on_tick
        self._viewers: dict[str, float] = {}
        self._stop: Unsubscribe | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._unsent: Shot | None = None
        self._sent = self._acknowledged = 0

    def look(self, view: str) -> None:
        """A view has come into sight, or still is."""
        newcomer = view not in self._viewers
        self._viewers[view] = time.monotonic()
        if newcomer:
            self._acknowledged = self._sent  # What was sent before it looked is lost.
            self._restart()
        if self._timer is None:
            self._tick()

    def leave(self, view: str) -> None:
        if self._viewers.pop(view, None) and not self._viewers:
            self._restart()

    def acknowledge(self, number: int) -> None:
        self._acknowledged = max(self._acknowledged, min(number, self._sent))
        self._pass_on()

    def close(self) -> None:
        self._viewers.clear()
        self._restart()

    def _restart(self) -> None:
        if self._stop:
            self._stop()
        self._unsent = None
        self._stop = self._page.screencast.watch(self._offer) if self._viewers else None

    def _offer(self, shot: Shot) -> None:
        self._unsent = shot
        self._pass_on()

    def _pass_on(self) -> None:
        if self._unsent and self._sent - self._acknowledged < _MOST_UNACKNOWLEDGED:
            shot, self._unsent = self._unsent, None
            self._sent += 1
            self._send({"type": "frame", "number": self._sent, "width": shot.width, "height": shot.height}, [shot.jpeg])

    def _tick(self) -> None:
        now = time.monotonic()
        if kernel_tap.is_deaf():  # Acknowledgements are waiting behind a cell, so a slow frame goes without them.
            self._viewers = dict.fromkeys(self._viewers, now)
            self.acknowledge(self._sent - _MOST_UNACKNOWLEDGED + 1)
        for view in [view for view, heard in self._viewers.items() if now - heard > _LEASE_SECONDS]:
            self.leave(view)
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick) if self._viewers else None
        if self._viewers:
            self._on_tick()
