"""The server on loopback that the extension connects to."""

import asyncio
import contextlib
import json
import logging
import os
import re
import secrets
import sys
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab.browsers import extension_folder
from browserlab.browsers.browser import Browser
from browserlab.browsers.handshake import NEW, Proven, Refused, WrongVersion, shake_hands
from browserlab.browsers.options import LaunchOptions
from browserlab.browsers.pairings import Pairing, Pairings
from browserlab.cdp.connection import Connection
from browserlab.cdp.relay import Relay
from browserlab.cdp.session import Json
from browserlab.errors import DeadlineError, LaunchError, NotConnectedError, StorageError
from browserlab.events import Signal
from browserlab.guard import blocked_addresses

if TYPE_CHECKING:
    from websockets.asyncio.server import Server, ServerConnection
    from websockets.http11 import Request, Response

PORTS = 8
LARGEST_MESSAGE = 64 << 20
_HANDSHAKE_SECONDS = 5
# A service worker that gets no message for 30 s is put to sleep.
_HEARTBEAT_SECONDS = 10
_REVOKED_WITHIN = 0.25
_LEAST_WAIT = 1.0

# A client that connects wrongly gets an error, and the notebook need not show it.
_quiet = logging.Logger("browserlab.bridge", logging.CRITICAL)


class UsersBrowser(Browser):
    is_users_browser = True

    def __init__(self, connection: Connection, home: Path, pairing: Pairing, agent: str) -> None:
        version = re.search(r"Chrome/([\d.]+)", agent)
        about = {"product": f"/{version[1] if version else ''}", "userAgent": agent}
        super().__init__(connection, LaunchOptions(home), about, brand=_brand(agent))
        self.name, self.headless = pairing.name, False
        self.pairing_id = pairing.id
        self.takes_input = False
        connection.root.on("Browserlab.switches", lambda event: setattr(self, "takes_input", event["input"]))

    async def list_tabs(self, seconds: float) -> list[Json]:
        return list((await self._ask("Browserlab.listTabs", None, seconds))["tabs"])

    async def use_tab(self, tab_id: int, seconds: float) -> Json:
        return await self._ask("Browserlab.useTab", {"tabId": tab_id}, seconds)

    async def rejoin_tab(self, target_id: str, seconds: float) -> Json:
        """A tab that Cancel on the debugging bar has detached."""
        return await self._ask("Browserlab.rejoinTab", {"targetId": target_id}, seconds)

    async def check_site(self, url: str, seconds: float) -> None:
        """DeniedError unless the user has allowed it in the popup."""
        await self._ask("Browserlab.checkSite", {"url": url}, seconds)

    def send_to_panel(self, message: Json) -> None:
        self.connection.root.send("Browserlab.toPanel", message)

    async def _ask(self, method: str, params: Json | None, seconds: float) -> Json:
        try:
            async with asyncio.timeout(seconds):
                return await self.connection.root.send(method, params)
        except TimeoutError:
            raise DeadlineError(f"{self.name} does not answer. Look whether it has hung.") from None


class Bridge:
    """The server for the extension, and the browsers that are connected to it. It is off until `start`."""

    def __init__(self, home: Path) -> None:
        self.pairings = Pairings(home)
        self.browsers: dict[str, UsersBrowser] = {}
        self.changed: Signal[None] = Signal()
        self.connected: Signal[UsersBrowser] = Signal()
        self.on_panel: Callable[[UsersBrowser, Json], object] = lambda browser, message: None
        self.port: int | None = None
        self.problem = ""
        """Why an extension was last turned away, if a person can mend that."""
        self._home = home
        self._server: Server | None = None
        self._code: str | None = None
        self._ports = range(0)
        self._waiting_since = 0.0
        self._starting = asyncio.Lock()

    async def start(self, first_port: int) -> Path:
        """Start listening, and return the extension's folder."""
        from websockets.asyncio.server import serve

        async with self._starting:
            folder = await asyncio.to_thread(extension_folder.install, self._home)
            if self._server:
                return folder
            self._ports = range(first_port, first_port + PORTS)
            for port in self._ports:
                with contextlib.suppress(OSError):
                    self._server = await serve(
                        self._serve_extension,
                        "127.0.0.1",
                        port,
                        process_request=self._check_origin,
                        max_size=LARGEST_MESSAGE,
                        compression=None,
                        close_timeout=1,
                        logger=_quiet,
                    )
                    self.port, self._waiting_since = port, time.monotonic()
                    blocked_addresses.own_ports[port] = blocked_addresses.WATCH_PAGE
                    return folder
        raise LaunchError(f"the ports {first_port} to {port} are all busy. Close a Lab, or change bridge_port.")

    def pairing_code(self) -> str:
        """The code to paste into the extension. It stays the same until it has been used."""
        self._code = self._code or secrets.token_hex(16)
        return f"{self.port}-{self._code}"

    def accepts_code(self, code: str) -> bool:
        return code == f"{self.port}-{self._code}"

    @property
    def status(self) -> str:
        if not self.port:
            return "The bridge is off"
        if self.problem:
            return self.problem
        return f"Connected: {', '.join(self.browsers)}" if self.browsers else "Waiting for a browser"

    async def browser(self, name: str, seconds: float) -> UsersBrowser:
        """One that is paired gets `seconds` to come back after the bridge has started or it has dropped out."""
        is_paired = any(each.name == name for each in self.pairings.all())
        give_up, remedy = time.monotonic() + _LEAST_WAIT, "Pair it: lab.extension.setup()."
        if is_paired:
            give_up = max(give_up, self._waiting_since + seconds)
            remedy = "Start that browser, or pair again if its popup says so."
        while name not in self.browsers and time.monotonic() < give_up:
            await asyncio.sleep(0.02)
        if name in self.browsers:
            return self.browsers[name]
        listed = f"Connected: {', '.join(self.browsers) or 'none'}."
        raise NotConnectedError(f"the extension is not connected in {name}. {listed} {self.problem or remedy}")

    async def revoke(self, name: str | None) -> None:
        await asyncio.to_thread(self.pairings.remove, name)
        await asyncio.gather(
            *(each.connection.close() for each in list(self.browsers.values()) if name in (None, each.name))
        )

    async def close(self) -> None:
        if server := self._server:
            blocked_addresses.own_ports.pop(self.port or 0, None)
            self._server = self.port = self._code = None
            server.close()
            await server.wait_closed()
            self.changed.emit(None)

    def _check_origin(self, socket: "ServerConnection", request: "Request") -> "Response | None":
        if "Upgrade" not in request.headers:
            return socket.respond(HTTPStatus.OK, "")  # The extension looks before it connects.
        is_ours = request.headers.get_all("Origin") == [extension_folder.origin()]
        return None if is_ours else socket.respond(HTTPStatus.FORBIDDEN, "Only browserlab's extension may connect.")

    async def _serve_extension(self, socket: "ServerConnection") -> None:
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                pairing, proven = await self._authenticate(socket)
        except (Refused, StorageError) as refusal:
            if type(refusal) in (WrongVersion, StorageError):
                self.problem = str(refusal)
                self.changed.emit(None)
            await socket.send(json.dumps({"refused": str(refusal)}))
            return
        if earlier := self.browsers.get(pairing.name):
            if proven.id == NEW and earlier.pairing_id == pairing.id:
                self.changed.emit(None)
                return  # It has paired again, and its tabs go on over the link that it has.
            await earlier.connection.close()
        browser = UsersBrowser(Connection(Relay(socket)), self._home, pairing, proven.agent)
        self.browsers[pairing.name] = browser
        closed, self.problem = asyncio.Event(), ""
        browser.connection.closed.connect(lambda _: closed.set())
        browser.connection.closed.connect(lambda _: self._forget(browser))
        browser.connection.root.on("Browserlab.fromPanel", lambda message: self.on_panel(browser, message))
        self.connected.emit(browser)
        self.changed.emit(None)
        next_beat = 0.0
        # Another process may revoke it.
        while not closed.is_set() and any(each.id == pairing.id for each in self.pairings.all()):
            if time.monotonic() >= next_beat:
                browser.connection.root.send("Browserlab.heartbeat", {"name": _kernel_name()})
                next_beat = time.monotonic() + _HEARTBEAT_SECONDS
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(closed.wait(), _REVOKED_WITHIN)

    async def _authenticate(self, socket: "ServerConnection") -> tuple[Pairing, Proven]:
        known, code = {each.id: each for each in self.pairings.all()}, self._code
        offered = {each.id: each.secret for each in known.values()} | ({NEW: code} if code else {})
        proven = await shake_hands(socket, self.port or 0, offered)
        if proven.id != NEW:
            pairing = known[proven.id]
        elif self._code == code:
            self._code = None
            pairing = await asyncio.to_thread(self._pair, proven, [*self.browsers])
        else:
            raise Refused("That code has just been used.")
        await socket.send(json.dumps({"id": pairing.id, "ports": list(self._ports)}))
        return pairing, proven

    def _pair(self, proven: Proven, connected: list[str]) -> Pairing:
        renewed = self.pairings.renew(proven.earlier, proven.secret)
        return renewed or self.pairings.add(_brand(proven.agent), proven.secret, connected)

    def _forget(self, browser: UsersBrowser) -> None:
        if self.browsers.get(browser.name) is browser:
            del self.browsers[browser.name]
        self._waiting_since = time.monotonic()
        self.changed.emit(None)


def _kernel_name() -> str:
    """For the side panel's list of kernels: the notebook, which Jupyter's server names, or else the program."""
    return Path(os.environ.get("JPY_SESSION_NAME") or sys.argv[0]).name


def _brand(agent: str) -> str:
    return "edge" if "Edg/" in agent else "chrome"
