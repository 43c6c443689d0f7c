"""When the pictures of a tab are taken.

A screencast would cost a frame's work for every change of the page, and its frames do not say which step they show.
So each picture is asked for: between two steps while the budget allows, and whenever the tab is idle.
One that is taken alongside the steps slows them as much as waiting for it, so only a tab's first is taken that way.
"""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.actions import INPUT, STEER
from browserlab.controller.call import Call
from browserlab.controller.tab_state import TabState
from browserlab.deadline import Deadline, NotYet
from browserlab.errors import BrowserlabError
from browserlab.interact.elements import Node
from browserlab.loop import spawn_for_lab
from browserlab.trace.pictures import Picture, take_picture

_USUAL_WAIT_SECONDS = 0.03
_LONGEST_WAIT_SECONDS = 1
_PICTURE_SECONDS = 3
_FRESH_SECONDS = 0.25
# After a step, for its result; and again, for what the page does a little later.
_IDLE_SECONDS = (0.05, 0.6)
_NAVIGATIONS = ("goto", "back", "forward", "reload")


class WaitBudget:
    """How long the calls of a trace may wait for pictures: a share of its time, and for the first few in any case."""

    def __init__(self, share: float, first_waits: float, new_page_waits: int) -> None:
        self._share, self._first_waits, self._new_page_waits = share, first_waits, new_page_waits
        self._began, self._spent = time.monotonic(), 0.0

    def allows_wait(self) -> bool:
        earned = self._share * (time.monotonic() - self._began)
        return self._first_waits > 0 or self._spent + _USUAL_WAIT_SECONDS <= earned

    def claim_new_page_wait(self) -> bool:
        """A few more, for pages that have no picture yet: no later one can stand in for theirs."""
        self._new_page_waits -= 1
        return self._new_page_waits >= 0

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._first_waits -= 1
        self._spent += time.monotonic() - began


class Film:
    def __init__(
        self, tab: TabState, budget: WaitBudget, refusal: Callable[[], str | None], grown: Callable[[], None]
    ) -> None:
        """`refusal` says why the present page may not be pictured, if so. `grown` is called after each picture."""
        self.pictures: list[Picture] = []
        self.size = 0
        """The bytes of the pictures."""
        self.dropped_until = 0.0
        self._tab, self._budget, self._refusal, self._grown = tab, budget, refusal, grown
        self._target: Node | None = None
        self._asked = self._step_ended = 0.0
        self._pictured_url: str | None = None
        self._taking: asyncio.Task[None] | None = None
        self._timers: list[asyncio.TimerHandle] = []
        self._is_stopped = False

    async def before_step(self, call: Call) -> None:
        """One picture shows both the result of the last step and the page before this one."""
        # A screenshot of a part, or another screen, changes the view under a picture that is being taken.
        changes_view = call.rules.effect is STEER and call.action not in _NAVIGATIONS
        is_stale = self._asked < max(self._step_ended, time.time() - _FRESH_SECONDS)
        is_change = not call.rules.only_looks
        if is_change and self._may_wait():
            with self._budget.waiting():
                await self._wait()
                if is_stale:
                    self._take()
                    await self._wait()
        elif changes_view:
            await self._wait()
        elif call.rules.effect is INPUT and not self.pictures:
            self._take()

    def after_step(self, target: Node | None, *, only_looks: bool) -> None:
        if self._is_stopped:
            return
        if not only_looks:
            self._target = target
        self._step_ended = time.time()
        self._cancel_timers()
        self._timers = [asyncio.get_running_loop().call_later(each, self._take_if_idle) for each in _IDLE_SECONDS]

    async def catch_up(self) -> None:
        """Take the page as the last step has left it."""
        if self._taking:
            await asyncio.wait([self._taking])
        if self._step_ended:
            self._take_if_idle()
        if self._taking:
            await asyncio.wait([self._taking])

    def stop(self) -> None:
        self._is_stopped = True
        self._cancel_timers()
        if self._taking:
            self._taking.cancel()

    def drop_oldest(self) -> None:
        oldest = self.pictures.pop(0)
        self.size -= len(oldest.jpeg)
        self.dropped_until = oldest.came

    def forget_before(self, moment: float) -> None:
        """Keep only what the steps from that moment on need."""
        while len(self.pictures) > 1 and self.pictures[1].came < moment:
            self.size -= len(self.pictures.pop(0).jpeg)

    def _may_wait(self) -> bool:
        is_new_page = self._tab.page.frames.main.url != self._pictured_url
        return self._budget.allows_wait() or (is_new_page and self._budget.claim_new_page_wait())

    def _cancel_timers(self) -> None:
        while self._timers:
            self._timers.pop().cancel()

    async def _wait(self) -> None:
        if self._taking:
            with deadline.current().stopped():
                await asyncio.wait([self._taking], timeout=_LONGEST_WAIT_SECONDS)

    def _take_if_idle(self) -> None:
        if not self._tab.lock.locked():
            self._take()

    def _take(self) -> None:
        if not (self._taking or self._is_stopped):
            self._asked, self._taking = time.time(), spawn_for_lab(self._add_picture())

    async def _add_picture(self) -> None:
        """A page that is navigating, has crashed or shows a dialog gives none."""
        page = self._tab.page
        url = page.frames.main.url
        try:
            with contextlib.suppress(BrowserlabError, DocumentGone, NotYet, TimeoutError):
                async with Deadline(_PICTURE_SECONDS, step=_PICTURE_SECONDS):
                    picture = None if self._refusal() else await take_picture(page, self._target)
                if refusal := self._refusal():
                    picture = Picture(self._asked, time.time(), page.frames.main.document, refusal)
                if picture:
                    self.pictures.append(picture)
                    self._pictured_url = url
                    self.size += len(picture.jpeg)
                    self._grown()
        finally:
            self._taking = None
