"""What a Lab knows of workflows: its runs, its schedules' clock, and what is being recorded."""

import asyncio
import contextlib
import datetime as dt
import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import filelock

from browserlab import context, known_secrets, loop
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import FrontEnd, Nobody
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.events import Signal, log
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format.parameters import completed, given_values
from browserlab.workflows.run import Run
from browserlab.workflows.running.resume import restored_values, restored_workflow
from browserlab.workflows.running.rows import read_table
from browserlab.workflows.running.runner import Options, Runner
from browserlab.workflows.storage import masking
from browserlab.workflows.storage.journal import Journal, Json
from browserlab.workflows.storage.schedules import Schedule, Schedules
from browserlab.workflows.storage.store import Store
from browserlab.workflows.workflow import Workflow

if TYPE_CHECKING:
    from browserlab.workflows.recording.exploration import Exploration
    from browserlab.workflows.recording.recorder import Recorder

Given = Workflow | Mapping[str, Any] | str | os.PathLike[str]
"""A workflow, its content, its file, or its name in the store."""

_TICK_SECONDS = 0.5


class PlannedRun(NamedTuple):
    journal: Journal
    values: list[Json]
    """Each row's parameters, including the secrets that the journal lacks."""


class WorkflowState:
    def __init__(self, lab: LabState) -> None:
        self.lab, self.store, self.schedules = lab, Store(lab.home), Schedules(lab.home)
        self.running: dict[str, Runner] = {}
        self.recorders: list[Recorder] = []
        self.exploration: Exploration | None = None
        self.changed: Signal[None] = Signal()
        """Emitted when the store, the list of runs, or what is being recorded has changed."""
        self.stepped: Signal[None] = Signal()
        self.panel: FrontEnd = Nobody()
        """Whom a run in the background asks."""
        self._whole_plans: dict[str, Json] = {}
        """By id, the plans of this Lab's runs whose files mask a secret."""
        self._spare: list[TabState] = []
        self._clock: asyncio.Task[None] | None = None
        lab.before_closing.append(self._close)

    def workflow(self, given: Given) -> Workflow:
        if isinstance(given, Workflow):
            return Workflow.from_dict(given._unmasked())  # Its fields may have been changed by hand.
        if isinstance(given, Mapping):
            return Workflow.from_dict(dict(given))
        if not isinstance(given, str | os.PathLike):
            raise InvalidArgumentError(
                "pass a bl.Workflow, such as recording.workflow, a dict, a file's path, or a saved workflow's name."
            )
        if isinstance(given, os.PathLike) or given.lower().endswith(".json") or os.sep in given:
            return Workflow.load(given)
        return self.store.get(given)

    def planned(self, given: Given, params: Mapping[str, Any] | None, rows: Any, browser: str) -> PlannedRun:
        """Check everything, then create the run's journal. It blocks, so call it off the core's loop."""
        workflow = self.workflow(given)
        subflows = self.store.subflows(workflow)
        for each in (workflow, *subflows.values()):
            masking.refuse_masked_steps(each)
        known, own = _values(workflow, params, rows)
        values = [completed(workflow.parameters, known | each) for each in own]
        withheld = _withheld(workflow)
        plan = {
            "workflow": workflow._unmasked(),
            "subflows": {name: each._unmasked() for name, each in subflows.items()},
            "browser": browser,
            "withheld": withheld,
            "params": _without(known, withheld),
            "rows": [_without(each, withheld) for each in own],
        }
        stored = known_secrets.scrub_json(plan | {"rows": [masking.masked_row(each, withheld) for each in own]})
        journal = Journal.create(self.lab.home, plan, stored)
        if stored != plan:
            self._whole_plans[journal.id] = journal.plan
        return PlannedRun(journal, values)

    def reopened(self, run_id: str, params: Mapping[str, Any] | None, rows: Any) -> PlannedRun:
        """Claim an earlier run's journal, to resume it. It blocks, so call it off the core's loop."""
        journal = Journal.load(self.lab.home, run_id)
        plan = journal.plan = self._whole_plans.get(run_id, journal.plan)
        content = restored_workflow(journal, plan["workflow"], self.store)
        subflows = {name: restored_workflow(journal, each, self.store) for name, each in plan["subflows"].items()}
        workflow = Workflow.from_dict(content)
        known = _known_values(workflow, params)
        table = None if rows is None else read_table(rows, workflow.parameters, plan["params"] | known)
        _refuse_not_kept(table and table.rows)
        journal.claim()
        try:
            journal.catch_up()  # Another kernel may have gone on with it meanwhile.
            restored = restored_values(journal, known, table)
            values = [completed(workflow.parameters, restored.params | each) for each in restored.rows]
            kept = [_without(each, plan["withheld"]) for each in restored.rows]
            journal.plan = plan | {"workflow": content, "subflows": subflows, "rows": kept}
            if restored.corrected:
                journal.correct(
                    {at: masking.masked_row(restored.rows[at], plan["withheld"]) for at in restored.corrected}
                )
                self._whole_plans.pop(run_id, None)
                if journal.is_masked:
                    self._whole_plans[run_id] = journal.plan
            journal.write({"end": None})
        except BrowserlabError:
            journal.release()
            raise
        return PlannedRun(journal, values)

    async def start(
        self, planned: PlannedRun, options: Options, tab: TabState | None = None, *, asks: FrontEnd | None = None
    ) -> Run:
        """With `asks`, the run goes on in the background and puts its questions to that front end."""
        journal = planned.journal
        runner = self.running[journal.id] = Runner(self.lab, *planned, options, lambda: self.stepped.emit(None))
        own: list[TabState] = []

        async def take_tab() -> TabState:
            if tab:
                return tab
            if Workflow.from_dict(journal.plan["workflow"])._begins_on_open_page and self.lab.reachable_tabs():
                return self.lab.reachable_tabs()[-1]
            own.append(await self._own_tab(journal.plan["browser"]))
            return own[0]

        async def go() -> None:
            try:
                with context.changed(front_end=asks or context.current().front_end):
                    await runner.run(take_tab)
            finally:
                del self.running[journal.id]
                self._spare += own
                self.changed.emit(None)

        self.changed.emit(None)
        if asks:
            loop.spawn(go())
            await asyncio.sleep(0)
        else:
            how = f"lab.resume({journal.id!r}), or in a terminal with: browserlab run --resume {journal.id}"
            with loop.saying_if_interrupted(f"The run was interrupted. Go on with {how}"):
                await go()
        return Run(journal, runner)

    def run_of(self, run_id: str) -> Run:
        runner = self.running.get(run_id)
        return Run(runner.journal, runner) if runner else Run(Journal.load(self.lab.home, run_id))

    def add_schedule(self, given: Given, schedule: Schedule) -> str:
        """Whatever would fail at each run fails now. It blocks, so call it off the core's loop."""
        workflow = self.workflow(given)
        if not isinstance(schedule.rows, str | os.PathLike | None):
            raise InvalidArgumentError("a schedule's rows= is a file's path, which is read at each run.")
        schedule.rows = schedule.rows and str(Path(schedule.rows).expanduser().resolve())
        schedule.params, own = _values(workflow, schedule.params, schedule.rows)
        completed(workflow.parameters, schedule.params | own[0])
        masking.refuse_secret_params(schedule.params, _withheld(workflow))
        masking.refuse_masked_steps(Workflow.from_dict(workflow.to_dict()))  # As it will be saved.
        schedule.name, schedule.workflow = schedule.name or workflow.name, workflow.name
        schedule.advance(dt.datetime.now(dt.UTC))
        self.store.save(workflow)
        self.schedules.put(schedule)
        return schedule.name

    def keep_time(self) -> None:
        if self._clock is None and self.lab.fires_schedules and not self.lab.is_closed:
            self._clock = loop.spawn_for_lab(self._tick())

    async def _own_tab(self, browser: str) -> TabState:
        """An earlier run's tab stays open, to be looked at, until the next run takes it."""
        browser = self.lab.browsers.full_name(browser)
        self._spare = [each for each in self._spare if not each.page.is_closed]
        for tab in [each for each in self._spare if each.session == self.lab.session_for(browser)]:
            is_current = browser != "lab" or tab.page.browser.options == self.lab.browsers.launch_options()
            if tab.browser_name == browser and is_current and not tab.is_used_by_owner and not tab.page.crashed:
                self._spare.remove(tab)
                if browser == "lab" and not tab.page.dialogs.open:
                    await AsyncTab(tab).goto("about:blank")
                self.lab.activate(tab)
                return tab
        tab = await self.lab.new_tab(browser)
        tab.was_opened_by_agent = False  # Otherwise the idle timer would close it while a run waits.
        return tab

    async def _tick(self) -> None:
        @functools.lru_cache(maxsize=1)
        def log_once(problem: str) -> None:
            log.warning("Schedules are not being run. %s", problem)

        while True:
            await asyncio.sleep(_TICK_SECONDS)
            try:
                for claim in await asyncio.to_thread(self.schedules.claim_due, self.lab.settings.current().profile):
                    loop.spawn(self._fire(*claim))
            except BrowserlabError as error:
                log_once(str(error))

    async def _fire(self, schedule: Schedule, lock: filelock.BaseFileLock) -> None:
        try:
            planned = await asyncio.to_thread(self.planned, schedule.workflow, schedule.params, schedule.rows, "lab")
            run = await self.start(planned, Options(progress=False), asks=Nobody())
            await asyncio.to_thread(self.schedules.note, schedule.name, last_run=run.id, last_error=None)
            assert run._runner
            await run._runner.ended()
            failure = None if run.ok else run.error or run.status
        except BrowserlabError as error:
            failure = str(error)
        finally:
            lock.release()
        with contextlib.suppress(BrowserlabError):
            if failure:
                await asyncio.to_thread(self.schedules.note, schedule.name, last_error=failure)

    async def _close(self) -> None:
        if self._clock:
            self._clock.cancel()
        runners = list(self.running.values())
        for runner in runners:
            runner.stop()
        await asyncio.gather(*(each.ended(5) for each in runners), return_exceptions=True)


def _values(
    workflow: Workflow, params: Mapping[str, Any] | None, rows: Any
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What is given for all rows, and for each."""
    known = _known_values(workflow, params)
    own = [{}] if rows is None else read_table(rows, workflow.parameters, known).rows
    _refuse_not_kept(own)
    return known, own


def _known_values(workflow: Workflow, params: Mapping[str, Any] | None) -> dict[str, Any]:
    known = given_values(workflow.parameters, params)
    _refuse_not_kept(known)
    for name in _withheld(workflow):
        known_secrets.remember(known.get(name, ""))
    for each in workflow.parameters:
        if each.name in known:
            try:
                each.refuse_empty(known[each.name])
            except InvalidArgumentError as error:
                raise InvalidArgumentError(f"the parameter {error.args[0]}.") from None
    return known


def _refuse_not_kept(values: Any) -> None:
    if masking.has_mask(values, masking.NOT_KEPT):
        raise InvalidArgumentError(
            f"a value has {masking.NOT_KEPT}, which stands for a secret that a run's file left out. "
            "Put the whole value back."
        )


def _withheld(workflow: Workflow) -> list[str]:
    return [each.name for each in workflow.parameters if each.is_confidential]


def _without(values: Json, names: list[str]) -> Json:
    return {name: value for name, value in values.items() if name not in names}
