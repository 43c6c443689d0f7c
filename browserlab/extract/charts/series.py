"""Joins a chart's series on their x values."""

import collections
import datetime as dt
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from browserlab.cdp.session import Json
from browserlab.extract.batches import Batch
from browserlab.extract.layout import unique

_LARGEST_EXACT_INTEGER = 2**53


class _Place(NamedTuple):
    """A row. The second point that a series has at one x gets a row of its own."""

    x: Hashable
    repeat: int


def joined_series(content: Json) -> Batch:
    """`content` is what an adapter read. It has no rows if no series has a value."""
    series = content["series"]
    names = _column_names(content)
    axis = next((each["axis"] for each in series if each["x"]), None)
    points = [_points(each, axis) for each in series]
    xs = dict(zip(_places(content["categories"], axis), content["categories"], strict=True))
    if axis != "category":
        xs = {}
    listed = list(xs)
    for each in series:
        xs |= zip(_places(each["x"], axis), each["x"], strict=True)
    rows = [
        (_x_value(xs[place], axis), *(_number(each.get(place)) for each in points))
        for place in _in_order(list(xs), listed, points, axis)
        if place.x is not None or any(each.get(place) is not None for each in points)
    ]
    has_values = any(value is not None for each in points for value in each.values())
    batch = Batch(list(names), list(rows) if has_values else [])
    if any(isinstance(row[0], str) for row in rows):
        batch.verbatim = {names[0]}
    if hidden := [name for name, each in zip(names[1:], series, strict=True) if each["isHidden"]]:
        batch.attrs["hidden"] = hidden
    return batch


def _points(series: Json, axis: str | None) -> dict[_Place, Any]:
    return dict(zip(_places(series["x"], axis), series["y"], strict=True))


def _places(xs: Iterable[Any], axis: str | None) -> list[_Place]:
    """Libraries take the categories 2021 and "2021" for the same."""
    seen: collections.Counter[Hashable] = collections.Counter()
    places = []
    for x in xs:
        key = str(x) if axis == "category" and x is not None else x
        places.append(_Place(key, seen[key]))
        seen[key] += 1
    return places


def _in_order(
    places: list[_Place], listed: list[_Place], points: list[dict[_Place, Any]], axis: str | None
) -> list[_Place]:
    """Categories are as on the axis. Numbers and times are as given, unless the series have different ones."""
    if axis == "category":
        ranks = {place: rank for rank, place in enumerate(listed)}
        return sorted(places, key=lambda place: ranks.get(place, ranks.get(_Place(place.x, 0), len(ranks))))
    if all(len(each) in (0, len(places)) for each in points):
        return places
    return sorted(places, key=lambda place: (place.x is None, place.x))


def _x_value(x: Any, axis: str | None) -> Any:
    if axis == "time" and x is not None:
        return dt.datetime.fromisoformat(x)
    return _number(x)


def _number(value: Any) -> Any:
    """JSON writes 1e20 as a whole number."""
    return float(value) if isinstance(value, int) and abs(value) > _LARGEST_EXACT_INTEGER else value


def _column_names(content: Json) -> list[str]:
    """The series keep their names before the x column does."""
    unnamed = content["yTitle"].strip() or "value"
    wanted = [each["name"].strip() or unnamed for each in content["series"]] + [content["xTitle"].strip() or "x"]
    *series, x = unique(wanted)
    return [x, *series]
