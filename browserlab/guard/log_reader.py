"""Looking through a long audit log as it grows."""

import json
from pathlib import Path
from typing import Any

from browserlab.guard import chain
from browserlab.guard.day_files import day_files

_HASHES_LENGTH = 148  # The fields "prev" and "hash" at the end of a line.


class LogReader:
    """Lines stay bytes until they are shown, so that filtering 100,000 of them is a search for text."""

    def __init__(self, folder: Path) -> None:
        self.lines: list[bytes] = []
        self._folder = folder
        self._read: dict[Path, int] = {}

    def catch_up(self) -> bool:
        """Read the lines that were added, and return whether anything has changed."""
        sizes = {path: path.stat().st_size for path in day_files(self._folder)}
        changed = any(sizes.get(path, -1) < size for path, size in self._read.items())
        if changed:
            self.lines, self._read = [], {}
        for path in [path for path, size in sizes.items() if size > self._read.get(path, 0)]:
            with path.open("rb") as file:
                start = file.seek(self._read.get(path, 0))
                *lines, unfinished = file.read().split(b"\n")
                self._read[path] = file.tell() - len(unfinished)
            self.lines += lines
            changed |= self._read[path] > start
        return changed

    def page(self, fields: dict[str, str], text: str, offset: int, size: int) -> tuple[list[dict[str, Any]], int]:
        """Some of the records that have those fields and all of those words, newest first, and how many there are."""
        lines = self.lines
        for name, value in fields.items():
            wanted = json.dumps({name: value}, separators=(",", ":"))[1:-1].encode()
            # A record's own actor comes before its arguments, and its outcome after them.
            find = bytes.rfind if name == "outcome" else bytes.find
            key = wanted[: len(name) + 3]
            lines = [line for line in lines if wanted in line and line.startswith(wanted, find(line, key))]
        for word in text.split():
            spellings = {json.dumps(each)[1:-1].encode().lower() for each in (word, word.lower(), word.capitalize())}
            first, *others = spellings
            # Not in the hashes at its end, which hold every short run of digits.
            lines = [
                line
                for line in lines
                if first in (low := line[:-_HASHES_LENGTH].lower()) or (others and any(each in low for each in others))
            ]
        shown = lines[max(0, len(lines) - offset - size) : max(0, len(lines) - offset)]
        return [record for line in reversed(shown) if (record := chain.parse(line))], len(lines)
