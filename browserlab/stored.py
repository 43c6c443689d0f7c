"""The files that collect in the state folder."""

import contextlib
import datetime as dt
import shutil
from pathlib import Path

from browserlab.errors import InvalidArgumentError, StorageError
from browserlab.files import save_file

KINDS = ("screenshots", "downloads", "uploads", "annotations", "chats", "runs", "traces")
MAX_TRACES = 50


def usage(home: Path) -> list[tuple[str, int, int]]:
    """Each kind with its count and its bytes."""
    rows = []
    for kind in KINDS:
        sizes = {}
        for path in (home / kind).rglob("*"):
            with contextlib.suppress(OSError):
                if path.is_file():
                    sizes[path] = path.stat().st_size
        # An annotation's pictures count towards its bytes only.
        counted = [path for path in sizes if kind != "annotations" or path.suffix == ".json"]
        rows.append((kind, len(counted), sum(sizes.values())))
    return rows


def clear(home: Path, kinds: tuple[str, ...]) -> None:
    if not kinds or not set(kinds) <= set(KINDS):
        raise InvalidArgumentError(f"name what to clear: any of {', '.join(KINDS)}.")
    for folder in (home / kind for kind in kinds if (home / kind).exists()):
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise StorageError(f"{folder} cannot be cleared ({error.strerror}). Check its permissions.") from None


def keep_screenshot(home: Path, data: bytes, cap: int) -> Path:
    """Store one that was taken automatically. The oldest go, so that at most `cap` stay."""
    path = save_file(home / "screenshots" / f"auto-{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}.png", data, private=True)
    for old in sorted(path.parent.glob("auto-*.png"), reverse=True)[cap:]:
        old.unlink(missing_ok=True)
    return path


def trace_path(home: Path, name: str) -> Path:
    return home / "traces" / f"{name}.html"


def keep_trace(home: Path, name: str, data: bytes) -> Path:
    """Store the trace of a failure. The oldest go, so that at most `MAX_TRACES` stay."""
    path = save_file(trace_path(home, name), data, private=True)
    with contextlib.suppress(OSError):  # Another kernel may be deleting them too.
        for old in sorted(path.parent.glob("*.html"), key=lambda each: each.stat().st_mtime)[:-MAX_TRACES]:
            old.unlink()
    return path
