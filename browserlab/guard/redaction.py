"""Any Python value as small, plain JSON with no secret in it."""

import dataclasses
import functools
import math
import numbers
import os
import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from itertools import islice
from typing import Any

from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.known_secrets import REDACTED, scrub, scrub_fields

__all__ = ["CUT", "REDACTED", "looks_secret", "redact", "redact_text", "redact_url"]

CUT = "[cut]"
"""Stands where something was left out for its size. It gives no length, which could be a secret's."""

_MAX_TEXT = 2000
_MAX_ITEMS = 100
_MAX_DEPTH = 12
_MAX_TOTAL = 10_000
_SCANNED = 2 * _MAX_TEXT

_CLUES = re.compile(r"[:=,]|Bearer|Basic|eyJ")
# The "@" that shows this to be a login may lie beyond the cut.
_OPEN_AUTHORITY = re.compile(r"(?<=//)[^\s/]*$|(?<=%2F%2F)[^\s/&]*$", re.I)
# Protocol parameters that carry what a person typed, a cookie, a stored value or a request's body.
_CDP_CONTENT = re.compile(
    r"(unmodified|prompt)?text|(unserializable)?value|postdata(entries)?|body|data|bytes|card|fields|binaryresponseheaders"
)
_CDP_KEYSTROKE = re.compile(r"key|code|keyidentifier|\w*keycode")


def redact(value: object) -> Any:
    """A copy made of JSON types, with secrets replaced by `REDACTED` and large values cut.

    redact({"user": "ann", "apiKey": "k"})   # {"user": "ann", "apiKey": "[redacted]"}
    """
    return _Copy().of(value, "", 0, "")


def redact_string(text: str, *, url: bool = False) -> str:
    """One text or URL, redacted and then cut."""
    return _redacted_start(scrub_fields(scrub(text[: 2 * _SCANNED]))[: _SCANNED + 1], url)


# Call after call has the same URL, and scanning it would be the larger part of a record's cost.
@functools.lru_cache(maxsize=64)
def _redacted_start(text: str, url: bool) -> str:
    long = len(text) > _SCANNED
    if long:
        text = _OPEN_AUTHORITY.sub("", text[:_SCANNED])
    if not text.isascii():
        text = text.encode(errors="backslashreplace").decode()
    if url:
        text = redact_url(text)
    elif _CLUES.search(text):
        text = redact_text(text)
    return f"{text[:_MAX_TEXT]}… {CUT}" if long or len(text) > _MAX_TEXT else text


class _Copy:
    """One walk over a value. Its budget bounds the time and the size, whatever the shape, cycles included."""

    def __init__(self) -> None:
        self._budget = _MAX_TOTAL

    def of(self, value: object, key: str, depth: int, method: str) -> Any:
        """`key` is the lower-case name that the value stands under; `method` is the CDP command it belongs to."""
        self._budget -= 10
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            if self._budget < 0 and len(value) > 100:
                return CUT
            self._budget -= min(len(value), _MAX_TEXT)
            return redact_string(value, url=key.endswith("url"))
        if isinstance(value, numbers.Integral):
            return int(value) if int(value).bit_length() <= 256 else CUT
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else str(value)
        if depth > _MAX_DEPTH:
            return CUT
        if isinstance(value, Mapping):
            return self._mapping(value, key, depth + 1, method)
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return self._mapping(value._asdict(), key, depth + 1, method)
        if isinstance(value, list | tuple | set | frozenset):
            return self._items(list(islice(value, _MAX_ITEMS + 1)), key, depth + 1, method)
        return self.of(_plain(value), key, depth + 1, method)

    def _mapping(self, value: Mapping[Any, Any], key: str, depth: int, method: str) -> dict[str, Any]:
        if isinstance(value.get("method"), str) and "params" in value:
            method = method or value["method"]
        label = value.get("name", value.get("key"))
        labelled_secret = isinstance(label, str) and looks_secret(label)
        copy: dict[str, Any] = {}
        for count, (given, item) in enumerate(value.items()):
            # A call's own arguments are few, and a large one must not push out the rest.
            if count == _MAX_ITEMS or (self._budget < 0 and depth > 1):
                copy["…"] = CUT
                break
            name = given.decode("latin-1") if isinstance(given, bytes) else given
            name = name if isinstance(name, str) else str(self.of(name, "", depth, method))
            lower = name[-100:].lower()
            hidden = (
                looks_secret(name)
                or (labelled_secret and lower == "value")
                or (key.endswith("headers") and name != "name")
                or (method and _is_cdp_content(lower.replace("_", ""), method))
            )
            name = redact_string(name)
            name = name if len(name) <= 200 else f"{name[:200]}… {CUT}"
            self._budget -= len(name) + 10
            copy[name] = REDACTED if hidden else self.of(item, lower, depth, method)
        return copy

    def _items(self, items: list[Any], key: str, depth: int, method: str) -> list[Any]:
        match items:
            case [str(name), _] if key != "keys" and (key.endswith("headers") or _names_secret(name)):
                items = [name, REDACTED]
        copy = []
        for count, item in enumerate(items):
            if count == _MAX_ITEMS or self._budget < 0:
                copy.append(CUT)
                break
            header_line = isinstance(item, str) and key.endswith("headers") and ":" in item
            copy.append(REDACTED if header_line else self.of(item, key, depth, method))
        return copy


def _names_secret(name: str) -> bool:
    return len(name) <= 100 and looks_secret(name)


def _is_cdp_content(name: str, method: str) -> bool:
    return bool(_CDP_CONTENT.fullmatch(name) or (method.startswith("Input.") and _CDP_KEYSTROKE.fullmatch(name)))


def _plain(value: object) -> object:
    """An unknown object gives only its type: its repr may be slow, may fail, and may show a secret."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, re.Pattern):
        return f"/{value.pattern}/"
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date | time | timedelta | Decimal | numbers.Number):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value) if field.repr}
        return {name: item for name, item in fields.items() if item is not None}
    return f"<{type(value).__name__}>"
