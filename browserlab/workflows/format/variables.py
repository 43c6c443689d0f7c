"""`${name}` in a workflow's texts. A value is data wherever it lands, and is never read for names of its own."""

import datetime as dt
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from browserlab.errors import InvalidArgumentError

Variables = Mapping[str, Any]

_REFERENCE = re.compile(r"\$\$\{|\$\{([^{}]*)\}")
_HOST = re.compile(r"[\w.-]*(:\d+)?|\[[\da-f:]+\](:\d+)?", re.I)


def pieces(template: str) -> Iterator[tuple[str, bool]]:
    """Its literal texts and its references in turn, each with whether it is a reference. `$${` is a literal `${`."""
    at = 0
    for found in _REFERENCE.finditer(template):
        before = template[at : found.start()]
        if found[1] is None:
            yield before + "${", False
        else:
            yield before, False
            yield found[1].strip(), True
        at = found.end()
    yield template[at:], False


def literal(text: str) -> str:
    return text.replace("${", "$${")


def names_in(value: Any) -> set[str]:
    """The variables that a text, or anything of JSON's types, refers to."""
    if isinstance(value, str):
        return {piece.partition(".")[0] for piece, is_reference in pieces(value) if is_reference}
    return set[str]().union(*map(names_in, children_of(value)))


def children_of(value: Any) -> Iterable[Any]:
    """The values in a dict or a list. Anything else has none."""
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list | tuple) else ()


def look_up(reference: str, variables: Variables) -> Any:
    name, _, part = reference.partition(".")
    if name not in variables:
        raise InvalidArgumentError(f"${{{name}}} has no value, since the step that sets it did not run.")
    value = variables[name]
    if part and not (isinstance(value, Mapping) and part in value):
        has = f"It has {', '.join(map(str, value))}." if isinstance(value, Mapping) else "Loop over it, if it is rows."
        raise InvalidArgumentError(f"${{{name}}} has no {part!r}. {has}")
    return value[part] if part else value


def as_text(value: Any) -> str:
    """As a person would type it: 3.0 is 3, a date has no midnight, and what is missing is empty."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if value is None or str(type(value).__name__) in ("NAType", "NaTType") or value != value:
        return ""
    if isinstance(value, dt.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e-4 and abs(value) < 1e15 else f"{value:f}".rstrip("0").rstrip(".")
    return str(value).lower() if isinstance(value, bool) else str(value)


def filled(template: str, variables: Variables, escape: Callable[[str], str] = str) -> str:
    return "".join(
        escape(as_text(look_up(piece, variables))) if is_reference else piece
        for piece, is_reference in pieces(template)
    )


def resolved(value: Any, variables: Variables) -> Any:
    """A text that is one reference and nothing else keeps its value's type."""
    if isinstance(value, dict):
        return {key: resolved(each, variables) for key, each in value.items()}
    if isinstance(value, list):
        return [resolved(each, variables) for each in value]
    if not isinstance(value, str):
        return value
    whole = _REFERENCE.fullmatch(value)
    return look_up(whole[1].strip(), variables) if whole and whole[1] else filled(value, variables)


def css_escaped(text: str) -> str:
    """Escaped so that it is safe both in a quoted string of CSS and as an identifier."""
    return "".join(each if each.isascii() and each.isalpha() else f"\\{ord(each):06x} " for each in text)


def place_in_url(before: str) -> str:
    """Where a value lands after that much of an address: at its "start", in its "host", or in its "rest"."""
    if not before:
        return "start"
    is_past_host = re.match(r"(\w+://)?[^/?#]*[/?#]", before) and not re.fullmatch(r"\w+://[^/?#]*", before)
    return "rest" if is_past_host else "host"


def filled_url(template: str, variables: Variables) -> str:
    """A value that begins the address is an address. In the host it must be a host's name, and after it is encoded."""
    url, after_start = "", False
    for piece, is_reference in pieces(template):
        if not is_reference:
            url = (url.rstrip("/") if after_start and piece.startswith("/") else url) + piece
            continue
        text, place = as_text(look_up(piece, variables)), place_in_url(url)
        is_dots = place == "rest" and text in (".", "..") and url.endswith("/") and not re.search("[?#]", url)
        if is_dots or (place == "host" and not _HOST.fullmatch(text)):
            raise InvalidArgumentError(f"${{{piece}}} is {text!r:.60}, which would lead the address elsewhere.")
        url, after_start = url + (quote(text, safe="", errors="replace") if place == "rest" else text), place == "start"
    return url
