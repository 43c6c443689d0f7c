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
from typing import Any, NamedTuple
from urllib.parse import quote, unquote_plus, unquote_to_bytes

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
# A form is sent in its page's encoding. All of the web's are tried, since a stored password has no page yet.
_LEGACY_ENCODINGS = (
    *(f"cp{number}" for number in (866, 874, 932, 949, 950, *range(1250, 1259))),
    *(f"iso8859_{number}" for number in (*range(2, 9), 10, *range(13, 17))),
    *("koi8_r", "koi8_u", "mac_roman", "mac_cyrillic", "gbk", "gb18030", "big5hkscs", "euc_jp", "iso2022_jp"),
)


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
        legacy = [each for data in sorted(_legacy_bytes(self._plain)) for each in _legacy_patterns(data)]
        return re.compile("|".join([plain, *encoded, *legacy]), re.I)


class _Claim(NamedTuple):
    holder: Hashable
    is_typed: bool


class _Known:
    """Each secret is kept for as long as it has a holder. Any thread may read the public attributes."""

    def __init__(self) -> None:
        self.anywhere: dict[str, _Spellings] = {}
        self.in_fields: dict[str, frozenset[str]] = {}
        """The secrets that are masked as a field's whole value, with the form names that they were typed under."""
        self.legacy: dict[bytes, str] = {}
        """The secrets in `in_fields`, by their bytes in legacy encodings."""
        self.stored: frozenset[str] = frozenset()
        """The secrets in `anywhere` that were given as secrets, and not merely typed."""
        self._claims: dict[str, set[_Claim]] = {}
        self._lock = threading.Lock()

    def add(self, value: str, claim: _Claim, *, anywhere: bool, field: str = "") -> None:
        with self._lock:
            self._claims.setdefault(value, set()).add(claim)
            if not anywhere or not value.isascii():
                self.in_fields = self.in_fields | {value: self.in_fields.get(value, frozenset()) | {field}}
                self.legacy = self.legacy | dict.fromkeys(_legacy_field_values(value), value)
            if anywhere and value not in self.anywhere:
                self.anywhere = self.anywhere | {value: _Spellings(value)}
            if anywhere and not claim.is_typed:
                self.stored |= {value}

    def release(self, value: str, holder: Hashable) -> None:
        with self._lock:
            claims = {each for each in self._claims.pop(value, ()) if each.holder != holder}
            if all(each.is_typed for each in claims):
                self.stored -= {value}
            if claims:
                self._claims[value] = claims
            else:
                self.legacy = {data: known for data, known in self.legacy.items() if known != value}
                self.anywhere = {known: each for known, each in self.anywhere.items() if known != value}
                self.in_fields = {known: each for known, each in self.in_fields.items() if known != value}


_known = _Known()


def is_distinctive(value: str) -> bool:
    """A short value or a plain word also stands in text that has nothing to do with it, and masking would betray it."""
    return len(value.strip()) >= 6 and not (value.isascii() and value.isalpha() and len(value) <= 8)


def remember(
    value: str, *, typed_under: str | None = None, only_in_fields: bool = False, holder: Hashable = None
) -> None:
    """Mask it from now on or, with a `holder`, until that lets go. `typed_under` is its field's form name."""
    if value and value != REDACTED:
        claim = _Claim(holder, is_typed=typed_under is not None)
        _known.add(value, claim, anywhere=is_distinctive(value) and not only_in_fields, field=typed_under or "")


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


def stored_values() -> frozenset[str]:
    return _known.stored


def any_known(*, typed_too: bool = True) -> bool:
    return bool(_known.anywhere if typed_too else _known.stored)


def scrub(text: str) -> str:
    return _without(_patterns_for(text), text) if _known.anywhere else text


def scrub_json(value: Any, *, typed_too: bool = True) -> Any:
    """The same for every string in a value that is made of JSON's types."""
    if not any_known(typed_too=typed_too):
        return value
    text = json.dumps(value, ensure_ascii=False, default=str)
    found = [pattern for pattern in _patterns_for(text, typed_too=typed_too) if pattern.search(text)]
    return _json_without(found, value) if found else value


def scrub_fields(text: str, *, under_any_name: bool = True) -> str:
    """A query, a form or JSON without the fields whose whole value is a secret too plain for `scrub`."""
    if _known.in_fields:
        for pattern in _FIELDS:
            text = pattern.sub(lambda field: _masked_field(field, under_any_name), text)
    return text


def _masked_field(field: re.Match[str], under_any_name: bool) -> str:
    written = field["value"]
    readings = [written, unquote_plus(written)]
    if _known.legacy:
        readings += _legacy_readings(written)
    with contextlib.suppress(ValueError):
        readings.append(json.loads(f'"{written}"'))
    for value in readings:
        names = _known.in_fields.get(value)
        is_telling = under_any_name and min(len(value), len(written)) >= _SHORTEST_UNDER_ANY_NAME
        if names and (is_telling or unquote_plus(field["name"]) in names):
            start, end = field.span("value")
            return field.string[field.start() : start] + REDACTED + field.string[end : field.end()]
    return field[0]


def _legacy_readings(written: str) -> Iterator[str]:
    """The secrets that a field's value spells in a legacy encoding, URL-encoded or as bytes that were read as text."""
    for encoding in ("utf-8", "latin-1"):
        with contextlib.suppress(UnicodeEncodeError):
            data = written.encode(encoding, "surrogateescape")
            yield from filter(None, map(_known.legacy.get, (data, unquote_to_bytes(data.replace(b"+", b" ")))))


def _patterns_for(text: str, *, typed_too: bool = True) -> list[re.Pattern[str]]:
    """The patterns of the secrets that may be in a text. The longest is first, since one may hold another."""
    folded = text.lower()
    if "%" in folded:
        folded += _ESCAPED_ALPHANUMERIC.sub(lambda escape: chr(int(escape[1], 16)).lower(), folded)
    known = _known.anywhere
    wanted = known.keys() if typed_too else known.keys() & _known.stored
    candidates = [value for value in wanted if known[value].may_be_in(folded)]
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


def _legacy_bytes(value: str) -> set[bytes]:
    """The value in each legacy encoding. A character that the encoding lacks is sent as "&#1055;"."""
    return set() if value.isascii() else {value.encode(each, "xmlcharrefreplace") for each in _LEGACY_ENCODINGS}


def _legacy_field_values(value: str) -> set[bytes]:
    """With what is left of them in a multipart body, where Chromium drops what is not UTF-8 and a HAR replaces it."""
    whole = _legacy_bytes(value)
    return whole | {data.decode(errors=errors).encode() for data in whole for errors in ("ignore", "replace")}


def _legacy_patterns(data: bytes) -> Iterator[str]:
    """In a URL or a form, and in a raw body that was read as Latin-1 or as UTF-8."""
    in_url = {ord(" "): f"(?:{_in_url(' ')}|{_in_url('+')})"}
    yield "".join(in_url.get(byte) or f"(?:%(?:25)*{byte:02x}|{re.escape(chr(byte))})" for byte in data)
    yield re.escape(data.decode(errors="surrogateescape"))


def _escapes(character: str) -> str:
    """A pattern for a character: itself, its JSON, Markdown and HTML escapes, and any of those in a URL."""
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
    """A pattern for a character, URL-encoded any number of times. A page with no charset uses Windows-1252."""
    encodings = {character.encode(errors="replace"), character.encode("cp1252", "ignore")} - {b""}
    escaped = ["".join(f"%(?:25)*{byte:02x}" for byte in data) for data in sorted(encodings)]
    return f"(?:{'|'.join(escaped)}|{re.escape(character)})"
