"""Where agents and workflows may be: the policy's origins, without Jupyter servers, debuggers and the like."""

import asyncio
import contextlib
import re
import time
import weakref
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, DeniedError
from browserlab.guard import blocked_addresses
from browserlab.guard.policy import policy_applies, serves_agent
from browserlab.loop import spawn
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState

_PORTS_SECONDS = 1.0
_EXAMINING_SECONDS = 1.0


def effective_url(frame: Frame) -> str:
    """The address by which the policy judges a frame. One that its parent has written has the parent's."""
    own = (each.url for each in frame.lineage() if not (each.parent and each.url.startswith(("about:", "data:"))))
    return next(own)


class AllowedOrigins:
    def __init__(self, lab: "LabState") -> None:
        self._lab = lab
        self._blocked: dict[str, str] = {}
        """Origins that their headers or pages have shown to be blocked, each with its kind."""
        self._examined: weakref.WeakSet[Document] = weakref.WeakSet()
        self._jupyter_ports: dict[int, str] = {}
        self._ports_read_at = -_PORTS_SECONDS

    def check(self, url: str) -> None:
        if url == "about:blank":
            return
        self._lab.policy.check_address(url)
        kind = self._blocked.get(urls.origin(url)) or blocked_addresses.forbidden_kind(
            url.removeprefix("blob:"), self._blocked_ports()
        )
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

    def caller_may_know(self, url: str) -> bool:
        """Whether the current caller may be told of the address. Code and people always may."""
        return not policy_applies() or self.allows(url)

    def allows_unasked(self, url: str) -> bool:
        """Whether an agent or a workflow may see what is there without asking anybody."""
        return self.allows(url) and not (serves_agent() and self._lab.private_origins.needs_approval(url))

    def caller_may_see_request(self, url: str, place: str) -> bool:
        """Whether the current caller may see a request that the document at `place` has made."""
        if not serves_agent():
            return True
        private = self._lab.private_origins
        return not (self._lab.vault.why_unmasked(url) or (private.is_public(place) and private.needs_approval(url)))

    def may_see_frame(self, frame: Frame) -> bool:
        return self.allows_unasked(effective_url(frame))

    def follow(self, session: Session) -> None:
        session.on("Network.responseReceived", self._responded)

    async def examine(self, page: Page) -> None:
        """Look once at each document, for a server whose headers said nothing."""

        async def look(frame: Frame) -> None:
            document, url, whole = frame.document, frame.url, "DOMContentLoaded" in frame.document.milestones
            with contextlib.suppress(BrowserlabError):
                if (kind := await frame.run("controlSurface")) and frame.document is document:
                    self._blocked[urls.origin(url)] = (
                        blocked_addresses.JUPYTER if kind == "jupyter" else blocked_addresses.DEBUGGER
                    )
                if whole:
                    self._examined.add(document)

        fresh = [each for each in page.frames if each.url.startswith("http") and each.document not in self._examined]
        if fresh and not page.navigation.awaits_server():
            await asyncio.wait([spawn(look(frame)) for frame in fresh], timeout=_EXAMINING_SECONDS)

    def _responded(self, event: Json) -> None:
        if event.get("type") == "Document":
            response = event["response"]
            self._lab.private_origins.note_response(response)
            link_local = blocked_addresses.is_link_local(response.get("remoteIPAddress", ""))
            if (
                kind := blocked_addresses.LINK_LOCAL
                if link_local
                else blocked_addresses.kind_by_headers(response["headers"])
            ):
                self._blocked[urls.origin(response["url"])] = kind

    def _blocked_ports(self) -> dict[int, str]:
        if time.monotonic() - self._ports_read_at > _PORTS_SECONDS:
            self._ports_read_at, self._jupyter_ports = time.monotonic(), blocked_addresses.jupyter_ports()
        settings = self._lab.settings.current()
        named = re.findall(r"--remote-debugging-port=(\d+)", " ".join(settings.args))
        named += re.findall(r"(?:^|:)(\d+)(?:/|$)", settings.connect or "")
        return self._jupyter_ports | dict.fromkeys(map(int, named), blocked_addresses.DEBUGGER)
