"""Signals, through which the core notifies listeners that it does not know."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
Unsubscribe = Callable[[], object]

log = logging.getLogger("browserlab")


class Signal(Generic[T]):
    """Calls its listeners in the order they came, on the core's loop. A listener must not block."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def connect(self, listener: Callable[[T], object]) -> Unsubscribe:
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def emit(self, value: T) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(value)
            except Exception:
                log.exception("A listener failed")
