"""A Lab's methods, as coroutines. Workflows are loaded on first use."""

import asyncio
import datetime as dt
import importlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from browserlab import stored
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.controller.asking import ask_for_text, ask_for_yes
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.permission import check_access
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.extract.engines import Choice
from browserlab.files import FilePath
from browserlab.lab.mapping.methods import MappingMethods
from browserlab.lab.timeline import Timeline, timeline_frame
from browserlab.loop import on_core, spawn
from browserlab.page.navigation import LoadState
from browserlab.tab.navigation import Address
from browserlab.tab.opening import open_tab
from browserlab.tab.outcome import public_tab
from browserlab.tab.search import search_web
from browserlab.tab.tab import Tab

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.workflows.lab_workflows import AsyncWorkflows
    from browserlab.workflows.run import Run
    from browserlab.workflows.running.runner import InDoubt
    from browserlab.workflows.state import Given
    from browserlab.workflows.storage.schedules import Schedule


class AsyncLab(MappingMethods):
    """A Lab's methods, to be awaited from any event loop.

    >>> tab = await lab.aio.open("example.com")
    """

    @on_core
    async def open(
        self,
        url: Address = "about:blank",
        *,
        name: str | None = None,
        session: str | None = None,
        browser: str = "lab",
        wait_until: LoadState | None = None,
        timeout: float | None = None,
    ) -> Tab:
        """Open an address in a tab. The browser starts when needed.

        Args:
            url: An address as you would type it, or a file's path.
            name: The tab to reuse or to make. Without a name the tab is always new.
            session: A name. Its tabs share cookies and storage with each other, and with no other tab.
            browser: "lab", or "user", "user:chrome" or "user:edge" for your own; see `lab.extension`.
            wait_until: "commit", "domcontentloaded" or "load".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            LaunchError: No browser could be started.
            NotConnectedError: Your own browser cannot be reached.
            NavigationError: The page did not load.
            UnsupportedError: A session was asked for in your own browser.

        >>> tab = lab.open("example.com")
        >>> ann, bob = lab.open("example.com", session="ann"), lab.open("example.com", session="bob")
        """
        tab = await open_tab(
            self._lab, url, name=name, session=session, browser=browser, wait_until=wait_until, timeout=timeout
        )
        return public_tab(tab)

    @on_core
    async def tabs(self) -> list[Tab]:
        """The open tabs, popups included, oldest first.

        >>> lab.tabs()[-1]
        """
        return [public_tab(tab) for tab in self._lab.tabs.values()]

    @on_core
    async def tab(self, which: str) -> Tab:
        """The open tab with that id or name.

        Args:
            which: An id such as "t2", or a name.

        Raises:
            NotFoundError: No open tab has it.
            InvalidArgumentError: Tabs of several sessions have that name.

        >>> lab.tab("t2").activate()
        """
        tabs = list(self._lab.tabs.values())
        if found := [tab for tab in tabs if which == tab.id] or [tab for tab in tabs if which and which == tab.name]:
            found = [tab for tab in found if tab.session == self._lab.session_for()] or found
            if len(found) > 1:
                listed = ", ".join(f"{tab.id} (session {tab.session!r})" for tab in found)
                raise InvalidArgumentError(f"several tabs are named {which!r}. Pass the id of one: {listed}.")
            return public_tab(found[0])
        listed = ", ".join(f"{tab.id} ({tab.name})" if tab.name else tab.id for tab in tabs)
        raise NotFoundError(f"no open tab is {which!r}. {f'There are {listed}' if tabs else 'Open one with lab.open'}.")

    @on_core
    async def sessions(self) -> list[str]:
        """The names of the open sessions. A session stays open when its last tab closes.

        >>> lab.sessions()
        """
        return self._lab.sessions.names()

    @on_core
    async def close_session(self, name: str) -> None:
        """Close a session's tabs, and drop its cookies and storage. Its name can then start a new one.

        Args:
            name: The name that `open` was given as `session`.

        Raises:
            NotFoundError: No session has that name.

        >>> lab.close_session("ann")
        """
        async with gate(self._lab, Call("close_session", {"name": name})):
            await self._lab.close_session(name)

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

        Args:
            query: The words to search for.
            engine: "bing", "duckduckgo", "baidu", one from the settings or a `bl.Engine`; or several, to try in turn.
            limit: The most results to take.
            timeout: Seconds to wait for each engine.

        Raises:
            NoRowsError: No engine gave results.

        >>> lab.search("loose leaf tea", limit=5)
        """
        return await search_web(self._lab, query, engine, limit, timeout)

    @on_core
    async def run(
        self,
        workflow: "Given",
        params: Mapping[str, Any] | None = None,
        *,
        rows: Any = None,
        tab: Tab | None = None,
        browser: str = "lab",
        try_first: bool = False,
        background: bool = False,
        progress: bool = True,
    ) -> "Run":
        """Run a workflow. The policy binds it. A step that fails is reported in the result, and not raised.

        Args:
            workflow: A workflow, its file, or the name of a saved one.
            params: The parameters' values, by name.
            rows: A DataFrame, a list of dicts, or a CSV or Excel file. It runs for each, with columns as parameters.
            tab: Where to run it; by default in a tab of its own.
            browser: The browser in which that tab of its own opens.
            try_first: Run one row, then ask whether to go on.
            background: Return at once. Its questions appear in `lab.workflows`.
            progress: Show a progress bar.

        Raises:
            NotFoundError: No saved workflow has that name.
            InvalidArgumentError: The workflow is not valid, or the parameters do not fit it.

        >>> lab.run("add-customer", params={"site": "https://example.com"}, rows="customers.csv").to_frame()
        """
        workflows = await self._workflows()
        from browserlab.workflows.running.runner import Options

        options = Options(try_first=try_first, progress=progress)
        panel = workflows._state.panel if background else None
        return await workflows.run(workflow, params, rows, tab, browser, options, asks=panel)

    @on_core
    async def resume(
        self,
        run: "Run | str",
        *,
        in_doubt: "InDoubt" = "ask",
        params: Mapping[str, Any] | None = None,
        rows: Any = None,
        tab: Tab | None = None,
        background: bool = False,
        progress: bool = True,
    ) -> "Run":
        """Go on with a run. No row that is done, skipped or denied runs again.

        A run's file keeps no secret values, so give those again in `params` or `rows`.

        Args:
            run: The run, or its id.
            in_doubt: "ask", "skip" or "retry", for a row that may have written, unless `done_if` settles it.
            params: The parameters' values, by name.
            rows: Corrections of the rows that are left: all of the run's, or some of `run.to_frame()`.
            tab: Where to run it; by default in a tab of its own.
            background: Return at once. Its questions appear in `lab.workflows`.
            progress: Show a progress bar.

        Raises:
            NotFoundError: No run has that id.

        >>> lab.resume(run.id, in_doubt="skip")
        """
        workflows = await self._workflows()
        from browserlab.workflows.running.runner import Options

        panel = workflows._state.panel if background else None
        return await workflows.resume(run, params, rows, tab, Options(in_doubt, progress=progress), asks=panel)

    @on_core
    async def schedule(
        self,
        workflow: "Given",
        params: Mapping[str, Any] | None = None,
        *,
        every: float | str | dt.timedelta | None = None,
        cron: str | None = None,
        timezone: str | None = None,
        rows: FilePath | None = None,
        name: str | None = None,
    ) -> "Schedule":
        """Save a workflow, and have it run by interval or by cron while any Lab on this state folder is open.

        Args:
            workflow: A workflow, its file, or the name of a saved one.
            params: The parameters' values, by name.
            every: The interval: seconds, a timedelta, or text such as "15m".
            cron: A cron expression, in place of `every`.
            timezone: The time zone of `cron`.
            rows: A CSV or Excel file, for each of whose rows it runs.
            name: The schedule to make or replace; by default the workflow's name.

        Raises:
            InvalidArgumentError: Neither or both of `every` and `cron` are given.

        >>> lab.schedule("check-stock", {"site": "https://example.com"}, cron="0 9 * * 1-5")
        """
        workflows = await self._workflows()
        from browserlab.workflows.storage.schedules import Schedule

        wanted = Schedule(name or "", "", None, cron, timezone, params or {}, rows)  # type: ignore[arg-type]
        return await workflows.schedule(workflow, every, wanted)

    @on_core
    async def confirm(self, question: str, *, timeout: float | None = None) -> bool:
        """Ask the person at the notebook for a yes. Anything else, silence too, is False.

        Args:
            question: What to ask.
            timeout: Seconds to wait, in place of the Lab's `answer_timeout`.

        >>> if lab.confirm("Send all 40 invoices?"): ...
        """
        return await ask_for_yes(self._lab, question, timeout)

    @on_core
    async def ask(self, question: str, *, timeout: float | None = None) -> str:
        """Ask the person at the notebook for a typed answer, which is not logged.

        Args:
            question: What to ask.
            timeout: Seconds to wait, in place of the Lab's `answer_timeout`.

        Raises:
            DeniedError: No answer was given.

        >>> code = lab.ask("The code from the text message?")
        """
        return await ask_for_text(self._lab, question, timeout)

    @on_core
    async def timeline(self) -> "pd.DataFrame":
        """This Lab's actions, each followed by the console messages, requests and device reports that came after it.

        >>> lab.timeline().query("action == 'click'")
        """
        return await asyncio.to_thread(timeline_frame, self._lab.feature(Timeline).rows())

    @on_core
    async def clear_stored(self, *kinds: str) -> None:
        """Delete all stored files of some kinds.

        Args:
            *kinds: Any of "screenshots", "downloads", "uploads", "annotations", "chats", "runs" and "traces".

        >>> lab.clear_stored("screenshots", "downloads")
        """
        call = Call("clear_stored", {"kinds": kinds})
        async with gate(self._lab, call):
            await asyncio.to_thread(stored.clear, self._lab.home, kinds)
        await self._lab.feature(AsyncAnnotations).refresh()

    @on_core
    async def close(self) -> None:
        """Close the tabs and the browser.

        A browser that was joined with `connect=` keeps running, and your own browser keeps its tabs too.

        >>> lab.close()
        """
        check_access(self._lab, Call("close_lab"))
        await asyncio.shield(spawn(self._lab.close()))

    async def _workflows(self) -> "AsyncWorkflows":
        loaded = await asyncio.to_thread(importlib.import_module, "browserlab.workflows.lab_workflows")
        return loaded.AsyncWorkflows(self._lab)  # type: ignore[no-any-return]

    async def _keep_schedules(self) -> None:
        (await self._workflows())._state.keep_time()
