"""Clicking and hovering, checked at the moment that the input lands."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError
from browserlab.interact.actionability import Aim, aim, realign
from browserlab.interact.aftermath import PAGE_MOVED_ON
from browserlab.interact.elements import Node
from browserlab.interact.hands import Hands
from browserlab.interact.keys import Key
from browserlab.interact.mouse import Button
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame


async def hover(hands: Hands, node: Node, *, force: bool = False, offset: Point | None = None) -> None:
    target = await aim(hands, node, force=force, offset=offset)
    if force or node.point:
        with contextlib.suppress(*PAGE_MOVED_ON):
            await hands.mouse.travel(target.point)
    else:
        try:
            await _approach(hands, node, target)
        finally:
            _stand_down(node.frame)


async def click(
    hands: Hands,
    node: Node,
    *,
    button: Button = "left",
    count: int = 1,
    modifiers: Sequence[Key] = (),
    force: bool = False,
    offset: Point | None = None,
) -> None:
    """Click, and let one page task pass. NotYet if it could not, or if the press missed and was swallowed."""
    mouse = hands.mouse

    async def clicks() -> None:
        with hands.keyboard.holding(modifiers):
            sent = [
                each
                for number in range(1, count + 1)
                for each in (mouse.down(button, number), mouse.up(button, number))
            ]
            await asyncio.gather(*sent)

    await press_on(hands, node, clicks, force=force, offset=offset)


async def press_on(
    hands: Hands,
    node: Node,
    press: Callable[[], Awaitable[object]],
    *,
    force: bool = False,
    offset: Point | None = None,
) -> None:
    """Bring the pointer to an element and call `press`, whose first press is let through only if it lands on it."""
    guarded = not (force or node.point)
    # The browser routes input between processes by what it last drew, so with frames the pointer is seen to arrive.
    direct = not hands.page.settings.humanize and len(hands.page.sessions) == 1 and node.frame.parent is None
    verdicts = None
    try:
        target = await aim(hands, node, enabled=True, force=force, arm=guarded and direct, offset=offset)
        deadline.current().next_step()
        if direct:
            hands.mouse.move(target.point)
        elif guarded:
            await _approach(hands, node, target)
        else:
            await hands.mouse.travel(target.point)
        try:
            await press()
            own = await node.frame.run("disarmPointer")
            verdicts = [
                own,
                *[await frame.run("disarmPointer") for frame in node.frame.lineage() if frame is not node.frame],
            ]
        except PAGE_MOVED_ON:
            return
    finally:
        if verdicts is None:
            _stand_down(node.frame)
    if guarded and verdicts[0] != "hit":
        if "missed" in verdicts:
            raise NotYet(_slipped_away())
        raise InputError(
            "the press was sent but never reached it: something else took it. Take a snapshot to see what."
        )


async def _approach(hands: Hands, node: Node, target: Aim) -> None:
    """Move there, arm the guards on the way, and make sure that the element saw the pointer come."""
    path = hands.mouse.path_to(target.point)
    for point in path[:-1]:
        deadline.current().next_step()
        await hands.mouse.move(point)
    try:
        for frame in node.frame.lineage():
            await frame.run("armPointer", target.targets if frame is node.frame else [])
        await hands.mouse.move(target.point)
        arrived = await node.frame.run("pointerArrived")
        if not arrived and len(hands.page.sessions) > 1 and node.frame.parent:
            # Chromium's map of nested frames can stay as it was before a scroll, until the next one.
            await realign(hands, node)
            await hands.page.frames.main.run("scrollingSettled")
    except DocumentGone as gone:
        raise NotYet(gone) from None
    if not arrived:
        raise NotYet(_slipped_away())


def _slipped_away() -> NotActionableError:
    words = (
        "whenever the pointer comes, something else is under it. Hover over it and take a snapshot, or pass force=True."
    )
    return NotActionableError(words, "covered")


def _stand_down(frame: Frame) -> None:
    """Disarm without waiting, so that an interrupted call does not leave a person's clicks to be swallowed."""
    for each in frame.lineage():
        each.tell("disarmPointer")
