"""Watches what follows each step of a recording that may write, until the next input."""

import asyncio
import time

from browserlab import loop
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.workflows.messages import PageView
from browserlab.workflows.watching import BETWEEN_LOOKS, WriteWatcher

_WATCHED_SECONDS = 30
_LAST_ANSWER_SECONDS = 10


class RecordedWrites:
    def __init__(self) -> None:
        self.entered: list[str] = []
        self.watcher: WriteWatcher | None = None
        self._looking: asyncio.Task[None] | None = None

    def begin(self, page: Page, frame: Frame | None, before: PageView | None) -> WriteWatcher:
        self.end()
        self.watcher = WriteWatcher(page, frame, before, self.entered)
        self._looking = loop.spawn(_keep_looking(self.watcher))
        return self.watcher

    def end(self) -> None:
        if self.watcher and self._looking:
            self.watcher.close()
            self._looking.cancel()
        self.watcher = None

    async def look_and_end(self) -> None:
        """Before a call of code, which may come at once."""
        if self.watcher:
            await self.watcher.look(is_settled=True)
        self.end()

    async def finish(self) -> None:
        if self.watcher:
            await self.watcher.wait(_LAST_ANSWER_SECONDS)
        self.end()


async def _keep_looking(watcher: WriteWatcher) -> None:
    end = time.monotonic() + _WATCHED_SECONDS
    while time.monotonic() < end and not watcher.page.is_closed:
        await asyncio.sleep(BETWEEN_LOOKS)
        await watcher.look()
