"""Stored passwords that this process has seen, and their removal from any text, however a page has spelled them."""

import base64
import html.entities
import json
import re
from typing import Any

REDACTED = "[redacted]"

_values: set[str] = set()
_pattern: re.Pattern[str] | None = None


def is_distinctive(value: str) -> bool:
    """A short value or a plain word also stands in text that has nothing to do with it, and masking would betray it."""
    return len(value) >= 6 and not (value.isascii() and value.isalpha() and len(value) <= 8)


def remember(value: str) -> None:
    global _pattern
    if is_distinctive(value) and value not in _values:
        _values.add(value)
        _pattern = re.compile("|".join(map(_spellings, sorted(_values, key=len, reverse=True))), re.I)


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
    data, patterns = value.encode(errors="replace"), ["".join(map(_escapes, value.strip()))]
    # Inside longer data, as in "user:password", base64 depends on where the value starts.
    for shift in range(3):
        encoded = base64.b64encode(bytes(shift) + data).decode()
        stable = encoded[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]
        patterns.append("".join({"+": "(?:[-+ ]|%2B)", "/": r"(?:_|\\?/|%2F)"}.get(each, each) for each in stable))
    return "|".join([patterns[0], *(f"{each}[a-z0-9]?" for each in patterns[1:])])


def _escapes(character: str) -> str:
    """As itself, and as URLs, JSON, Markdown and HTML write it."""
    if character.isascii() and character.isalnum():
        return f"(?:{character}|%{ord(character):02x})"
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    forms = [
        r"\\{0,7}" + re.escape(character),
        "".join(f"%(?:25)*{byte:02x}" for byte in character.encode(errors="replace")),
        "".join(rf"\\{{1,4}}u{unit}" for unit in units),
        f"&#0*{ord(character)};|&#x0*{ord(character):x};",
    ]
    if name := html.entities.codepoint2name.get(ord(character)):
        forms.append(f"&{name};")
    return f"(?:{'|'.join(forms)}|\\+)?" if character.isspace() else f"(?:{'|'.join(forms)})"
