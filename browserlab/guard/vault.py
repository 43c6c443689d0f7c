"""Logins by name: in the system's keyring, or in memory. The state folder gets only their names."""

import contextlib
import json
import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab import known_secrets, urls
from browserlab.errors import InvalidArgumentError, NotFoundError, StorageError
from browserlab.files import load_versioned, locked, refuse_newer, save_versioned
from browserlab.guard import places

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

FORMAT = 1


@dataclass(frozen=True)
class Secret:
    name: str
    origin: str
    username: str
    password: str = field(repr=False)
    persist: bool


def bound_origin(address: str) -> str:
    url = urls.complete(address)
    origin = urls.origin(url)
    if "*" in origin or not (origin.startswith("https://") or (url.startswith("http://") and places.is_loopback(url))):
        raise InvalidArgumentError('a secret is bound to one https or loopback origin, such as "https://example.com".')
    return origin


class Vault:
    """Its methods block, since a keyring may ask the person to unlock it."""

    def __init__(self, home: Path) -> None:
        self._index, self._service = home / "secrets.json", f"browserlab {home}"
        self._in_memory: dict[str, Secret] = {}
        self._lock = threading.RLock()

    def put(self, secret: Secret) -> bool:
        """Add or replace one. False if it should have been kept and there is no keyring to keep it in."""
        known_secrets.remember(secret.password)
        keyring = _system_keyring() if secret.persist else None
        with self._lock:
            if keyring is None:
                self._forget_stored(secret.name)
                self._in_memory[secret.name] = replace(secret, persist=False)
                return not secret.persist
            with locked(self._index), _explained():
                names = self._stored_names()
                keyring.set_password(self._service, secret.name, json.dumps({"format": FORMAT} | asdict(secret)))
                save_versioned(self._index, FORMAT, {"names": sorted({*names, secret.name})})
            self._in_memory.pop(secret.name, None)
        return True

    def all(self) -> dict[str, Secret]:
        names, stored = self._stored_names(), {}
        if keyring := _system_keyring() if names else None:
            with _explained():
                texts = [keyring.get_password(self._service, name) for name in names]
            for fields in map(json.loads, filter(None, texts)):
                refuse_newer("a secret in the keyring", fields.pop("format"), FORMAT)
                stored[fields["name"]] = Secret(**fields)
                known_secrets.remember(fields["password"])
        return stored | self._in_memory

    def get(self, name: str) -> Secret:
        secrets = self.all()
        if name not in secrets:
            there = f"There are: {', '.join(secrets)}." if secrets else "A person adds one with lab.secrets.add."
            raise NotFoundError(f"no secret is named {name!r}. {there}")
        return secrets[name]

    def delete(self, name: str) -> None:
        with self._lock:
            self.get(name)
            self._forget_stored(name)
            self._in_memory.pop(name, None)

    def _stored_names(self) -> list[str]:
        return list(load_versioned(self._index, FORMAT)["names"]) if self._index.exists() else []

    def _forget_stored(self, name: str) -> None:
        if name in self._stored_names() and (keyring := _system_keyring()):
            with locked(self._index), _explained():
                if keyring.get_password(self._service, name) is not None:
                    keyring.delete_password(self._service, name)
                save_versioned(self._index, FORMAT, {"names": sorted(set(self._stored_names()) - {name})})


def _system_keyring() -> "KeyringBackend | None":
    import keyring

    chosen = keyring.get_keyring()
    # Those that write plain files, or nothing, rank themselves below 1.
    return next((each for each in getattr(chosen, "backends", [chosen]) if each.priority >= 1), None)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    from keyring.errors import KeyringError

    try:
        yield
    except KeyringError as error:
        raise StorageError(f"the system's keyring refused ({error}). Unlock it, or pass persist=False.") from None
