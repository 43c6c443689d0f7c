"""The requests that a page's scripts make: which are under way, what led to them, and which have failed."""

import collections
import contextlib
import functools
import math
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote_plus, urlsplit

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.guard.secret_text import redact_url
from browserlab.page.frames import Document, Frame

if TYPE_CHECKING:
    from browserlab.page.page import Page

_KEPT = 200
# The longest debounce, and a moment for the page to act on it.
_ANSWER_TO_INPUT = 2.5
_AT_ONCE = 0.25
_CACHE_BUSTER = re.compile(r"0\.\d{6,}|\d{10,}")
_HELD_OPEN = 5.0
# An answer such as {"success": true} holds no rows.
_RECEIPT_BYTES = 20
_POSTED_REPORT = re.compile(r"(?i)/(logs?|events?|metrics|stats|report|hit)/?$")
_SIGN_IN = re.compile(
    r"(?i)(^|[/._-])(log[_-]?[io]n|sign[_-]?[io]n|sso|oauth2?|anmelden|connexion)(\.\w+|/.*)?$"
    r"|/(auth|authorize|authenticate|sessions?/new)/?$"
)
_SIGN_IN_HOST = re.compile(r"(?i)(login|signin|sso|auth)\.")
_API = re.compile(r"(?i)\b(api|graphql|rest|rpc|query|search)\b")
_REPORTING = re.compile(
    r"(?i)(^|[/._-])(analytics|beacons?|collect|track(ing|er)?|telemetry|pixel|rum|ping|heartbeat|pageviews?)($|[/._-])"
)


def is_sign_in_address(url: str) -> bool:
    parts = urlsplit(url)
    paths = (parts.path, parts.fragment.partition("?")[0])
    return bool(_SIGN_IN_HOST.match(parts.hostname or "")) or any(map(_SIGN_IN.search, paths))


def is_report_address(url: str) -> bool:
    """Whether what is posted there seems only to tell a server about the visit."""
    parts = urlsplit(url)
    return bool(_REPORTING.search(f"{parts.hostname}{parts.path}") or _POSTED_REPORT.search(parts.path))


@dataclass(eq=False)
class DataRequest:
    url: str
    method: str
    is_fetch: bool
    frame: Frame
    document: Document
    began: float
    signature: int
    """Equal for requests that ask for the same thing."""
    follows_input: bool = False
    carries_input: bool = False
    """Whether it holds the text that was last typed or chosen."""
    is_poll: bool = False
    is_report: bool = False
    """Whether it only tells a server about the visit, to judge by its address and by that endpoint's answers."""
    answered: float | None = None
    last_data_at: float = 0
    ended: float | None = None
    status: int | None = None
    size: int = 0
    mime: str = ""
    failure: str | None = None
    broke_off: bool = False
    led_to_sign_in: bool = False

    @functools.cached_property
    def endpoint(self) -> str:
        """Equal for the requests for different pages of the same rows."""
        parts = urlsplit(self.url)
        return f"{self.method} {parts.netloc}{re.sub(r'[0-9]+', '0', parts.path)}"

    @property
    def is_same_site(self) -> bool:
        return urls.site(self.url) == urls.site(self.frame.url)

    @property
    def seems_report(self) -> bool:
        parts = urlsplit(self.url)
        if self.method == "GET":
            return bool(_REPORTING.search(f"{parts.hostname}{parts.path}")) and not self.names_api
        return is_report_address(self.url)

    @property
    def is_stream(self) -> bool:
        return self.mime == "text/event-stream"

    @property
    def names_api(self) -> bool:
        return bool(_API.search(self.url.partition("?")[0]))

    @property
    def asks_for_data(self) -> bool:
        return self.method == "GET" or self.names_api

    @property
    def duration(self) -> float:
        """Seconds until its answer began, or until now."""
        return (self.answered or self.ended or time.monotonic()) - self.began

    @property
    def brought_data(self) -> bool:
        may_be_receipt = self.method != "GET" or self.seems_report
        return self.size > (_RECEIPT_BYTES if may_be_receipt else 0) and not self.failure

    @property
    def description(self) -> str:
        return f"{redact_url(self.url)[:200]}: {self.failure or 'no answer yet'}"


class DataRequests:
    def __init__(self, page: "Page") -> None:
        self.input_at = -math.inf
        """When a call last began to act on the page."""
        self.input_ended_at = -math.inf
        self.socket_asked_at = -math.inf
        """When the page sent a WebSocket message in answer to input, if nothing has come since."""
        self.input_texts: Sequence[str] = ()
        """What the latest input has entered."""
        self._page = page
        self._input_answered_at = -math.inf
        self._input_documents: list[Document] = []
        self._redirects: collections.deque[tuple[str, str]] = collections.deque(maxlen=_KEPT)
        self._recent: collections.deque[DataRequest] = collections.deque(maxlen=_KEPT)
        self._open: dict[str, DataRequest] = {}
        self._broken_loads: collections.deque[tuple[str, str]] = collections.deque(maxlen=_KEPT)
        page.session_added.connect(self._follow)

    @contextlib.contextmanager
    def giving_input(self, texts: Sequence[str] = ()) -> Iterator[None]:
        """Requests that begin meanwhile or soon after are taken to answer the input. `texts` are what it enters."""
        self.input_at, self.input_ended_at = time.monotonic(), math.inf
        self.input_texts = [text.casefold() for text in texts if len(text) > 1]
        self._input_documents = [frame.document for frame in self._page.frames]
        try:
            yield
        finally:
            self.input_ended_at = time.monotonic()

    def has_had_input(self, document: Document) -> bool:
        """For a document that is still shown."""
        return document in self._input_documents

    def recent_input_at(self) -> float | None:
        """When the input began that the page may still be acting on, or on the answer to whose request."""
        latest = max(self.input_ended_at, self._input_answered_at)
        is_recent = time.monotonic() - latest < _ANSWER_TO_INPUT
        return self.input_at if is_recent and self.has_had_input(self._page.frames.main.document) else None

    def recent(self) -> list[DataRequest]:
        """Those of the documents that are shown now, oldest first."""
        return [each for each in self._recent if each.document is each.frame.document]

    def since_input(self) -> list[DataRequest]:
        """Those that the latest input has led to, without mere reports."""
        return [
            each for each in self.recent() if each.follows_input and each.began >= self.input_at and not each.is_report
        ]

    def unrecovered_failures(self) -> list[DataRequest]:
        """The failed requests after which their endpoint has not answered well."""
        latest = {each.endpoint: each for each in self.recent() if each.failure or each.status}
        return [each for each in latest.values() if each.failure]

    def why_broken_off(self, frame: Frame) -> str | None:
        """The network's error, if only a part of the frame's document has arrived."""
        return next((error for loader, error in self._broken_loads if loader == frame.document.loader_id), None)

    def redirected_from(self, frame: Frame) -> str | None:
        """The address that was asked for, if a server has sent the frame to another and no call has acted there."""
        if frame.document in self._input_documents:
            return None
        return next((url for loader, url in self._redirects if loader == frame.document.loader_id), None)

    def _follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._sent)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.dataReceived", self._received_data)
        session.on("Network.loadingFinished", self._end)
        session.on("Network.loadingFailed", self._failed)
        session.on("Network.webSocketFrameSent", self._socket_sent)
        session.on("Network.webSocketFrameReceived", self._socket_received)

    def _sent(self, event: Json) -> None:
        frame, sent = self._page.frames.get(event.get("frameId")), event["request"]
        if redirected := self._open.get(event["requestId"]):
            redirected.led_to_sign_in = is_sign_in_address(sent["url"]) and not is_sign_in_address(redirected.url)
            return
        if event.get("type") == "Document" and (redirect := event.get("redirectResponse")):
            self._redirects.append((event["requestId"], redirect["url"]))
        if not (frame and event["loaderId"] and event.get("type") in ("XHR", "Fetch")):
            return
        url, now = sent["url"][:2000], time.monotonic()
        content = f"{url} {sent.get('postData', '')[:2000]}"
        signature = hash(_CACHE_BUSTER.sub("", content))
        request = DataRequest(url, sent["method"], event["type"] == "Fetch", frame, frame.document, now, signature)
        request.carries_input = any(text in unquote_plus(content).casefold() for text in self.input_texts)
        request.is_report = request.seems_report and not any(each.brought_data for each in self._earlier_of(request))
        self._find_cause(request)
        if len(self._open) >= _KEPT:
            del self._open[next(iter(self._open))]
        self._open[event["requestId"]] = request
        self._recent.append(request)

    def _earlier_of(self, request: DataRequest) -> list[DataRequest]:
        return [each for each in self.recent() if each.endpoint == request.endpoint and each is not request]

    def _find_cause(self, request: DataRequest) -> None:
        """Whether it answers input, or is one of those that a page keeps making by itself."""
        earlier, since_input = self._earlier_of(request), request.began - self.input_ended_at
        same = [each for each in earlier if each.signature == request.signature]
        has_repeated_without_input = len(same) > 1 and same[-2].began > self.input_at
        request.is_poll = (has_repeated_without_input or any(each.is_poll for each in same)) and since_input > _AT_ONCE
        if request.is_poll or since_input > _ANSWER_TO_INPUT or request.document not in self._input_documents:
            return
        is_held_open = any(each.duration > _HELD_OPEN and not (each.follows_input and each.status) for each in earlier)
        request.follows_input = request.carries_input or not is_held_open

    def _answered(self, event: Json) -> None:
        if request := self._open.get(event["requestId"]):
            response = event["response"]
            request.answered, request.status = time.monotonic(), response["status"]
            request.last_data_at = request.answered
            if request.follows_input and request.began < self.input_ended_at + _AT_ONCE:
                self._input_answered_at = request.answered
            request.mime = response.get("mimeType") or ""
            if request.led_to_sign_in:
                request.failure = "it was redirected to a sign-in page"
            elif response["status"] >= 400:
                request.failure = f"the server answered {response['status']}"
            elif request.mime == "text/html" and any("json" in each.mime for each in self._earlier_of(request)):
                request.failure = "it was answered with a page in place of data"

    def _received_data(self, event: Json) -> None:
        if request := self._open.get(event["requestId"]):
            request.size += event["dataLength"]
            request.last_data_at = time.monotonic()

    def _end(self, event: Json) -> DataRequest | None:
        if request := self._open.pop(event["requestId"], None):
            request.ended = time.monotonic()
        return request

    def _failed(self, event: Json) -> None:
        request = self._end(event)
        if event.get("canceled"):
            return
        error = event["errorText"].removeprefix("net::")
        if request is None:
            self._broken_loads.append((event["requestId"], error))  # A document's request has its loader's id.
        elif request.led_to_sign_in:
            request.failure = "it was redirected to a sign-in page"
        elif not request.failure:
            request.broke_off = request.answered is not None
            request.failure = f"its answer broke off, {error}" if request.broke_off else error

    def _socket_sent(self, _: Json) -> None:
        if time.monotonic() - self.input_ended_at < _ANSWER_TO_INPUT:
            self.socket_asked_at = time.monotonic()

    def _socket_received(self, _: Json) -> None:
        self.socket_asked_at = -math.inf
