"""Which rows meet a query's conditions. Numbers are compared as numbers, and dates as dates."""

import contextlib
import datetime as dt
import functools
import operator
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from browserlab.agent.queries import columns
from browserlab.agent.queries.columns import Column
from browserlab.agent.queries.spec import Condition, Query, Value
from browserlab.errors import InvalidArgumentError
from browserlab.interact.words import without_accents
from browserlab.loop import warn

_ORDERINGS: dict[str, Callable[[Any, Any], Column]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NEGATIONS = {"!=": "=", "not in": "in", "not contains": "contains", "not missing": "missing"}
_TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "starts with": str.startswith,
    "ends with": str.endswith,
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.I)
_PERIOD = re.compile(r"\d{4}(-?Q[1-4]|-(0[1-9]|1[0-2])(-\d\d)?)?")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def filtered(frame: pd.DataFrame, query: Query) -> pd.DataFrame:
    if query.where and query.match == "any":
        met = [_met(columns.column_named(frame, each.column), each, query.locale) for each in query.where]
        return frame[functools.reduce(operator.or_, met)]
    # Orderings come last, since the other conditions may take out the rows that keep a column from being numbers.
    for condition in sorted(query.where, key=lambda each: each.op in _ORDERINGS):
        column = columns.column_named(frame, condition.column)
        if len(frame):
            frame = frame[_met(column, condition, query.locale)]
    return frame


def _met(column: Column, condition: Condition, locale: str | None) -> Column:
    """An empty cell equals nothing, and so differs from everything."""
    op, is_negated = _NEGATIONS.get(condition.op, condition.op), condition.op in _NEGATIONS
    if op in _ORDERINGS:
        column = columns.retyped(column, locale)
    filled = column.dropna()
    if op == "missing":
        met = column.isna()
    else:
        met = pd.Series(False, index=column.index)
        if len(filled):
            met[filled.index] = _compared(filled, op, condition.operands, locale).astype(bool)
        if empty := len(column) - len(filled):
            fate = "meet" if is_negated else "do not meet"
            warn(f'Rows with no {column.name!r} ({empty:,}) {fate} the condition "{condition.op}".')
        if op in ("=", "in") and columns.kind_of(column) == "text" and len(filled) and not met.any():
            known = columns.listed_values(filled.unique().tolist())
            warn(f"No {column.name!r} is {columns.listed_values(condition.operands)}. It has {known}.")
    return ~met if is_negated else met


def _compared(column: Column, op: str, operands: list[Value], locale: str | None) -> Column:
    kind = columns.kind_of(column)
    if op in _TEXT_TESTS:
        words = without_accents(str(operands[0]))
        return columns.folded_text(column).map(lambda text: _TEXT_TESTS[op](text, words))
    if op in _ORDERINGS and kind == "text":
        raise columns.refusal_of_text(column, f'"{op}"', locale)
    if kind == "text":
        return columns.folded_text(column).isin([without_accents(str(each)) for each in operands])
    if kind == "date":
        return functools.reduce(operator.or_, (_compared_dates(column, op, each) for each in operands))
    values = [_boolean(column, each) if kind == "boolean" else _number(column, each) for each in operands]
    return _ORDERINGS[op](column, values[0]) if op in _ORDERINGS else column.isin(values)


def _number(column: Column, value: Value) -> int | float:
    text = str(value).strip()
    if not _NUMBER.fullmatch(text) or len(text) > 100:
        raise InvalidArgumentError(
            f"{column.name!r} holds numbers, such as {column.iloc[0]}, and {value!r:.40} is not written as one. "
            "Write it with a decimal point, and without a unit or separators."
        )
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _boolean(column: Column, value: Value) -> bool:
    if (words := str(value).strip().lower()) not in _BOOLEANS:
        raise InvalidArgumentError(f"{column.name!r} holds true or false, not {value!r:.40}. Pass one of those.")
    return _BOOLEANS[words]


def _compared_dates(column: Column, op: str, value: Value) -> Column:
    """A year, a month or a day stands for all of its time, so "<= 2026-03-31" takes in that evening."""
    first, last = _span(column, value)
    if column.dt.tz:
        if first.tzinfo is None:
            warn(f"{column.name!r} is in UTC, and so {value} was taken to be.")
            first, last = first.replace(tzinfo=dt.UTC), last.replace(tzinfo=dt.UTC)
    elif first.tzinfo:
        raise InvalidArgumentError(f"{column.name!r} has no time zone. Leave it out of {value!r:.40} too.")
    if op in _ORDERINGS:
        return _ORDERINGS[op](column, first if op in ("<", ">=") else last)
    return (column >= first) & (column <= last)


def _span(column: Column, value: Value) -> tuple[dt.datetime, dt.datetime]:
    text = str(value).strip()
    with contextlib.suppress(ValueError, OverflowError):
        if _PERIOD.fullmatch(text):
            period = pd.Period(text)
            return period.start_time.to_pydatetime(), period.end_time.to_pydatetime(warn=False)
        if ":" in text:
            moment = dt.datetime.fromisoformat(text)
            return moment, moment
    raise InvalidArgumentError(
        f"{column.name!r} holds dates, and {value!r:.40} is not written as one. "
        "Write 2026, 2026-Q1, 2026-03, 2026-03-31 or 2026-03-31T14:30."
    )
