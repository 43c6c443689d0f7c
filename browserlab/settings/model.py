"""The settings, their defaults and their validation."""

import difflib
import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, get_args

from browserlab.errors import SettingsError
from browserlab.settings import values
from browserlab.settings.masking import SENSITIVE, masked


@dataclass(frozen=True, repr=False, kw_only=True)
class Settings:
    """The values in force for one call.

    >>> lab.settings.current().timeout
    """

    # Beside each type is the function that reads a value of it.
    # A new line here is also a variable, a key of the file and a row of the display. Secrets go in masking.py too.
    headless: Annotated[bool, values.switch] = True
    executable: Annotated[str | None, values.program] = None
    args: Annotated[tuple[str, ...], values.flags] = ()
    proxy: Annotated[str | None, values.proxy_url] = None
    profile: Annotated[str | None, values.profile_name] = None
    connect: Annotated[str | None, values.debug_address] = None
    viewport: Annotated[tuple[int, int] | None, values.size] = (1280, 720)
    timeout: Annotated[float, values.seconds] = 10.0
    humanize: Annotated[bool | float, values.pace] = False
    headers: Annotated[dict[str, str], values.header_table] = field(default_factory=dict)
    http_auth: Annotated[dict[str, tuple[str, str]], values.login_table] = field(default_factory=dict)
    ignore_https_errors: Annotated[bool, values.switch] = False
    search_engines: Annotated[dict[str, dict[str, str]], values.engine_table] = field(default_factory=dict)
    search_order: Annotated[tuple[str, ...], values.names] = ("bing", "duckduckgo", "baidu")
    search_cooldown: Annotated[float, values.pause] = 300.0
    search_budget: Annotated[float, values.seconds] = 45.0
    answer_timeout: Annotated[float, values.seconds] = 300.0
    max_screenshots: Annotated[int, values.count] = 200
    update_screenshots: Annotated[bool, values.switch] = False
    idle_timeout: Annotated[float, values.seconds] = 600.0
    user_browser: Annotated[str | None, values.brand] = None
    bridge_port: Annotated[int, values.port] = 17431

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(vars(self).items())

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={masked(name, value)!r}" for name, value in self)
        return f"Settings({shown})"


_READERS = {each.name: get_args(each.type)[1] for each in fields(Settings)}
NAMES = tuple(_READERS)


def require_known(name: str, source: str) -> None:
    """Refuse a name that is no setting, and suggest the nearest."""
    if name in NAMES:
        return
    if name == "home":
        raise SettingsError(f"'home' (from {source}) is not a setting. Pass Lab(home=...), or set BROWSERLAB_HOME.")
    near = difflib.get_close_matches(name.lower(), NAMES, n=1)
    remedy = f"Did you mean {near[0]!r}?" if near else f"The settings are {', '.join(NAMES)}."
    raise SettingsError(f"{reprlib.repr(name)} (from {source}) is not a setting. {remedy}")


def validated(given: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The given values in their own types. A bad one is an error that names it and its source."""
    for name in given:
        require_known(name, source)
    return {name: _read(name, value, source) for name, value in given.items()}


def _read(name: str, value: Any, source: str) -> Any:
    try:
        return _READERS[name](value)
    except ValueError as error:
        cause = str(error)
    # Raised out here so that the reader's error, whose own context may hold the value, is not its context.
    shown = name if name in SENSITIVE else f"{name}={reprlib.repr(value)}"
    raise SettingsError(f"the setting {shown} (from {source}) is not valid: {cause}.")
