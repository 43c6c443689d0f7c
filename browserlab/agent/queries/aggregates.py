"""Counts, sums and the like, of all rows or of each group."""

from typing import Any

import pandas as pd

from browserlab.agent.queries import columns
from browserlab.agent.queries.columns import Column
from browserlab.agent.queries.spec import Aggregate, Query
from browserlab.errors import InvalidArgumentError
from browserlab.loop import warn

_FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_INTEGER_LIMIT = 2**63


def aggregated(frame: pd.DataFrame, query: Query) -> pd.DataFrame:
    """A row for each group. Rows with an empty key are a group too."""
    keys = _keys(frame, query)
    results = {}
    for aggregate in query.aggregate or [Aggregate(op="count")]:
        values = _values(frame, aggregate, query.locale)
        name = f"{aggregate.op}({values.name})" if aggregate.column else "count"
        if name in [key.name for key in keys]:
            name += " of rows"
        subject = values.groupby(keys, dropna=False) if keys else values
        function = "nunique" if aggregate.op == "count distinct" else aggregate.op
        # The sum of no numbers is not 0.
        result: Any = subject.sum(min_count=1) if function == "sum" else subject.agg(function)
        results[name] = _without_rounding_noise(result if keys else pd.Series([result]))
    return pd.DataFrame(results).reset_index(drop=not keys)


def _keys(frame: pd.DataFrame, query: Query) -> list[Column]:
    keys = list({key.name: key for key in (columns.column_named(frame, name) for name in query.group_by)}.values())
    if query.period is None:
        return keys
    if not any(columns.kind_of(key) == "date" for key in keys):
        keys = [_dates_or_same(key, query.locale) for key in keys]
    if len(frame) and not any(columns.kind_of(key) == "date" for key in keys):
        raise InvalidArgumentError("period needs a column of dates in group_by. Name one, or leave period out.")
    return [_periods(key, _FREQUENCIES[query.period]) if columns.kind_of(key) == "date" else key for key in keys]


def _dates_or_same(key: Column, locale: str | None) -> Column:
    typed = columns.retyped(key, locale)
    return typed if columns.kind_of(typed) == "date" else key


def _periods(dates: Column, frequency: str) -> Column:
    if dates.dt.tz:
        warn(f"The periods of {dates.name!r} are in UTC.")
    return columns.as_text(dates.dt.tz_localize(None).dt.to_period(frequency))


def _values(frame: pd.DataFrame, aggregate: Aggregate, locale: str | None) -> Column:
    if aggregate.column is None:
        return pd.Series(1, index=frame.index)
    values = columns.column_named(frame, aggregate.column)
    if aggregate.times:
        factors = [_operand(each, "times", locale) for each in (values, columns.column_named(frame, aggregate.times))]
        values = (factors[0].astype(float) * factors[1].astype(float)).rename(f"{values.name} * {factors[1].name}")
    elif not aggregate.op.startswith("count"):
        values = _operand(values, aggregate.op, locale)
    if empty := values.isna().sum():
        warn(f"Rows with no {values.name!r} ({empty:,} of {len(values):,}) are left out of its {aggregate.op}.")
    may_overflow = pd.api.types.is_integer_dtype(values) and values.astype(float).abs().sum() >= _INTEGER_LIMIT
    return values.astype(float) if aggregate.op == "sum" and may_overflow else values


def _operand(column: Column, op: str, locale: str | None) -> Column:
    column = columns.retyped(column, locale)
    kind = columns.kind_of(column)
    if kind == "text":
        raise columns.refusal_of_text(column, op, locale)
    if kind == "date" and op in ("sum", "times"):
        raise InvalidArgumentError(f"{op} needs numbers, and {column.name!r} holds dates. Use min, max or count.")
    return column


def _without_rounding_noise(results: Column) -> Column:
    """0.1 and 0.2 make 0.3."""
    if not pd.api.types.is_float_dtype(results):
        return results
    return results.astype(float).map(lambda each: float(f"{each:.15g}"))
