"""What a run asks of the person."""

from browserlab.controller.approval import obtain_approval
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question, ask, refusal
from browserlab.controller.tab_state import TabState
from browserlab.errors import DeniedError
from browserlab.guard.policy import Request, current_actor
from browserlab.interact.element_picture import picture_of
from browserlab.interact.elements import Node
from browserlab.known_secrets import scrub
from browserlab.workflows.running.finder import Uncertain

_OFFERED = 9


async def approve(
    lab: LabState, reason: str, tab: TabState | None = None, node: Node | None = None, *, details: str | None = None
) -> None:
    """Ask for approval. It raises unless the answer is yes."""
    url = tab.page.url if tab else "about:blank"
    request = Request(current_actor(), "approve", url, reason=scrub(reason), text=details)
    async with gate(lab, Call("approve", {"reason": reason}), tab):
        await obtain_approval(lab, request, tab, node)


async def answer_to(lab: LabState, question: Question, *, required: bool = False) -> str | None:
    """What the person typed, or "yes" if they approved. It is None if there is no answer."""
    call = Call("ask", {"question": question.text})
    async with gate(lab, call):
        question.text, question.seconds = scrub(question.text), lab.settings.current().answer_timeout
        call.arguments["verdict"] = verdict = (await ask(lab.front_end, question)).verdict
        if verdict in ("answered", "approved"):
            return (question.answer or "") if question.wants_text else "yes"
        if required and verdict == "nobody to ask" and question.wants_text:
            raise DeniedError("there is nobody to ask. Run it in a notebook or a terminal, or use a parameter.")
        if required:
            raise DeniedError("it was declined." if verdict == "denied" else refusal(question))
        return None


async def choice(
    lab: LabState, text: str, options: list[str], facts: dict[str, str], picture: bytes | None = None
) -> str | None:
    """Ask for one of the options. In a terminal its first letters are enough, and after a typo it asks again."""
    while typed := await answer_to(lab, Question(text, facts, picture, wants_text=True, options=tuple(options))):
        if len(fitting := [each for each in options if each.startswith(typed.strip().lower())]) == 1:
            return fitting[0]
    return None


async def pick(tab: TabState, words: str, doubt: Uncertain) -> Node:
    """Ask which element is meant. Only a person is asked, since an approval function cannot look at the page."""
    lab, nodes = tab.lab, doubt.nodes[:_OFFERED]
    if not lab.front_end.is_present():
        raise doubt
    facts = {}
    for number, node in enumerate(nodes, 1):
        around = await node.frame.run("contextAmong", {"id": node.id, "ids": [each.id for each in nodes]})
        facts[str(number)] = node.element.description + (f" in {around!r}" if around and len(nodes) > 1 else "")
    shot = await picture_of(tab.page, tab.refs, nodes[0] if len(nodes) == 1 else None, margin=90, framed=True)
    text = f"{words}: {'is this the element?' if len(nodes) == 1 else 'which is it?'}"
    picture = shot.data if shot else None
    if len(nodes) == 1:
        if await answer_to(lab, Question(text, facts, picture)):
            return nodes[0]
    elif chosen := await choice(lab, text, list(facts), facts, picture):
        return nodes[int(chosen) - 1]
    raise doubt
