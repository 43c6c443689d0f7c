"""Visiting a map's pages in the tabs of a Lab."""

import asyncio
import concurrent.futures
import contextlib
import contextvars
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from browserlab.controller.lab_state import LabState
from browserlab.errors import BrowserlabError
from browserlab.lab.mapping.visits import Visit, Visitor
from browserlab.page.loading import restrict_loading
from browserlab.page.site_data import Login
from browserlab.tab.opening import open_tab
from browserlab.tab.outcome import public_tab
from browserlab.tab.tab import Tab

T = TypeVar("T")

PAGES_PER_TAB = 100
"""A new tab then takes its place, since a tab's logs, its history and its renderer grow with every page."""


class TabSetup(NamedTuple):
    logins: Sequence[Login]
    assets: bool
    scripts: bool


class Runner:
    """Visits a map's pages, in this Lab's tabs or on a cluster."""

    def __init__(self, concurrency: int) -> None:
        self._threads = concurrent.futures.ThreadPoolExecutor(concurrency + 1, "browserlab-map")

    async def prepare(self) -> None:
        """Get ready for one more visit, so that it can start on time."""

    async def visit(self, url: str) -> Visit:
        raise NotImplementedError

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_thread(self, work: Callable[..., T], *args: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, contextvars.copy_context().run, work, *args
        )


class TabRunner(Runner):
    def __init__(
        self, lab: LabState, visitor: Visitor, concurrency: int, setup: TabSetup, session: str | None = None
    ) -> None:
        super().__init__(concurrency)
        self._lab, self._visitor, self._setup, self._session = lab, visitor, setup, session
        self._visits: dict[Tab, int] = {}
        """How many pages each open tab has had."""
        self._idle: list[Tab] = []
        self._opening = asyncio.Lock()

    async def prepare(self) -> None:
        async with self._opening:
            self._idle = [tab for tab in self._idle if not tab.closed]
            if not self._idle:
                self._idle.append(await self._new_tab(self._setup.logins))
            elif self._visits[self._idle[-1]] >= PAGES_PER_TAB:
                worn = self._idle.pop()
                # The site may have renewed its cookies since. Only the session storage goes with a tab.
                logins = [Login(each.url, [], {}, each.session) for each in self._setup.logins]
                self._idle.append(await self._new_tab(logins))
                await self._close_tab(worn)

    async def visit(self, url: str) -> Visit:
        await self.prepare()
        tab = self._idle.pop()
        self._visits[tab] += 1
        try:
            return await self._in_thread(self._visitor, tab, url)
        finally:
            self._idle.append(tab)

    async def close(self) -> None:
        await asyncio.gather(*map(self._close_tab, list(self._visits)))
        await super().close()

    async def _new_tab(self, logins: Sequence[Login]) -> Tab:
        tab = public_tab(await open_tab(self._lab, session=self._session))
        self._visits[tab] = 0
        if tab._state.page.emulation.viewport():
            await tab._state.page.window.collapse()
        for login in logins:
            await tab.aio.restore_login(login, go=False)
        await restrict_loading(tab._state.page, assets=self._setup.assets, scripts=self._setup.scripts)
        return tab

    async def _close_tab(self, tab: Tab) -> None:
        popups = [public_tab(each) for each in self._lab.recent if each.page.opener is tab._state.page]
        for each in [*popups, tab]:
            with contextlib.suppress(BrowserlabError):
                await each.aio.close()
        self._visits.pop(tab, None)
