"""A request for approval, or a question, as a card."""

import time

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.questions import Question
from browserlab.ui.widget import Widget, module, stylesheet


class QuestionCard(Widget):
    _esm = module("question-card")
    _css = stylesheet("question")

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._question = question
        loop.core_loop().call_soon_threadsafe(question.settled.connect, lambda _: self._settled())

    def still(self) -> Json:
        question = self._question
        facts: Json = {name: value for name, value in question.facts.items() if name == "Target"}
        # The answer itself may be a one-time code, so it is not saved.
        facts["Outcome"] = question.verdict or "not answered yet"
        picture = display.image(question.picture) if question.picture else ""
        return {"text/plain": question.text, "text/html": display.fact_table(question.text, facts) + picture}

    def _on_hello(self, view: str, _: Json) -> None:
        self.send(message_of(self._question) | {"to": view})

    def _on_answer(self, _: str, message: Json) -> None:
        answer(self._question, message)

    def _settled(self) -> None:
        self.send({"type": "verdict", "verdict": self._question.verdict})
        self._refresh_still()


def message_of(question: Question) -> Json:
    """As widgets/card.js takes it."""
    return {
        "type": "question",
        "id": str(question.asked_at),
        "text": question.text,
        "facts": question.facts,
        "copies": {} if question.verdict else question.copies,
        "picture": question.picture and display.data_url(question.picture),
        "typed": question.wants_text,
        "options": question.options,
        "masked": question.masked,
        "handOver": question.hands_over,
        "seconds": question.asked_at + question.seconds - time.monotonic(),
        "verdict": question.verdict,
    }


def answer(question: Question, message: Json) -> None:
    """A late press for an earlier question does not count for this one."""
    if message.get("id") == str(question.asked_at):
        verdict = "answered" if question.wants_text else "approved"
        question.settle(verdict if message.get("yes") is True else "denied", str(message.get("text", "")))
