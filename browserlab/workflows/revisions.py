"""Where the revisions of a saved workflow are, and moving those that version 0.1 put elsewhere."""

import contextlib
import json
from pathlib import Path
from urllib.parse import quote

from browserlab.errors import StorageError
from browserlab.files import load_file, locked
from browserlab.workflows.names import file_name, name_key
from browserlab.workflows.workflow import MAX_BYTES


def folder_of(root: Path, name: str) -> Path:
    return root / file_name(name_key(name))


def revisions_in(folder: Path) -> list[int]:
    return sorted(int(each.stem) for each in folder.glob("*.json") if each.stem.isdecimal())


def migrate(folder: Path) -> None:
    """Move each revision to the folder of the name in it. Version 0.1 cut long names, so one folder may have several.

    Files are renamed one by one and never changed, so it can be cut off and done again.
    """
    name, has_moved = None, False
    for revision in revisions_in(folder):
        path = folder / f"{revision}.json"
        name = _name_in(path) or name  # A damaged revision stays with the one before it.
        if name and folder.name == _old_folder_name(name) and folder != (target := folder_of(folder.parent, name)):
            _move(path, target)
            has_moved = True
    if has_moved:
        with contextlib.suppress(OSError):  # Something else is still in it.
            folder.rmdir()
            folder.with_name(f".{folder.name}.lock").unlink()


def _old_folder_name(name: str) -> str:
    return quote(name.casefold(), safe="", errors="replace").replace(".", "%2E")[:240]


def _name_in(path: Path) -> str | None:
    try:
        return str(json.loads(load_file(path, limit=MAX_BYTES))["name"])
    except (StorageError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _move(path: Path, target: Path) -> None:
    """It keeps its number, unless the target has come that far."""
    with locked(target):
        revision = max(int(path.stem), max(revisions_in(target), default=0) + 1)
        try:
            if path.exists():  # Or another kernel has moved it.
                target.mkdir(exist_ok=True)
                path.rename(target / f"{revision}.json")
        except OSError as error:
            raise StorageError(f"{path} cannot be moved to {target} ({error.strerror}). Check its folder.") from None
