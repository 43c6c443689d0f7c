"""Goes through the steps for one row."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from browserlab import known_secrets, urls
from browserlab.controller.actions import ACTIONS
from browserlab.controller.gate import AuditLogError
from browserlab.controller.questions import Question
from browserlab.errors import (
    BrowserlabError,
    DeniedError,
    DialogOpenError,
    InvalidArgumentError,
    StaleRefError,
    TooLargeError,
)
from browserlab.interact.elements import Element, Node
from browserlab.interact.targets import Target
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format import steps as model
from browserlab.workflows.format.outline import condition_words, step_words
from browserlab.workflows.format.parameters import completed, given_values, listed
from browserlab.workflows.format.variables import as_text, filled, filled_url, resolved
from browserlab.workflows.running import conditions, questions, sign_in, tab_steps
from browserlab.workflows.running.element_loop import each_element
from browserlab.workflows.running.finder import Finder, Uncertain
from browserlab.workflows.running.run_tabs import RunTabs
from browserlab.workflows.storage.masking import has_mask
from browserlab.workflows.workflow import Workflow
from browserlab.workflows.writes.failures import Expected, SignedOut
from browserlab.workflows.writes.row_writes import UNSENT, RowWrites

MAX_STEPS_RUN = 100_000
LOST_LOGIN = "the login was lost: the site shows a sign-in page."
_RETRY_PAUSE = 0.5
_STALE_TRIES = 3
_BRANCH_SECONDS = 0.5


@dataclass
class Progress:
    """How far a row has got. Its subflows share it."""

    row_writes: RowWrites
    changed: Callable[[], None]
    was_given_mask: bool
    """Whether "[redacted]" is a part of the row's own values."""
    step: str | None = None
    writes: int = 0
    is_writing: bool = False
    ends_in_write: bool = False
    """Whether no step has begun since one that may write."""
    count: int = 0
    notes: list[str] = field(default_factory=list)


class StepRunner:
    """Runs the steps of one workflow, or of one subflow, for one row."""

    def __init__(self, tabs: RunTabs, workflow: Workflow, values: dict[str, Any], progress: Progress) -> None:
        self.variables = dict(values)
        self.outputs: dict[str, Any] = {}
        self._tabs, self._workflow, self._progress = tabs, workflow, progress
        self._items: dict[str, Element] = {}
        self._loops = 0
        actions = [each for _, _, each in model.numbered(workflow.steps) if isinstance(each, model.Act)]
        self._last_write = next((each for each in reversed(actions) if each.may_write), None)

    @property
    def finder(self) -> Finder:
        return Finder(self._tabs.current, self.variables, self._items)

    async def main_part(self, prefix: str = "") -> None:
        row_writes = self._progress.row_writes
        outer, row_writes.expected = row_writes.expected, _expected_by(self._workflow)
        await self.do(self._workflow.steps, prefix)
        for at, check in enumerate(self._workflow.success, 1):
            await self._confirm(check, f"{prefix}success {at}")
        await row_writes.before_leaving()
        row_writes.expected = outer

    @property
    def expects_sign_in(self) -> bool:
        """Whether a sign-in page may be a part of a row, and so no sign of a lost login."""
        return not sign_in.may_sign_in(self._workflow.setup) and sign_in.may_sign_in(self._workflow.steps)

    async def _confirm(self, check: model.Success, number: str) -> None:
        progress, tab = self._progress, self._tabs.current
        ends_in_write = progress.ends_in_write
        self._announce(number, f"Check that {condition_words(check)}")
        if check.is_about_write:
            if ends_in_write and (validation_error := await self._tabs.validation_error()):
                progress.row_writes.note_held_back()
                raise validation_error
            texts = {key: getattr(check, key) for key in ("request", "address", "message")}
            own = check.model_copy(update={key: filled(each, self.variables) for key, each in texts.items() if each})
            examples = [as_text(each.example or each.default) for each in self._workflow.parameters]
            seconds = tab.page.settings.timeout if check.timeout is None else check.timeout
            await progress.row_writes.confirm(own, examples, seconds)
        if condition := check.on_page():
            await conditions.confirm(tab, self.finder, condition, self.variables, condition.timeout)

    async def do(self, steps: list[model.Step], prefix: str) -> None:
        for at, step in enumerate(steps, 1):
            await self._with_retries(step, f"{prefix}{at}")

    def _announce(self, number: str, words: str) -> None:
        progress = self._progress
        progress.step, progress.count = f"{number}. {words}", progress.count + 1
        progress.ends_in_write = False
        if progress.count > MAX_STEPS_RUN:
            raise TooLargeError(f"the row passes the limit of {MAX_STEPS_RUN:,} steps. Use rows in place of loops.")
        progress.changed()

    async def _with_retries(self, step: model.Step, number: str) -> None:
        progress, tries = self._progress, 0
        while True:
            self._announce(number, step_words(step))
            writes = progress.writes
            try:
                await asyncio.sleep(0)  # A stop takes effect here.
                return await self._once(step, number)
            except (DeniedError, TooLargeError, AuditLogError):
                raise
            except BrowserlabError as error:
                if isinstance(error, DialogOpenError) and (own := tab_steps.open_dialog_error(self._tabs.current)):
                    error.args = own.args
                may_repeat = progress.writes == writes
                if may_repeat and tries < step.retries:
                    tries += 1
                    await asyncio.sleep(_RETRY_PAUSE)
                    continue
                verdict = await self._ask_about(error, may_repeat) if step.on_error == "ask" else step.on_error
                if verdict == "skip":
                    return progress.notes.append(f"Step {number} was skipped. {error}")
                if verdict != "retry":
                    raise

    async def _ask_about(self, error: BrowserlabError, may_repeat: bool) -> str | None:
        lab, facts = self._tabs.lab, {"Step": str(self._progress.step), "Cause": str(error)}
        if may_repeat:
            return await questions.choice(lab, "A step failed.", ["retry", "skip", "stop"], facts)
        return await questions.choice(lab, "A step failed, and may have taken effect.", ["skip", "stop"], facts)

    async def _once(self, step: model.Step, number: str) -> None:
        tabs, variables = self._tabs, self.variables
        if isinstance(step, model.Navigate):
            url = urls.complete(filled_url(step.url, variables))
            self._refuse_mask(url)
            await self._stay_on_site(url)
            await self._progress.row_writes.before_leaving()
            outcome = await tabs.goto(url, step.timeout)
            is_in_row = not (self._progress.row_writes.is_setup or "setup" in number or self.expects_sign_in)
            if is_in_row and await tabs.is_sent_to_sign_in(url):
                raise SignedOut(LOST_LOGIN)
            return tab_steps.check_status(outcome)
        await self._stay_on_site(tabs.current.page.url)
        match step:
            case model.Act(action="switch_tab"):
                await tabs.switch(resolved(step.value, variables), step.timeout)
            case model.Act():
                await self._act(step, number)
            case model.Extract():
                element = None
                if step.target and not (step.what in ("list", "embedded") or step.next):
                    element = (await self._find(step.target, step, number)).element
                self._set(step.name, await tab_steps.extract(tabs.current, step, self.finder, element, variables))
            case model.Wait() | model.Assert():
                if isinstance(step, model.Wait) and (step.seconds or step.load or step.network_idle):
                    await AsyncTab(tabs.current).wait(
                        seconds=step.seconds, load=step.load, network_idle=step.network_idle, timeout=step.timeout
                    )
                await conditions.confirm(tabs.current, self.finder, step, variables, step.timeout)
            case model.Ask():
                question = Question(filled(step.question, variables), wants_text=True, masked=step.masked)
                answer = variables[step.name] = await questions.answer_to(tabs.lab, question, required=True) or ""
                if step.masked:
                    known_secrets.remember(answer)
                else:
                    self._set(step.name, answer)
            case model.Approve():
                await questions.approve(tabs.lab, filled(step.reason, variables), tabs.current)
            case model.Branch():
                if await conditions.holds(tabs.current, self.finder, step.condition, variables, _BRANCH_SECONDS):
                    await self.do(step.then, f"{number}.")
                else:
                    await self.do(step.otherwise, f"{number}.else.")
            case model.Loop():
                await self._loop(step, number)
            case model.Subflow():
                await self._subflow(step, number)
        return None

    async def _find(self, target: model.Target, step: model.Step, number: str) -> Node:
        hidden_too = isinstance(step, model.Act) and ACTIONS[step.action].finds_hidden
        try:
            found = await self.finder.one(target, step.timeout, hidden_too=hidden_too)
        except Uncertain as doubt:
            node = await questions.pick(self._tabs.current, step_words(step), doubt)
            self._progress.notes.append(f"Step {number}: a person chose the element.")
            return node
        if found.note:
            self._progress.notes.append(f"Step {number}: {found.note}")
        return found.node

    async def _act(self, step: model.Act, number: str) -> None:
        tabs = self._tabs
        values, options = tab_steps.arguments_of(step, self.variables)
        self._refuse_mask([values, options])
        if step.action == "login":
            tabs.last_login = name = values[0]
            if await sign_in.ensure_secret(tabs.current, name):
                tabs.asked_logins.add(name)
        row_writes = self._progress.row_writes
        if step.rules.enters == "text":
            for value in values:
                row_writes.entered += value if isinstance(value, list) else [value]
        for tries_left in reversed(range(_STALE_TRIES)):
            nodes = [await self._find(each, step, number) for each in (step.target, step.destination) if each]
            node = nodes[0] if nodes else None
            if step.may_write and self._workflow.approval.writes:
                words = step_words(step) if step.action == "eval" else filled(step_words(step), self.variables)
                await questions.approve(tabs.lab, f"{words}?", tabs.current, node)
            try:
                async with (
                    self._writing(step) if step.may_write else contextlib.nullcontext(),
                    row_writes.watching(tabs.current.page, step, node, is_last=step is self._last_write),
                ):
                    tabs.is_unsettled = True
                    targets: list[Target] = [each.point or each.element for each in nodes]
                    result = await tab_steps.act(tabs.current, step, targets, values, options, tabs.folder)
            except StaleRefError:  # The page has redrawn the element since it was found.
                if tries_left:
                    continue
                raise
            if step.name:
                self._set(step.name, result)
            return

    @contextlib.asynccontextmanager
    async def _writing(self, step: model.Act) -> AsyncIterator[None]:
        progress = self._progress
        progress.writes, progress.is_writing = progress.writes + 1, True
        progress.ends_in_write = True
        try:
            yield
        except UNSENT as error:
            if not (error.came_after_input or step.action == "upload"):
                progress.writes -= 1
            raise
        finally:
            progress.is_writing = False

    async def _loop(self, step: model.Loop, number: str) -> None:
        if step.each:
            own_step = self._progress.step
            async for element, value in each_element(self._tabs, lambda: self.finder, step):
                with self._in_loop(step.name, value):
                    self._items[step.name] = element
                    await self.do(step.steps, f"{number}.")
                self._progress.step = own_step
            return
        values = resolved(step.over, self.variables)
        if not isinstance(values, list):
            raise InvalidArgumentError(f'{step.over} is no list. Give its parameter "type": "list", or extract rows.')
        if len(values) > step.limit:
            raise TooLargeError(f"{step.over} has {len(values):,} items, and the loop's limit is {step.limit:,}.")
        for value in values:
            with self._in_loop(step.name, value):
                await self.do(step.steps, f"{number}.")

    @contextlib.contextmanager
    def _in_loop(self, name: str, value: Any) -> Iterator[None]:
        outer = {name: self.variables[name]} if name in self.variables else {}
        self.variables[name], self._loops = value, self._loops + 1
        try:
            yield
        finally:
            self._loops -= 1
            self.variables |= outer

    async def _subflow(self, step: model.Subflow, number: str) -> None:
        workflow = self._tabs.subflows[step.workflow]
        given = given_values(workflow.parameters, resolved(step.params, self.variables))
        inner = StepRunner(self._tabs, workflow, completed(workflow.parameters, given), self._progress)
        await inner.do(workflow.setup, f"{number}.setup ")
        await inner.main_part(f"{number}.")
        if step.name:
            self._set(step.name, {name: inner.variables[name] for name in inner.outputs})

    def _refuse_mask(self, sent: Any) -> None:
        """Text that was read from a page has its secrets masked."""
        is_masked = has_mask(sent) or has_mask(sent, quote(known_secrets.REDACTED))
        if is_masked and known_secrets.any_known() and not self._progress.was_given_mask:
            raise InvalidArgumentError(
                "its value was read from a page and holds a secret, which is masked. Give it as a parameter."
            )

    async def _stay_on_site(self, url: str) -> None:
        origin, origins = urls.origin(url), self._tabs.origins
        if origin != "null" and origin not in origins:
            if origins and (self._workflow.approval.leaving_site or self._tabs.guards_site):
                await questions.approve(self._tabs.lab, f"Leave {origins[0]} for {origin}?", self._tabs.current)
            origins.append(origin)

    def _set(self, name: str, value: Any) -> None:
        """The variable has the latest value. In a loop, the output has them all."""
        is_table = hasattr(value, "columns")
        self.variables[name] = listed(value, "") if is_table else value
        if not self._loops:
            self.outputs[name] = value
        elif is_table:
            import pandas as pd

            self.outputs[name] = pd.concat([self.outputs.get(name), value], ignore_index=True)
        else:
            earlier = self.outputs.get(name)
            self.outputs[name] = [*(earlier if isinstance(earlier, list) else ()), value]


def _expected_by(workflow: Workflow) -> Expected:
    steps = [step for _, _, step in model.numbered(workflow.steps)]
    checks: list[model.Condition] = [*workflow.success, *(each for each in steps if isinstance(each, model.Condition))]
    checks += [each.condition for each in steps if isinstance(each, model.Branch)]
    ends_with_look = isinstance(steps[-1], model.Assert | model.Extract)
    return Expected(checks, judges_itself=bool(workflow.success) or ends_with_look)
