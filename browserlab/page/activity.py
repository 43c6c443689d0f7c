"""How long a tab's network has been quiet."""

import time
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.page.frames import Frame

if TYPE_CHECKING:
    from browserlab.page.page import Page


class Activity:
    """A request is busy until its response begins: a stream, or a body that the page never reads, has no end."""

    def __init__(self, page: "Page") -> None:
        self._page = page
        self._waiting: dict[str, tuple[str, Frame, str]] = {}
        self._last = time.monotonic()
        page.session_added.connect(self._follow)
        page.frames.moved.connect(lambda _: self._forget_abandoned())

    def waiting_for(self) -> list[str]:
        """The URLs that have not answered yet."""
        self._forget_abandoned()
        return [url for url, _, _ in self._waiting.values()]

    def quiet_seconds(self) -> float:
        return 0.0 if self.waiting_for() else time.monotonic() - self._last

    def _follow(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", self._sent)
        for event in ("responseReceived", "dataReceived", "loadingFinished", "loadingFailed"):
            session.on(f"Network.{event}", self._answered)

    def _sent(self, event: Json) -> None:
        self._last = time.monotonic()
        frame = self._page.frames.get(event.get("frameId"))
        if frame and event["loaderId"]:  # A worker's script has no loader, and its answer goes to the worker.
            self._waiting[event["requestId"]] = (event["request"]["url"], frame, event["loaderId"])

    def _answered(self, event: Json) -> None:
        self._last = time.monotonic()
        self._waiting.pop(event["requestId"], None)

    def _forget_abandoned(self) -> None:
        """Nothing more is heard of a request whose document has gone."""
        self._waiting = {
            request: (url, frame, loader)
            for request, (url, frame, loader) in self._waiting.items()
            if loader == frame.document.loader_id or (request == loader and self._page.navigation.pending(frame) == url)
        }
