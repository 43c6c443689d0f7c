"""Once an agent has read a public page, a private origin that the user has not chosen needs approval."""

import asyncio
import contextlib
import re
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json
from browserlab.controller.approval import obtain_approval
from browserlab.errors import DeniedError, InvalidArgumentError
from browserlab.guard.address_space import AddressSpace
from browserlab.guard.policy import Request
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState

_ADDRESS_IN_TEXT = re.compile(
    r"""(?<![\w@./-])(?:
          https?://(?:\[[0-9a-f:]+\]|[\w-]+(?:\.[\w-]+)*)(?::\d+)?
        | (?:\[[0-9a-f:]+\]|[\w-]+(?:\.[\w-]+)*):\d+
        | [\w-]+(?:\.[\w-]+)+
        | localhost\b
    )""",
    re.X | re.I | re.A,
)


class PrivateOrigins:
    """It is kept for the whole Lab, since nothing tells which calls come from one model's context."""

    def __init__(self, lab: "LabState") -> None:
        self.has_read_public = False
        self._lab = lab
        self._permitted: set[str] = set()
        """Those that the user has been to, named in a task or approved."""
        self._resolves_to_private: dict[str, bool] = {}
        self._asking = asyncio.Lock()

    def is_public(self, url: str) -> bool:
        """By its looks, so that a site counts as public wherever its name leads."""
        return _is_web(url) and not self._space().looks_private(url)

    def permit(self, url: str) -> None:
        self._permitted.add(urls.origin(url))

    def permit_named_in(self, task: str) -> None:
        for address in _ADDRESS_IN_TEXT.findall(task):
            for url in [address] if "://" in address else [f"http://{address}", f"https://{address}"]:
                self.permit(url)

    def note_read(self, url: str, embedded_in: tuple[str, ...] = ()) -> None:
        """The site at which an agent first meets public content is where it was working, and stays open to it."""
        if not self.has_read_public and self.is_public(url):
            self.has_read_public = True
            self._permitted.update(map(urls.origin, embedded_in))
            if self._resolves_to_private.get(urls.origin(url)):
                self.permit(url)

    def note_page(self, page: Page) -> None:
        if self.has_read_public:
            return
        for frame in page.frames:
            if not frame.document.failure and self._lab.allowed_origins.allows(frame.url):
                self.note_read(frame.url, tuple(each.url for each in frame.lineage() if each is not frame))

    def note_response(self, response: Json) -> None:
        """The server that answered has the last word, since a name may resolve differently each time."""
        url, server = response["url"], (response.get("remoteIPAddress", ""), response.get("remotePort"))
        if self.is_public(url) and self._space().was_served_privately(url, *server):
            self._resolves_to_private[urls.origin(url)] = True

    def needs_approval(self, url: str) -> bool:
        """As far as is known without resolving its name."""
        if not self._is_in_question(url):
            return False
        return not self.is_public(url) or self._resolves_to_private.get(urls.origin(url), False)

    def needs_lookup(self, url: str) -> bool:
        """Behind a proxy it is the proxy that resolves names."""
        is_unknown = self._is_in_question(url) and urls.origin(url) not in self._resolves_to_private
        return is_unknown and self.is_public(url) and not self._lab.settings.current().proxy

    async def look_up(self, url: str) -> None:
        if self.needs_lookup(url):
            is_private = await self._space().resolves_to_private(url)
            self._resolves_to_private.setdefault(urls.origin(url), is_private)

    async def check(self, url: str, action: str | None) -> None:
        """DeniedError unless an agent may go there. For an `action` the person is asked, and a yes lasts."""
        origin = urls.origin(url)
        await self.look_up(url)
        if not self.needs_approval(url):
            return
        cause = f"{origin} is a private address, and a public page has been read"
        if action is None:
            raise DeniedError(f"{cause}, so it needs approval. If the task needs it, open it to ask for that.")
        reason = f"An agent that has read a public page asks to use {origin}, a private address"
        async with self._asking:
            try:
                if origin not in self._permitted:
                    await obtain_approval(self._lab, Request("agent", action, url, reason=reason), None, None)
            except DeniedError as refusal:
                raise DeniedError(f"{cause}: {refusal.args[0]} The user can open it, or allow it.") from None
            self.permit(url)

    def _is_in_question(self, url: str) -> bool:
        if not (self.has_read_public and _is_web(url)):
            return False
        origin, lab = urls.origin(url), self._lab
        if origin in self._permitted or origin in lab.user_origins:
            return False
        engines = [engine.get("url", "") for engine in lab.settings.current().search_engines.values()]
        for named in (*(lab.policy.allow or ()), *engines):
            with contextlib.suppress(InvalidArgumentError):
                if urls.origin(urls.complete(named)) == origin:
                    return False
        return True

    def _space(self) -> AddressSpace:
        return AddressSpace(self._lab.settings.current().args)


def _is_web(url: str) -> bool:
    return urls.origin(url).startswith(("http://", "https://"))
