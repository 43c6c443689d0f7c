"""The rows of an Excel workbook. Only rows and columns with a value take memory, whatever size it declares."""

import bisect
import functools
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.extract.sheets import Lines, check_cell_count, check_row_count

MAX_UNPACKED_BYTES = 512 << 20
MAX_CHARACTERS = 250_000_000
# Of one part of the archive. Excel has the same limit on rows.
MAX_ROWS = 1_048_576
MAX_SHARED_TEXTS = 5_000_000
MAX_TAGS = 50_000_000
# Of what openpyxl holds as one tree: a row, a shared text, or a part that has neither, such as the styles.
MAX_TREE_TAGS = 500_000
MAX_TREE_BYTES = 16 << 20

_ROW_OR_TEXT = re.compile(rb"<(?:\w+:)?(row|si)[\s/>]")
_DAMAGED = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, OSError, SyntaxError, EOFError)

Values = dict[int, Any]
"""A row's values, by column."""


def excel_rows(data: bytes, sheet: str | int | None, max_rows: int | None = None) -> tuple[Lines, list[str]]:
    """The rows of one sheet, and what to warn of."""
    try:
        book = _load(data)
        spans = {each: _span(each) for each in book.worksheets if sheet is None and each.sheet_state == "visible"}
        filled = [each for each, span in spans.items() if span > 0]
        tabular = [each for each, span in spans.items() if span > 1]
        choices: dict[object, Any] = {None: (tabular or filled or book.worksheets)[0]} | dict(
            enumerate(book.worksheets)
        )
        chosen: Any = (choices | {each.title: each for each in book.worksheets}).get(sheet)
        lines = None if chosen is None else _lines(chosen, max_rows)
    except _DAMAGED:
        raise InvalidArgumentError(
            "it is an archive, and not an Excel workbook, or it is damaged. Save it, and unpack it."
        ) from None
    if lines is None:
        raise InvalidArgumentError(f"it has no sheet {sheet!r}. Its sheets are {', '.join(book.sheetnames)}.")
    if others := ", ".join(repr(each.title) for each in filled if each is not chosen):
        return lines, [f"Read the sheet {chosen.title!r}. Pass sheet= for {others}."]
    return lines, []


class _CheckedArchive(zipfile.ZipFile):
    """Measures each part before openpyxl parses it: a few kilobytes can unpack to millions of elements."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._checked: set[object] = set()
        if sum(part.file_size for part in self.infolist()) > MAX_UNPACKED_BYTES:
            raise TooLargeError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB. Export it as CSV.")

    def open(self, name: str | zipfile.ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        if name not in self._checked:
            with super().open(name) as part:
                _check_part(part)
            self._checked.add(name)
        return super().open(name, *args, **options)


def _check_part(part: IO[bytes]) -> None:
    tags = rows = texts = tree_tags = tree_bytes = 0
    while chunk := part.read(1 << 16):
        new_tags, started = chunk.count(b"<"), _ROW_OR_TEXT.findall(chunk)
        tags += new_tags
        rows += started.count(b"row")
        texts += started.count(b"si")
        tree_tags, tree_bytes = (0, 0) if started else (tree_tags + new_tags, tree_bytes + len(chunk))
        _check(tags, MAX_TAGS, "XML tags in a sheet")
        _check(rows, MAX_ROWS, "rows in a sheet")
        _check(texts, MAX_SHARED_TEXTS, "different texts")
        _check(tree_tags, MAX_TREE_TAGS, "XML tags in one row or in its styles")
        _check(tree_bytes, MAX_TREE_BYTES, "bytes in one row, in one text or in its styles")


def _check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise TooLargeError(f"the workbook passes the limit of {limit:,} {unit}. Export it as CSV.")


def _load(data: bytes) -> Any:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = _CheckedArchive(data)
    reader.read()
    return reader.wb


class _SheetReader:
    """Uses openpyxl's parser directly: its read-only sheet makes up each missing cell and knows no merged ones."""

    def __init__(self, sheet: Any) -> None:
        from openpyxl.cell.read_only import ReadOnlyCell
        from openpyxl.worksheet._reader import WorkSheetParser

        book = sheet.parent
        self._characters = 0
        self._styled: Callable[..., Any] = functools.partial(ReadOnlyCell, sheet)
        self._parser: Any = WorkSheetParser(
            sheet._get_source(),
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )

    def rows(self) -> Iterator[tuple[int, Values]]:
        """Each row that has a value, with its number."""
        for number, cells in self._parser.parse():
            self._parser.row_dimensions.clear()
            values = {cell["column"]: value for cell in cells if (value := self._value(cell)) != ""}
            if values:
                yield number, values

    def merged_ranges(self) -> list[tuple[int, int, int, int]]:
        """Left, top, right and bottom. They are known once all rows have been read."""
        merged = self._parser.merged_cells
        return [each.bounds for each in merged.mergeCell] if merged else []

    def _value(self, cell: dict[str, Any]) -> Any:
        value = cell["value"]
        if isinstance(value, int) and re.fullmatch("00+", zeros := self._styled(**cell).number_format):
            return f"{value:0{len(zeros)}}"  # A code that Excel shows with its leading zeros.
        if isinstance(value, str):
            self._characters += len(value)  # A shared text is stored once, however many cells have it.
            _check(self._characters, MAX_CHARACTERS, "characters in a sheet")
            return value.strip()
        return "" if value is None else value


def _span(sheet: Any) -> int:
    """The lesser of how many rows and how many columns have a value, counted up to 2 in the first 100 such rows."""
    rows, columns = 0, set[int]()
    for _, values in _SheetReader(sheet).rows():
        rows += 1
        columns.update(values)
        if min(rows, len(columns)) > 1 or rows == 100:
            break
    return min(rows, len(columns), 2)


def _lines(sheet: Any, max_rows: int | None) -> Lines:
    reader, rows, used = _SheetReader(sheet), list[tuple[int, Values]](), set[int]()
    for number, values in reader.rows():
        rows.append((number, values))
        used.update(values)
        check_row_count(len(rows), max_rows)
        check_cell_count(len(rows) * len(used))
    # One empty column stands for each run of them.
    columns = sorted(used | {column - 1 for column in used if column > 1})
    check_cell_count(len(rows) * len(columns))
    rows.sort(key=lambda row: row[0])
    lines = [(number, [values.get(column, "") for column in columns]) for number, values in rows]
    _fill_merged(lines, columns, reader.merged_ranges())
    return lines


def _fill_merged(lines: Lines, columns: list[int], ranges: list[tuple[int, int, int, int]]) -> None:
    """Give each cell of a merged range its value, unless that is a title."""
    numbers, filled = [number for number, _ in lines], 0
    characters = 0
    for left, top, right, bottom in ranges:
        covered = lines[bisect.bisect_left(numbers, top) : bisect.bisect_right(numbers, bottom)]
        start, end = bisect.bisect_left(columns, left), bisect.bisect_right(columns, right)
        filled += len(covered) * max(end - start, 1)
        check_cell_count(filled)
        if not covered or covered[0][0] != top or start == end or columns[start] != left:
            continue  # Its first cell has no value.
        first = covered[0][1]
        if top == bottom and len(first) - first.count("") == 1:
            continue
        characters += len(str(first[start])) * len(covered) * (end - start)
        _check(characters, MAX_CHARACTERS, "characters in a sheet")
        for _, row in covered:
            row[start:end] = [first[start]] * (end - start)
