"""Profile folders: who holds one, and the removal of temporary ones.

Each has the browser's files in `data`, a `lock` that the system frees when its holder dies, and `holder.json`.
Uploads and downloads of a confined browser pass through `transfers`.
"""

import asyncio
import contextlib
import json
import os
import re
import shutil
import sys
import tempfile
import time
import unicodedata
from pathlib import Path
from typing import Any, Self

import psutil
from filelock import FileLock, Timeout

from browserlab.errors import InvalidArgumentError, ProfileInUseError, StorageError

_FORMAT = 1
_TEMPORARY = "browserlab-profile-"
_POLL = 0.02
_ORPHAN_GRACE = 5.0
_PREFERENCES = {
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "translate": {"enabled": False},
    # Unless it means to restore the session, the browser drops session cookies whenever its last window closes.
    "session": {"restore_on_startup": 1},
}


class Profile:
    """A folder that this process holds until `release`."""

    def __init__(self, folder: Path, *, temporary: bool) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.transfers = folder / "transfers"
        self._temporary = temporary
        self._lock = FileLock(folder / "lock", thread_local=False, blocking=False)

    @classmethod
    def temporary(cls, parent: Path | None = None) -> Self:
        """A new one in `parent`, or else in the system's temporary folder."""
        try:
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            profile = cls(Path(tempfile.mkdtemp(prefix=_TEMPORARY, dir=parent)), temporary=True)
            profile._lock.acquire()
            profile._prepare()
        except OSError as error:
            raise StorageError(
                f"no temporary profile can be made ({error}). Free some space, or set TMPDIR to a writable folder."
            ) from None
        return profile

    @classmethod
    async def named(cls, home: Path, brand: str, name: str) -> Self:
        folder = profile_folder(home, brand, name)
        try:
            for each in (home, folder.parent.parent, folder.parent, folder):
                each.mkdir(mode=0o700, parents=True, exist_ok=True)
            profile = cls(folder, temporary=False)
            profile._lock.acquire()
            try:
                await profile.take_over()
            except BaseException:
                profile.release()
                raise
        except Timeout:
            raise ProfileInUseError(
                f'the profile "{name}" is in use by {_describe(_holder(folder))}. '
                "Close its Lab or shut that kernel down, or choose another profile name."
            ) from None
        except OSError as error:
            raise StorageError(
                f"the profile folder {folder} cannot be written ({error.strerror}). "
                "Correct its permissions, or choose another state folder with home= or BROWSERLAB_HOME."
            ) from None
        return profile

    def note_holder(self, browser_pid: int | None = None) -> None:
        """Record who holds the folder, for the process that finds it locked or abandoned."""
        holder = {"format": _FORMAT, "pid": os.getpid(), "notebook": os.environ.get("JPY_SESSION_NAME")}
        draft = self.folder / "holder.new"
        draft.write_text(json.dumps({**holder, "browser_pid": browser_pid}), encoding="utf-8")
        draft.replace(self.folder / "holder.json")

    def is_in_use(self) -> bool:
        """Whether a browser has taken its own lock here, as one on Linux does when it starts."""
        return (self.data / "SingletonLock").is_symlink()

    def release(self) -> None:
        """Let go, once the browser has exited. Deleting a temporary profile blocks."""
        shutil.rmtree(self.transfers, ignore_errors=True)
        if self._temporary:
            self._remove_socket_folder()
            shutil.rmtree(self.data, ignore_errors=True)
        self._lock.release()
        # What could not be deleted keeps its holder's record, so that a later sweep tries again.
        if self._temporary and not self.data.exists():
            shutil.rmtree(self.folder, ignore_errors=True)

    async def take_over(self) -> None:
        """Clear away what the folder's last browser has left."""
        if _is_newer(_holder(self.folder)):
            raise StorageError(f"the profile {self.folder} comes from a newer browserlab. Upgrade browserlab.")
        # After a kernel restart, the old browser may still be writing its cookies.
        deadline = time.monotonic() + _ORPHAN_GRACE
        while self._is_orphan_running(deadline):
            await asyncio.sleep(_POLL)
        self._remove_socket_folder()
        # The last tabs, the last port, and a lock that names another host once a container has been rebuilt.
        for sessions in self.data.glob("Default/Sessions*"):
            shutil.rmtree(sessions, ignore_errors=True)
        for leftover in ("DevToolsActivePort", "SingletonLock"):
            (self.data / leftover).unlink(missing_ok=True)
        self._prepare()

    def _prepare(self) -> None:
        self.note_holder()
        preferences = self.data / "Default" / "Preferences"
        if not preferences.exists():
            preferences.parent.mkdir(parents=True, exist_ok=True)
            preferences.write_text(json.dumps(_PREFERENCES), encoding="utf-8")

    def _is_orphan_running(self, deadline: float) -> bool:
        """Whether the browser of a dead holder still runs here. Past the deadline it is killed."""
        pid = _holder(self.folder).get("browser_pid")
        with contextlib.suppress(psutil.Error):
            # Chromium may rewrite its arguments as one string. A reused pid never names this folder.
            if isinstance(pid, int) and f"--user-data-dir={self.data}" in " ".join(psutil.Process(pid).cmdline()):
                if time.monotonic() > deadline:
                    for process in [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]:
                        with contextlib.suppress(psutil.NoSuchProcess):
                            process.kill()
                return time.monotonic() < deadline + _ORPHAN_GRACE
        return False

    def _remove_socket_folder(self) -> None:
        # A killed browser leaves this small folder in the system's temporary one.
        with contextlib.suppress(OSError):
            folder = (self.data / "SingletonSocket").readlink().parent
            for name in ("SingletonSocket", "SingletonCookie"):
                (folder / name).unlink(missing_ok=True)
            folder.rmdir()


def profile_folder(home: Path, brand: str, name: str) -> Path:
    return home.absolute() / "profiles" / brand / profile_name(name)


def profile_name(name: str) -> str:
    """The name as its folder has it, whichever way its accents were typed."""
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r'(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,64}(?<![. ])', name):
        raise InvalidArgumentError(
            f'the profile name {name[:70]!r} cannot name a folder. Use a name like "work", not a path: up to 64 '
            'characters, none of / \\ : * ? " < > |, and no dot or space at either end.'
        )
    return name


def sweep(parent: Path | None = None) -> None:
    """Delete the temporary profiles in `parent`, or the system's temporary folder, whose holder has died. It blocks."""
    # A folder gets its record only once it is locked, so one that is just being made is never taken.
    for folder in Path(parent or tempfile.gettempdir()).glob(f"{_TEMPORARY}*"):
        with contextlib.suppress(OSError):
            if folder.is_symlink() or (sys.platform != "win32" and folder.stat().st_uid != os.geteuid()):
                continue
            holder = _holder(folder)
            # Where locks belong to the process (NFS), ours would not keep us out.
            if not holder or _is_newer(holder) or holder.get("pid") == os.getpid():
                continue
            profile = Profile(folder, temporary=True)
            profile._lock.acquire()
            deadline = time.monotonic() + _ORPHAN_GRACE
            while profile._is_orphan_running(deadline):
                time.sleep(_POLL)
            profile.release()


def _holder(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "holder.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _is_newer(holder: dict[str, Any]) -> bool:
    return bool(holder.get("format", _FORMAT) != _FORMAT)


def _describe(holder: dict[str, Any]) -> str:
    process = f"process {holder['pid']}" if "pid" in holder else "another process"
    return f'the notebook "{holder["notebook"]}" ({process})' if holder.get("notebook") else process
