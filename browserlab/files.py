"""Saving what a user asks for, whole or not at all."""

import contextlib
import json
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock

from browserlab.errors import StorageError

FilePath = str | os.PathLike[str]

_LARGEST_OWN = 256 << 20
_LOCK_SECONDS = 10


def save_file(path: FilePath, data: bytes, *, private: bool = False) -> Path:
    """Write a file, making its folders. A `private` one can be read by its owner alone."""
    target = Path(path).expanduser()
    draft = target.parent / f".{secrets.token_hex(4)}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            file.write(data)
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise StorageError(f"{target} cannot be written ({error.strerror}). Choose another path.") from None
    return target


def check_writable(path: FilePath) -> None:
    """Fail now, and not after long work, if `save_file` would."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise StorageError(f"{target} is a folder. Name a file.")
    save_file(target.with_name(f".{secrets.token_hex(4)}.trial"), b"").unlink()


def load_file(path: FilePath, *, limit: int) -> bytes:
    source = Path(path).expanduser()
    try:
        if source.stat().st_size > limit:
            raise StorageError(f"{source} passes the limit of {limit >> 20} MiB. Use a smaller file.")
        return source.read_bytes()
    except OSError as error:
        raise StorageError(f"{source} cannot be read ({error.strerror}). Check the path.") from None


def save_versioned(path: Path, version: int, content: dict[str, Any]) -> None:
    """One of our own JSON files."""
    save_file(path, json.dumps({"format": version} | content, indent=1).encode(), private=True)


def load_versioned(path: Path, version: int) -> dict[str, Any]:
    try:
        content = json.loads(load_file(path, limit=_LARGEST_OWN))
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path} is damaged: it is not JSON ({error}). Restore it, or move it away.") from None
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise StorageError(f'{path} is damaged, or is not browserlab\'s: it has no "format" number. Check the path.')
    refuse_newer(path, content["format"], version)
    return content


def refuse_newer(source: object, found: int, known: int) -> None:
    if found > known:
        raise StorageError(f"{source} was written by a newer browserlab. Upgrade to use it.")


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other kernels from changing a file meanwhile."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.with_name(f".{path.name}.lock")).acquire(timeout=_LOCK_SECONDS)
    except OSError as error:
        raise StorageError(f"{path} cannot be locked ({error}). Check its folder, and other kernels.") from None
    with held:
        yield
