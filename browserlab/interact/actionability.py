"""Whether a person could use an element now, and at which point."""

import itertools
from dataclasses import dataclass

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import NotActionableError, NotFoundError
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import owner_id
from browserlab.interact.input import Input
from browserlab.interact.locate import node_of
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame

# What a page script may report: the error's reason, and its message.
_PROBLEMS = {
    "hidden": ("hidden", "it is hidden. Open whatever holds it first."),
    "clipped": ("hidden", "it is clipped away, so nothing of it can be pointed at. Open whatever holds it first."),
    "offscreen": ("offscreen", "it lies outside the page, and scrolling does not reveal it. Open whatever holds it."),
    "disabled": ("disabled", "it is disabled. Do what the page asks for first, or pass force=True."),
    "inert": ("disabled", "its part of the page is inert. Close the dialog or panel that is in front."),
    "untouchable": ("disabled", "it ignores the pointer (pointer-events: none). Do what the page asks for first."),
    "moving": ("moving", "it keeps moving. Wait for the animation to end, or pass force=True."),
    "readonly": ("readonly", "it is read-only. Use the control that the page offers to fill it."),
    "unfocusable": ("unsuitable", "it does not take the keyboard's focus. Click it, or name the field inside it."),
}
# Waiting does not help with these, so they are raised at once.
_WRONG_TARGETS = {
    "not a field": "it takes no text. Name a text field, or use click, check, select or upload.",
    "a cell": "the cell has no field open. Open its editor with click(target, count=2), then type into that.",
    "not checkable": "it is not a checkbox, radio button or switch. Use click.",
    "not a list": "it is not a list to select from. Click it, then click the option.",
}

_scroll_attempts = itertools.count()


@dataclass(frozen=True)
class Aim:
    point: Point
    """In the tab's viewport."""
    targets: list[int]
    """The ids of the element and of what stands for it, any of which a press may hit."""


async def run_checked(inputs: Input, frame: Frame, script: str, request: object) -> Json:
    """Run a script that has no effect when it finds a problem, and raise that problem."""
    try:
        verdict: Json = await frame.run(script, request)
        if "problem" in verdict:
            raise await _error(inputs, frame, verdict)
    except DocumentGone as gone:
        raise NotYet(gone) from None
    return verdict


async def aim(
    inputs: Input,
    node: Node,
    *,
    enabled: bool = False,
    force: bool = False,
    arm: bool = False,
    offset: Point | None = None,
) -> Aim:
    """Where to point at an element, scrolling if need be. Raises NotYet until it is visible, still and on top."""
    if node.point:
        return Aim(node.point, [])
    request = {"id": node.id, "enabled": enabled, "force": force, "arm": arm, "offset": offset}
    found = await run_checked(inputs, node.frame, "aimAt", request)
    points = found["points"]
    for frame in node.frame.lineage():
        if frame.parent:
            through = {"id": await owner_id(frame), "points": points, "force": force}
            try:
                points = (await run_checked(inputs, frame.parent, "aimThroughFrame", through))["points"]
            except NotYet as not_yet:
                if getattr(not_yet.error, "reason", None) in ("offscreen", "covered"):
                    await realign(inputs, node)
                raise
    return Aim((points[0][0], points[0][1]), found["targets"])


async def realign(inputs: Input, node: Node) -> None:
    """Scroll to an element, each time to another place in the viewport."""
    await run_checked(inputs, node.frame, "bringIntoView", {"id": node.id, "attempt": next(_scroll_attempts)})


async def _error(inputs: Input, frame: Frame, verdict: Json) -> Exception:
    problem = verdict["problem"]
    if problem == "gone":
        return NotYet(NotFoundError("the page keeps replacing it. Wait for the page to settle."))
    if problem in _WRONG_TARGETS:
        return NotActionableError(_WRONG_TARGETS[problem], "unsuitable")
    if problem == "covered":
        cover = await node_of(inputs.refs, frame, verdict["cover"])
        name = cover.element.description if cover else "something"
        return NotYet(NotActionableError(f"it is covered by {name}. Close that first, or pass force=True.", "covered"))
    reason, message = _PROBLEMS[problem]
    return NotYet(NotActionableError(message, reason))
