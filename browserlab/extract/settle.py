"""Waits for a page to finish its work. It waits only while the page shows a sign of work, and never for ever."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.extract.batches import Batch
from browserlab.extract.failures import not_loaded
from browserlab.page.data_requests import DataRequest
from browserlab.page.frames import Frame
from browserlab.page.page import Page

# All times are in seconds.
YOUNG_REQUEST = 2.0  # An older request that does not answer input may be one that the page keeps open for ever.
_LAST_TRY = 0.3
_POLL_INTERVAL = 0.015
_REACTION = 0.04  # A page gets this long to act on input, an answer or a change.
_SLOW_REACTION = 0.3  # A page that is built piece by piece gets this long instead.
_SHORT_TIMER = 0.5  # Longer timers that do not answer input are for other things than drawing rows.
# After the page last answered input, changes that add nothing, such as a ticker's, count as work for the first time.
# Short timers and new elements count for the second.
_MAX_CHANGES, _MAX_WORK = 0.6, 1.0
# These delays are assumed where the page's timers cannot be seen.
_UNSEEN_TIMER, _UNSEEN_DEBOUNCE = 0.1, 1.6
# The longest timer, spinner and request to wait for if they answer input.
_MAX_DEBOUNCE, _MAX_SPINNER, _MAX_ANSWER = 2.0, 4.0, 15.0
# How long to wait for rows that the page's own count promises, and for rows that keep coming.
_MAX_SHORTFALL, _MAX_GROWTH = 1.0, 8.0


class Timer(NamedTuple):
    delay: float
    follows_input: bool
    recurs: bool


@dataclass(frozen=True)
class Signs:
    """The signs that a page is at work. The defaults are those of a page without scripts."""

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
        since_growth, since_earlier_growth = reply["sinceGrowth"]
        return cls(
            timers=[Timer(*each) for each in reply["timers"]],
            knows_timers=reply["knowsTimers"],
            is_idle=reply["isIdle"],
            is_reading_body=reply["isReadingBody"],
            uses_streams=reply["usesStreams"],
            shows_spinner=reply["showsSpinner"],
            watched_for=_age(reply["watchedFor"]),
            since_input=_age(reply["sinceInput"]),
            since_change=_age(reply["sinceChange"]),
            since_growth=_age(since_growth),
            since_earlier_growth=_age(since_earlier_growth),
        )

    def awaits_timer(self, longest: float) -> bool:
        """Whether a timer that was set in answer to input has yet to fire."""
        return any(timer.follows_input and timer.delay <= longest for timer in self.timers)

    @property
    def pace(self) -> float:
        """How long the page may pause between two changes that belong together."""
        periods = [timer.delay + _REACTION for timer in self.timers if timer.recurs and timer.delay <= _SHORT_TIMER]
        if not self.knows_timers:
            periods.append(_SLOW_REACTION if self.since_change < math.inf else _UNSEEN_TIMER)
        if self.since_earlier_growth < _MAX_WORK:
            periods.append(_SLOW_REACTION)
        return max(periods, default=0)


def _age(seconds: float | None) -> float:
    return math.inf if seconds is None else seconds


@dataclass(frozen=True)
class Settled:
    has_waited: bool
    is_growing: bool
    """The wait was given up while the page was still gaining elements."""
    unanswered: DataRequest | None
    """A request that answers input, and was given up on."""


def is_last_try() -> bool:
    return deadline.current().remaining < _LAST_TRY


async def settle(page: Page, frame: Frame, *, is_paging: bool = False) -> Settled:
    """Wait until the frame shows no sign of work. With `is_paging`, the caller itself polls for new rows."""
    time_limit = deadline.current()
    began = sure_at = time.monotonic()
    has_waited = False
    while True:
        time_limit.next_step(time_limit.cause)
        signs = await Signs.of(frame)
        now = time.monotonic()
        requests = _under_way(page, signs)
        asked = list(filter(_is_caused_by_input, requests))
        is_answering = _answers_input(page, signs, asked) or (not is_paging and _may_answer_input(page, signs))
        if is_answering and now - began < _MAX_DEBOUNCE + _MAX_ANSWER:
            sure_at = now
        elif not _is_at_work(page, signs, requests, now - sure_at):
            break
        if is_last_try():
            break
        has_waited = True
        await asyncio.sleep(_POLL_INTERVAL)
    time_limit.next_step(time_limit.cause)
    is_growing = signs.since_growth < max(signs.pace, _REACTION)
    return Settled(has_waited, is_growing, next((each for each in asked if each.ended is None), None))


async def read_settled(
    page: Page, read: Callable[[], Awaitable[Batch]], is_short: Callable[[Batch], bool], *, is_paging: bool = False
) -> Batch:
    """Read once the page has settled, and again while the rows grow in number or are fewer than the page says."""
    began = grew_at = time.monotonic()
    count = -1
    while True:
        _require_parsed(page)
        settled = await settle(page, page.frames.main, is_paging=is_paging)
        _require_parsed(page)
        batch = await read()
        if batch.frame and batch.frame.parent:
            settled = await settle(page, batch.frame, is_paging=is_paging)
            if settled.has_waited:
                batch = await read()
        now, has_grown = time.monotonic(), len(batch.rows) > count
        if has_grown:
            grew_at, count = now, len(batch.rows)
        is_growing = has_grown and settled.is_growing
        may_come = bool(batch.rows) and is_short(batch) and now - grew_at < _MAX_SHORTFALL
        if not (is_growing or may_come) or is_last_try() or now - began > _MAX_GROWTH:
            break
        await asyncio.sleep(0.05)
    if is_growing and now - began > _MAX_SHORTFALL:
        batch.warnings.append("The page was still adding rows, so these are the rows of one moment.")
    if settled.unanswered and settled.unanswered.carries_input:
        why = f"it is still waiting for data ({settled.unanswered.description}). Try again later."
        raise deadline.NotYet(not_loaded(why))
    if settled.unanswered and not is_paging:
        batch.warnings.append(f"The rows may be out of date: {settled.unanswered.description}.")
    return batch


def _require_parsed(page: Page) -> None:
    if not page.navigation.reached("domcontentloaded"):
        raise deadline.NotYet(not_loaded("it is still arriving. Pass a longer timeout=."))


async def expects_more(page: Page, frame: Frame) -> bool:
    """Whether anything at all may yet answer the last input, however slowly."""
    signs = await Signs.of(frame)
    is_delayed = signs.awaits_timer(deadline.current().seconds) or not signs.knows_timers
    has_asked_socket = page.requests.socket_asked_at > page.requests.input_at
    return awaits_answer(page, signs) or is_delayed or signs.shows_spinner or has_asked_socket


def may_answer_scroll(page: Page, signs: Signs, waited: float) -> bool:
    """Whether a page that was scrolled to its end `waited` seconds ago shows any sign of bringing more."""
    has_timer = any(
        timer.delay <= _MAX_DEBOUNCE and (not timer.recurs or waited < min(timer.delay, 1) + _REACTION)
        for timer in signs.timers
    )
    has_asked_socket = page.requests.socket_asked_at > page.requests.input_at
    is_at_work = has_timer or has_asked_socket or not signs.knows_timers or signs.since_growth < _SLOW_REACTION
    return (
        waited < _SLOW_REACTION
        or awaits_answer(page, signs)
        or (is_at_work and waited < _MAX_DEBOUNCE + _SLOW_REACTION)
    )


def awaits_answer(page: Page, signs: Signs, *, only_owed: bool = False) -> bool:
    """Whether a request that may bring rows is under way: one that answers input, or else a young one."""
    requests = [each for each in _under_way(page, signs) if not each.is_report]
    if only_owed:
        return any(_is_caused_by_input(each) and each.ended is None for each in requests)
    return any(_is_caused_by_input(each) or time.monotonic() - each.began < _MAX_SPINNER for each in requests)


def _is_caused_by_input(request: DataRequest) -> bool:
    return request.follows_input and not request.is_report and (request.asks_for_data or request.is_same_site)


def _under_way(page: Page, signs: Signs) -> list[DataRequest]:
    """The open requests, and those that ended so recently that their answers are still to be drawn."""
    now = time.monotonic()

    def is_under_way(request: DataRequest) -> bool:
        if request.is_poll or request.is_stream:
            return False
        if request.ended is not None:
            return now - request.ended < _REACTION
        if request.answered is None or not request.is_fetch or signs.is_reading_body:
            return True
        # A body that the page never reads has no end.
        return now - request.last_data_at < (_MAX_SPINNER if signs.uses_streams else _REACTION)

    return list(filter(is_under_way, page.requests.recent()))


def _answers_input(page: Page, signs: Signs, asked: list[DataRequest]) -> bool:
    now = time.monotonic()
    return (
        signs.since_input < _REACTION
        or signs.awaits_timer(_MAX_DEBOUNCE)
        or any(now - request.began < _MAX_ANSWER for request in asked)
        or now - page.requests.socket_asked_at < _MAX_DEBOUNCE
    )


def _may_answer_input(page: Page, signs: Signs) -> bool:
    may_debounce = not signs.knows_timers and time.monotonic() - page.requests.input_ended_at < _UNSEEN_DEBOUNCE
    return may_debounce or (signs.shows_spinner and signs.since_input < _MAX_SPINNER)


def _is_at_work(page: Page, signs: Signs, requests: list[DataRequest], waited: float) -> bool:
    """`waited` is the time since the page last showed that it was answering input, or else since the first look."""
    now = time.monotonic()
    young = [each for each in requests if now - each.began < YOUNG_REQUEST and not each.is_report]
    if young and waited < YOUNG_REQUEST:
        return True
    has_timer = any(timer.delay <= _SHORT_TIMER and not timer.recurs for timer in signs.timers)
    moment = max(signs.pace, _REACTION)
    if (has_timer or not signs.is_idle or signs.since_growth < moment) and waited < _MAX_WORK:
        return True
    is_changing = signs.since_change < moment or min(signs.watched_for, signs.since_input) < signs.pace
    has_cause = (
        min(signs.watched_for, signs.since_input - _MAX_DEBOUNCE, now - page.requests.input_ended_at) < _MAX_CHANGES
    )
    return is_changing and has_cause and waited < _MAX_CHANGES
