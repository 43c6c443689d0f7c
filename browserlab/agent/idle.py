"""Closing the browser that agents have left."""

import asyncio
import contextlib
from collections.abc import Iterator

from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError
from browserlab.loop import spawn_for_lab


class IdleTimer:
    """Closes the tabs that only agents have used, and then the browser, once no tool has been called for a while."""

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._calls = 0
        self._timer: asyncio.TimerHandle | None = None
        self._releasing: asyncio.Task[None] | None = None

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        self._calls += 1
        if self._timer:
            self._timer.cancel()
        try:
            yield
        finally:
            self._calls -= 1
            with contextlib.suppress(BrowserlabError):  # The answer says what is wrong with the settings.
                if not self._calls:
                    self._wait()

    async def settled(self) -> None:
        if self._releasing:
            await asyncio.shield(self._releasing)

    def _wait(self) -> None:
        seconds = self._lab.settings.current().idle_timeout
        self._timer = asyncio.get_running_loop().call_later(seconds, self._begin)

    def _begin(self) -> None:
        if not self._lab.is_closed:
            self._releasing = spawn_for_lab(self._release())

    async def _release(self) -> None:
        own = [tab for tab in self._lab.recent if tab.was_opened_by_agent and not tab.is_used_by_owner]
        unused = [tab for tab in own if not (tab.takeover.is_busy or tab.page.screencast.is_running or _downloads(tab))]
        for tab in unused:
            tab.was_released = not tab.page.browser.is_users_browser
        if unused:
            await asyncio.wait([spawn_for_lab(tab.page.release()) for tab in unused], timeout=5)
        await self._lab.browsers.suspend()
        if len(unused) < len(own) and not self._calls:
            self._wait()


def _downloads(tab: TabState) -> bool:
    return any(each.state == "running" for each in tab.page.downloads.all)
