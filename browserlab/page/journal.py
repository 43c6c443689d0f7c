"""A log of a fixed size that keeps its failures and its latest entries, and counts the rest."""

import collections
import itertools
import operator
from typing import Generic, TypeVar

T = TypeVar("T")

next_serial = itertools.count(1).__next__
"""Orders the entries of every journal, and the marks between them."""

# The rest is for the latest entries, so that a page which fails all the time does not hide what else it does.
_FAILURES_SHARE = 0.75


class Journal(Generic[T]):
    def __init__(self, size: int) -> None:
        self.errors = 0
        self.dropped = 0
        self.dropped_failures = 0
        self.newest_dropped = 0
        """Every entry after this serial is still there."""
        self._size = size
        self._ordinary: collections.OrderedDict[int, T] = collections.OrderedDict()
        self._failures: dict[int, T] = {}

    def add(self, entry: T, *, is_failure: bool = False) -> int:
        """Returns its serial."""
        serial = next_serial()
        (self._failures if is_failure else self._ordinary)[serial] = entry
        self._make_room()
        return serial

    def keep_as_failure(self, serial: int, entry: T) -> None:
        """For an entry that has failed since it was added. If it was dropped meanwhile, it comes back."""
        if serial not in self._failures:
            if self._ordinary.pop(serial, None) is None:
                self.dropped -= 1
            self._failures[serial] = entry
            self._make_room()

    def since(self, serial: int = 0) -> list[tuple[int, T]]:
        entries = itertools.chain(self._ordinary.items(), self._failures.items())
        return sorted((each for each in entries if each[0] > serial), key=operator.itemgetter(0))

    def unbroken(self) -> list[tuple[int, T]]:
        """The latest entries, with none missing between them."""
        return self.since(self.newest_dropped)

    def clear(self) -> None:
        self._ordinary.clear()
        self._failures.clear()
        self.errors = self.dropped = self.dropped_failures = self.newest_dropped = 0

    def _make_room(self) -> None:
        if len(self._ordinary) + len(self._failures) <= self._size:
            return
        if len(self._failures) > self._size * _FAILURES_SHARE:
            serial = min(self._failures)
            del self._failures[serial]
            self.dropped_failures += 1
        else:
            serial, _ = self._ordinary.popitem(last=False)
        self.dropped += 1
        self.newest_dropped = max(self.newest_dropped, serial)
