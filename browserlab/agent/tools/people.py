"""Working with the person."""

from browserlab.agent import reports
from browserlab.agent.desk import Turn
from browserlab.agent.record import Reply, Target, tool
from browserlab.errors import DeniedError


@tool("core", "lab")
async def ask(turn: Turn, message: str, reply: bool = False) -> Reply:
    """Hand the tab to the person, or get a typed reply."""
    words = f"The agent asks: {message[:2000]}"
    if reply or turn.chosen is None or turn.chosen.page.is_closed:
        return Reply(f"The person says: {await turn.desk.operations.ask(words)}")
    await turn.tab.hand_over(words)
    return await reports.arrival(turn, {"note": "The person has handed the tab back."})


@tool("notes")
async def highlight(turn: Turn, target: Target, label: str = "") -> Reply:
    """Show the person an element."""
    await turn.tab.highlight(target, label=label)
    return Reply("It is highlighted.")


@tool("notes", "lab", paged=True)
async def annotations(turn: Turn, number: int | None = None, resolve: bool = False) -> Reply:
    """List, show or resolve pinned notes."""
    lab = turn.lab
    notes = [each for each in lab.annotations.store.all() if lab.boundary.allows(each.url)]
    notes = [
        each for each in notes if not str(each.frame_url).startswith("http") or lab.boundary.allows(str(each.frame_url))
    ]
    if number is None:
        return Reply("\n".join(each.line for each in notes) or "There are none.")
    if (note := lab.annotations.store.get(number)) not in notes:
        raise DeniedError("that annotation is on a page that the policy closes.")
    if resolve:
        note = (await lab.annotations.resolve(number)).annotation
    return Reply("\n".join(f"{name}: {value!r}" for name, value in note.to_dict().items()))
