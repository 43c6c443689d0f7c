"""Loads `hid` and libhidapi. What it does for Windows and macOS comes from reading their documentation."""

import ctypes
import importlib
import os
import platform
from pathlib import Path
from typing import Any

from browserlab.errors import DeviceError

_INSTALL = {
    "Darwin": "Run `brew install hidapi`.",
    "Windows": "Put hidapi.dll, from the hidapi project's releases, in a folder on PATH.",
    "Linux": "Run `sudo apt install libhidapi-hidraw0` or `sudo dnf install hidapi`.",
}


def library() -> Any:
    try:
        hid = _import_hid()
    except ImportError:
        remedy = _INSTALL.get(platform.system(), _INSTALL["Linux"])
        raise DeviceError(
            f"the library libhidapi is not installed, and only real HID devices need it. {remedy}", "library"
        ) from None
    if platform.system() == "Darwin" and hid.version >= (0, 12):
        # Otherwise it seizes each device that it opens, and a mouse freezes. Importing `hid` resets this.
        hid.hidapi.hid_darwin_set_open_exclusive(0)
    return hid


def _import_hid() -> Any:
    try:
        return importlib.import_module("hid")
    except ImportError:
        path = next((each for each in _unsearched_paths() if each.is_file()), None)
        if path is None:
            raise
    # `hid` takes no path. It asks this loader for bare names while it is imported.
    loader = ctypes.cdll
    ctypes.cdll = _LoaderOf(path)
    try:
        return importlib.import_module("hid")
    finally:
        ctypes.cdll = loader


class _LoaderOf(ctypes.LibraryLoader):  # type: ignore[type-arg]
    """Loads libhidapi from one path, under whichever name it is asked for."""

    def __init__(self, path: Path) -> None:
        super().__init__(ctypes.CDLL)
        self._path = path

    def LoadLibrary(self, name: str) -> Any:
        return super().LoadLibrary(str(self._path) if "hidapi" in name else name)


def _unsearched_paths() -> list[Path]:
    """Where libhidapi is installed, but ctypes does not look."""
    if platform.system() == "Windows":
        folders = [Path(each) for each in os.get_exec_path()]
        return [each / name for each in folders if each.is_absolute() for name in ("hidapi.dll", "libhidapi-0.dll")]
    if platform.system() == "Darwin":
        prefixes = [os.environ.get("HOMEBREW_PREFIX"), "/opt/homebrew", "/usr/local"]
        return [Path(each, "lib", "libhidapi.dylib") for each in prefixes if each]
    return []
