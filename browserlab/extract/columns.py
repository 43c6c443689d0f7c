"""Text in, a typed DataFrame out. Tables, scraped rows and fetched files all come through here."""

import dataclasses
import datetime as dt
import re
import unicodedata
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from browserlab.extract.dates import read_dates
from browserlab.extract.locales import Conventions, conventions_of
from browserlab.extract.numbers import read_numbers
from browserlab.extract.verdicts import Doubt, Typed

_DASHES = frozenset({"-", "--", "---", "–", "—", "―", "−", "‒", "－"})
# These mean "no value" only among numbers or dates: NA is also Namibia.
_NO_VALUE = re.compile(r"(?i)[-.…?]+|n/?a|n\.\s?[ad]\.?|#n/a|nan|null|none|k\.\s?a\.|n/d|[$€£¥]\s*-")
_KINDS = {int: "integer", float: "float", bool: "boolean", dt.datetime: "date"}
_TICKS = {
    "☑": True,
    "☐": False,
    "True": True,
    "False": False,
    "true": True,
    "false": False,
    "TRUE": True,
    "FALSE": False,
}
_MARKS = str.maketrans(
    dict.fromkeys("−–‒—‐‑﹣", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f\u3000", " ")
    | dict.fromkeys("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069")
    | dict.fromkeys("’ʼ٬", "'")
    | {"٪": "%", "￥": "¥", "￡": "£", "￦": "₩"}
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")


def typed_frame(
    columns: Mapping[Hashable, Sequence[Any]],
    *,
    language: str | None = None,
    locale: str | None = None,
    raw: bool = False,
    verbatim: Collection[Hashable] = (),
    for_programs: Collection[Hashable] = (),
    keep_line_breaks: bool = False,
) -> tuple[pd.DataFrame, list[str]]:
    """The frame, and a warning for each column that stays text though it looks typed.

    A value is text, None, or something else that is kept as it is. `verbatim` columns are never typed, and
    those `for_programs` say nothing about the page's language, nor it about them.
    """
    conventions = conventions_of(language, locale)
    wanted = {} if raw else {name: values for name, values in columns.items() if name not in verbatim}
    verdicts = {name: _read_packed(wanted[name], str(name), conventions) for name in wanted if name not in for_programs}
    if not conventions.binding:
        verdicts |= {
            name: _read_packed(columns[name], str(name), Conventions(conventions.locale))
            for name in _contradicted(verdicts)
        }
    for name in wanted.keys() - verdicts.keys():
        verdicts[name] = _read_packed(wanted[name], str(name), Conventions())
        if isinstance(verdicts[name], Doubt) and conventions.binding:
            verdicts[name] = _read_packed(wanted[name], str(name), conventions)
    line_break = "\n" if keep_line_breaks else " "
    frame = pd.DataFrame(
        {
            name: _series(values, verdicts.get(name), line_break, raw=raw, is_verbatim=name in verbatim)
            for name, values in columns.items()
        }
    )
    frame.attrs["units"] = {name: each.unit for name, each in verdicts.items() if isinstance(each, Typed) and each.unit}
    return frame, [
        f"Column {name!r} stays text: {each.words}" for name, each in verdicts.items() if isinstance(each, Doubt)
    ]


def _contradicted(verdicts: Mapping[Hashable, Typed | Doubt | None]) -> list[Hashable]:
    """The columns that lean on the page's language, where another column shows that the page does not follow it."""
    typed = {name: each for name, each in verdicts.items() if isinstance(each, Typed)}
    proven = {mark for each in typed.values() for mark in (each.proven_decimal, each.proven_order) if mark}
    return [
        name
        for name, each in typed.items()
        if (each.assumed_decimal and proven & ({".", ","} - {each.assumed_decimal}))
        or (each.assumed_order and proven & ({"dmy", "mdy"} - {each.assumed_order}))
    ]


def _read_packed(values: Sequence[Any], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    """With its values in a Series, which takes a fifth of a list's memory while the other columns are read."""
    verdict = _read(values, heading, conventions)
    return dataclasses.replace(verdict, values=_typed_series(verdict)) if isinstance(verdict, Typed) else verdict


def _read(values: Sequence[Any], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    try:
        texts = _normalised(["" if value is None else value for value in values] if None in values else values)
    except TypeError:  # Not all text.
        return _read_mixed(values, heading, conventions)
    blanks = set(filter(_is_blank, {text for text in texts if len(text) < 6 and not text.isdigit()}))
    filled = [text for text in texts if text not in blanks] if blanks else texts
    if not filled:
        return None
    verdict: Typed | Doubt | None
    if filled[0] in _TICKS and _TICKS.keys() >= set(filled):
        verdict = Typed([_TICKS[text] for text in filled], "boolean")
    else:
        verdict = read_numbers(filled, heading, conventions) or read_dates(filled, heading, conventions)
    if isinstance(verdict, Typed) and blanks:
        found = iter(verdict.values)
        return dataclasses.replace(verdict, values=[None if text in blanks else next(found) for text in texts])
    return verdict


def _read_mixed(values: Sequence[Any], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    """A column of a workbook or of JSON, where some values have a type already."""
    kinds = {_KINDS.get(type(value)) for value in values if not (value is None or isinstance(value, str))}
    if not kinds or None in kinds:
        return None
    largest = 2**53 if "float" in kinds else 2**63 - 1  # A larger integer would be rounded.
    if any(type(value) is int and abs(value) > largest for value in values):
        return None
    texts = [value for value in values if isinstance(value, str)]
    if written := [text for text in texts if not _is_blank(text.strip())]:
        verdict = _read(written, heading, conventions)
        if isinstance(verdict, Doubt):
            return verdict
        if verdict is None or verdict.unit in ("%", "‰"):  # A workbook's own 12% is 0.12.
            return Doubt(f"it has text, such as {written[0][:40]!r}, among other values. Clean it, then convert it.")
        kinds.add(verdict.kind)
        read = dict(zip(written, verdict.values, strict=True))
    else:
        read = {}
    if len(kinds) > 1 and kinds != {"integer", "float"}:
        return Doubt("its values are of different kinds. Clean it, then convert it.")
    return Typed([read.get(each) if isinstance(each, str) else each for each in values], min(map(str, kinds)))


def _is_blank(text: str) -> bool:
    return len(text) < 6 and (not text or text in _DASHES or bool(_NO_VALUE.fullmatch(text)))


def _normalised(texts: Sequence[str]) -> list[str]:
    """With the digits, signs and spaces of every script in ASCII."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts) or "\1" in joined:
        raise TypeError
    if joined.isascii():
        spaces = [space for space in " \t\n\r" if space in joined]
        if not any(f"{space}\0" in joined or f"\0{space}" in joined for space in spaces) and joined == joined.strip():
            return list(texts)
    else:
        joined = _FOREIGN_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), joined.translate(_MARKS))
        # This mark is a decimal one and nothing else, which a fourth digit after it makes plain.
        joined = re.sub(r"٫(\d+)", lambda match: f".{match[1]}0" if len(match[1]) == 3 else f".{match[1]}", joined)
    return list(map(str.strip, joined.split("\0")))


def _series(
    values: Sequence[Any], verdict: Typed | Doubt | None, line_break: str, *, raw: bool, is_verbatim: bool
) -> "pd.Series[Any]":
    if not isinstance(verdict, Typed):
        kinds = set(map(type, values)) - {str, type(None)}
        if kinds - _KINDS.keys() or (raw and kinds):
            return pd.Series([None if value == "" else value for value in values])
        if kinds:
            values = [None if value is None else str(value) for value in values]
        missing: set[str] = set()
        if not raw:
            missing = {""} if is_verbatim or "+" in values else {"", *_DASHES}  # Beside a plus, a dash is a value.
        if None not in values and missing.isdisjoint(values) and "\n" not in "".join(values):
            return pd.Series(values)
        return pd.Series(
            [None if value is None or value in missing else value.replace("\n", line_break) for value in values]
        )
    return pd.Series(verdict.values)


def _typed_series(verdict: Typed) -> "pd.Series[Any]":
    gaps = None in verdict.values
    if verdict.kind == "date":
        zoned = next(each for each in verdict.values if each).tzinfo is not None
        return pd.Series(verdict.values, dtype="datetime64[us, UTC]" if zoned else "datetime64[us]")
    dtypes = {"integer": "Int64" if gaps else "int64", "float": "float64", "boolean": "boolean" if gaps else "bool"}
    series: pd.Series[Any] = pd.Series(verdict.values, dtype=dtypes[verdict.kind])
    return series
