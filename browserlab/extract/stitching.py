"""Joins the views of a scrolled grid into one table.

Each view must overlap the last one and agree with it there. So no row or column is lost or taken twice, however the
grid moves its cells, and a table that changes on the way is noticed. Where equal rows allow several overlaps, the
distance that was scrolled decides.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from browserlab.extract.views import Column, Line, Span, View

T = TypeVar("T")

_SAME_PLACE = 2


def overlaps_of(known: Sequence[T], new: Sequence[T], agree: Callable[[T, T], bool], earliest: int = 0) -> list[int]:
    """Each index of `known` at which `new` may begin."""
    if not new:
        return []
    return [start for start in range(max(0, earliest), len(known)) if all(map(agree, known[start:], new))]


def lines_agree(known: Line, new: Line) -> bool:
    """A row or a cell that is still empty agrees with anything."""
    if not (known.filled and new.filled):
        return True
    return all(text == known.texts[key] for key, text in new.texts.items() if text and known.texts.get(key))


@dataclass
class RowStitcher:
    """The rows of one pass from the top down. Their spans are measured from where the first view had them."""

    lines: list[Line] = field(default_factory=list)
    pinned: list[Line] = field(default_factory=list)
    """Rows among the body's that turned out to stay put."""
    has_late_rows: bool = False
    """Whether a row that was empty has been filled, so that others may be waiting too."""
    _last: View | None = None
    _scrolled: float = 0

    def add(self, view: View, guessed_distance: float = 0) -> bool:
        """Take in a view, if it joins on. `guessed_distance` serves where the scroller's position is unknown."""
        if self._last is None:
            self.lines, self._last = list(view.lines), view
            return True
        staying = self._rows_staying_put(view)
        covering = [line for line in staying if _covers_another(line, view) or _covers_another(line, self._last)]
        at_an_end = [line for line in staying if line in covering or line in (view.lines[0], view.lines[-1])]
        expected = self._scrolled + self._distance_to(view, guessed_distance)
        return self._join(view, covering, expected) or (at_an_end != covering and self._join(view, at_an_end, expected))

    def _distance_to(self, view: View, guess: float) -> float:
        assert self._last
        before, now = self._last.down, view.down
        if before is None or now is None or before.position is None or now.position is None:
            return guess
        return now.position - before.position

    def _rows_staying_put(self, view: View) -> list[Line]:
        assert self._last
        last = self._last.lines
        staying = [line for line in view.lines if line.filled and line in last and line not in self.pinned]
        return staying if len(staying) < len(view.lines) / 3 else []

    def _join(self, view: View, newly_pinned: list[Line], expected: float) -> bool:
        assert self._last
        new = [line for line in view.lines if line not in self.pinned and line not in newly_pinned]
        known = self.lines
        if newly_pinned:
            copies = [_moved(line, self._scrolled) for line in newly_pinned]
            known = [line for line in known if line not in copies]

        def scrolled_if_at(start: int) -> float:
            return known[start].span.start - new[0].span.start

        def rank(start: int) -> tuple[bool, float]:
            index, new_index = known[start].index, new[0].index
            has_stated_index = index is not None and index == new_index and new_index != self._first_index
            return not has_stated_index, abs(scrolled_if_at(start) - expected)

        def has_evidence(start: int) -> bool:
            pairs = zip(known[start:], new, strict=False)
            shares_values = any(old.filled and line.filled for old, line in pairs)
            return shares_values or abs(scrolled_if_at(start) - expected) < view.row_height / 2

        earliest = len(known) - 2 * len(self._last.lines) - len(new)
        starts = list(filter(has_evidence, overlaps_of(known, new, lines_agree, earliest)))
        if not starts:
            return False
        start = min(starts, key=rank)
        self._scrolled = scrolled_if_at(start)
        placed = [_moved(line, self._scrolled) for line in new]
        for at, (old, line) in enumerate(zip(known[start:], placed, strict=False)):
            self.has_late_rows |= bool(line.filled and not old.filled)
            placed[at] = _completed(line, old)
        known[start : start + len(placed)] = placed
        self.lines, self._last = known, view
        self.pinned += newly_pinned
        return True

    @property
    def _first_index(self) -> int | None:
        """Some grids number the rows that are drawn, so that every view begins with the same number."""
        return self._last.lines[0].index if self._last and self._last.lines else None


def _moved(line: Line, distance: float) -> Line:
    return dataclasses.replace(line, span=Span(line.span.start + distance, line.span.end + distance))


def _completed(line: Line, earlier: Line) -> Line:
    """A cell that is there but empty again takes nothing away."""
    if not earlier.filled:
        return line
    if not line.filled:
        return dataclasses.replace(earlier, span=line.span)
    texts = earlier.texts | {key: text for key, text in line.texts.items() if text or key not in earlier.texts}
    return dataclasses.replace(line, texts=texts, links=earlier.links | line.links)


def _covers_another(line: Line, view: View) -> bool:
    inner = Span(line.span.start + line.span.length / 4, line.span.end - line.span.length / 4)
    return any(other is not line and other != line and other.span.meets(inner) for other in view.lines)


@dataclass(frozen=True)
class FullColumn:
    """A column with a cell for every row: first the body's, and then the pinned ones. None where none was drawn."""

    column: Column
    texts: list[str | None]
    links: list[str]

    @classmethod
    def of(cls, column: Column, lines: Sequence[Line]) -> "FullColumn":
        key = column.key
        return cls(column, [line.texts.get(key) for line in lines], [line.links.get(key, "") for line in lines])


def columns_agree(known: FullColumn, new: FullColumn) -> bool:
    pairs = zip(known.texts, new.texts, strict=False)
    has_same_heading = known.column.key.heading == new.column.key.heading
    return has_same_heading and all(old == text for old, text in pairs if old is not None and text is not None)


@dataclass
class ColumnStitcher:
    """The columns of several passes, each further to the side. Pinned columns are in every pass, at one place."""

    _first: list[FullColumn] = field(default_factory=list)
    _moving: list[FullColumn] = field(default_factory=list)
    _last: list[FullColumn] = field(default_factory=list)
    _pinned: list[FullColumn] | None = None

    @property
    def columns(self) -> list[FullColumn]:
        if self._pinned is None:
            return self._first
        first_moving = min(each.column.span.start for each in self._first if each not in self._pinned)
        leading = [each for each in self._pinned if each.column.span.start <= first_moving]
        return [*leading, *self._moving, *(each for each in self._pinned if each not in leading)]

    @property
    def free_span(self) -> Span | None:
        """From the first of the moving columns that no pinned one hides to the last, as the last pass had them."""
        if self._pinned is None:
            return None
        moving = self._without(self._last, self._pinned)
        free = [each for each in moving if not any(each.column.span.meets(pin.column.span) for pin in self._pinned)]
        return Span(free[0].column.span.start, free[-1].column.span.start) if free else None

    def joins(self, strip: list[FullColumn]) -> bool:
        """Whether a pass that begins with these cells would join on."""
        return self._overlap(strip, 0) is not None

    def add(self, strip: list[FullColumn], distance: float) -> bool:
        if not self._first:
            self._first = self._moving = self._last = strip
            return True
        overlap = self._overlap(strip, distance)
        if overlap is None:
            return False
        self._pinned, known, new, start = overlap
        merged = [_filled_in(old, column) for old, column in zip(known[start:], new, strict=False)]
        self._moving = [*known[:start], *merged, *new[len(merged) :], *known[start + len(merged) :]]
        self._last = strip
        return True

    def _overlap(
        self, strip: list[FullColumn], distance: float
    ) -> tuple[list[FullColumn], list[FullColumn], list[FullColumn], int] | None:
        """The pinned columns, the known and the new moving ones, and where the new ones begin among the known."""
        pinned, known = self._pinned, self._moving
        if pinned is None:
            pinned = [old for old in self._first if any(_stays_put(old, column) for column in strip)]
            known = [old for old in known if old not in pinned]
        new = self._without(strip, pinned)
        starts = overlaps_of(known, new, columns_agree, len(known) - len(self._last))
        if not starts:
            return None
        start = min(starts, key=lambda at: abs(known[at].column.span.start - distance - new[0].column.span.start))
        return pinned, known, new, start

    @staticmethod
    def _without(strip: list[FullColumn], pinned: list[FullColumn]) -> list[FullColumn]:
        """A pinned column may be a copy, whose original moves under it."""

        def is_pinned(column: FullColumn) -> bool:
            has_content = bool(column.column.names) or any(column.texts)
            return any(_stays_put(pin, column) or (has_content and columns_agree(pin, column)) for pin in pinned)

        return [column for column in strip if not is_pinned(column)]


def _stays_put(old: FullColumn, new: FullColumn) -> bool:
    return abs(old.column.span.start - new.column.span.start) <= _SAME_PLACE and columns_agree(old, new)


def _filled_in(old: FullColumn, new: FullColumn) -> FullColumn:
    names = old.column.names if len(old.column.names) >= len(new.column.names) else new.column.names
    texts = [text if text is not None else other for text, other in zip(old.texts, new.texts, strict=True)]
    links = [link or other for link, other in zip(old.links, new.links, strict=True)]
    return FullColumn(dataclasses.replace(new.column, names=names), texts, links)
