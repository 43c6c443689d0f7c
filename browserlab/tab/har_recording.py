"""A tab's traffic on its way into a HAR file."""

import asyncio
from pathlib import Path

from browserlab import loop
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.files import FilePath, save_file
from browserlab.guard.traffic import Scrubber
from browserlab.page import har
from browserlab.page.har_replay import confusable
from browserlab.page.response_copies import Recorded
from browserlab.page.site_data import cookies_of
from browserlab.tab.stoppable import Stoppable


class HarRecording(Stoppable):
    """A tab's traffic being recorded. The file is written by `stop()`, at the end of a `with` block or of the tab.

    >>> with tab.record_har("shop.har"):
    ...     tab.reload()
    """

    def __init__(self, tab: TabState, path: FilePath) -> None:
        self.path = Path(path).expanduser().resolve()
        self._tab = tab
        self._recorded: list[Recorded] = []
        self._bytes_left = har.MAX_BYTES // 2
        self._scrubber = Scrubber(tab.page.settings.headers)
        self._scrubber.add((password for _, password in tab.page.settings.http_auth.values()), surely=True)
        self._copies = tab.page.interception.copies
        self._forget_tab = tab.page.closed.connect(lambda _: self._write(self._so_far()))
        self._copies.recorders.append(self._add)

    @loop.on_core
    async def astop(self) -> None:
        page = self._tab.page

        async def act(_: Call) -> None:
            self._scrubber.add(cookie["value"] for cookie in await cookies_of(page, all_sites=True))
            await self._copies.catch_up()
            await asyncio.to_thread(self._write, self._so_far())
            self._copies.remove(self._add)
            self._forget_tab()
            await page.interception.refresh()

        if self._add in self._copies.recorders and not page.is_closed:
            await on_tab(self._tab, Call("save_har", {"path": self.path}, 120), act)
            if url := confusable(self._recorded):
                loop.warn(
                    f"Requests for {url} differ only in a masked value, so a replay answers them in recorded order."
                )
            if self._bytes_left < 0:
                loop.warn(f"The recording passed {har.MAX_BYTES >> 21} MiB, and later responses are left out.")

    def _add(self, recorded: Recorded) -> None:
        self._bytes_left -= _size(recorded)
        if self._bytes_left >= 0:
            self._recorded.append(recorded)

    def _so_far(self) -> list[Recorded]:
        """With the streams that are still open, and in the order in which the responses began."""
        recorded, bytes_left = list(self._recorded), self._bytes_left
        for stream in self._copies.unfinished(self._add):
            bytes_left -= _size(stream)
            if bytes_left >= 0:
                recorded.append(stream)
        return sorted(recorded, key=lambda each: each.time)

    def _write(self, recorded: list[Recorded]) -> None:
        save_file(self.path, har.write_har(recorded, self._scrubber))

    def __repr__(self) -> str:
        return f"<HarRecording {self.path.name}>"


def _size(recorded: Recorded) -> int:
    return len(recorded.answer.body) + len(recorded.request.body) + 2000
