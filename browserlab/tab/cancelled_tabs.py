"""The tabs that Cancel on the browser's debugging bar has cut off. Resume in the extension brings them back."""

import asyncio

from browserlab.browsers.bridge import UsersBrowser
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, TabClosedError
from browserlab.loop import spawn_for_lab
from browserlab.page.targets import join_page


class CancelledTabs:
    """The browser ends a tab's session at Cancel. So the tab is joined anew, and its old state names the new one."""

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._waiting: list[TabState] = []
        self._order: list[TabState] = []
        """`lab.recent` as it was at Cancel."""
        self._rejoining: asyncio.Task[None] | None = None
        lab.browsers.bridge.connected.connect(self._follow)

    async def settled(self) -> None:
        """Wait for the tabs that are on their way back."""
        if self._rejoining and not self._rejoining.done():
            await asyncio.wait([self._rejoining])

    def _follow(self, browser: UsersBrowser) -> None:
        root = browser.connection.root
        root.on("Browserlab.cancelled", lambda event: self._note(browser, event["targetId"]))
        root.on("Browserlab.resumed", lambda _: self._resume(browser))
        browser.connection.closed.connect(lambda _: self._give_up(browser))

    def _note(self, browser: UsersBrowser, target_id: str) -> None:
        if not self._waiting:
            self._order = list(self._lab.recent)
        self._waiting += [
            tab for tab in self._lab.recent if tab.page.browser is browser and tab.page.target_id == target_id
        ]

    def _take_waiting(self, browser: UsersBrowser) -> list[TabState]:
        own = [tab for tab in self._waiting if tab.page.browser is browser]
        self._waiting = [tab for tab in self._waiting if tab not in own]
        return own

    def _give_up(self, browser: UsersBrowser) -> None:
        for tab in self._take_waiting(browser):
            tab.page.session.end_fault = browser.connection.root.end_fault

    def _resume(self, browser: UsersBrowser) -> None:
        if tabs := self._take_waiting(browser):
            self._rejoining = spawn_for_lab(self._rejoin_all(browser, tabs))
            for tab in tabs:
                tab.rejoining = self._rejoining

    async def _rejoin_all(self, browser: UsersBrowser, tabs: list[TabState]) -> None:
        lab = self._lab
        is_unchanged = lab.recent == [tab for tab in self._order if not tab.page.is_closed]
        was_active = (self._order if is_unchanged else lab.recent)[-1:]
        await asyncio.gather(*(self._rejoin(browser, tab) for tab in tabs))
        if was_active and was_active[0].latest in lab.recent:
            lab.activate(was_active[0].latest)

    async def _rejoin(self, browser: UsersBrowser, tab: TabState) -> None:
        lab, settings = self._lab, self._lab.settings.current()
        try:
            async with gate(lab, Call("use_tab", {"tab": tab.id}, browser=browser.name)):
                joining = browser.rejoin_tab(tab.page.target_id, settings.timeout)
                lab.adopt(await join_page(browser, settings, joining), in_place_of=tab)
        except BrowserlabError as error:
            words = f"the tab did not come back after Resume: {error.args[0]} lab.extension.use() takes a tab again."
            tab.page.session.end_fault = lambda: TabClosedError(words)
