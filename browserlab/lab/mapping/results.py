"""The visits of a map or a crawl as one DataFrame."""

import collections
import datetime as dt
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from browserlab.lab.mapping.visits import Visit

_NULLABLE = {"int64": "Int64", "int32": "Int32", "uint64": "UInt64", "bool": "boolean"}
_PAGES_IN_A_CHUNK = 100


@dataclass(eq=False)
class _Group:
    """The rows of pages whose columns and types are alike. A frame for each page would take far more memory."""

    names: list[Hashable]
    """Those of empty columns too."""
    length: int = 0
    frames: list[pd.DataFrame] = field(default_factory=list)
    chunks: int = 0
    """How many of the first frames hold many pages."""

    def add(self, frame: pd.DataFrame) -> range:
        self.frames.append(frame)
        self.length += len(frame)
        if len(self.frames) == self.chunks + _PAGES_IN_A_CHUNK:
            self.frames = [*self.frames[: self.chunks], _joined(self.frames[self.chunks :])]
            self.chunks += 1
        return range(self.length - len(frame), self.length)


class _Page(NamedTuple):
    group: _Group
    rows: range
    error: str | None


class Results:
    def __init__(self) -> None:
        self._groups: dict[Hashable, _Group] = {}
        self._pages: dict[str, _Page] = {}

    def __contains__(self, url: str) -> bool:
        return url in self._pages

    def __len__(self) -> int:
        return len(self._pages)

    def add(self, url: str, visit: Visit) -> None:
        rows = pd.DataFrame(index=[0]) if visit.rows is None else visit.rows
        filled = rows.dropna(axis="columns", how="all")  # A column with no value says nothing of its type.
        filled.attrs = {}
        shape = tuple(rows.columns), tuple(filled.dtypes.items())
        group = self._groups.setdefault(shape, _Group(list(rows.columns)))
        self._pages[url] = _Page(group, group.add(filled), visit.error)

    def to_frame(self, urls: Sequence[tuple[str, str]], began: dt.datetime) -> tuple[pd.DataFrame, list[str]]:
        """The frame, and what to warn of. `urls` has each as it was given and as it was visited."""
        done = [(given, self._pages[url]) for given, url in urls if url in self._pages]
        frames = {group: _joined(group.frames) for group in dict.fromkeys(page.group for _, page in done)}
        names = list(dict.fromkeys(name for group in frames for name in group.names))
        whole, mixed = _with_common_types(list(frames.values()))
        starts, length = {}, 0
        for group, frame in frames.items():
            starts[group], length = length, length + len(frame)
        order = [starts[page.group] + row for _, page in done for row in page.rows]
        whole = whole.take(order).reset_index(drop=True).reindex(columns=names)
        whole = whole.rename(columns={name: _free_name(name, names) for name in ("url", "error")})
        whole.insert(0, "url", [given for given, page in done for _ in page.rows])
        whole["error"] = [page.error for _, page in done for _ in page.rows]
        whole.attrs = {"time": began.isoformat(timespec="seconds"), "pages": len(done)}
        remedy = "Pass locale= or raw=True in the function."
        warnings = [f"Column {name!r} has values of different types on different pages. {remedy}" for name in mixed]
        if failed := [page.error for _, page in done if page.error]:
            warnings.append(f"{len(failed)} of {len(done)} pages failed; see the error column. The first: {failed[0]}")
        return whole, warnings


def _joined(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([pd.DataFrame(), *filter(len, frames)], ignore_index=True)


def _with_common_types(frames: Sequence[pd.DataFrame]) -> tuple[pd.DataFrame, list[Hashable]]:
    """The frames as one, and the names of the columns whose types do not agree."""
    kinds: dict[Hashable, set[str]] = collections.defaultdict(set)
    for frame in frames:
        for name, dtype in frame.dtypes.items():
            kinds[name].add({"i": "n", "u": "n", "f": "n", "U": "O"}.get(dtype.kind, dtype.kind))
    with_gaps = {name for name in kinds if any(name not in frame and len(frame) for frame in frames)}
    nullable = [
        frame.astype(
            {name: _NULLABLE.get(str(dtype), dtype) for name, dtype in frame.dtypes.items() if name in with_gaps}
        )
        for frame in frames
    ]
    return _joined(nullable), [name for name, each in kinds.items() if len(each) > 1]


def _free_name(name: str, taken: Sequence[Hashable]) -> str:
    """A new name for a column of the function's that is named like one of the map's own."""
    name = f"result_{name}"
    while name in taken:
        name += "_"
    return name
