"""The finished pages of a map or a crawl, as JSON Lines: a header, then each page under its URL's hash."""

import datetime as dt
import hashlib
import json
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from browserlab.errors import StorageError
from browserlab.files import FilePath, save_file
from browserlab.lab.mapping.visits import Link, Visit

FORMAT = 1
MAX_BYTES = 2 << 30

_LONGEST_HEADER = 1000
_TAGGED: dict[str, tuple[type, Any]] = {
    "$time": (dt.datetime, pd.Timestamp),
    "$date": (dt.date, dt.date.fromisoformat),
    "$span": (dt.timedelta, pd.Timedelta),
    "$decimal": (Decimal, Decimal),
}


class Checkpoint:
    """Only where each page's line begins is kept in memory."""

    def __init__(self, path: FilePath, method: str = "map") -> None:
        self._path = Path(path).expanduser()
        self._offsets: dict[str, int] = {}
        kind = f"browserlab {method}"
        if not (self._path.exists() and self._path.stat().st_size):
            save_file(self._path, json.dumps({"kind": kind, "format": FORMAT}).encode(), private=True)
            return
        with self._opened() as file:
            header = _parsed(file.readline(_LONGEST_HEADER))
            if header.get("kind") != kind:
                raise StorageError(f"{self._path} is not a checkpoint of lab.{method}. Name a new file.")
            if header.get("format") != FORMAT:
                raise StorageError(f"{self._path} was written by a newer browserlab. Upgrade, or name a new file.")
            while line := file.readline():
                # A line that was cut short is a page that is visited again.
                if page := _parsed(line).get("page"):
                    self._offsets[page] = file.tell() - len(line)

    def get(self, url: str) -> Visit | None:
        """A page that was in the file when it was opened."""
        if (offset := self._offsets.get(_key(url))) is None:
            return None
        with self._opened() as file:
            file.seek(offset)
            line = _parsed(file.readline())
        if "redirect" in line:
            return Visit(redirect=line["redirect"])
        links = [Link(*each) for each in line.get("links", ())]
        return Visit(_frame(line), links=links, fingerprints=line.get("fingerprints", ()))

    def add(self, url: str, visit: Visit) -> None:
        """Keep a visit that has rows or a redirect."""
        record: dict[str, Any] = {"page": _key(url)}
        if visit.rows is None:
            record["redirect"] = visit.redirect
        else:
            record["rows"] = len(visit.rows)
            record["columns"] = [[name, str(values.dtype), values.tolist()] for name, values in visit.rows.items()]
        if visit.links:
            record["links"] = visit.links
        if visit.fingerprints:
            record["fingerprints"] = visit.fingerprints
        line = json.dumps(record, default=_encoded)
        try:
            with self._path.open("a", encoding="ascii") as file:
                file.write(f"\n{line}")
        except OSError as error:
            raise StorageError(f"{self._path} cannot be written ({error.strerror}). Make room, and resume.") from None

    def _opened(self) -> BinaryIO:
        try:
            if self._path.stat().st_size > MAX_BYTES:
                raise StorageError(f"{self._path} passes the limit of {MAX_BYTES >> 20} MiB. Use a smaller file.")
            return self._path.open("rb")
        except OSError as error:
            raise StorageError(f"{self._path} cannot be read ({error.strerror}). Check the path.") from None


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
