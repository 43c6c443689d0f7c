"""Joins the parts of a table that runs over pages, and tells its header and its totals from its data."""

import re
from dataclasses import dataclass, field

from browserlab.extract.batches import is_total_label
from browserlab.extract.pdf.headers import header_depth, may_be_header
from browserlab.extract.pdf.rows import Part, Row, is_value

CONTINUED = re.compile(
    r"(?i)\b(continue[ds]|cont['’]?d|cont\.|fortsetzung|fortgesetzt|suite|continuaci[oó]n|continua)\W*"
)

_CARRIED = re.compile(
    r"(?i)((balance|total|sub-?total) )?((carried|brought) (forward|over)|[bc]/f(wd)?)\W*|übertrag\W*"
)
_SUBTOTAL = re.compile(r"(?i)(sub-?total|zwischensumme|sous-total)\W*")
_SAME_PLACE = 4.0


@dataclass(eq=False)
class Table:
    parts: list[Part]
    rows: list[Row]
    pages: list[int]
    title: str = ""
    carried: list[Row] = field(default_factory=list)
    """Sums that are carried from page to page."""

    def is_continued_by(self, part: Part) -> bool:
        last = self.parts[-1]
        if len(part.columns) != len(last.columns):
            return False
        self._divide_header(part)
        ends_with_total = _is_total(self.rows[-1]) and not _SUBTOTAL.fullmatch(_label(self.rows[-1]))
        if self._repeated_rows(part):
            return not ends_with_total or self.rows[-1].cells == part.rows[-1].cells
        if ends_with_total or _begins_with_header(part, self.rows):
            return False
        ours, theirs = _value_columns(self.rows[-20:]), _value_columns(part.rows[:20])
        if any(ours[column] != theirs[column] for column in ours.keys() & theirs.keys()) and len(part.rows) > 2:
            return False
        shift = part.columns[0].x0 - last.columns[0].x0  # Facing pages have different margins.
        is_in_place = all(
            abs(one.x0 + shift - other.x0) < _SAME_PLACE or abs(one.x1 + shift - other.x1) < _SAME_PLACE
            for one, other in zip(last.columns, part.columns, strict=True)
        )
        return is_in_place or any(ours.values())

    def add(self, part: Part, page: int) -> None:
        rows = part.rows[self._repeated_rows(part) :]
        while len(self.rows) > 1 and (_is_total(self.rows[-1]) or _is_page_end(self.rows[-1])):
            self.carried.append(self.rows.pop())
        if rows and _CARRIED.fullmatch(_label(rows[0])):
            self.carried.append(rows.pop(0))
        if rows and self._is_rest_of_last_row(rows):
            halves = zip(self.rows[-1].cells, rows.pop(0).cells, strict=True)
            self.rows[-1].cells = ["\n".join(filter(None, pair)) for pair in halves]
        self.rows += rows
        self.parts.append(part)
        self.pages.append(page)

    def kinds(self) -> str:
        """As `layout.Grid` has them."""
        depth = self._depth()
        kinds = ["w" if row.is_wide else "h" if at < depth else "b" for at, row in enumerate(self.rows)]
        totals = [at for at in range(max(depth + 2, len(kinds) - 5), len(kinds)) if _is_total(self.rows[at])]
        if totals and totals[-1] == len(kinds) - 1:
            # Tax and shipping stand between an invoice's subtotal and its total. A group's subtotal is one of several.
            sums = [at for at, row in enumerate(self.rows) if _is_total(row)]
            has_groups = len(sums) > 2 or not _SUBTOTAL.fullmatch(_label(self.rows[totals[0]]))
            start = totals[-1] if has_groups else totals[0]
            kinds[start:] = "f" * (len(kinds) - start)
        return "".join(kinds)

    def _depth(self) -> int:
        """Plain words over plain words are taken for a header too."""
        if depth := header_depth(self.rows):
            return depth
        start = next((at for at, row in enumerate(self.rows) if not row.is_wide), 0)
        is_names_and_values = len(self.rows[0].cells) == 2 and any(is_value(row.cells[1]) for row in self.rows)
        return start + 1 if may_be_header(self.rows[start]) and not is_names_and_values else 0

    def _divide_header(self, part: Part) -> None:
        """The rule between a repeated header and the rest of a split row may be missing."""
        header, first = self.rows[0], part.rows[0]
        pairs = list(zip(first.cells, header.cells, strict=True))
        if first.cells != header.cells and all(f"{cell}\n".startswith(f"{name}\n") for cell, name in pairs):
            part.rows[:1] = [header, Row([cell.removeprefix(name).strip() for cell, name in pairs])]

    def _repeated_rows(self, part: Part) -> int:
        """How many of its first rows say the header again."""
        header = [_words(row) for row in self.rows[: self._depth()] if not row.is_wide]
        titles = next((at for at, row in enumerate(part.rows) if not row.is_wide), 0)
        known = [_words(row) for row in self.rows[:3]]
        if not all(_words(row) in known or CONTINUED.search(_label(row)) for row in part.rows[:titles]):
            return 0
        first = [_words(row) for row in part.rows[titles : titles + len(header)]]
        if header and first == header:
            return titles + len(header)
        return titles + 1 if header and first[:1] == header[-1:] else 0

    def _is_rest_of_last_row(self, rows: list[Row]) -> bool:
        """Halves of a row share only cells that wrap, and one of them lacks a cell that all other rows have."""
        upper, lower = self.rows[-1], rows[0]
        if len(self.rows) <= self._depth() or upper.is_wide or lower.is_wide or upper.is_bold != lower.is_bold:
            return False
        others = [row for row in self.rows[self._depth() : -1] + rows[1:] if not row.is_wide and not _is_total(row)]
        others = [row for row in others if any(row.cells[1:])]
        lacks_cell = False
        for column, halves in enumerate(zip(upper.cells, lower.cells, strict=True)):
            cells = [row.cells[column] for row in others]
            if all(halves) and (all(map(is_value, halves)) or not any("\n" in cell for cell in (*cells, *halves))):
                return False
            lacks_cell = lacks_cell or (any(halves) and not all(halves) and all(cells))
        return lacks_cell or self.parts[-1].is_cut


def _label(row: Row) -> str:
    return next(filter(None, row.cells), "").replace("\n", " ")


def _words(row: Row) -> list[str]:
    return ["".join(CONTINUED.sub("", cell).rstrip("( ").split()) for cell in row.cells]


def _is_total(row: Row) -> bool:
    return not row.is_wide and (is_total_label(_label(row)) or bool(_SUBTOTAL.fullmatch(_label(row))))


def _is_page_end(row: Row) -> bool:
    is_note = len(set(filter(None, row.cells))) == 1 and CONTINUED.search(_label(row))
    return bool(is_note or _CARRIED.fullmatch(_label(row)))


def _begins_with_header(part: Part, before: list[Row]) -> bool:
    first = part.rows[0]
    if first.is_wide or _is_total(first) or _CARRIED.fullmatch(_label(first)):
        return first.is_wide and header_depth(part.rows) > 0
    # The rest of a split row has words and no values too, but not in the columns of values.
    over_values = [first.cells[column] for column, holds_values in _value_columns(before[-20:]).items() if holds_values]
    if over_values and all(not cell or is_value(cell) for cell in over_values) and not first.is_bold:
        return False
    return header_depth(part.rows) > 0 and (len(part.rows) > 1 or may_be_header(first))


def _value_columns(rows: list[Row]) -> dict[int, bool]:
    """Whether each column mostly holds values, or only words. Those that are empty or mixed are left out."""
    found = {}
    for column, cells in enumerate(zip(*(row.cells for row in rows if not row.is_wide), strict=True)):
        are_values = [is_value(cell) for cell in cells if len(cell) > 1 or cell.isalnum()]
        if are_values and (not any(are_values) or sum(are_values) > len(are_values) / 2):
            found[column] = any(are_values)
    return found
