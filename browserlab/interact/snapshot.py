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
from browserlab.interact.elements import Element, Elements, Placement, Record, element_of, ending_of, line_of, quoted

if TYPE_CHECKING:
    import pandas as pd

_MOST_TOLD_COVERED = 3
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

    def record(self, name: str, url: str | None = None, box: int = 0) -> Record:
        return [0, self.role, name, self.value, self.states, box, self.tag, {"url": url} if url else self.details]


PlainLine = tuple[int, str, str, str | None, Shape | None, str | None, int]
"""Depth, kind, words and ref; then an element's shape, its address if it is a link, and the number of its box."""
LINE_LENGTH = 7


def plain_lines(values: Sequence[Any]) -> Iterator[PlainLine]:
    """Lines are kept end to end: with an object for each, garbage collection would outgrow the page."""
    return zip(*[iter(values)] * LINE_LENGTH, strict=True)


class Line(NamedTuple):
    depth: int
    kind: str
    """An element's role, or "text" or "row"."""
    words: str
    ref: str | None
    record: Record | None
    boxes: Boxes | None

    @classmethod
    def of(cls, plain: PlainLine) -> "Line":
        depth, kind, words, ref, shape, url, box = plain
        return cls(
            depth, kind, words, ref, shape.record(words, url, box) if shape else None, shape.boxes if shape else None
        )

    @property
    def text(self) -> str:
        if self.record and self.ref:
            _, _, _, value, states, _, _, details = self.record
            return line_of(self.kind, self.words, self.ref, ending_of(self.kind, value, states, details))
        return f"{self.kind}: {self.words}" if self.words else self.kind

    @property
    def element(self) -> Element:
        if self.record and self.ref and self.boxes:
            box = self.boxes.all[self.record[5]]
            return element_of(self.ref, [*self.record[:5], box, *self.record[6:]], self.boxes.placement)
        return Element(self.ref or "", self.kind, self.words, None, (), None, "", text=self.words)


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

    @functools.cached_property
    def _lines(self) -> tuple[Line, ...]:
        return tuple(map(Line.of, plain_lines(self._values)))

    @functools.cached_property
    def text(self) -> str:
        """The outline: a line for each landmark, heading, control and run of text.

        >>> print(tab.snapshot().text)
        """
        lines, endings = [], dict[int, str]()
        for depth, kind, words, ref, shape, _, _ in plain_lines(self._values):
            if shape and ref:
                if (ending := endings.get(id(shape))) is None:
                    ending = endings[id(shape)] = ending_of(kind, shape.value, shape.states, shape.details)
                lines.append("  " * depth + line_of(kind, words, ref, ending))
            else:
                lines.append("  " * depth + (f"{kind}: {words}" if words else kind))
        if self.challenge:
            lines.insert(0, f"challenge: {self.challenge}")
        if self.beyond:
            lines.append(f"… {self.beyond} more control{'s' * (self.beyond > 1)} outside the viewport")
        return "\n".join(lines)

    @functools.cached_property
    def elements(self) -> Elements:
        """Everything that has a ref, with its box.

        >>> tab.click(tab.snapshot().elements[0])
        """
        return Elements(line.element for line in self._lines if line.record)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each element.

        >>> tab.snapshot().to_frame().query("role == 'link'")
        """
        return self.elements.to_frame()

    def diff(self, earlier: "Snapshot") -> "SnapshotDiff":
        """What has been added, removed and changed since an earlier snapshot.

        >>> tab.snapshot().diff(earlier).added
        """
        if not isinstance(earlier, Snapshot):
            raise InvalidArgumentError(f"diff takes an earlier snapshot, not a {type(earlier).__name__}.")
        before = {line.ref: line for line in earlier._lines if line.record}
        now = {line.ref: line for line in self._lines if line.record}
        changed = [line for ref, line in now.items() if ref in before and _gist(line) != _gist(before[ref])]
        removed, added = _only_in(earlier._lines, self._lines), _only_in(self._lines, earlier._lines)
        lines = [f"- {line.text}" for line in removed] + [f"+ {line.text}" for line in added]
        lines += _changes([(before[line.ref], line) for line in changed])
        added_, removed_, changed_ = (
            Elements(line.element for line in each if line.record) for each in (added, removed, changed)
        )
        return SnapshotDiff(added_, removed_, changed_, "\n".join(lines))

    def _shown(self, limit: int) -> str:
        lines = self.text.split("\n") if self.text else ["(nothing is shown)"]
        rest = [f"… {len(lines) - limit} more lines in .text"] * (len(lines) > limit)
        return "\n".join([f"Snapshot of {quoted(self.title)}", *lines[:limit], *rest])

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


def _gist(line: Line, *, states: bool = True) -> object:
    """What counts as a change: not the box, which a scroll moves."""
    assert line.record
    return line.record[1 : 5 if states else 4], (line.record[7] or {}).get("options")


def _changes(pairs: list[tuple[Line, Line]]) -> list[str]:
    """A dialog covers every control behind it, which is told in one line."""
    lines = []
    veiled: dict[str, list[tuple[Line, Line]]] = {"now": [], "no longer": []}
    for old, new in pairs:
        was, is_ = old.element, new.element
        if {*was.states} ^ {*is_.states} == {"covered"} and _gist(old, states=False) == _gist(new, states=False):
            veiled["now" if "covered" in is_.states else "no longer"].append((old, new))
        else:
            lines.append(_change(old, new))
    for when, group in veiled.items():
        if len(group) > _MOST_TOLD_COVERED:
            lines.append(f"~ {len(group)} controls are {when} covered")
        else:
            lines += [_change(old, new) for old, new in group]
    return lines


def _change(old: Line, new: Line) -> str:
    """A move of the focus is told briefly, so that it does not pass for an effect."""
    if old.text == new.text or old.text.replace(" focused", "") != new.text.replace(" focused", ""):
        return f"~ {new.text} (was {old.text})"
    element = new.element
    return f"~ {element.description} only {'got' if 'focused' in element.states else 'lost'} the focus"


def _only_in(lines: tuple[Line, ...], others: tuple[Line, ...]) -> list[Line]:
    def key(line: Line) -> object:
        return line.ref if line.record else (line.kind, line.words)

    unmatched, only = collections.Counter(map(key, others)), []
    for line in lines:
        unmatched[key(line)] -= 1
        if unmatched[key(line)] < 0 and (line.record or line.words):
            only.append(line)
    return only
