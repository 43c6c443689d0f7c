"""The secrets that this process knows, stored or typed, and their removal from text, however it spells them."""

import base64
import contextlib
import functools
import html.entities
import itertools
import json
import re
import threading
from collections.abc import Hashable, Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote_plus

REDACTED = "[redacted]"

_IN_BASE64 = {"+": "(?:[-+ ]|%(?:25)*2B)", "/": r"(?:_|\\?/|%(?:25)*2F)"}
_ESCAPED_ALPHANUMERIC = re.compile(r"%(?:25)*(3[0-9]|[46][1-9a-f]|[57][0-9a])")
# The last digit of an escape, as in "%20", is no part of a number that follows it.
_NUMBER_START = r"(?:(?<!\d)|(?<=%..)|(?<=%25..)|(?<=\\u....))"
_FIELDS = (
    re.compile(r"(?<![^?&;#\s])(?P<name>[^?&;#=\s]{1,100})=(?P<value>[^?&;#\s\"]+)"),
    re.compile(r'"(?P<name>[^"\\]{1,100})"\s*:\s*"(?P<value>(?:[^"\\]|\\.){1,200})"'),
    re.compile(r'; name="(?P<name>[^"]{1,100})"\r\n\r\n(?P<value>[^\r]{1,200})(?=\r\n--)'),
)
_SHORTEST_UNDER_ANY_NAME = 3


class _Spellings:
    """The ways to write one secret."""

    def __init__(self, value: str) -> None:
        self._plain = value.strip()
        self._in_base64 = list(_base64_forms(value))
        # A text without any of these need not be searched, which keeps a thousand secrets affordable.
        self._clues = {_longest_alphanumeric(each).lower() for each in (self._plain, *self._in_base64)}

    def may_be_in(self, folded_text: str) -> bool:
        return any(clue in folded_text for clue in self._clues)

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        plain = "".join(map(_escapes, self._plain))
        if self._plain.isdecimal():
            plain = rf"{_NUMBER_START}{plain}(?!\d)"
        encoded = ["".join(_IN_BASE64.get(each, each) for each in form) + "[a-z0-9]?" for form in self._in_base64]
        return re.compile("|".join([plain, *encoded]), re.I)


class _Known:
    """Each secret is kept for as long as it has a holder. Any thread may read `anywhere` and `in_fields`."""

    def __init__(self) -> None:
        self.anywhere: dict[str, _Spellings] = {}
        self.in_fields: dict[str, frozenset[str]] = {}
        """Those that are masked only as a field's whole value, with the form names that they were typed under."""
        self._holders: dict[str, set[Hashable]] = {}
        self._lock = threading.Lock()

    def add(self, value: str, holder: Hashable, *, anywhere: bool, field: str = "") -> None:
        with self._lock:
            self._holders.setdefault(value, set()).add(holder)
            if not anywhere:
                self.in_fields = self.in_fields | {value: self.in_fields.get(value, frozenset()) | {field}}
            elif value not in self.anywhere:
                self.anywhere = self.anywhere | {value: _Spellings(value)}

    def release(self, value: str, holder: Hashable) -> None:
        with self._lock:
            holders = self._holders.get(value, set())
            holders.discard(holder)
            if not holders:
                self._holders.pop(value, None)
                self.anywhere = {known: each for known, each in self.anywhere.items() if known != value}
                self.in_fields = {known: each for known, each in self.in_fields.items() if known != value}


_known = _Known()


def is_distinctive(value: str) -> bool:
    """A short value or a plain word also stands in text that has nothing to do with it, and masking would betray it."""
    return len(value.strip()) >= 6 and not (value.isascii() and value.isalpha() and len(value) <= 8)


def remember(value: str, *, field: str = "", only_in_fields: bool = False, holder: Hashable = None) -> None:
    """Mask it from now on or, with a `holder`, until that lets go. `field` is the form name that it was typed under."""
    if value and value != REDACTED:
        _known.add(value, holder, anywhere=is_distinctive(value) and not only_in_fields, field=field)


def release(value: str, holder: Hashable) -> None:
    _known.release(value, holder)


@contextlib.contextmanager
def remembered(values: Iterable[str]) -> Iterator[None]:
    """For a while only, since every text is searched for each, and a table may hold thousands."""
    held, holder = set(values), object()
    for each in held:
        remember(each, holder=holder)
    try:
        yield
    finally:
        for each in held:
            release(each, holder)


def any_known() -> bool:
    return bool(_known.anywhere)


def scrub(text: str) -> str:
    return _without(_patterns_for(text), text) if _known.anywhere else text


def scrub_json(value: Any) -> Any:
    """The same for every string in a value that is made of JSON's types."""
    if not _known.anywhere:
        return value
    text = json.dumps(value, ensure_ascii=False, default=str)
    found = [pattern for pattern in _patterns_for(text) if pattern.search(text)]
    return _json_without(found, value) if found else value


def scrub_fields(text: str) -> str:
    """A query, a form or JSON without the fields whose whole value is a secret too plain for `scrub`."""
    if _known.in_fields:
        for pattern in _FIELDS:
            text = pattern.sub(_masked_field, text)
    return text


def _masked_field(field: re.Match[str]) -> str:
    written = field["value"]
    readings = [written, unquote_plus(written), unquote_plus(written, encoding="cp1252")]
    with contextlib.suppress(ValueError):
        readings.append(json.loads(f'"{written}"'))
    for value in readings:
        names = _known.in_fields.get(value)
        if names and (len(value) >= _SHORTEST_UNDER_ANY_NAME or unquote_plus(field["name"]) in names):
            before, after = (
                field.string[field.start() : field.start("value")],
                field.string[field.end("value") : field.end()],
            )
            return before + REDACTED + after
    return field[0]


def _patterns_for(text: str) -> list[re.Pattern[str]]:
    """Of the secrets that may be in a text, the longest first, since one may hold another."""
    folded = text.lower()
    if "%" in folded:
        folded += _ESCAPED_ALPHANUMERIC.sub(lambda escape: chr(int(escape[1], 16)).lower(), folded)
    known = _known.anywhere
    candidates = [value for value, spellings in known.items() if spellings.may_be_in(folded)]
    return [known[value].pattern for value in sorted(candidates, key=len, reverse=True)]


def _without(patterns: list[re.Pattern[str]], text: str) -> str:
    for pattern in patterns:
        text = REDACTED.join(pattern.sub(REDACTED, part) for part in text.split(REDACTED))
    return text


def _json_without(patterns: list[re.Pattern[str]], value: Any) -> Any:
    if isinstance(value, dict):
        return {_json_without(patterns, key): _json_without(patterns, each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_json_without(patterns, each) for each in value]
    return _without(patterns, value) if isinstance(value, str) else value


def _longest_alphanumeric(text: str) -> str:
    return str(max(re.split(r"[^A-Za-z0-9]+", text), key=len))


def _base64_forms(value: str) -> Iterator[str]:
    wrapped = {value, quote(value, safe="!'()*", errors="replace"), json.dumps(value, ensure_ascii=False)[1:-1]}
    # Inside longer data, as in "user:password", base64 depends on where the value starts.
    for data, shift in itertools.product(sorted(each.encode(errors="replace") for each in wrapped), range(3)):
        encoded = base64.b64encode(bytes(shift) + data).decode()
        yield encoded[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]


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
    """Encoded any number of times, or not at all. A page that names no charset sends its forms in Windows-1252."""
    encodings = {character.encode(errors="replace"), character.encode("cp1252", "ignore")} - {b""}
    escaped = ["".join(f"%(?:25)*{byte:02x}" for byte in data) for data in sorted(encodings)]
    return f"(?:{'|'.join(escaped)}|{re.escape(character)})"
