"""When each page of a map is visited: a few at once, gently for each host, and again if its load failed."""

import asyncio
import collections
import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from browserlab.lab.mapping.runners import Runner
from browserlab.lab.mapping.visits import Visit

LONGEST_WAIT = 300
_FIRST_BACKOFF = 0.5


@dataclass
class _Host:
    waiting: collections.deque[str]
    free_at: float = 0


@dataclass
class Schedule:
    runner: Runner
    concurrency: int
    per_host: int
    delay: float
    retries: int

    async def run(self, urls: Sequence[str], done: Callable[[str, Visit], object]) -> None:
        hosts: dict[str, _Host] = collections.defaultdict(lambda: _Host(collections.deque()))
        for url in urls:
            hosts[urlsplit(url).netloc.rpartition("@")[2].lower()].waiting.append(url)
        slots = asyncio.Semaphore(self.concurrency)

        async def work(host: _Host) -> None:
            while host.waiting:
                url = host.waiting.popleft()
                done(url, await self._with_retries(host, slots, url))

        tasks_per_host = min(self.per_host, self.concurrency)
        tasks = [
            asyncio.create_task(work(host))
            for host in hosts.values()
            for _ in range(min(tasks_per_host, len(host.waiting)))
        ]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)  # A task that still ran could open a tab.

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
        while (wait := host.free_at - time.monotonic()) <= max(LONGEST_WAIT, self.delay):
            await asyncio.sleep(wait)
            async with slots:
                await self.runner.prepare()
                if host.free_at <= time.monotonic():
                    host.free_at = time.monotonic() + self.delay
                    return await self.runner.visit(url)
        return Visit(error=f"Skipped: its server asked to be left alone for over {LONGEST_WAIT} s.")
