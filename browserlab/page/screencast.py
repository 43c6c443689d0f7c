"""A stream of a tab's frames, which runs only while somebody watches."""

import asyncio
import base64
import contextlib
import io
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.events import Signal, Unsubscribe

if TYPE_CHECKING:
    from browserlab.page.page import Page

_LARGEST = 1920
# Frames of a clipped screenshot may still come this long after it, even after a good one.
_CLIP_SECONDS = 2
_BURST_GAP_SECONDS = 0.15


@dataclass(frozen=True)
class ScreencastFrame:
    jpeg: bytes
    width: float
    """Of what it shows, in the CSS pixels that input is given in."""
    height: float
    time: float


class Screencast:
    """The browser sends a frame when the page has changed, and none while it does not change."""

    def __init__(self, page: "Page") -> None:
        self.latest: ScreencastFrame | None = None
        self._page = page
        self._frames: Signal[ScreencastFrame] = Signal()
        self._watchers: dict[object, tuple[float, int]] = {}
        self._next_ack = 0.0
        self._after_burst: asyncio.TimerHandle | None = None
        self._clipping = 0
        self._clips: set[tuple[float, float]] = set()
        self._clips_until = 0.0
        page.session.on("Page.screencastFrame", self._arrived)
        page.session.on("Inspector.targetReloadedAfterCrash", lambda _: self._configure())

    @property
    def is_running(self) -> bool:
        return bool(self._watchers)

    def watch(
        self, listener: Callable[[ScreencastFrame], object], *, rate: float = 30, quality: int = 70
    ) -> Unsubscribe:
        """Start getting frames, the first of them at once."""
        key, disconnect = object(), self._frames.connect(listener)
        self._watchers[key] = (rate, quality)
        self._configure()

        def stop() -> None:
            disconnect()
            if self._watchers.pop(key, None):
                self._configure()

        return stop

    @contextlib.contextmanager
    def clipped(self, width: float, height: float) -> Iterator[None]:
        """For a screenshot of a part, the browser streams that part, which no watcher should get."""
        self._clipping += 1
        if self.latest and (width, height) != (self.latest.width, self.latest.height):
            self._clips.add((width, height))
        try:
            yield
        finally:
            self._clipping -= 1
            self._clips_until = time.monotonic() + _CLIP_SECONDS
            if self._watchers:
                self._configure()

    def _configure(self) -> None:
        session = self._page.session
        if self._after_burst:
            self._after_burst.cancel()
        session.send("Page.stopScreencast", urgent=True)
        if self._watchers:
            quality = max(quality for _, quality in self._watchers.values())
            params = {"format": "jpeg", "quality": quality, "maxWidth": _LARGEST, "maxHeight": _LARGEST}
            session.send("Page.startScreencast", params, urgent=True)
        else:
            self.latest = None

    def _arrived(self, event: Json) -> None:
        if not self._watchers:
            return
        # The browser makes no more than a few frames ahead of its acknowledgements, so they set the rate.
        now, receipt = time.monotonic(), {"sessionId": event["sessionId"]}
        interval = 1 / max(rate for rate, _ in self._watchers.values())
        self._next_ack = max(now, self._next_ack + interval)
        asyncio.get_running_loop().call_later(
            self._next_ack - now, lambda: self._page.session.send("Page.screencastFrameAck", receipt, urgent=True)
        )
        screen = event["metadata"]
        scale = screen["pageScaleFactor"] or 1
        size = screen["deviceWidth"] / scale, screen["deviceHeight"] / scale
        shot = ScreencastFrame(base64.b64decode(event["data"]), *size, now)
        if not self._clipping and now > self._clips_until:
            self._clips.clear()
        elif self._clipping or size in self._clips or _has_wrong_shape(shot):
            return
        self._follow_burst(shot, _BURST_GAP_SECONDS + interval)
        self.latest = shot
        self._frames.emit(shot)

    def _follow_burst(self, shot: ScreencastFrame, gap: float) -> None:
        """Chromium drops a frame while earlier ones are unacknowledged, even a burst's last. So that is asked for."""
        if self.latest and shot.time - self.latest.time < gap and shot.jpeg != self.latest.jpeg:
            if self._after_burst:
                self._after_burst.cancel()
            self._after_burst = asyncio.get_running_loop().call_later(gap, self._configure)


def _has_wrong_shape(shot: ScreencastFrame) -> bool:
    """On the way back from a clip, a frame may have the page's size in its metadata and still show the clip."""
    from PIL import Image

    width, height = Image.open(io.BytesIO(shot.jpeg)).size
    return abs(width * shot.height / height - shot.width) > 0.02 * shot.width
