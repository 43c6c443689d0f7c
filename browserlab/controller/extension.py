"""A Lab's way into the user's everyday browsers."""

import asyncio
import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab.browsers.bridge import Bridge, EverydayBrowser
from browserlab.cdp.session import Json
from browserlab.controller.gate import Call, audited
from browserlab.controller.permission import permit
from browserlab.controller.tab_state import TabState
from browserlab.errors import (
    BrowserGoneError,
    DeadlineError,
    DeniedError,
    InvalidArgumentError,
    NotConnectedError,
    NotFoundError,
)
from browserlab.guard.policy import is_bound
from browserlab.known_secrets import scrub
from browserlab.loop import on_core
from browserlab.page.targets import join_page

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.api.tab import Tab
    from browserlab.controller.lab_state import LabState

TAB_ID = re.compile(r"([a-z]+\d*):(\d{1,10})")
STEPS = (
    "In Chrome or Edge, open chrome://extensions and turn on Developer mode.",
    'Press "Load unpacked", and choose the folder.',
    'Open the popup of browserlab, paste the code, and press "Connect".',
    'On a site that it may read, press "Allow this site".',
)


@dataclass(frozen=True)
class Invitation:
    folder: Path
    pairing_code: str = field(repr=False)
    port: int


class AsyncExtension:
    def __init__(self, lab: "LabState") -> None:
        self.bridge = Bridge(lab.home)
        self._lab = lab

    def resolved(self, name: str) -> str:
        """What "user" means does not depend on which browsers happen to be running."""
        name = str(name).strip().lower()
        if name == "user":
            paired = [each.name for each in self.bridge.pairings.all()]
            usual = "user:chrome" if "user:chrome" in paired or not paired else paired[0]
            chosen = self._lab.settings.current().user_browser
            return f"user:{chosen}" if chosen else usual
        if not re.fullmatch(r"user:[a-z]+\d*", name):
            raise InvalidArgumentError(f'browser={name!r} is unknown. Use "lab", "user", "user:chrome" or "user:edge".')
        return name

    async def invite(self) -> Invitation:
        """For the person alone."""
        folder = await self.start()
        return Invitation(folder, self.bridge.pairing_code(), self.bridge.port or 0)

    async def start(self) -> Path:
        if self._lab.is_closed:
            raise BrowserGoneError("this Lab is closed. Make a new Lab, or use bl.default_lab().")
        return await self.bridge.start(self._lab.settings.current().bridge_port)

    async def reach(self, name: str) -> EverydayBrowser:
        name = self.resolved(name)
        if not self.bridge.port:
            if not self.bridge.pairings.all():
                words = "the bridge to your everyday browser is off. lab.extension.setup() starts it."
                raise NotConnectedError(words, "bridge_off")
            await self.start()
        return await self.bridge.browser(name, self._lab.settings.current().timeout)

    async def listed(self, browser: str) -> list[Json]:
        """The one that was looked at last comes last."""
        reached = await self.reach(browser)
        rows = []
        for each in (await self.ask(reached, "Browserlab.listTabs"))["tabs"]:
            allowed = "url" in each and self._lab.boundary.tells_of(each["url"])
            shown = {name: scrub(each[name]) if allowed else None for name in ("url", "title")}
            rows.append(
                {"id": f"{reached.name[5:]}:{each['id']}", "allowed": allowed, "active": each["active"]} | shown
            )
        return rows

    async def ask(self, browser: EverydayBrowser, method: str, params: Json | None = None) -> Json:
        try:
            async with asyncio.timeout(self._lab.settings.current().timeout):
                return await browser.connection.root.send(method, params)
        except TimeoutError:
            raise DeadlineError(f"{browser.name} does not answer. Look whether it has hung.") from None

    async def join(self, which: str) -> TabState:
        with audited(self._lab, call := Call("use_tab", {"tab": which}, verb="use the tab")):
            if not (parts := TAB_ID.fullmatch(str(which))):
                raise InvalidArgumentError('that is no id from lab.extension.tabs(), such as "chrome:12".')
            browser = await self.reach(f"user:{parts[1]}")
            call.browser = browser.name
            if is_bound():
                row = next((each for each in await self.listed(browser.name) if each["id"] == which), None)
                if row and not row["allowed"]:
                    raise DeniedError("its site is not allowed, by the extension's popup or by the policy.")
            joining = self.ask(browser, "Browserlab.useTab", {"tabId": int(parts[2])})
            page = await join_page(browser, self._lab.settings.current(), joining)
            tab = self._lab.tabs.get(page) or self._lab.adopt(page)
            tab.is_agents = False
            self._lab.activate(tab)
            return tab

    @on_core
    async def browsers(self) -> list[str]:
        """The names of the connected browsers, as `browser=` takes them.

        >>> lab.extension.browsers()
        """
        if not self.bridge.port and self.bridge.pairings.all():
            with contextlib.suppress(NotConnectedError):
                await self.reach("user")
        return list(self.bridge.browsers)

    @on_core
    async def tabs(self, *, browser: str = "user") -> "pd.DataFrame":
        """All of its tabs. One whose site is not allowed shows neither address nor title.

        >>> lab.extension.use(lab.extension.tabs().query("allowed").id.iloc[0])
        """
        import pandas as pd

        with audited(self._lab, Call("list_tabs", {"browser": browser}, verb="list the tabs")):
            return pd.DataFrame(await self.listed(browser), columns=["id", "allowed", "active", "url", "title"])

    @on_core
    async def use(self, which: str | None = None, *, browser: str = "user") -> "Tab":
        """A tab that is open already: by its id in `tabs()`, or else the allowed one that was looked at last.

        >>> lab.extension.use().table()
        """
        if which is None and not (allowed := [each["id"] for each in await self.listed(browser) if each["allowed"]]):
            raise NotFoundError('no open tab has an allowed site. Press "Allow this site" in the extension\'s popup.')
        return (await self.join(allowed[-1] if which is None else which)).public

    @on_core
    async def revoke(self, browser: str | None = None) -> None:
        """Forget the pairing with one browser, or with all.

        >>> lab.extension.revoke("user:edge")
        """
        call = Call("unpair", {"browser": browser}, verb="revoke the pairing", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            name, paired = browser and self.resolved(browser), [] if browser is None else self.bridge.pairings.all()
            if name and name not in [each.name for each in paired]:
                raise NotFoundError(
                    f"{name} is not paired. These are: {', '.join(each.name for each in paired) or 'none'}."
                )
            await self.bridge.revoke(name)
