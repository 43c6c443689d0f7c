"""settings.toml: reading, saving, export and import."""

import os
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import tomli_w

from browserlab.display import text_block
from browserlab.errors import SettingsError, StorageError
from browserlab.settings.masking import masked, public_part, with_secrets
from browserlab.settings.model import Settings, require_known, validated

VERSION = 1
_MAX_BYTES = 1_000_000


@dataclass(frozen=True, repr=False)
class ImportPreview:
    """What an import changes in the settings file. `changes` maps a name to its old and new value, secrets hidden.

    >>> lab.settings.import_("team.toml").changes
    """

    changes: Mapping[str, tuple[Any, Any]]
    applied: bool = False
    backup: Path | None = None

    def __repr__(self) -> str:
        if not self.changes:
            return "Nothing to change."
        title = "Imported:" if self.applied else "Preview (nothing is changed until you apply it):"
        rows = [f"  {name}: {old!r} -> {new!r}" for name, (old, new) in self.changes.items()]
        if self.backup:
            rows.append(f"The earlier file is kept as {self.backup}")
        return "\n".join([title, *rows])

    def _repr_html_(self) -> str:
        return text_block(repr(self))


class SettingsFile:
    """The settings file of one state folder. A bad value in it can still be replaced or unset."""

    def __init__(self, home: Path) -> None:
        self.path = home / "settings.toml"

    def read(self) -> dict[str, Any]:
        """The saved values."""
        return validated(self._entries(), str(self.path))

    def save(self, values: Mapping[str, Any]) -> None:
        """Set these values and keep the others."""
        checked = validated(values, "the values to save")
        with self._locked():
            self._write(self._entries() | checked)

    def unset(self, *names: str) -> None:
        """Take these names out of the file."""
        with self._locked():
            entries = self._entries()
            for name in names:
                if name not in entries:
                    require_known(name, "the names to unset")
            if any(name in entries for name in names):
                self._write({name: value for name, value in entries.items() if name not in names})

    def import_(self, path: str | os.PathLike[str], *, apply: bool) -> ImportPreview:
        """Lay another file's values over the saved ones."""
        source = Path(path).expanduser()
        imported = validated(_parse(source), str(source))
        with self._locked():
            entries, usable, broken = self._entries(), dict(Settings()), set()
            for name in imported.keys() & entries.keys():
                try:
                    usable |= validated({name: entries[name]}, str(self.path))
                except SettingsError:
                    broken.add(name)
            merged = {name: with_secrets(name, value, usable[name]) for name, value in imported.items()}
            changed = {name: value for name, value in merged.items() if value != usable[name] or name in broken}
            changes = {
                name: ("(not valid)" if name in broken else masked(name, usable[name]), masked(name, value))
                for name, value in changed.items()
            }
            backup = None
            if apply and changes:
                if self.path.exists():
                    backup = self.path.with_name(f"settings.{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.toml.bak")
                    _replace(backup, self.path.read_bytes())
                self._write(entries | changed)
        return ImportPreview(changes, apply, backup)

    def export(self, settings: Settings, path: str | os.PathLike[str] | None) -> str:
        """TOML for every setting, without secrets; also written to `path`, if given."""
        public = {name: public_part(name, value) for name, value in settings}
        text = _toml({name: value for name, value in public.items() if value is not ...})
        if withheld := [name for name, value in settings if value and public[name] != value]:
            text += f"# Secrets were left out of: {', '.join(withheld)}\n"
        if path is not None:
            target = Path(path).expanduser()
            if target.resolve() == self.path.resolve():
                raise SettingsError(f"exporting over {self.path} would lose its secrets. Choose another file.")
            try:
                target.write_text(text, encoding="utf-8")
            except OSError as error:
                raise StorageError(f"{target} cannot be written ({error.strerror}). Choose another file.") from error
        return text

    def _entries(self) -> dict[str, Any]:
        try:
            shared = self.path.stat().st_mode & 0o077
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise StorageError(f"{self.path} cannot be read ({error.strerror}). Check its permissions.") from error
        entries = _parse(self.path)
        if shared:
            # An editor creates files that everyone can read.
            with suppress(OSError):
                self.path.chmod(0o600)
        return entries

    def _write(self, entries: Mapping[str, Any]) -> None:
        _replace(self.path.resolve(), _toml(entries).encode())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            with FileLock(self.path.with_suffix(".lock"), timeout=5, mode=0o600):
                yield
        except OSError as error:
            cause = error.strerror or "another process keeps it locked"
            raise StorageError(f"{self.path} cannot be written ({cause}). Fix that and try again.") from error


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise SettingsError(f"{_named(path)} is larger than 1 MB. Check that it is the right file.")
        table = tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise StorageError(f"{_named(path)} cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeDecodeError:
        raise SettingsError(f"{_named(path)} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{_named(path)} is not valid TOML: {error}. Write lines such as timeout = 10, headless = false "
            "and profile = \"work\", with a Windows path in single quotes: 'C:\\...'."
        ) from None
    entries = {name.lower().replace("-", "_"): value for name, value in table.items()}
    if len(entries) < len(table):
        raise SettingsError(f"{_named(path)} has one setting twice, spelled in two ways. Remove one.")
    version = entries.pop("version", VERSION)
    version = int(version) if str(version).isdecimal() else 0
    if version < 1:
        raise SettingsError(f"{_named(path)} has a version that is not valid. Write version = {VERSION}.")
    if version > VERSION:
        raise StorageError(f"{_named(path)} has version {version}, from a newer browserlab. Upgrade browserlab.")
    return entries


def _named(path: Path) -> str:
    return f"the settings file {path}"


def _toml(entries: Mapping[str, Any]) -> str:
    return tomli_w.dumps(
        {"version": VERSION} | {name: "" if value is None else value for name, value in entries.items()}
    )


def _replace(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, and only the owner can read either."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".settings-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
