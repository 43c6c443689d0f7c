"""An agent works a task out on the page, and the steps that worked become a workflow."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.interact.targets import Target
from browserlab.tab.tab import AsyncTab
from browserlab.workflows.format.outline import step_words
from browserlab.workflows.format.steps import Act, Condition, Step, numbered
from browserlab.workflows.recording import call_steps
from browserlab.workflows.recording.draft import Draft, Json, RecordedStep
from browserlab.workflows.recording.recorder import Recorder
from browserlab.workflows.running import conditions, questions
from browserlab.workflows.running.finder import Finder
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.workflow import Workflow

_STEP: TypeAdapter[Step] = TypeAdapter(Step)
_HIGHLIGHTED, _HIGHLIGHT_SECONDS = 20, 20


class Exploration:
    def __init__(self, state: WorkflowState, tab: TabState, name: str, goal: str) -> None:
        Workflow.check_name(name)
        self.name, self.goal, self.has_asked = name, goal, False
        self.recorder = Recorder(state, tab)
        self._state = state
        self._checks: list[RecordedStep] = []

    async def start(self) -> None:
        if earlier := self._state.exploration:
            await earlier.abandon()
        self._state.exploration = self
        await self.recorder.start()

    async def abandon(self) -> None:
        self._state.exploration = None
        await self.recorder.stop()

    def listed(self) -> str:
        """The steps so far, by the numbers that `finish` takes."""
        outline = [step_words(_STEP.validate_python(each.step)) for each in self.recorder.draft.recorded]
        return "\n".join(f"{at}. {words}" for at, words in enumerate(outline, 1))

    async def extract(
        self, tab: TabState, name: str, target: Target | None, what: str, fields: dict[str, str] | None
    ) -> Any:
        aio, recorded = AsyncTab(tab), self.recorder.draft.recorded
        Workflow.from_dict({"name": "x", "steps": [{"kind": "extract", "name": name}]})
        if what in ("table", "list"):
            count = len(recorded)
            frame = await (aio.table(target) if what == "table" else aio.scrape(target, fields))  # type: ignore[arg-type]
            if len(recorded) == count:
                raise InvalidArgumentError("that target cannot be kept. Give CSS for the items.")
            recorded[-1].step["name"] = name
            return frame

        async def describe(call: Call) -> Json:
            return {"target": call_steps.by_place(await call_steps.target_of(call.found))} if call.found else {}

        text = await aio.text(target)
        place = await on_tab(tab, Call("find", target=target, recorded=False), describe)
        self.recorder.add(tab, {"kind": "extract", "name": name} | self.recorder.draft.escaped(place))
        return text

    async def check(self, tab: TabState, text: str | None, target: Target | None, url: str | None) -> None:
        """Check the page. A check that passes is recorded, and may become the workflow's success condition."""
        aio, recorded = AsyncTab(tab), self.recorder.draft.recorded
        count = len(recorded)
        if url is not None and not url.strip("/* "):
            raise InvalidArgumentError("that url fits any page. Give a part that only success has.")
        if target is not None:
            await aio.expect(target, text=text)
        if url or (target is None and text):
            await aio.wait(text=None if target is not None else text, url=url)
        if len(recorded) == count:
            raise InvalidArgumentError("give the text that shows success, a target, or a part of the url.")
        for recorded_step in recorded[count:]:
            if recorded_step.kind == "wait":
                recorded_step.step["kind"] = "assert"
            self._checks.append(recorded_step)

    async def finish(self, summary: str, parameters: Mapping[str, str], drop: Sequence[int]) -> tuple[Workflow, int]:
        lab, tab, draft = self._state.lab, self.recorder.tab, Draft()
        if unknown := [at for at in drop if not 1 <= at <= len(self.recorder.draft.recorded)]:
            raise InvalidArgumentError(f"there is no step {unknown[0]} to drop. The steps are:\n{self.listed()}")
        draft.recorded = [each for at, each in enumerate(self.recorder.draft.recorded, 1) if at not in drop]
        draft.parameters = self.recorder.draft.parameters
        last_input = max(
            (at for at, each in enumerate(draft.recorded) if each.kind in ("action", "navigate")), default=0
        )
        checks = [each for each in draft.recorded[last_input:] if any(each is own for own in self._checks)]
        if not checks:
            raise InvalidArgumentError("no check has passed since the last action. Call browser_explore_check first.")
        if not self.has_asked and lab.front_end.is_present():
            raise InvalidArgumentError("ask the person first what changes from run to run, with browser_explore_ask.")
        success = [{key: value for key, value in each.step.items() if key != "kind"} for each in checks]
        for each in success:
            await conditions.confirm(tab, Finder(tab, {}, {}), Condition(**each), {}, None)
        draft.recorded = [each for each in draft.recorded if not any(each is own for own in checks)]
        workflow = draft.workflow(self.name, description=summary, success=success)
        await highlight(tab, workflow)
        workflow = workflow.parameterize(dict(parameters)) if parameters else workflow
        revision = await save_approved(self._state, workflow, tab)
        await self.abandon()
        return workflow, revision


async def highlight(tab: TabState, workflow: Workflow) -> None:
    """Highlight those of the workflow's targets that the page shows now."""
    steps = [
        (number, step.target) for number, _, step in numbered(workflow.steps) if isinstance(step, Act) and step.target
    ]
    for number, target in steps[:_HIGHLIGHTED]:
        with contextlib.suppress(BrowserlabError):
            found = await Finder(tab, {}, {}).one(target, 0)
            await AsyncTab(tab).highlight(found.node.element, label=f"Step {number}", seconds=_HIGHLIGHT_SECONDS)


async def save_approved(state: WorkflowState, workflow: Workflow, tab: TabState | None) -> int:
    """What an agent has made is kept only once a person has read its steps."""
    saved = await asyncio.to_thread(lambda: {each.name.casefold() for each, _ in state.store.all()})
    replaces = workflow.name.casefold() in saved
    reason = f"{'Replace' if replaces else 'Save'} the workflow {workflow.name}? {workflow.description}".strip()
    lines = "\n".join(f"{number}. {words}" for number, _, words in workflow.outline())
    await questions.approve(state.lab, reason, tab, details=lines)
    revision = await asyncio.to_thread(state.store.save, workflow)
    state.changed.emit(None)
    return revision
