"""A log that keeps its latest entries and counts the rest."""

import collections
import itertools
from typing import Generic, TypeVar

T = TypeVar("T")

next_serial = itertools.count(1).__next__
"""Orders the entries of every journal, and the marks between them."""


class Journal(Generic[T]):
    def __init__(self, size: int) -> None:
        self.errors = 0
        self.dropped = 0
        self._entries: collections.deque[tuple[int, T]] = collections.deque(maxlen=size)

    def add(self, entry: T) -> T | None:
        """Returns the entry that had to make room, if any."""
        oldest = None
        if len(self._entries) == self._entries.maxlen:
            _, oldest = self._entries.popleft()
            self.dropped += 1
        self._entries.append((next_serial(), entry))
        return oldest

    def since(self, serial: int = 0) -> list[tuple[int, T]]:
        return [(number, entry) for number, entry in self._entries if number > serial]

    def clear(self) -> None:
        self._entries.clear()
        self.errors = self.dropped = 0
