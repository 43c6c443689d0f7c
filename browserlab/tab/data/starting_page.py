"""The page on which sources were listed. Paging leaves it, and every source must be read from it."""

import time
from typing import Any
from urllib.parse import urldefrag

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import StaleRefError
from browserlab.extract.candidates import Candidate
from browserlab.extract.next_controls import find_way_back
from browserlab.extract.settle import settle
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import Node


class StartingPage:
    def __init__(self, tab: TabState) -> None:
        self._tab = tab
        self._url = tab.page.url
        self._document = tab.page.frames.main.document
        self._may_reload = False
        self._listed_at = self._paged_at = time.monotonic()
        self._listed_document = self._document
        self.is_left_by_paging = False
        """Whether paging has left it, and it was not loaded again. Its address may then differ."""

    @property
    def may_have_changed(self) -> bool:
        page = self._tab.page
        return page.requests.input_at > self._listed_at or page.frames.main.document is not self._listed_document

    @property
    def is_as_paging_left_it(self) -> bool:
        return self.is_left_by_paging and self._tab.page.requests.input_at < self._paged_at

    def check_tab_is_there(self) -> None:
        self._tab.check_open()
        if not self.is_left_by_paging and _without_anchor(self._tab.page.url) != _without_anchor(self._url):
            raise StaleRefError(
                f"the tab has left {redact_url(self._url)}, where it was listed. Go back, or call tab.data() again."
            )

    def before_paging(self) -> None:
        """A filter that was set in the page would not outlast a reload. Nor would what a person did in a window."""
        page = self._tab.page
        self._document = page.frames.main.document
        self._may_reload = page.browser.headless and not page.requests.has_had_input(self._document)

    async def go_back(self, aio: Any, source: Candidate, pages: int, timeout: float | None) -> None:
        """After paging: by its address or, if that would send a form again or lose a filter, by the pager."""
        page = self._tab.page
        has_loaded_another = page.frames.main.document is not self._document
        self.is_left_by_paging = not (self._was_loaded_by_get() and (has_loaded_another or self._may_reload))
        if self.is_left_by_paging:
            await self._page_back(aio, source, pages - 1, timeout)
        elif page.url == self._url and not has_loaded_another:
            await aio.reload(timeout=timeout)
        else:
            await aio.goto(self._url, timeout=timeout)
        self._paged_at = time.monotonic()

    async def _page_back(self, aio: Any, source: Candidate, most_presses: int, timeout: float | None) -> None:
        page, refs = self._tab.page, self._tab.refs

        async def find(_: Call) -> Node | None:
            frame = source.frame if source.frame and source.frame in page.frames else page.frames.main
            await settle(page, frame, is_paging=True)
            return await find_way_back(page, refs, frame, source.element_id)

        for _ in range(most_presses):
            control = await on_tab(self._tab, Call("pager", timeout=timeout, recorded=False), find)
            if control is None:
                return
            await aio.click(control.element, timeout=timeout)

    def _was_loaded_by_get(self) -> bool:
        loads = [
            each for _, each in self._tab.page.network.journal.since() if each.request_id == self._document.loader_id
        ]
        return bool(loads) and loads[-1].method == "GET"


def _without_anchor(url: str) -> str:
    """A fragment that is a route, such as #/orders, names another page."""
    address, fragment = urldefrag(url)
    return url if "/" in fragment else address
