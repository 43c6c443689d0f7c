"""Runs a workflow for each of its rows, and keeps each row's status as it goes."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import urlsplit

from browserlab import urls
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access
from browserlab.controller.tab_state import TabState
from browserlab.deadline import Deadline
from browserlab.errors import BrowserlabError, DeadlineError, DeniedError, StorageError
from browserlab.files import save_file
from browserlab.guard.policy import acting_as, policy_applies
from browserlab.interact.element_picture import picture_of
from browserlab.known_secrets import REDACTED, remembered, scrub
from browserlab.progress import Progress as ProgressBar
from browserlab.trace.failures import tracing_failure
from browserlab.workflows.format.steps import Navigate, numbered, references
from browserlab.workflows.format.variables import as_text, filled_url
from browserlab.workflows.running import conditions, questions, sign_in, tab_steps
from browserlab.workflows.running.run_tabs import RunTabs
from browserlab.workflows.running.step_runner import LOST_LOGIN, Progress, StepRunner
from browserlab.workflows.storage.journal import FINISHED, Journal, JournalWriteError, Json, encode_output
from browserlab.workflows.storage.masking import has_mask
from browserlab.workflows.workflow import Workflow
from browserlab.workflows.writes.failures import SignedOut, SignedOutAfterWrite, SignInFailed, Unconfirmed
from browserlab.workflows.writes.row_writes import RowWrites

InDoubt = Literal["ask", "skip", "retry"]

FAILURES_IN_A_ROW = 3
_DONE_IF_SECONDS = 2
_SIGN_IN_TRIES = 3
_DOUBT = 'It may have been done already. Look, then resume with in_doubt="skip" or "retry".'
_EARLIER = "Earlier, "
"""How a note begins that keeps the reason for a row's earlier failure."""
_BEFORE_PATH = re.compile(r"(?:[^/]*//)?[^/?#]*")


@dataclass(frozen=True)
class Options:
    in_doubt: InDoubt = "ask"
    try_first: bool = False
    progress: bool = True


class Runner:
    """Runs the rows of one run. `values` has each row's parameters, including the secrets that the journal lacks."""

    def __init__(
        self, lab: LabState, journal: Journal, values: list[Json], options: Options, changed: Callable[[], None]
    ) -> None:
        self.journal = journal
        self.progress: Progress | None = None
        self._lab, self._values, self._options, self._changed = lab, values, options, changed
        self._workflow = Workflow.from_dict(journal.plan["workflow"])
        self._set_up_for: dict[str, Any] | None = None
        self._from_setup: dict[str, Any] = {}
        self._task: asyncio.Task[None] | None = None
        self._is_started_by_user = not policy_applies()
        self._is_stopping = False
        self._early_stop: str | None = None
        self._ended = asyncio.Event()

    async def run(self, take_tab: Callable[[], Awaitable[TabState]]) -> None:
        """However the run ends, its end is written to the journal, and the journal is released."""
        end: dict[str, Any] = {"status": "stopped"}
        try:
            with acting_as("workflow"):
                self._task = asyncio.create_task(self._all_rows(take_tab))
            await self._task
            statuses = {row.status for row in self.journal.rows} - {"done", "skipped"}
            if statuses - {"denied", "pending"}:
                end["status"] = "failed"
            else:
                end["status"] = "denied" if statuses else "done"
            if self._early_stop:
                end["early_stop"] = self._early_stop
        except BrowserlabError as error:
            end = {"status": "denied" if isinstance(error, DeniedError) else "failed", "error": str(error)}
        except asyncio.CancelledError:
            if not self._is_stopping:
                raise
        finally:
            with contextlib.suppress(StorageError):
                self.journal.write({"end": end})
            self.journal.end, self.progress = end, None
            self.journal.release()
            self._ended.set()
            self._changed()

    def stop(self) -> None:
        check_access(self._lab, Call("stop_run"))
        self._is_stopping = True
        if self._task and not (self.progress and self.progress.is_writing):
            self._task.cancel()

    async def ended(self, timeout: float | None = None) -> None:
        try:
            await asyncio.wait_for(self._ended.wait(), timeout)
        except TimeoutError:
            raise DeadlineError(f"the run has not ended within {timeout:g} s. Wait again, or stop it.") from None

    def _step_began(self) -> None:
        if self._is_stopping:
            raise asyncio.CancelledError
        self._changed()

    async def _all_rows(self, take_tab: Callable[[], Awaitable[TabState]]) -> None:
        workflow, rows, options = self._workflow, self.journal.rows, self._options
        due = [at for at, row in enumerate(rows) if row.status not in FINISHED]
        if workflow.approval.batch is not None and len(due) > workflow.approval.batch:
            await questions.approve(self._lab, f"Run {workflow.name} for {len(due):,} rows?")
        if not due:
            return
        subflows = {name: Workflow.from_dict(each) for name, each in self.journal.plan["subflows"].items()}
        tabs = RunTabs(await take_tab(), self.journal.folder, subflows, guards_site=workflow.approval.leaving_site)
        failures = 0
        with contextlib.closing(tabs), ProgressBar("rows", len(due), shown=options.progress and len(due) > 1) as bar:
            for count, at in enumerate(due):
                if count == 1 and options.try_first:
                    if rows[due[0]].status not in ("done", "skipped"):
                        return
                    await questions.approve(
                        self._lab, f"The first row is done. Run the other {len(due) - 1:,}?", tabs.current
                    )
                if self._is_started_by_user:
                    self._lab.user_origins |= named_origins([workflow, *subflows.values()], self._values[at])
                was_tried = rows[at].status != "pending"
                with remembered(self._withheld(at)):
                    await self._traced_row(tabs, at)
                if rows[at].status in ("done", "skipped"):
                    failures = 0
                elif tabs.first.page.is_closed:
                    self._stop_early("its tab was closed", len(due) - count - 1)
                    return
                elif not was_tried:  # Otherwise the rows that stopped a run would stop it again at each resume.
                    failures += 1
                if failures == FAILURES_IN_A_ROW:
                    self._stop_early("three rows failed in succession", len(due) - count - 1)
                    return
                bar.show(count + 1)

    def _stop_early(self, cause: str, left: int) -> None:
        if left:
            self._early_stop = (
                f"The run stopped because {cause}, with {left:,} left. Go on with lab.resume({self.journal.id!r})."
            )

    async def _traced_row(self, tabs: RunTabs, at: int) -> None:
        earlier = self.journal.rows[at]
        with tracing_failure(self._lab, tabs.first) as trace:
            try:
                await self._row(tabs, at)
            finally:
                row = self.journal.rows[at]
                if row is not earlier and row.error and row.status in ("failed", "denied", "in doubt"):
                    title = f"Row {at + 1} of {self._workflow.name}"
                    await trace.keep(self.journal.trace_name(at), title, f"{row.step or 'The row'}: {row.error}")

    async def _row(self, tabs: RunTabs, at: int, *, may_start_over: bool = True) -> None:
        earlier = self.journal.rows[at]
        # Until the row has a new outcome, it keeps the reason for its last.
        state = replace(earlier, status="running", notes=[each for each in earlier.notes if each.startswith(_EARLIER)])

        async def save(**changes: Any) -> None:
            writing = asyncio.ensure_future(asyncio.to_thread(self.journal.set_row, at, replace(state, **changes)))
            try:
                await asyncio.shield(writing)
            finally:  # A line that came after the run's end would be taken for the truth.
                await asyncio.wait([writing])

        async def note_saving(may_have_saved: bool) -> None:
            if self.journal.rows[at].wrote != may_have_saved:
                await save(wrote=may_have_saved)

        def replace_reason(step: str | None = None, error: str | None = None) -> None:
            reason = _without_doubt(earlier.error)
            if reason and reason != error and (note := f"{_EARLIER}row {at + 1} failed. {reason}") not in state.notes:
                state.notes.append(note)
            state.step, state.error, state.screenshot = step, error, None

        writes = RowWrites(note_saving)
        progress = self.progress = Progress(writes, self._step_began, has_mask(self._values[at]), notes=state.notes)
        step_runner = StepRunner(tabs, self._workflow, self._values[at], progress)
        is_setup, is_doubtful = True, earlier.wrote
        try:
            await tabs.next_row()
            await self._set_up(tabs, step_runner, progress)
            if is_doubtful and (status := await self._resolve_doubt(tabs, step_runner, at)):
                if status == "done":
                    replace_reason()
                elif status == "in doubt":
                    state.error = _with_doubt(earlier.error)
                else:
                    state.error = _without_doubt(earlier.error) or None
                return await save(status=status)
            is_setup = is_doubtful = state.wrote = False
            progress.writes, state.outputs = 0, {}
            await save()
            await step_runner.main_part()
            progress.is_writing = True  # The steps are done, so a stop must not cancel the row now.
            await tabs.settle()
            if waiting := tab_steps.open_dialog_error(tabs.current):  # The last click has not had its effect.
                raise waiting
            if progress.ends_in_write and (validation_error := await tabs.validation_error()):
                writes.note_held_back()
                raise validation_error
            replace_reason()
            await save(status="done", outputs=self._outputs(step_runner))
        except JournalWriteError:
            raise
        except BrowserlabError as error:
            cause = await self._cause_of(error, tabs, step_runner, progress, is_setup=is_setup)
            is_signed_out = isinstance(cause, SignedOut | SignedOutAfterWrite)
            if is_setup or is_signed_out or writes.was_forbidden:
                self._set_up_for = None
            if is_signed_out and self._workflow.setup and may_start_over and not (is_setup or writes.has_sent):
                await save()
                await self._row(tabs, at, may_start_over=False)
                return None
            if isinstance(error, SignInFailed) and tabs.last_login in tabs.asked_logins:
                tabs.asked_logins.remove(tabs.last_login)
                await asyncio.to_thread(self._lab.vault.delete, tabs.last_login)  # The next run asks for it.
            state.wrote = is_doubtful or writes.may_have_saved
            words = self._masked(str(error) if cause is error or cause is None else f"{cause} {error}", at)
            if is_doubtful or (isinstance(cause, Unconfirmed) and not is_setup):
                status, state.wrote, words = "in doubt", True, _with_doubt(words)
            else:
                status = "denied" if isinstance(error, DeniedError) and not is_setup else "failed"
            replace_reason(progress.step, words)
            await save(
                status=status, outputs=self._outputs(step_runner), screenshot=await self._picture(tabs.current, at)
            )
            if is_setup:
                raise
        finally:
            writes.close()
            self.progress = None
        return None

    async def _cause_of(
        self, error: BrowserlabError, tabs: RunTabs, step_runner: StepRunner, progress: Progress, *, is_setup: bool
    ) -> BrowserlabError | None:
        """A missing element or a timeout may only be the consequence of a refused form or a lost login."""
        writes = progress.row_writes
        if not isinstance(error, conditions.UNMET):
            return error
        if validation_error := await tabs.validation_error():
            writes.note_held_back()
            return validation_error
        if not (is_setup or step_runner.expects_sign_in) and await tabs.shows_sign_in():
            return SignedOut(LOST_LOGIN)
        return writes.unsent_form()

    async def _set_up(self, tabs: RunTabs, step_runner: StepRunner, progress: Progress) -> None:
        used = {name for _, _, step in numbered(self._workflow.setup) for name in references(step)}
        values = {name: value for name, value in step_runner.variables.items() if name in used}
        if values != self._set_up_for:
            await self._do_setup(tabs, step_runner, progress)
            self._set_up_for, self._from_setup = (
                values,
                {name: step_runner.variables[name] for name in step_runner.outputs},
            )
        step_runner.variables |= self._from_setup

    async def _do_setup(self, tabs: RunTabs, step_runner: StepRunner, progress: Progress) -> None:
        """The setup's writes do not count as the row's. A password that the site refuses is asked for again."""
        row_writes, setup = progress.row_writes, self._workflow.setup
        for tries_left in reversed(range(_SIGN_IN_TRIES)):
            progress.row_writes, tabs.last_login = RowWrites(_ignore, is_setup=True), None
            try:
                await step_runner.do(setup, "setup ")
                return await progress.row_writes.before_leaving()
            except SignInFailed as error:
                if tabs.last_login is None:
                    if not (tries_left and sign_in.asks_for_secret(setup)):
                        raise
                elif not (tries_left and await sign_in.ask_again(tabs.current, tabs.last_login, str(error))):
                    remedy = f"Check the user's name, and the password of the login {tabs.last_login!r}."
                    raise SignInFailed(f"{error.args[0]} {remedy}") from None
            finally:
                progress.row_writes.close()
                progress.row_writes = row_writes
        return None

    async def _resolve_doubt(self, tabs: RunTabs, step_runner: StepRunner, at: int) -> str | None:
        """The status of a row that may have written, or None if it is to be run again."""
        assert self.progress
        notes = self.progress.notes
        # What it may have saved had other values than done_if would look for.
        is_done = None if at in self.journal.plan.get("corrected", ()) else await self._is_done(tabs, step_runner)
        if is_done is not None:
            notes.append(f"Row {at + 1} was in doubt, and done_if found it {'done' if is_done else 'not done'}.")
            return "done" if is_done else None
        verdict: str | None = self._options.in_doubt
        if verdict == "ask":
            values = self.journal.plan["rows"][at]
            facts = {name: scrub(as_text(value))[:200] for name, value in values.items()}
            text = f"Row {at + 1} of {self._workflow.name} may have been done already."
            verdict = await questions.choice(self._lab, text, ["skip", "retry"], facts)
        if verdict:
            notes.append(f"Row {at + 1} was in doubt, and was {'skipped' if verdict == 'skip' else 'run again'}.")
        return {"skip": "skipped", "retry": None}.get(verdict or "", "in doubt")

    async def _is_done(self, tabs: RunTabs, step_runner: StepRunner) -> bool | None:
        """What the workflow's `done_if` finds. It is None on an error page or a login page."""
        if (check := self._workflow.done_if) is None:
            return None
        with contextlib.suppress(BrowserlabError):
            if check.navigate:
                url = urls.complete(filled_url(check.navigate, step_runner.variables))
                outcome = await tabs.goto(url, None)
                paths = {urlsplit(each).path.rstrip("/") for each in (url, outcome.url)}
                if (outcome.status or 0) >= 400 or len(paths) > 1:
                    return None
            return await conditions.holds(
                tabs.current, step_runner.finder, check, step_runner.variables, _DONE_IF_SECONDS
            )
        return None

    def _withheld(self, at: int) -> list[str]:
        return list(filter(None, map(self._values[at].get, self.journal.plan["withheld"])))

    def _masked(self, text: str, at: int) -> str:
        for secret in self._withheld(at):
            text = text.replace(secret, REDACTED)
        return text

    def _outputs(self, step_runner: StepRunner) -> dict[str, Any]:
        return {name: encode_output(value) for name, value in step_runner.outputs.items()}

    async def _picture(self, tab: TabState, at: int) -> str | None:
        with contextlib.suppress(BrowserlabError, TimeoutError), acting_as("code"):
            async with Deadline(10, step=10):
                if not tab.page.is_closed and (shot := await picture_of(tab.page, tab.refs, None, margin=0)):
                    return save_file(self.journal.folder / f"row-{at + 1}.png", shot.data, private=True).name
        return None


async def _ignore(_: bool) -> None:
    pass


def _without_doubt(error: str | None) -> str:
    return (error or "").removesuffix(_DOUBT).strip()


def _with_doubt(error: str | None) -> str:
    return f"{_without_doubt(error)} {_DOUBT}".strip()


def named_origins(workflows: Iterable[Workflow], values: Mapping[str, Any]) -> set[str]:
    """The origins of the steps' addresses, filled in with a row's values. One that a page supplies is left out."""
    origins = set()
    for workflow in workflows:
        for _, _, step in numbered([*workflow.setup, *workflow.steps]):
            if isinstance(step, Navigate) and (site := _BEFORE_PATH.match(step.url)):
                with contextlib.suppress(BrowserlabError):
                    origins.add(urls.origin(urls.complete(filled_url(site[0], values))))
    return origins - {"null"}
