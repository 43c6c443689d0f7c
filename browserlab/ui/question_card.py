"""A request for approval, or a question, as a card."""

import time

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.questions import Question
from browserlab.ui.widget import Widget, module, stylesheet


class QuestionCard(Widget):
    _esm = module("question")
    _css = stylesheet("question")

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._question = question
        self._ends = time.monotonic() + question.seconds
        loop.core_loop().call_soon_threadsafe(question.settled.connect, lambda _: self._settled())

    def still(self) -> Json:
        # Not the answer, which may be a code.
        question = self._question
        facts = {name: value for name, value in question.facts.items() if name == "Target"} | {
            "Outcome": question.verdict
        }
        picture = display.image(question.picture) if question.picture else ""
        return {"text/plain": question.text, "text/html": display.fact_table(question.text, facts) + picture}

    def _on_hello(self, view: str, _: Json) -> None:
        question = self._question
        told = {
            "text": question.text,
            "facts": question.facts,
            "typed": question.wants_text,
            "masked": question.masked,
            "verdict": question.verdict,
        }
        picture = question.picture and display.data_url(question.picture)
        self.send({"type": "question", "picture": picture, "seconds": self._ends - time.monotonic(), "to": view} | told)

    def _on_answer(self, _: str, message: Json) -> None:
        if message.get("yes") is not True:
            self._question.settle("denied")
        else:
            self._question.settle("answered" if self._question.wants_text else "approved", str(message.get("text", "")))

    def _settled(self) -> None:
        self.send({"type": "verdict", "verdict": self._question.verdict})
        self._refresh_still()
