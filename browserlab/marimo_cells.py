"""Showing things in a marimo notebook, by marimo's public interface. Only the user's code imports marimo."""

import contextvars
import sys
import threading
from typing import Any

_collected: contextvars.ContextVar[list[object]] = contextvars.ContextVar("collected")
_has_had_request = threading.Event()


def is_running() -> bool:
    """Whether this thread runs a marimo notebook's cells."""
    return "marimo" in sys.modules and bool(sys.modules["marimo"].running_in_notebook())


def is_attended() -> bool:
    """Whether a browser has asked for a cell to be run, which under `marimo export` none does.

    Only a cell's thread can find that out. Other threads get what it last found.
    """
    if is_running() and sys.modules["marimo"].app_meta().request is not None:
        _has_had_request.set()
    return _has_had_request.is_set()


def show(output: object) -> None:
    """Add to the running cell's output."""
    if (collected := _collected.get(None)) is not None:
        collected.append(output)
    else:
        sys.modules["marimo"].output.append(output)


def output_of(subject: Any) -> object:
    """What `_ipython_display_` shows, as the value that marimo wants of `_display_`."""
    collected: list[object] = []
    token = _collected.set(collected)
    try:
        subject._ipython_display_()
    finally:
        _collected.reset(token)
    return collected[0] if collected else sys.modules["marimo"].plain_text(repr(subject))
