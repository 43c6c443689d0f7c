"""The settings of one Lab, read afresh whenever a source changes."""

import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from browserlab import context
from browserlab.display import fact_table
from browserlab.errors import DeniedError
from browserlab.settings.file import ImportPreview, SettingsFile
from browserlab.settings.masking import masked
from browserlab.settings.model import NAMES, Settings, validated

_VARIABLES = {name: f"BROWSERLAB_{name.upper()}" for name in NAMES}
# File times move in ticks, so a file this fresh could change again and keep its time.
_TICK_NS = 20_000_000


class SettingsStore:
    """Arguments over BROWSERLAB_* variables over settings.toml. A change applies from the next call.

    >>> lab.settings                        # every value, with its source
    >>> lab.settings.configure(timeout=30)  # for this Lab
    >>> lab.settings.save(headless=False)   # for every Lab, from now on
    """

    def __init__(self, home: Path, arguments: Mapping[str, Any]) -> None:
        self._file = SettingsFile(home)
        self._arguments = validated(arguments, "an argument")
        self._lock = threading.RLock()
        self._stamp: object = None
        self._settings = Settings()
        self._sources: dict[str, str] = {}
        self.current()

    @property
    def path(self) -> Path:
        """The settings file, which need not exist.

        >>> lab.settings.path.read_text()
        """
        return self._file.path

    def current(self) -> Settings:
        """The values in force: the same object for as long as none of them changes.

        >>> lab.settings.current().timeout
        """
        with self._lock:
            try:
                status = os.stat(self._file.path)  # noqa: PTH116 - pathlib doubles its cost.
                file, written = (status.st_ino, status.st_size, status.st_ctime_ns), status.st_mtime_ns
            except OSError:
                file, written = None, 0
            # Comparing the mapping behind os.environ is far quicker than looking up a dozen names that are not there.
            environment = getattr(os.environ, "_data", os.environ)
            if (file, written, environment, self._arguments) != self._stamp:
                settled = abs(time.time_ns() - written) > _TICK_NS
                stamp = file, written, dict(environment), self._arguments
                self._load([os.environ.get(variable, "") for variable in _VARIABLES.values()])
                self._stamp = stamp if settled else None
            return self._settings

    def sources(self) -> dict[str, str]:
        """Where each value comes from: "argument", a variable's name, "settings.toml" or "default".

        >>> lab.settings.sources()["timeout"]
        """
        with self._lock:
            self.current()
            return dict(self._sources)

    def configure(self, **arguments: Any) -> None:
        """Change settings for this Lab alone.

        Args:
            **arguments: The new values, by name.

        Raises:
            SettingsError: A name or a value is bad. Then nothing changes.

        >>> lab.settings.configure(timeout=30, viewport="1920x1080")
        """
        _refuse_agents()
        checked = validated(arguments, "an argument")
        with self._lock:
            self._arguments = self._arguments | checked

    def save(self, **values: Any) -> None:
        """Write settings to the file. Arguments and variables still come first.

        Args:
            **values: The new values, by name.

        Raises:
            SettingsError: A name or a value is bad.

        >>> lab.settings.save(profile="work")
        """
        _refuse_agents()
        self._file.save(values)

    def unset(self, *names: str) -> None:
        """Take settings out of the file.

        Args:
            *names: The settings' names.

        >>> lab.settings.unset("profile", "proxy")
        """
        _refuse_agents()
        self._file.unset(*names)

    def export(self, path: str | os.PathLike[str] | None = None) -> str:
        """The values in force as TOML, without secrets.

        Args:
            path: A file to write them to as well.

        >>> lab.settings.export("team.toml")
        """
        if path is not None:
            _refuse_agents()
        return self._file.export(self.current(), path)

    def import_(self, path: str | os.PathLike[str], *, apply: bool = False) -> ImportPreview:
        """Show what a file of settings would change.

        Args:
            path: The file to read.
            apply: Make the changes, and keep a backup.

        Raises:
            SettingsError: The file has a bad name or value.

        >>> lab.settings.import_("team.toml", apply=True)
        """
        _refuse_agents()
        return self._file.import_(path, apply=apply)

    def __getattr__(self, name: str) -> Any:
        if name not in NAMES:
            raise AttributeError(f"There is no setting {name!r}. The settings are {', '.join(NAMES)}.")
        return getattr(self.current(), name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            self.configure(**{name: value})

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *NAMES]

    def __repr__(self) -> str:
        width = max(map(len, NAMES))
        return "\n".join(f"{name:<{width}}  {shown}" for name, shown in self._rows().items())

    def _repr_html_(self) -> str:
        return fact_table("Settings", self._rows())

    def _rows(self) -> dict[str, str]:
        with self._lock:
            return {name: f"{masked(name, value)!r}  ({self._sources[name]})" for name, value in self.current()}

    def _load(self, variables: list[str]) -> None:
        layers = {self.path.name: self._file.read()}
        for (name, variable), text in zip(_VARIABLES.items(), variables, strict=True):
            if text.strip():
                layers[variable] = validated({name: text}, variable)
        layers["argument"] = self._arguments
        settings = Settings(**{name: value for layer in layers.values() for name, value in layer.items()})
        self._sources = dict.fromkeys(NAMES, "default") | {name: source for source in layers for name in layers[source]}
        if dict(settings) != dict(self._settings):
            self._settings = settings


def _refuse_agents() -> None:
    """Settings lie below the gate, so they check the actor themselves."""
    if context.current().actor in ("agent", "workflow"):
        raise DeniedError("agents and workflows may not change, import or export settings. The Lab's owner can.")
