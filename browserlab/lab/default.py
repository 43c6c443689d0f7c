"""The kernel's one default Lab."""

import os
import threading
from typing import Unpack

from browserlab.controller.call import Call
from browserlab.controller.permission import check_access
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options
from browserlab.page.navigation import LoadState
from browserlab.settings import resolve_home
from browserlab.tab.navigation import Address
from browserlab.tab.tab import Tab

_lock = threading.RLock()
_lab: Lab | None = None
_home: str | os.PathLike[str] | None = None
_options: Options = {}


def default_lab() -> Lab:
    """The Lab that `bl.open` uses. After it is closed, a new one with the same options takes its place.

    >>> bl.default_lab().audit.to_frame()
    """
    global _lab
    with _lock:
        if _lab is None or _lab.closed:
            _lab = Lab(_home, **_options)
        return _lab


def configure(*, home: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> None:
    """Set options of the default Lab, from the next call on.

    Args:
        home: The state folder. Another one than before closes the default Lab.
        **options: Those of `bl.Lab`.

    Raises:
        SettingsError: An option is unknown or has a bad value.

    >>> bl.configure(headless=False, profile="work")
    """
    global _lab, _home
    with _lock:
        if _lab:
            check_access(_lab._state, Call("configure"))
        if home is None or (_lab and not _lab.closed and _lab.home == resolve_home(home)):
            default_lab().configure(**options)
        else:
            previous, _lab = _lab, Lab(home, **(_options | options))
            if previous:
                previous.close()
        _home = home or _home
        _options.update(options)


def open(
    url: Address = "about:blank",
    *,
    name: str = "main",
    session: str | None = None,
    browser: str = "lab",
    wait_until: LoadState | None = None,
    timeout: float | None = None,
) -> Tab:
    """Open an address in the default Lab's tab of that name, so that re-running a cell piles nothing up.

    Args:
        url: An address as you would type it, or a file's path.
        name: The tab to reuse or to make. Each session has its own names.
        session: A name. Its tabs share cookies and storage with each other, and with no other tab.
        browser: "lab", or "user", "user:chrome" or "user:edge" for your own.
        wait_until: "commit", "domcontentloaded" or "load".
        timeout: Seconds to wait, in place of the Lab's `timeout`.

    Raises:
        LaunchError: No browser could be started.
        NavigationError: The page did not load.

    >>> tab = bl.open("example.com")
    >>> docs = bl.open("docs.python.org", name="docs")
    """
    return default_lab().open(url, name=name, session=session, browser=browser, wait_until=wait_until, timeout=timeout)
