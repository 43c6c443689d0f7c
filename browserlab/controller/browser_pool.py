"""The browsers of one Lab: its own, those that changed settings have replaced, and the user's."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from browserlab import context
from browserlab.browsers.bridge import Bridge, UsersBrowser
from browserlab.browsers.browser import Browser, Suspended, acquire
from browserlab.browsers.options import LaunchOptions
from browserlab.browsers.pairings import Invitation
from browserlab.errors import BrowserGoneError, DeniedError, InvalidArgumentError, NotConnectedError, ProfileInUseError
from browserlab.loop import spawn
from browserlab.settings import SettingsStore


class BrowserPool:
    def __init__(self, home: Path, settings: SettingsStore, is_in_use: Callable[[Browser], bool]) -> None:
        self.own: Browser | None = None
        """The one that new tabs open in."""
        self.bridge = Bridge(home)
        self.is_closed = False
        self._home, self._settings, self._is_in_use = home, settings, is_in_use
        self._tabs_opening = 0
        self._retired: list[Browser] = []
        self._suspended: Suspended | None = None
        self._changing = asyncio.Lock()

    def launch_options(self) -> LaunchOptions:
        now = self._settings.current()
        return LaunchOptions(self._home, now.headless, now.executable, now.args, now.proxy, now.profile, now.connect)

    def full_name(self, name: str) -> str:
        """What "user" means does not depend on which browsers happen to be running."""
        if name == "lab":
            return name
        name = str(name).strip().lower()
        if name == "user":
            paired = [each.name for each in self.bridge.pairings.all()]
            usual = "user:chrome" if "user:chrome" in paired or not paired else paired[0]
            chosen = self._settings.current().user_browser
            return f"user:{chosen}" if chosen else usual
        if not re.fullmatch(r"user:[a-z]+\d*", name):
            raise InvalidArgumentError(f'browser={name!r} is unknown. Use "lab", "user", "user:chrome" or "user:edge".')
        return name

    def check_open(self) -> None:
        if self.is_closed:
            raise BrowserGoneError("this Lab is closed. Make a new Lab, or use bl.open(url).")

    async def running(self) -> Browser:
        """The Lab's own browser, which is started if need be."""
        async with self._changing:
            self.check_open()
            options, old = self.launch_options(), self.own
            if old and not old.connection.is_closed and old.options == options:
                return old
            if old:
                # Changed settings need a new browser. The old one stays for as long as it has tabs or sessions.
                if options.profile and options.profile == old.options.profile and self._is_in_use(old):
                    raise ProfileInUseError(
                        f"the changed settings need a new browser, but tabs are open on profile {options.profile!r}. "
                        "Close them and any sessions first, or put the settings back."
                    )
                self.own = None
                self._retired.append(old)
                await self._release_unused()
            suspended, self._suspended = self._suspended, None
            self.own = await acquire(options, suspended)
            return self.own

    async def start_bridge(self) -> Path:
        """Returns the extension's folder."""
        self.check_open()
        return await self.bridge.start(self._settings.current().bridge_port)

    async def invite(self) -> Invitation:
        """For the person alone."""
        folder = await self.start_bridge()
        return Invitation(folder, self.bridge.pairing_code(), self.bridge.port or 0)

    async def connected_users(self) -> list[str]:
        """The names of the user's browsers. Those that are paired get a moment to connect."""
        if not self.bridge.port and self.bridge.pairings.all():
            with contextlib.suppress(NotConnectedError):
                await self.users("user")
        return list(self.bridge.browsers)

    async def users(self, name: str) -> UsersBrowser:
        """One of the user's browsers, once its extension has connected."""
        if (name := self.full_name(name)) == "lab":
            raise InvalidArgumentError('browser="lab" is the Lab\'s own. Use "user", "user:chrome" or "user:edge".')
        if (call := context.current()).serves_agent and call.session:
            raise DeniedError(f"this agent is confined to the session {call.session!r}, in the lab's browser.")
        if not self.bridge.port:
            if not self.bridge.pairings.all():
                words = "the bridge to your everyday browser is off. lab.extension.setup() starts it."
                raise NotConnectedError(words, "bridge_off")
            await self.start_bridge()
        return await self.bridge.browser(name, self._settings.current().timeout)

    @contextlib.contextmanager
    def opening_tab(self) -> Iterator[None]:
        """Meanwhile the browser is not suspended."""
        self._tabs_opening += 1
        try:
            yield
        finally:
            self._tabs_opening -= 1

    def note_less_used(self, browser: Browser) -> None:
        """One of its tabs or sessions has closed."""
        if browser in self._retired:
            spawn(self._release_unused())

    async def suspend(self) -> None:
        """End the Lab's browser if it has no tabs or sessions. The next one has its logins, but no session's."""
        async with self._changing:
            if self.own and not self._is_in_use(self.own) and not self._tabs_opening:
                browser, self.own = self.own, None
                self._suspended = await browser.suspend()

    async def close(self, release_tabs: Callable[[], Awaitable[None]]) -> None:
        self.is_closed = True
        async with self._changing:
            if suspended := self._suspended:
                self._suspended = None
                await asyncio.shield(spawn(suspended.discard()))
            await release_tabs()
            browsers = [*self._retired, *([self.own] if self.own else [])]
            self.own, self._retired = None, []
            await asyncio.gather(*(browser.release() for browser in browsers))
        await self.bridge.close()

    async def _release_unused(self) -> None:
        unused = [browser for browser in self._retired if not self._is_in_use(browser)]
        self._retired = [browser for browser in self._retired if browser not in unused]
        await asyncio.gather(*(browser.release() for browser in unused))
