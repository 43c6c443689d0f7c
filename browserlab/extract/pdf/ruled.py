"""Tables whose columns are divided by rules."""

import bisect
import collections
import itertools
from typing import NamedTuple

from browserlab.extract.pdf.drawing import SNAP, Box, Drawing, Rule, Word
from browserlab.extract.pdf.lines import Line, Phrase, lines_of
from browserlab.extract.pdf.regions import is_prose
from browserlab.extract.pdf.rows import Column, Part, PlacedLine, Row, RowGrouper, has_records, is_value, row_of

# More than any table has. A map or a chart may have far more.
_MOST_RULES = 1500


class _Cell(NamedTuple):
    rows: range
    columns: range


def ruled_parts(drawing: Drawing) -> list[tuple[Part, list[Word]]]:
    """Each with the words that are in it."""
    if len(drawing.horizontal) + len(drawing.vertical) > _MOST_RULES:
        return []
    found = []
    taken: set[int] = set()
    for grid in sorted(_grids(drawing), key=lambda each: each.xs[-1] - each.xs[0]):  # A page may have a frame.
        words = [word for word in drawing.words + drawing.sideways if id(word) not in taken and grid.holds(word)]
        if part := grid.part(words):
            found.append((part, words))
            taken.update(map(id, words))
    return found


def _grids(drawing: Drawing) -> list["_Grid"]:
    """The sets of rules that touch each other."""
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for upright in drawing.vertical:
        vertical, horizontal = {upright}, {each for each in drawing.horizontal if _touch(each, upright)}
        for group in [each for each in groups if each[1] & horizontal]:
            groups.remove(group)
            vertical, horizontal = vertical | group[0], horizontal | group[1]
        groups.append((vertical, horizontal))
    grids = [_Grid(vertical, horizontal) for vertical, horizontal in groups if horizontal]
    return [grid.with_shaded_cells(drawing.shades) for grid in grids if len(grid.xs) > 2 and len(grid.ys) > 1]


def _nearby(place: float, borders: list[float]) -> float | None:
    return next((border for border in borders if abs(border - place) <= SNAP), None)


def _touch(horizontal: Rule, vertical: Rule) -> bool:
    return (
        horizontal.start - SNAP <= vertical.position <= horizontal.end + SNAP
        and vertical.start - SNAP <= horizontal.position <= vertical.end + SNAP
    )


def _borders(along: set[Rule], across: set[Rule]) -> list[float]:
    """Where the rules lie, and where those across them end if the table has no outer border."""
    borders = sorted({rule.position for rule in along})
    start, end = min(rule.start for rule in across), max(rule.end for rule in across)
    before = [start] if start < borders[0] - SNAP * 2 else []
    return before + borders + ([end] if end > borders[-1] + SNAP * 2 else [])


def _middle(word: Word) -> tuple[float, float]:
    return (word.x0 + word.x1) / 2, word.baseline - word.size * 0.3


def _extent(borders: list[float], rules: dict[float, list[Rule]], place: float, across: float) -> range:
    """The rows or columns around a point that no rule divides."""
    start = end = bisect.bisect(borders, place) - 1
    while start > 0 and not any(rule.covers(across) for rule in rules[borders[start]]):
        start -= 1
    while end + 2 < len(borders) and not any(rule.covers(across) for rule in rules[borders[end + 1]]):
        end += 1
    return range(start, end + 1)


class _Grid:
    def __init__(self, vertical: set[Rule], horizontal: set[Rule]) -> None:
        self.xs, self.ys = _borders(vertical, horizontal), _borders(horizontal, vertical)
        self._vertical: dict[float, list[Rule]] = collections.defaultdict(list)
        self._horizontal: dict[float, list[Rule]] = collections.defaultdict(list)
        for rules, by_position in ((vertical, self._vertical), (horizontal, self._horizontal)):
            for rule in rules:
                by_position[rule.position].append(rule)
        self._columns = [Column(*each) for each in itertools.pairwise(self.xs)]

    def with_shaded_cells(self, shades: list[Box]) -> "_Grid":
        """The cells of a header or a total may have a colour in place of borders."""
        has_body = len(self.ys) > 2  # Or the shades below it may be the stripes of a body without rules.
        outside = [box for box in shades if box.top < self.ys[0] - SNAP and box.bottom < self.ys[0] + SNAP]
        outside.sort(key=lambda box: -box.bottom)
        if has_body:
            outside += sorted((box for box in shades if box.top > self.ys[-1] - SNAP), key=lambda box: box.top)
        ys, cells = list(self.ys), []
        for box in outside:
            left, right = _nearby(box.x0, self.xs), _nearby(box.x1, self.xs)
            top, bottom = _nearby(box.top, ys), _nearby(box.bottom, ys)
            is_banner = (left, right) == (self.xs[0], self.xs[-1])
            if left is not None and right is not None and (top or bottom) and not is_banner:
                cells.append(cell := Box(left, top or box.top, right, bottom or box.bottom))
                ys += {cell.top, cell.bottom}.difference(ys)
        if len(cells) < 2:
            return self
        vertical = {Rule(x, cell.top, cell.bottom) for cell in cells for x in (cell.x0, cell.x1)}
        horizontal = {Rule(y, cell.x0, cell.x1) for cell in cells for y in (cell.top, cell.bottom)}
        return _Grid(vertical.union(*self._vertical.values()), horizontal.union(*self._horizontal.values()))

    def holds(self, word: Word) -> bool:
        x, y = _middle(word)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def part(self, words: list[Word]) -> Part | None:
        """None if the rules are a chart's or a page's, or leave columns undivided."""
        cells = {cell: lines_of(inside, draws_spaces=False) for cell, inside in self._words_by_cell(words).items()}
        used = {cell.columns.start for cell in cells}
        if len(used) < 2 or _has_inner_columns(cells) or sum(is_prose(each, 12) for each in cells.values()) > 1:
            return None
        rows = self._rows(cells)
        filled = sum(bool(cell) for row in rows for cell in row.cells)
        if filled < max(len(rows), (len(self.ys) - 1) / 2) * len(used) / 4:
            return None
        is_cut = len(self.ys) > 3 and not self._horizontal[self.ys[-1]]
        return Part(rows, self._columns, self.ys[0], is_cut)

    def _words_by_cell(self, words: list[Word]) -> dict[_Cell, list[Word]]:
        cells = collections.defaultdict(list)
        last: tuple[Word, float] | None = None
        for word in words:
            x, y = _middle(word)
            if last and word.follows_space and 0 <= word.x0 - last[0].x1 < word.size * 0.4:
                x = last[1]  # Text that overflows its cell.
            last = word, x
            cell = _Cell(_extent(self.ys, self._horizontal, y, x), _extent(self.xs, self._vertical, x, y))
            cells[cell].append(word)
        return cells

    def _rows(self, cells: dict[_Cell, list[Line]]) -> list[Row]:
        bands: list[dict[_Cell, list[Line]]] = [{} for _ in self.ys[1:]]
        for cell, lines in cells.items():
            for at in cell.rows:
                bands[at][cell] = lines
        bands = [band for band in bands if band]
        placed = [_placed_lines(band) for band in bands]
        grouper = RowGrouper([line for lines in placed for line in lines], self._columns)
        grouped = [grouper.rows(lines) for lines in placed]
        crowded = [each for each in grouped if has_records(each)]
        # Statements rule their columns, and not their rows.
        lacks_row_rules = sum(map(len, crowded)) > len(bands) - len(crowded) and len(crowded) < max(2, len(bands) - 1)
        rows = []
        for band, groups in zip(bands, grouped, strict=True):
            if lacks_row_rules and groups in crowded:
                rows += [row_of(group, len(self._columns)) for group in groups]
            else:
                rows.append(self._whole_row(band))
            rows[-1].is_set_off = True
        return rows

    def _whole_row(self, band: dict[_Cell, list[Line]]) -> Row:
        texts = [""] * len(self._columns)
        for cell, lines in band.items():
            for column in cell.columns:
                texts[column] = "\n".join(line.text for line in lines)
        is_bold = all(line.is_bold for lines in band.values() for line in lines)
        return Row(texts, is_bold, is_wide=len(band) == 1 and all(texts))


def _placed_lines(band: dict[_Cell, list[Line]]) -> list[PlacedLine]:
    column_of = {
        id(word): cell.columns.start
        for cell, lines in band.items()
        if len(cell.rows) == 1
        for line in lines
        for word in line.words
    }
    words = [word for lines in band.values() for line in lines for word in line.words if id(word) in column_of]
    placed = []
    for line in lines_of(words, draws_spaces=False):
        by_column = itertools.groupby(line.words, key=lambda word: column_of[id(word)])
        placed.append(PlacedLine(line, {column: Phrase(list(inside)) for column, inside in by_column}))
    return placed


def _has_inner_columns(cells: dict[_Cell, list[Line]]) -> bool:
    by_column: dict[range, list[bool]] = collections.defaultdict(list)
    for cell, lines in cells.items():
        by_column[cell.columns] += [len(line.phrases) > 1 and is_value(line.phrases[-1].text) for line in lines]
    return any(sum(are_split) > max(2, len(are_split) / 2) for are_split in by_column.values())
