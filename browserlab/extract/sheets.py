"""The rows of a CSV file, and which rows of a CSV or Excel file are its title, its header and its notes."""

import collections
import csv
import datetime as dt
import itertools
import re
from collections.abc import Hashable, Iterator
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

Cells = list[list[Any]]
Lines = list[tuple[int, list[Any]]]
"""The rows that have a value, each with its number in the file."""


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
    """The rows, and the delimiter that parts them."""
    if stated := re.match(r'"?sep=(.)"?\r?\n', text, re.I):
        text, delimiter = text[stated.end() :], delimiter or stated[1]
    if delimiter is not None and len(str(delimiter)) != 1:
        raise InvalidArgumentError(f'delimiter={delimiter!r} is not one character. Pass one such as ";".')
    delimiter = delimiter or max(_DELIMITERS, key=lambda each: _evenness(text[:100_000], each))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = _reader(text, delimiter)
    lines: Lines = []
    cells = 0
    try:
        for number, row in enumerate(reader, 1):
            if "".join(row).strip():
                lines.append((number, [cell.strip() for cell in row]))
                cells += len(row)
                check_row_count(len(lines), max_rows)
                check_cell_count(cells)
    except csv.Error as error:
        raise InvalidArgumentError(f"line {reader.line_num} is not CSV ({error}). Check its quotes.") from None
    if text.count('"') % 2 and lines and "\n" in lines[-1][1][-1]:
        raise InvalidArgumentError(f"a quote in row {lines[-1][0]} is never closed. Close it, or remove it.")
    return lines, delimiter


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(_text_lines(text, delimiter), delimiter=delimiter, skipinitialspace=True)


def _text_lines(text: str, delimiter: str) -> Iterator[str]:
    """One at a time. io.StringIO would first copy the text, at four bytes a character."""
    for match in _LINE.finditer(text):
        line = match[0]
        if len(line) > MAX_DELIMITERS and line.count(delimiter) > MAX_DELIMITERS:
            raise TooLargeError(f"a line passes the limit of {MAX_DELIMITERS:,} delimiters. Check that it is CSV.")
        yield line


def _evenness(sample: str, delimiter: str) -> float:
    """The share of rows that it parts into one number of cells. A first row that it does not part counts against it."""
    rows = [row for row in itertools.islice(_reader(sample, delimiter), 200) if any(row)]
    widths = collections.Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.1 * (delimiter == "\t")
    width, count = widths.most_common(1)[0]
    first = next(row for row in rows if len(row) >= width)
    # One column of 19,90 under a heading is not two columns.
    if width == 2 and len(rows[0]) == 1 and delimiter == "," and all(map(is_figure, first)):
        return 0
    return count / len(rows)


def arrange_sheet(numbered: Lines, header: int | None) -> Batch:
    """`header` is the number of header rows, if the caller knows."""
    counts = collections.Counter(_filled(row) for _, row in numbered[:200] if _filled(row) > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)

    def is_remark(row: list[Any]) -> bool:
        return usual > 1 and (_filled(row) == 1 or (str(row[0]).startswith("# ") and len(row) != usual))

    start = len(list(itertools.takewhile(lambda each: is_remark(each[1]), numbered)))
    comments = len(list(itertools.takewhile(lambda each: str(each[1][0]).startswith("# "), numbered)))
    if start < comments < len(numbered) and not _has_figures(numbered[comments][1]):
        start = comments
    # Lines such as "Account: 1234" above an empty line are no header either.
    for at in range(start + 1, min(len(numbered), 20)):
        set_apart = numbered[at][0] > numbered[at - 1][0] + 1
        if set_apart and _filled(numbered[at][1]) >= usual > max(_reach(row) for _, row in numbered[:at]):
            start = at
    titles, numbered = numbered[:start], numbered[start:]
    end = len(numbered)
    while end > 1 and is_remark(numbered[end - 1][1]):
        end -= 1
    # A last row with one value is a note only if a gap, or its missing cells, set it apart.
    while 0 < end < len(numbered) and numbered[end][0] == numbered[end - 1][0] + 1 and len(numbered[end][1]) >= usual:
        end += 1
    notes, numbered = numbered[end:], numbered[:end]

    rows = [row for _, row in numbered]
    depth = _header_depth(rows) if header is None else header
    width = max(map(len, rows[:depth] or rows), default=0)
    for number, row in numbered[depth:]:
        if _reach(row) > width:
            raise InvalidArgumentError(
                f"row {number} has {_reach(row)} values under a header of {width}. "
                "Put quotes around values that hold the delimiter, or pass delimiter= or header=."
            )
    check_cell_count(len(rows) * width)
    rows = [row if len(row) == width else (row + [""] * width)[:width] for row in rows]
    for groups in rows[: max(0, depth - 1)]:  # A group's name stands over its first column alone.
        groups[:] = itertools.accumulate(groups, lambda left, own: own or left)
    head, body = rows[:depth], [row for row in rows[depth:] if not (depth and row == rows[depth - 1])]
    names = [" ".join(dict.fromkeys(filter(None, (_heading(row[at]) for row in head)))) for at in range(width)]
    kept = [at for at in range(width) if names[at] or any(row[at] != "" for row in body)]
    columns: list[Hashable] = list(range(len(kept)))
    if head:
        columns = list(unique([names[at] or f"column_{place}" for place, at in enumerate(kept)]))
    batch = Batch(columns, list(body) if len(kept) == width else [[row[at] for at in kept] for row in body])
    said = {"title": " ".join(_line(row) for _, row in titles), "notes": [_line(row) for _, row in notes]}
    batch.attrs = {key: value for key, value in said.items() if value}
    if head and header is None:
        take_units_row(batch)
    if short := [number for number, row in numbered[depth:] if len(row) == 1 < width]:
        batch.warnings.append(f"Row {short[0]} has one value where the header has {width}. It is kept as a row.")
    return batch


def _header_depth(rows: Cells) -> int:
    """A file has a header, unless its first row has figures wherever the next have; two, if groups span the first."""
    if len(rows) < 2:
        return len(rows)
    first, below = [str(cell) for cell in rows[0]], rows[1:20]
    figures = [at for at in range(len(first)) if all(at < len(row) and is_figure(str(row[at])) for row in below)]
    periods = all(_YEAR.match(first[at]) for at in figures) and not all(
        _YEAR.match(str(below[0][at])) for at in figures
    )
    if figures and all(is_figure(first[at]) for at in figures) and not periods:
        return 0
    grouped = any(name and after in (name, "") for name, after in itertools.pairwise(first))
    return 2 if grouped and len(rows) > 2 and not figures and _header_depth(rows[1:]) and _has_figures(rows[2]) else 1


def _has_figures(row: list[Any]) -> bool:
    return any(is_figure(str(cell)) for cell in row)


def _heading(cell: Any) -> str:
    return cell.date().isoformat() if isinstance(cell, dt.datetime) else " ".join(str(cell).split())


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _reach(row: list[Any]) -> int:
    return next((at + 1 for at in reversed(range(len(row))) if row[at] != ""), 0)


def _line(row: list[Any]) -> str:
    return " ".join(str(cell) for cell in row if cell != "")
