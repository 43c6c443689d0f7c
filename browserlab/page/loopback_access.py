"""Lets mocked documents reach loopback servers, which Chromium's Local Network Access would refuse.

A document that a rule has answered came from no address, so Chromium takes it for a public one. The permission that
lifts the check is for a whole origin in a browser context. So an origin has it only while it shows a document that the
user has mocked, and none that would gain by it: a real public one, or one that an agent has mocked.
"""

import asyncio
import contextlib
import weakref
from typing import Literal, NamedTuple

from browserlab import urls
from browserlab.browsers.browser import Browser
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError
from browserlab.guard.address_space import AddressSpace
from browserlab.loop import spawn_for_lab
from browserlab.page.frames import Document, Frames, Move

Source = Literal["server", "trusted mock", "untrusted mock"]


class _Load(NamedTuple):
    loader_id: str
    origin: str
    source: Source


class _Grant(NamedTuple):
    context_id: str
    origin: str
    permission: str


class _BrowserGrants:
    def __init__(self) -> None:
        self.tabs: weakref.WeakSet[LoopbackAccess] = weakref.WeakSet()
        self.given: set[_Grant] = set()
        self.lock = asyncio.Lock()


_by_browser: weakref.WeakKeyDictionary[Browser, _BrowserGrants] = weakref.WeakKeyDictionary()


class LoopbackAccess:
    def __init__(self, browser: Browser, session: Session, frames: Frames, space: AddressSpace) -> None:
        self._session, self._frames, self._space = session, frames, space
        self._loading: dict[str, _Load] = {}
        """By frame, the document that it has asked for and does not show yet."""
        self._sources: weakref.WeakKeyDictionary[Document, Source] = weakref.WeakKeyDictionary()
        self._context_id: str | None = None
        self._grants = _by_browser.setdefault(browser, _BrowserGrants())
        self._grants.tabs.add(self)
        frames.moved.connect(self._moved)

    def note_request(self, paused: Json, source: Source) -> bool:
        """Take in a document's request, and say whether it must wait for `update`."""
        self._loading[paused["frameId"]] = _Load(
            paused.get("networkId", ""), urls.origin(paused["request"]["url"]), source
        )
        return source == "trusted mock" or self._is_in_use()

    async def update(self) -> None:
        """Give and withdraw permissions, so that they fit what all of the browser's tabs show or are loading."""
        grants = self._grants
        async with grants.lock:
            wanted: set[_Grant] = set()
            refused: set[_Grant] = set()
            for tab in list(grants.tabs):
                with contextlib.suppress(BrowserlabError):  # The tab has closed.
                    await tab._weigh(wanted, refused)
            wanted -= refused
            changes = [self._set(grant, "granted") for grant in wanted]
            changes += [self._set(grant, "prompt") for grant in grants.given - wanted]
            grants.given = wanted
            # Chromium refuses for an origin that is not secure, and for a context that has gone.
            await asyncio.gather(*changes, return_exceptions=True)

    async def restore(self) -> None:
        """After `Browser.resetPermissions`, which takes these permissions with it."""
        if self._is_in_use():
            await self.update()

    async def _weigh(self, wanted: set[_Grant], refused: set[_Grant]) -> None:
        if self._session.end_fault:
            return
        context_id = await self._read_context_id()
        for origin, source in self._documents():
            is_loopback = self._space.is_loopback(origin)
            permissions = ("loopback-network", "local-network") if is_loopback else ("loopback-network",)
            grants = {_Grant(context_id, origin, permission) for permission in permissions}
            if source == "trusted mock":
                wanted.update(grants)
            elif source == "untrusted mock" or not is_loopback:
                refused.update(grants)

    def _documents(self) -> list[tuple[str, Source]]:
        """The origin and source of each web document. One that a mock is about to replace does not count."""
        documents = [(load.origin, load.source) for load in self._loading.values()]
        replaced = {frame_id for frame_id, load in self._loading.items() if load.source == "trusted mock"}
        for frame in self._frames:
            if not frame.document.failure and not any(each.id in replaced for each in frame.lineage()):
                documents.append((urls.origin(frame.url), self._sources.get(frame.document, "server")))
        return [(origin, source) for origin, source in documents if origin.startswith(("http://", "https://"))]

    async def _read_context_id(self) -> str:
        if self._context_id is None:
            root = self._session.connection.root
            reply = await root.send("Target.getTargetInfo", {"targetId": self._frames.main.id})
            self._context_id = str(reply["targetInfo"]["browserContextId"])
        return self._context_id

    def _set(self, grant: _Grant, setting: str) -> asyncio.Future[Json]:
        params = {"permission": {"name": grant.permission}, "origin": grant.origin, "setting": setting}
        root = self._session.connection.root
        return root.send("Browser.setPermission", params | {"browserContextId": grant.context_id})

    def follow(self, session: Session) -> None:
        session.on("Network.loadingFailed", self._failed)
        session.on("Page.frameDetached", self._detached)
        session.ended.connect(lambda _: self._update_soon())

    def _moved(self, move: Move) -> None:
        if not move.new_document:
            return
        frame = move.frame
        load = self._loading.get(frame.id)
        if load and load.loader_id == frame.document.loader_id:
            self._sources[frame.document] = self._loading.pop(frame.id).source
        self._update_soon()

    def _failed(self, event: Json) -> None:
        for frame_id, load in list(self._loading.items()):
            if load.loader_id == event["requestId"]:
                del self._loading[frame_id]
                self._update_soon()

    def _detached(self, event: Json) -> None:
        if event.get("reason") != "swap":
            self._loading.pop(event["frameId"], None)
            self._update_soon()

    def _is_in_use(self) -> bool:
        if self._grants.given or self._grants.lock.locked():
            return True
        return any("trusted mock" in tab._sources.values() for tab in self._grants.tabs if not tab._session.end_fault)

    def _update_soon(self) -> None:
        if self._is_in_use():
            spawn_for_lab(self.update())
