"""What a tab has logged and requested."""

import asyncio
import re
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.controller import logs
from browserlab.controller.gate import READ, Call, gate
from browserlab.controller.operations import Operations
from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NavigationError, NotFoundError
from browserlab.extract.payload import Response
from browserlab.guard.policy import is_bound
from browserlab.guard.traffic import clean_headers
from browserlab.interact.targets import Words
from browserlab.loop import on_core
from browserlab.page.console import LEVELS, Message
from browserlab.page.journal import next_serial
from browserlab.page.network import Exchange

if TYPE_CHECKING:
    import pandas as pd


class Monitoring(Operations):
    @on_core
    async def mark(self, name: str | None = None) -> str:
        """Note this moment, for `since=` of `console`, `network` and `response`. Returns its name.

        >>> start = tab.mark()
        >>> tab.click(bl.by(name="Save"))
        >>> tab.network(since=start)
        """
        marks = self._tab.marks
        name = f"m{len(marks) + 1}" if name is None else name
        marks[name] = next_serial()
        return name

    @on_core
    async def console(
        self,
        *,
        level: str | None = None,
        text: Words | None = None,
        since: str | None = None,
        clear: bool = False,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """What the tab's pages, frames and workers have logged or left uncaught.

        `level` keeps that level and graver ones; `text` is a part of the message. `clear=True` then empties the log.

        >>> tab.console(level="error")
        """
        journal = self._tab.page.console.journal

        async def act(_: Call) -> tuple[list[Message], int]:
            least = {"warn": "warning", None: "debug"}.get(level, level)
            if least not in LEVELS:
                raise InvalidArgumentError(f"level={level!r} is unknown. Use one of {', '.join(LEVELS)}.")
            words = text if isinstance(text, re.Pattern) else re.compile(re.escape(str(text or "")), re.I)
            grave, messages = LEVELS[LEVELS.index(least) :], journal.since(self._serial(since))
            seen = [each for _, each in messages if self._may_see(each.place)]
            found = [each for each in seen if each.level in grave and words.search(each.text)], journal.dropped
            if clear:
                journal.clear()
            return found

        call = Call("console", {"clear": clear}, READ, timeout, verb="read the console")
        return await asyncio.to_thread(logs.console_frame, *await gate(self._tab, call, act))

    @on_core
    async def network(
        self,
        *,
        url: urls.Pattern | None = None,
        method: str | None = None,
        type: str | None = None,
        status: int | str | None = None,
        failed: bool = False,
        since: str | None = None,
        clear: bool = False,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """The tab's requests and WebSocket frames, with status, timing, headers and the start of each body.

        `url` is a part of the address, `type` is "document", "fetch", "xhr", "websocket" and so on, and `status` may
        be "4xx". `failed=True` keeps errors and statuses from 400. `clear=True` then empties the log.

        >>> tab.network(url="/api/", failed=True)
        """
        page = self._tab.page

        async def act(_: Call) -> tuple[list[Exchange], int]:
            await page.network.catch_up(0.2)
            journals = page.network.journal, page.network.socket_frames
            entries = sorted(each for journal in journals for each in journal.since(self._serial(since)))
            seen = [each for _, each in entries if self._may_see_request(each)]
            found = logs.matching(seen, url, method, type, status)
            dropped = sum(journal.dropped for journal in journals)
            if clear:
                page.network.clear()
            return [each for each in found if not failed or each.error or (each.status or 0) >= 400], dropped

        call = Call("network", {"clear": clear}, READ, timeout, verb="read the network log")
        return await asyncio.to_thread(logs.network_frame, *await gate(self._tab, call, act), page.settings.headers)

    @on_core
    async def response(
        self, url: urls.Pattern, *, method: str | None = None, since: str | None = None, timeout: float | None = None
    ) -> Response:
        """The latest response to the page whose address has `url` in it, or that has that id in `network()`.

        It waits for one, so `since=` a mark gives the answer to what was done after the mark.

        >>> tab.response("/api/products").to_frame()
        """
        network = self._tab.page.network

        async def act(_: Call) -> Response:
            every = [each for _, each in network.journal.since(self._serial(since)) if each.type != "preflight"]
            every = [each for each in every if self._may_see_request(each)]
            found = [each for each in every if each.id == url] or logs.matching(every, url, method, None, None)
            if not found:
                raise NotYet(NotFoundError("no request matches. Look at tab.network(), or wait longer."))
            exchange = found[-1]
            if exchange.error:
                raise NavigationError(f"that request failed ({exchange.error}).", exchange.status)
            if exchange.duration is None:
                raise NotYet(NotFoundError("its response has not ended. Pass a longer timeout=."))
            body, headers = await network.body_of(exchange), clean_headers(exchange.response_headers)
            if isinstance(body, str):  # The browser has decoded it.
                body, headers["content-type"] = body.encode(errors="replace"), f"{exchange.mime}; charset=utf-8"
            return Response(exchange.url, exchange.status or 0, headers, body)

        return await gate(self._tab, Call("response", {"url": url}, READ, timeout, verb="get the response"), act)

    def _may_see(self, place: str) -> bool:
        """A log also holds what earlier pages and other sites' frames did."""
        return not is_bound() or self._tab.lab.boundary.reveals(place)

    def _may_see_request(self, exchange: Exchange) -> bool:
        return self._may_see(exchange.place) and self._tab.lab.boundary.reveals_request(exchange.url, exchange.place)

    def _serial(self, mark: str | None) -> int:
        if mark is not None and mark not in self._tab.marks:
            raise InvalidArgumentError(f"since={mark!r} is not a mark. Make one with tab.mark().")
        return 0 if mark is None else self._tab.marks[mark]
