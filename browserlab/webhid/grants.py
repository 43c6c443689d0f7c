"""Which origin may use which device."""

from dataclasses import dataclass

from browserlab import urls
from browserlab.devices.device import Device
from browserlab.errors import InvalidArgumentError
from browserlab.events import Signal


@dataclass(frozen=True)
class Grant:
    device: Device
    origin: str


def origin_of(url: str) -> str | None:
    """All local files count as one origin. An opaque one is none, so it is granted nothing."""
    origin = "file://" if url.startswith("file:") else urls.origin(url)
    return origin if origin.startswith(("http://", "https://", "file://")) else None


class Grants:
    def __init__(self) -> None:
        self.givers: dict[Grant, str] = {}
        self.automatic: set[Grant] = set()
        """The grants that also answer a page's chooser, without asking anybody."""
        self.added: Signal[Grant] = Signal()
        self.removed: Signal[Grant] = Signal()

    def add(self, grant: Grant, giver: str) -> None:
        if grant not in self.givers:
            self.givers[grant] = giver
            self.added.emit(grant)

    def remove(self, grant: Grant) -> None:
        self.automatic.discard(grant)
        if self.givers.pop(grant, None):
            self.removed.emit(grant)

    def of(self, origin: str | None) -> list[Device]:
        return [each.device for each in self.givers if each.origin == origin]


def origin_named(address: str) -> str:
    origin = origin_of(urls.complete(address))
    if origin is None:
        raise InvalidArgumentError(
            f'{address[:60]} has no origin that could be granted. Go to the page first, or pass origin="https://...".'
        )
    if "*" in origin:
        raise InvalidArgumentError(
            'a grant is for one origin, with no wildcard. Pass one such as "https://example.com".'
        )
    return origin
