"""Credentials in HTTP traffic: in headers, in forms, in JSON, and wherever a server repeats them."""

import contextlib
import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

from browserlab.guard.redaction import redact_string
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text, redact_url
from browserlab.known_secrets import REDACTED, scrub, scrub_fields

_SHOWN_BODY = 4000
_JSON_FIELD = re.compile(r'"(?P<name>[^"\\]{1,100})"\s*:\s*(?:"(?P<value>(?:[^"\\]++|\\.)*+)"|(?P<number>\d++))')
_FORM_FIELD = re.compile(r"(?:^|&)(?P<name>[^&=\s]{1,100})=(?P<value>[^&]*)")
_PARAMETER = re.compile(r"(?<=[?&])(?P<name>[^&=#]+)=(?P<value>[^&#]*)")
_PART = re.compile(r'; name="(?P<name>[^"]{1,100})"[^\r]*\r\n(?:[^\r]+\r\n)*\r\n(?P<value>.*?)(?=\r\n--|\Z)', re.S)
_TAG = re.compile(r"<(?:input|meta)\b[^>]{0,5000}>", re.I)
_ATTRIBUTE = re.compile(r"""\b(name|value|content)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_CREDENTIAL = re.compile(r"(bearer|basic|token) \S+|(?=.*\d)[\w+/=.~-]{20,}", re.I)
_MAY_HOLD_SECRET = re.compile(r"://|[?&]\w+=|eyJ|Bearer ")
_EVENT_STREAM_STARTS = ("data:", "event:", "id:", "retry:", ":")
# A shorter value, or one that is a plain word, also stands in text that has nothing to do with it.
_SHORTEST = 6
_ORDINARY = re.compile(r"[A-Za-z]{0,11}|[a-z]{2,3}[-_][A-Za-z]{2,4}|[A-Z][a-z]+/\w+")


def is_secret_header(name: str) -> bool:
    return looks_secret(name) and not name.lower().startswith(("access-control-", "www-auth", "proxy-authenticate"))


def secret_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Those whose name or value looks like a credential's, by lower-case name."""
    return {
        name.lower(): value
        for name, value in headers.items()
        if is_secret_header(name) or _CREDENTIAL.fullmatch(value.strip()) or scrub(value) != value
    }


def clean_headers(headers: Mapping[str, str], secret: Iterable[str] = ()) -> dict[str, str]:
    """By lower-case name. `secret` names further ones to mask."""
    masked = {name.lower() for name in secret}

    def cleaned(name: str, value: str) -> str:
        if is_secret_header(name) or name.lower() in masked:
            return REDACTED
        return redact_url(value) if "?" in value or "://" in value else scrub(value)

    return {name.lower(): cleaned(name, value) for name, value in headers.items()}


def clean_url(url: str) -> str:
    """Like `redact_url`, but it keeps what a replay must tell requests apart by: ?code=DE, or a page's token."""

    def shielded(parameter: re.Match[str]) -> str:
        name, value = unquote_plus(parameter["name"]), parameter["value"]
        is_page_token = looks_secret(name) and not _names_credential(name)
        if is_page_token or (name in ("code", "key") and len(value) < 16):
            return parameter[0].replace("=", "\0")  # Without its "=", `redact_url` passes over it.
        return parameter[0]

    return redact_url(_PARAMETER.sub(shielded, scrub_fields(url))).replace("\0", "=")


def clean_body(text: str) -> str:
    """A form or JSON without the values of secret-looking fields, and without the secrets that are known."""
    text = scrub_fields(scrub(text))
    kept: list[str] = []
    position = 0
    for field in _secret_fields(text):
        group = "value" if field["value"] is not None else "number"
        kept += text[position : field.start(group)], REDACTED if group == "value" else f'"{REDACTED}"'
        position = field.end(group)
    return "".join(kept) + text[position:]


def masked_body(body: str | bytes | None) -> str | bytes | None:
    if not body:
        return body
    start = body[: 2 * _SHOWN_BODY]  # It is masked before it is cut, or a half of a secret could stay.
    if isinstance(start, bytes):
        return scrub(start.decode(errors="surrogateescape")).encode(errors="surrogateescape")[:_SHOWN_BODY]
    text = scrub(start)
    if len(text) > _SHOWN_BODY:
        text = text[:_SHOWN_BODY] + '"'  # The quote closes a secret that the cut has left open.
    return redact_string(clean_body(text))


def clean_json(value: Any) -> Any:
    """JSON values without those of secret-looking fields, and without the secrets in addresses and web tokens."""
    if isinstance(value, list):
        return list(map(clean_json, value))
    if isinstance(value, dict):
        return {name: REDACTED if _is_credential(name, each) else clean_json(each) for name, each in value.items()}
    if isinstance(value, str) and _MAY_HOLD_SECRET.search(value):
        return redact_text(value) if " " in value else redact_url(value)
    return value


def _is_credential(name: str, value: Any) -> bool:
    return _names_credential(name) and not isinstance(value, bool) and value not in (None, "")


def _secret_fields(text: str) -> Iterator[re.Match[str]]:
    start = text[:200].lstrip()
    if start.startswith("--"):
        pattern = _PART
    elif re.match(r"[\w%.\[\]+-]+=", start):
        pattern = _FORM_FIELD
    else:
        pattern = _JSON_FIELD
    return (
        each
        for each in pattern.finditer(text)
        if _names_credential(unquote_plus(each["name"])) and each[0][-2:] != '""'
    )


def _names_credential(name: str) -> bool:
    # A page token is a place in a list, and "token_type" describes a token without being one.
    return looks_secret(name) and not re.search(
        r"(?i)page|next|continuation|(type|count|url|uri|endpoint|_at|_in)$", name
    )


class Scrubber:
    """Learns the secrets of some traffic, then removes them from any part of it."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self.headers = {name.lower() for name in headers}
        self._known: set[str] = set()
        self._pattern: re.Pattern[str] | None = None
        self.add(headers.values())

    def add(self, secrets: Iterable[str], *, surely: bool = False) -> None:
        for secret in secrets:
            if len(secret) >= _SHORTEST and REDACTED not in secret and (surely or not _ORDINARY.fullmatch(secret)):
                spellings = quote(secret, safe=""), quote_plus(secret), html.escape(secret), json.dumps(secret)[1:-1]
                self._known.update([secret, *spellings])
                self._pattern = None

    def learn(self, url: str, headers: Iterable[tuple[str, str]], sent: bytes, received: bytes) -> None:
        for name, value in headers:
            if name in ("cookie", "set-cookie"):
                cookies = value.split(";") if name == "cookie" else [line.split(";")[0] for line in value.splitlines()]
                self.add(each.partition("=")[2].strip(' "') for each in cookies)
            elif is_secret_header(name):
                self.add(value.split()[-1:])
        for text in (url.partition("?")[2], sent.decode(errors="replace")):
            self.add((_plain(field) for field in _secret_fields(text)), surely=True)
        text = received.decode(errors="replace")
        if text[:200].lstrip().startswith(("{", "[", "<", *_EVENT_STREAM_STARTS)):
            self.add(_plain(field) for field in _secret_fields(text))
        for tag in _TAG.findall(text):
            attributes = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag)}
            if looks_secret(attributes.get("name", "")):
                self.add([html.unescape(attributes.get("value") or attributes.get("content", ""))])

    def text(self, text: str) -> str:
        text = scrub(text)
        if self._known and not self._pattern:
            self._pattern = re.compile("|".join(map(re.escape, sorted(self._known, key=len, reverse=True))))
        return self._pattern.sub(REDACTED, text) if self._pattern else text

    def url(self, url: str) -> str:
        return self.text(clean_url(url))

    def body(self, data: bytes, content_type: str) -> bytes:
        if content_type.startswith(("image/", "font/")):
            return data
        text = data.decode(errors="surrogateescape")
        holds_json = "json" in content_type or "event-stream" in content_type
        return self.text(clean_body(text) if holds_json else text).encode(errors="surrogateescape")


def _plain(field: re.Match[str]) -> str:
    value = field["value"] or ""
    if field.re is _JSON_FIELD:
        with contextlib.suppress(ValueError):
            return str(json.loads(f'"{value}"')).encode(errors="replace").decode()
    return unquote_plus(value) if field.re is _FORM_FIELD else value
