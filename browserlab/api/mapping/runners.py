"""Where a map's pages are visited: in tabs of this Lab, or on the workers of a dask cluster."""

import asyncio
import concurrent.futures
import contextlib
import contextvars
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from browserlab import loop
from browserlab.api.mapping.visits import Function, Visit, describe, visit
from browserlab.api.tab import Tab
from browserlab.controller.lab import LabOperations
from browserlab.errors import InvalidArgumentError
from browserlab.page.site_data import Login

if TYPE_CHECKING:
    from browserlab.api.lab import Lab

T = TypeVar("T")

_SHARED_SETTINGS = ("args", "proxy", "viewport", "timeout", "humanize", "headers", "http_auth", "ignore_https_errors")


class Runner:
    """`prepare` gives a place to visit from, which `visit` uses up."""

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
        self, lab: LabOperations, function: Function, concurrency: int, timeout: float | None, logins: Sequence[Login]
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
                self._tabs.append(tab := await self._lab.open())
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


@dataclass(frozen=True)
class _Job:
    """What a worker needs. dask prints a failed task's arguments, so the secret ones stay out of the repr."""

    options: dict[str, Any] = field(repr=False)
    logins: Sequence[Login] = field(repr=False)
    function: Function
    timeout: float | None
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class ClusterRunner(Runner):
    def __init__(
        self,
        client: Any,
        settings: Any,
        function: Function,
        concurrency: int,
        timeout: float | None,
        logins: Sequence[Login],
    ) -> None:
        super().__init__(function, concurrency, timeout)
        if not hasattr(client, "submit") or getattr(client, "asynchronous", False):
            raise InvalidArgumentError("client= takes a dask.distributed Client, and not an asynchronous one.")
        options = {name: getattr(settings, name) for name in (*_SHARED_SETTINGS, "executable")}
        self._client, self._job = client, _Job(options, logins, function, timeout)
        self._futures: set[Any] = set()

    async def visit(self, url: str) -> Visit:
        return await self._in_thread(self._submit, url)

    async def close(self) -> None:
        with contextlib.suppress(Exception):  # The cluster may have gone, and its browsers with it.
            await asyncio.wait_for(self._in_thread(self._recall), 15)
        await super().close()

    def _submit(self, url: str) -> Visit:
        from distributed import KilledWorker

        # The address goes as a closure, since dask would log it as an argument and it may hold a token.
        self._futures.add(future := self._client.submit(_visit_on_worker, self._job, lambda: url, pure=False))
        try:
            result: Visit = future.result()
        except KilledWorker as error:
            return Visit(error=describe(error))
        finally:
            self._futures.discard(future)
        return result

    def _recall(self) -> None:
        self._client.cancel(list(self._futures))
        self._client.run(_close_on_worker, self._job.id, on_error="ignore")


_worker_labs: "dict[str, tuple[Lab, TabRunner] | None]" = {}
_worker_lock = threading.Lock()


def _visit_on_worker(job: _Job, url: Callable[[], str]) -> Visit:
    from browserlab.api.lab import Lab

    with _worker_lock:
        if job.id not in _worker_labs:
            program = job.options["executable"]
            options: Any = job.options | {"executable": program if program and Path(program).exists() else None}
            lab = Lab(**options, headless=True, profile=None, connect=None)
            _worker_labs[job.id] = (lab, TabRunner(lab.aio, job.function, 256, job.timeout, job.logins))
        held = _worker_labs[job.id]
    return loop.run(held[1].visit(url())) if held else Visit(error="the map has ended")


def _close_on_worker(job_id: str) -> None:
    with _worker_lock:
        held, _worker_labs[job_id] = _worker_labs.get(job_id), None
    if held:
        loop.run(held[1].close())
        held[0].close()
