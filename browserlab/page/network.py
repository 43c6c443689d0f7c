"""A tab's requests and WebSocket frames."""

import base64
import collections
import itertools
import time
import weakref
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.errors import NotFoundError
from browserlab.page.bodies import Bodies, ended_body, unended_body
from browserlab.page.exchange import Exchange as Exchange
from browserlab.page.journal import Journal

if TYPE_CHECKING:
    from browserlab.page.page import Page

MAX_REQUESTS = 2000
MAX_SOCKET_FRAMES = 2000

_ALL_COPIED_BYTES = 32 << 20
_LONGEST = 20_000
# A request that the log has dropped is still followed, since it comes back if it fails.
_MAX_OPEN = 10_000


class Network:
    def __init__(self, page: "Page") -> None:
        self.journal: Journal[Exchange] = Journal(MAX_REQUESTS)
        self.socket_frames: Journal[Exchange] = Journal(MAX_SOCKET_FRAMES)
        self._open: collections.OrderedDict[str, Exchange] = collections.OrderedDict()
        self._socket_urls: dict[str, str] = {}
        self._bodies = Bodies(MAX_REQUESTS, _ALL_COPIED_BYTES)
        self._failures: weakref.WeakValueDictionary[tuple[str, str], Exchange] = weakref.WeakValueDictionary()
        self._numbers = itertools.count(1)
        self._page = page
        page.session_added.connect(self._follow)
        page.worker_added.connect(self._follow_worker)

    def clear(self) -> None:
        self.journal.clear()
        self.socket_frames.clear()
        self._open.clear()
        self._bodies.clear()

    async def catch_up(self, seconds: float) -> None:
        """Wait for the bodies that are being copied."""
        await self._bodies.catch_up(seconds)

    async def body_of(self, exchange: Exchange) -> str | bytes:
        body = await self.available_body(exchange)
        if body is None:
            self._page.check()
            raise NotFoundError("the browser no longer has that body. Get it again with tab.fetch(url).")
        return body

    async def available_body(self, exchange: Exchange) -> str | bytes | None:
        """None if it has not all come, or has gone."""
        if exchange.body is not None:
            return exchange.body
        return await (unended_body if exchange.duration is None else ended_body)(exchange)

    def _follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._sent)
        session.on("Network.responseReceived", lambda event: self._response_began(session, event))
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
        exchange.serial = self.journal.add(exchange)
        if failure := self._failures.get((method, exchange.url)):
            failure.was_repeated = True
        if len(self._open) > _MAX_OPEN:
            self._open.popitem(last=False)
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
            exchange.redirected_from, exchange.caller = redirected, _caller_of(event)
            exchange.input_at = self._page.requests.recent_input_at()
            if exchange.input_at is None and event.get("hasUserGesture"):  # As from a person at the browser's window.
                exchange.input_at = time.monotonic()
            exchange.loader_id = event["loaderId"] or self._page.frames.main.document.loader_id

    def _response_began(self, session: Session, event: Json) -> None:
        self._responded(event)
        if (exchange := self._open.get(event["requestId"])) and exchange.may_never_end:
            exchange.session, exchange.request_id = weakref.ref(session), event["requestId"]
            if exchange.has_failed and exchange.response_header("content-length") == "0":
                self._bodies.copy_unended(exchange)

    def _responded(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            response = event["response"]
            exchange.status, exchange.mime = response["status"], response.get("mimeType")
            exchange.response_headers = response["headers"]
            exchange.waited = event["timestamp"] - exchange.clock if exchange.clock else None
            if response["status"] >= 400 and not is_own_icon(exchange):
                self._count_failure(exchange)

    def _count_failure(self, exchange: Exchange) -> None:
        self.journal.errors += 1
        self.journal.keep_as_failure(exchange.serial, exchange)
        self._failures[exchange.method, exchange.url] = exchange

    def _received_data(self, event: Json) -> None:
        if exchange := self._open.get(event["requestId"]):
            exchange.size += event["dataLength"]
            if exchange.has_failed and exchange.may_never_end and event["dataLength"]:
                exchange.last_data = event.get("timestamp", 0)
                exchange.body = exchange.duration = None  # In case a pause was taken for its end.
                self._bodies.copy_unended(exchange)

    def _finished(self, session: Session, event: Json) -> None:
        if exchange := self._end(event):
            exchange.session, exchange.request_id = weakref.ref(session), event["requestId"]
            self._bodies.copy_ended(exchange)

    def _failed(self, event: Json) -> None:
        exchange = self._open.get(event["requestId"])
        if exchange and exchange.body is not None and event.get("canceled"):
            del self._open[event["requestId"]]  # The page has only let go of a response that it never read.
        elif exchange := self._end(event):
            exchange.error = event.get("errorText") or event.get("errorMessage") or event.get("blockedReason", "failed")
            if not event.get("canceled") and (exchange.status or 0) < 400:  # An error status was counted as it came.
                self._count_failure(exchange)
            elif exchange.status is None:  # The page gave up, as on a timeout of its own.
                self.journal.keep_as_failure(exchange.serial, exchange)

    def _end(self, event: Json) -> Exchange | None:
        if exchange := self._open.pop(event["requestId"], None):
            exchange.duration = event["timestamp"] - exchange.clock if exchange.clock else time.time() - exchange.time
            exchange.waited = exchange.waited and min(exchange.waited, exchange.duration)  # Stamped by two processes.
        return exchange

    def _socket_created(self, event: Json) -> None:
        self._socket_urls[event["requestId"]] = self._begin(event["requestId"], "GET", event["url"], "websocket").url

    def _socket_frame(self, direction: str, event: Json) -> None:
        frame, url = event["response"], self._socket_urls.get(event["requestId"], "")
        body = frame["payloadData"] if frame["opcode"] == 1 else base64.b64decode(frame["payloadData"])
        entry = Exchange(f"r{next(self._numbers)}", time.time(), direction, url, "websocket", size=len(body))
        entry.body, entry.place = body[:_LONGEST], url.replace("ws", "http", 1)
        entry.input_at = self._page.requests.recent_input_at()
        entry.serial = self.socket_frames.add(entry)

    def _socket_closed(self, event: Json) -> None:
        self._socket_urls.pop(event["requestId"], None)
        self._end(event)


def _caller_of(event: Json) -> tuple[str, int, int] | None:
    """Frames without an address are passed over, since timers.js is at the bottom of every timer's stack."""
    frames = [each for each in event.get("initiator", {}).get("stack", {}).get("callFrames", ()) if each["url"]]
    return (frames[-1]["scriptId"], frames[-1]["lineNumber"], frames[-1]["columnNumber"]) if frames else None


def is_own_icon(exchange: Exchange) -> bool:
    """The browser asks for one by itself, and its absence is no fault of the page."""
    return exchange.type == "other" and exchange.url.endswith("/favicon.ico")
