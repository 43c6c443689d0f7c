"""Writes a DataFrame as CSV, JSON Lines, Markdown, Excel or Parquet. A page's text stays text in each."""

import csv
import datetime as dt
import enum
import io
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from browserlab.errors import InvalidArgumentError
from browserlab.extract.batches import with_none_for_missing
from browserlab.files import save_file

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_EXACT_IN_EXCEL = 10**15


class Format(enum.StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    md = "md"
    xlsx = "xlsx"
    parquet = "parquet"


def format_of(output: Path | None, given: Format | None = None) -> Format:
    """The format that was asked for, or else the one that the file's name has."""
    form = given or Format(ending_of(output, list(Format)))
    if output is None and form in (Format.xlsx, Format.parquet):
        raise InvalidArgumentError(f"{form} is not text, so it needs a file. Pass -o rows.{form}.")
    return form


def ending_of(output: Path | None, known: list[str]) -> str:
    """The first of `known` is the default."""
    ending = output.suffix.lower().lstrip(".") if output else ""
    if ending and ending not in known:
        raise InvalidArgumentError(f"it cannot write .{ending}. End the name in .{', .'.join(known)}.")
    return ending or known[0]


def write_frame(frame: "pd.DataFrame", form: Format, output: Path | None) -> None:
    """To the file, or to standard output."""
    if output and form is Format.parquet:
        save_file(output, _parquet(frame))
    elif output and form is Format.xlsx:
        save_file(output, _workbook(frame))
    else:
        write_text(render(frame, form), output)


def write_text(text: str, output: Path | None) -> None:
    if output:
        save_file(output, text.encode(errors="replace"))
    else:
        typer.echo(_for_terminal(text), nl=False)


def write_message(text: str) -> None:
    """To standard error, so that standard output holds only the data."""
    typer.echo(_for_terminal(text), err=True)


def _for_terminal(text: str) -> bytes:
    """A terminal would obey a page's escape sequences."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text).encode(errors="replace")


def render(frame: "pd.DataFrame", form: Format) -> str:
    names, rows = [str(name) for name in frame.columns], _plain_rows(frame)
    if form is Format.jsonl:
        return "".join(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
    if form is Format.md:
        lines = [list(map(_for_markdown, names)), ["---"] * len(names), *(map(_for_markdown, row) for row in rows)]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_for_spreadsheet, row) for row in [names, *rows])
    return file.getvalue()


def _workbook(frame: "pd.DataFrame") -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for line, row in enumerate([list(frame.columns), *_plain_rows(frame)], 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, int | float) and abs(value) < _EXACT_IN_EXCEL:
                sheet.cell(line, column, value)
            elif text := _text(value):
                # Without the type, a text that begins with "=" would be a formula.
                sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub("", text)).data_type = "s"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _parquet(frame: "pd.DataFrame") -> bytes:
    """A column of Parquet has one type, so one of mixed values is written as text."""
    typed = frame.rename(columns=str)
    typed.attrs = {name: frame.attrs[name] for name in ("url", "time") if name in frame.attrs}
    for name in typed.columns[typed.dtypes == "object"]:
        values = typed[name].dropna()
        is_lists_of_text = all(isinstance(each, list) and set(map(type, each)) <= {str} for each in values)
        if not is_lists_of_text:
            typed[name] = typed[name].map(lambda value: _text(_plain(value)), na_action="ignore").astype("string")
    return typed.to_parquet(index=False)


def _plain_rows(frame: "pd.DataFrame") -> list[list[Any]]:
    return [list(map(_plain, row)) for row in with_none_for_missing(frame).to_numpy().tolist()]


def _plain(value: Any) -> Any:
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, dt.datetime) else value


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def _for_spreadsheet(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _text(value)


def _for_markdown(value: Any) -> str:
    return re.sub(r"[\\|<>*`\[\]&]|\b_|_\b", r"\\\g<0>", " ".join(_text(value).split()))
