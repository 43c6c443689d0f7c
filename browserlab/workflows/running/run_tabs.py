"""The tabs that a run works in."""

import contextlib
from pathlib import Path
from typing import Any

from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.tab_state import TabState
from browserlab.deadline import Deadline
from browserlab.errors import BrowserlabError, InputError, InvalidArgumentError, NotFoundError
from browserlab.extract.failures import sign_in_wall
from browserlab.interact.frame_owners import focused
from browserlab.interact.locate import node_of
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.page import Page
from browserlab.tab.outcome import Outcome, open_dialog
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.workflow import Workflow
from browserlab.workflows.writes.requests import is_sign_out
from browserlab.workflows.writes.watcher import current_view

_QUIET_SECONDS, _SETTLING_SECONDS = 0.05, 5
_ASKING_SECONDS = 2


class RunTabs:
    """Tab 1 is the run's own tab. Popups get the next numbers, in the order that they open during a row."""

    def __init__(self, tab: TabState, folder: Path, subflows: dict[str, Workflow], *, guards_site: bool) -> None:
        self.lab, self.folder, self.subflows, self.guards_site = tab.lab, folder, subflows, guards_site
        self.first = self.current = tab
        self.origins: list[str] = []
        self.is_unsettled = False
        """Whether there has been input since the page's requests were last waited for."""
        self.last_login: str | None = None
        """The name of the stored login that was last filled in."""
        self.asked_logins: set[str] = set()
        """The logins whose passwords a person has typed for this run."""
        self._tabs = [tab]
        self._stops = [tab.page.popup_opened.connect(self._opened)]

    async def goto(self, url: str, timeout: float | None) -> Outcome:
        await self.settle()
        return await AsyncTab(self.current).goto(url, timeout=timeout)

    async def settle(self) -> None:
        """Wait for the page's requests. Leaving it would cut off one that the last click has begun."""
        if self.is_unsettled and not self.current.page.is_closed:
            with contextlib.suppress(BrowserlabError):
                await AsyncTab(self.current).wait(
                    network_idle=_QUIET_SECONDS, required=False, timeout=_SETTLING_SECONDS
                )
        self.is_unsettled = False

    async def validation_error(self) -> InputError | None:
        """The error, if the browser's validation has just blocked a form. The browser focuses the invalid field."""
        with contextlib.suppress(BrowserlabError, TimeoutError):
            async with Deadline(_ASKING_SECONDS, step=_ASKING_SECONDS):
                frame, field = await focused(self.current.page)
                if field and field["objection"] and (node := await node_of(self.current.refs, frame, field["id"])):
                    # The browser's words may quote the value.
                    reason = "" if is_confidential(field) else f": {field['objection'][:200]!r}"
                    words = (
                        f"the form was not sent, as {node.element.description} is invalid{reason}. Correct its value."
                    )
                    return InputError(words)
        return None

    async def shows_sign_in(self) -> bool:
        view = await current_view(self.current.page)
        return bool(view and view.is_sign_in)

    async def is_sent_to_sign_in(self, asked_for: str) -> bool:
        with contextlib.suppress(BrowserlabError, DocumentGone, TimeoutError):
            async with Deadline(_ASKING_SECONDS, step=_ASKING_SECONDS):
                is_wall = not is_sign_out(asked_for) and await sign_in_wall(self.current.page, asked_for)
                return bool(is_wall) and await self.shows_sign_in()
        return False

    async def switch(self, number: Any, timeout: float | None) -> None:
        if not (str(number).isdecimal() and int(number) > 0):
            raise InvalidArgumentError(f"{number!r:.40} is no tab's number. The first is 1, and popups follow.")
        page, number = self._tabs[0].page, int(number)
        if not await page.until(lambda: len(self._tabs) >= number, at_most=timeout or page.settings.timeout):
            raise NotFoundError(f"no tab {number} has opened. Check the step before.")
        self.current = self._tabs[number - 1]
        self.lab.activate(self.current)

    async def next_row(self) -> None:
        """A row begins in tab 1, without what the one before left open."""
        first, *popups = self._tabs
        self.current, self._tabs = first, [first]
        for each in popups:
            await AsyncTab(each).close()
        if dialog := open_dialog(first):
            await dialog.aio.dismiss()

    def close(self) -> None:
        for stop in self._stops:
            stop()

    def _opened(self, page: Page) -> None:
        if tab := self.lab.tabs.get(page):
            self._tabs.append(tab)
            self._stops.append(page.popup_opened.connect(self._opened))
            self._tabs[0].page.notify()
