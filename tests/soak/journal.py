"""A file of JSON lines, by which the kernel tells what it does while its cell is busy."""

import json
import os
import time
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


class Writer:
    def __init__(self, folder: Path) -> None:
        self._descriptor = os.open(folder / "journal", os.O_WRONLY | os.O_APPEND)

    def add(self, kind: str, **facts: object) -> None:
        # One system call, so that Interrupt cannot cut a line.
        os.write(self._descriptor, f"{json.dumps({'kind': kind, 'time': time.time()} | facts)}\n".encode())


class Reader:
    def __init__(self, folder: Path) -> None:
        self.entries: list[Entry] = []
        self._path, self._offset = folder / "journal", 0
        self._path.touch()

    def catch_up(self) -> None:
        with self._path.open("rb") as file:
            file.seek(self._offset)
            lines = [line for line in file if line.endswith(b"\n")]
        self._offset += sum(map(len, lines))
        self.entries += map(json.loads, lines)

    def of(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry["kind"] in kinds]
