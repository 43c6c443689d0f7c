"""Traffic as a DataFrame. This file imports pandas, so import it only where a frame is made."""

import json
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[-=+@]")


class TrafficFrame(pd.DataFrame):
    """JSON cannot hold bytes, and Excel neither those nor a time zone, so it converts them as it writes."""

    @property
    def _constructor(self) -> type["TrafficFrame"]:
        return TrafficFrame

    def to_json(self, *args: Any, **options: Any) -> Any:
        """As pandas writes it, with bytes in hex and times in ISO 8601."""
        defaults: dict[str, Any] = {"date_format": "iso", "date_unit": "us"}
        plain = pd.DataFrame(self, copy=True)
        for name in _text_columns(plain):
            plain[name] = plain[name].map(_for_json)
        return plain.to_json(*args, **(defaults | options))

    def to_excel(self, *args: Any, **options: Any) -> None:  # type: ignore[misc]  # The stubs call it final.
        """As pandas writes it, with bytes in hex, fields in JSON, and times without their zone."""
        sheet = for_spreadsheet(self)
        for name in sheet.select_dtypes("datetimetz"):
            sheet[name] = sheet[name].dt.tz_localize(None)
        if isinstance(sheet.index, pd.DatetimeIndex):
            sheet.index = sheet.index.tz_localize(None)
        sheet.to_excel(*args, **options)


def for_spreadsheet(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy in which bytes and fields are text, and no text from a page or a device reads as a formula."""
    sheet = pd.DataFrame(frame, copy=True)
    for name in _text_columns(sheet):
        sheet[name] = sheet[name].map(_for_cell)
    return sheet


def _text_columns(frame: pd.DataFrame) -> list[Any]:
    return [name for name, dtype in frame.dtypes.items() if pd.api.types.is_string_dtype(dtype)]


def _for_json(value: Any) -> Any:
    if isinstance(value, bytes | bytearray | memoryview):
        return value.hex(" ")
    if isinstance(value, Mapping):
        return {str(name): _for_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple | set):
        return [_for_json(each) for each in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return value


def _for_cell(value: Any) -> Any:
    value = _for_json(value)
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    if not isinstance(value, str):
        return value
    text = _CONTROL_CHARACTERS.sub("", value)
    return f"'{text}" if _FORMULA.match(text) else text
