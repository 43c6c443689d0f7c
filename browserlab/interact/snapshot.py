"""A snapshot as a value: its text, its elements, and how it differs from another."""

import collections
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab import display
from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError
from browserlab.interact.challenges import Challenge
from browserlab.interact.elements import Element, Elements, Placement, Record, ending_of, line_of, quoted

if TYPE_CHECKING:
    import pandas as pd

_MOST_LISTED_COVERED = 3
_SHOWN_LINES = 60
_SHOWN_LINES_IN_HTML = 1000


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


def in_groups(values: Sequence[Any], size: int) -> Iterator[tuple[Any, ...]]:
    return zip(*[iter(values)] * size, strict=True)


@dataclass(frozen=True, repr=False)
class Snapshot:
    """What a page shows and what can be used in it, at one moment.

    >>> snap = tab.snapshot()
    >>> print(snap.text)
    >>> tab.snapshot().diff(snap)
    """

    url: str
    title: str
    challenge: Challenge | None
    """The check for robots that the page shows, if any."""
    beyond: int
    """How many controls `viewport=True` left out."""
    _values: tuple[Any, ...]
    """The fields of each `Line`, end to end. An object for each line would make garbage collection slow."""

    @functools.cached_property
    def _lines(self) -> tuple[Line, ...]:
        return tuple(map(Line._make, in_groups(self._values, len(Line._fields))))

    @functools.cached_property
    def text(self) -> str:
        """The outline: a line for each landmark, heading, control and run of text.

        >>> print(tab.snapshot().text)
        """
        lines, endings = [], dict[int, str]()
        for depth, kind, words, ref, shape, _, _ in in_groups(self._values, len(Line._fields)):
            if shape and ref:
                if (ending := endings.get(id(shape))) is None:
                    ending = endings[id(shape)] = ending_of(kind, shape.value, shape.states, shape.details)
                lines.append("  " * depth + line_of(kind, words, ref, ending))
            else:
                lines.append("  " * depth + (f"{kind}: {words}" if words else kind))
        if self.challenge:
            lines.insert(0, f"challenge: {self.challenge}")
        if self.beyond:
            controls = "control" if self.beyond == 1 else "controls"
            lines.append(f"… {self.beyond} more {controls} outside the viewport")
        return "\n".join(lines)

    @functools.cached_property
    def elements(self) -> Elements:
        """Everything that has a ref, with its box.

        >>> tab.click(tab.snapshot().elements[0])
        """
        return _elements(self._lines)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each element.

        >>> tab.snapshot().to_frame().query("role == 'link'")
        """
        return self.elements.to_frame()

    def diff(self, earlier: "Snapshot") -> "SnapshotDiff":
        """What has been added, removed and changed since an earlier snapshot.

        Args:
            earlier: The snapshot to compare with.

        >>> tab.snapshot().diff(earlier).added
        """
        if not isinstance(earlier, Snapshot):
            raise InvalidArgumentError(f"diff takes an earlier snapshot, not a {type(earlier).__name__}.")
        before = {line.ref: line for line in earlier._lines if line.shape}
        now = {line.ref: line for line in self._lines if line.shape}
        changed = [line for ref, line in now.items() if ref in before and _has_changed(before[ref], line)]
        removed, added = _only_in(earlier._lines, self._lines), _only_in(self._lines, earlier._lines)
        lines = [f"- {line.text}" for line in removed] + [f"+ {line.text}" for line in added]
        lines += _changes([(before[line.ref], line) for line in changed])
        return SnapshotDiff(_elements(added), _elements(removed), _elements(changed), "\n".join(lines))

    def _shown(self, limit: int) -> str:
        lines = self.text.split("\n") if self.text else ["(nothing is shown)"]
        if len(lines) > limit:
            lines = [*lines[:limit], f"… {len(lines) - limit} more lines in .text"]
        return "\n".join([f"Snapshot of {quoted(self.title)}", *lines])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self._shown(_SHOWN_LINES)

    def _repr_html_(self) -> str:
        return display.text_block(self._shown(_SHOWN_LINES_IN_HTML))


@dataclass(frozen=True, repr=False)
class SnapshotDiff:
    """How two snapshots differ. It is false if they do not.

    >>> print(tab.snapshot().diff(earlier).text)
    """

    added: Elements
    removed: Elements
    changed: Elements
    text: str
    """A line for each difference, runs of text included: + added, - removed, ~ changed."""

    def to_frame(self) -> "pd.DataFrame":
        """One row for each element that differs, with a `change` column.

        >>> tab.snapshot().diff(earlier).to_frame()
        """
        frame = Elements(self.added + self.removed + self.changed).to_frame()
        kinds = ("added", "removed", "changed")
        frame.insert(0, "change", [kind for kind in kinds for _ in getattr(self, kind)])
        return frame

    def __bool__(self) -> bool:
        return bool(self.text)

    def __repr__(self) -> str:
        return self.text or "No change"

    def _repr_html_(self) -> str:
        return display.text_block(repr(self))


def _elements(lines: Sequence[Line]) -> Elements:
    return Elements(line.element for line in lines if line.shape)


def _content(line: Line) -> object:
    """What counts as a change, besides the states. The box does not, since a scroll moves it."""
    assert line.shape
    return line.kind, line.words, line.shape.value, (line.shape.details or {}).get("options")


def _has_changed(old: Line, new: Line) -> bool:
    assert old.shape
    assert new.shape
    return old.shape.states != new.shape.states or _content(old) != _content(new)


def _changes(pairs: list[tuple[Line, Line]]) -> list[str]:
    """A dialog covers every control behind it, which is summed up in one line."""
    lines = []
    covered: dict[str, list[tuple[Line, Line]]] = {"now": [], "no longer": []}
    for old, new in pairs:
        states = set(new.element.states)
        if states.symmetric_difference(old.element.states) == {"covered"} and _content(old) == _content(new):
            covered["now" if "covered" in states else "no longer"].append((old, new))
        else:
            lines.append(_change(old, new))
    for when, group in covered.items():
        if len(group) > _MOST_LISTED_COVERED:
            lines.append(f"~ {len(group)} controls are {when} covered")
        else:
            lines += [_change(old, new) for old, new in group]
    return lines


def _change(old: Line, new: Line) -> str:
    """A move of the focus is reported briefly, so that it does not pass for an effect."""
    if old.text == new.text or old.text.replace(" focused", "") != new.text.replace(" focused", ""):
        return f"~ {new.text} (was {old.text})"
    element = new.element
    return f"~ {element.description} only {'got' if 'focused' in element.states else 'lost'} the focus"


def _only_in(lines: tuple[Line, ...], others: tuple[Line, ...]) -> list[Line]:
    def key(line: Line) -> object:
        return line.ref if line.shape else (line.kind, line.words)

    unmatched, only = collections.Counter(map(key, others)), []
    for line in lines:
        unmatched[key(line)] -= 1
        if unmatched[key(line)] < 0 and (line.shape or line.words):
            only.append(line)
    return only
