"""The operations of a Lab, as coroutines."""

import asyncio
import collections
import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from browserlab import stored
from browserlab.controller.gate import READ, STEER, Call, audited
from browserlab.controller.lab_state import LabState
from browserlab.controller.operations.navigating import Address, check_destination
from browserlab.controller.permission import permit
from browserlab.controller.questions import Question, ask, refusal
from browserlab.controller.searching import search
from browserlab.controller.tab_state import TabState
from browserlab.controller.timeline import timeline_frame
from browserlab.deadline import seconds_of
from browserlab.errors import BrowserlabError, DeniedError, InvalidArgumentError, NotFoundError
from browserlab.extract.batches import check_count
from browserlab.extract.engines import Choice, resolve
from browserlab.loop import on_core, spawn
from browserlab.page.navigation import LoadState

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.api.tab import Tab

_CLOSING_SECONDS = 3


async def _discard(tab: TabState) -> None:
    """Close a tab that the caller never gets. The closing goes on if it is slow, or the call is interrupted."""
    await asyncio.wait([spawn(tab.page.close())], timeout=_CLOSING_SECONDS)


class LabOperations:
    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._naming: dict[str, asyncio.Lock] = collections.defaultdict(asyncio.Lock)

    @on_core
    async def open(
        self,
        url: Address = "about:blank",
        *,
        name: str | None = None,
        browser: str = "lab",
        wait_until: LoadState | None = None,
        timeout: float | None = None,
    ) -> "Tab":
        """Open an address in a new tab or, with a `name`, in the tab of that name. The browser starts when needed.

        `browser="user"`, "user:chrome" or "user:edge" is your everyday browser; see `lab.extension`.

        >>> tab = lab.open("example.com")
        """
        async with contextlib.nullcontext() if name is None else self._naming[name]:
            tab = await self._named_tab(name, self._lab.browser_named(browser))
            fresh = tab is None
            if tab is None:
                tab = await self._new_tab(url, name, browser, wait_until)
                self._lab.warn_of_many_tabs()
            elif dialog := tab.public.dialog:
                await dialog.aio.dismiss(timeout=timeout)  # Re-running a cell starts over.
            try:
                if not (fresh and url == "about:blank"):
                    await tab.public.aio.goto(url, wait_until=wait_until, timeout=timeout)
            except (BrowserlabError, asyncio.CancelledError):
                if name is None:  # The caller never gets hold of it.
                    await _discard(tab)
                raise
            self._lab.activate(tab)
            return tab.public

    @on_core
    async def tabs(self) -> list["Tab"]:
        """The open tabs, popups included, oldest first.

        >>> lab.tabs()[-1]
        """
        return [tab.public for tab in self._lab.tabs.values()]

    @on_core
    async def tab(self, which: str) -> "Tab":
        """The open tab with that id or name.

        >>> lab.tab("t2").activate()
        """
        tabs = list(self._lab.tabs.values())
        if found := [tab for tab in tabs if which == tab.id] or [tab for tab in tabs if which and which == tab.name]:
            return found[0].public
        listed = ", ".join(f"{tab.id} ({tab.name})" if tab.name else tab.id for tab in tabs)
        raise NotFoundError(f"no open tab is {which!r}. {f'There are {listed}' if tabs else 'Open one with lab.open'}.")

    @on_core
    async def search(
        self,
        query: str,
        *,
        engine: Choice | Sequence[Choice] | None = None,
        limit: int | None = None,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """The first page of a web search: title, url, text, and whether the url is still the engine's `redirect`.

        `engine` is "bing", "duckduckgo", "baidu", one from the settings or a `bl.Engine`; or several, to try in turn.

        >>> lab.search("loose leaf tea", limit=5)
        """
        settings = self._lab.settings.current()
        with audited(self._lab, Call("search", {"query": query}, READ, verb="search")):
            if not (isinstance(query, str) and query.strip()):
                raise InvalidArgumentError("the query is empty. Pass the words to search for.")
            check_count("limit", limit)
            choices = engine or settings.search_order
            listed = choices if isinstance(choices, Sequence) and not isinstance(choices, str) else [choices]
            engines = [resolve(choice, settings.search_engines) for choice in listed]
            tab = await self._new_tab("about:blank", None, "lab", None)
            try:
                return await search(tab, query, engines, limit, timeout)
            finally:
                await _discard(tab)

    @on_core
    async def confirm(self, question: str, *, timeout: float | None = None) -> bool:
        """Ask the person at the notebook for a yes. Anything else, silence too, is False.

        >>> if lab.confirm("Send all 40 invoices?"): ...
        """
        return (await self._ask("confirm", Question(str(question)), timeout)).verdict == "approved"

    @on_core
    async def ask(self, question: str, *, timeout: float | None = None) -> str:
        """Ask the person at the notebook for a typed answer, which is not logged. Without one it is DeniedError.

        >>> code = lab.ask("The code from the text message?")
        """
        return (await self._ask("ask", Question(str(question), wants_text=True), timeout)).answer or ""

    @on_core
    async def timeline(self) -> "pd.DataFrame":
        """This Lab's actions, each followed by the console messages, requests and device reports that came after it.

        >>> lab.timeline().query("action == 'click'")
        """
        return await asyncio.to_thread(timeline_frame, self._lab.timeline.rows())

    @on_core
    async def clear_stored(self, *kinds: str) -> None:
        """Delete all stored "screenshots", "downloads", "uploads", "annotations", "chats" or "runs".

        >>> lab.clear_stored("screenshots", "downloads")
        """
        call = Call("clear_stored", {"kinds": kinds}, verb="clear them", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            await asyncio.to_thread(stored.clear, self._lab.home, kinds)
        await self._lab.annotations.refresh()

    @on_core
    async def close(self) -> None:
        """Close the tabs and the browser.

        A browser that was joined with `connect=` keeps running, and your everyday one keeps its tabs too.

        >>> lab.close()
        """
        await asyncio.shield(spawn(self._lab.close()))

    async def _ask(self, action: str, question: Question, timeout: float | None) -> Question:
        call = Call(action, {"question": question.text}, verb="get an answer")
        with audited(self._lab, call):
            question.seconds = seconds_of(timeout, self._lab.settings.current().answer_timeout)
            call.arguments["verdict"] = (await ask(self._lab.front_end, question)).verdict
            if question.wants_text and question.verdict != "answered":
                raise DeniedError("it was declined." if question.verdict == "denied" else refusal(question))
        return question

    async def _named_tab(self, name: str | None, browser: str) -> TabState | None:
        tab = next((tab for tab in self._lab.tabs.values() if name is not None and tab.name == name), None)
        if tab and tab.browser_name != browser:
            tab.name = None
            return None
        if tab and browser == "lab" and tab.page.browser.options != self._lab.launch_options():
            await tab.public.aio.close()
            return None
        return tab

    async def _new_tab(self, url: Address, name: str | None, browser: str, wait_until: LoadState | None) -> TabState:
        call = Call("open", {"url": url, "name": name}, STEER, verb="open a tab")
        with audited(self._lab, call):
            destination = check_destination(url, wait_until)
            call.browser = browser = self._lab.browser_named(browser)
            self._lab.audit.ensure_writable()
            await permit(self._lab, call, destination)
            if browser != "lab":  # Or a tab would flash by in the user's window.
                extension = self._lab.extension
                await extension.ask(await extension.reach(browser), "Browserlab.checkSite", {"url": destination})
            tab = await self._lab.new_tab(browser)
            tab.name = name
            call.arguments["tab"] = tab.id
            return tab
