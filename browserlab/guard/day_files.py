"""The audit log on disk: one file a day, shared by every kernel that uses the state folder."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from browserlab.guard import chain
from browserlab.guard.append_file import AppendFile
from browserlab.guard.verification import Line

LOCK_TIMEOUT = 5.0


class Tail(NamedTuple):
    """The last record, and the torn lines after it."""

    link: chain.Link
    torn: list[bytes]


def day_files(folder: Path) -> list[Path]:
    """The log's files, oldest first."""
    try:
        return sorted(path for path in folder.iterdir() if path.match("????-??-??.jsonl") and path.name[0].isdigit())
    except FileNotFoundError:
        return []


def read_lines(folder: Path) -> Iterator[Line]:
    """Every line, oldest first. It needs no lock: a line that is being written reads as a torn one."""
    for path in day_files(folder):
        with path.open("rb") as file:
            for number, data in enumerate(file, 1):
                yield Line(path, number, data)
                if not data.endswith(b"\n"):
                    break


def read_tail(paths: list[Path]) -> Tail:
    """Where the chain ends. Damaged lines are passed over and never vouched for."""
    torn: list[bytes] = []
    for path in reversed(paths):
        for line in _backwards(path):
            if record := chain.parse(line):
                return Tail(chain.Link(record["seq"], record["hash"]), torn)
            if chain.is_torn(line):
                torn.insert(0, line)
    return Tail(chain.START, torn)


def _backwards(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        position, rest = file.seek(0, os.SEEK_END), b""
        while position:
            step = min(position, max(4096, len(rest)))
            position = file.seek(position - step)
            rest = file.read(step) + rest
            while (start := rest.rfind(b"\n", 0, -1) + 1) > 0:
                yield rest[start:]
                rest = rest[:start]
        if rest:
            yield rest


class Writer:
    """Appends to the chain. While nobody else has written, a record costs a lock, two stats and one write."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._mutex = threading.Lock()
        # Whoever starts a day's file adds its name to the lock file, whose size thus tells the others.
        self._lock: AppendFile | None = None
        self._day: AppendFile | None = None
        self._sizes: tuple[int, int] | None = None
        self._link = chain.START

    def append(self, fields: Mapping[str, Any] | None) -> None:
        """Write one record; with None, do all but the writing."""
        deadline = time.monotonic() + LOCK_TIMEOUT
        if not self._mutex.acquire(timeout=LOCK_TIMEOUT):
            raise TimeoutError
        try:
            lock, started = self._acquire(deadline)
            try:
                self._append(fields, lock, started)
            finally:
                lock.unlock()
        finally:
            self._mutex.release()

    def close(self) -> None:
        with self._mutex:
            for file in (self._lock, self._day):
                if file:
                    file.close()
            self._lock = self._day = self._sizes = None
            self._link = chain.START

    def _acquire(self, deadline: float) -> tuple[AppendFile, int]:
        while time.monotonic() <= deadline:
            if self._lock is None or self._lock.is_inherited:  # A forked child must not touch its parent's lock.
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock, self._day, self._sizes = AppendFile(self._folder / "lock"), None, None
            self._lock.lock(deadline)
            if (size := self._lock.size()) is not None:
                return self._lock, size
            self._lock.unlock()
            self._lock = None
        raise TimeoutError

    def _append(self, fields: Mapping[str, Any] | None, lock: AppendFile, started: int) -> None:
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        name = f"{now[:10]}.jsonl"
        day, size = self._day, self._day.size() if self._day else None
        ending, torn = b"", list[bytes]()
        if day is None or size is None or day.path.name < name or (started, size) != self._sizes:
            # Another writer has been here, or the day has changed, so the end of the chain is read again.
            is_newest = day and size is not None and day.path.name >= name and self._sizes and self._sizes[0] == started
            self._sizes = None
            tail = read_tail([day.path]) if day and is_newest else None
            if day is None or tail is None or tail.link == chain.START:
                paths = day_files(self._folder)
                tail = read_tail(paths)
                # If the clock went back over midnight, the newest file goes on.
                path = max([*paths[-1:], self._folder / name])
                if path not in paths:
                    lock.write(f"{path.name}\n".encode())
                day = self._day = AppendFile(path)
                started = lock.size() or 0
            size, torn = day.size() or 0, tail.torn
            # A log that has shrunk under this writer keeps a gap in its numbers, so that `verify` shows it.
            if tail.link.seq >= self._link.seq:
                self._link = tail.link
            last = next(_backwards(day.path), b"\n")
            if not last.endswith(b"\n"):
                ending = b"\n" if chain.parse(last) else chain.TORN_MARK
        if fields is not None:
            line, link = chain.seal({"time": now, **fields}, self._link, torn)
            try:
                day.write(ending + line)
            except OSError:
                day.truncate(size)  # The record is tried again, so no part of it may stay.
                raise
            self._link, self._sizes = link, (started, size + len(ending) + len(line))
