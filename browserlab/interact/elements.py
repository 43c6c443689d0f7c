"""An element as users see it, and as the core holds it."""

from dataclasses import dataclass
from typing import NamedTuple

from browserlab.page.frames import Frame


class Box(NamedTuple):
    """A rectangle in the CSS pixels of the tab's viewport."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Element:
    ref: str
    role: str
    name: str
    value: str | None
    states: tuple[str, ...]
    box: Box | None
    tag: str

    @property
    def description(self) -> str:
        """As errors name it: button "Pay" (e14)."""
        return f'{self.role} "{self.name}" ({self.ref})'


@dataclass(frozen=True)
class Node:
    """An element that was found: `id` names it to the page scripts of `frame`."""

    frame: Frame
    id: int
    element: Element
    point: tuple[float, float] | None = None
    """Where it was pointed at, if the target was a point."""
