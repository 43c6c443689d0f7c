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
from browserlab.extract.number_formats import shown_code
from browserlab.extract.sheets import Lines, check_cell_count, check_row_count, with_plain_line_breaks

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
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CALCULATES_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_DAMAGED = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, OSError, SyntaxError, EOFError)

Values = dict[int, Any]
"""A row's values, by column."""


def excel_rows(data: bytes, sheet: str | int | None, max_rows: int | None = None) -> Lines:
    """The rows of one sheet."""
    try:
        book = _load(data)
        spans = {each: _span(each) for each in book.worksheets if sheet is None and each.sheet_state == "visible"}
        filled = [each for each, span in spans.items() if span > 0]
        tabular = [each for each, span in spans.items() if span > 1]
        default = (tabular or filled or book.worksheets)[0]
        choices: dict[object, Any] = {None: default, **dict(enumerate(book.worksheets))}
        chosen: Any = (choices | {each.title: each for each in book.worksheets}).get(sheet)
        lines = None if chosen is None else _lines(chosen, max_rows)
    except _DAMAGED:
        raise InvalidArgumentError(
            "it is an archive, and not an Excel workbook, or it is damaged. Save it, and unpack it."
        ) from None
    if lines is None:
        raise InvalidArgumentError(f"it has no sheet {sheet!r}. Its sheets are {', '.join(book.sheetnames)}.")
    if others := ", ".join(repr(each.title) for each in filled if each is not chosen):
        lines.warnings.append(f"Read the sheet {chosen.title!r}. Pass sheet= for {others}.")
    return lines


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
    from openpyxl.workbook.properties import CalcProperties
    from openpyxl.xml.constants import SHARED_STRINGS

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            manifest: Any = self.package
            if part := manifest.find(SHARED_STRINGS):
                with self.archive.open(part.PartName[1:]) as source:
                    self.shared_strings = list(_shared_texts(source))

    reader = Reader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.archive = _CheckedArchive(data)
    reader.read()
    # openpyxl takes this for true where the file does not state it.
    settings = reader.archive.read(reader.parser.workbook_part_name)
    reader.wb.calculation = CalcProperties(fullCalcOnLoad=bool(_CALCULATES_ON_LOAD.search(settings)))
    return reader.wb


def _shared_texts(source: IO[bytes]) -> Iterator[str]:
    """With all their escapes. openpyxl drops that of the underscore, which makes a typed _x000D_ a line break."""
    from openpyxl.cell.text import Text
    from openpyxl.xml.functions import iterparse

    for _, node in iterparse(source):
        if node.tag.endswith("}si"):
            text: Any = Text.from_tree(node)
            yield text.content
            node.clear()


def _unescaped(text: str) -> str:
    """A workbook writes a UTF-16 unit that XML cannot hold as _x000D_."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _SheetReader:
    """Uses openpyxl's parser directly: its read-only sheet makes up each missing cell and knows no merged ones."""

    def __init__(self, sheet: Any) -> None:
        from openpyxl.cell.read_only import ReadOnlyCell
        from openpyxl.worksheet._reader import WorkSheetParser

        book = sheet.parent
        self.unsaved_formulas: set[str] = set()
        self._was_calculated = not book.calculation.fullCalcOnLoad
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
        self._parse_saved_cell = self._parser.parse_cell
        self._parser.parse_cell = self._parse_cell  # type: ignore[method-assign]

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

    def _parse_cell(self, element: Any) -> dict[str, Any]:
        """A formula that has no saved value stands for itself. Programs that cannot calculate save none, or a 0."""
        cell: dict[str, Any] = self._parse_saved_cell(element)
        if cell["value"] and cell["data_type"] != "d":
            return cell
        formula, saved = element.find("{*}f"), element.findtext("{*}v")
        is_empty_text = saved == "" and element.get("t") == "str"
        is_unsaved = (not saved and not is_empty_text) or (saved == "0" and not self._was_calculated)
        if formula is not None and is_unsaved:
            cell["value"] = f"={formula.text or '…'}"  # A shared formula is written only in its first cell.
            self.unsaved_formulas.add(self._value(cell))
        return cell

    def _value(self, cell: dict[str, Any]) -> Any:
        value = cell["value"]
        if cell["style_id"] and type(value) in (int, float) and value % 1 == 0:
            return shown_code(int(value), self._styled(**cell).number_format) or value
        if isinstance(value, str):
            self._characters += len(value)  # A shared text is stored once, however many cells have it.
            _check(self._characters, MAX_CHARACTERS, "characters in a sheet")
            return with_plain_line_breaks(_unescaped(value)).strip()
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
    lines = Lines(unsaved_formulas=reader.unsaved_formulas)
    for number, values in rows:
        lines.add(number, [values.get(column, "") for column in columns])
    _fill_merged(lines, columns, reader.merged_ranges())
    return lines


def _fill_merged(lines: Lines, columns: list[int], ranges: list[tuple[int, int, int, int]]) -> None:
    """Give each cell of a merged range its value, unless that is a title."""
    filled = characters = 0
    for left, top, right, bottom in ranges:
        covered = range(bisect.bisect_left(lines.numbers, top), bisect.bisect_right(lines.numbers, bottom))
        start, end = bisect.bisect_left(columns, left), bisect.bisect_right(columns, right)
        filled += len(covered) * max(end - start, 1)
        check_cell_count(filled)
        if not covered or lines.numbers[covered[0]] != top or start == end or columns[start] != left:
            continue  # Its first cell has no value.
        first = lines.rows[covered[0]]
        if top == bottom and len(first) - first.count("") == 1:
            continue
        characters += len(str(first[start])) * len(covered) * (end - start)
        _check(characters, MAX_CHARACTERS, "characters in a sheet")
        for at in covered:
            row = lines.rows[at]
            lines.rows[at] = row[:start] + (first[start],) * (end - start) + row[end:]
