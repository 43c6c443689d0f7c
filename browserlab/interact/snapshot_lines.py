"""The lines that a snapshot is made of."""

import functools
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.interact.elements import Element, Placement, Record, ending_of, line_of


@dataclass(frozen=True)
class Boxes:
    """The boxes of one frame's records, as see/packing.js writes them. They stay text until one is asked for."""

    text: str
    placement: Placement | None

    @functools.cached_property
    def all(self) -> list[tuple[float, ...]]:
        steps = list(map(int, self.text.split(",")))
        return list(zip(*([each / 10 for each in itertools.accumulate(steps[at::4])] for at in range(4)), strict=True))


class Shape(NamedTuple):
    """The part of a record that an element has in common with others in its frame."""

    role: str
    value: str | None
    states: str
    tag: str
    details: Json | None
    boxes: Boxes


class Line(NamedTuple):
    """One line of a snapshot: an element, a run of text or a table's row."""

    depth: int
    kind: str
    """An element's role, or "text" or "row"."""
    words: str
    ref: str | None
    shape: Shape | None
    """Only an element has one."""
    url: str | None
    box_index: int

    @property
    def text(self) -> str:
        if (shape := self.shape) and self.ref:
            return line_of(
                self.kind, self.words, self.ref, ending_of(self.kind, shape.value, shape.states, shape.details)
            )
        return f"{self.kind}: {self.words}" if self.words else self.kind

    @property
    def element(self) -> Element:
        if not ((shape := self.shape) and self.ref):
            return Element(self.ref or "", self.kind, self.words, None, (), None, "", text=self.words)
        box, details = shape.boxes.all[self.box_index], {"url": self.url} if self.url else shape.details
        record = Record(0, self.kind, self.words, shape.value, shape.states, box, shape.tag, details)
        return record.to_element(self.ref, shape.boxes.placement)
