"""A snapshot as a value: its text, its elements, and how it differs from another."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from browserlab import display
from browserlab.errors import InvalidArgumentError
from browserlab.interact.challenges import Challenge
from browserlab.interact.elements import Elements, ending_of, line_of, quoted
from browserlab.interact.snapshot_changes import Changes
from browserlab.interact.snapshot_lines import Line

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_LINES = 60
_SHOWN_LINES_IN_HTML = 1000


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
        """What has been added, removed, changed and moved since an earlier snapshot.

        Args:
            earlier: The snapshot to compare with.

        >>> tab.snapshot().diff(earlier).added
        """
        if not isinstance(earlier, Snapshot):
            raise InvalidArgumentError(f"diff takes an earlier snapshot, not a {type(earlier).__name__}.")
        changes = Changes(earlier._lines, self._lines)
        groups = changes.added, changes.removed, changes.changed, changes.moved
        added, removed, changed, moved = map(_elements, groups)
        return SnapshotDiff(added, removed, changed, moved, changes.text)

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
    moved: Elements
    """The fewest elements whose moves explain a new order."""
    text: str
    """The differences, runs of text included: + added, - removed, ~ changed or moved. A removed block is one line."""

    def to_frame(self) -> "pd.DataFrame":
        """One row for each element that differs, with a `change` column.

        >>> tab.snapshot().diff(earlier).to_frame()
        """
        frame = Elements(self.added + self.removed + self.changed + self.moved).to_frame()
        kinds = ("added", "removed", "changed", "moved")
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
