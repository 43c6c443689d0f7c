"""The rows of a CSV file, and which rows of a CSV or Excel file are its title, its header and its notes."""

import array
import collections
import csv
import datetime as dt
import itertools
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.extract.batches import Batch
from browserlab.extract.layout import is_figure, take_units_row, unique

HEADER_WITHIN = 30
MAX_ROWS = 2_000_000
MAX_CELLS = 10_000_000
MAX_DELIMITERS = 1_000_000
"""On one line."""

_DELIMITERS = ("\t", ";", ",", "|")
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_YEAR = re.compile(r"(19|20)\d\d([-/.]\d\d?){0,2}")

Row = tuple[Any, ...]


@dataclass
class Lines:
    """The rows that have a value, and their numbers in the file. Pairs of the two would take 100 bytes more a row."""

    rows: list[Row] = field(default_factory=list)
    numbers: "array.array[int]" = field(default_factory=lambda: array.array("q"))
    warnings: list[str] = field(default_factory=list)
    unsaved_formulas: set[str] = field(default_factory=set)
    """Those that stand in a workbook's cells because it has no value for them."""

    def add(self, number: int, row: Iterable[Any]) -> None:
        self.numbers.append(number)
        self.rows.append(tuple(row))

    def follows_gap(self, at: int) -> bool:
        return self.numbers[at] > self.numbers[at - 1] + 1


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLargeError(
            f"the table passes the limit of {MAX_CELLS:,} cells, empty ones included. "
            "Remove stray values beside it, split the file, or read it with pandas."
        )


def check_row_count(count: int, max_rows: int | None) -> None:
    """A file may have some titles and its header besides `max_rows` rows."""
    if max_rows is not None and count > max_rows + HEADER_WITHIN:
        raise TooLargeError(f"there are too many rows: the limit is {max_rows:,}. Run them in parts.")
    if count > MAX_ROWS:
        raise TooLargeError(f"the table passes the limit of {MAX_ROWS:,} rows. Split the file, or read it with pandas.")


def csv_rows(text: str, delimiter: str | None, max_rows: int | None = None) -> tuple[Lines, str]:
    """The rows, and their delimiter."""
    if stated := re.match(r'"?sep=(.)"?\r?\n', text, re.I):
        text, delimiter = text[stated.end() :], delimiter or stated[1]
    if delimiter is not None and len(str(delimiter)) != 1:
        raise InvalidArgumentError(f'delimiter={delimiter!r} is not one character. Pass one such as ";".')
    delimiter = delimiter or max(_DELIMITERS, key=lambda each: _evenness(text[:100_000], each))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = _reader(text, delimiter)
    lines = Lines()
    cells = 0
    try:
        for number, row in enumerate(reader, 1):
            if "".join(row).strip():
                lines.add(number, [cell.strip() for cell in row])
                cells += len(row)
                check_row_count(len(lines.rows), max_rows)
                check_cell_count(cells)
    except csv.Error as error:
        raise InvalidArgumentError(f"line {reader.line_num} is not CSV ({error}). Check its quotes.") from None
    if text.count('"') % 2 and lines.rows and "\n" in lines.rows[-1][-1]:
        raise InvalidArgumentError(f"a quote in row {lines.numbers[-1]} is never closed. Close it, or remove it.")
    return lines, delimiter


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(_text_lines(text, delimiter), delimiter=delimiter, skipinitialspace=True)


def _text_lines(text: str, delimiter: str) -> Iterator[str]:
    """One at a time, each ending in "\\n". io.StringIO would first copy the text, at four bytes a character."""
    for match in _LINE.finditer(text):
        line = match[0]
        if len(line) > MAX_DELIMITERS and line.count(delimiter) > MAX_DELIMITERS:
            raise TooLargeError(f"a line passes the limit of {MAX_DELIMITERS:,} delimiters. Check that it is CSV.")
        yield with_plain_line_breaks(line)


def with_plain_line_breaks(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _evenness(sample: str, delimiter: str) -> float:
    """The share of rows that it splits into the usual number of cells."""
    rows = [row for row in itertools.islice(_reader(sample, delimiter), 200) if any(row)]
    widths = collections.Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.1 if delimiter == "\t" else 0  # A file of one column is read with tabs, which split nothing.
    width, count = widths.most_common(1)[0]
    first = next(row for row in rows if len(row) >= width)
    # One column of 19,90 under a heading is not two columns.
    if width == 2 and len(rows[0]) == 1 and delimiter == "," and all(map(is_figure, first)):
        return 0
    return count / len(rows)


def arrange_sheet(lines: Lines, header: int | None) -> Batch:
    """`header` is the number of header rows, if the caller knows."""
    start, end = _table_span(lines)
    titles, rows, notes = lines.rows[:start], lines.rows[start:end], lines.rows[end:]
    depth = _header_depth(rows) if header is None else header
    width = max(map(len, rows[:depth] or rows), default=0)
    warnings: list[str] = []
    for at in range(start + depth, end):
        number, row = lines.numbers[at], lines.rows[at]
        if len(row) > width and _used_width(row) > width:
            raise InvalidArgumentError(
                f"row {number} has {_used_width(row)} values under a header of {width}. "
                "Put quotes around values that hold the delimiter, or pass delimiter= or header=."
            )
        if len(row) == 1 < width and not warnings:
            warnings.append(f"Row {number} has one value where the header has {width}. It is kept as a row.")
    check_cell_count(len(rows) * width)
    rows = [row if len(row) == width else (row + ("",) * width)[:width] for row in rows]
    head, body = rows[:depth], [row for row in rows[depth:] if not (depth and row == rows[depth - 1])]
    # A group's name stands over its first column alone.
    head[:-1] = [tuple(itertools.accumulate(groups, lambda left, own: own or left)) for groups in head[:-1]]
    names = [" ".join(dict.fromkeys(filter(None, (_heading(row[at]) for row in head)))) for at in range(width)]
    kept = [at for at in range(width) if names[at] or any(row[at] != "" for row in body)]
    columns: list[Hashable] = list(range(len(kept)))
    if head:
        columns = list(unique([names[at] or f"column_{place}" for place, at in enumerate(kept)]))
    batch = Batch(columns, list(body) if len(kept) == width else [tuple(row[at] for at in kept) for row in body])
    batch.warnings = lines.warnings + warnings
    attrs = {"title": " ".join(map(_line, titles)), "notes": list(map(_line, notes))}
    batch.attrs = {key: value for key, value in attrs.items() if value}
    if head and header is None:
        take_units_row(batch)
    return batch


def _table_span(lines: Lines) -> tuple[int, int]:
    """Where the titles end, and where the notes start."""
    rows = lines.rows
    counts = collections.Counter(_filled(row) for row in rows[:200] if _filled(row) > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)

    def is_remark(row: Row) -> bool:
        return usual > 1 and (_filled(row) == 1 or (str(row[0]).startswith("# ") and len(row) != usual))

    start = len(list(itertools.takewhile(is_remark, rows)))
    comments = len(list(itertools.takewhile(lambda row: str(row[0]).startswith("# "), rows)))
    if start < comments < len(rows) and not _has_figures(rows[comments]):
        start = comments
    # Lines such as "Account: 1234" above an empty line are no header either.
    for at in range(start + 1, min(len(rows), 20)):
        if lines.follows_gap(at) and _filled(rows[at]) >= usual > max(map(_used_width, rows[:at])):
            start = at
    end = len(rows)
    while end > start + 1 and is_remark(rows[end - 1]):
        end -= 1
    # A last row with one value is a note only if a gap, or its missing cells, set it apart.
    while start < end < len(rows) and not lines.follows_gap(end) and len(rows[end]) >= usual:
        end += 1
    return start, end


def _header_depth(rows: list[Row]) -> int:
    """A file has a header, unless its first row has figures wherever the next have; two, if groups span the first."""
    if len(rows) < 2:
        return len(rows)
    first, below = [str(cell) for cell in rows[0]], rows[1:20]
    figures = [at for at in range(len(first)) if all(at < len(row) and is_figure(str(row[at])) for row in below)]
    is_year = _YEAR.match
    are_periods = all(is_year(first[at]) for at in figures) and not all(is_year(str(below[0][at])) for at in figures)
    if figures and all(is_figure(first[at]) for at in figures) and not are_periods:
        return 0
    grouped = any(name and after in (name, "") for name, after in itertools.pairwise(first))
    return 2 if grouped and len(rows) > 2 and not figures and _header_depth(rows[1:]) and _has_figures(rows[2]) else 1


def _has_figures(row: Row) -> bool:
    return any(is_figure(str(cell)) for cell in row)


def _heading(cell: Any) -> str:
    return cell.date().isoformat() if isinstance(cell, dt.datetime) else " ".join(str(cell).split())


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _used_width(row: Row) -> int:
    return next((at + 1 for at in reversed(range(len(row))) if row[at] != ""), 0)


def _line(row: Row) -> str:
    return " ".join(str(cell) for cell in row if cell != "")
