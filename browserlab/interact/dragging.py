"""Dragging, whether the page uses native drag and drop or follows the pointer itself."""

import asyncio
import contextlib

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError
from browserlab.interact.actionability import aim
from browserlab.interact.elements import Node
from browserlab.interact.hands import Hands
from browserlab.interact.pointing import press_on
from browserlab.interact.targets import Point

# Libraries start a drag only after the pointer has left a small circle.
_NUDGE = 12
_STEPS = 8


async def drag(hands: Hands, source: Node, destination: Node, *, force: bool = False) -> None:
    page, mouse = hands.page, hands.mouse
    # Checked before anything is picked up: afterwards the dragged thing itself may cover it.
    goal = (await aim(hands, destination, force=force)).point
    intercepted: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
    stop = page.session.on(
        "Input.dragIntercepted", lambda event: None if intercepted.done() else intercepted.set_result(event["data"])
    )
    page.session.send("Input.setInterceptDrags", {"enabled": True})
    try:
        for frame in {source.frame, destination.frame}:
            await frame.run("watchDrag")
        await press_on(hands, source, lambda: mouse.down("left"), force=force)
        try:
            await mouse.travel(_towards(mouse.position, goal), 3)
            native = (await source.frame.run("dragProgress"))["started"]
            goal = await _aim_again(hands, destination)
        except NotYet as not_yet:
            raise InputError(f"it was picked up, but then the destination changed: {not_yet.error.args[0]}") from None
        if native:
            await _drop(hands, destination, goal, await intercepted)
        else:
            await mouse.travel(goal, _STEPS)
            await mouse.move(goal)  # Some pages take note of where they are only on a further move.
    except BaseException:
        if intercepted.done():
            mouse.drag("dragCancel", intercepted.result())
        raise
    finally:
        released = mouse.up("left") if mouse.is_held("left") else None
        stop()
        page.session.send("Input.setInterceptDrags", {"enabled": False})
    if released:
        await released


def _towards(start: Point, goal: Point) -> Point:
    across, down = goal[0] - start[0], goal[1] - start[1]
    share = min(1.0, _NUDGE / max(abs(across), abs(down), 1))
    return start[0] + across * share, start[1] + down * share


async def _aim_again(hands: Hands, destination: Node) -> Point:
    """Picking the source up may have scrolled the page, and a frame takes a moment to scroll back."""
    for _ in range(5):
        with contextlib.suppress(NotYet):
            return (await aim(hands, destination, force=True)).point
        await hands.page.frames.main.run("scrollingSettled")
    return (await aim(hands, destination, force=True)).point


async def _drop(hands: Hands, destination: Node, goal: Point, data: Json) -> None:
    mouse = hands.mouse
    await mouse.drag("dragEnter", data)
    for point in [*mouse.path_to(goal, _STEPS), goal]:
        deadline.current().next_step()
        mouse.position = point
        await mouse.drag("dragOver", data)
        await destination.frame.run("nextTask")
    await mouse.drag("drop", data)
    if not (await destination.frame.run("dragProgress"))["dropped"]:
        raise InputError(
            "it was dragged there, but the destination did not accept the drop. Name the drop zone itself."
        )
