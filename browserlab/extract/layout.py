"""Which rows of a grid are its title, its header, its data and its footer."""

import itertools
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from browserlab.extract.batches import Batch, RowMark
from browserlab.extract.split_figures import join_split_figures

Cells = Sequence[str]

_SORT_MARKS = re.compile(r"^[▲▼△▽▴▾↑↓↕⇅⬆⬇\s\ufe0f]+|[▲▼△▽▴▾↑↓↕⇅⬆⬇\s\ufe0f]+$")
_FIGURE = re.compile(r"[^\w]{0,4}\d[\d\W]*")
_UNIT = re.compile(r"(?i)(?!n/?a$|none$|null$|tb[ad]$|[-–—?.]+$)\D{1,12}")
_NO_FIGURE = re.compile(r"(?i)\W*|n/?a|none|null|tb[ad]|unknown|free")


@dataclass(frozen=True)
class Grid:
    """`kinds` has a letter for each row: h in the header, l only labels, w one wide cell, f in the footer, b body."""

    rows: list[Cells]
    kinds: str
    bold: bool = False
    """The first row of several cells is bold, and the next is not."""
    links: list[Cells] | None = None
    marks: list[RowMark] | None = None
    starts_with_row_heading: bool = False
    """The first row of several cells has a heading of its own, so it is no header."""


def arrange(grid: Grid, *, header: int | None = None, footer: bool = False, sections: bool = False) -> Batch:
    """`header` is the number of header rows, if the caller knows."""
    rows, kinds = grid.rows, grid.kinds
    width = len(rows[0]) if rows else 0
    if width == 1:
        kinds = kinds.replace("w", "b")
    filled = [at for at, row in enumerate(rows) if any(row)]
    titles = _title_rows(rows, kinds, filled) if header != 0 else []
    remaining = filled[len(titles) :]
    head = remaining[: _header_depth(grid, kinds, remaining) if header is None else header]
    headings = tuple(_SORT_MARKS.sub("", cell) for cell in rows[head[-1]]) if head else None

    repeats = [headings, *(rows[each] for each in head)] if head else []
    body, notes, foot, section_of = [], [], [], {}
    for at in remaining[len(head) :]:
        kind = kinds[at]
        if kind == "w":
            notes.append(_line(rows[at]))
        elif kind == "f" and not footer:
            foot.append(at)
        elif rows[at] not in repeats:
            body.append(at)
            if sections:
                section_of[at] = notes[-1] if notes else None

    names = _names([rows[at] for at in head], width)
    rows, names = join_split_figures(rows, names, body, foot)
    kept = [column for column in range(width) if names[column] or not body or any(rows[at][column] for at in body)]
    columns: list[Hashable] = (
        list(unique([names[each] or f"column_{each}" for each in kept])) if head else list(range(len(kept)))
    )
    data = [rows[at] for at in body] if len(kept) == width else [[rows[at][each] for each in kept] for at in body]
    batch = Batch(columns, list(data), [grid.marks[at] for at in body] if grid.marks else [], has_footer=footer)
    if links := grid.links:
        for name, column in zip(list(columns), kept, strict=True):
            if any(links[at][column] for at in body):
                _add_column(batch, f"{name} url", [links[at][column] for at in body])
    if sections:
        _add_column(batch, "section", [section_of[at] for at in body])
    footers = [list(rows[at]) for at in foot]
    attrs = {"title": " ".join(_line(rows[at]) for at in titles), "notes": notes, "footer": footers}
    batch.attrs = {key: value for key, value in attrs.items() if value}
    if head and header is None:
        take_units_row(batch)
    return batch


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def take_units_row(batch: Batch) -> None:
    """Move a first row that has only units, over columns of figures, to the batch's attrs."""
    first, *below = batch.rows[:20] or [()]
    units = {at: cell.strip("()[] ") for at, cell in enumerate(map(str, first)) if cell.strip("-–—[]() ")}

    def heads_figures(at: int) -> bool:
        return all(is_figure(str(row[at])) for row in below if row[at]) and sum(bool(row[at]) for row in below) > 1

    if units and not all(first) and all(_UNIT.fullmatch(unit) and heads_figures(at) for at, unit in units.items()):
        batch.attrs["units"] = {batch.columns[at]: unit for at, unit in units.items()}
        del batch.rows[0], batch.marks[:1]


def unique(names: Sequence[str]) -> list[str]:
    """Repeats are numbered as pandas numbers them: Price, Price.1."""
    taken: dict[str, None] = {}
    for name in names:
        trials = itertools.chain([name], (f"{name}.{number}" for number in itertools.count(1)))
        taken[next(each for each in trials if each not in taken and (each == name or each not in names))] = None
    return list(taken)


def _add_column(batch: Batch, name: str, values: Sequence[str | None]) -> None:
    name = unique([*map(str, batch.columns), name])[-1]
    batch.columns.append(name)
    batch.verbatim.add(name)
    batch.rows = [[*row, value] for row, value in zip(batch.rows, values, strict=True)]


def _line(row: Cells) -> str:
    return next(filter(None, row)).replace("\n", " ")


def _title_rows(rows: list[Cells], kinds: str, filled: list[int]) -> list[int]:
    """Wide rows at the top; and rows with one value in the first cell, if a full header follows them."""
    wide = list(itertools.takewhile(lambda at: kinds[at] == "w", filled))
    lone = list(
        itertools.takewhile(lambda at: kinds[at] == "w" or (len(rows[at]) > 1 and not any(rows[at][1:])), filled)
    )
    after = filled[len(lone) :]
    headed = after and (kinds[after[0]] in "hl" or _heads_figures(rows, after)) and rows[after[0]][0]
    return lone if headed and rows[after[0]][0] != rows[filled[0]][0] else wide


def _header_depth(grid: Grid, kinds: str, remaining: list[int]) -> int:
    stated = len(list(itertools.takewhile(lambda at: kinds[at] == "h", remaining)))
    labels = len(list(itertools.takewhile(lambda at: kinds[at] == "l", remaining)))
    for depth in range(1, labels):  # A total in header cells has figures and no group above it; a row may lack values.
        above, row = grid.rows[remaining[depth - 1]], grid.rows[remaining[depth]]
        has_figures = any(is_figure(cell) and not re.match(r"(19|20)\d\d\b", cell) for cell in row)
        has_no_values = len(row) > 1 and not any(row[1:]) and any(above[1:]) and row[0] != above[0]
        if has_no_values or (len(set(above)) == len(above) and has_figures):
            labels = depth
            break
    if stated:
        return stated
    if labels:
        return 1 if labels == len(remaining) else labels
    if grid.starts_with_row_heading or len(remaining) < 2:
        return 0
    return 1 if grid.bold or _heads_figures(grid.rows, remaining) else 0


def _heads_figures(rows: list[Cells], remaining: list[int]) -> bool:
    """Whether a row of plain cells is a header all the same: words alone, over some column of figures alone."""
    first, below = rows[remaining[0]], [rows[at] for at in remaining[1:50]]
    if not all(first[1:]) or any(map(_FIGURE.fullmatch, first)):
        return False
    if len(first) == 2 and all(row[0].endswith(":") for row in (first, *below)):  # Names and their values.
        return False
    for column, word in enumerate(first):
        values = [row[column] for row in below if not _NO_FIGURE.fullmatch(row[column]) and len(set(row)) > 1]
        if (
            values
            and all(map(_FIGURE.fullmatch, values))
            and not _NO_FIGURE.fullmatch(word)
            and not re.match(r"\W*\d", word)
        ):
            # Two columns whose first is all different words may as well be names and their values.
            return len(first) > 2 or len(values) > 1 or not first[0].endswith(":")
    return False


def _names(head: list[Cells], width: int) -> list[str]:
    """The levels of a header, joined: "2025" over "Sales" is "2025 Sales"."""
    levels = [[_SORT_MARKS.sub("", " ".join(cell.split())) for cell in row] for row in head]
    return [
        " ".join(word for word, _ in itertools.groupby(filter(None, (row[column] for row in levels))))
        for column in range(width)
    ]
