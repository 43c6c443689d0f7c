"""Clicking and hovering, checked at the moment that the input lands."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, cast, get_args

from browserlab import deadline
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


async def hover(inputs: Input, node: Node, *, force: bool = False, offset: Point | None = None) -> None:
    target = await aim(inputs, node, force=force, offset=offset)
    if force or node.point:
        with contextlib.suppress(*PAGE_MOVED_ON):
            await inputs.mouse.travel(target.point)
    else:
        try:
            await _approach(inputs, node, target)
        finally:
            _stand_down(node.frame)


async def click(
    inputs: Input,
    node: Node,
    *,
    button: Button = "left",
    count: int = 1,
    modifiers: Sequence[Key] = (),
    force: bool = False,
    offset: Point | None = None,
) -> None:
    """Click, and let one page task pass. NotYet if it could not, or if the press missed and was swallowed."""
    mouse = inputs.mouse

    async def clicks() -> None:
        with inputs.keyboard.holding(modifiers):
            sent = [
                each
                for number in range(1, count + 1)
                for each in (mouse.down(button, number), mouse.up(button, number))
            ]
            await asyncio.gather(*sent)

    verdict = await press_on(inputs, node, clicks, force=force, offset=offset)
    for _ in range(_MOST_RELEASES):
        if verdict != "unfinished":
            break
        verdict = await _finish_click(inputs, node, clicks, offset)
    if verdict != "hit":
        raise InputError(
            "it was pressed, but moved away, went or was covered before the release, so the page got no click. "
            "Take a snapshot to see what the press did."
        )


async def _finish_click(
    inputs: Input, node: Node, clicks: Callable[[], Awaitable[object]], offset: Point | None
) -> Verdict:
    """Release where the target is now. Chromium needs a press for that, which the page does not hear."""
    try:
        current = Node(node.frame, await node.frame.run("unfinishedTarget"), node.element)
    except PAGE_MOVED_ON:
        return "hit"

    async def release() -> Verdict:
        try:
            return await press_on(inputs, current, clicks, offset=offset, finishing=True)
        except NotYet as not_yet:
            if isinstance(not_yet.error, NotActionableError) and not_yet.error.reason == "moving":
                raise
            if isinstance(not_yet.error, PAGE_MOVED_ON):
                return "hit"
            return "lost"

    try:
        return await deadline.current().retry(release)
    except NotActionableError:
        return "lost"


async def press_on(
    inputs: Input,
    node: Node,
    press: Callable[[], Awaitable[object]],
    *,
    force: bool = False,
    offset: Point | None = None,
    finishing: bool = False,
) -> Verdict:
    """Bring the pointer to an element and call `press`, whose first press is let through only if it lands on it."""
    # The browser routes input between processes by what it last drew, so with frames the pointer is seen to arrive.
    is_simple = not inputs.page.settings.humanize and len(inputs.page.sessions) == 1 and node.frame.parent is None
    direct = is_simple and not finishing
    verdicts = None
    try:
        target = await aim(inputs, node, enabled=True, force=force, arm=direct, offset=offset)
        deadline.current().next_step()
        if direct:
            inputs.mouse.move(target.point)
        elif force or node.point:
            await inputs.mouse.travel(target.point)
            with contextlib.suppress(DocumentGone):
                await node.frame.run("armPointer", {"ids": target.targets, "force": True})
        else:
            await _approach(inputs, node, target, finishing=finishing)
        try:
            await press()
            own = await node.frame.run("disarmPointer")
            verdicts = [
                own,
                *[await frame.run("disarmPointer") for frame in node.frame.lineage() if frame is not node.frame],
            ]
        except PAGE_MOVED_ON:
            return "hit"
    finally:
        if verdicts is None:
            _stand_down(node.frame)
    if own in get_args(Verdict):
        return cast(Verdict, own)
    if force or node.point:
        return "hit"
    if "missed" in verdicts:
        raise NotYet(_slipped_away())
    raise InputError("the press was sent but never reached it: something else took it. Take a snapshot to see what.")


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
