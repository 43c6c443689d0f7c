"""The browsers that this state folder is paired with, and their secrets."""

import dataclasses
import itertools
import secrets
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from browserlab.errors import StorageError
from browserlab.files import load_versioned, locked, save_versioned

FORMAT = 1
PAIRING_STEPS = (
    "In Chrome or Edge, open chrome://extensions and turn on Developer mode.",
    'Press "Load unpacked", and choose the folder.',
    "Press the puzzle piece in the toolbar, and pin browserlab, so that its icon stays there.",
    'Press that icon, paste the code, and press "Connect".',
    'On a site that it may read, press "Allow this site".',
)


@dataclass(frozen=True)
class Invitation:
    """What a person needs to pair a browser."""

    folder: Path
    pairing_code: str = field(repr=False)
    port: int


@dataclass(frozen=True)
class Pairing:
    id: str
    name: str
    """As `browser=` takes it: "user:chrome"."""
    secret: str = field(repr=False)


class Pairings:
    def __init__(self, home: Path) -> None:
        self._path = home / "pairings.json"

    def all(self) -> list[Pairing]:
        """The oldest first."""
        try:
            stored = load_versioned(self._path, FORMAT)["pairings"] if self._path.exists() else []
            return [Pairing(each["id"], each["name"], each["secret"]) for each in stored]
        except (KeyError, TypeError):
            raise StorageError(f"{self._path} is damaged. Move it away, and pair again.") from None

    def add(self, brand: str, secret: str, connected: Collection[str]) -> Pairing:
        """It takes the name of one that is not connected, which is as a rule the same browser before a reinstall."""
        with locked(self._path):
            earlier = self.all()
            new = Pairing(secrets.token_hex(8), next(each for each in _names(brand) if each not in connected), secret)
            spare = next(each for each in _names(brand) if each not in {new.name, *(old.name for old in earlier)})
            self._save(
                [*(dataclasses.replace(old, name=spare) if old.name == new.name else old for old in earlier), new]
            )
        return new

    def renew(self, ids: Collection[object], secret: str) -> Pairing | None:
        """Give a new secret to the pairing that has one of the ids, if there is one. It keeps its id and its name."""
        with locked(self._path):
            every = self.all()
            if not (old := next((each for each in every if each.id in ids), None)):
                return None
            new = dataclasses.replace(old, secret=secret)
            self._save([new if each is old else each for each in every])
        return new

    def remove(self, name: str | None) -> None:
        with locked(self._path):
            self._save([each for each in self.all() if name not in (None, each.name)])

    def _save(self, pairings: list[Pairing]) -> None:
        save_versioned(self._path, FORMAT, {"pairings": list(map(dataclasses.asdict, pairings))})


def _names(brand: str) -> Iterator[str]:
    return (f"user:{brand}{number if number > 1 else ''}" for number in itertools.count(1))
