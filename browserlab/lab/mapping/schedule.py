"""When each page of a map is visited: a few at once, gently for each host, and again if its load failed."""

import asyncio
import collections
import dataclasses
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from browserlab.lab.mapping.runners import Runner
from browserlab.lab.mapping.visits import Visit

LONGEST_WAIT = 300
_FIRST_BACKOFF = 0.5


@dataclass
class _Host:
    delay: float
    waiting: collections.deque[str] = field(default_factory=collections.deque)
    free_at: float = 0


@dataclass
class Schedule:
    """Each host's pace holds from one `run` to the next."""

    runner: Runner
    concurrency: int
    per_host: int
    delay: float
    retries: int
    _hosts: dict[str, _Host] = field(default_factory=dict)

    def slow_down(self, url: str, delay: float) -> None:
        """Leave at least this long between the loads from an address's host."""
        host = self._host_of(url)
        host.delay = max(host.delay, delay)

    async def run(self, urls: Sequence[str], done: Callable[[str, Visit], Awaitable[None]]) -> None:
        for url in urls:
            self._host_of(url).waiting.append(url)
        slots = asyncio.Semaphore(self.concurrency)

        async def work(host: _Host) -> None:
            while host.waiting:
                url = host.waiting.popleft()
                await done(url, await self._with_retries(host, slots, url))

        tasks_per_host = min(self.per_host, self.concurrency)
        tasks = [
            asyncio.create_task(work(host))
            for host in self._hosts.values()
            for _ in range(min(tasks_per_host, len(host.waiting)))
        ]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)  # A task that still ran could open a tab.

    def _host_of(self, url: str) -> _Host:
        return self._hosts.setdefault(urlsplit(url).netloc.rpartition("@")[2].lower(), _Host(self.delay))

    async def _with_retries(self, host: _Host, slots: asyncio.Semaphore, url: str) -> Visit:
        attempt = 0
        while True:
            visit = await self._visit_when_free(host, slots, url)
            pause = min(_FIRST_BACKOFF * 2**attempt, LONGEST_WAIT) if visit.retry_after is None else visit.retry_after
            if visit.throttled:
                host.free_at = max(host.free_at, time.monotonic() + pause)
            if not visit.may_retry or attempt == self.retries:
                return visit
            if pause > LONGEST_WAIT:
                return dataclasses.replace(visit, error=f"{visit.error} It asks for a pause of {pause:.0f} s.")
            attempt += 1
            await asyncio.sleep(pause)

    async def _visit_when_free(self, host: _Host, slots: asyncio.Semaphore, url: str) -> Visit:
        # A host that has to be waited for holds no slot.
        while (wait := host.free_at - time.monotonic()) <= max(LONGEST_WAIT, host.delay):
            await asyncio.sleep(wait)
            async with slots:
                await self.runner.prepare()
                if host.free_at <= time.monotonic():
                    host.free_at = time.monotonic() + host.delay
                    return await self.runner.visit(url)
        return Visit(error=f"Skipped: its server asked to be left alone for over {LONGEST_WAIT} s.")
