"""Tells what a page keeps doing by itself, such as polling, from what input has made it do."""

import collections
import re
from collections.abc import Hashable, Sequence
from urllib.parse import urlsplit

from browserlab.page.console import Message
from browserlab.page.exchange import Exchange

Entry = Exchange | Message

_WORD = re.compile(r"[\w-]+")
_DIGIT = re.compile(r"\d")
_COMPARED_LENGTH = 1000
_LATEST_COMPARED = 500
# Once may be part of loading the page.
_TIMES_WITHOUT_INPUT = 2
_TIMES_AFTER_ONE_INPUT = 3


class Background:
    """Learns from some entries of a tab's logs. `entry in background` tells whether the page repeats it by itself."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        unasked = [each for each in entries if each.input_at is None]
        without_input = collections.Counter(map(_pattern_of, unasked[-_LATEST_COMPARED:]))
        # A click may start a poll. One that retries, or deletes three rows, does not.
        requests = (each for each in entries if isinstance(each, Exchange) and each.input_at is not None)
        answered = [each for each in requests if each.status and not each.has_failed]
        after_input = collections.Counter(
            (_pattern_of(each), each.input_at, each.url, each.request_body) for each in answered[-_LATEST_COMPARED:]
        )
        self._patterns = {pattern for pattern, times in without_input.items() if times >= _TIMES_WITHOUT_INPUT}
        self._patterns |= {key[0] for key, times in after_input.items() if times >= _TIMES_AFTER_ONE_INPUT}

    def __contains__(self, entry: Entry) -> bool:
        return _pattern_of(entry) in self._patterns

    def has_request_like(self, request: Exchange) -> bool:
        """Whether it has succeeded or failed. One that has no answer yet may do either."""
        return any((_request_pattern(request), has_failed) in self._patterns for has_failed in (False, True))


def _pattern_of(entry: Entry) -> Hashable:
    if isinstance(entry, Message):
        return entry.loader_id, entry.url, entry.line, _without_ids(entry.text)
    return _request_pattern(entry), entry.has_failed


def _request_pattern(request: Exchange) -> Hashable:
    """The caller tells a Save button from a timer that saves to the same address."""
    address = urlsplit(request.url)
    sent = str(request.body) if request.method == "SEND" else request.request_body or ""
    return request.loader_id, request.caller, request.method, address.netloc, _without_ids(f"{address.path} {sent}")


def _without_ids(text: str) -> str:
    """Counters, times and ids differ from one repetition to the next."""
    return _WORD.sub(lambda word: "0" if _DIGIT.search(word[0]) else word[0], text[:_COMPARED_LENGTH])
