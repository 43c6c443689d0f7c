"""Getting a yes for what the policy does not allow by itself."""

import asyncio
import contextlib
from typing import TYPE_CHECKING

from browserlab import deadline
from browserlab.controller.questions import Question, ask, refusal
from browserlab.errors import DeniedError
from browserlab.guard.policy import Request
from browserlab.guard.redaction import redact_url
from browserlab.interact.elements import Node
from browserlab.interact.portraits import portrait
from browserlab.stored import keep_screenshot

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState
    from browserlab.controller.tab_state import TabState


async def obtain_approval(lab: "LabState", request: Request, tab: "TabState | None", node: Node | None) -> None:
    """Only an explicit yes returns."""
    if lab.approve is not None:
        with _clock_stopped():
            if await asyncio.to_thread(lab.approve, request) is not True:
                raise DeniedError("it was not approved.")
        return
    settings = lab.settings.current()
    facts = {"Target": request.target, "Where": redact_url(request.url), "Script": request.script}
    facts["Files"] = ", ".join(map(str, request.files))
    who, what = "An agent" if request.actor == "agent" else "A workflow", request.action.replace("_", " ")
    question = Question(f"{who} asks to {what}", {k: v for k, v in facts.items() if v}, seconds=settings.answer_timeout)
    if (
        tab
        and lab.front_end.is_present()
        and (shot := await portrait(tab.page, tab.refs, node, margin=90, framed=True))
    ):
        question.picture = shot.data
        keep_screenshot(lab.home, shot.data, settings.max_screenshots)
    with _clock_stopped():
        await ask(lab.front_end, question)
    if question.verdict != "approved":
        raise DeniedError(
            refusal(question) if question.verdict == "denied" else f"it needs approval, and {refusal(question)}"
        )


def _clock_stopped() -> contextlib.AbstractContextManager[None]:
    try:
        return deadline.current().stopped()
    except LookupError:  # A call on the Lab itself has none.
        return contextlib.nullcontext()
