"""The settings, their defaults and their validation."""

import difflib
import reprlib
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic import BeforeValidator as Read

from browserlab.errors import SettingsError
from browserlab.settings import values
from browserlab.settings.masking import SENSITIVE, masked


class Settings(BaseModel):
    """The values in force for one call.

    >>> lab.settings.current().timeout
    """

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    # A new line here is also a variable, a key of the file and a row of the display. Secrets go in masking.py too.
    headless: Annotated[bool, Read(values.switch)] = True
    executable: Annotated[str | None, Read(values.program)] = None
    args: Annotated[tuple[str, ...], Read(values.flags)] = ()
    proxy: Annotated[str | None, Read(values.proxy_url)] = None
    profile: Annotated[str | None, Read(values.profile_name)] = None
    connect: Annotated[str | None, Read(values.debug_address)] = None
    viewport: Annotated[tuple[int, int] | None, Read(values.size)] = (1280, 720)
    timeout: Annotated[float, Read(values.seconds)] = 10.0
    humanize: Annotated[bool | float, Read(values.pace)] = False
    headers: Annotated[dict[str, str], Read(values.header_table)] = {}
    http_auth: Annotated[dict[str, tuple[str, str]], Read(values.login_table)] = {}
    ignore_https_errors: Annotated[bool, Read(values.switch)] = False
    search_engines: Annotated[dict[str, dict[str, str]], Read(values.engine_table)] = {}
    search_order: Annotated[tuple[str, ...], Read(values.names)] = ("bing", "duckduckgo", "baidu")
    search_cooldown: Annotated[float, Read(values.pause)] = 300.0
    search_budget: Annotated[float, Read(values.seconds)] = 45.0
    answer_timeout: Annotated[float, Read(values.seconds)] = 300.0
    max_screenshots: Annotated[int, Read(values.count)] = 200
    update_screenshots: Annotated[bool, Read(values.switch)] = False
    idle_timeout: Annotated[float, Read(values.seconds)] = 600.0
    user_browser: Annotated[str | None, Read(values.brand)] = None
    bridge_port: Annotated[int, Read(values.port)] = 17431

    def __repr_args__(self) -> Iterable[tuple[str, Any]]:
        return [(name, masked(name, value)) for name, value in self]


NAMES = tuple(Settings.model_fields)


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
    try:
        settings = Settings.model_validate(dict(given))
    except ValidationError as error:
        problem = error.errors()[0]
        name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
    else:
        return {name: getattr(settings, name) for name in given}
    # Raised out here so that pydantic's error, which holds the value, is not its context.
    shown = name if name in SENSITIVE else f"{name}={reprlib.repr(given[name])}"
    raise SettingsError(f"the setting {shown} (from {source}) is not valid: {cause}.")
