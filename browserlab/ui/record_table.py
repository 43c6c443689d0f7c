"""The messages for widgets/record-table.js: a page of a log's rows, and the details of one."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from browserlab.cdp.session import Json

T = TypeVar("T")

PAGE = 50


class Moment(NamedTuple):
    """A time, which a view writes in its reader's time zone."""

    seconds: float


def page(found: Sequence[T], offset: int, total: int, row_of: Callable[[T], Json]) -> Json:
    """Newest first. An offset past the end, as after the log has shrunk, gives the last page."""
    last_offset = max(0, len(found) - 1) // PAGE * PAGE
    offset = max(0, min(offset, last_offset))
    end = len(found) - offset
    rows = [row_of(each) for each in reversed(found[max(0, end - PAGE) : end])]
    return {"type": "rows", "rows": rows, "offset": offset, "size": PAGE, "count": len(found), "total": total}


def row(key: str, cells: Iterable[object], tone: str) -> Json:
    """`tone` is "bad", "warn" or empty."""
    return {"key": key, "cells": [_shown(each) for each in cells], "tone": tone}


def detail(key: str, content: Json | None) -> Json:
    """`content` has a title, and sections by heading: each is a text, or facts by name. None says that it has gone."""
    if content is None:
        return {"type": "detail", "key": key, "title": "This row is no longer in the log.", "sections": []}
    sections = [_section(heading, each) for heading, each in content["sections"].items() if each]
    return {"type": "detail", "key": key, "title": _shown(content["title"]), "sections": sections}


def moment(iso_time: object) -> object:
    with contextlib.suppress(ValueError):
        return Moment(datetime.fromisoformat(str(iso_time)).timestamp())
    return iso_time


def span(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _section(heading: str, content: str | Mapping[str, object]) -> Json:
    if isinstance(content, str):
        return {"heading": heading, "text": _shown(content)}
    facts = [[_shown(name), _shown(value)] for name, value in content.items() if value is not None]
    return {"heading": heading, "facts": facts}


def _shown(value: object) -> str | Json:
    if isinstance(value, Moment):
        return {"seconds": value.seconds}
    return "" if value is None else str(value).encode(errors="replace").decode()
