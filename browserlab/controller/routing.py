"""What `block`, `mock`, `replay_har` and `record_har` return: something in force, until it is stopped."""

import asyncio
import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Self

from browserlab import loop
from browserlab.controller.gate import READ, Call, gate
from browserlab.files import FilePath, save_file
from browserlab.guard.traffic import Scrubber
from browserlab.page import har
from browserlab.page.routes import Answer, Request, Rule
from browserlab.page.site_data import cookies_of

if TYPE_CHECKING:
    from browserlab.controller.tab_state import TabState


class _InForce:
    async def astop(self) -> None:
        """`stop`, to be awaited."""
        raise NotImplementedError

    def stop(self) -> None:
        """End it. Stopping it again does nothing.

        >>> route = tab.block(type="image")
        >>> route.stop()
        """
        loop.run(self.astop())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.astop()


class Route(_InForce):
    """A rule for a tab's requests. It holds until `stop()`, `tab.unroute()` or the end of its `with` block.

    >>> with tab.mock("/api/stock", json={"left": 0}):
    ...     tab.reload()
    """

    def __init__(self, tab: "TabState", rule: Rule, words: str, missed: list[str] | None = None) -> None:
        self.missed = [] if missed is None else missed
        """Of a replay: the requests that the file had no answer to."""
        self._tab, self._rule, self._words = tab, rule, words

    @property
    def hits(self) -> int:
        """How many requests it has answered or blocked.

        >>> assert route.hits == 1
        """
        return self._rule.hits

    @loop.on_core
    async def astop(self) -> None:
        interception = self._tab.page.interception
        if self._rule in interception.rules:
            interception.rules.remove(self._rule)
            if not self._tab.page.is_closed:
                await gate(self._tab, Call("unroute", {"rule": self._words}, READ), lambda _: interception.refresh())

    def __repr__(self) -> str:
        return f"<Route: {self._words}>"


class HarRecording(_InForce):
    """A tab's traffic being recorded. The file is written by `stop()`, at the end of a `with` block or of the tab.

    >>> with tab.record_har("shop.har"):
    ...     tab.reload()
    """

    def __init__(self, tab: "TabState", path: FilePath) -> None:
        self.path = Path(path).expanduser().resolve()
        self._tab = tab
        self._recorded: list[har.Recorded] = []
        self._room = har.MAX_BYTES // 2
        self._scrubber = Scrubber(tab.page.settings.headers)
        self._scrubber.add((password for _, password in tab.page.settings.http_auth.values()), surely=True)
        self._forget_tab = tab.page.closed.connect(lambda _: self._write())
        tab.page.interception.recorders.append(self._add)

    @loop.on_core
    async def astop(self) -> None:
        page = self._tab.page

        async def act(_: Call) -> None:
            self._scrubber.add(cookie["value"] for cookie in await cookies_of(page, all_sites=True))
            await asyncio.to_thread(self._write)
            page.interception.recorders.remove(self._add)
            self._forget_tab()
            await page.interception.refresh()

        if self._add in page.interception.recorders and not page.is_closed:
            await gate(self._tab, Call("save_har", {"path": self.path}, READ, 120, verb="save the recording"), act)
            if url := har.confusable(self._recorded):
                loop.warn(
                    f"Requests for {url} differ only in a masked value, so a replay answers them in recorded order."
                )
            if self._room < 0:
                loop.warn(f"The recording passed {har.MAX_BYTES >> 21} MiB, and later responses are left out.")

    def _add(self, request: Request, answer: Answer) -> None:
        self._room -= len(answer.body) + len(request.body) + 2000
        if self._room >= 0:
            self._recorded.append((dt.datetime.now(dt.UTC), request, answer))

    def _write(self) -> None:
        save_file(self.path, har.write_har(list(self._recorded), self._scrubber))

    def __repr__(self) -> str:
        return f"<HarRecording {self.path.name}>"
