"""The saved workflows and the templates, to read and to run, with their runs."""

import asyncio
import weakref

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState
from browserlab.known_secrets import scrub_json
from browserlab.ui import question_card
from browserlab.ui.widget import Widget, module, stylesheet
from browserlab.workflows.operations import AsyncWorkflows, history
from browserlab.workflows.runner import Options
from browserlab.workflows.state import state_of
from browserlab.workflows.values import as_text
from browserlab.workflows.workflow import Workflow, template_names

_HISTORY = 12
_REPORT_SECONDS = 0.1

_panels: "weakref.WeakKeyDictionary[LabState, WorkflowPanel]" = weakref.WeakKeyDictionary()


class WorkflowPanel(Widget):
    """Its runs go on in the background, in `browser`, and ask their questions here."""

    _esm = module("workflows")
    _css = stylesheet("question", "workflows")

    def __init__(self, lab: LabState, browser: str = "lab") -> None:
        super().__init__()
        self._lab, self._state, self._workflows, self._browser = lab, state_of(lab), AsyncWorkflows(lab), browser
        self._questions: list[Question] = []
        self._is_due = False
        self._listing = asyncio.Lock()
        loop.core_loop().call_soon_threadsafe(self._start)

    def still(self) -> Json:
        rows = [(each.name, each.description) for each, _ in self._state.store.all()]
        return {"text/plain": "<Saved workflows>", "text/html": display.table(("Workflow", ""), rows)}

    def is_present(self) -> bool:
        return self.has_appeared

    def pose(self, question: Question) -> None:
        self._questions.append(question)
        question.settled.connect(lambda _: self._settled(question))
        if len(self._questions) == 1:
            self._tell_question()

    def offer(self, tab: TabState, nobody: Question) -> None:
        self.pose(nobody)

    def _start(self) -> None:
        state = self._state
        state.panel = self if self._browser == "lab" else state.panel
        self._subscriptions += [
            state.changed.connect(lambda _: loop.spawn(self._on_hello("", {}))),
            state.stepped.connect(lambda _: self._report_soon()),
        ]

    def _settled(self, question: Question) -> None:
        self._questions.remove(question)
        self._tell_question()

    def _tell_question(self) -> None:
        self.send(question_card.told(self._questions[0]) if self._questions else {"type": "verdict"})

    def _report_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_later(_REPORT_SECONDS, self._report)

    def _report(self) -> None:
        state, self._is_due = self._state, False
        runs = [
            {"id": run_id, "name": each.journal.plan["workflow"]["name"], "step": each.progress and each.progress.step}
            | {
                "rows": len(each.journal.rows),
                "ended": sum(row.status not in ("pending", "running") for row in each.journal.rows),
            }
            for run_id, each in state.running.items()
        ]
        banner, exploration = None, state.exploration
        if state.recorders:
            count = len(state.recorders[-1].draft.takes)
            doing = f"An agent is exploring: {exploration.goal}" if exploration else "Recording"
            banner = f"{doing} · {count} step{'s' * (count != 1)} so far"
        self.send({"type": "progress", "runs": runs, "banner": banner, "exploring": bool(exploration)})

    async def _on_hello(self, view: str, _: Json) -> None:
        async with self._listing:
            self.send({"type": "workflows"} | await asyncio.to_thread(self._listed))
        self._report()
        if view:
            self._tell_question()

    def _listed(self) -> Json:
        names = ("id", "name", "started", "status", "rows", "done", "error")
        listed = {
            "saved": [_told(each) for each, _ in self._state.store.all()],
            "templates": [_told(Workflow.template(name)) for name in template_names()],
            "history": [dict(zip(names, each, strict=True)) for each in history(self._lab, _HISTORY)],
        }
        return dict(scrub_json(listed))

    async def _on_run(self, _: str, message: Json) -> None:
        name, rows = message["name"], message.get("rows", "").strip() or None
        workflow = Workflow.template(name) if message.get("template") else await self._workflows.get(name)
        params = {key: value for key, value in message["params"].items() if value != ""}
        options = Options(try_first=message.get("tryFirst") is True, progress=False)
        await self._workflows.run(workflow, params, rows, None, self._browser, options, asks=self)

    async def _on_resume(self, _: str, message: Json) -> None:
        await self._workflows.resume(message["id"], None, None, None, Options(progress=False), asks=self)

    def _on_stop(self, _: str, message: Json) -> None:
        if runner := self._state.running.get(message["id"]):
            runner.stop()

    async def _on_delete(self, _: str, message: Json) -> None:
        await self._workflows.delete(message["name"])

    async def _on_copy(self, _: str, message: Json) -> None:
        await self._workflows.save(Workflow.template(message["name"]))

    async def _on_abandon(self, _: str, __: Json) -> None:
        if exploration := self._state.exploration:
            await exploration.abandon()

    def _on_answer(self, _: str, message: Json) -> None:
        if self._questions:
            question_card.answer(self._questions[0], message)


def _told(workflow: Workflow) -> Json:
    parameters = [
        {"name": each.name, "type": each.type, "masked": each.is_confidential, "choices": each.choices}
        | {"default": as_text(each.default), "hint": each.description or as_text(each.example)}
        for each in workflow.parameters
    ]
    return {
        "name": workflow.name,
        "description": workflow.description,
        "parameters": parameters,
        "steps": workflow.outline(),
    }


def panel_of(lab: LabState) -> WorkflowPanel:
    if lab not in _panels or _panels[lab].comm is None:
        _panels[lab] = WorkflowPanel(lab)
    return _panels[lab]
