"""Waits for a page to finish what it is doing. Each wait needs a sign of work, and each sign counts for a while."""

import asyncio
import math
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.page.data_requests import DataRequest
from browserlab.page.frames import Frame
from browserlab.page.page import Page

_LAST_MOMENTS = 0.3
_BETWEEN_LOOKS = 0.015
# How long a page gets to act on input, an answer or a change; and the same while it is built piece by piece.
_MOMENT, _LONG_MOMENT = 0.04, 0.3
# Longer timers that do not answer input are for other things than drawing rows.
_SHORT_TIMER = 0.5
# How long these count after the last sure sign: changes that add nothing, as a ticker's; short timers and growth; and
# requests that do not answer input, which a page may keep open for ever.
_CHANGES, _WORK, _OTHER_REQUESTS = 0.6, 1.0, 2.0
# What stands in for the evidence where the page's timers cannot be seen.
_UNSEEN_TIMER, _UNSEEN_DEBOUNCE = 0.1, 1.6
# The longest timer, spinner and request to wait for if they answer input.
_DEBOUNCE, _SPINNER, _ANSWER = 2.0, 4.0, 15.0


class Timer(NamedTuple):
    delay: float
    follows_input: bool
    recurs: bool


@dataclass(frozen=True)
class Signs:
    """What a page says of its own work. The defaults are those of a page without scripts."""

    timers: list[Timer] = field(default_factory=list)
    knows_timers: bool = True
    is_idle: bool = True
    is_reading_body: bool = False
    uses_streams: bool = False
    shows_spinner: bool = False
    watched_for: float = math.inf
    since_input: float = math.inf
    since_change: float = math.inf
    since_growth: float = math.inf
    since_earlier_growth: float = math.inf

    @classmethod
    async def of(cls, frame: Frame) -> "Signs":
        reply: Json | None = await frame.run("signsOfWork")
        if reply is None:
            return cls()
        times = [reply["watchedFor"], reply["sinceInput"], reply["sinceChange"], *reply["sinceGrowth"]]
        return cls(
            [Timer(*each) for each in reply["timers"]],
            reply["knowsTimers"],
            reply["isIdle"],
            reply["isReadingBody"],
            reply["usesStreams"],
            reply["showsSpinner"],
            *(math.inf if each is None else each for each in times),
        )

    def awaits_timer(self, longest: float) -> bool:
        """Whether a timer that was set in answer to input has yet to fire."""
        return any(timer.follows_input and timer.delay <= longest for timer in self.timers)

    @property
    def pace(self) -> float:
        """How long the page may pause between two changes that belong together."""
        periods = [timer.delay + _MOMENT for timer in self.timers if timer.recurs and timer.delay <= _SHORT_TIMER]
        if not self.knows_timers:
            periods.append(_LONG_MOMENT if self.since_change < math.inf else _UNSEEN_TIMER)
        if self.since_earlier_growth < _WORK:
            periods.append(_LONG_MOMENT)
        return max(periods, default=0)


@dataclass(frozen=True)
class Settled:
    has_waited: bool
    is_growing: bool
    """The wait was given up while the page was still gaining elements."""
    unanswered: DataRequest | None
    """A request that answers input, and was given up on."""


def is_last_try() -> bool:
    return deadline.current().remaining < _LAST_MOMENTS


async def settle(page: Page, frame: Frame, *, is_paging: bool = False) -> Settled:
    """A page at rest costs one look. With `is_paging`, the caller goes on looking until it sees new rows."""
    time_limit = deadline.current()
    began = sure_at = time.monotonic()
    has_waited = False
    while True:
        time_limit.next_step(time_limit.cause)
        signs = await Signs.of(frame)
        now = time.monotonic()
        requests = _under_way(page, signs)
        asked = list(filter(_is_answer_owed, requests))
        is_answering = _answers_input(page, signs, asked) or (not is_paging and _may_answer_input(page, signs))
        if is_answering and now - began < _DEBOUNCE + _ANSWER:
            sure_at = now
        elif not _is_at_work(page, signs, requests, now - sure_at):
            break
        if is_last_try():
            break
        has_waited = True
        await asyncio.sleep(_BETWEEN_LOOKS)
    time_limit.next_step(time_limit.cause)
    is_growing = signs.since_growth < max(signs.pace, _MOMENT)
    return Settled(has_waited, is_growing, next((each for each in asked if each.ended is None), None))


async def expects_more(page: Page, frame: Frame) -> bool:
    """Whether anything at all may yet answer the last input, however slowly."""
    signs = await Signs.of(frame)
    is_put_off = signs.awaits_timer(deadline.current().seconds) or not signs.knows_timers
    has_asked_socket = page.requests.socket_asked_at > page.requests.input_at
    return awaits_answer(page, signs) or is_put_off or signs.shows_spinner or has_asked_socket


def awaits_answer(page: Page, signs: Signs, *, only_owed: bool = False) -> bool:
    """Whether a request that may bring rows is under way: one that answers input, or else a young one."""
    requests = [each for each in _under_way(page, signs) if not each.is_report]
    if only_owed:
        return any(_is_answer_owed(each) and each.ended is None for each in requests)
    return any(_is_answer_owed(each) or time.monotonic() - each.began < _SPINNER for each in requests)


def _is_answer_owed(request: DataRequest) -> bool:
    return request.follows_input and not request.is_report and (request.asks_for_data or request.is_same_site)


def _under_way(page: Page, signs: Signs) -> list[DataRequest]:
    """With those that have only just ended, whose answers are still to be drawn."""
    now = time.monotonic()

    def is_under_way(request: DataRequest) -> bool:
        if request.is_poll or request.is_stream:
            return False
        if request.ended is not None:
            return now - request.ended < _MOMENT
        if request.answered is None or not request.is_fetch or signs.is_reading_body:
            return True
        # A body that the page never reads has no end.
        return now - request.heard < (_SPINNER if signs.uses_streams else _MOMENT)

    return list(filter(is_under_way, page.requests.recent()))


def _answers_input(page: Page, signs: Signs, asked: list[DataRequest]) -> bool:
    now = time.monotonic()
    return (
        signs.since_input < _MOMENT
        or signs.awaits_timer(_DEBOUNCE)
        or any(now - request.began < _ANSWER for request in asked)
        or now - page.requests.socket_asked_at < _DEBOUNCE
    )


def _may_answer_input(page: Page, signs: Signs) -> bool:
    may_debounce = not signs.knows_timers and time.monotonic() - page.requests.input_ended_at < _UNSEEN_DEBOUNCE
    return may_debounce or (signs.shows_spinner and signs.since_input < _SPINNER)


def _is_at_work(page: Page, signs: Signs, requests: list[DataRequest], waited: float) -> bool:
    """`waited` is the time since the page last showed that it was answering input, or else since the first look."""
    now = time.monotonic()
    young = [each for each in requests if now - each.began < _OTHER_REQUESTS and not each.is_report]
    if young and waited < _OTHER_REQUESTS:
        return True
    has_timer = any(timer.delay <= _SHORT_TIMER and not timer.recurs for timer in signs.timers)
    moment = max(signs.pace, _MOMENT)
    if (has_timer or not signs.is_idle or signs.since_growth < moment) and waited < _WORK:
        return True
    is_changing = signs.since_change < moment or min(signs.watched_for, signs.since_input) < signs.pace
    has_cause = min(signs.watched_for, signs.since_input - _DEBOUNCE, now - page.requests.input_ended_at) < _CHANGES
    return is_changing and has_cause and waited < _CHANGES
