"""Browsers that cannot see all of our files: snaps and flatpaks.

They have a /tmp of their own and cannot read hidden folders, so what we share with one goes into the folder that its
package may always use.
"""

import hashlib
import re
from pathlib import Path

_SNAP_COMMAND = re.compile(r"/snap/bin/([\w-]+)")
_FLATPAK_COMMAND = re.compile(r"flatpak run\b.*? ([A-Za-z][\w-]*(?:\.[\w-]+){2,})")
_LAUNCHER_BYTES = 8192


def package_folder(executable: Path) -> Path | None:
    """The own folder of the snap or flatpak that a command starts, or None if it starts neither."""
    # Ubuntu's chromium-browser is a script that starts the snap, and a flatpak's command is a script too.
    for text in (executable.as_posix(), _link_target(executable), _script_text(executable)):
        if snap := _SNAP_COMMAND.search(text):
            return snap_folder(snap[1])
        if flatpak := _FLATPAK_COMMAND.search(text):
            return Path.home() / ".var/app" / flatpak[1]
    return None


def snap_folder(name: str) -> Path:
    return Path.home() / "snap" / name / "common"


def reachable_home(home: Path, package: Path | None) -> Path:
    """Where a browser keeps the named profiles of a state folder: there, unless its package cannot read it."""
    if package is None or home.is_relative_to(package) or _is_visible_in_users_home(home):
        return home
    digest = hashlib.sha256(bytes(home.resolve())).hexdigest()[:12]
    return package / f"browserlab-{digest}"


def _is_visible_in_users_home(folder: Path) -> bool:
    if not folder.is_relative_to(Path.home()):
        return False
    return not str(folder.relative_to(Path.home())).startswith(".")


def _link_target(executable: Path) -> str:
    """One step only, since every snap's command is itself a link to the `snap` program."""
    return executable.readlink().as_posix() if executable.is_symlink() else ""


def _script_text(executable: Path) -> str:
    try:
        with executable.open("rb") as file:
            start = file.read(_LAUNCHER_BYTES)
    except OSError:  # A program may be runnable without being readable.
        return ""
    return start.decode(errors="replace") if start.startswith(b"#!") else ""
