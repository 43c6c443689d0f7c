"""Stored passwords that this process has seen, and their removal from any text, however a page has spelled them."""

import base64
import contextlib
import html.entities
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

REDACTED = "[redacted]"

_IN_BASE64 = {"+": "(?:[-+ ]|%(?:25)*2B)", "/": r"(?:_|\\?/|%(?:25)*2F)"}

_values: set[str] = set()
_brief: set[str] = set()
_pattern: re.Pattern[str] | None = None


def is_distinctive(value: str) -> bool:
    """A short value or a plain word also stands in text that has nothing to do with it, and masking would betray it."""
    return len(value) >= 6 and not (value.isascii() and value.isalpha() and len(value) <= 8)


def remember(value: str) -> None:
    _brief.discard(value)
    if is_distinctive(value) and value not in _values:
        _values.add(value)
        _compile()


@contextlib.contextmanager
def remembered(values: Iterable[str]) -> Iterator[None]:
    """For a while only, since every text is searched for each, and a table may hold thousands."""
    added = set(values) - _values
    for each in added:
        remember(each)
    _brief.update(added)
    try:
        yield
    finally:
        if forgotten := added & _brief:
            _brief.difference_update(forgotten)
            _values.difference_update(forgotten)
            _compile()


def _compile() -> None:
    global _pattern
    spellings = "|".join(map(_spellings, sorted(_values, key=len, reverse=True)))
    _pattern = re.compile(spellings, re.I) if spellings else None


def any_known() -> bool:
    return _pattern is not None


def scrub(text: str) -> str:
    return _pattern.sub(REDACTED, text) if _pattern else text


def scrub_json(value: Any) -> Any:
    """The same for every string in a value that is made of JSON's types."""
    if _pattern is None or not _pattern.search(json.dumps(value, ensure_ascii=False, default=str)):
        return value
    if isinstance(value, dict):
        return {scrub_json(key): scrub_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [scrub_json(each) for each in value]
    return scrub(value) if isinstance(value, str) else value


def _spellings(value: str) -> str:
    wrapped = {value, quote(value, safe="!'()*", errors="replace"), json.dumps(value, ensure_ascii=False)[1:-1]}
    patterns = ["".join(map(_escapes, value.strip()))]
    # Inside longer data, as in "user:password", base64 depends on where the value starts.
    for data, shift in itertools.product(sorted(each.encode(errors="replace") for each in wrapped), range(3)):
        encoded = base64.b64encode(bytes(shift) + data).decode()
        stable = encoded[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]
        patterns.append("".join(_IN_BASE64.get(each, each) for each in stable) + "[a-z0-9]?")
    return "|".join(patterns)


def _escapes(character: str) -> str:
    """As itself, as JSON, Markdown and HTML write it, and any of those in a URL."""
    if character.isascii() and character.isalnum():
        return _in_url(character)
    slash, start, end = _in_url("\\"), _in_url("&"), _in_url(";")
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    entities = [f"{_in_url('#')}(?:0*{ord(character)}|x0*{ord(character):x})"]
    entities += filter(None, [html.entities.codepoint2name.get(ord(character))])
    forms = [
        f"{start}(?:{'|'.join(entities)}){end}",
        "".join(f"{slash}{{1,4}}u{unit}" for unit in units),
        f"{slash}{{0,7}}{_in_url(character)}",
    ]
    return f"(?:{'|'.join(forms)}|{_in_url('+')})?" if character.isspace() else f"(?:{'|'.join(forms)})"


def _in_url(character: str) -> str:
    """Encoded any number of times, or not at all."""
    encoded = "".join(f"%(?:25)*{byte:02x}" for byte in character.encode(errors="replace"))
    return f"(?:{encoded}|{re.escape(character)})"
