"""Which of a page's requests are a step's write, and what their answers say."""

import contextlib
import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from browserlab import urls
from browserlab.guard.secret_text import redact_url
from browserlab.page.data_requests import is_report_address, is_sign_in_address
from browserlab.page.network import Exchange
from browserlab.workflows.format.variables import children_of
from browserlab.workflows.writes.patterns import path_of

_READING_METHODS = ("GET", "HEAD", "OPTIONS")
_SIGN_OUT = re.compile(r"(?i)(log|sign)[_-]?(out|off)")
_PASSWORD_FIELD = re.compile(r"(?i)<input[^>]{1,300}type=.?password")
_ERROR_KEYS = ("error", "errors", "usererrors", "validationerrors", "fielderrors", "errormessage")
_MESSAGE_KEYS = ("message", "msg", "detail", "title", "reason", "description")
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class Write:
    request: Exchange
    redirects: list[Exchange]
    """The requests that it was sent on to."""
    carries_values: bool
    """Whether it holds something that the row has entered."""

    @property
    def name(self) -> str:
        return f"{self.request.method} {path_of(redact_url(self.request.url))[:200]}"

    @property
    def last(self) -> Exchange:
        return self.redirects[-1] if self.redirects else self.request

    @property
    def is_pending(self) -> bool:
        return self.last.status is None and self.last.duration is None

    @property
    def answer(self) -> Exchange:
        """A 307 or 308 passes the write on. Any other redirect is its answer."""
        return next((each for each in (self.request, *self.redirects) if each.status not in (307, 308)), self.last)

    @property
    def sign_in_hop(self) -> int | None:
        """How many redirects after its answer it reached a sign-in page, counted from 0."""
        if is_sign_in_address(self.request.url):
            return None
        onward = [each for each in self.redirects if each.method == "GET"]
        hop = next((at for at, each in enumerate(onward) if is_sign_in_address(each.url)), None)
        body = self.last.body if self.request.type != "document" and self.last.mime == "text/html" else None
        if hop is None and isinstance(body, str) and len(_PASSWORD_FIELD.findall(body)) == 1:
            return max(len(onward) - 1, 0)  # A script has been sent the page, and may take its 200 for a yes.
        return hop


def writes_among(exchanges: Sequence[Exchange], values: Collection[str], unasked: Collection[str]) -> list[Write]:
    """The writes, leaving out analytics, GraphQL queries, and requests whose `signature` is in `unasked`.

    Of several tries at one request, the last counts.
    """
    latest: dict[tuple[str, str | None], Write] = {}
    for write in sending(exchanges, values):
        if write.request.type == "document" or write.carries_values or signature(write.request) not in unasked:
            latest[write.name, write.request.request_body] = write
    own = [each for each in latest.values() if is_for_site(each)]
    plain = [each for each in own if each.request.type == "document" or not _seems_report(each)]
    # A calendar may well save to /events.
    writes = plain or [each for each in own if each.carries_values and is_same_site(each.request)]
    main = [each for each in writes if each.carries_values or each.request.type == "document"]
    return [each for each in writes if not main or each in main or _continues(each, main)]


def signature(exchange: Exchange) -> str:
    return re.sub(r"\d+", "0", f"{exchange.method} {urlsplit(exchange.url).path} {exchange.request_body}")


def is_sign_out(url: str) -> bool:
    return bool(_SIGN_OUT.search(urlsplit(url).path))


def carries(exchange: Exchange, values: Collection[str]) -> bool:
    body = exchange.request_body or ""
    sent = f"{unquote_plus(urlsplit(exchange.url).query)} {body} {unquote_plus(body)}".casefold()
    spellings = {spelling.casefold() for each in values for spelling in (each, json.dumps(each)[1:-1]) if each}
    # A short value counts only as a field's whole value.
    patterns = (re.escape(each[:200]) if len(each) > 3 else rf'[="\n]{re.escape(each)}["&\s]' for each in spellings)
    return any(re.search(each, sent) for each in patterns)


def sending(exchanges: Sequence[Exchange], values: Collection[str]) -> Iterator[Write]:
    """Every request that could be a step's write, each with its redirects."""
    for each in with_redirects(exchanges, values):
        if is_sending(each.request) and not is_sign_out(each.request.url):
            yield each


def is_sending(request: Exchange) -> bool:
    has_writing_method = request.type in ("document", "xhr", "fetch") and request.method not in _READING_METHODS
    return has_writing_method and not _is_graphql_query(request)


def with_redirects(exchanges: Sequence[Exchange], values: Collection[str]) -> Iterator[Write]:
    redirects: dict[Exchange, list[Exchange]] = {}
    for each in exchanges:
        first = each
        while first.redirected_from:
            first = first.redirected_from
        if first is each:
            redirects[each] = []
        elif first in redirects:
            redirects[first].append(each)
    for request, onward in redirects.items():
        yield Write(request, onward, is_sending(request) and carries(request, values))


def is_same_site(exchange: Exchange) -> bool:
    return urls.site(exchange.url) == urls.site(exchange.place)


def is_for_site(write: Write) -> bool:
    """A request to another site may go to this site's API, or to a tracker that a blocker has stopped."""
    request = write.request
    if is_same_site(request) or write.carries_values or request.method != "POST":
        return True
    return "authorization" in map(str.lower, request.request_headers) or "mutation" in (request.request_body or "")


def _seems_report(write: Write) -> bool:
    return write.request.method == "POST" and is_report_address(write.request.url)


def _continues(write: Write, main: list[Write]) -> bool:
    """Whether a request without the row's values belongs to those with them, as /posts/7/publish does to /posts."""
    paths = [urlsplit(each.request.url).path.rstrip("/") for each in main]
    path = urlsplit(write.request.url).path
    folders = [each.rpartition("/")[0] or each for each in paths]
    return write.request.method != "POST" or any(each and path.startswith(each) for each in folders)


def _is_graphql_query(request: Exchange) -> bool:
    sent = _parsed(request.request_body)
    operations = sent if isinstance(sent, list) else [sent]
    queries = [each.get("query") if isinstance(each, dict) else None for each in operations]
    return bool(queries) and all(
        isinstance(each, str) and re.match(r"\s*(query\b|fragment\b|\{)", each) and not re.search(r"\bmutation\b", each)
        for each in queries
    )


def _parsed(body: str | bytes | None) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(body or "")
    return None


def refusal_in(write: Write, values: Collection[str]) -> str | None:
    """The message, which may be empty, if the answer's JSON reports a failure whatever its status. Otherwise None."""
    answer = _parsed(write.last.body)
    parts = [each for each in (answer if isinstance(answer, list) else [answer]) if isinstance(each, dict)]
    for graphql in [each["data"] for each in parts if isinstance(each.get("data"), dict)]:
        parts += [each for each in graphql.values() if isinstance(each, dict)]
    entered = {each.casefold() for each in values}
    for part in parts:
        for key, value in part.items():
            name = key.lower().replace("_", "")
            if isinstance(value, str) and value.casefold() in (*entered, "0", "false", "none", "ok"):
                continue  # The saved record has a field of that name.
            says_no = name in ("ok", "success", "saved", "valid") and value is False
            has_bad_status = name in ("status", "result") and value in ("error", "fail", "failure", "ERROR", "FAIL")
            if says_no or has_bad_status or (name in _ERROR_KEYS and value):
                return _words_in(part)
    return None


def has_result(write: Write) -> bool:
    """Whether a GraphQL answer has data beside its errors, so that a part of it may have been done."""
    answer = _parsed(write.last.body)
    return isinstance(answer, dict) and bool(answer.get("errors")) and any(_leaves(answer.get("data")))


def words_of(write: Write) -> str:
    """What the answer to a failed request says, if it is data or a short text."""
    body = write.last.body
    if isinstance(answer := _parsed(body), dict | list):
        return _words_in(answer)
    return " ".join(body.split()) if isinstance(body, str) and "<" not in body and len(body) < _LONGEST_TEXT else ""


def _words_in(answer: Any) -> str:
    if isinstance(answer, list):
        return " ".join(filter(None, map(_words_in, answer)))[:_LONGEST_TEXT]
    if not isinstance(answer, dict):
        return answer[:_LONGEST_TEXT] if isinstance(answer, str) else ""
    named = [value for key, value in answer.items() if key.lower().replace("_", "") in (*_MESSAGE_KEYS, *_ERROR_KEYS)]
    return _words_in(named or list(answer.values()))


def _leaves(data: Any) -> Iterator[Any]:
    if isinstance(data, dict | list):
        for each in children_of(data):
            yield from _leaves(each)
    else:
        yield data
