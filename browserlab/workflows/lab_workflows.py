"""`lab.workflows`, and running and scheduling."""

import asyncio
import contextlib
import dataclasses
import datetime as dt
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from browserlab import marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import FrontEnd, Panel
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.files import FilePath
from browserlab.guard.policy import policy_applies
from browserlab.loop import on_core
from browserlab.workflows.run import Run
from browserlab.workflows.running.runner import InDoubt, Options
from browserlab.workflows.state import Given, PlannedRun, WorkflowState
from browserlab.workflows.storage.journal import run_ids
from browserlab.workflows.storage.names import name_key
from browserlab.workflows.storage.schedules import Schedule, seconds_in
from browserlab.workflows.workflow import Workflow, template_names

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.tab.tab import Tab


class AsyncWorkflows:
    """`lab.workflows`, to be awaited.

    >>> await lab.workflows.aio.list()
    """

    def __init__(self, lab: LabState) -> None:
        self._lab, self._state = lab, lab.feature(WorkflowState)

    @contextlib.asynccontextmanager
    async def _changing(self, action: str, **arguments: Any) -> AsyncIterator[Call]:
        """A call through the gate, after which the panel shows what it has changed."""
        async with gate(self._lab, Call(action, arguments)) as call:
            yield call
        self._state.changed.emit(None)

    @on_core
    async def run(
        self, workflow: Given, params: Mapping[str, Any] | None, rows: Any, tab: "Tab | None", browser: str,
        options: Options, *, asks: FrontEnd | None = None,
    ) -> Run:  # fmt: skip
        call = Call("run_workflow")
        async with gate(self._lab, call):
            if policy_applies() and not isinstance(rows, list | None):
                raise InvalidArgumentError("agents and workflows give rows as a list, and name no file.")
            planned = await asyncio.to_thread(self._state.planned, workflow, params, rows, browser)
            name = planned.journal.plan["workflow"]["name"]
            call.arguments |= {"name": name, "run": planned.journal.id, "rows": len(planned.values)}
        return await self._start(planned, options, tab, asks)

    @on_core
    async def resume(
        self, run: Run | str, params: Mapping[str, Any] | None, rows: Any, tab: "Tab | None", options: Options,
        *, asks: FrontEnd | None = None,
    ) -> Run:  # fmt: skip
        run_id = run.id if isinstance(run, Run) else run
        async with self._changing("resume_run", run=run_id, in_doubt=options.in_doubt):
            if options.in_doubt not in get_args(InDoubt):
                raise InvalidArgumentError(f'in_doubt={options.in_doubt!r} is unknown. Use "ask", "skip" or "retry".')
            planned = await asyncio.to_thread(self._state.reopened, run_id, params, rows)
        return await self._start(planned, options, tab, asks)

    async def _start(self, planned: PlannedRun, options: Options, tab: "Tab | None", asks: FrontEnd | None) -> Run:
        if not policy_applies():
            self._lab.refusals.clear()
        return await self._state.start(planned, options, tab._state if tab else None, asks=asks)

    @on_core
    async def schedule(self, workflow: Given, every: float | str | dt.timedelta | None, wanted: Schedule) -> Schedule:
        async with self._changing("schedule", every=str(every), cron=wanted.cron) as call:
            if (every is None) == (wanted.cron is None):
                raise InvalidArgumentError('give either every=, such as "15m", or cron=, such as "0 9 * * 1-5".')
            wanted.every = None if every is None else seconds_in(every)
            wanted.profile = self._lab.settings.current().profile
            call.arguments["name"] = await asyncio.to_thread(self._state.add_schedule, workflow, wanted)
            self._state.keep_time()
        return wanted

    @on_core
    async def unschedule(self, name: str) -> None:
        """Remove a schedule. A run that it has begun goes on.

        Args:
            name: The schedule's name.

        >>> lab.workflows.unschedule("check-stock")
        """
        async with self._changing("unschedule", name=name):
            await asyncio.to_thread(self._state.schedules.remove, name)

    @on_core
    async def schedules(self) -> "pd.DataFrame":
        """A row for each schedule, with its next time and how its last run went.

        >>> lab.workflows.schedules()
        """
        columns = [each.name for each in dataclasses.fields(Schedule)]
        schedules = await asyncio.to_thread(self._state.schedules.all)
        return await _frame(map(dataclasses.astuple, schedules), columns)

    @on_core
    async def save(self, workflow: Given, *, name: str | None = None, after: int | None = None) -> int:
        """Keep a workflow by name. Returns its revision. Earlier ones stay.

        Args:
            workflow: A workflow, or its file.
            name: By default the workflow's own.
            after: Fail unless this is still the latest revision, as when another kernel has saved meanwhile.

        >>> lab.workflows.save(recording.workflow, name="add-customer")
        """
        async with self._changing("save_workflow") as call:
            own = await asyncio.to_thread(self._state.workflow, workflow)
            own = own.changed(name=name) if name else own
            call.arguments["name"] = own.name
            return await asyncio.to_thread(self._state.store.save, own, after)

    @on_core
    async def get(self, name: str, *, revision: int | None = None) -> Workflow:
        """A saved workflow.

        Args:
            name: Its name.
            revision: By default the latest.

        Raises:
            NotFoundError: There is no such workflow or revision.

        >>> lab.workflows.get("add-customer", revision=1)
        """
        return await asyncio.to_thread(self._state.store.get, name, revision)

    @on_core
    async def export(self, name: str, path: FilePath) -> Path:
        """Write a saved workflow to a file.

        Args:
            name: Its name.
            path: The file: .ipynb for a notebook, .py for a pytest test, and anything else for JSON.

        >>> lab.workflows.export("add-customer", "add-customer.json")
        """
        async with self._changing("export_workflow", name=name, path=path):
            workflow = await self.get(name)
            write = {".ipynb": workflow.to_notebook, ".py": workflow.to_pytest}.get(Path(path).suffix, workflow.save)
            return await asyncio.to_thread(write, path)

    @on_core
    async def delete(self, name: str) -> None:
        """Remove a saved workflow with all its revisions and schedules. Its runs stay.

        Args:
            name: Its name.

        Raises:
            NotFoundError: There is no such workflow.

        >>> lab.workflows.delete("add-customer")
        """
        state = self._state
        async with self._changing("delete_workflow", name=name):
            await asyncio.to_thread(state.store.delete, name)
            for each in await asyncio.to_thread(state.schedules.all):
                if name_key(each.workflow) == name_key(name):
                    await asyncio.to_thread(state.schedules.remove, each.name)

    @on_core
    async def runs(self, *, limit: int = 50) -> "pd.DataFrame":
        """The latest runs of every Lab on this state folder, newest first.

        Args:
            limit: The most runs to list.

        >>> lab.resume(lab.workflows.runs().id[0])
        """
        return await _frame(history(self._lab, limit), PastRun._fields)

    @on_core
    async def get_run(self, run_id: str) -> Run:
        """A run by its id, as its file has it.

        Args:
            run_id: An id from `runs()`.

        Raises:
            NotFoundError: There is no such run.

        >>> lab.workflows.get_run(run_id).to_frame()
        """
        return await asyncio.to_thread(self._state.run_of, run_id)

    @on_core
    async def templates(self) -> "pd.DataFrame":
        """The names that `bl.Workflow.template` takes.

        >>> lab.workflows.templates()
        """
        rows = ((name, Workflow.template(name).description) for name in template_names())
        return await _frame(rows, ["name", "description"])

    @on_core
    async def list(self) -> "pd.DataFrame":
        """A row for each saved workflow.

        >>> lab.workflows.list()
        """

        def rows() -> Any:
            for each, revision in self._state.store.all():
                parameters = ", ".join(own.name for own in each.parameters)
                yield each.name, revision, parameters, len(each.outline()), each.description

        return await _frame(rows(), ["name", "revision", "parameters", "steps", "description"])


class PastRun(NamedTuple):
    id: str
    workflow: str
    started: str
    status: str
    rows: int
    done: int
    error: str | None


def history(lab: LabState, limit: int) -> Iterator[PastRun]:
    """The latest runs. It reads their files, so iterate off the core's loop."""
    for run_id in run_ids(lab.home)[:limit]:
        try:
            run = lab.feature(WorkflowState).run_of(run_id)
            counts, started = run.counts(), run._journal.plan["started"]
            yield PastRun(run_id, run.name, started, run.status, sum(counts.values()), counts.get("done", 0), run.error)
        except BrowserlabError as error:
            yield PastRun(run_id, "", "", "unreadable", 0, 0, str(error))


async def _frame(rows: Iterable[tuple[Any, ...]], columns: Sequence[str]) -> "pd.DataFrame":
    """It imports pandas and iterates over the rows in a thread, since both may be slow."""

    def build() -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([*rows], columns=[*columns])

    return await asyncio.to_thread(build)


class Workflows:
    """The saved workflows, their runs and their schedules. As a cell's value it is a panel to run them from.

    >>> lab.workflows.save(recording.workflow, name="add-customer")
    >>> lab.workflows.runs()
    """

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self.aio = AsyncWorkflows(lab)

    def view(self) -> Panel:
        """The panel as a widget, to place in a layout.

        >>> lab.workflows.view()
        """
        return self._lab.panels("workflows")

    def __iter__(self) -> Iterator[str]:
        return (each.name for each, _ in self._lab.feature(WorkflowState).store.all())

    def __getitem__(self, name: str) -> Workflow:
        return self.get(name)

    def __repr__(self) -> str:
        return f"<Workflows: {', '.join(self) or 'none'}>"

    def _ipython_display_(self) -> None:
        self.view().show()

    _display_ = marimo_cells.output_of

    save = blocking(AsyncWorkflows.save)
    get = blocking(AsyncWorkflows.get)
    export = blocking(AsyncWorkflows.export)
    delete = blocking(AsyncWorkflows.delete)
    runs = blocking(AsyncWorkflows.runs)
    get_run = blocking(AsyncWorkflows.get_run)
    schedules = blocking(AsyncWorkflows.schedules)
    unschedule = blocking(AsyncWorkflows.unschedule)
    templates = blocking(AsyncWorkflows.templates)
    list = blocking(AsyncWorkflows.list)
