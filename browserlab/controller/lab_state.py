"""What a Lab knows: its settings, its policy, its browsers and its tabs."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from browserlab import context, urls
from browserlab.browsers.browser import Browser
from browserlab.controller.allowed_origins import AllowedOrigins
from browserlab.controller.approval import Refusals
from browserlab.controller.browser_pool import BrowserPool
from browserlab.controller.call import Call
from browserlab.controller.features import HasFeatures
from browserlab.controller.private_origins import PrivateOrigins
from browserlab.controller.questions import FrontEnd, Panels
from browserlab.controller.sessions import BrowserContext, Sessions
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, DeadlineError, TabCrashedError, UnsupportedError
from browserlab.events import Signal
from browserlab.guard.audit import AuditLog
from browserlab.guard.policy import Policy, Request
from browserlab.guard.vault import Vault
from browserlab.interact.refs import RefCounter
from browserlab.loop import spawn, warn
from browserlab.page.page import Page
from browserlab.page.targets import open_page
from browserlab.settings import SettingsStore

Approver = Callable[[Request], bool]

MANY_TABS = 20
_NEW_TAB_SECONDS = 30
_CLOSE_SECONDS = 3


class LabState(HasFeatures):
    crawl: Callable[..., Awaitable[Any]]
    """`lab.aio.crawl`, which the Lab sets for the agents' tools, since those lie below it."""

    def __init__(
        self, home: Path, settings: SettingsStore, audit: AuditLog, front_end: FrontEnd, panels: Panels
    ) -> None:
        super().__init__()
        self.home = home
        self.settings = settings
        self.audit = audit
        self.vault = Vault(home)
        self.own_front_end = front_end
        self.panels = panels
        self.fires_schedules = context.current().fires_schedules

        self.policy = Policy()
        self.approve: Approver | None = None
        self.refusals = Refusals()
        self.allowed_origins = AllowedOrigins(self)
        self.private_origins = PrivateOrigins(self)
        self.scripted_origins: set[str] = set()
        """Where an agent's or a workflow's script has run."""
        self.user_origins: set[str] = set()
        """The origins of the addresses that code or a person has given, but not of where those led."""

        self.browsers = BrowserPool(home, settings, self._is_in_use)
        self.sessions = Sessions(self.browsers)
        self.tabs: dict[Page, TabState] = {}
        self.recent: list[TabState] = []
        """The open tabs, the latest that was opened or activated last."""
        self.tab_opened: Signal[TabState] = Signal()
        self.activated: Signal[TabState | None] = Signal()
        """A tab has come to the front or, with None, one has closed."""
        self.call_began: Signal[TabState | None] = Signal()
        self.call_ended: Signal[Call] = Signal()
        """It comes just before the call's record, in `audit.appended`."""
        self.before_closing: list[Callable[[], Awaitable[None]]] = []
        self.ref_counter = RefCounter()
        self._tab_numbers = itertools.count(1)
        self._has_many_tabs = False

    @property
    def front_end(self) -> FrontEnd:
        return context.current().front_end or self.own_front_end

    @property
    def is_closed(self) -> bool:
        return self.browsers.is_closed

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

    def reachable_tabs(self) -> list[TabState]:
        """Those of `recent` that the caller may know of."""
        return [tab for tab in self.recent if tab.is_reachable]

    def session_for(self, browser_name: str = "lab", asked: str | None = None) -> str | None:
        """The session in which the caller's new tab opens."""
        if browser_name == "lab":
            return asked or context.current().session or self.sessions.default
        if asked:
            raise UnsupportedError(
                "your everyday browser lets no extension make a session. Leave out session=, or browser=."
            )
        return None

    async def new_tab(self, browser_name: str = "lab", session: str | None = None) -> TabState:
        session = self.session_for(browser_name, session)
        try:
            with self.browsers.opening_tab():
                if browser_name == "lab":
                    place = await self.sessions.context_for(session)
                else:
                    place = BrowserContext(await self.browsers.users(browser_name), None)
                async with asyncio.timeout(_NEW_TAB_SECONDS):
                    return await self._set_up(await open_page(place.browser, self.settings.current(), place.id))
        except TimeoutError:
            raise DeadlineError("the browser does not respond. Close the Lab and make a new one.") from None

    def adopt(self, page: Page, in_place_of: TabState | None = None) -> TabState:
        page.check()
        tab_id = in_place_of.id if in_place_of else f"t{next(self._tab_numbers)}"
        tab = self.tabs[page] = TabState(self, page, tab_id)
        if in_place_of:
            tab.succeed(in_place_of)
        page.popup_opened.connect(self.adopt)
        page.closed.connect(lambda _: self._forget(page))
        self.tab_opened.emit(tab)
        self.activate(tab)
        return tab

    def activate(self, tab: TabState) -> None:
        self.recent = [*(each for each in self.recent if each is not tab), tab]
        self.activated.emit(tab)

    def warn_of_many_tabs(self) -> None:
        """Once, until their number has come down again."""
        had_many, self._has_many_tabs = self._has_many_tabs, len(self.tabs) > MANY_TABS
        if self._has_many_tabs and not had_many:
            warn(f"{len(self.tabs)} tabs are open, and each takes memory. Close some, or reuse one with name=.")

    async def close_session(self, name: str) -> None:
        """Its tabs are closed first, since the browser tells of their end only after that of their context."""
        if name in self.sessions.names():
            await asyncio.gather(*(tab.page.close() for tab in self.recent if tab.session == name))
        await self.sessions.close(name)

    async def close(self) -> None:
        while self.before_closing:
            await self.before_closing.pop()()
        await self.browsers.close(self._release_tabs)
        self.audit.close()

    async def _release_tabs(self) -> None:
        if releasing := [spawn(page.release()) for page in self.tabs]:
            await asyncio.wait(releasing, timeout=_CLOSE_SECONDS)
        await asyncio.wait([spawn(self.sessions.close_all())], timeout=_CLOSE_SECONDS)

    async def _set_up(self, page: Page) -> TabState:
        """Nobody else holds a new page, so it is closed if this fails. Revived, it might lack a part of its set-up."""
        try:
            self.browsers.check_open()
            tab = self.adopt(page)
            await page.catch_up()
        except BaseException as error:
            await asyncio.wait([spawn(page.close())], timeout=_CLOSE_SECONDS)
            self.browsers.check_open()
            if (page.crashed or page.crashed_at_start) and isinstance(error, BrowserlabError):
                raise TabCrashedError("the new tab crashed as it started. Try again, with fewer tabs open.") from None
            raise
        return tab

    def _forget(self, page: Page) -> None:
        self.recent.remove(self.tabs.pop(page))
        self.activated.emit(None)
        self.browsers.note_less_used(page.browser)

    def _is_in_use(self, browser: Browser) -> bool:
        return self.sessions.are_in(browser) or any(page.browser is browser for page in self.tabs)
