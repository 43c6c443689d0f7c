"""What a set of tools remembers between calls: which are on, its tab and its tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError, NotFoundError, TabClosedError
from browserlab.tab.opening import open_tab
from browserlab.tab.tab import AsyncTab

if TYPE_CHECKING:
    import pandas as pd


class ToolSession:
    def __init__(self, lab: LabState, tools: Iterable[str], browser_session: str | None = None) -> None:
        self.lab = lab
        self.browser_session = browser_session
        """The Lab's session to which the tools are confined, if any."""
        self.tools = list(tools)
        """The names of the tools that are on."""
        self.shows_advanced = False
        """Whether their schemas have the advanced parameters."""
        self.frames: dict[str, pd.DataFrame] = {}
        self.caveats: dict[str, list[str]] = {}
        """By a table's name, why it may not have all the rows or the true ones."""
        self.used: list[TabState] = []
        """The tabs that the tools have used, with the most recent at the end."""

    def use(self, tab: TabState) -> TabState:
        self.used = [*(each for each in self.used if each is not tab and not each.page.is_closed), tab]
        if self.lab.recent[-1:] != [tab] and not tab.page.is_closed:
            self.lab.activate(tab)
        return tab

    def find(self, name: str | None, browser: str | None) -> TabState | None:
        """The tab that a call means. The last used one is given even if it has closed, never another in its place."""
        browser = browser and self.lab.browsers.full_name(browser)
        tabs = [each for each in self.lab.reachable_tabs() if browser in (None, each.browser_name)]
        if name is None:
            own = [each.latest for each in self.used if browser in (None, each.browser_name)]
            return next(reversed(own or tabs), None)
        if found := [each for each in tabs if each.id == name] or [each for each in tabs if each.name == name]:
            return found[0]
        listed = ", ".join(each.id for each in tabs)
        raise NotFoundError(f"no open tab is {name!r}. {f'There are {listed}' if tabs else 'Call browser_open'}.")

    def leave(self, closed: TabState) -> str:
        """Go back from a closed tab, to its opener if it has one, and say so."""
        self.used = [each for each in self.used if each is not closed]
        opener = closed.page.opener and self.lab.tabs.get(closed.page.opener)
        now = self.use(opener) if opener else self.find(None, None)
        return f"The tab in use is now {now.id}." if now else "No tab is open."

    async def open(self, url: str, browser: str | None) -> TabState:
        """By default in the browser and the session of the tab in use."""
        browser = browser or (self.used[-1].browser_name if self.used else "lab")
        session = self.used[-1].session if self.used and browser == "lab" else None
        return self.use(await open_tab(self.lab, url, session=session, browser=browser))

    def keep(self, frame: "pd.DataFrame") -> str:
        self.frames[name := f"table{len(self.frames) + 1}"] = frame
        return name


@dataclass
class ToolCall:
    """The session, the browser and the tab of one tool call."""

    session: ToolSession
    browser: str | None
    chosen: TabState | None

    @property
    def lab(self) -> LabState:
        return self.session.lab

    @property
    def state(self) -> TabState:
        if self.chosen is None:
            raise InvalidArgumentError("no tab is open. Call browser_open.")
        return self.chosen

    @property
    def tab(self) -> AsyncTab:
        return AsyncTab(self.state)

    async def ready(self, *, acts: bool) -> str | None:
        """Make sure that there is an open tab. If one had to be opened, return a note that says so."""
        if self.chosen is None and self.browser not in (None, "lab"):
            await self.lab.browsers.users(self.browser)
            raise InvalidArgumentError("say which tab. browser_tabs with the same browser lists them.")
        if self.chosen is None:
            self.chosen = await self.session.open("about:blank", self.browser)
            return "The tab is blank. Call browser_navigate."
        if not self.chosen.was_released:
            if self.chosen.page.is_closed and self.chosen.page.opener in self.lab.tabs:
                raise TabClosedError(f"the popup has closed, so nothing was done. {self.session.leave(self.chosen)}")
            return None
        self.session.use(self.chosen)
        self.chosen = await self.session.open(self.chosen.page.url, self.chosen.browser_name)
        words = f"the tab was closed while idle, and its page is open afresh in {self.chosen.id}."
        if acts:
            raise TabClosedError(f"{words} Nothing was done: take a snapshot first.")
        return words.capitalize()
