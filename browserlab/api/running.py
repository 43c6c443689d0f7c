"""A Lab's ways to run workflows. Their package is loaded on first use."""

import asyncio
import datetime as dt
import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from browserlab.controller.lab import LabOperations
from browserlab.files import FilePath
from browserlab.loop import on_core

if TYPE_CHECKING:
    from browserlab.api.tab import Tab
    from browserlab.workflows.operations import AsyncWorkflows
    from browserlab.workflows.run import Run
    from browserlab.workflows.runner import InDoubt
    from browserlab.workflows.schedules import Schedule
    from browserlab.workflows.state import Given


class Running(LabOperations):
    @on_core
    async def run(
        self,
        workflow: "Given",
        params: Mapping[str, Any] | None = None,
        *,
        rows: Any = None,
        tab: "Tab | None" = None,
        browser: str = "lab",
        try_first: bool = False,
        background: bool = False,
        progress: bool = True,
    ) -> "Run":
        """Run a workflow, its file, or a saved one by name. The policy binds it. A failure is in the result.

        rows        a DataFrame, a list of dicts, or a CSV or Excel file: it runs for each, with columns as parameters
        tab         where to run it; by default in a tab of its own, in `browser`
        try_first   run one row, then ask whether to go on
        background  return at once; its questions appear in `lab.workflows`

        >>> lab.run("add-customer", params={"site": "https://example.com"}, rows="customers.csv").to_frame()
        """
        workflows = await self._workflows()
        from browserlab.workflows.runner import Options

        options = Options(try_first=try_first, progress=progress)
        return await workflows.run(
            workflow, params, rows, tab, browser, options, asks=workflows._state.panel if background else None
        )

    @on_core
    async def resume(
        self,
        run: "Run | str",
        *,
        in_doubt: "InDoubt" = "ask",
        params: Mapping[str, Any] | None = None,
        rows: Any = None,
        tab: "Tab | None" = None,
        background: bool = False,
        progress: bool = True,
    ) -> "Run":
        """Go on with a run, by its id. No row that is done, skipped or denied runs again.

        A row that may have written is settled by the workflow's `done_if`, or else by `in_doubt`: "ask", "skip" or
        "retry". `rows` corrects those that are left: pass all of the run's, or some of `run.to_frame()`. Secret values,
        which a run's file does not keep, are given again in `params` or `rows`.

        >>> lab.resume(run.id, in_doubt="skip")
        """
        workflows = await self._workflows()
        from browserlab.workflows.runner import Options

        return await workflows.resume(
            run,
            params,
            rows,
            tab,
            Options(in_doubt, progress=progress),
            asks=workflows._state.panel if background else None,
        )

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

        It replaces the schedule of the same `name`, which is by default the workflow's.

        >>> lab.schedule("check-stock", {"site": "https://example.com"}, cron="0 9 * * 1-5")
        """
        workflows = await self._workflows()
        from browserlab.workflows.schedules import Schedule

        wanted = Schedule(name or "", "", None, cron, timezone, params or {}, rows)  # type: ignore[arg-type]
        return await workflows.schedule(workflow, every, wanted)

    async def _workflows(self) -> "AsyncWorkflows":
        operations = await asyncio.to_thread(importlib.import_module, "browserlab.workflows.operations")
        return operations.AsyncWorkflows(self._lab)  # type: ignore[no-any-return]

    async def _keep_schedules(self) -> None:
        (await self._workflows())._state.keep_time()
