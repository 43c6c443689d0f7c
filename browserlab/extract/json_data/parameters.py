"""What a request asks for: which rows (its filters and order), and from where among them (its page)."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from browserlab.guard.secret_names import looks_secret

Parameters = dict[str, str]
Role = Literal["page", "offset", "cursor", "size", "marker", "noise", "selection"]

_DEEPEST = 8
_PAGE = re.compile(r"p|pg|pn|paged|(current)?page(num|number|no|index|current)?|current|seite|pagina")
_OFFSET = re.compile(r"(page)?offset|skip|start(row|index|at)?|from|idisplaystart")
_SIZE = re.compile(
    r"(page)?(size|limit)|perpage|(hits|items|results)perpage|first|top|take|length|rows|count|end(row|index)?"
)
_CURSOR = re.compile(r".*cursor|.*after|.*(page|next|skip|continuation)token|next|continuation|(max|last|before)id")
_NOISE = re.compile(r"|ts|timestamp|nonce|draw|secho|rand(om)?|rnd|cb|cachebuster|nocache|sign|(request|trace)id")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
_BEFORE_ALL = ("", "0", "-1", "*", "null", "undefined")
_CLOCK_SKEW = 600  # Seconds.


class Place(NamedTuple):
    """Where an answer lies among the rows, as far as its request says."""

    page: int | None = None
    offset: int | None = None
    cursor: str = ""
    size: str = ""
    marker: str = ""
    """The values of parameters that are seen to change with the page, though their names do not say so."""

    @property
    def start(self) -> "Place":
        return self._replace(size="")

    @property
    def is_named(self) -> bool:
        return self.page is not None or self.offset is not None or bool(self.cursor)

    @property
    def is_later(self) -> bool:
        return (self.page or 0) > 1 or (self.offset or 0) > 1 or bool(self.cursor)


def parameters_of(url: str, body: Any) -> Parameters:
    """Those of the path, the query and the body. `body` is a form's text, or JSON values."""
    parts = urlsplit(url)
    pairs: list[tuple[str, Any]] = list(parse_qsl(parts.query))
    if numbered := re.search(r"(?i)/pages?[/_-]?(\d+)", parts.path):
        pairs.append(("page", numbered[1]))
    if isinstance(body, str):
        pairs += parse_qsl(body) or [("body", body)]
    elif body:
        pairs.append(("body", body))
    parameters = {"/": parts.netloc + re.sub(r"(?i)/pages?[/_-]?\d+", "", parts.path).rstrip("/")}
    for name, value in (leaf for pair in pairs for leaf in _leaves(*pair, depth=0)):
        parameters[name] = f"{parameters[name]},{value}" if name in parameters else value
    return parameters


def role_of(name: str, value: str, sent_at: float) -> Role:
    whole, last = (re.sub(r"[\W_]", "", each).lower() for each in (name, re.split(r"[.\[]", name)[-1]))
    is_small_number = bool(re.fullmatch(r"\d{1,7}", value, re.ASCII))
    counted: dict[Role, re.Pattern[str]] = {"page": _PAGE, "offset": _OFFSET, "size": _SIZE}
    for role, pattern in counted.items():
        if is_small_number and (pattern.fullmatch(whole) or pattern.fullmatch(last)):
            return role
    if (_CURSOR.fullmatch(last) and not _DATE.fullmatch(value)) or last == "page":
        return "cursor"
    is_noise = _NOISE.fullmatch(last) or looks_secret(name) or _is_time_or_chance(value, sent_at)
    return "noise" if is_noise and name != "/" else "selection"


def place_of(parameters: Parameters, roles: dict[str, Role]) -> Place:
    def values(role: Role) -> list[str]:
        return [value for name, value in parameters.items() if roles[name] == role]

    page, offset = (next(map(int, values(role)), None) for role in ("page", "offset"))
    cursor = ",".join(each for each in values("cursor") if each not in _BEFORE_ALL)
    return Place(page, offset, cursor, ",".join(values("size")), ",".join(values("marker")))


def _is_time_or_chance(value: str, sent_at: float) -> bool:
    if re.fullmatch(r"\d{10}|\d{13}", value):
        return abs(int(value[:10]) - sent_at) < _CLOCK_SKEW
    return bool(re.fullmatch(r"0\.\d{9,}", value))


def _leaves(name: str, value: Any, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, dict) and depth < _DEEPEST:
        for inner, each in value.items():
            yield from _leaves(f"{name}.{inner}", each, depth + 1)
    elif value not in (None, "", []):
        yield name, value if isinstance(value, str) else json.dumps(value)
