"""Where agents and workflows may be: the policy's origins, less what a server or a page has shown itself to be."""

import asyncio
import contextlib
import contextvars
import re
import time
import weakref
from collections.abc import Awaitable, Iterator
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, DeniedError
from browserlab.guard import places
from browserlab.guard.policy import is_bound, serves_agent
from browserlab.loop import spawn
from browserlab.page.frames import Document, Frame, Move
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState
    from browserlab.controller.tab_state import TabState

_LEASH_SECONDS = 10
_PORTS_SECONDS = 1.0
_EXAMINING_SECONDS = 1.0


def place_of(frame: Frame) -> str:
    """A frame that its parent has written counts as the parent's."""
    own = (each.url for each in frame.lineage() if not (each.parent and each.url.startswith(("about:", "data:"))))
    return next(own)


class Boundary:
    def __init__(self, lab: "LabState") -> None:
        self._lab = lab
        self._unmasked: dict[str, str] = {}
        self._examined: weakref.WeakSet[Document] = weakref.WeakSet()
        self._ports: tuple[float, dict[int, str]] = (-_PORTS_SECONDS, {})

    def check(self, url: str) -> None:
        if url == "about:blank":
            return
        self._lab.policy.check_address(url)
        kind = self._unmasked.get(urls.origin(url)) or places.forbidden_kind(url.removeprefix("blob:"), self._closed())
        if kind:
            raise DeniedError(f"that is {kind}, which agents and workflows never use.")
        if serves_agent():
            self.check_secrets_masked(url)

    def check_secrets_masked(self, url: str) -> None:
        if why := self._lab.vault.why_unmasked(url):
            raise DeniedError(f"{urls.origin(url)} could show a stored password unmasked, because {why}")

    def allows(self, url: str) -> bool:
        with contextlib.suppress(DeniedError):
            self.check(url)
            return True
        return False

    def tells_of(self, url: str) -> bool:
        """Whether the current caller may hear of it. Code and people hear of everything."""
        return not is_bound() or self.allows(url)

    def reveals(self, url: str) -> bool:
        """Whether an agent or a workflow may see what is there without asking anybody."""
        return self.allows(url) and not (serves_agent() and self._lab.private_origins.needs_approval(url))

    def reveals_request(self, url: str, place: str) -> bool:
        """Whether the current caller may see a request that the document at `place` has made."""
        if not serves_agent():
            return True
        private = self._lab.private_origins
        return not (self._lab.vault.why_unmasked(url) or (private.is_public(place) and private.needs_approval(url)))

    def shows(self, frame: Frame) -> bool:
        return self.reveals(place_of(frame))

    def follow(self, session: Session) -> None:
        session.on("Network.responseReceived", self._responded)

    async def examine(self, page: Page) -> None:
        """Look once at each document, for a server whose headers said nothing."""

        async def look(frame: Frame) -> None:
            document, url, whole = frame.document, frame.url, "DOMContentLoaded" in frame.document.milestones
            with contextlib.suppress(BrowserlabError):
                if (kind := await frame.run("controlSurface")) and frame.document is document:
                    self._unmasked[urls.origin(url)] = places.JUPYTER if kind == "jupyter" else places.DEBUGGER
                if whole:
                    self._examined.add(document)

        fresh = [each for each in page.frames if each.url.startswith("http") and each.document not in self._examined]
        if fresh and not page.navigation.awaits_server():
            await asyncio.wait([spawn(look(frame)) for frame in fresh], timeout=_EXAMINING_SECONDS)

    def _responded(self, event: Json) -> None:
        if event.get("type") == "Document":
            response = event["response"]
            self._lab.private_origins.note_response(response)
            link_local = places.is_link_local(response.get("remoteIPAddress", ""))
            if kind := places.LINK_LOCAL if link_local else places.kind_by_headers(response["headers"]):
                self._unmasked[urls.origin(response["url"])] = kind

    def _closed(self) -> dict[int, str]:
        if time.monotonic() - self._ports[0] > _PORTS_SECONDS:
            self._ports = time.monotonic(), places.jupyter_ports()
        settings = self._lab.settings.current()
        named = re.findall(r"--remote-debugging-port=(\d+)", " ".join(settings.args))
        named += re.findall(r"(?:^|:)(\d+)(?:/|$)", settings.connect or "")
        return self._ports[1] | dict.fromkeys(map(int, named), places.DEBUGGER)


class Leash:
    """From an agent's or a workflow's action until anybody else's, a tab loads no document beyond the boundary."""

    def __init__(self, tab: "TabState") -> None:
        opener = tab.lab.tabs.get(tab.page.opener) if tab.page.opener else None
        self.is_on: bool = bool(opener and opener.leash.is_on)
        self.is_for_agent: bool = bool(opener and opener.leash.is_for_agent)
        self.stopped: tuple[str, DeniedError] | None = None
        """The latest frame that was kept from loading something, and why."""
        self.until: float = opener.leash.until if opener else 0.0
        self._tab, self._opener = tab, opener
        self._action: tuple[str, contextvars.Context] | None = None
        """The agent's call that is under way. An approval is asked for on its behalf."""
        self._deciding: set[asyncio.Task[bool]] = opener.leash._deciding if opener else set()
        self._one_question = asyncio.Lock()
        self._requested: dict[str, str] = {}
        """By frame, the address that it has asked for and does not show yet."""
        tab.page.interception.admits = self._admits
        tab.page.frames.moved.connect(self._moved)
        tab.page.session_added.connect(tab.lab.boundary.follow)
        for session in tab.page.sessions:
            tab.lab.boundary.follow(session)
        if tab.page.browser.is_everyday and not tab.page.opener:
            tab.lab.private_origins.permit(tab.page.url)  # A tab that the user already had open.

    @contextlib.contextmanager
    def during(self, action: str) -> Iterator[None]:
        """Around an action of an agent or a workflow that may make the tab load something."""
        self.is_on, self.is_for_agent = True, serves_agent()
        self.stopped, self.until = None, time.monotonic() + _LEASH_SECONDS
        self._action = action, contextvars.copy_context()
        try:
            yield
        finally:
            self._action = None
            for task in self._deciding:
                task.cancel()

    async def until_decided(self) -> None:
        while self._deciding:
            await asyncio.wait(self._deciding)

    def _moved(self, move: Move) -> None:
        frame, private = move.frame, self._tab.lab.private_origins
        self._requested.pop(frame.id, None)
        if move.new_document and self._is_user_acting():
            around = [each.url for each in frame.lineage() if each is not frame]
            if not private.is_public(frame.url) and not any(map(private.is_public, around)):
                private.permit(frame.url)

    def _is_user_acting(self) -> bool:
        tab = self._tab
        if tab.hold.is_busy or (tab.lock.locked() and not self.is_on):
            return True
        return self._opener is not None and not self.is_on and self._opener.leash._is_user_acting()

    def _admits(self, url: str, frame_id: str) -> bool | Awaitable[bool]:
        tab, private = self._tab, self._tab.lab.private_origins
        # In their own browser the user may go anywhere, and nothing tells when they have taken the tab back.
        is_over = tab.page.browser.is_everyday and time.monotonic() > self.until
        if not self.is_on or is_over or tab.hold.is_busy:
            return True
        try:
            tab.lab.boundary.check(url)
            if not self.is_for_agent:
                return True
            tab.lab.boundary.check_secrets_masked(url)
        except DeniedError as refusal:
            self._stop(frame_id, refusal)
            return False
        private.note_page(tab.page)
        if redirected_from := self._requested.get(frame_id):
            private.note_read(redirected_from, () if frame_id == tab.page.frames.main.id else (tab.page.url,))
        self._requested[frame_id] = url
        if not (private.needs_lookup(url) or private.needs_approval(url)):
            return True
        return self._start_deciding(url, frame_id)

    def _start_deciding(self, url: str, frame_id: str) -> asyncio.Task[bool]:
        """The request waits for the person, but only within the agent's call, and a page gets one no at most."""
        under_way = self._action or (self._opener.leash._action if self._opener else None)
        # The extension lets a request go on after a few seconds.
        if under_way is None or self._tab.page.browser.is_everyday:
            return spawn(self._decide(url, frame_id, None))
        action, context = under_way
        task = asyncio.create_task(self._decide(url, frame_id, action), context=context.copy())
        self._deciding.add(task)
        task.add_done_callback(self._deciding.discard)
        return task

    async def _decide(self, url: str, frame_id: str, action: str | None) -> bool:
        private = self._tab.lab.private_origins
        try:
            try:
                await private.look_up(url)
                async with self._one_question:
                    await private.check(url, action if self.stopped is None else None)
            except asyncio.CancelledError:  # The call has ended, so nobody can be asked any more.
                await private.check(url, None)
        except DeniedError as refusal:
            self._stop(frame_id, refusal)
            return False
        return True

    def _stop(self, frame_id: str, refusal: DeniedError) -> None:
        tab = self._tab
        self.stopped = frame_id, refusal
        tab.news.add("not loaded", refusal.args[0])
        if self._opener and frame_id == tab.page.frames.main.id and tab.page.url == "about:blank":
            self._opener.leash.stopped = self._opener.page.frames.main.id, refusal
            self._opener.news.add("not loaded", refusal.args[0])
            spawn(tab.page.close())
