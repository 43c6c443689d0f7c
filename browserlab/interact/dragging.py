"""Dragging, whether the page uses native drag and drop or follows the pointer itself."""

import asyncio
import contextlib
from typing import get_args

from browserlab import context, deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError, NotActionableError
from browserlab.interact.actionability import aim
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.pointing import press_on
from browserlab.interact.sorting import Place, Sorting, confirm_transfer, is_transfer
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame

# Libraries start a drag only after the pointer has left a small circle.
_NUDGE = 12
_STEPS = 8


async def drag(
    inputs: Input, source: Node, destination: Node, *, place: Place | None = None, force: bool = False
) -> None:
    """Drag and drop. In a list, the order is read back."""
    if place not in (None, *get_args(Place)):
        raise InvalidArgumentError(f'place={place!r} is unknown. Use "before" or "after".')
    # Checked before anything is picked up: afterwards the dragged thing itself may cover it.
    goal = (await aim(inputs, destination, force=force)).point
    if force:  # The drop goes to whatever lies on top.
        await context.permit_input(goal)
    sorting = await Sorting.plan(source, destination, place)
    if place and not sorting:
        raise NotActionableError(f"place={place!r} needs two items of lists in one frame. Name the items themselves.")
    if sorting and sorting.is_in_place:
        return
    transfers = not sorting and await is_transfer(source, destination)
    async with _Drag(inputs, destination.frame) as dragged:
        await dragged.pick_up(source, goal, force=force)
        if sorting:
            await sorting.steer(dragged.carry)
        else:
            await dragged.carry(await _aim_again(inputs, destination), _STEPS)
        if transfers:
            # A list ignores the pointer while the item slides into another one that it has passed.
            await source.frame.run("listSettled")
            await dragged.carry(await _aim_again(inputs, destination), 2)
        is_accepted = await dragged.drop()
    if sorting:
        await sorting.confirm(inputs.page)
    elif transfers:
        await confirm_transfer(inputs.page, source.frame)
    if not (is_accepted or (sorting and sorting.has_made_room)):
        raise InputError(
            "it was dragged there, but the destination did not accept the drop. Name the drop zone itself."
        )


class _Drag:
    """One drag, native or not. Leaving it lets the button go."""

    def __init__(self, inputs: Input, frame: Frame) -> None:
        self._inputs = inputs
        self._frame = frame
        self._intercepted: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._native_data: Json | None = None

    async def __aenter__(self) -> "_Drag":
        self._stop_listening = self._inputs.page.session.on("Input.dragIntercepted", self._note_interception)
        self._inputs.mouse.intercept_drags(enabled=True)
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        mouse = self._inputs.mouse
        if error and self._intercepted.done() and not self._intercepted.cancelled():
            mouse.drag("dragCancel", self._intercepted.result())
        released = mouse.up("left") if mouse.is_held("left") else None
        self._stop_listening()
        mouse.intercept_drags(enabled=False)
        if released and not error:
            await released

    def _note_interception(self, event: Json) -> None:
        if not self._intercepted.done():
            self._intercepted.set_result(event["data"])

    async def pick_up(self, source: Node, goal: Point, *, force: bool) -> None:
        mouse = self._inputs.mouse
        for frame in {source.frame, self._frame}:
            await frame.run("watchDrag")
        # A list may put back the last scroll position that it knew of when it gets the focus.
        await aim(self._inputs, source, force=force)
        await source.frame.run("nextFrame")
        is_native = not source.point and await source.frame.run("isNativelyDraggable", source.id)

        async def press() -> None:
            if is_native:
                # A press on the exact middle is taken for a screen reader's, which begins another kind of drag.
                mouse.move((mouse.position[0] + 1, mouse.position[1] + 1))
            await mouse.down("left")

        await press_on(self._inputs, source, press, force=force)
        # A list may pick an item up only once it has been held for a moment.
        await source.frame.run("inputAnswered")
        await mouse.travel(_towards(mouse.position, goal), 3)
        if (await source.frame.run("dragProgress"))["started"]:
            self._native_data = await self._intercepted
            if is_native and not force and await source.frame.run("dragsAnother", source.id):
                raise InputError("it moved as it was pressed, so another was picked up and put back. Drag it again.")
            await mouse.drag("dragEnter", self._native_data)

    async def carry(self, point: Point, steps: int) -> None:
        mouse = self._inputs.mouse
        # Some pages take note of where they are only on a further move.
        for each in [*mouse.path_to(point, steps), point]:
            deadline.current().next_step()
            if self._native_data is None:
                await mouse.move(each)
            else:
                mouse.position = each
                await mouse.drag("dragOver", self._native_data)
                await self._frame.run("nextTask")

    async def drop(self) -> bool:
        """Whether the page accepted it. One that follows the pointer itself does not say."""
        if self._native_data is None:
            return True
        await self._inputs.mouse.drag("drop", self._native_data)
        return bool((await self._frame.run("dragProgress"))["dropped"])


def _towards(start: Point, goal: Point) -> Point:
    across, down = goal[0] - start[0], goal[1] - start[1]
    share = min(1.0, _NUDGE / max(abs(across), abs(down), 1))
    return start[0] + across * share, start[1] + down * share


async def _aim_again(inputs: Input, destination: Node) -> Point:
    """Picking the source up may have scrolled the page, and a frame takes a moment to scroll back."""
    for _ in range(5):
        with contextlib.suppress(NotYet):
            return (await aim(inputs, destination, force=True)).point
        await inputs.page.frames.main.run("scrollingSettled")
    try:
        return (await aim(inputs, destination, force=True)).point
    except NotYet as not_yet:
        raise InputError(f"it was picked up, but then the destination changed: {not_yet.error.args[0]}") from None
