"""A model at work with the tools: one task, or a chat. All of it runs on the core's loop."""

import asyncio
import functools
import threading
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from browserlab import context
from browserlab.agent.answers import UNTRUSTED, Answer
from browserlab.agent.idle import IdleTimer
from browserlab.agent.repetition import LoopDetector
from browserlab.agent.rows import Result
from browserlab.agent.toolbox import Groups, Tools, needs_extra
from browserlab.agent.transcript import Chats, Transcript, failure_in_plain_words, in_plain_words
from browserlab.cdp.session import Json
from browserlab.controller.actions import ACTIONS, STEPS
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.errors import AgentError, BrowserlabError, InvalidArgumentError
from browserlab.events import Signal
from browserlab.known_secrets import scrub, scrub_json
from browserlab.trace.failures import tracing_task
from browserlab.trace.recorder import AgentWords

T = TypeVar("T")

LONG_TASKS = """

In a long task, old answers are shortened. Write down the facts that you will need later as you find them."""

PLAIN_TALK = """

## Talking
The person may not program. Answer briefly, in their language and in plain text without Markdown. Never mention refs,
selectors or tools: name things as the page does. If the task is unclear, ask one question."""


@dataclass
class Usage:
    """What a task or a chat has cost.

    >>> agent.usage.steps
    """

    steps: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Setup:
    model: object
    base_url: str | None = None
    api_key: str | None = None
    groups: Groups = None
    max_steps: int = 40
    instructions: str = ""
    max_history: int | None = None
    session: str | None = None

    def __repr__(self) -> str:
        return "<Setup>"


class Conversation:
    def __init__(self, lab: LabState, setup: Setup, *, chats: Chats | None = None) -> None:
        """It imports the model's library, which is slow, so call it off the core's loop."""
        if not isinstance(setup.max_steps, int) or setup.max_steps < 1:
            raise InvalidArgumentError(f"max_steps={setup.max_steps!r} is not a number of steps. Pass 1 or more.")
        if setup.max_history is not None and (not isinstance(setup.max_history, int) or setup.max_history < 2000):
            raise InvalidArgumentError(
                f"max_history={setup.max_history!r} leaves no room for an answer. Pass 2000 characters or more."
            )
        with needs_extra():
            from browserlab.agent import models

        self.lab, self.chats = lab, chats
        self.tools = Tools(lab, setup.groups, setup.session)
        self.transcript, self.usage = Transcript(), Usage()
        self.changed: Signal[None] = Signal()
        self._setup, self._models = setup, models
        self._model = models.model_of(setup.model, setup.base_url, setup.api_key)
        self._task: asyncio.Task[Any] | None = None
        self._stopping = False
        self._loops = LoopDetector()

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def start_over(self, transcript: Transcript | None = None) -> None:
        self._check_free()
        self.transcript, self.usage = transcript or Transcript(site=self.transcript.site), Usage()
        self.changed.emit(None)

    def stop(self) -> None:
        if self._task and not self._stopping:
            self._stopping = self._task.cancel()

    async def send(
        self, text: str, *, screenshot: bool = False, annotations: bool = False, rows: Result | None = None
    ) -> Any:
        """The answer is text, or what `rows` reads."""
        if not (isinstance(text, str) and text.strip()):
            raise InvalidArgumentError("the task is empty. Say in words what the agent should do.")
        self._check_free()
        self._task, history = asyncio.current_task(), list(self.transcript.entries)
        self._loops = LoopDetector()
        self.lab.refusals.clear()
        self.lab.private_origins.permit_named_in(f"{self._setup.instructions}\n{text}")
        self._recall_pages(history)
        try:
            with self.lab.feature(IdleTimer).busy():
                await self.lab.load_secrets()
                entry = self._add("person", text)
                async with tracing_task(self.lab, text):
                    picture = await self._attach(entry, screenshot, annotations)
                    result = await self._answer(history, entry["text"] + entry.get("attached", ""), picture, rows)
            self._add("agent", result if isinstance(result, str) else f"A table of {len(result)} rows.")
        except asyncio.CancelledError:
            self._add("notice", "Stopped.")
            if self._stopping and self._task and not self._task.uncancel():
                raise AgentError("it was stopped.") from None
            raise
        except BrowserlabError as error:
            self._add("notice", str(error), failed=True)
            raise
        finally:
            self._task, self._stopping = None, False
            self._note_change()
        return result

    def _recall_pages(self, history: list[Json]) -> None:
        """A chat that is resumed in another Lab still holds what it has read, and what the person has named."""
        for entry in history:
            if entry["kind"] == "person":
                self.lab.private_origins.permit_named_in(entry["text"])
            elif url := entry.get("answer", {}).get("url"):
                self.lab.private_origins.note_read(url)

    def _check_free(self) -> None:
        if self.is_busy:
            raise AgentError("the agent is still at work. Wait for it, or stop it.")

    def _add(self, kind: str, text: str, **more: Any) -> Json:
        self.transcript.entries.append(entry := {"kind": kind, "text": scrub(text)} | more)
        if kind == "agent":
            self.lab.feature(AgentWords).emit(entry["text"])
        self._note_change()
        return entry

    def _note_change(self) -> None:
        self.changed.emit(None)
        if self.chats and self.transcript.entries:
            self.chats.save(self.transcript)

    async def _attach(self, entry: Json, screenshot: bool, annotations: bool) -> bytes | None:
        """Attach a screenshot or the person's notes. Both go through the tools, so the policy applies to them."""
        runner = Tools(self.lab, "all", self._setup.session)._runner
        if annotations:
            listed = (await runner.run("browser_annotations", {})).get("text", "")
            notes = [line for line in listed.splitlines() if line.partition(" ")[2].startswith("submitted:")]
            entry["attached"] = "\n\nMy notes on the page:\n" + ("\n".join([*notes, UNTRUSTED]) if notes else "(none)")
        if not screenshot:
            return None
        shot = await runner.run("browser_screenshot", {})
        if not shot["ok"]:
            raise AgentError(shot["message"])
        return shot.image

    async def _answer(self, history: list[Json], prompt: str, picture: bytes | None, rows: Result | None) -> Any:
        core, setup = asyncio.get_running_loop(), self._setup

        def on_usage(tokens_in: int, tokens_out: int) -> None:
            self.usage.requests += 1
            self.usage.input_tokens += tokens_in
            self.usage.output_tokens += tokens_out

        talk = PLAIN_TALK if self.chats else ""
        tab = self.tools._runner.session.find(None, None)
        job = self._models.Job(
            model=self._model,
            is_served=setup.base_url is not None,
            guide=self.tools.guide + LONG_TASKS,
            instructions=f"{talk}\n\n{setup.instructions}".strip(),
            history=history,
            prompt=prompt + rows.request if rows else prompt,
            picture=picture,
            has_open_page=tab is not None and not tab.page.is_closed and tab.page.url != "about:blank",
            tools=lambda: self.tools.records.values(),
            call=lambda name, arguments: _on(core, self._step(name, arguments)),
            on_text=lambda text: core.call_soon_threadsafe(self._add, "agent", text),
            on_usage=on_usage,
            max_steps=setup.max_steps,
            max_history=setup.max_history,
            result=rows,
        )
        result = await _on(_models_loop(), self._models.run(job))
        if isinstance(result, str):
            return scrub(result)
        assert rows
        values = await asyncio.to_thread(rows.read, result)
        rows.warn_of_masks(result)
        return values

    async def _step(self, name: str, arguments: Json) -> Answer:
        self.usage.steps += 1
        # What is typed is kept only once the field has turned out not to be secret.
        kept = dict(scrub_json(arguments))
        step = STEPS.get(name.removeprefix("browser_"))
        if step and step.value_argument in ("text", "keys"):
            kept[step.value_argument] = "…"
        entry = self._add("step", in_plain_words(name, arguments), tool=name, arguments=kept)

        element: str | None = None

        def note_element(description: str | None) -> None:
            nonlocal element
            if description and context.current().chat_step is entry:
                element = description
                entry["text"] = scrub(in_plain_words(name, arguments, element))

        def note_acting(call: Call) -> None:
            """A step that is stopped gets its record only after the chat has shown the stop."""
            note_element(call.found.element.description if call.found else None)

        def note_record(record: Any) -> None:
            if context.current().chat_step is not entry:
                return
            note_element(record["element"])
            if record["action"] == "press":
                kept["keys"] = record["arguments"]["keys"]
            if record["outcome"] == "ok" and record["action"] in ACTIONS and ACTIONS[record["action"]].effect.writes:
                note_sent()

        def note_sent() -> None:
            entry["sent"] = True

        subscriptions = [tab.agent_acting.connect(note_acting) for tab in self.lab.recent]
        subscriptions.append(self.lab.audit.appended.connect(note_record))
        try:
            with context.changed(chat_step=entry, on_input_sent=note_sent):
                answer = await self.tools._runner.run(name, arguments)
        finally:
            for unsubscribe in subscriptions:
                unsubscribe()
        if not answer["ok"]:
            entry["text"] = scrub(failure_in_plain_words(name, arguments, element))
        entry["answer"] = dict(answer)
        if name == "browser_type":
            kept["text"] = answer.get("value", "…")
        if name == "browser_ask" and answer["ok"]:
            entry["answer"]["text"] = "The person answered."  # It may have been a code.
        self._note_change()
        if warning := self._loops.check(name, arguments, answer, self.usage.requests):
            answer["loop"] = warning
        return answer


async def _on(other: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """The context goes along, so a question from a tool still reaches the cell or the chat that is waiting."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, other))


@functools.cache
def _models_loop() -> asyncio.AbstractEventLoop:
    """One loop for the whole process, since a model's connections belong to the loop that made them."""
    own = asyncio.new_event_loop()
    threading.Thread(target=own.run_forever, name="browserlab-models", daemon=True).start()
    return own
