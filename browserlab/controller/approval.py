"""Getting a yes for what the policy does not allow by itself."""

import asyncio
import contextlib
import time
from typing import TYPE_CHECKING

from browserlab import context, loop, urls
from browserlab.controller.actions import ACTIONS
from browserlab.controller.questions import Question, ask, refusal
from browserlab.errors import DeniedError
from browserlab.guard.policy import Request
from browserlab.guard.secret_text import redact_url
from browserlab.interact.element_picture import picture_of
from browserlab.interact.elements import Node
from browserlab.stored import keep_screenshot

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState
    from browserlab.controller.tab_state import TabState


REFUSAL_SECONDS = 600


class Refusals:
    """A refusal is remembered, so that an agent cannot ask a person again and again by other routes.

    It lapses with time, and when the person starts something new: a cell, a task, a run or a policy.
    """

    def __init__(self) -> None:
        self._times: dict[object, float] = {}

    def add(self, subject: object) -> None:
        self._times[subject, loop.cell_count()] = time.monotonic()

    def clear(self) -> None:
        self._times = {}

    def __contains__(self, subject: object) -> bool:
        return time.monotonic() - self._times.get((subject, loop.cell_count()), -REFUSAL_SECONDS) < REFUSAL_SECONDS


async def obtain_approval(lab: "LabState", request: Request, tab: "TabState | None", node: Node | None) -> None:
    """Only an explicit yes returns."""
    control = lab.policy.confirmed_name(request)
    subject = urls.origin(request.url), request.reason or request.script or control or (request.action, request.target)
    if subject in lab.refusals:
        raise DeniedError("it was not approved before, and that stands. Do not try another way: tell the person.")
    if lab.approve is None:
        approved = await _ask_person(lab, request, control, tab, node)
    else:
        with _clock_stopped():
            try:
                approved = await asyncio.to_thread(lab.approve, request) is True
            except Exception as error:
                raise DeniedError(
                    f"it needs approval, and the approve= function raised {type(error).__name__}."
                ) from error
    if not approved:
        lab.refusals.add(subject)
        raise DeniedError("it was not approved.")


async def _ask_person(
    lab: "LabState", request: Request, control: str | None, tab: "TabState | None", node: Node | None
) -> bool:
    settings = lab.settings.current()
    who = "An agent" if request.actor == "agent" else "A workflow"
    facts = {
        "Target": request.target,
        "Where": None if request.url == "about:blank" else redact_url(request.url),
        "Script": request.script,
        "Steps" if request.reason else "Text": request.text,
        "Sets off": control if control != request.name else None,
        "Asked by": who.lower() if request.reason else None,
        "Files": ", ".join(map(str, request.files)),
    }
    what = ACTIONS[request.action].asks_to or request.action.replace("_", " ")
    question = Question(
        request.reason or f"{who} asks to {what}",
        {name: fact for name, fact in facts.items() if fact},
        seconds=settings.answer_timeout,
    )
    if (
        tab
        and lab.front_end.is_present()
        and (shot := await picture_of(tab.page, tab.refs, node, margin=90, framed=True))
    ):
        question.picture = shot.data
        keep_screenshot(lab.home, shot.data, settings.max_screenshots)
    with _clock_stopped():
        await ask(lab.front_end, question)
    if question.verdict not in ("approved", "denied"):
        raise DeniedError(f"it needs approval, and {refusal(question)}")
    return question.verdict == "approved"


def _clock_stopped() -> contextlib.AbstractContextManager[None]:
    time_limit = context.current().deadline  # A call on the Lab itself has none.
    return time_limit.stopped() if time_limit else contextlib.nullcontext()
