"""The screen that a page believes it is on."""

from typing import TYPE_CHECKING

from browserlab.cdp.session import Session
from browserlab.settings import Settings

if TYPE_CHECKING:
    from browserlab.page.page import Page


class Emulation:
    def __init__(self, page: "Page") -> None:
        self._page = page
        page.session_added.connect(self._prepare)

    @property
    def input_scale(self) -> float:
        """What a position in the main frame's CSS pixels is multiplied by to give the position of an input event."""
        return 1.0

    async def apply(self, before: Settings) -> None:
        if before.viewport != self._page.settings.viewport:
            self._size()

    def _prepare(self, session: Session) -> None:
        # Without it a page that is not in front gets no animation frames, and a mouse move takes five seconds.
        session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        if session is self._page.session:
            self._size()

    def _size(self) -> None:
        if viewport := self._page.settings.viewport:
            metrics = {"width": viewport[0], "height": viewport[1], "deviceScaleFactor": 1, "mobile": False}
            self._page.session.send("Emulation.setDeviceMetricsOverride", metrics)
        else:
            self._page.session.send("Emulation.clearDeviceMetricsOverride")
