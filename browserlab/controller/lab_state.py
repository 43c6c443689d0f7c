"""A Lab's browser and tabs."""

import asyncio
import contextvars
import itertools
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.browsers.browser import Browser, LaunchOptions, Resting, acquire
from browserlab.controller.annotating import AsyncAnnotations
from browserlab.controller.approval import Refusals
from browserlab.controller.boundary import Boundary
from browserlab.controller.device_state import DeviceState
from browserlab.controller.extension import AsyncExtension
from browserlab.controller.idle import Idle
from browserlab.controller.private_origins import PrivateOrigins
from browserlab.controller.questions import FrontEnd, front_end_override
from browserlab.controller.secrets import AsyncSecrets
from browserlab.controller.tab_state import TabState
from browserlab.controller.timeline import Timeline
from browserlab.errors import BrowserGoneError, BrowserlabError, DeadlineError, ProfileInUseError, TabCrashedError
from browserlab.events import Signal
from browserlab.guard.audit import AuditLog
from browserlab.guard.policy import Policy, Request
from browserlab.guard.vault import Vault
from browserlab.interact.refs import RefCounter
from browserlab.loop import spawn, warn
from browserlab.page.page import Page
from browserlab.page.targets import open_page
from browserlab.settings import SettingsStore

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.api.tab import Tab
    from browserlab.workflows.state import WorkflowState

Approver = Callable[[Request], bool]

MANY_TABS = 20
_NEW_TAB_SECONDS = 30
_CLOSE_SECONDS = 3

schedules_by_default = contextvars.ContextVar("schedules_by_default", default=True)
"""Whether a new Lab fires schedules. Those on a dask worker must not."""


class LabState:
    """`present` makes the object that users hold for a tab."""

    def __init__(
        self,
        home: Path,
        settings: SettingsStore,
        audit: AuditLog,
        present: Callable[[TabState], "Tab"],
        front_end: FrontEnd,
    ) -> None:
        self.home = home
        self.settings = settings
        self.present = present
        self.own_front_end = front_end
        self.policy = Policy()
        self.approve: Approver | None = None
        self.boundary = Boundary(self)
        self.private_origins = PrivateOrigins(self)
        self.refusals = Refusals()
        self.scripted_origins: set[str] = set()
        """Where an agent's or a workflow's script has run."""
        self.user_origins: set[str] = set()
        """The origins of the addresses that code or a person has given, but not of where those led."""
        self.idle = Idle(self)
        self.vault = Vault(home)
        self.secrets = AsyncSecrets(self)
        self.audit = audit
        self.timeline = Timeline()
        self.audit.appended.connect(self.timeline.add_action)
        self.annotations = AsyncAnnotations(self)
        self.extension = AsyncExtension(self)
        self.devices = DeviceState(self)
        self.browser: Browser | None = None
        self.tabs: dict[Page, TabState] = {}
        self.activated: Signal[TabState | None] = Signal()
        """A tab has come to the front or, with None, one has closed."""
        self.recent: list[TabState] = []
        """The open tabs, the latest that was opened or activated last."""
        self.ref_counter = RefCounter()
        self.blocked_engines: dict[str, float] = {}
        """When each search engine, by its URL, last blocked a search."""
        self.unfinished_map: Callable[[], pd.DataFrame] | None = None
        self.workflows: WorkflowState | None = None
        self.fires_schedules = schedules_by_default.get()
        self.before_closing: list[Callable[[], Awaitable[None]]] = []
        self.is_closed = False
        self._tab_numbers = itertools.count(1)
        self._has_many_tabs = False
        self._opening = 0
        self._retired: list[Browser] = []
        self._resting: Resting | None = None
        self._changing_browser = asyncio.Lock()

    @property
    def front_end(self) -> FrontEnd:
        return front_end_override.get() or self.own_front_end

    def browser_named(self, name: str) -> str:
        return name if name == "lab" else self.extension.resolved(name)

    def note_user_origin(self, url: str) -> None:
        if (origin := urls.origin(url)) != "null":
            self.user_origins.add(origin)

    def gets_secret_headers(self, url: str) -> bool:
        """Whether the user has opened its origin, or named it in the policy or the settings."""
        origin = urls.origin(url)
        if origin in self.user_origins:
            return True
        allowed = {urls.origin(urls.complete(each)) for each in self.policy.allow or ()}
        named = allowed | self.settings.current().http_auth.keys()
        before_upgrade = origin.replace("https://", "http://")
        return origin in named or before_upgrade in named or before_upgrade in self.user_origins

    async def load_secrets(self, for_url: str | None = None) -> None:
        """Know the stored passwords. A keyring that has failed is tried again only if `for_url` depends on it."""
        retry = for_url is not None and self.vault.why_unmasked(for_url) is not None
        if retry or not self.vault.is_current():
            await asyncio.to_thread(self.vault.load, retry=retry)

    def launch_options(self) -> LaunchOptions:
        now = self.settings.current()
        return LaunchOptions(self.home, now.headless, now.executable, now.args, now.proxy, now.profile, now.connect)

    async def new_tab(self, name: str = "lab") -> TabState:
        browser = await (self._running_browser() if name == "lab" else self.extension.reach(name))
        self._opening += 1
        try:
            async with asyncio.timeout(_NEW_TAB_SECONDS):
                return await self._set_up(await open_page(browser, self.settings.current()))
        except TimeoutError:
            raise DeadlineError("the browser does not respond. Close the Lab and make a new one.") from None
        finally:
            self._opening -= 1

    def activate(self, tab: TabState) -> None:
        self.recent = [*(each for each in self.recent if each is not tab), tab]
        self.activated.emit(tab)

    def warn_of_many_tabs(self) -> None:
        """Once, until their number has come down again."""
        had_many, self._has_many_tabs = self._has_many_tabs, len(self.tabs) > MANY_TABS
        if self._has_many_tabs and not had_many:
            warn(f"{len(self.tabs)} tabs are open, and each takes memory. Close some, or reuse one with name=.")

    async def rest(self) -> None:
        """Let go of a browser that has no tabs. The next one has its logins."""
        async with self._changing_browser:
            if self.browser and not self._has_tabs(self.browser) and not self._opening:
                browser, self.browser = self.browser, None
                self._resting = await browser.rest()

    async def close(self) -> None:
        while self.before_closing:
            await self.before_closing.pop()()
        self.is_closed = True
        async with self._changing_browser:
            if resting := self._resting:
                self._resting = None
                await asyncio.shield(spawn(resting.discard()))
            if closing := [spawn(page.put_away()) for page in self.tabs]:
                await asyncio.wait(closing, timeout=_CLOSE_SECONDS)
            browsers = [*self._retired, *([self.browser] if self.browser else [])]
            self.browser, self._retired = None, []
            await asyncio.gather(*(browser.release() for browser in browsers))
        self.devices.close()
        await self.extension.bridge.close()
        self.audit.close()

    async def _set_up(self, page: Page) -> TabState:
        """Nobody else holds a new page, so it is closed if this fails. Revived, it might lack a part of its set-up."""
        try:
            self._check_open()
            tab = self.adopt(page)
            await page.catch_up()
        except BaseException as error:
            await asyncio.wait([spawn(page.close())], timeout=_CLOSE_SECONDS)
            self._check_open()
            if (page.crashed or page.crashed_at_start) and isinstance(error, BrowserlabError):
                raise TabCrashedError("the new tab crashed as it started. Try again, with fewer tabs open.") from None
            raise
        return tab

    def _check_open(self) -> None:
        if self.is_closed:
            raise BrowserGoneError("this Lab is closed. Make a new Lab, or use bl.open(url).")

    async def _running_browser(self) -> Browser:
        async with self._changing_browser:
            self._check_open()
            options, old = self.launch_options(), self.browser
            if old and not old.connection.is_closed and old.options == options:
                return old
            if old:
                # Changed settings need a new browser. The old one stays for as long as it has tabs.
                if options.profile and options.profile == old.options.profile and self._has_tabs(old):
                    raise ProfileInUseError(
                        f"the changed settings need a new browser, but tabs are open on profile {options.profile!r}. "
                        "Close them first, or put the settings back."
                    )
                self.browser = None
                self._retired.append(old)
                await self._release_unused()
            resting, self._resting = self._resting, None
            self.browser = await acquire(options, resting)
            return self.browser

    def adopt(self, page: Page) -> TabState:
        page.check()
        tab = self.tabs[page] = TabState(self, page, f"t{next(self._tab_numbers)}")
        page.popup_opened.connect(self.adopt)
        page.closed.connect(lambda _: self._forget(page))
        self.timeline.follow(tab.id, page, tab.hid.bridge.traffic)
        self.activate(tab)
        return tab

    def _forget(self, page: Page) -> None:
        self.recent.remove(self.tabs.pop(page))
        self.activated.emit(None)
        if page.browser in self._retired:
            spawn(self._release_unused())

    def _has_tabs(self, browser: Browser) -> bool:
        return any(page.browser is browser for page in self.tabs)

    async def _release_unused(self) -> None:
        unused = [browser for browser in self._retired if not self._has_tabs(browser)]
        self._retired = [browser for browser in self._retired if browser not in unused]
        await asyncio.gather(*(browser.release() for browser in unused))
