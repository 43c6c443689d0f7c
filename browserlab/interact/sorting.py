"""Dragging an item to a place in a list, and confirming that it lies there."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.errors import InputError
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.elements import Node, quoted
from browserlab.interact.frame_owners import placement_of
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame
from browserlab.page.page import Page

Place = Literal["before", "after"]
Carry = Callable[[Point, int], Awaitable[None]]
"""Takes what is being dragged to a point, in so many steps."""

_STEPS = 8
_MOST_CORRECTIONS = 7
_MOST_REPEATS = 3
# In pixels.
_LEAST_CORRECTION = 10
# How far from an item's middle to aim, as a share of its length. A list may take its middle to mean "into it".
_NEAR_EDGE, _NEAR_MIDDLE = 0.38, 0.1


@dataclass
class Sorting:
    """A drag whose two ends are items of lists, as act/sorting.js follows it."""

    frame: Frame
    place: Place | None
    """As it was asked for. Without one, the item takes the destination's place."""
    side: Place
    origin: int | None
    """The item's index before the drag. None if it comes from another list."""
    wanted: int
    length: int
    extent: float
    """The item's length along the list."""
    is_list: bool
    """Whether roles or behaviour show that these are a list's items, and not merely alike."""
    has_made_room: bool = False

    @classmethod
    async def plan(cls, source: Node, destination: Node, place: Place | None) -> "Sorting | None":
        if source.frame is not destination.frame or (destination.point and not place):
            return None
        request = {"source": source.id, "destination": destination.id, "place": place}
        found = await source.frame.run("planSorting", request)
        if not found:
            return None
        return cls(
            source.frame,
            place,
            side=found["side"],
            origin=found["origin"],
            wanted=found["wanted"],
            length=found["length"],
            extent=found["extent"],
            is_list=found["isList"] or place is not None,
        )

    @property
    def is_in_place(self) -> bool:
        return self.origin == self.wanted

    async def steer(self, carry: Carry) -> None:
        """Move the item to the destination, and on until the list makes room at the right place.

        Lists decide by the pointer, the item's middle or its edge, so only their reaction shows where to hold it.
        """
        offset = _NEAR_EDGE if self.place else _NEAR_MIDDLE
        share = 0.5 + offset if self.side == "after" else 0.5 - offset
        if self.is_list:
            gap = await self._hover(carry, "destination", share, steps=_STEPS)
        else:
            gap = await self._hover(carry, "named", 0.5, steps=_STEPS)
        if gap == self.wanted or not (self.is_list or self.has_made_room):
            return
        if self.has_made_room and (await self._correct(carry) or await self._come_from_neighbours(carry)):
            return
        if not self.has_made_room and await self._push_further(carry, share):
            return
        # The list only marks the place, or has nothing to move aside at its end.
        await self._hover(carry, "destination", share, steps=3)

    async def _push_further(self, carry: Carry, share: float) -> bool:
        """A long item may have to go further before a list answers at all."""
        if self.origin is None:
            return False
        gap = await self._hover(carry, "destination", share, beyond=self._towards_wanted(self.origin) * self.extent / 2)
        return gap == self.wanted or (self.has_made_room and await self._correct(carry))

    async def _correct(self, carry: Carry) -> bool:
        beyond, step, heading = 0.0, max(self.extent / 2, 2 * _LEAST_CORRECTION), 0
        for _ in range(_MOST_CORRECTIONS):
            gap = await self._hover(carry, self.wanted, 0.5, beyond=beyond)
            if gap == self.wanted:
                return True
            if gap is None:
                gap = self.length  # With no item moved aside, any room is at the end.
                if gap == self.wanted:
                    return False
            if self._towards_wanted(gap) == -heading:
                step = max(step / 2, _LEAST_CORRECTION)
            heading = self._towards_wanted(gap)
            beyond += heading * step
        return False

    async def _come_from_neighbours(self, carry: Carry) -> bool:
        """In a grid, the place next to the wanted one may be at the other end of another row."""
        for index in (self.wanted - 1, self.wanted, self.wanted + 1, self.wanted):
            if await self._hover(carry, index, 0.5, steps=_STEPS) == self.wanted:
                return True
        return False

    def _towards_wanted(self, index: int) -> int:
        return 1 if index < self.wanted else -1

    async def _hover(
        self, carry: Carry, at: str | int, share: float, *, beyond: float = 0, steps: int = 2
    ) -> int | None:
        """Hold the item at a point of the list, and return the index at which there is room for it then."""
        request = {"at": at, "share": share, "beyond": beyond}
        point = await self._point(request)
        await carry(point, steps)
        gap = await self.frame.run("gapInList")
        # On the way the list may have scrolled, or ignored the pointer while its items slid.
        for _ in range(_MOST_REPEATS):
            earlier = point, gap
            point = await self._point(request)
            await carry(point, 1)
            gap = await self.frame.run("gapInList")
            if (point, gap) == earlier:
                break
        if gap is None:
            return self.origin
        self.has_made_room = True
        return int(gap)

    async def _point(self, request: Json) -> Point:
        deadline.current().next_step()
        point = await self.frame.run("pointInList", request)
        if point is None:
            raise InputError("it was picked up, but then the list went. Take a snapshot.")
        placement = await placement_of(self.frame) if self.frame.parent else None
        return placement.point(*point) if placement else (point[0], point[1])

    async def confirm(self, page: Page) -> None:
        """Read the order back, once the page has answered the drop."""
        if not (self.is_list or self.has_made_room):
            return
        await _drop_answered(page, self.frame)
        landing = await self.frame.run("placeOfSorted")
        if landing is None or self._is_right(landing):
            return
        if landing["isHome"]:
            if self.has_made_room or self.place or not landing["destinationChanged"]:
                raise InputError(f"it was dragged there, but is back in its old place{_position(landing)}. {_REFUSED}")
        elif landing["index"] is not None:
            raise InputError(
                f"it was dropped, but the list put it in another place{_position(landing)}. Drag it again."
            )
        elif self.place:
            raise InputError("it was dropped, but the list does not show it. Take a snapshot to see where it went.")

    def _is_right(self, landing: Json) -> bool:
        if self.place is None and self.origin is None:
            return landing["fromDestination"] in (-1, 1)
        if self.place is None and landing["index"] == self.wanted:
            return True  # Some lists swap the two.
        return bool(landing["fromDestination"] == (1 if self.side == "after" else -1))


_REFUSED = "The list did not take it: look for a message, or drag it by its handle."


async def _drop_answered(page: Page, frame: Frame) -> None:
    """Some lists tell the page of a drop only when the item has slid into place."""
    deadline.current().next_step()
    await frame.run("listSettled")
    await wait_after_input(page, frame)


def _position(landing: Json) -> str:
    if landing["index"] is None:
        return ""
    neighbour = f", after {quoted(landing['follows'], 60)}" if landing["follows"] else ""
    return f": number {landing['index'] + 1} of {landing['count']}{neighbour}"


async def is_transfer(source: Node, destination: Node) -> bool:
    """Whether an item is dragged to another list as a whole, such as an empty one."""
    if source.frame is not destination.frame or destination.point:
        return False
    return bool(await source.frame.run("planTransfer", {"source": source.id, "destination": destination.id}))


async def confirm_transfer(page: Page, frame: Frame) -> None:
    await _drop_answered(page, frame)
    if await frame.run("transferWasUndone"):
        raise InputError(f"it was dragged there, but that list does not show it. {_REFUSED}")
