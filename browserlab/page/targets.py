"""Opens tabs in a browser, and tells our popups from tabs that belong to someone else."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable

from browserlab.browsers.browser import Browser
from browserlab.cdp.session import Json
from browserlab.errors import BrowserGoneError, BrowserlabError
from browserlab.loop import spawn
from browserlab.page.downloads import Downloader
from browserlab.page.emulation import window_around
from browserlab.page.page import Page
from browserlab.settings import Settings

# A tab opened by Control+click names no opener. It goes to the page that asked for one this recently.
_POPUP_CLAIM = 2.0

_by_browser: dict[Browser, "_Targets"] = {}


async def open_page(browser: Browser, settings: Settings, context_id: str | None = None) -> Page:
    """A blank tab in a window of its own, where it is never in the background."""
    blank: Json = {"url": "about:blank", "newWindow": True}
    if context_id:
        blank["browserContextId"] = context_id
    if browser.headless and settings.viewport and not browser.is_users_browser:
        blank |= window_around(settings.viewport)
    targets = _targets_of(browser)
    return await _await_page(targets, settings, browser.connection.root.send("Target.createTarget", blank))


async def join_page(browser: Browser, settings: Settings, joining: Awaitable[Json]) -> Page:
    """A tab that is open already. `joining` has the browser announce it, and gives its target's id."""
    return await _await_page(_targets_of(browser), settings, joining)


async def create_context(browser: Browser) -> str:
    """A browser context, which lasts until it is disposed of or the connection ends."""
    creating = asyncio.ensure_future(_targets_of(browser).create_context())
    try:
        return await asyncio.shield(creating)
    except asyncio.CancelledError:
        spawn(_discard_context(browser, creating))
        raise


async def _discard_context(browser: Browser, creating: asyncio.Task[str]) -> None:
    with contextlib.suppress(BrowserlabError):
        await dispose_context(browser, await creating)


async def dispose_context(browser: Browser, context_id: str) -> None:
    with contextlib.suppress(BrowserGoneError):
        await browser.connection.root.send("Target.disposeBrowserContext", {"browserContextId": context_id})


def _targets_of(browser: Browser) -> "_Targets":
    if browser not in _by_browser:
        _by_browser[browser] = _Targets(browser)
        browser.connection.closed.connect(lambda _: _by_browser.pop(browser))
    return _by_browser[browser]


async def _await_page(targets: "_Targets", settings: Settings, creation: Awaitable[Json]) -> Page:
    opening = spawn(targets.open(settings, targets.expect(creation)))
    try:
        page = await asyncio.shield(opening)
    except asyncio.CancelledError:
        spawn(_discard(opening))
        raise
    if isinstance(page, BrowserlabError):
        raise page
    return page


async def _discard(opening: asyncio.Task[Page | BrowserlabError]) -> None:
    if isinstance(page := await opening, Page):
        await page.close()


class _Targets:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._root = browser.connection.root
        self._pages: dict[str, Page] = {}
        self._creating: set[asyncio.Future[Json]] = set()
        self._awaited: dict[str, asyncio.Future[Json]] = {}
        self._context_ids: set[str] = set()
        self._root.on("Target.attachedToTarget", lambda event: spawn(self._attached(event)))
        self._root.on("Target.targetInfoChanged", self._changed)
        self._downloader = Downloader(browser, self._pages.values())
        # New tabs wait for us, so that a popup's first request already has our headers and is logged.
        pages = [{"type": "page"}]
        self._root.send("Target.setDiscoverTargets", {"discover": True, "filter": pages})
        self._root.send(
            "Target.setAutoAttach",
            {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True, "filter": pages},
        )

    async def create_context(self) -> str:
        created = await self._root.send("Target.createBrowserContext", {"disposeOnDetach": True})
        context_id: str = created["browserContextId"]
        self._context_ids.add(context_id)
        self._downloader.watch(context_id)
        return context_id

    def expect(self, creation: Awaitable[Json]) -> asyncio.Future[Json]:
        self._creating.add(creating := asyncio.ensure_future(creation))
        return creating

    async def open(self, settings: Settings, creating: asyncio.Future[Json]) -> Page | BrowserlabError:
        try:
            target_id = (await creating)["targetId"]
            if target_id in self._pages:
                return self._pages[target_id]
            attached = self._awaited[target_id] = asyncio.get_running_loop().create_future()
            page = self._add(await attached, settings)
        except BrowserlabError as error:
            return error
        finally:
            self._creating.discard(creating)
        await page.ready
        return page

    async def _attached(self, event: Json) -> None:
        info, session_id = event["targetInfo"], event["sessionId"]
        opener = self._pages.get(info.get("openerId"))
        if opener is None and self._creating:
            await asyncio.wait(self._creating)  # The event comes before the reply that says it is ours.
        if attached := self._awaited.pop(info["targetId"], None):
            attached.set_result(event)
            return
        if info["targetId"] in self._pages:
            return  # A second session that someone asked for through tab.cdp.
        if opener is None and event["waitingForDebugger"] and "openerId" not in info:
            opener = self._likely_opener(self._context_of(info))
        with contextlib.suppress(BrowserlabError):  # The tab may have closed meanwhile.
            if opener:
                opener.navigation.popup_asked_at = None
                opener.popup_opened.emit(self._add(event, opener.settings, opener))
                opener.notify()
                await opener.window.expand()  # The popup may be a tab of its window.
            else:
                await self._root.connection.session(session_id).send("Runtime.runIfWaitingForDebugger")
                self._root.send("Target.detachFromTarget", {"sessionId": session_id})

    def _context_of(self, info: Json) -> str | None:
        context_id = info.get("browserContextId")
        return context_id if context_id in self._context_ids else None

    def _likely_opener(self, context_id: str | None) -> Page | None:
        recently = time.monotonic() - _POPUP_CLAIM
        pages = [page for page in self._pages.values() if page.context_id == context_id]
        return next((page for page in pages if (page.navigation.popup_asked_at or 0) > recently), None)

    def _add(self, attached: Json, settings: Settings, opener: Page | None = None) -> Page:
        session, info = self._root.connection.session(attached["sessionId"]), attached["targetInfo"]
        target_id = info["targetId"]
        page = Page(self._browser, session, target_id, settings, opener, self._context_of(info))
        self._pages[target_id] = page
        page.closed.connect(lambda _: self._pages.pop(target_id))
        return page

    def _changed(self, event: Json) -> None:
        if page := self._pages.get(event["targetInfo"]["targetId"]):
            page.note_title(event["targetInfo"])
