"""The JSON answers to the requests of the documents that a tab shows now."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from browserlab import context
from browserlab.errors import InvalidArgumentError, NotFoundError, TooLargeError
from browserlab.extract.json_data.lists import RecordList, lists_at, record_lists
from browserlab.extract.json_data.parameters import Parameters, parameters_of
from browserlab.extract.records import parse_json
from browserlab.guard.secret_text import redact_url
from browserlab.page.frames import Frame
from browserlab.page.network import Exchange
from browserlab.page.page import Page

_OPERATION_NAME = re.compile(r'"operationName"\s*:\s*"(\w+)"|^\W*(?:query\W+)?(?:query|mutation)\s+(\w+)')
_FIRST_FIELD = re.compile(r"\s*(?:query\b[^{]*)?\{\s*(\w+)")
_MAY_BE_JSON = re.compile(r"json|javascript|text/plain|text/html|^$")


@dataclass(eq=False)
class Answer:
    """An answer, or one of those in a batch of GraphQL operations."""

    exchange: Exchange
    frame: Frame
    parameters: Parameters
    operation: str = ""
    document: Any = None
    problem: str | None = None
    """Why it has no rows that can be trusted."""
    is_too_deep: bool = False

    @property
    def number(self) -> int:
        """Its request's place in the order of requests."""
        return int(self.exchange.id[1:])

    @cached_property
    def path(self) -> str:
        return urlsplit(self.exchange.url).path.partition(";")[0]

    @property
    def address(self) -> str:
        """Without its query, which may hold a secret."""
        path = redact_url(self.path)
        return f"{path}#{self.operation}" if self.operation else path

    @cached_property
    def endpoint(self) -> tuple[str, ...]:
        """Equal for the answers that are different pages of one kind of rows."""
        path = re.sub(r"(?<=/)\d+(?=$|[/.])", "0", self.parameters["/"])
        return self.exchange.method, path, self.operation

    @cached_property
    def lists(self) -> list[RecordList]:
        every = record_lists(self.document)
        return [each for each in every if not (self.operation and re.match(r"(errors|extensions)\b", each.key))]

    @property
    def is_one_record(self) -> bool:
        """Whether it is one thing, such as /orders/7, whose lists are then only its parts."""
        inner = self.document.get("data", self.document) if isinstance(self.document, dict) else None
        return isinstance(inner, dict) and str(inner.get("id")) == self.path.rstrip("/").rpartition("/")[2]

    def lists_for(self, key: str | None) -> list[RecordList]:
        return self.lists if key is None else lists_at(self.document, key)

    def matches(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.exchange.url) or (self.operation and pattern.search(self.address)))

    def is_named_whole_by(self, pattern: re.Pattern[str]) -> bool:
        """False where the pattern is only the start of its path, as /orders is of /orders/7 and of /orders-count."""
        whole = self.exchange.url.partition("?")[0].partition(";")[0]
        for text in (self.address, whole, self.exchange.url):
            for match in pattern.finditer(text):
                rest = re.split(r"[?#]", text[match.end() :])[0]
                if "?" in text[: match.end()] or re.fullmatch(r"(/pages?[/_-]?\d+)?(/|\.\w+)?", rest):
                    return True
        return False


class AnswerLog:
    """Reads each answer once, as it comes, so that it does not matter when the browser forgets its body."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._read: set[str] = set()

    def requests(self) -> Iterator[tuple[Exchange, Frame]]:
        frames = {frame.document.loader_id: frame for frame in _permitted_frames(self._page, self._page.frames.main)}
        may_see = context.current().shows_request
        # An older failure is left out, since the request that made up for it may have been dropped.
        for _, exchange in self._page.network.journal.unbroken():
            is_data = exchange.type in ("xhr", "fetch") and exchange.loader_id in frames
            if is_data and (may_see is None or may_see(exchange.url, exchange.place)):
                yield exchange, frames[exchange.loader_id]

    async def read_new(self, is_wanted: Callable[[Exchange], bool]) -> list[Answer]:
        """Those that have ended since the last call, in the order of their requests."""
        answers: list[Answer] = []
        for exchange, frame in list(self.requests()):
            if exchange.duration is not None and exchange.id not in self._read and is_wanted(exchange):
                answers += await self._answers_in(exchange, frame)
                self._read.add(exchange.id)
        return answers

    async def _answers_in(self, exchange: Exchange, frame: Frame) -> list[Answer]:
        status = exchange.status or 0
        if "ERR_ABORTED" in (exchange.error or "") or (300 <= status < 400 and status != 304) or status == 204:
            return []
        answers = asked_for(exchange, frame)
        try:
            document = await self._document_of(exchange)
        except (InvalidArgumentError, NotFoundError, TooLargeError) as error:
            for answer in answers:
                answer.problem, answer.is_too_deep = str(error).partition(". ")[0], isinstance(error, TooLargeError)
            return answers
        is_batch = bool(answers[0].operation) and isinstance(document, list) and len(document) == len(answers)
        for answer, part in zip(answers, document if is_batch else [document], strict=False):
            answer.document, answer.problem = part, _reported_error(part, answer.operation)
        return answers

    async def _document_of(self, exchange: Exchange) -> Any:
        if (exchange.status or 0) >= 400:
            raise NotFoundError(f"the server answered {exchange.status}")
        if exchange.error:
            raise NotFoundError(exchange.error.removeprefix("net::"))
        if not _MAY_BE_JSON.search(exchange.mime or ""):
            raise InvalidArgumentError("it is not JSON")
        body = await self._page.network.body_of(exchange)
        return parse_json(body if isinstance(body, str) else body.decode(errors="replace"))


def asked_for(exchange: Exchange, frame: Frame) -> list[Answer]:
    """An answer without its document for each thing that a request asks for."""
    body: Any = exchange.request_body
    with contextlib.suppress(InvalidArgumentError, TooLargeError):
        body = body and parse_json(body)
    is_batch = isinstance(body, list) and body and all(_operation_of("", each) for each in body)
    answers = []
    for part in body if is_batch else [body]:
        operation = _operation_of(exchange.url, part)
        parameters = parameters_of(exchange.url, part) | ({"#": operation} if operation else {})
        answers.append(Answer(exchange, frame, parameters, operation))
    return answers


def _operation_of(url: str, body: Any) -> str:
    """The name of a GraphQL operation, or of its first field."""
    if isinstance(body, str) and (named := _OPERATION_NAME.search(body)):  # The log keeps only the start of a long one.
        return named[1] or named[2]
    fields = body if isinstance(body, dict) else dict(parse_qsl(urlsplit(url).query))
    name, query = fields.get("operationName"), fields.get("query")
    if isinstance(name, str) and re.fullmatch(r"\w+", name):
        return name
    if not isinstance(query, str) or "{" not in query:
        return ""
    found = re.search(r"(?m)^\s*(?:query|mutation)\s+(\w+)", query) or _FIRST_FIELD.match(query)
    return found[1] if found else ""


def _reported_error(document: Any, operation: str) -> str | None:
    """GraphQL reports failures with the status 200, and leaves nulls where the data would be."""
    errors = document.get("errors") if operation and isinstance(document, dict) else None
    if not errors:
        return None
    first = errors[0] if isinstance(errors, list) else errors
    message = first.get("message", first) if isinstance(first, dict) else first
    return f"the server reported {json.dumps(str(message)[:200], ensure_ascii=False)}"


def _permitted_frames(page: Page, frame: Frame) -> Iterator[Frame]:
    yield frame
    for child in page.frames.children(frame):
        yield from _permitted_frames(page, child)
