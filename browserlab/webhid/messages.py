"""Messages from a page's `navigator.hid`. Any of the page's scripts can send one, so every field is checked."""

import binascii
import json
from typing import Any, TypeVar

from browserlab.devices.wire import Wire
from browserlab.webhid.blocklist import exposure_of

T = TypeVar("T")
Json = dict[str, Any]

MAX_MESSAGE_CHARACTERS = 1 << 20
_FILTERED = ("vendorId", "productId", "usagePage", "usage")


class InvalidMessage(Exception):
    """A message that our own page script would never send."""


class Message:
    def __init__(self, payload: str) -> None:
        try:
            content = json.loads(payload) if len(payload) <= MAX_MESSAGE_CHARACTERS else None
        except (ValueError, RecursionError):
            raise InvalidMessage from None
        if not isinstance(content, dict):
            raise InvalidMessage
        self._content = content

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self._content.get(name, default)
        if type(value) is not kind or (isinstance(value, int) and not 0 <= value < 1 << 32):
            raise InvalidMessage
        return value

    def one_of(self, name: str, *choices: str) -> Any:
        if (value := self.get(name, str)) not in choices:
            raise InvalidMessage
        return value

    def has(self, name: str) -> bool:
        return self._content.get(name) is not None

    @property
    def data(self) -> bytes:
        try:
            return binascii.a2b_base64(self.get("data", str, ""))
        except ValueError:
            raise InvalidMessage from None

    def filters(self, name: str) -> list[Json]:
        filters = self.get(name, list, [])
        if not all(isinstance(each, dict) and set(each) <= set(_FILTERED) for each in filters):
            raise InvalidMessage
        return filters


def described(wire: Wire) -> Json:
    identity = wire.identity
    names = {"vendorId": identity.vendor_id, "productId": identity.product_id, "productName": identity.name}
    return names | {"collections": exposure_of(wire).collections}


def is_wanted(wire: Wire, filters: list[Json], exclusions: list[Json]) -> bool:
    device = described(wire)

    def matches(wanted: Json) -> bool:
        return any(
            all((device | each)[name] == value for name, value in wanted.items()) for each in device["collections"]
        )

    return any(map(matches, filters or [{}])) and not any(map(matches, exclusions))
