"""Stops a tab's redirects, so that a crawl can judge each one's target as it judges a link."""

from browserlab.controller.tab_state import TabState


class RedirectStop:
    """It stops those of servers, of scripts and of `<meta>` alike, before the target is requested."""

    def __init__(self, tab: TabState) -> None:
        self.is_on = False
        self.target: str | None = None
        self._page = tab.page
        self._first: str | None = None
        tab.page.interception.stops = self._stops

    def begin_load(self) -> None:
        self.is_on, self.target, self._first = True, None, None

    def _stops(self, url: str, frame_id: str) -> bool:
        if not self.is_on or frame_id != self._page.frames.main.id:
            return False
        # Chromium tries https by itself, and falls back. A page may also load itself again.
        address = url.partition("#")[0].partition("://")[2]
        self._first = self._first or address
        if address == self._first:
            return False
        self.target = self.target or url
        return True
