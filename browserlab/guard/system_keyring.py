"""The system's keyring: finding it from a bare environment, and never waiting for it for long."""

import concurrent.futures
import os
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote, unquote

from browserlab.errors import StorageError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

WAIT_SECONDS = 5.0
NO_ANSWER = "the system's keyring does not answer, so it may be waiting to be unlocked. Unlock it, and try again."

_BUS_VARIABLE = "DBUS_SESSION_BUS_ADDRESS"


def find_keyring(last_bus: str | None) -> "KeyringBackend | None":
    """`last_bus` is what `bus_socket` was when a secret was last kept."""
    if sys.platform == "linux" and not os.environ.get(_BUS_VARIABLE):
        # MCP clients and cron pass on hardly any variables, and keyring looks for the bus in no other way.
        runtime_folder = os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
        for path in (last_bus, f"{runtime_folder}/bus"):
            if path and _is_own_live_socket(path):
                os.environ[_BUS_VARIABLE] = f"unix:path={quote(path)}"
                break

    import keyring

    chosen = keyring.get_keyring()
    # Those that write plain files, or nothing, rank themselves below 1.
    return next((each for each in getattr(chosen, "backends", [chosen]) if each.priority >= 1), None)


def bus_socket() -> str | None:
    """The path of the session bus that this process uses, if it has one."""
    address = os.environ.get(_BUS_VARIABLE, "")
    return unquote(address.removeprefix("unix:path=").partition(",")[0]) if address.startswith("unix:path=") else None


def start(work: Callable[[], T]) -> concurrent.futures.Future[T]:
    """On a daemon thread, since a prompt to unlock the keyring may stay open for ever."""
    future: concurrent.futures.Future[T] = concurrent.futures.Future()

    def run() -> None:
        try:
            future.set_result(work())
        except StorageError as error:
            future.set_exception(error)
        except Exception as error:  # noqa: BLE001 - each backend has errors of its own.
            future.set_exception(StorageError(f"the system's keyring refused ({error}). Unlock it, and try again."))

    threading.Thread(target=run, name="browserlab-keyring", daemon=True).start()
    return future


def ask(work: Callable[[], T]) -> T:
    try:
        return start(work).result(WAIT_SECONDS)
    except TimeoutError:
        raise StorageError(NO_ANSWER) from None


def _is_own_live_socket(path: str) -> bool:
    """Another user could have made a socket under the name of a bus that has ended."""
    if sys.platform != "linux":
        return False
    try:
        if Path(path).stat().st_uid != os.getuid():
            return False
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(1)
            probe.connect(path)
    except OSError:
        return False
    return True
