"""Working with the person."""

from browserlab.agent import reports
from browserlab.agent.definition import Reply, Target, tool
from browserlab.agent.session import ToolCall
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.controller.asking import ask_for_text
from browserlab.errors import DeniedError


@tool("core", "lab")
async def ask(turn: ToolCall, message: str, reply: bool = False) -> Reply:
    """Hand the tab to the person, or get a typed reply."""
    words = f"The agent asks: {message[:2000]}"
    if reply or turn.chosen is None or turn.chosen.page.is_closed:
        return Reply(f"The person says: {await ask_for_text(turn.lab, words)}")
    await turn.tab.hand_over(words)
    return await reports.arrival(turn, {"note": "The person has handed the tab back."})


@tool("notes")
async def highlight(turn: ToolCall, target: Target, label: str = "") -> Reply:
    """Show the person an element."""
    await turn.tab.highlight(target, label=label)
    return Reply("It is highlighted.")


@tool("notes", "lab", paged=True, doing="Reading your notes")
async def annotations(turn: ToolCall, number: int | None = None, resolve: bool = False) -> Reply:
    """List, show or resolve pinned notes."""
    lab = turn.lab
    notes = [each for each in lab.feature(AsyncAnnotations).store.all() if lab.allowed_origins.allows(each.url)]
    notes = [
        each
        for each in notes
        if not str(each.frame_url).startswith("http") or lab.allowed_origins.allows(str(each.frame_url))
    ]
    if number is None:
        return Reply("\n".join(each.line for each in notes) or "There are none.")
    if (note := lab.feature(AsyncAnnotations).store.get(number)) not in notes:
        raise DeniedError("that annotation is on a page that the policy closes.")
    if resolve:
        note = (await lab.feature(AsyncAnnotations).resolve(number)).annotation
    return Reply("\n".join(f"{name}: {value!r}" for name, value in note.to_dict().items()))
