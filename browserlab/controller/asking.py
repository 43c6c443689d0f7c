"""Asking the person a question, on the record."""

from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question, ask, refusal
from browserlab.deadline import seconds_of
from browserlab.errors import DeniedError


async def ask_for_yes(lab: LabState, text: str, timeout: float | None = None) -> bool:
    """Anything but a yes is False, silence too."""
    question = await _ask(lab, "confirm", Question(str(text)), timeout)
    return question.verdict == "approved"


async def ask_for_text(lab: LabState, text: str, timeout: float | None = None) -> str:
    """The answer is not logged. Without one it is DeniedError."""
    question = await _ask(lab, "ask", Question(str(text), wants_text=True), timeout)
    return question.answer or ""


async def _ask(lab: LabState, action: str, question: Question, timeout: float | None) -> Question:
    async with gate(lab, Call(action, {"question": question.text})) as call:
        question.seconds = seconds_of(timeout, lab.settings.current().answer_timeout)
        call.arguments["verdict"] = (await ask(lab.front_end, question)).verdict
        if question.wants_text and question.verdict != "answered":
            raise DeniedError("it was declined." if question.verdict == "denied" else refusal(question))
    return question
