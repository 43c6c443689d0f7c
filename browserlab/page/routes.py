"""Rules that answer a tab's requests in the network's place."""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.client import responses

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError

TYPES = ("document", "stylesheet", "image", "media", "font", "script", "xhr", "fetch", "eventsource", "ping", "other")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    type: str
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes

    @classmethod
    def of(cls, paused: Json) -> "Request":
        request = paused["request"]
        headers = {name.lower(): value for name, value in request["headers"].items()}
        body = b"".join(base64.b64decode(entry.get("bytes", "")) for entry in request.get("postDataEntries", ()))
        return cls(request["method"], request["url"], paused["resourceType"].lower(), headers, body)

    @property
    def preflight_for(self) -> str | None:
        """The method that it asks permission for, if the browser sent it ahead of a request to another origin."""
        return self.headers.get("access-control-request-method") if self.method == "OPTIONS" else None


@dataclass(frozen=True)
class Answer:
    status: int = 200
    headers: Sequence[tuple[str, str]] = ()
    body: bytes = b""
    failure: str | None = None
    """The protocol's name for a network error to give instead."""
    is_unfinished: bool = False
    """It is the part of a stream that had come when the page left it or the recording ended."""


BLOCKED = Answer(failure="BlockedByClient")


@dataclass(eq=False)
class Rule:
    answer: Callable[[Request], Answer | None]
    """None leaves a request to earlier rules, and then to the network."""
    url: re.Pattern[str] | None = None
    type: str | None = None
    method: str | None = None
    hits: int = 0
    is_trusted: bool = False
    """Whether the documents that it answers with may reach loopback servers."""

    def __post_init__(self) -> None:
        if self.type not in (None, *TYPES):
            raise InvalidArgumentError(f"type={self.type!r} is unknown. Use one of {', '.join(TYPES)}.")

    def answer_for(self, request: Request) -> Answer | None:
        if self.url and not self.url.search(request.url):
            return None
        # Interception calls every script's request an XHR.
        if self.type and self.type.replace("fetch", "xhr") != request.type.replace("fetch", "xhr"):
            return None
        if self.method and self.method != (request.preflight_for or request.method):
            return None
        answer = self.answer(request)
        if answer is not None and not request.preflight_for:
            self.hits += 1
        return answer


def fulfilment(request: Request, answer: Answer) -> Json:
    """The parameters of `Fetch.fulfillRequest`. A page of any origin may read the answer."""
    cors = {
        "access-control-allow-origin": request.headers.get("origin"),
        "access-control-allow-credentials": "true" if "origin" in request.headers else None,
        "access-control-allow-methods": request.preflight_for,
        "access-control-allow-headers": request.headers.get("access-control-request-headers"),
    }
    if request.preflight_for:
        answer = Answer(204)
    headers = [(name, value) for name, value in answer.headers if not cors.get(name.lower())]
    headers += [(name, value) for name, value in cors.items() if value]
    return {
        "responseCode": answer.status,
        "responsePhrase": responses.get(answer.status, "Unknown"),
        "responseHeaders": [{"name": name, "value": value} for name, value in headers],
        "body": base64.b64encode(answer.body).decode(),
    }
