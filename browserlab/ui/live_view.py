"""A tab, live in a cell."""

import asyncio
import base64
import contextlib

from IPython.core.getipython import get_ipython

from browserlab import loop
from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError
from browserlab.guard.redaction import redact_url
from browserlab.page.capture import still
from browserlab.ui.frame_feed import FrameFeed
from browserlab.ui.stills import show_with_still
from browserlab.ui.widget import Widget, module, stylesheet

_STILL_SECONDS = 3

_views: dict[TabState, "LiveView"] = {}


class LiveView(Widget):
    _esm = module("live-view")
    _css = stylesheet("live-view")

    def __init__(self, tab: TabState) -> None:
        super().__init__()
        self._tab = tab
        self._feed = FrameFeed(tab.page, self.send, self._report)
        tab.page.frames.moved.connect(lambda move: None if move.frame.parent else self._report())
        tab.page.closed.connect(lambda _: self._tab_closed())

    def received(self, view: str, message: Json) -> None:
        match message:
            case {"type": "look"}:
                self._feed.look(view)
            case {"type": "leave"}:
                self._feed.leave(view)
            case {"type": "drawn", "number": int(number)}:
                self._feed.acknowledge(number)

    def close(self) -> None:
        if self.comm is not None:
            _views.pop(self._tab, None)
            loop.core_loop().call_soon_threadsafe(self._feed.close)
        super().close()

    def _report(self) -> None:
        page = self._tab.page
        fault = "closed" if page.is_closed else "crashed" if page.crashed else None
        self.send({"type": "status", "url": redact_url(page.url)[:500], "fault": fault})

    def _tab_closed(self) -> None:
        _views.pop(self._tab, None)
        self._report()
        self._feed.close()


def view_of(tab: TabState) -> LiveView:
    """One widget for each tab, however often it is shown, so that re-running a cell starts no second stream."""
    if tab not in _views:
        _views[tab] = LiveView(tab)
    return _views[tab]


def show(tab: TabState, text: str) -> None:
    if tab.page.is_closed or not hasattr(get_ipython(), "kernel"):
        print(text)
        return
    picture = loop.run(_still_of(tab))
    show_with_still(
        view_of(tab), {"text/plain": text} | ({"image/jpeg": base64.b64encode(picture).decode()} if picture else {})
    )


async def _still_of(tab: TabState) -> bytes | None:
    with contextlib.suppress(BrowserlabError, NotYet, TimeoutError):
        async with asyncio.timeout(_STILL_SECONDS):
            return await still(tab.page)
    return None
