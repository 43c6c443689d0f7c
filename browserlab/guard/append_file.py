"""A file held open for appending and locking. filelock reopens its file each time, too slow for every call."""

import os
import sys
import time
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    _BINARY = os.O_BINARY

    def _lock(descriptor: int, held: bool) -> None:
        os.lseek(descriptor, 0, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    _BINARY = 0

    def _lock(descriptor: int, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)


class AppendFile:
    """A file that only its owner can read, held open for appending."""

    def __init__(self, path: Path) -> None:
        self.path, self._name = path, os.fspath(path)
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | _BINARY, 0o600)
        self._descriptor, self._inode, self._process = descriptor, os.fstat(descriptor).st_ino, os.getpid()

    @property
    def is_inherited(self) -> bool:
        return self._process != os.getpid()

    def size(self) -> int | None:
        """Its size; None once it is deleted or replaced, or in a forked child, which shares its parent's locks."""
        try:
            status = os.stat(self._name)  # noqa: PTH116 - pathlib doubles its cost.
        except FileNotFoundError:
            return None
        return status.st_size if status.st_ino == self._inode and not self.is_inherited else None

    def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._descriptor, data) :]

    def truncate(self, size: int) -> None:
        os.ftruncate(self._descriptor, size)

    def lock(self, deadline: float) -> None:
        """Take the lock by `deadline` on the monotonic clock. The system frees it if its holder dies."""
        while True:
            try:
                return _lock(self._descriptor, True)
            except (BlockingIOError, PermissionError):
                if time.monotonic() > deadline:
                    raise TimeoutError from None
                time.sleep(0.0005)  # Neither system can wait for a lock with a time limit.

    def unlock(self) -> None:
        _lock(self._descriptor, False)

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, -1
        if descriptor >= 0:
            os.close(descriptor)

    def __del__(self) -> None:
        if hasattr(self, "_descriptor"):
            self.close()
