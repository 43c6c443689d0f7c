"""Collapses a headless tab's window to its toolbar, since drawing the window takes a sixth of a light page's load.

The page keeps its viewport and all its animation frames, which it would not in a hidden, minimized or background tab.
But the browser times a paint outside the window late or never.
"""

from browserlab.browsers.browser import Browser
from browserlab.cdp.session import Json
from browserlab.page.frames import Document, Frames, Move

_COLLAPSED_HEIGHT = 100


class WindowCollapse:
    def __init__(self, browser: Browser, frames: Frames, target_id: str) -> None:
        self._browser, self._frames, self._target_id = browser, frames, target_id
        self._before: Json | None = None
        """While it is collapsed, the window's id and its bounds before that."""
        self._untimed: Document | None = None
        frames.moved.connect(self._moved)

    @property
    def missed_paints(self) -> bool:
        """Whether the tab's document was loaded into the collapsed window."""
        return self._untimed is self._frames.main.document

    @property
    def is_collapsed(self) -> bool:
        return self._before is not None

    async def collapse(self) -> None:
        """Only for a page whose viewport is emulated."""
        if self._browser.headless:
            root = self._browser.connection.root
            self._before = await root.send("Browser.getWindowForTarget", {"targetId": self._target_id})
            await root.send("Browser.setWindowBounds", self._before | {"bounds": {"height": _COLLAPSED_HEIGHT}})

    async def expand(self) -> None:
        if self._before:
            await self._browser.connection.root.send("Browser.setWindowBounds", self._before)
            self._before = None

    def _moved(self, move: Move) -> None:
        if self._before and move.new_document and move.frame.parent is None:
            self._untimed = move.frame.document
