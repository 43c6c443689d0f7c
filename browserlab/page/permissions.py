"""A tab's permissions and its position.

Chromium keeps a permission for an origin in a browser context, never for a tab. So a tab's permissions are set only
for the origins that it visits, and the other tabs that show one of those are kept from what is private.
"""

import asyncio
import contextlib
import weakref
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, InvalidArgumentError, ProtocolError
from browserlab.loop import spawn_for_lab
from browserlab.page.frames import Move

if TYPE_CHECKING:
    from browserlab.page.page import Page

_NOT_FOR_AGENTS = frozenset(("clipboard-read", "camera", "microphone", "display-capture"))
# The browser checks a name only when it is set. No page has this origin.
_UNUSED_ORIGIN = "https://browserlab.invalid"
_POSITION_UNAVAILABLE: Json = {}

_contexts: weakref.WeakValueDictionary[tuple[Session, str | None], "_Context"] = weakref.WeakValueDictionary()


class Permissions:
    """A popup starts with its opener's."""

    def __init__(self, page: "Page") -> None:
        opener = page.opener.emulation.permissions if page.opener else None
        self._page = page
        self._states: dict[str, str] = opener._states if opener else {}
        self._place: Json | None = opener._place if opener else None
        self._is_agents: bool = opener._is_agents if opener else False
        self._visited: set[str] = set(opener._visited) if opener else set()
        """The origins that `_states` hold for."""
        self._visited_by_agent: set[str] = set(opener._visited_by_agent) if opener else set()
        """Those of them that the user has not been to, which never get what is private."""
        self._requested: str | None = None
        """The origin of the page that is loading."""
        self._sent_position: Json | None = None
        root = page.session.connection.root
        self._context = _contexts.setdefault((root, page.context_id), _Context(root, page.in_context))
        self._context.tabs.append(self)
        page.session_added.connect(self._prepare)
        page.frames.moved.connect(self._moved)
        page.closed.connect(lambda _: self._leave())

    async def change(self, states: dict[str, str], place: Json | None) -> None:
        """Replace this tab's permissions and its position."""
        if not (states or self._states):
            return
        for name in states.keys() - self._states.keys():
            await self._context.check_name(name)
        self._states, self._place = states, place
        self._visited = self._visited | self._origins() if states else set()
        self._visited_by_agent = self._visited_by_agent & self._visited
        if not self._is_agents:
            self._visited_by_agent -= self._origins()
        self._context.tabs.remove(self)
        self._context.tabs.append(self)
        await self._context.update()

    async def note_user(self, *, is_agent: bool) -> None:
        """Before an agent, or anybody else, acts in the tab."""
        self._is_agents = is_agent
        if self._context.is_in_use():
            await self._context.update()

    def note_request(self, paused: Json) -> bool:
        """Take in a document's request, and say whether it must wait for `update`."""
        if paused["frameId"] != self._page.frames.main.id:
            return False  # A frame has the permissions of the page around it.
        self._requested = _origin(paused["request"]["url"])
        self._note_visit(self._requested)
        return self._context.is_in_use()

    async def update(self) -> None:
        with contextlib.suppress(BrowserlabError):  # The context may have gone with the tab.
            await self._context.update()

    def _origins(self) -> set[str]:
        return {each for each in (_origin(self._page.url), self._requested) if each}

    def _note_visit(self, origin: str | None) -> None:
        if not self._states or origin is None:
            return
        if not self._is_agents:
            self._visited_by_agent.discard(origin)
        elif origin not in self._visited:
            self._visited_by_agent.add(origin)
        self._visited.add(origin)

    def _prepare(self, session: Session) -> None:
        # The position is the whole tab's. If a frame's session set it too, it would be cleared when that frame goes.
        if session is self._page.session and self._context.is_in_use():
            self._send_position(self._context.position_of(self))

    def _moved(self, move: Move) -> None:
        """A page that comes from a service worker or the back-forward cache has made no request."""
        if move.new_document and move.frame is self._page.frames.main:
            self._requested = None
            self._note_visit(_origin(self._page.url))
            self._update_soon()

    def _leave(self) -> None:
        self._context.tabs.remove(self)
        self._update_soon()

    def _update_soon(self) -> None:
        if self._context.is_in_use():
            spawn_for_lab(self.update())

    def _send_position(self, position: Json | None) -> None:
        """Only a change, since a page that watches its position is told of each one that is sent."""
        if position == self._sent_position:
            return
        self._sent_position = position
        if position is None:
            self._page.session.send("Emulation.clearGeolocationOverride", urgent=True)
        else:
            self._page.session.send("Emulation.setGeolocationOverride", position, urgent=True)


class _Context:
    def __init__(self, root: Session, address: Json) -> None:
        self.tabs: list[Permissions] = []
        """Of two tabs that set one permission for one origin, the later one wins."""
        self._root, self._address = root, address
        self._sent: dict[tuple[str, str], str] = {}
        """By origin and name."""
        self._lock = asyncio.Lock()

    def is_in_use(self) -> bool:
        return bool(self._sent) or self._lock.locked() or any(tab._states for tab in self.tabs)

    def position_of(self, tab: Permissions) -> Json | None:
        """None leaves it the real one, which is safe only while no tab has granted the permission."""
        if tab._place:
            return {"accuracy": 1} | tab._place
        states = [each._states.get("geolocation") for each in self.tabs]
        states += [state for (_, name), state in self._sent.items() if name == "geolocation"]
        return _POSITION_UNAVAILABLE if "granted" in states else None

    async def check_name(self, name: str) -> None:
        try:
            await self._send(_UNUSED_ORIGIN, name, "prompt")
        except ProtocolError as error:
            if error.kind != "invalid":
                raise
            raise InvalidArgumentError(
                f"the browser knows no permission {name!r}. Use a name of the Permissions API, such as geolocation, "
                "notifications, camera, microphone, clipboard-read, clipboard-write or midi."
            ) from None

    async def update(self) -> None:
        async with self._lock:
            self._send_positions()  # The real one is covered before the permission is given,
            await self._send_permissions()
            self._send_positions()  # and uncovered after it has been taken back.

    def _send_positions(self) -> None:
        for tab in self.tabs:
            tab._send_position(self.position_of(tab))

    async def _send_permissions(self) -> None:
        wanted = self._wanted()
        if self._sent.keys() - wanted.keys():
            # The protocol can only take back all at once.
            await self._root.send("Browser.resetPermissions", self._address)
            self._sent = {}
            if self.tabs:
                await self.tabs[0]._page.interception.loopback.restore()
        for (origin, name), state in wanted.items():
            if self._sent.get((origin, name)) != state:
                self._sent[origin, name] = state
                with contextlib.suppress(ProtocolError):  # Chromium refuses for an origin that is not secure.
                    await self._send(origin, name, state)

    def _wanted(self) -> dict[tuple[str, str], str]:
        agents_origins = {origin for tab in self.tabs if tab._is_agents for origin in tab._origins()}
        wanted = {}
        for tab in self.tabs:
            for origin in tab._visited:
                is_agents = origin in agents_origins or origin in tab._visited_by_agent
                for name, state in tab._states.items():
                    is_withheld = is_agents and name in _NOT_FOR_AGENTS
                    wanted[origin, name] = "denied" if is_withheld else state
        return wanted

    async def _send(self, origin: str, name: str, state: str) -> None:
        permission: Json = {"name": name}
        if name == "push":
            permission["userVisibleOnly"] = True  # Chromium has no other kind.
        params = {"permission": permission, "setting": state, "origin": origin}
        await self._root.send("Browser.setPermission", self._address | params)


def _origin(url: str) -> str | None:
    """All files share one. A page that has none, such as about:blank, can have no permission."""
    if url.startswith("file:"):
        return "file://"
    origin = urls.origin(url)
    return origin if origin.startswith(("http://", "https://")) else None
