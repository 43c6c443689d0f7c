"""Visiting a map's pages in the tabs of a Lab."""

import asyncio
import concurrent.futures
import contextvars
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from browserlab.controller.lab_state import LabState
from browserlab.lab.mapping.visits import Function, Visit, visit
from browserlab.page.site_data import Login
from browserlab.tab.opening import open_tab
from browserlab.tab.outcome import public_tab
from browserlab.tab.tab import Tab

T = TypeVar("T")


class Runner:
    """Visits a map's pages, in this Lab's tabs or on a cluster."""

    def __init__(self, function: Function, concurrency: int, timeout: float | None) -> None:
        self._function, self._timeout = function, timeout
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
        self, lab: LabState, function: Function, concurrency: int, timeout: float | None, logins: Sequence[Login]
    ) -> None:
        super().__init__(function, concurrency, timeout)
        self._lab, self._logins = lab, logins
        self._tabs: list[Tab] = []
        self._idle: list[Tab] = []
        self._opening = asyncio.Lock()

    async def prepare(self) -> None:
        async with self._opening:
            self._idle = [tab for tab in self._idle if not tab.closed]
            if not self._idle:
                self._tabs.append(tab := public_tab(await open_tab(self._lab)))
                for login in self._logins:
                    await tab.aio.restore_login(login, go=False)
                self._idle.append(tab)

    async def visit(self, url: str) -> Visit:
        await self.prepare()
        tab = self._idle.pop()
        try:
            return await self._in_thread(visit, tab, self._function, url, self._timeout)
        finally:
            self._idle.append(tab)

    async def close(self) -> None:
        await asyncio.gather(*(tab.aio.close() for tab in self._tabs), return_exceptions=True)
        await super().close()
