"""Runs a query: filter, group, sort, pick the columns, and keep the first rows."""

import math
import re

import pandas as pd

from browserlab.agent.queries import columns
from browserlab.agent.queries.aggregates import aggregated
from browserlab.agent.queries.columns import Column
from browserlab.agent.queries.conditions import filtered
from browserlab.agent.queries.spec import Query
from browserlab.errors import InvalidArgumentError
from browserlab.extract.batches import is_total_label
from browserlab.loop import warn

_DIRECTION = re.compile(r"(?P<minus>-)?(?P<name>.+?)(?: +(?P<word>asc|desc)(?:ending)?)?", re.I | re.S)


def run_query(table: pd.DataFrame, query: Query) -> tuple[pd.DataFrame, int]:
    """The result, and how many rows met the conditions."""
    if query.period and not query.group_by:
        raise InvalidArgumentError("period needs a column of dates in group_by. Name one, or leave period out.")
    frame = columns.flattened(columns.masked(table))
    is_summary = bool(query.group_by or query.aggregate)
    if is_summary or query.sort:
        frame = _without_total(frame)
    result = matched = filtered(frame, query)
    if is_summary:
        _warn_of_totals(matched)
        result = aggregated(matched, query)
    result = _sorted(result, query)
    if query.columns:
        result = result[list(dict.fromkeys(columns.column_named(result, name).name for name in query.columns))]
    if query.limit is not None and query.limit < len(result):
        warn(f"These are the first {query.limit:,} of {len(result):,} rows.")
        result = result.head(query.limit)
    result = result.reset_index(drop=True)
    result.attrs = {key: table.attrs[key] for key in ("url", "time") if key in table.attrs}
    result.attrs["units"] = _units(table, result)
    return result, len(matched)


def _units(table: pd.DataFrame, result: pd.DataFrame) -> dict[str, str]:
    units: dict[str, str] = {}
    for column, unit in table.attrs.get("units", {}).items():
        name = columns.flat_name(column)
        derived = [f"{function}({name})" for function in ("sum", "mean", "median", "min", "max")]
        units |= {each: unit for each in (name, *derived) if each in result.columns}
    return units


def _total_labels(frame: pd.DataFrame) -> Column:
    """Of the rows whose first text is a word such as "Total"."""
    labels = pd.Series(pd.NA, index=frame.index, dtype="string")
    for _, column in frame.items():
        if columns.kind_of(column) == "text":
            labels = labels.fillna(column)
    return labels[labels.isin([each for each in labels.dropna().unique() if is_total_label(each)])]


def _without_total(frame: pd.DataFrame) -> pd.DataFrame:
    """The label is not enough, since a firm may be named Total. The row must also be the sum of the others."""
    labels = _total_labels(frame.tail(1))
    if len(frame) < 3 or labels.empty:
        return frame
    numbers = [column.astype(float) for _, column in frame.items() if columns.kind_of(column) == "number"]
    if not any(each.iloc[-1] and math.isclose(each.iloc[-1], each.iloc[:-1].sum()) for each in numbers):
        return frame
    warn(f"The last row, {labels.iloc[0]!r}, is the sum of the others, and was left out.")
    return frame.iloc[:-1]


def _warn_of_totals(frame: pd.DataFrame) -> None:
    labels = _total_labels(frame)
    if 0 < len(labels) < len(frame):
        warn(
            f"Rows named {columns.listed_values(labels.unique().tolist())} ({len(labels):,}) are included. "
            "If they sum up other rows, leave them out with a condition in where."
        )


def _sorted(frame: pd.DataFrame, query: Query) -> pd.DataFrame:
    """Empty cells come last in either direction, and equal rows keep their order."""
    for wanted in reversed(query.sort):
        parts = None if columns.names_matching(frame, wanted) else _DIRECTION.fullmatch(wanted)
        is_descending = parts is not None and bool(parts["minus"] or (parts["word"] or "").lower() == "desc")
        key = _sort_key(columns.column_named(frame, parts["name"] if parts else wanted), query.locale)
        frame = frame.loc[key.sort_values(ascending=not is_descending, kind="stable").index]
    return frame


def _sort_key(column: Column, locale: str | None) -> Column:
    column = columns.retyped(column, locale)
    if columns.kind_of(column) != "text":
        return column
    text = columns.folded_text(column)
    if text.str.contains("[0-9]").any():
        warn(f"{column.name!r} is text, so it is sorted as text, not as amounts or dates.")
    # "Item 2" comes before "Item 10".
    return text.map(lambda each: re.sub(r"\d+", lambda digits: digits[0].zfill(20), each), na_action="ignore")
