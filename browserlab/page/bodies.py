"""The bodies of responses: asking the browser for them, and keeping copies of those that it would forget."""

import asyncio
import base64
import collections
import contextlib
import email.message
import json
import re
from collections.abc import Coroutine

from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError, ProtocolError, TabClosedError
from browserlab.loop import spawn
from browserlab.page.exchange import Exchange

# The browser forgets a body when its page goes, so those of pages and of scripts' requests are copied as they end.
_COPIED_BYTES = {"document": 1 << 20, "xhr": 5 << 20, "fetch": 5 << 20}
_TEXTUAL = re.compile(r"^text/|json|xml|javascript|urlencoded")
_QUIET_SECONDS = 1.0


class Copies:
    """Bodies up to a number and a total size. The oldest make room."""

    def __init__(self, count: int, size: int) -> None:
        self._max_count, self._max_size = count, size
        self._sizes: collections.OrderedDict[Exchange, int] = collections.OrderedDict()
        self._size = 0

    def add(self, exchange: Exchange, body: str | bytes) -> None:
        exchange.body, size = body, len(body) + 1000
        self._size += size - self._sizes.pop(exchange, 0)
        self._sizes[exchange] = size
        while self._size > self._max_size or len(self._sizes) > self._max_count:
            oldest, size = self._sizes.popitem(last=False)
            oldest.body, self._size = None, self._size - size

    def clear(self) -> None:
        self._sizes.clear()
        self._size = 0


class Bodies:
    def __init__(self, count: int, size: int) -> None:
        # Failures have room of their own, so that no number of successes pushes them out.
        self._of_successes, self._of_failures = Copies(count, size), Copies(count, size // 2)
        self._copying: set[asyncio.Task[None]] = set()
        self._unended: set[Exchange] = set()

    def clear(self) -> None:
        self._of_successes.clear()
        self._of_failures.clear()

    async def catch_up(self, seconds: float) -> None:
        if self._copying:
            await asyncio.wait(self._copying, timeout=seconds)

    def copy_ended(self, exchange: Exchange) -> None:
        if _TEXTUAL.search(exchange.mime or "") and exchange.size <= _COPIED_BYTES.get(exchange.type, -1):
            self._start(self._copy_ended(exchange))

    def copy_unended(self, exchange: Exchange) -> None:
        """Copy what has come of a response that may never end, and end it if that is all of it."""
        if exchange not in self._unended:
            self._unended.add(exchange)
            self._start(self._copy_unended(exchange))

    def _start(self, copying: Coroutine[None, None, None]) -> None:
        self._copying.add(task := spawn(copying))
        task.add_done_callback(self._copying.discard)

    async def _copy_ended(self, exchange: Exchange) -> None:
        with contextlib.suppress(BrowserlabError):
            if (body := await ended_body(exchange)) is not None:
                (self._of_failures if exchange.has_failed else self._of_successes).add(exchange, body)

    async def _copy_unended(self, exchange: Exchange) -> None:
        try:
            with contextlib.suppress(BrowserlabError):
                body = await _settled_body(exchange)
                if body is not None and (exchange.duration is None or exchange.error):
                    self._of_failures.add(exchange, body)
                    exchange.duration = max(exchange.last_data - exchange.clock, exchange.waited or 0)
        finally:
            self._unended.discard(exchange)


async def ended_body(exchange: Exchange) -> str | bytes | None:
    """None if the browser no longer has it."""
    reply = await _ask(exchange, "Network.getResponseBody")
    if reply is None:
        return None
    return base64.b64decode(reply["body"]) if reply["base64Encoded"] else str(reply["body"])


async def unended_body(exchange: Exchange) -> str | bytes | None:
    """The body of a response that may never end, if its stated length shows that all of it has come."""
    if not exchange.may_never_end or _stated_length(exchange) != exchange.size:
        return None
    data = await _received(exchange)
    return _decoded(exchange, data) if data is not None and len(data) == exchange.size else None


async def _settled_body(exchange: Exchange) -> str | bytes | None:
    """Where nothing else tells that a body is whole, a pause does."""
    while exchange.size <= _COPIED_BYTES["fetch"] and (data := await _received(exchange)) is not None:
        size, is_whole = exchange.size, _is_whole(exchange, data)
        if is_whole is None:
            await asyncio.sleep(_QUIET_SECONDS)
            is_whole = len(data) == size and not exchange.error
        if exchange.size == size:
            return _decoded(exchange, data) if is_whole else None
    return None


async def _received(exchange: Exchange) -> bytes | None:
    reply = await _ask(exchange, "Network.streamResourceContent")
    return None if reply is None else base64.b64decode(reply["bufferedData"])


async def _ask(exchange: Exchange, method: str) -> Json | None:
    if exchange.session and (session := exchange.session()):
        with contextlib.suppress(ProtocolError, TabClosedError):  # The session may be a frame's, which has gone.
            return await session.send(method, {"requestId": exchange.request_id})
    return None


def _stated_length(exchange: Exchange) -> int | None:
    length = exchange.response_header("content-length")
    return int(length) if length.isdecimal() and not exchange.response_header("content-encoding") else None


def _is_whole(exchange: Exchange, data: bytes) -> bool | None:
    """None if neither its stated length nor its syntax tells."""
    if (length := _stated_length(exchange)) is not None:
        return len(data) == length
    if (exchange.mime or "").endswith(("/json", "+json")):
        with contextlib.suppress(ValueError, RecursionError):
            return isinstance(json.loads(data), dict | list) or None
    return None


def _decoded(exchange: Exchange, data: bytes) -> str | bytes:
    if not _TEXTUAL.search(exchange.mime or ""):
        return data
    headers = email.message.Message()
    headers["content-type"] = exchange.response_header("content-type").partition("\n")[0]
    try:
        return data.decode(headers.get_content_charset("utf-8"), errors="replace")
    except LookupError:
        return data.decode(errors="replace")
