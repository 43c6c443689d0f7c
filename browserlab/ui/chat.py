"""A conversation with the agent, with the live view beside it."""

import ipywidgets  # type: ignore[import-untyped]

from browserlab import context, display, loop
from browserlab.agent import budget
from browserlab.agent.conversation import Conversation
from browserlab.cdp.session import Json
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState
from browserlab.errors import AgentError
from browserlab.guard.policy import acting_as
from browserlab.ui import question_card
from browserlab.ui.floating import keep_answerable
from browserlab.ui.live_view import LiveView, follower
from browserlab.ui.widget import Widget, module, stylesheet

_LISTED = 50
_SHOWN = 300
_REASON_LENGTH = 400
_OUTCOMES = {"denied": "Not allowed.", "blocked": "The site blocked it."}


class ChatPanel(Widget):
    """A conversation that is not saved is one task from code, and takes no messages."""

    _esm = module("chat")
    _css = stylesheet("question", "chat")

    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self.conversation = conversation
        self.box = ipywidgets.HBox([self]).add_class("bl-beside")
        self._live: LiveView | None = None
        self._question: Question | None = None
        self._was_busy = False
        loop.core_loop().call_soon_threadsafe(self._subscribe)

    def show(self) -> None:
        loop.core_loop().call_soon_threadsafe(self._place_live_view)
        self._show_as(self.box)

    def still(self) -> Json:
        rows = [(each["kind"], each["text"], each.get("problem")) for each in self._entries()]
        return {"text/plain": "<Conversation>", "text/html": display.table(("", "Conversation", ""), rows)}

    def is_present(self) -> bool:
        return True

    def pose(self, question: Question) -> None:
        self._question = question
        question.settled.connect(lambda _: self.send({"type": "verdict", "verdict": question.verdict}))
        self.send(question_card.message_of(question))
        if self._still_id:  # It is in a notebook, and not in the side panel.
            keep_answerable(self, question)

    def offer(self, tab: TabState, nobody: Question) -> None:
        self.pose(nobody)

    def _subscribe(self) -> None:
        self._subscriptions.append(self.conversation.changed.connect(lambda _: self._report()))

    def _place_live_view(self) -> None:
        lab = self.conversation.lab
        if len(self._subscriptions) == 1:
            self._subscriptions.append(lab.activated.connect(lambda _: self._place_live_view()))
        self._live = follower(lab, self._live)
        self.box.children = [self, self._live] if self._live else [self]

    def _report(self) -> None:
        conversation, usage = self.conversation, self.conversation.usage
        steps = f"{usage.steps} step{'' if usage.steps == 1 else 's'}"
        cost = f"{steps} · {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out" if usage.requests else ""
        entries = self._entries()[-_SHOWN:]
        state = {"busy": conversation.is_busy, "open": bool(conversation.chats), "usage": cost}
        self.send({"type": "chat", "entries": entries} | state)
        if self._was_busy and not conversation.is_busy:
            self._refresh_still()
            self._list_saved()
            if not conversation.chats:
                self._stop()
        self._was_busy = conversation.is_busy

    def _entries(self) -> list[Json]:
        """Steps are taken one at a time, so only the latest can be under way, and not once a message follows it."""
        entries = self.conversation.transcript.entries
        latest = next((each for each in reversed(entries) if each["kind"] != "agent"), None)
        return [_shown(each, is_current=each is latest and self.conversation.is_busy) for each in entries]

    def _list_saved(self) -> None:
        if chats := self.conversation.chats:
            own = self.conversation.transcript
            listed = [(each.id, each.title) for each in chats.all(own.site, _LISTED)]
            self.send({"type": "saved", "chats": listed, "id": own.id})

    def _on_hello(self, view: str, _: Json) -> None:
        self._report()
        self._list_saved()
        if self._question and self._question.verdict is None:
            self.send(question_card.message_of(self._question) | {"to": view})

    async def _on_say(self, _: str, message: Json) -> None:
        if not self.conversation.chats:
            return
        was_busy = self.conversation.is_busy
        attached = {name: message.get(name) is True for name in ("screenshot", "annotations")}
        try:
            with context.changed(front_end=self), acting_as("code"):
                await self.conversation.send(message["text"], rows=None, **attached)
        except AgentError:
            if was_busy:  # Any other failure is shown in the conversation.
                raise

    def _on_stop(self, _: str, __: Json) -> None:
        self.conversation.stop()

    def _on_answer(self, _: str, message: Json) -> None:
        if self._question:
            question_card.answer(self._question, message)

    async def _on_resume(self, _: str, message: Json) -> None:
        if chats := self.conversation.chats:
            try:
                self.conversation.start_over(chats.load(message["id"]) if message["id"] else None)
            finally:
                self._list_saved()


def _shown(entry: Json, *, is_current: bool) -> Json:
    shown = {"kind": entry["kind"], "text": entry["text"].encode(errors="replace").decode()}
    if entry["kind"] != "step":
        return shown | {"state": "failed"} if entry.get("failed") else shown
    if answer := entry.get("answer"):
        return shown | ({"state": "done"} if answer["ok"] else {"state": "failed", "problem": _reason(answer)})
    if is_current:
        return shown | {"state": "running"}
    if entry.get("sent"):
        return shown | {"state": "sent", "problem": "It was sent before the stop."}
    return shown | {"state": "stopped", "problem": "It was stopped while under way."}


def _reason(answer: Json) -> str:
    message = budget.clipped(answer.get("message", ""), _REASON_LENGTH)
    return f"{_OUTCOMES.get(answer.get('error', ''), '')} {message}".strip()
