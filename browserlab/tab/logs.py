"""What a tab has logged and requested, as DataFrames with secrets masked."""

import asyncio
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.controller.actions import BY_POLICY, UNLESS_READ_ONLY
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NavigationError, NotFoundError
from browserlab.extract.payload import Response
from browserlab.guard.policy import policy_applies
from browserlab.guard.redaction import redact_string
from browserlab.guard.traffic import clean_body, clean_headers
from browserlab.interact.targets import Words
from browserlab.known_secrets import scrub
from browserlab.loop import on_core
from browserlab.page.console import LEVELS, Message
from browserlab.page.journal import next_serial
from browserlab.page.network import Exchange
from browserlab.tab.methods import TabMethods

if TYPE_CHECKING:
    import pandas as pd

# Each frame's columns, with the dtypes that pandas would not infer.
_CONSOLE = {"time": None, "level": None, "source": None, "text": None, "url": None, "line": "Int64"}
_NETWORK = {
    "id": None, "time": None, "method": None, "url": None, "status": "Int64", "type": None, "mime": None,
    "size": "int64", "waited": "float64", "duration": "float64", "error": None,
    "request_headers": None, "response_headers": None, "request_body": None, "body": None,
}  # fmt: skip
_SHOWN_BODY = 4000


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
            least = {"warn": "warning", None: "debug"}.get(level, level)
            if least not in LEVELS:
                raise InvalidArgumentError(f"level={level!r} is unknown. Use one of {', '.join(LEVELS)}.")
            words = text if isinstance(text, re.Pattern) else re.compile(re.escape(str(text or "")), re.I)
            levels = LEVELS[LEVELS.index(least) :]
            visible = [each for _, each in journal.since(self._position_of(since)) if self._may_see(each.place)]
            found = [each for each in visible if each.level in levels and words.search(each.text)]
            dropped = journal.dropped
            if clear:
                journal.clear()
            return found, dropped

        call = Call("console", {"clear": clear}, timeout).but(access=UNLESS_READ_ONLY if clear else BY_POLICY)
        return await asyncio.to_thread(_console_frame, *await on_tab(self._tab, call, act))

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
            entries = sorted(each for journal in journals for each in journal.since(self._position_of(since)))
            seen = [each for _, each in entries if self._may_see_request(each)]
            found = _matching(seen, url, method, type, status)
            dropped = sum(journal.dropped for journal in journals)
            if clear:
                page.network.clear()
            return [each for each in found if not failed or each.error or (each.status or 0) >= 400], dropped

        call = Call("network", {"clear": clear}, timeout).but(access=UNLESS_READ_ONLY if clear else BY_POLICY)
        return await asyncio.to_thread(_network_frame, *await on_tab(self._tab, call, act), page.settings.headers)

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
            every = [each for _, each in network.journal.since(self._position_of(since)) if each.type != "preflight"]
            every = [each for each in every if self._may_see_request(each)]
            found = [each for each in every if each.id == url] or _matching(every, url, method, None, None)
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

        return await on_tab(self._tab, Call("response", {"url": url}, timeout), act)

    def _may_see(self, place: str) -> bool:
        """A log also holds what earlier pages and other sites' frames did."""
        return not policy_applies() or self._tab.lab.allowed_origins.allows_unasked(place)

    def _may_see_request(self, exchange: Exchange) -> bool:
        return self._may_see(exchange.place) and self._tab.lab.allowed_origins.caller_may_see_request(
            exchange.url, exchange.place
        )

    def _position_of(self, mark: str | None) -> int:
        if mark is None:
            return 0
        if mark not in self._tab.feature(_marks):
            raise InvalidArgumentError(f"since={mark!r} is not a mark. Make one with tab.mark().")
        return self._tab.feature(_marks)[mark]


def _marks(_: TabState) -> dict[str, int]:
    """Where each of a tab's marks stands in its logs."""
    return {}


def _matching(
    exchanges: Iterable[Exchange],
    url: urls.Pattern | None,
    method: str | None,
    kind: str | None,
    status: int | str | None,
) -> list[Exchange]:
    if status is not None and not re.fullmatch(r"[1-9][\dx]{2}", str(status)):
        raise InvalidArgumentError(f'status={status!r} is not a status. Pass one such as 404, or "4xx".')
    address, code = urls.matcher("" if url is None else url), re.compile(str(status or "").replace("x", r"\d"))
    return [
        each
        for each in exchanges
        if address.search(each.url)
        and code.match(str(each.status))
        and (method is None or each.method == str(method).upper())
        and (kind is None or each.type == str(kind).lower())
    ]


def _console_frame(messages: list[Message], dropped: int) -> "pd.DataFrame":
    rows = [vars(each) | {"text": redact_string(each.text), "url": _masked_url(each.url)} for each in messages]
    return _frame(rows, _CONSOLE, dropped)


def _network_frame(exchanges: list[Exchange], dropped: int, secret_headers: Iterable[str]) -> "pd.DataFrame":
    rows = [
        vars(each)
        | {side: clean_headers(getattr(each, side), secret_headers) for side in ("request_headers", "response_headers")}
        | {
            "url": _masked_url(each.url),
            "request_body": _masked_body(each.request_body),
            "body": _masked_body(each.body),
        }
        for each in exchanges
    ]
    return _frame(rows, _NETWORK, dropped)


def _masked_url(url: str | None) -> str | None:
    return url and redact_string(url, url=True)


def _masked_body(body: str | bytes | None) -> str | bytes | None:
    if not body:
        return body
    start = body[: 2 * _SHOWN_BODY]  # It is masked before it is cut, or a half of a secret could stay.
    if isinstance(start, bytes):
        return scrub(start.decode(errors="surrogateescape")).encode(errors="surrogateescape")[:_SHOWN_BODY]
    text = scrub(start)
    if len(text) > _SHOWN_BODY:
        text = text[:_SHOWN_BODY] + '"'  # The quote closes a secret that the cut has left open.
    return redact_string(clean_body(text))


def _frame(rows: list[dict[str, Any]], columns: dict[str, str | None], dropped: int) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(columns)).astype({name: kind for name, kind in columns.items() if kind})
    frame["time"] = pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms")
    frame.attrs["dropped"] = dropped
    return frame
