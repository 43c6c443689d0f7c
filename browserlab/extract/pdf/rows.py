"""A table's rows, and which lines of text make up each."""

import itertools
import re
from dataclasses import dataclass
from typing import NamedTuple

from browserlab.extract.layout import is_figure
from browserlab.extract.pdf.lines import Line, Phrase


class Column(NamedTuple):
    x0: float
    x1: float


@dataclass
class Row:
    cells: list[str]
    """The lines of a cell are kept apart. A cell that spans others is in each of them."""
    is_bold: bool = False
    is_wide: bool = False
    """It is one text across the table."""
    is_set_off: bool = False
    """A rule or the edge of a shade runs under it."""


@dataclass(eq=False)
class Part:
    """What one page has of a table."""

    rows: list[Row]
    columns: list[Column]
    top: float
    is_cut: bool = False
    """Its last row lacks the rule that the others have under them."""


@dataclass(eq=False)
class PlacedLine:
    """A line's phrases, by their columns."""

    line: Line
    cells: dict[int, Phrase]

    def figures(self) -> set[int]:
        return {column for column, phrase in self.cells.items() if is_value(phrase.text)}


RowLines = list[PlacedLine]

_TALLEST_ROW = 30
_DATE = re.compile(r"\d{1,2}[ -][^\W\d]{3}[ -]\d{2,4}|[^\W\d]{3} \d{1,2}, \d{4}")
_AMOUNT = re.compile(r"([A-Z]{3} )?[^\w]{0,3}\d[\d\W]*( ?([A-Z]{3}|CR|DR))?")


def is_value(text: str) -> bool:
    """Whether it is a number, an amount or a date."""
    return is_figure(text) or bool(_AMOUNT.fullmatch(text) or _DATE.fullmatch(text))


def row_of(lines: RowLines, width: int) -> Row:
    cells = ["\n".join(each.cells[column].text for each in lines if column in each.cells) for column in range(width)]
    return Row(cells, all(each.line.is_bold for each in lines))


def has_records(rows: list[RowLines]) -> bool:
    """Whether these are surely several rows, and not the lines of one."""
    filled = [{column for line in row for column in line.cells} for row in rows]
    figures = [column for row in rows for column in {each for line in row for each in line.figures()}]
    return len(figures) > len(set(figures)) or sum(0 in each and len(each) > 1 for each in filled) > 1


class RowGrouper:
    """Groups lines that no rule separates. It learns from all the lines of a table."""

    def __init__(self, lines: list[PlacedLine], columns: list[Column]) -> None:
        self._columns = columns
        full = [each for each in lines if len(each.cells) > 1]
        self._is_drawn_by_row = len(full) < 4 or _orders(full[0])[-1] < _orders(full[-1])[0]
        keyed = [each for each in full if 0 in each.cells]
        self._has_figures = sum(bool(each.figures() - {0}) for each in keyed) > len(keyed) / 2
        steps = [b.line.baseline - a.line.baseline for a, b in itertools.pairwise(lines) if b in keyed]
        self._row_step = sorted(steps)[len(steps) // 2] if steps else 0.0

    def rows(self, lines: list[PlacedLine]) -> list[RowLines]:
        rows: list[RowLines] = []
        for at, line in enumerate(lines):
            if rows and self._continues(rows[-1], line, lines[at + 1 : at + _TALLEST_ROW]):
                rows[-1].append(line)
            else:
                rows.append([line])
        return rows

    def _continues(self, row: RowLines, line: PlacedLine, following: list[PlacedLine]) -> bool:
        above = {column: phrase for each in row for column, phrase in each.cells.items()}
        shared = above.keys() & line.cells.keys()
        if any(is_value(_text_in(row, column)) for column in shared & line.figures()):
            return False
        if not shared and line.line.top < row[-1].line.bottom:
            return True  # Cells that are centred beside a taller one.
        if not self._is_drawn_by_row:
            return self._looks_wrapped(row, line, above)
        is_next_drawn = [above[each].words[-1].order + 1 == line.cells[each].words[0].order for each in shared]
        is_amid = _orders(line)[0] < max(_orders(each)[-1] for each in row)
        if all(is_next_drawn) and is_amid:
            return True
        if shared and all(is_next_drawn):
            # A heading above the next row is drawn in the same order as the first line of its wrapped label.
            return set(above) != {0} or self._is_wrapped(above[0], line.cells[0], 0)
        begins_next = any(_orders(each)[0] < _orders(line)[-1] for each in following)
        return not begins_next and self._looks_wrapped(row, line, above)

    def _looks_wrapped(self, row: RowLines, line: PlacedLine, above: dict[int, Phrase]) -> bool:
        """For programs that draw a line at a time."""
        if not line.cells.keys() <= above.keys() or line.line.is_bold != row[-1].line.is_bold:
            return False
        if line.line.baseline - row[-1].line.baseline < self._row_step * 0.85:
            return True
        if line.figures() or line.cells.keys() == above.keys():
            return False
        starts_small = line.line.text[0].islower() and not row[0].line.text[0].islower()
        if 0 in line.cells:
            return starts_small and self._is_wrapped(above[0], line.cells[0], 0)
        return self._has_figures or (starts_small and len(line.cells) == 1)

    def _is_wrapped(self, upper: Phrase, lower: Phrase, column: int) -> bool:
        """Whether the upper line had no room for the next word."""
        word = lower.words[0]
        is_alike = upper.words[-1].is_bold == word.is_bold and not upper.text.endswith(":")
        return is_alike and upper.x1 + word.size * 0.25 + word.x1 - word.x0 > self._columns[column].x1


def _text_in(row: RowLines, column: int) -> str:
    return " ".join(line.cells[column].text for line in row if column in line.cells)


def _orders(line: PlacedLine) -> list[int]:
    return sorted(word.order for word in line.line.words)
