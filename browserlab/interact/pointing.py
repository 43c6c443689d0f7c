"""Clicking and hovering, checked at the moment that the input lands."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, NamedTuple, cast, get_args

from browserlab import context, deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError
from browserlab.interact.actionability import Aim, aim, realign
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.keys import Key
from browserlab.interact.mouse import Button
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame

Verdict = Literal["hit", "unfinished", "lost"]
"""What became of a press that landed on its target, as act/release.js judges it."""

_MOST_RELEASES = 3


class Clicks(NamedTuple):
    button: Button = "left"
    times: int = 1
    modifiers: Sequence[Key] = ()


_ONE_CLICK = Clicks()


async def hover(inputs: Input, node: Node, *, force: bool = False, offset: Point | None = None) -> None:
    target = await aim(inputs, node, force=force, offset=offset)
    if force or node.point:
        with contextlib.suppress(*PAGE_MOVED_ON):
            await inputs.mouse.travel(target.point)
    else:
        try:
            await _approach(inputs, node, target)
        finally:
            _disarm(node.frame)


async def click(
    inputs: Input, node: Node, clicks: Clicks = _ONE_CLICK, *, force: bool = False, offset: Point | None = None
) -> None:
    """Click, and let one page task pass. NotYet if it could not, or if the press missed and was swallowed."""
    verdict = await press_on(inputs, node, lambda: _send(inputs, clicks), force=force, offset=offset)
    for _ in range(_MOST_RELEASES):
        if verdict == "unfinished":
            verdict = await _finish_click(inputs, node, clicks, offset)
    if verdict != "hit":
        raise InputError(
            "it was pressed, but moved away, went or was covered before the release, so the page got no click. "
            "Take a snapshot to see what the press did."
        )


async def press_on(
    inputs: Input,
    node: Node,
    press: Callable[[], Awaitable[object]],
    *,
    force: bool = False,
    offset: Point | None = None,
    finishing: bool = False,
) -> Verdict:
    """Bring the pointer to an element and press. A guard in the page lets the press through only if it lands there."""
    verdicts: list[str] = []
    try:
        await _bring_pointer(inputs, node, force=force, offset=offset, finishing=finishing)
        try:
            await press()
            verdicts = [await frame.run("disarmPointer") for frame in node.frame.lineage()]
        except PAGE_MOVED_ON:
            return "hit"
    finally:
        if not verdicts:
            _disarm(node.frame)
    own = verdicts[0]
    if own in get_args(Verdict):
        return cast(Verdict, own)
    if force or node.point:
        return "hit"
    if "missed" in verdicts:
        raise NotYet(_covered_on_arrival())
    raise InputError("the press was sent but never reached it: something else took it. Take a snapshot to see what.")


async def _bring_pointer(inputs: Input, node: Node, *, force: bool, offset: Point | None, finishing: bool) -> None:
    """Check the element, move to it, and arm the guard."""
    # The browser routes input between processes by what it last drew, so with frames the pointer is seen to arrive.
    has_frames = len(inputs.page.sessions) > 1 or node.frame.parent is not None
    is_checked = force and context.current().permit_input is not None
    jumps = not (inputs.page.settings.humanize or has_frames or finishing or is_checked)
    target = await aim(inputs, node, enabled=True, force=force, arm=jumps, offset=offset)
    deadline.current().next_step()
    if jumps:
        inputs.mouse.move(target.point)  # Not awaited: the press follows it in the same batch.
    elif force or node.point:
        await inputs.mouse.travel(target.point)
        if force:  # The press goes to whatever lies on top.
            await context.permit_input(target.point)
        with contextlib.suppress(DocumentGone):
            await node.frame.run("armPointer", {"ids": target.targets, "force": True})
    else:
        await _approach(inputs, node, target, finishing=finishing)


async def _send(inputs: Input, clicks: Clicks) -> None:
    mouse = inputs.mouse
    with inputs.keyboard.holding(clicks.modifiers):
        sent = []
        for number in range(1, clicks.times + 1):
            sent += [mouse.down(clicks.button, number), mouse.up(clicks.button, number)]
        await asyncio.gather(*sent)


async def _finish_click(inputs: Input, node: Node, clicks: Clicks, offset: Point | None) -> Verdict:
    """Release where the target is now. Chromium needs a press for that, which the page does not hear."""
    try:
        moved = Node(node.frame, await node.frame.run("unfinishedTarget"), node.element)
        return await deadline.current().retry(lambda: _release_on(inputs, moved, clicks, offset))
    except PAGE_MOVED_ON:
        return "hit"
    except NotActionableError:
        return "lost"


async def _release_on(inputs: Input, node: Node, clicks: Clicks, offset: Point | None) -> Verdict:
    """NotYet only while the element is moving."""
    try:
        return await press_on(inputs, node, lambda: _send(inputs, clicks), offset=offset, finishing=True)
    except NotYet as not_yet:
        if isinstance(not_yet.error, NotActionableError) and not_yet.error.reason == "moving":
            raise
        return "hit" if isinstance(not_yet.error, PAGE_MOVED_ON) else "lost"


async def _approach(inputs: Input, node: Node, target: Aim, *, finishing: bool = False) -> None:
    """Move there, arm the guards on the way, and make sure that the element saw the pointer come."""
    path = inputs.mouse.path_to(target.point)
    for point in path[:-1]:
        deadline.current().next_step()
        await inputs.mouse.move(point)
    try:
        for frame in node.frame.lineage():
            ids = target.targets if frame is node.frame else []
            await frame.run("armPointer", {"ids": ids, "finishing": finishing})
        await inputs.mouse.move(target.point)
        arrived = await node.frame.run("pointerArrived")
        if not arrived and len(inputs.page.sessions) > 1 and node.frame.parent:
            # Chromium's map of nested frames can stay as it was before a scroll, until the next one.
            await realign(inputs, node)
            await inputs.page.frames.main.run("scrollingSettled")
    except DocumentGone as gone:
        raise NotYet(gone) from None
    if not arrived:
        raise NotYet(_covered_on_arrival())


def _covered_on_arrival() -> NotActionableError:
    words = (
        "whenever the pointer comes, something else is under it. Hover over it and take a snapshot, or pass force=True."
    )
    return NotActionableError(words, "covered")


def _disarm(frame: Frame) -> None:
    """Disarm without waiting, so that an interrupted call does not leave a person's clicks to be swallowed."""
    for each in frame.lineage():
        each.run_in_background("disarmPointer")
