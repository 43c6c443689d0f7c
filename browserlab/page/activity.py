"""How long a tab's network has been quiet."""

import math
import time
from typing import TYPE_CHECKING, NamedTuple

from browserlab.cdp.session import Json, Session
from browserlab.page.frames import Document, Frame

if TYPE_CHECKING:
    from browserlab.page.page import Page

_BODY_SECONDS = 0.5


class _ScriptRequest(NamedTuple):
    began: float
    document: Document
    frame: Frame


class Activity:
    """A request is busy until its response begins: a stream, or a body that the page never reads, has no end."""

    def __init__(self, page: "Page") -> None:
        self._page = page
        self._waiting: dict[str, tuple[str, Frame, str]] = {}
        self._data: dict[str, _ScriptRequest] = {}
        self._bodies: dict[str, float] = {}
        self._last = time.monotonic()
        page.session_added.connect(self._follow)
        page.frames.moved.connect(lambda _: self._forget_abandoned())

    def waiting_for(self) -> list[str]:
        """The URLs that have not answered yet."""
        self._forget_abandoned()
        return [url for url, _, _ in self._waiting.values()]

    def awaits_data(self, younger_than: float = math.inf) -> bool:
        """Whether a script's request, made within that many seconds, has not been answered."""
        self._data = {request: each for request, each in self._data.items() if each.document is each.frame.document}
        return any(time.monotonic() - each.began < younger_than for each in self._data.values())

    def awaits_body(self) -> bool:
        """Whether the answer to a script's request has just begun, and has not ended."""
        self._forget_slow_bodies()
        return bool(self._bodies)

    def quiet_seconds(self) -> float:
        return 0.0 if self.waiting_for() else time.monotonic() - self._last

    def _follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._sent)
        for event in ("responseReceived", "dataReceived", "loadingFinished", "loadingFailed"):
            session.on(f"Network.{event}", self._answered)
        for event in ("loadingFinished", "loadingFailed"):
            session.on(f"Network.{event}", lambda ended: self._bodies.pop(ended["requestId"], None))

    def _sent(self, event: Json) -> None:
        self._last = time.monotonic()
        frame = self._page.frames.get(event.get("frameId"))
        if frame and event["loaderId"]:  # A worker's script has no loader, and its answer goes to the worker.
            self._waiting[event["requestId"]] = (event["request"]["url"], frame, event["loaderId"])
            if event.get("type") in ("XHR", "Fetch"):
                self._data[event["requestId"]] = _ScriptRequest(self._last, frame.document, frame)

    def _answered(self, event: Json) -> None:
        self._last = time.monotonic()
        self._waiting.pop(event["requestId"], None)
        if self._data.pop(event["requestId"], None):
            self._forget_slow_bodies()
            self._bodies[event["requestId"]] = self._last

    def _forget_slow_bodies(self) -> None:
        recently = time.monotonic() - _BODY_SECONDS
        self._bodies = {request: began for request, began in self._bodies.items() if began > recently}

    def _forget_abandoned(self) -> None:
        """No more events come for a request whose document has gone."""
        self._waiting = {
            request: (url, frame, loader)
            for request, (url, frame, loader) in self._waiting.items()
            if loader == frame.document.loader_id or (request == loader and self._page.navigation.pending(frame) == url)
        }
