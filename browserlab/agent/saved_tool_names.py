"""The name of each saved workflow's tool. It never passes to another workflow, since a model may remember it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from browserlab.errors import StorageError
from browserlab.events import log
from browserlab.files import load_versioned, locked, save_versioned
from browserlab.workflows.names import digest, name_key

FORMAT = 1
_LONGEST = 60


def tool_names(home: Path, workflows: Sequence[str]) -> list[str]:
    """One for each workflow's name. Those that have been given out are on record, also for deleted workflows."""
    path, keys = home / "workflow-tools.json", [name_key(each) for each in workflows]
    try:
        given = _load(path)
        if not all(key in given for key in keys):
            with locked(path):
                given = _load(path)
                for key in keys:
                    if key not in given:
                        given[key] = _new_name(key, set(given.values()))
                save_versioned(path, FORMAT, {"tools": given})
    except StorageError as error:
        log.warning("%s", error)
        return [_name_with_digest(key) for key in keys]
    return [given[key] for key in keys]


def in_ascii(name: str) -> str:
    """Models take names in ASCII only. It is empty for a name in another script."""
    return re.sub(r"[^a-z0-9]+", "_", _without_accents(name)).strip("_")


def _load(path: Path) -> dict[str, str]:
    given = load_versioned(path, FORMAT).get("tools") if path.exists() else {}
    if not isinstance(given, dict):
        raise StorageError(f"{path} is damaged. Restore it, or move it away.")
    return given


def _new_name(key: str, taken: set[str]) -> str:
    name = f"workflow_{in_ascii(key)}"
    loses_letters = any(each.isalnum() and not each.isascii() for each in _without_accents(key))
    if loses_letters or not in_ascii(key) or len(name) > _LONGEST or name in taken:
        return _name_with_digest(key)
    return name


def _name_with_digest(key: str) -> str:
    """No other name has two underscores in a row."""
    return f"workflow_{in_ascii(key)[:36]}".rstrip("_") + f"__{digest(key, 12)}"


def _without_accents(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(each))
