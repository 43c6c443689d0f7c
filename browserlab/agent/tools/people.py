"""Working with the person."""

from browserlab.agent import reports
from browserlab.agent.definition import Reply, Target, tool
from browserlab.agent.session import ToolCall
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.controller.asking import ask_for_text
from browserlab.errors import DeniedError


@tool("core", "lab")
async def ask(call: ToolCall, message: str, reply: bool = False) -> Reply:
    """Hand over to the person, or ask."""
    words = f"The agent asks: {message[:2000]}"
    if reply or call.chosen is None or call.chosen.page.is_closed:
        return Reply(f"The person says: {await ask_for_text(call.lab, words)}")
    await call.tab.hand_over(words)
    return await reports.of_viewport(call, {"note": "The person has handed the tab back."})


@tool("notes")
async def highlight(call: ToolCall, target: Target, label: str = "") -> Reply:
    """Point out."""
    await call.tab.highlight(target, label=label)
    return Reply("It is highlighted.")


@tool("notes", "lab", paged=True, doing="Reading your notes")
async def annotations(call: ToolCall, number: int | None = None, resolve: bool = False) -> Reply:
    """The person's notes."""
    pinned, allows = call.lab.feature(AsyncAnnotations), call.lab.allowed_origins.allows
    notes = [each for each in pinned.store.all() if allows(each.url)]
    notes = [each for each in notes if not str(each.frame_url).startswith("http") or allows(str(each.frame_url))]
    if number is None:
        return Reply("\n".join(each.line for each in notes) or "There are none.")
    if (note := pinned.store.get(number)) not in notes:
        raise DeniedError("that annotation is on a page that the policy closes.")
    if resolve:
        note = (await pinned.resolve(number)).annotation
    return Reply("\n".join(f"{name}: {value!r}" for name, value in note.to_dict().items()))
