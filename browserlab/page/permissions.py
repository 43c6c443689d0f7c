"""Permissions that a tab has set. The browser keeps them for a whole browser context, and for every site."""

import asyncio
import contextlib
import weakref
from typing import TYPE_CHECKING

from browserlab.browsers.browser import Browser
from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError, InvalidArgumentError, ProtocolError
from browserlab.loop import spawn

if TYPE_CHECKING:
    from browserlab.page.page import Page

_contexts: weakref.WeakKeyDictionary[Browser, dict[str, "_Context"]] = weakref.WeakKeyDictionary()


class Permissions:
    """A popup shares its opener's, which hold until both have closed."""

    def __init__(self, page: "Page") -> None:
        self._page = page
        self._context: _Context | None = page.opener.emulation.permissions._context if page.opener else None
        if page.opener and self._context:
            self._context.by_tab[page.target_id] = self._context.by_tab.get(page.opener.target_id, {})
        page.closed.connect(lambda _: self._context and spawn(self._leave(self._context)))

    async def set(self, states: dict[str, str]) -> None:
        """Replace this tab's permissions."""
        page = self._page
        if self._context is None:
            if not states:
                return
            root = page.session.connection.root
            target = (await root.send("Target.getTargetInfo", {"targetId": page.target_id}))["targetInfo"]
            context_id = target["browserContextId"]
            self._context = _contexts.setdefault(page.browser, {}).setdefault(context_id, _Context(page, context_id))
        try:
            await self._context.set(page.target_id, states)
        finally:
            await page.interception.loopback.restore()

    async def _leave(self, context: "_Context") -> None:
        await context.leave(self._page.target_id)
        await self._page.interception.loopback.restore()


class _Context:
    def __init__(self, page: "Page", context_id: str) -> None:
        self.by_tab: dict[str, dict[str, str]] = {}
        """Of two tabs that set one permission, the later one wins."""
        self._root = page.session.connection.root
        self._address = {"browserContextId": context_id}
        self._sent: dict[str, str] = {}
        self._lock = asyncio.Lock()

    async def set(self, tab_id: str, states: dict[str, str]) -> None:
        async with self._lock:
            before = dict(self.by_tab)
            self.by_tab.pop(tab_id, None)
            if states:
                self.by_tab[tab_id] = states
            try:
                await self._send()
            except InvalidArgumentError:
                self.by_tab = before
                await self._send()
                raise

    async def leave(self, tab_id: str) -> None:
        with contextlib.suppress(BrowserlabError):  # The context may have gone with the tab.
            await self.set(tab_id, {})

    async def _send(self) -> None:
        wanted = {name: state for states in self.by_tab.values() for name, state in states.items()}
        if self._sent.keys() - wanted.keys():  # The protocol cannot take back a single one.
            await self._root.send("Browser.resetPermissions", self._address)
            self._sent = {}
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
