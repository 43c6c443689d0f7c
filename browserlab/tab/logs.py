"""What a tab has logged and requested, as DataFrames with secrets masked."""

import asyncio
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.controller.actions import BY_POLICY, UNLESS_READ_ONLY
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NavigationError, NotFoundError
from browserlab.extract.payload import Response
from browserlab.guard.traffic import clean_headers
from browserlab.interact.targets import Words
from browserlab.loop import on_core, warn
from browserlab.page.console import Message
from browserlab.page.journal import next_serial
from browserlab.page.network import Exchange, Network
from browserlab.tab import log_rows
from browserlab.tab.methods import TabMethods

if TYPE_CHECKING:
    import pandas as pd


class LogMethods(TabMethods):
    @on_core
    async def mark(self, name: str | None = None) -> str:
        """Note this moment, for `since=` of `console`, `network` and `response`. Returns its name.

        Args:
            name: By default "m1", "m2" and so on.

        >>> start = tab.mark()
        >>> tab.click(bl.by(name="Save"))
        >>> tab.network(since=start)
        """
        marks = self._tab.feature(_marks)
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

        Args:
            level: Keep this level and more severe ones: "debug", "log", "info", "warning" or "error".
            text: A part of the message, or a regular expression.
            since: A name from `mark`, to leave out what came before it.
            clear: Empty the log afterwards.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.console(level="error")
        """
        journal = self._tab.page.console.journal

        async def act(_: Call) -> tuple[list[Message], int]:
            await self._tab.page.console.catch_up(1)
            start = self._position_of(since)
            found = log_rows.matching_messages(log_rows.visible_messages(self._tab, start), level, text)
            if level or text or since:
                _warn_of_dropped(log_rows.dropped_note(journal, since=start))
            dropped = journal.dropped
            if clear:
                journal.clear()
            return found, dropped

        call = Call("console", {"clear": clear}, timeout).but(access=UNLESS_READ_ONLY if clear else BY_POLICY)
        return await asyncio.to_thread(log_rows.console_frame, *await on_tab(self._tab, call, act))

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

        Args:
            url: A part of the address, where `*` stands for anything; or a regular expression.
            method: Such as "POST".
            type: "document", "fetch", "xhr", "websocket" and so on.
            status: Such as 404, or "4xx".
            failed: Keep only errors and statuses from 400.
            since: A name from `mark`, to leave out what came before it.
            clear: Empty the log afterwards.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.network(url="/api/", failed=True)
        """
        page = self._tab.page

        async def act(_: Call) -> tuple[list[Exchange], int]:
            await page.network.catch_up(0.2)
            journals = page.network.journal, page.network.socket_frames
            start = self._position_of(since)
            found = log_rows.matching_exchanges(log_rows.visible_exchanges(self._tab, start), url, method, type, status)
            if url or method or type or status or failed or since:
                _warn_of_dropped(log_rows.dropped_note(*journals, since=start))
            dropped = sum(journal.dropped for journal in journals)
            if clear:
                page.network.clear()
            return [each for each in found if not failed or each.has_failed], dropped

        call = Call("network", {"clear": clear}, timeout).but(access=UNLESS_READ_ONLY if clear else BY_POLICY)
        found, dropped = await on_tab(self._tab, call, act)
        return await asyncio.to_thread(log_rows.network_frame, found, dropped, page.settings.headers)

    @on_core
    async def response(
        self, url: urls.Pattern, *, method: str | None = None, since: str | None = None, timeout: float | None = None
    ) -> Response:
        """The latest response that the page got from an address.

        It waits for one, so `since=` a mark gives the answer to what was done after the mark.

        Args:
            url: A part of the address, a regular expression, or an id from `network()`.
            method: Such as "POST".
            since: A name from `mark`, to leave out what came before it.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: No such response came in time.
            NavigationError: The request failed.

        >>> tab.response("/api/products").to_frame()
        """
        network = self._tab.page.network

        async def act(_: Call) -> Response:
            visible = log_rows.visible_exchanges(self._tab, self._position_of(since))
            every = [each for each in visible if each.type != "preflight" and each.method not in ("SEND", "RECEIVE")]
            found = [each for each in every if each.id == url]
            exchange = (
                found[0] if found else _latest(network, log_rows.matching_exchanges(every, url, method, None, None))
            )
            body, headers = await _whole_body(network, exchange), clean_headers(exchange.response_headers)
            if isinstance(body, str):  # The browser has decoded it.
                body, headers["content-type"] = body.encode(errors="replace"), f"{exchange.mime}; charset=utf-8"
            return Response(exchange.url, exchange.status or 0, headers, body)

        return await on_tab(self._tab, Call("response", {"url": url}, timeout), act)

    def _position_of(self, mark: str | None) -> int:
        if mark is None:
            return 0
        if mark not in self._tab.feature(_marks):
            raise InvalidArgumentError(f"since={mark!r} is not a mark. Make one with tab.mark().")
        return self._tab.feature(_marks)[mark]


def _marks(_: TabState) -> dict[str, int]:
    """Where each of a tab's marks stands in its logs."""
    return {}


def _latest(network: Network, found: list[Exchange]) -> Exchange:
    if not found:
        raise NotYet(NotFoundError("no request matches. Look at tab.network(), or wait longer."))
    latest = found[-1]
    if latest.was_repeated and latest.serial < network.journal.newest_dropped:
        dropped = f'the log has dropped the latest such request. For an earlier one that failed, pass "{latest.id}".'
        raise NotYet(NotFoundError(dropped))
    return latest


async def _whole_body(network: Network, exchange: Exchange) -> str | bytes:
    if exchange.error and exchange.body is None:
        raise NavigationError(f"that request failed ({exchange.error}).", exchange.status)
    if exchange.duration is not None:
        return await network.body_of(exchange)
    if (body := await network.available_body(exchange)) is not None:
        return body
    if exchange.may_never_end:
        reason = "its response has not ended. If the page never reads it, it never will: get it with tab.fetch(url)."
        raise NotYet(NotFoundError(reason))
    raise NotYet(NotFoundError("its response has not ended. Pass a longer timeout=."))


def _warn_of_dropped(note: str) -> None:
    """A filtered frame looks complete, however much the log has lost."""
    if note:
        warn(f"{note} To miss none, read it more often with clear=True.")
