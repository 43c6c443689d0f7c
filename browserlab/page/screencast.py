"""A stream of a tab's frames, which runs only while somebody watches."""

import asyncio
import base64
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.events import Signal, Unsubscribe

if TYPE_CHECKING:
    from browserlab.page.page import Page

_LARGEST = 1920


@dataclass(frozen=True)
class Shot:
    jpeg: bytes
    width: float
    """Of what it shows, in the CSS pixels that input is given in."""
    height: float
    time: float


class Screencast:
    """The browser sends a frame when the page has changed, and none for a page at rest."""

    def __init__(self, page: "Page") -> None:
        self.latest: Shot | None = None
        self._page = page
        self._shots: Signal[Shot] = Signal()
        self._wishes: dict[object, tuple[float, int]] = {}
        self._next_ack = 0.0
        page.session.on("Page.screencastFrame", self._arrived)
        page.session.on("Inspector.targetReloadedAfterCrash", lambda _: self._configure())

    @property
    def is_running(self) -> bool:
        return bool(self._wishes)

    def watch(self, listener: Callable[[Shot], object], *, rate: float = 30, quality: int = 70) -> Unsubscribe:
        """Start getting frames, the first of them at once."""
        key, disconnect = object(), self._shots.connect(listener)
        self._wishes[key] = (rate, quality)
        self._configure()

        def stop() -> None:
            disconnect()
            if self._wishes.pop(key, None):
                self._configure()

        return stop

    def _configure(self) -> None:
        session = self._page.session
        session.send("Page.stopScreencast", urgent=True)
        if self._wishes:
            quality = max(quality for _, quality in self._wishes.values())
            params = {"format": "jpeg", "quality": quality, "maxWidth": _LARGEST, "maxHeight": _LARGEST}
            session.send("Page.startScreencast", params, urgent=True)
        else:
            self.latest = None

    def _arrived(self, event: Json) -> None:
        if not self._wishes:
            return
        # The browser makes no more than a few frames ahead of its acknowledgements, so they set the rate.
        now, receipt = time.monotonic(), {"sessionId": event["sessionId"]}
        self._next_ack = max(now, self._next_ack + 1 / max(rate for rate, _ in self._wishes.values()))
        asyncio.get_running_loop().call_later(
            self._next_ack - now, lambda: self._page.session.send("Page.screencastFrameAck", receipt, urgent=True)
        )
        screen = event["metadata"]
        scale = screen["pageScaleFactor"] or 1
        self.latest = Shot(
            base64.b64decode(event["data"]), screen["deviceWidth"] / scale, screen["deviceHeight"] / scale, now
        )
        self._shots.emit(self.latest)
