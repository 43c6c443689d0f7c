"""The saved workflows and the templates, to read and to run, with their runs."""

import asyncio
import contextlib
import itertools
import weakref
from collections.abc import Iterator
from typing import TYPE_CHECKING

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Nobody, Question
from browserlab.controller.tab_state import TabState
from browserlab.errors import DeniedError
from browserlab.tab.outcome import public_tab
from browserlab.tab.users_tabs import join_users_tab
from browserlab.ui import question_card, workflow_reports
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet
from browserlab.workflows.lab_workflows import AsyncWorkflows
from browserlab.workflows.running.runner import Options
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.workflow import Workflow

if TYPE_CHECKING:
    from browserlab.tab.tab import Tab

_REPORT_SECONDS = 0.1
# A widget that has not drawn itself by then has no front end, as under nbconvert.
_APPEARING_SECONDS = 10.0

_panels: "weakref.WeakKeyDictionary[LabState, dict[str, WorkflowPanel]]" = weakref.WeakKeyDictionary()


class WorkflowPanel(Widget):
    """Its runs go on in the background, in `browser`, and ask their questions here."""

    _esm = module("workflow-panel")
    _css = stylesheet("question", "workflows")

    def __init__(self, lab: LabState, browser: str = "lab") -> None:
        super().__init__()
        self._lab, self._browser = lab, browser
        self._state, self._workflows = lab.feature(WorkflowState), AsyncWorkflows(lab)
        self._questions: list[Question] = []
        self._saved: list[Json] | None = None
        self._is_due = False
        self._listing = asyncio.Lock()
        loop.core_loop().call_soon_threadsafe(self._start)

    def still(self) -> Json:
        rows = [(each.name, each.description) for each, _ in self._state.store.all()]
        return {"text/plain": "<Saved workflows>", "text/html": display.table(("Workflow", ""), rows)}

    def is_present(self) -> bool:
        """Also while it is being drawn, which the next cell does not wait for."""
        return self.comm is not None and bool(self._last_serials or self._still_id)

    def pose(self, question: Question) -> None:
        self._questions.append(question)
        question.settled.connect(lambda _: self._settled(question))
        self._send_question()
        if not self._last_serials:
            loop.core_loop().call_later(_APPEARING_SECONDS, self._give_up_unless_drawn, question)

    def offer(self, tab: TabState, nobody: Question) -> None:
        self.pose(nobody)

    def _give_up_unless_drawn(self, question: Question) -> None:
        if not self._last_serials:
            Nobody().pose(question)

    def _start(self) -> None:
        state = self._state
        if self._browser == "lab":
            state.panel = self
        self._subscriptions += [
            state.changed.connect(lambda _: loop.spawn_for_lab(self._list())),
            state.stepped.connect(lambda _: self._report_soon()),
        ]

    def _settled(self, question: Question) -> None:
        self._questions.remove(question)
        self._send_question()

    def _send_question(self) -> None:
        self.send(question_card.message_of(self._questions[0]) if self._questions else {"type": "verdict"})

    def _report_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            loop.core_loop().call_later(_REPORT_SECONDS, self._report)

    def _report(self) -> None:
        self._is_due = False
        self.send({"type": "progress"} | workflow_reports.progress(self._state))

    async def _list(self) -> None:
        async with self._listing:
            listing = await asyncio.to_thread(workflow_reports.listing, self._state)
            self._report()
            self.send({"type": "workflows"} | listing)
        if self._saved not in (None, listing["saved"]):
            self._refresh_still()
        self._saved = listing["saved"]

    async def _on_hello(self, view: str, _: Json) -> None:
        await self._list()
        self._send_question()

    async def _on_find(self, view: str, message: Json) -> None:
        workflow = await self._workflows.get(message["name"])
        await self._list()
        self.send({"type": "choose", "name": workflow.name, "run": True, "to": view})

    async def _on_details(self, view: str, message: Json) -> None:
        details = await asyncio.to_thread(workflow_reports.details, self._state, message["id"])
        self.send({"type": "details", "to": view} | details)

    async def _on_run(self, view: str, message: Json) -> None:
        with self._starting(view):
            name = message["name"]
            workflow = Workflow.template(name) if message.get("template") else await self._workflows.get(name)
            options = Options(try_first=message.get("tryFirst") is True, progress=False)
            tab = await self._tab_for(workflow, message)
            await self._workflows.run(workflow, *_values(message), tab, self._browser, options, asks=self)

    async def _on_resume(self, view: str, message: Json) -> None:
        with self._starting(view):
            run = await self._workflows.get_run(message["id"])
            tab = await self._tab_for(Workflow.from_dict(run._journal.plan["workflow"]), message)
            await self._workflows.resume(run, *_values(message), tab, Options(progress=False), asks=self)

    @contextlib.contextmanager
    def _starting(self, view: str) -> Iterator[None]:
        """The view starts nothing more until it gets "started", which is sent also after a failure."""
        try:
            with loop.collected_warnings() as warnings:
                yield
            if warnings:
                self.send({"type": "problem", "text": " ".join(warnings), "to": view})
        finally:
            self._report()
            self.send({"type": "started", "to": view})

    async def _tab_for(self, workflow: Workflow, message: Json) -> "Tab | None":
        """In the side panel, one that begins on an open page gets the tab beside it, and never the Lab's last."""
        if self._browser == "lab" or not workflow._begins_on_open_page:
            return None
        if not message.get("tab"):
            raise DeniedError(
                f'{workflow.name} begins on this tab, whose site is not allowed. Press "Allow this site".'
            )
        return public_tab(await join_users_tab(self._lab, message["tab"]))

    def _on_stop(self, _: str, message: Json) -> None:
        if runner := self._state.running.get(message["id"]):
            runner.stop()

    async def _on_delete(self, _: str, message: Json) -> None:
        await self._workflows.delete(message["name"])

    async def _on_copy(self, view: str, message: Json) -> None:
        """Under a free name, since an earlier copy may have been adapted."""
        template = Workflow.template(message["name"])
        taken = await asyncio.to_thread(lambda: {each.name.casefold() for each, _ in self._state.store.all()})
        names = itertools.chain([template.name], (f"{template.name}-{number}" for number in itertools.count(2)))
        await self._workflows.save(template, name=(name := next(each for each in names if each not in taken)))
        await self._list()
        self.send({"type": "choose", "name": name, "to": view})

    async def _on_abandon(self, _: str, __: Json) -> None:
        if exploration := self._state.exploration:
            await exploration.abandon()

    def _on_answer(self, _: str, message: Json) -> None:
        if self._questions:
            question_card.answer(self._questions[0], message)


def _values(message: Json) -> tuple[Json, str | None]:
    """A form's parameters and its file of rows. A file manager copies a path in quotes."""
    params = {name: value for name, value in message.get("params", {}).items() if value != ""}
    return params, message.get("rows", "").strip().strip('"') or None


def panel_of(lab: LabState, browser: str = "lab") -> WorkflowPanel:
    return cached_widget(_panels.setdefault(lab, {}), browser, lambda _: WorkflowPanel(lab, browser))
