"""Looking through a long audit log while other kernels add to it, or its files are replaced."""

import contextlib
import json
import threading
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from browserlab.errors import StorageError
from browserlab.guard import chain
from browserlab.guard.day_files import day_files

# The hashes hold every short run of digits.
_UNSEARCHED = ("version", "prev", "hash", "torn")


class Entry(NamedTuple):
    """A record as its line, which is smaller than a dict, and what it is searched by."""

    line: bytes
    actor: object
    outcome: object
    values: str

    @property
    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = json.loads(self.line)
        return record

    @property
    def key(self) -> str:
        return str(hash(self.line))


@dataclass
class DayFile:
    stamp: tuple[int, ...] = ()
    length: int = 0
    """Of the whole lines that have been read, as is the checksum."""
    checksum: int = 0
    entries: list[Entry] = field(default_factory=list)
    unfinished: list[Entry] = field(default_factory=list)
    """The record on a last line that has no newline yet, if it is one."""


class LogReader:
    def __init__(self, folder: Path) -> None:
        self.changes = 0
        self.rewrites = 0
        """The changes that did more than add lines."""
        self._folder = folder
        self._files: dict[Path, DayFile] = {}
        self._entries: list[Entry] = []
        self._mutex = threading.Lock()

    @property
    def count(self) -> int:
        return len(self._entries)

    def catch_up(self) -> None:
        with self._mutex:
            try:
                files = self._read_files()
            except OSError as error:
                reason = f"the audit log in {self._folder} cannot be read ({error.strerror}). Check its permissions."
                raise StorageError(reason) from error
            if self._files.keys() - files.keys():
                self.rewrites += 1
            if _stamps(files) != _stamps(self._files):
                self._entries = [each for file in files.values() for each in file.entries + file.unfinished]
                self.changes += 1
            self._files = files

    def matching(self, fields: dict[str, str], text: str) -> list[Entry]:
        """The records that have that actor and outcome, and all of those words in their values, oldest first."""
        entries = self._entries
        for name, value in fields.items():
            entries = [each for each in entries if getattr(each, name) == value]
        for word in text.casefold().split():
            entries = [each for each in entries if word in each.values]
        return entries

    def find(self, key: str) -> Entry | None:
        return next((each for each in reversed(self._entries) if each.key == key), None)

    def _read_files(self) -> dict[Path, DayFile]:
        files = {}
        for path in day_files(self._folder):
            with contextlib.suppress(FileNotFoundError):  # It was removed since it was listed.
                files[path] = self._read(path, self._files.get(path, DayFile()))
        return files

    def _read(self, path: Path, known: DayFile) -> DayFile:
        status = path.stat()
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if stamp == known.stamp:
            return known
        data = path.read_bytes()
        # A file that is no shorter may still be another, so what was read of it is compared.
        if len(data) < known.length or zlib.crc32(memoryview(data)[: known.length]) != known.checksum:
            known = DayFile()
            self.rewrites += 1
        length = data.rfind(b"\n") + 1
        added = data[known.length : length]
        entries = known.entries + _entries_in(added)
        return DayFile(stamp, length, zlib.crc32(added, known.checksum), entries, _entries_in(data[length:]))


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """The plain values in nested JSON, each with its path, such as "fields.Name" or "files[0]"."""
    waiting = [(path, value)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{path}.{name}" if path else name, each) for name, each in reversed(value.items())]
        elif isinstance(value, list):
            waiting += reversed([(f"{path}[{position}]", each) for position, each in enumerate(value)])
        elif value is not None:
            yield path, value


def _stamps(files: dict[Path, DayFile]) -> dict[Path, tuple[int, ...]]:
    return {path: file.stamp for path, file in files.items()}


def _entries_in(data: bytes) -> list[Entry]:
    """A torn or damaged line is no record, and is left to `verify`."""
    return [_entry(line, record) for line in data.split(b"\n") if (record := chain.parse(line))]


def _entry(line: bytes, record: dict[str, Any]) -> Entry:
    values = [str(each) for _, each in leaves(record.pop("arguments", None))]
    values += [str(each) for name, each in record.items() if each is not None and name not in _UNSEARCHED]
    return Entry(line, record.get("actor"), record.get("outcome"), "\n".join(values).casefold())
