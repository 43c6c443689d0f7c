"""Answers requests from the entries of an HTTP Archive, in the network's place."""

import collections
import dataclasses
import datetime as dt
import re
from urllib.parse import unquote

from browserlab.guard.secret_text import redact_url
from browserlab.guard.traffic import clean_body, clean_url
from browserlab.known_secrets import REDACTED
from browserlab.page.har import sent_text
from browserlab.page.har_reading import Entry
from browserlab.page.response_copies import Recorded
from browserlab.page.routes import Answer, Request

_CACHE_BUSTER = re.compile(r"(?<=[?&])\w+=(?:(?P<seconds>\d{10})(?:\d{3})?|0\.\d{12,})(?=&|$)")
_SAME_TIME_SECONDS = 60
_BOUNDARY = re.compile(r"-+WebKitFormBoundary\w+")
_WHOLE_EVENTS = re.compile(rb".*(?:\n\r?\n|\r\r)", re.S)
_RECONNECT_IN_A_DAY = b"retry: 86400000\n\n"

_Key = tuple[str, str, str]


def confusable(recorded: list[Recorded]) -> str | None:
    """The address of requests that got different answers and differ only in what is taken for a secret, if any."""
    first: dict[object, tuple[Request, Answer]] = {}
    for time, request, answer in recorded:
        earlier, earlier_answer = first.setdefault(
            _key(request.method, request.url, sent_text(request), time), (request, answer)
        )
        if (
            len({_CACHE_BUSTER.sub("", each.url) for each in (earlier, request)}) > 1
            and earlier_answer.body != answer.body
        ):
            return redact_url(request.url)
    return None


def _key(method: str, url: str, body: str, time: dt.datetime) -> _Key:
    """What two requests must share to be the same one. A random number, or the time of asking, is no part of that."""

    def without_cache_buster(parameter: re.Match[str]) -> str:
        is_other_time = parameter["seconds"] and abs(int(parameter["seconds"]) - time.timestamp()) > _SAME_TIME_SECONDS
        return parameter[0] if is_other_time else ""

    url = _CACHE_BUSTER.sub(without_cache_buster, clean_url(url.partition("#")[0]))
    body = _BOUNDARY.sub("", clean_body(body))
    # Escapes in a legacy charset are no UTF-8, and must stay distinct.
    return method.upper(), unquote(url, errors="backslashreplace"), unquote(body, errors="backslashreplace")


class Replay:
    """Equal requests get their recorded answers in order, and then the last one again."""

    def __init__(self, entries: list[Entry], *, offline: bool) -> None:
        self.missed: list[str] = []
        self._offline = offline
        self._entries: dict[_Key, Entry] = {}
        self._answers: dict[_Key, collections.deque[Answer]] = collections.defaultdict(collections.deque)
        for entry in entries:
            key = _key(entry.method, entry.url, entry.body, entry.time)
            self._entries[key] = entry
            self._answers[key].append(entry.answer)

    def answer(self, request: Request) -> Answer | None:
        if request.preflight_for:
            return Answer(204)
        key = _key(request.method, request.url, sent_text(request), dt.datetime.now(dt.UTC))
        if key not in self._answers and REDACTED in "".join(key):
            self._mask_recorded()
        if answers := self._answers.get(key):
            answer = answers.popleft() if len(answers) > 1 else answers[0]
            if answer.is_unfinished and _is_event_stream(request, answer):
                return _without_reconnecting(answer)
            return answer
        if len(self.missed) < 1000 and not request.url.endswith("/favicon.ico"):
            self.missed.append(f"{request.method} {redact_url(request.url)}")
        return Answer(failure="InternetDisconnected") if self._offline else None

    def _mask_recorded(self) -> None:
        """A file may hold in clear what has become a secret since it was loaded, by being typed."""
        for key, entry in self._entries.items():
            self._answers.setdefault(_key(entry.method, entry.url, entry.body, entry.time), self._answers[key])


def _is_event_stream(request: Request, answer: Answer) -> bool:
    kinds = request.headers.get("accept", ""), dict(answer.headers).get("content-type", "")
    return request.method == "GET" and all(kind.startswith("text/event-stream") for kind in kinds)


def _without_reconnecting(answer: Answer) -> Answer:
    """A replayed stream ends, upon which an EventSource would ask again and get each event twice."""
    events = _WHOLE_EVENTS.match(answer.body)
    return dataclasses.replace(answer, body=(events[0] if events else b"") + _RECONNECT_IN_A_DAY)
