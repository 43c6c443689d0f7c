"""The state folder: settings, the audit log and named profiles."""

import os
import tempfile
from pathlib import Path

import platformdirs

from browserlab.errors import StorageError


def locate_home(home: str | os.PathLike[str] | None) -> Path:
    """Where the state folder is, whether or not it exists."""
    chosen = home or os.environ.get("BROWSERLAB_HOME") or platformdirs.user_data_path("browserlab", appauthor=False)
    return Path(chosen).expanduser().absolute()


def resolve_home(home: str | os.PathLike[str] | None) -> Path:
    """The state folder, created and known to be writable: the argument, else BROWSERLAB_HOME, else the user's own."""
    folder = locate_home(home)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(
            f"the state folder {folder} is not writable ({cause}). "
            "Fix that, or choose another folder with home= or BROWSERLAB_HOME."
        ) from error
    return folder
