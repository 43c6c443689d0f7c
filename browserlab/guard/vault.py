"""Logins by name: in the system's keyring, or in memory. The state folder gets only their names and origins."""

import concurrent.futures
import contextlib
import json
import threading
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab import known_secrets, urls
from browserlab.errors import InvalidArgumentError, NotFoundError, StorageError
from browserlab.files import load_versioned, locked, refuse_newer, save_versioned
from browserlab.guard import blocked_addresses, system_keyring

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

FORMAT = 1

_NO_KEYRING = (
    "no system keyring can be reached. On Linux, start browserlab again with your desktop's DBUS_SESSION_BUS_ADDRESS "
    'in its environment, which for an MCP client is the server\'s "env".'
)
_NOT_IN_KEYRING = "the system's keyring does not have it. Add it again."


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
    is_local = url.startswith("http://") and blocked_addresses.is_loopback(url)
    if "*" in origin or not (origin.startswith("https://") or is_local):
        raise InvalidArgumentError('a secret is bound to one https or loopback origin, such as "https://example.com".')
    return origin


@dataclass
class _Index:
    """What is on record in the state folder."""

    origins: dict[str, str | None] = field(default_factory=dict)
    """By name. A file that has only the names gets the origins once the keyring has been read."""
    bus: str | None = None


@dataclass
class _Reading:
    """One attempt to read all that is on record. Its result is None if there is no keyring."""

    stamp: object
    index: _Index | None
    """None if the file cannot be read."""
    result: concurrent.futures.Future[dict[str, Secret] | None]
    wait_until: float

    @property
    def secrets(self) -> dict[str, Secret]:
        if not self.result.done() or self.result.exception():
            return {}
        return self.result.result() or {}

    @property
    def is_complete(self) -> bool:
        return self.index is not None and self.index.origins.keys() <= self.secrets.keys()

    @property
    def problem(self) -> str:
        """Why a secret is missing from it, and the remedy."""
        if not self.result.done():
            return system_keyring.NO_ANSWER
        if error := self.result.exception():
            return str(error.args[0])
        return _NO_KEYRING if self.result.result() is None else _NOT_IN_KEYRING


def _mask(secret: Secret) -> None:
    """Masking a user's name wherever it stands would tell that it is the password too."""
    known_secrets.remember(secret.password, only_in_fields=secret.password == secret.username)


class Vault:
    """`is_current` and `why_unmasked` answer at once. The other methods may wait a few seconds for the keyring."""

    def __init__(self, home: Path) -> None:
        self._path, self._service = home / "secrets.json", f"browserlab {home}"
        self._in_memory: dict[str, Secret] = {}
        self._reading: _Reading | None = None
        self._lock = threading.RLock()

    def is_current(self) -> bool:
        """Whether `load` has nothing to do. Another process may have kept a secret meanwhile."""
        reading = self._reading
        if reading is None:
            return self._stamp() is None
        return reading.stamp == self._stamp() and (reading.result.done() or time.monotonic() > reading.wait_until)

    def load(self, *, retry: bool = False) -> None:
        """Read the stored passwords, so that they are masked. A failure is reported by `why_unmasked`."""
        with self._lock:
            stamp, reading = self._stamp(), self._reading
            if stamp is None:
                self._reading = None
                return
            has_failed = reading is not None and reading.result.done() and not reading.is_complete
            if reading is None or reading.stamp != stamp or (retry and has_failed):
                reading = self._reading = self._start_reading(stamp)
        concurrent.futures.wait([reading.result], max(0, reading.wait_until - time.monotonic()))

    def why_unmasked(self, url: str) -> str | None:
        """If a page at that address could show a stored password that is not known here: why, and the remedy."""
        reading = self._reading
        if reading is None or reading.is_complete:
            return None
        origin = urls.origin(url)
        is_local = origin.startswith("http://") and blocked_addresses.is_loopback(origin)
        if not (origin.startswith("https://") or is_local):
            return None
        if reading.index is None:
            return reading.problem
        for name, its_origin in reading.index.origins.items():
            if its_origin in (origin, None) and name not in reading.secrets and name not in self._in_memory:
                return f"the secret {name!r} cannot be read: {reading.problem} Or delete it: browserlab secrets delete."
        return None

    def put(self, secret: Secret) -> bool:
        """Add or replace one. False if it should have been kept and there is no keyring to keep it in."""
        _mask(secret)
        with self._lock:
            is_on_record = secret.name in self._read_index().origins
            keyring = self._unlocked_keyring(secret.name) if secret.persist or is_on_record else None
            if keyring is None or not secret.persist:
                if keyring:
                    self._forget_stored(secret.name, keyring)
                self._in_memory[secret.name] = replace(secret, persist=False)
                return not secret.persist
            entry = json.dumps({"format": FORMAT} | asdict(secret))
            with locked(self._path):
                origins = self._read_index().origins | {secret.name: secret.origin}
                system_keyring.ask(lambda: keyring.set_password(self._service, secret.name, entry))
                self._write_index(_Index(origins, system_keyring.bus_socket()))
            self._in_memory.pop(secret.name, None)
        return True

    def all(self) -> dict[str, Secret]:
        self.load(retry=True)
        reading = self._reading
        if reading and (not reading.result.done() or reading.result.exception()):
            raise StorageError(reading.problem)
        return (reading.secrets if reading else {}) | self._in_memory

    def get(self, name: str) -> Secret:
        if name in self._in_memory:
            return self._in_memory[name]
        secrets, reading = self.all(), self._reading
        if name in secrets:
            return secrets[name]
        if reading and reading.index and name in reading.index.origins:
            raise StorageError(f"the secret {name!r} cannot be read: {reading.problem}")
        there = f"There are: {', '.join(secrets)}." if secrets else "A person adds one with lab.secrets.add."
        raise NotFoundError(f"no secret is named {name!r}. {there}")

    def delete(self, name: str) -> bool:
        """False if it is off the record, but there was no keyring to remove it from."""
        with self._lock:
            if name not in self._read_index().origins:
                self.get(name)
                del self._in_memory[name]
                return True
            keyring = self._unlocked_keyring(name)
            self._forget_stored(name, keyring)
            self._in_memory.pop(name, None)
            return keyring is not None

    def _stamp(self) -> object:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _read_index(self) -> _Index:
        if not self._path.exists():
            return _Index()
        content = load_versioned(self._path, FORMAT)
        return _Index({name: content.get("origins", {}).get(name) for name in content["names"]}, content.get("bus"))

    def _write_index(self, index: _Index) -> None:
        save_versioned(self._path, FORMAT, {"names": sorted(index.origins), "origins": index.origins, "bus": index.bus})

    def _start_reading(self, stamp: object) -> _Reading:
        wait_until = time.monotonic() + system_keyring.WAIT_SECONDS
        try:
            index = self._read_index()
        except StorageError as error:
            failed = _Reading(stamp, None, concurrent.futures.Future(), wait_until)
            failed.result.set_exception(error)
            return failed
        return _Reading(stamp, index, system_keyring.start(lambda: self._read_keyring(index)), wait_until)

    def _read_keyring(self, index: _Index) -> dict[str, Secret] | None:
        keyring = system_keyring.find_keyring(index.bus) if index.origins else None
        if keyring is None:
            return None
        secrets = {}
        for name in index.origins:
            if entry := keyring.get_password(self._service, name):
                fields = json.loads(entry)
                refuse_newer("a secret in the keyring", fields.pop("format"), FORMAT)
                secrets[name] = Secret(**fields)
                _mask(secrets[name])
        if any(index.origins[name] is None for name in secrets):
            self._record_origins(secrets)
        return secrets

    def _record_origins(self, secrets: dict[str, Secret]) -> None:
        with contextlib.suppress(StorageError), locked(self._path):  # The folder may be read-only.
            origins = self._read_index().origins
            origins |= {name: secret.origin for name, secret in secrets.items() if origins.get(name, "") is None}
            self._write_index(_Index(origins, system_keyring.bus_socket()))

    def _unlocked_keyring(self, name: str) -> "KeyringBackend | None":
        """A read brings up any prompt, so that no write is left waiting behind one."""
        bus = self._read_index().bus

        def unlock() -> "KeyringBackend | None":
            if keyring := system_keyring.find_keyring(bus):
                keyring.get_password(self._service, name)
            return keyring

        return system_keyring.ask(unlock)

    def _forget_stored(self, name: str, keyring: "KeyringBackend | None") -> None:
        def remove() -> None:
            if keyring and keyring.get_password(self._service, name) is not None:
                keyring.delete_password(self._service, name)

        with locked(self._path):
            system_keyring.ask(remove)
            index = self._read_index()
            index.origins.pop(name, None)
            self._write_index(index)
