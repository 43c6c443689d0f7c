"""The visits of a map as one DataFrame."""

import collections
import datetime as dt
from collections.abc import Hashable, Mapping, Sequence

import pandas as pd

from browserlab.lab.mapping.visits import Visit

_NULLABLE = {"int64": "Int64", "int32": "Int32", "uint64": "UInt64", "bool": "boolean"}


def combine(
    urls: Sequence[tuple[str, str]], visits: Mapping[str, Visit], began: dt.datetime
) -> tuple[pd.DataFrame, list[str]]:
    """The frame, and what to warn of. `urls` has each as it was given and as it was visited."""
    done = [(given, visits[url]) for given, url in urls if url in visits]
    frames = [pd.DataFrame(index=[0]) if visit.rows is None else visit.rows for _, visit in done]
    # A column with no value says nothing of its type.
    names = list(dict.fromkeys(name for frame in frames for name in frame.columns))
    frames = [frame.dropna(axis="columns", how="all") for frame in frames]
    kinds: dict[Hashable, set[str]] = collections.defaultdict(set)
    for frame in frames:
        for name, dtype in frame.dtypes.items():
            kinds[name].add({"i": "n", "u": "n", "f": "n", "U": "O"}.get(dtype.kind, dtype.kind))
    with_gaps = {name for name in kinds if any(name not in frame and len(frame) for frame in frames)}
    frames = [
        frame.astype(
            {name: _NULLABLE.get(str(dtype), dtype) for name, dtype in frame.dtypes.items() if name in with_gaps}
        )
        for frame in frames
    ]
    whole = pd.concat([pd.DataFrame(), *filter(len, frames)], ignore_index=True).reindex(columns=names)
    whole = whole.rename(columns={name: _free_name(name, names) for name in ("url", "error")})
    repeated = [each for each, frame in zip(done, frames, strict=True) for _ in range(len(frame))]
    whole.insert(0, "url", [given for given, _ in repeated])
    whole["error"] = [visit.error for _, visit in repeated]
    whole.attrs = {"time": began.isoformat(timespec="seconds"), "pages": len(done)}
    mixed = "Column {!r} has values of different types on different pages. Pass locale= or raw=True in the function."
    warnings = [mixed.format(name) for name, each in kinds.items() if len(each) > 1]
    if failed := [visit.error for _, visit in done if visit.error]:
        warnings.append(f"{len(failed)} of {len(done)} pages failed; see the error column. The first: {failed[0]}")
    return whole, warnings


def _free_name(name: str, taken: Sequence[Hashable]) -> str:
    """A new name for a column of the function's that is named like one of the map's own."""
    name = f"result_{name}"
    while name in taken:
        name += "_"
    return name
