"""Where the files that are not Python live."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def folder(name: Literal["widgets", "extension", "notebooks"]) -> Path:
    """A folder that a wheel holds inside the package, and a checkout beside it."""
    installed = _PACKAGE / "_assets" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name
