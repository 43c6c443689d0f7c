"""The rows that a workflow runs for, from a DataFrame, a list of dicts, or a file as people save it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.extract.batches import Batch, CollectedRows, is_total_label
from browserlab.extract.layout import take_units_row
from browserlab.extract.payload import read_lines
from browserlab.extract.sheets import HEADER_WITHIN, check_cell_count
from browserlab.loop import warn
from browserlab.workflows.format.parameters import Parameter, folded_name
from browserlab.workflows.format.variables import as_text

MAX_ROWS = 100_000
# The failed rows of a run's own frame may be given to the next run.
_OF_A_RUN = ("row", "status", "step", "error", "notes")

NumberedRows = list[tuple[int, Sequence[Any]]]


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, Any]]
    """Each row's values by parameter."""
    columns: list[str]
    """The parameters that have a column."""
    run_rows: list[str] | None
    """If it is from a run's own frame, each row's number in that run."""


def read_table(given: Any, parameters: Sequence[Parameter], known: Mapping[str, Any]) -> Table:
    """All rows are checked before any runs. `known` has what is given for every row."""
    by_name = {folded_name(each.name): each for each in parameters}
    is_file = isinstance(given, str | os.PathLike)
    header, body = _of_file(given, by_name) if is_file else _of_table(given)
    _check_count(len(body))
    if not body:
        raise InvalidArgumentError("there are no rows under the column names. Check the file or the filter.")
    places: dict[str, int] = {}
    of_run = _columns_of_run(header, parameters)
    for at, heading in enumerate(header):
        if heading in of_run:
            continue
        if (parameter := by_name.get(folded_name(heading))) and places.setdefault(parameter.name, at) != at:
            raise InvalidArgumentError(f"two columns are named {parameter.name!r}. Remove or rename one.")
    unmatched = [each for each in parameters if each.name not in places and each.name not in known]
    missing = [each.name for each in unmatched if each.default is None or not places]
    if missing or not places:
        wanted = ", ".join(missing) or " or ".join(each.name for each in parameters) or "any parameter, as it has none"
        raise InvalidArgumentError(
            f"no column is named for {wanted}. The columns are: {', '.join(map(as_text, header))}."
        )
    others = [as_text(each) for at, each in enumerate(header) if at not in places.values()]
    if unused := [each for each in others if each and each not in (*_OF_A_RUN, *of_run)]:
        default = f" No column is named {unmatched[0].name!r}, so it has its default." if unmatched else ""
        warn(f"These columns match no parameter, so they have no effect: {', '.join(unused):.300}.{default}")
    rows: list[dict[str, Any]] = [{} for _ in body]
    for parameter in (each for each in parameters if each.name in places):
        cells = [row[places[parameter.name]] for _, row in body]
        if is_file and parameter.type in ("number", "integer", "date"):
            typed = typed_column(parameter.name, cells, "Or correct the file, or pass bl.read_file(path, locale=...).")
            # A table reads "n/a" as missing, which here would pass for the default.
            cells = [own if as_text(own) else cell for own, cell in zip(typed, cells, strict=True)]
        for row, (number, _), cell in zip(rows, body, cells, strict=True):
            is_unticked = parameter.type == "boolean" and not isinstance(given, list | tuple)
            if as_text(cell) == "" and not is_unticked and (parameter.default is not None or parameter.name in known):
                continue
            try:
                row[parameter.name] = parameter.taken(cell)
                parameter.refuse_empty(row[parameter.name])
            except InvalidArgumentError as error:
                raise InvalidArgumentError(
                    f"in row {number}, {error.args[0]}. Correct it; no row has been run."
                ) from None
    is_numbered = "row" in header and header.index("row") not in places.values()
    run_rows = [as_text(row[header.index("row")]) for _, row in body] if is_numbered else None
    return Table(rows, list(places), run_rows)


def _columns_of_run(header: list[Any], parameters: Sequence[Parameter]) -> list[str]:
    """The columns that `run.to_frame()` has added. There, a parameter "status" is status_ and an output status__."""
    headings = list(map(as_text, header))
    is_whole_frame = all(each in headings for each in _OF_A_RUN)
    given = [f"{each.name}_" if each.name in _OF_A_RUN else each.name for each in parameters]
    duplicates = {folded_name(each) for each in given if each in headings}
    own = [each for each in _OF_A_RUN if is_whole_frame or each in duplicates]
    outputs = [
        each for each in headings if each.endswith("_") and folded_name(each) in duplicates and each not in given
    ]
    return [each for each in (*own, *outputs) if each in headings]


def _check_count(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLargeError(f"there are too many rows: the limit is {MAX_ROWS:,}. Run them in parts.")


def _of_table(given: Any) -> tuple[list[Any], NumberedRows]:
    if isinstance(given, Mapping) and all(isinstance(each, list | tuple) for each in given.values()):
        if len(set(map(len, given.values()))) > 1:
            raise InvalidArgumentError("the columns of rows= differ in length. Give each a value for every row.")
        return list(given), _filled_rows(map(list, zip(*given.values(), strict=True)))
    given = given.to_frame() if hasattr(given, "to_frame") else given
    if hasattr(given, "columns") and hasattr(given, "itertuples"):
        # What groupby and set_index have moved into the index still looks like a column.
        levels = [name for name in given.index.names if name is not None and name not in given.columns]
        given = given.reset_index(levels) if levels else given
        header, rows = list(given.columns), map(list, given.itertuples(index=False, name=None))
    elif isinstance(given, list | tuple) and all(isinstance(each, Mapping) for each in given):
        header = list({key: None for each in given for key in each})
        rows = map(list, ([each.get(key) for key in header] for each in given))
    else:
        raise InvalidArgumentError("rows= takes a DataFrame, a list of dicts, or the path of a CSV or Excel file.")
    return header, _filled_rows(rows)


def _filled_rows(rows: Iterable[list[Any]]) -> NumberedRows:
    lines: NumberedRows = []
    for number, row in enumerate(rows, 1):
        if any(map(as_text, row)):
            lines.append((number, row))
            _check_count(len(lines))
            check_cell_count(len(lines) * len(row))
    return lines


def _of_file(path: Any, by_name: Mapping[str, Parameter]) -> tuple[list[Any], NumberedRows]:
    """The header is the line that names the most parameters, so that whatever stands above it is a title."""
    file = read_lines(path, MAX_ROWS)
    lines = list(zip(file.numbers, file.rows, strict=True))
    if not lines:
        raise InvalidArgumentError(f"{path} is empty. Give it a line of column names, and a line for each row.")
    scores = [len({folded_name(cell) for cell in row} & by_name.keys()) for _, row in lines[:HEADER_WITHIN]]
    at = scores.index(max(scores)) if any(scores) else next((n for n, (_, row) in enumerate(lines) if len(row) > 1), 0)
    header = lines[at][1]
    width = max(n + 1 for n, cell in enumerate(header) if as_text(cell))
    body = [(number, row) for number, row in lines[at + 1 :] if width == 1 or row != header]
    for n, (number, row) in enumerate(body):
        if any(map(as_text, row[width:])):
            words = "Put quotes around values that hold the delimiter, or give each column a name."
            raise InvalidArgumentError(f"row {number} has more values than the header has names. {words}")
        is_last = n > 0 and n == len(body) - 1
        is_set_apart = is_last and number > body[n - 1][0] + 1
        texts = [text for text in map(as_text, row) if text]
        is_remark = len(texts) == 1 and (len(row) < width or is_set_apart)
        is_total = is_last and is_total_label(next(iter(texts), ""))
        if (is_remark and width > 1) or str(row[0]).startswith("# ") or is_total:
            raise InvalidArgumentError(f"row {number} looks like a note or a total. Remove it, or pass a DataFrame.")
    check_cell_count(len(body) * width)
    names = list(header[:width])
    rows: NumberedRows = [(number, [*row, *[""] * width][:width]) for number, row in body]
    _refuse_formulas(rows, [at for at, name in enumerate(names) if folded_name(name) in by_name], file.unsaved_formulas)
    return names, _without_units_row(names, rows)


def _refuse_formulas(rows: NumberedRows, columns: list[int], unsaved: set[str]) -> None:
    for number, row in rows:
        if formula := next((row[at] for at in columns if row[at] in unsaved), None):
            raise InvalidArgumentError(
                f"in row {number}, the formula {formula[:60]!r} has no saved value. "
                "Open the workbook in Excel or LibreOffice, and save it."
            )


def _without_units_row(names: list[Any], rows: NumberedRows) -> NumberedRows:
    batch = Batch(names, [row for _, row in rows])
    take_units_row(batch)
    if "units" not in batch.attrs:
        return rows
    warn(f"Row {rows[0][0]} has only units ({', '.join(batch.attrs['units'].values())}), so it is not run.")
    return rows[1:]


def typed_column(name: str, cells: list[Any], remedy: str) -> list[Any]:
    """The cells, parsed as a table's column is. A column that can be read in two ways is refused."""
    batch = Batch([name], [[each] for each in cells])
    frame, warnings = CollectedRows("", None, False, batches=[batch]).to_frame()
    if warnings and not all(as_text(each).isdecimal() for each in cells):
        raise InvalidArgumentError(f"{warnings[0].replace(' stays text', '')} {remedy}")
    return list(frame[name])
