"""A map's finished pages on disk: JSON Lines, a header and then a line for each page, keyed by its URL's hash."""

import datetime as dt
import hashlib
import json
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from browserlab.errors import StorageError
from browserlab.files import FilePath, load_file, save_file

FORMAT = 1
MAX_BYTES = 2 << 30

_HEADER = {"kind": "browserlab map", "format": FORMAT}
_TAGGED: dict[str, tuple[type, Any]] = {
    "$time": (dt.datetime, pd.Timestamp),
    "$date": (dt.date, dt.date.fromisoformat),
    "$span": (dt.timedelta, pd.Timedelta),
    "$decimal": (Decimal, Decimal),
}


class Checkpoint:
    def __init__(self, path: FilePath) -> None:
        self._path = Path(path).expanduser()
        self._pages: dict[str, pd.DataFrame] = {}
        data = load_file(self._path, limit=MAX_BYTES) if self._path.exists() else b""
        if not data:
            save_file(self._path, json.dumps(_HEADER).encode(), private=True)
            return
        header, *lines = [_parsed(line) for line in data.split(b"\n")]
        if header.get("kind") != _HEADER["kind"]:
            raise StorageError(f"{self._path} is not a checkpoint of lab.map. Name a new file.")
        if header.get("format") != FORMAT:
            raise StorageError(f"{self._path} was written by a newer browserlab. Upgrade, or name a new file.")
        # A line that was cut short is a page that is visited again.
        self._pages = {line["page"]: _frame(line) for line in lines if line}

    def get(self, url: str) -> pd.DataFrame | None:
        return self._pages.get(_key(url))

    def add(self, url: str, rows: pd.DataFrame) -> None:
        columns = [[name, str(values.dtype), values.tolist()] for name, values in rows.items()]
        line = json.dumps({"page": _key(url), "rows": len(rows), "columns": columns}, default=_encoded)
        try:
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"\n{line}")
        except OSError as error:
            raise StorageError(f"{self._path} cannot be written ({error.strerror}). Make room, and resume.") from None


def _key(url: str) -> str:
    return hashlib.sha256(url.encode(errors="replace")).hexdigest()


def _encoded(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return next(({tag: str(value)} for tag, (kind, _) in _TAGGED.items() if isinstance(value, kind)), str(value))


def _decoded(value: dict[str, Any]) -> Any:
    return next((read(value[tag]) for tag, (_, read) in _TAGGED.items() if value.keys() == {tag}), value)


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line, object_hook=_decoded))
    except (ValueError, TypeError):
        return {}


def _frame(line: dict[str, Any]) -> pd.DataFrame:
    columns = {
        tuple(name) if isinstance(name, list) else name: pd.Series(values, dtype=dtype)
        for name, dtype, values in line["columns"]
    }
    return pd.DataFrame(columns, index=range(line["rows"]))
