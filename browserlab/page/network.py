"""A tab's requests and WebSocket frames."""

import asyncio
import base64
import collections
import contextlib
import itertools
import re
import time
import weakref
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, NotFoundError, ProtocolError, TabClosedError
from browserlab.loop import spawn
from browserlab.page.journal import Journal

if TYPE_CHECKING:
    from browserlab.page.page import Page

MAX_REQUESTS = 2000
MAX_SOCKET_FRAMES = 2000

# The browser forgets a body when its page goes, so those of pages and of scripts' requests are copied as they end.
_COPIED_BYTES = {"document": 1 << 20, "xhr": 5 << 20, "fetch": 5 << 20}
_ALL_COPIED_BYTES = 32 << 20
_LONGEST = 20_000
_TEXTUAL = re.compile(r"^text/|json|xml|javascript|urlencoded")


@dataclass(eq=False)
class Exchange:
    """A request and its response, or one frame of a WebSocket."""

    id: str
    time: float
    method: str
    url: str
    type: str
    request_headers: dict[str, str] = field(default_factory=dict)
    request_body: str | None = None
    status: int | None = None
    mime: str | None = None
    response_headers: dict[str, str] = field(default_factory=dict)
    size: int = 0
    waited: float | None = None
    """Seconds until the response began."""
    duration: float | None = None
    error: str | None = None
    body: str | bytes | None = None
    place: str = ""
    """The address of the document that it is for."""
    loader_id: str = ""
    """Which load of which frame has made it. A worker's requests count as the main document's."""
    clock: float = 0
    """When it began, on the browser's own clock."""
    redirected_from: "Exchange | None" = None
    session: weakref.ref[Session] | None = None
    """Where to ask for the body. It is weak, since a log must not keep the sessions of past frames alive."""
    request_id: str = ""


class Network:
    def __init__(self, page: "Page") -> None:
        self.journal: Journal[Exchange] = Journal(MAX_REQUESTS)
        self.socket_frames: Journal[Exchange] = Journal(MAX_SOCKET_FRAMES)
        self._open: dict[str, Exchange] = {}
        self._socket_urls: dict[str, str] = {}
        self._copied: collections.deque[tuple[Exchange, int]] = collections.deque()
        self._copied_bytes = 0
        self._copying: set[asyncio.Task[None]] = set()
        self._numbers = itertools.count(1)
        self._page = page
        page.session_added.connect(self._follow)
        page.worker_added.connect(self._follow_worker)

    def clear(self) -> None:
        self.journal.clear()
        self.socket_frames.clear()
        self._open.clear()
        self._copied.clear()
        self._copied_bytes = 0

    async def catch_up(self, seconds: float) -> None:
        """Wait for the bodies that are being copied."""
        if self._copying:
            await asyncio.wait(self._copying, timeout=seconds)

    async def body_of(self, exchange: Exchange) -> str | bytes:
        if exchange.body is not None:
            return exchange.body
        if exchange.session and (session := exchange.session()):
            with contextlib.suppress(ProtocolError, TabClosedError):  # The session may be a frame's, which has gone.
                reply = await session.send("Network.getResponseBody", {"requestId": exchange.request_id})
                return base64.b64decode(reply["body"]) if reply["base64Encoded"] else str(reply["body"])
        self._page.check()
        raise NotFoundError("the browser no longer has that body. Get it again with tab.fetch(url).")

    def _follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._sent)
        session.on("Network.responseReceived", self._responded)
        session.on("Network.dataReceived", self._received_data)
        session.on("Network.loadingFinished", lambda event: self._finished(session, event))
        session.on("Network.loadingFailed", self._failed)
        session.on("Network.webSocketCreated", self._socket_created)
        session.on("Network.webSocketHandshakeResponseReceived", self._responded)
        session.on("Network.webSocketFrameSent", lambda event: self._socket_frame("SEND", event))
        session.on("Network.webSocketFrameReceived", lambda event: self._socket_frame("RECEIVE", event))
        session.on("Network.webSocketFrameError", self._failed)
        session.on("Network.webSocketClosed", self._socket_closed)

    def _follow_worker(self, session: Session) -> None:
        self._follow(session)
        session.send("Network.enable")

    def _begin(self, request: str, method: str, url: str, kind: str) -> Exchange:
        exchange = self._open[request] = Exchange(f"r{next(self._numbers)}", time.time(), method, url[:_LONGEST], kind)
        exchange.place = self._page.url
        if (dropped := self.journal.add(exchange)) and dropped.duration is None:
            self._open = {key: each for key, each in self._open.items() if each is not dropped}
        return exchange

    def _sent(self, event: Json) -> None:
        redirected = None
        if "redirectResponse" in event:
            self._responded(event | {"response": event["redirectResponse"]})
            redirected = self._end(event)
        request = event["request"]
        if not request["url"].startswith("data:"):
            exchange = self._begin(event["requestId"], request["method"], request["url"], event.get("type", "").lower())
            exchange.time = event["wallTime"]  # As the console's messages are stamped: the event may come late.
            exchange.clock, exchange.request_headers = event["timestamp"], request["headers"]
            exchange.place = event["documentURL"] if event["documentURL"].startswith("http") else exchange.place
            exchange.request_body = request.get("postData", "")[:_LONGEST] or None
            exchange.redirected_from = redirected
            exchange.loader_id = event["loaderId"] or self._page.frames.main.document.loader_id

    def _responded(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            response = event["response"]
            exchange.status, exchange.mime = response["status"], response.get("mimeType")
            exchange.response_headers = response["headers"]
            exchange.waited = event["timestamp"] - exchange.clock if exchange.clock else None
            if response["status"] >= 400 and not _is_own_icon(exchange):
                self.journal.errors += 1

    def _received_data(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            exchange.size += event["dataLength"]

    def _finished(self, session: Session, event: Json) -> None:
        if exchange := self._end(event):
            exchange.session, exchange.request_id = weakref.ref(session), event["requestId"]
            if _TEXTUAL.search(exchange.mime or "") and exchange.size <= _COPIED_BYTES.get(exchange.type, -1):
                self._copying.add(task := spawn(self._copy(exchange)))
                task.add_done_callback(self._copying.discard)

    def _failed(self, event: Json) -> None:
        if exchange := self._end(event):
            exchange.error = event.get("errorText") or event.get("errorMessage") or event.get("blockedReason", "failed")
            if not event.get("canceled") and (exchange.status or 0) < 400:  # An error status was counted as it came.
                self.journal.errors += 1

    def _end(self, event: Json) -> Exchange | None:
        if exchange := self._open.pop(event["requestId"], None):
            exchange.duration = event["timestamp"] - exchange.clock if exchange.clock else time.time() - exchange.time
            exchange.waited = exchange.waited and min(exchange.waited, exchange.duration)  # Stamped by two processes.
        return exchange

    async def _copy(self, exchange: Exchange) -> None:
        with contextlib.suppress(BrowserlabError):
            exchange.body = await self.body_of(exchange)
            self._copied.append((exchange, size := len(exchange.body) + 1000))
            self._copied_bytes += size
        while self._copied_bytes > _ALL_COPIED_BYTES or len(self._copied) > MAX_REQUESTS:
            oldest, size = self._copied.popleft()
            oldest.body, self._copied_bytes = None, self._copied_bytes - size

    def _socket_created(self, event: Json) -> None:
        self._socket_urls[event["requestId"]] = self._begin(event["requestId"], "GET", event["url"], "websocket").url

    def _socket_frame(self, direction: str, event: Json) -> None:
        frame, url = event["response"], self._socket_urls.get(event["requestId"], "")
        body = frame["payloadData"] if frame["opcode"] == 1 else base64.b64decode(frame["payloadData"])
        entry = Exchange(f"r{next(self._numbers)}", time.time(), direction, url, "websocket", size=len(body))
        entry.body, entry.place = body[:_LONGEST], url.replace("ws", "http", 1)
        self.socket_frames.add(entry)

    def _socket_closed(self, event: Json) -> None:
        self._socket_urls.pop(event["requestId"], None)
        self._end(event)


def _is_own_icon(exchange: Exchange) -> bool:
    """The browser asks for one by itself, and its absence is no fault of the page."""
    return exchange.type == "other" and exchange.url.endswith("/favicon.ico")
