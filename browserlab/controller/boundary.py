"""Where agents and workflows may be: the policy's origins, less what a server or a page has shown itself to be."""

import asyncio
import contextlib
import re
import time
import weakref
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, DeniedError
from browserlab.guard import places
from browserlab.guard.policy import is_bound
from browserlab.loop import spawn
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState
    from browserlab.controller.tab_state import TabState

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

    def allows(self, url: str) -> bool:
        with contextlib.suppress(DeniedError):
            self.check(url)
            return True
        return False

    def tells_of(self, url: str) -> bool:
        """Whether the current caller may hear of it. Code and people hear of everything."""
        return not is_bound() or self.allows(url)

    def shows(self, frame: Frame) -> bool:
        return self.allows(place_of(frame))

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
        self.stopped: tuple[str, DeniedError] | None = None
        """The latest frame that was kept from loading something, and why."""
        self.until: float = opener.leash.until if opener else 0.0
        self._tab, self._opener = tab, opener
        tab.page.interception.admits = self._admits
        tab.page.session_added.connect(tab.lab.boundary.follow)
        for session in tab.page.sessions:
            tab.lab.boundary.follow(session)

    def _admits(self, url: str, frame_id: str) -> bool:
        tab = self._tab
        # In their own browser the user may go anywhere, and nothing tells when they have taken the tab back.
        is_over = tab.page.browser.is_everyday and time.monotonic() > self.until
        try:
            if self.is_on and not is_over and not tab.hold.is_busy:
                tab.lab.boundary.check(url)
        except DeniedError as refusal:
            self.stopped = frame_id, refusal
            tab.news.add("not loaded", refusal.args[0])
            if self._opener and frame_id == tab.page.frames.main.id and tab.page.url == "about:blank":
                self._opener.leash.stopped = self._opener.page.frames.main.id, refusal
                self._opener.news.add("not loaded", refusal.args[0])
                spawn(tab.page.close())
            return False
        return True
