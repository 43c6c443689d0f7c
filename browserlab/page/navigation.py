"""Going to pages, and knowing when the browser is on its way to one."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from browserlab import deadline, urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import DeniedError, NavigationError, ProtocolError
from browserlab.events import Signal
from browserlab.guard.secret_text import redact_url
from browserlab.page.frames import Frame, Move
from browserlab.page.load_failures import load_error

if TYPE_CHECKING:
    from browserlab.page.page import Page

LoadState = Literal["commit", "domcontentloaded", "load"]

# How long a page that is being left may go on with a script, which could be saving something.
_LEAVE_GRACE = 3.0

_MILESTONES = {"domcontentloaded": "DOMContentLoaded", "load": "load"}
# One image or tracker that never arrives holds back the load event of a page that is perfectly usable.
_LOAD_GRACE = 3.0
# A page can ask for a navigation that never starts: a mailto: link, or one that a script cancels.
_START_GRACE = 0.5
# A load that turns into a download is aborted first, and the file is announced a moment later.
_DOWNLOAD_GRACE = 2.0
_ABORTED = "net::ERR_ABORTED"


@dataclass
class _PendingLoad:
    """A document that has been requested and has not been committed."""

    loader_id: str
    url: str
    status: int | None = None
    failure: str | None = None


class Navigation:
    def __init__(self, page: "Page") -> None:
        self.is_by_call = False
        """True while the main frame's next move is one that a call ordered, not one that the page made."""
        self.popup_asked_at: float | None = None
        self.popup_url = ""
        self.leaving: Signal[Frame] = Signal()
        """A frame has asked to navigate."""
        self._page = page
        self._asked: set[str] = set()
        self._loads: dict[str, _PendingLoad] = {}
        self._moves = 0
        self._aborted: str | None = None
        """The loader of the main frame's latest load that was aborted."""
        page.session_added.connect(self._follow)
        page.frames.moved.connect(self._moved)

    def pending(self, frame: Frame | None = None) -> str | None:
        """The URL whose response a frame (by default the main one) is waiting for."""
        load = self._loads.get((frame or self._page.frames.main).id)
        return load.url if load else None

    def awaits_server(self) -> bool:
        """Whether the main frame has asked for a document and has had no answer yet."""
        load = self._loads.get(self._page.frames.main.id)
        return load is not None and load.status is None

    def reached(self, state: LoadState, frame: Frame | None = None) -> bool:
        frame = frame or self._page.frames.main
        if self._page.frames.get(frame.id) is None:
            return True
        return not self.pending(frame) and (state == "commit" or _MILESTONES[state] in frame.document.milestones)

    async def goto(self, url: str, state: LoadState | None) -> None:
        async with self._navigating(url):
            moves, downloads = self._moves, len(self._page.downloads.all)
            try:
                reply = await self._page.session.send("Page.navigate", {"url": url})
            except ProtocolError:
                raise NavigationError("the browser does not take that as a URL. Check its spelling.") from None
            if reply.get("isDownload"):
                await self._page.until(lambda: len(self._page.downloads.all) > downloads)
                return
            if reply.get("errorText") != _ABORTED:
                # It may be aborted after the reply too, when the new page's renderer dies.
                await self._page.until(lambda: self._moves > moves or self._aborted == reply.get("loaderId", ""))
            if self._moves == moves or reply.get("errorText") == _ABORTED:
                await self._page.rule_out_crash()
                raise load_error(url, _ABORTED, None)
        await self.arrive(state)
        if self._page.url == urls.HIDDEN:
            raise DeniedError(f"it led to another site, and {urls.HIDDEN_WORDS}")

    async def reload(self, *, hard: bool) -> None:
        await self._reload_or_step("Page.reload", {"ignoreCache": hard}, self._page.url)

    async def step(self, by: int) -> None:
        """Go back (-1) or forward (1) in the tab's history."""
        entries, index = await self.history()
        if not 0 <= index + by < len(entries):
            raise NavigationError(f"the tab's history has no {'later' if by > 0 else 'earlier'} page. Use goto(url).")
        entry = entries[index + by]
        await self._reload_or_step("Page.navigateToHistoryEntry", {"entryId": entry["id"]}, entry["url"])

    async def history(self) -> tuple[list[Json], int]:
        """The tab's history entries, and the index of the current one."""
        try:
            reply = await self._page.session.send("Page.getNavigationHistory", urgent=True)
        except ProtocolError as error:  # Refused for a moment while one document replaces another.
            raise deadline.NotYet(error) from None
        entries, index = reply["entries"], reply["currentIndex"]
        # Every tab starts blank, and nobody means to go back to that.
        return (entries[1:], index - 1) if index > 0 and entries[0]["url"] == "about:blank" else (entries, index)

    async def arrive(self, state: LoadState | None, frame: Frame | None = None) -> None:
        """Wait for a frame's document, through any redirects that it makes while loading.

        With no state: until it has loaded, or is parsed and has had a short while to load.
        """
        page, frame, time_limit = self._page, frame or self._page.frames.main, deadline.current()
        while True:
            await self.commit(frame)
            document = frame.document
            if document.failure and frame.parent is None:
                raise load_error(frame.url, document.failure, document.status)
            time_limit.cause = NavigationError(
                f'{redact_url(frame.url)} is still loading. Pass a longer timeout=, or wait_until="commit".'
            )
            await page.until(lambda: self.reached(state or "domcontentloaded", frame) or self.pending(frame))
            if state is None:
                grace = min(_LOAD_GRACE, time_limit.seconds / 3, time_limit.step_remaining / 2)
                await page.until(lambda: self.reached("load", frame) or self.pending(frame), at_most=grace)
            if frame.document is document and not self.pending(frame) and frame.id not in self._asked:
                return

    async def commit(self, frame: Frame) -> None:
        """If the frame has asked to navigate, wait until it has its new document or that has come to nothing."""
        await self._page.until(lambda: frame.id not in self._asked, at_most=_START_GRACE)
        self._asked.discard(frame.id)
        if url := self.pending(frame):
            deadline.current().cause = _no_answer(url)
            aborted = self._aborted
            await self._page.until(lambda: not self.pending(frame))
            if self._aborted != aborted:
                await self._page.rule_out_crash()

    async def _reload_or_step(self, method: str, params: Json, url: str) -> None:
        page = self._page
        async with self._navigating(url):
            moves, aborted, downloads = self._moves, self._aborted, len(page.downloads.all)
            # A history entry may belong to a frame, and then the main frame does not move.
            moved: list[Move] = []
            same_page = method != "Page.reload" and url == page.url

            def has_moved() -> bool:
                return self._moves > moves or (same_page and bool(moved))

            stop = page.frames.moved.connect(moved.append)
            try:
                await page.session.send(method, params)
                await page.until(lambda: has_moved() or self._aborted != aborted)
                if not has_moved():
                    await page.rule_out_crash()
                    # What was aborted may have been an earlier load, or have turned into a download.
                    await self.commit(page.frames.main)
                    grace = min(_DOWNLOAD_GRACE, deadline.current().step_remaining / 2)
                    if not await page.until(lambda: has_moved() or len(page.downloads.all) > downloads, at_most=grace):
                        raise load_error(url, _ABORTED, None)
            finally:
                stop()
        await self.arrive(None)

    @contextlib.asynccontextmanager
    async def _navigating(self, url: str) -> AsyncIterator[None]:
        if self._page.crashed:
            self._page.revive()
        else:
            # A page in an endless loop cannot hand its renderer to the next.
            await self._page.stop_stuck_script(min(_LEAVE_GRACE, deadline.current().step_remaining / 3))
        deadline.current().next_step(_no_answer(url))
        self.is_by_call = True
        try:
            yield
        except asyncio.CancelledError:
            self._page.session.send("Page.stopLoading", urgent=True)  # Or the tab would answer nothing until it ends.
            raise
        finally:
            self.is_by_call = False

    def _follow(self, session: Session) -> None:
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on("Page.frameStartedNavigating", self._requested)  # The only notice of history.back().
        session.on("Page.windowOpen", self._popup_asked)
        session.on("Network.requestWillBeSent", self._request_sent)
        session.on("Network.responseReceived", self._responded)
        session.on("Network.loadingFailed", self._failed)
        session.on("Page.frameStoppedLoading", self._stopped)
        session.on("Page.frameDetached", self._detached)
        session.on("Page.lifecycleEvent", lambda _: self._page.notify())

    def _requested(self, event: Json) -> None:
        if event.get("disposition") in ("newTab", "newWindow"):
            self._popup_asked(event)
        elif frame := self._page.frames.get(event["frameId"]):
            if not self.pending(frame):
                self._asked.add(frame.id)
            self.leaving.emit(frame)

    def _popup_asked(self, event: Json) -> None:
        self.popup_asked_at, self.popup_url = time.monotonic(), event["url"]

    def _request_sent(self, event: Json) -> None:
        if event.get("type") == "Document" and event["requestId"] == event["loaderId"]:
            self._asked.discard(event["frameId"])
            self._loads[event["frameId"]] = _PendingLoad(event["loaderId"], event["request"]["url"])
            self._page.notify()

    def _responded(self, event: Json) -> None:
        load = self._loads.get(event.get("frameId", ""))
        if load and load.loader_id == event["requestId"]:
            load.status = event["response"]["status"]

    def _failed(self, event: Json) -> None:
        for frame_id, load in list(self._loads.items()):
            if load.loader_id == event["requestId"]:
                load.failure = event["errorText"]
                if load.failure == _ABORTED:  # A download, a 204, Stop or a dead renderer: the old document stays.
                    del self._loads[frame_id]
                    if frame_id == self._page.frames.main.id:
                        self._aborted = load.loader_id
                    if load.status not in (None, 204, 205):
                        self._page.downloads.expect()
                    self._page.notify()

    def _stopped(self, event: Json) -> None:
        # window.stop(), or a navigation that was given up, ends a load without its events.
        frame = self._page.frames.get(event["frameId"])
        if frame and not self.pending(frame):
            frame.document.milestones |= set(_MILESTONES.values())
            self._page.notify()

    def _detached(self, event: Json) -> None:
        if event.get("reason") != "swap":
            self._loads.pop(event["frameId"], None)
            self._asked.discard(event["frameId"])
            self._page.notify()

    def _moved(self, move: Move) -> None:
        frame = move.frame
        self._asked.discard(frame.id)
        load = self._loads.get(frame.id)
        if move.new_document and load:
            del self._loads[frame.id]
            if load.loader_id == frame.document.loader_id:
                frame.document.status, frame.document.failure = load.status, load.failure
        if frame.parent is None:
            self._moves += 1
        self._page.notify()


def _no_answer(url: str) -> NavigationError:
    return NavigationError(f"{redact_url(url)} did not answer in time. Check the address, or pass a longer timeout=.")
