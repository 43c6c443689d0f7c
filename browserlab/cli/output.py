"""A DataFrame as CSV, JSON Lines or Markdown, in which a page's text stays text."""

import csv
import datetime as dt
import enum
import io
import json
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")


class Format(enum.StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    md = "md"


def render(frame: "pd.DataFrame", form: Format) -> str:
    names = [str(name) for name in frame.columns]
    rows = [list(map(_plain, row)) for row in frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
    if form is Format.jsonl:
        return "".join(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
    if form is Format.md:
        lines = [list(map(_for_markdown, names)), ["---"] * len(names), *(map(_for_markdown, row) for row in rows)]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_for_spreadsheet, row) for row in [names, *rows])
    return file.getvalue()


def _plain(value: Any) -> Any:
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, dt.datetime) else value


def _text(value: Any) -> str:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _for_spreadsheet(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _text(value)


def _for_markdown(value: Any) -> str:
    return re.sub(r"[\\|<>*`\[\]&]|\b_|_\b", r"\\\g<0>", " ".join(_text(value).split()))
