"""Permissions that a tab has set. The browser keeps them for a whole browser context, and for every site."""

import asyncio
import contextlib
import weakref
from collections.abc import Awaitable, Callable

from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, InvalidArgumentError, ProtocolError
from browserlab.loop import spawn

Restore = Callable[[], Awaitable[None]]
"""Sets again the permissions that are not a tab's own, since the protocol can only take back all at once."""

_contexts: weakref.WeakValueDictionary[str, "_Context"] = weakref.WeakValueDictionary()


class Permissions:
    """A popup shares its opener's, which hold until both have closed."""

    def __init__(self, session: Session, target_id: str, opener: "Permissions | None", restore: Restore) -> None:
        self._root, self._target_id, self._restore = session.connection.root, target_id, restore
        self._context: _Context | None = opener._context if opener else None
        if opener and self._context:
            self._context.by_tab[target_id] = self._context.by_tab.get(opener._target_id, {})
        session.ended.connect(lambda _: self._context and spawn(self._take_back()))

    async def set(self, states: dict[str, str]) -> None:
        """Replace this tab's permissions."""
        if self._context is None:
            if not states:
                return
            target = (await self._root.send("Target.getTargetInfo", {"targetId": self._target_id}))["targetInfo"]
            context_id = target["browserContextId"]
            self._context = _contexts.setdefault(context_id, _Context(self._root, context_id))
        await self._context.set(self._target_id, states, self._restore)

    async def _take_back(self) -> None:
        with contextlib.suppress(BrowserlabError):  # The context may have gone with the tab.
            await self.set({})


class _Context:
    def __init__(self, root: Session, context_id: str) -> None:
        self.by_tab: dict[str, dict[str, str]] = {}
        """Of two tabs that set one permission, the later one wins."""
        self._root = root
        self._address = {"browserContextId": context_id}
        self._sent: dict[str, str] = {}
        self._lock = asyncio.Lock()

    async def set(self, tab_id: str, states: dict[str, str], restore: Restore) -> None:
        async with self._lock:
            before = dict(self.by_tab)
            self.by_tab.pop(tab_id, None)
            if states:
                self.by_tab[tab_id] = states
            try:
                await self._send(restore)
            except InvalidArgumentError:
                self.by_tab = before
                await self._send(restore)
                raise

    async def _send(self, restore: Restore) -> None:
        wanted = {name: state for states in self.by_tab.values() for name, state in states.items()}
        if self._sent.keys() - wanted.keys():
            await self._root.send("Browser.resetPermissions", self._address)
            self._sent = {}
            await restore()
        for name, state in wanted.items():
            if self._sent.get(name) != state:
                await self._send_one(name, state)
                self._sent[name] = state

    async def _send_one(self, name: str, state: str) -> None:
        permission: Json = {"name": name}
        if name == "push":
            permission["userVisibleOnly"] = True  # Chromium has no other kind.
        try:
            await self._root.send("Browser.setPermission", self._address | {"permission": permission, "setting": state})
        except ProtocolError as error:
            if error.kind != "invalid":
                raise
            raise InvalidArgumentError(
                f"the browser knows no permission {name!r}. Use a name of the Permissions API, such as geolocation, "
                "notifications, camera, microphone, clipboard-read, clipboard-write or midi."
            ) from None
