"""The time that a call has, and the one loop that retries."""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Self, TypeVar

from browserlab import context
from browserlab.errors import BrowserlabError, InvalidArgumentError

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.1
# However short the wait that was asked for, one attempt gets this long to answer.
_ONE_ATTEMPT = 0.25
# An attempt that begins as the time runs out gets up to this long, or a page's slow moment would pass for a hang.
_LAST_ATTEMPT = 2.0


class NotYet(Exception):
    """An attempt had no effect and may be repeated. `error` is what to raise if the time runs out."""

    def __init__(self, error: BrowserlabError) -> None:
        super().__init__(error)
        self.error = error


class Deadline:
    """Retries for `seconds`, and raises a bare TimeoutError out of any step that takes longer than `step`.

    `cause` is the best explanation so far, should the time run out now.
    """

    def __init__(self, seconds: float, *, step: float) -> None:
        self.seconds = seconds
        self.cause: BrowserlabError | None = None
        self._step = max(step, _ONE_ATTEMPT)
        self._retry_until = time.monotonic() + seconds
        self._step_until = time.monotonic() + self._step
        self._stops = 0
        self._in_context = context.changed(deadline=self)
        self._timeout = asyncio.timeout(None)
        self._loop = asyncio.get_running_loop()

    async def __aenter__(self) -> Self:
        await self._timeout.__aenter__()
        self._in_context.__enter__()
        # The timer is set on the loop's next turn, while the browser is already at work.
        self._watch: asyncio.Handle = self._loop.call_soon(self._look_at_clock)
        return self

    async def __aexit__(self, *error: Any) -> None:
        self._watch.cancel()
        self._in_context.__exit__()
        await self._timeout.__aexit__(*error)

    @property
    def remaining(self) -> float:
        """Seconds until attempts stop."""
        return self._retry_until - time.monotonic()

    @property
    def step_remaining(self) -> float:
        return self._step_until - time.monotonic()

    def next_step(self, cause: BrowserlabError | None = None) -> None:
        """Give a step its full time. It does not prolong retrying."""
        self.cause = cause
        if not self._stops:
            self._step_until = time.monotonic() + self._step

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        """Stop the clock, as while a person decides. The call may go on meanwhile in another task."""
        began, self._step_until = time.monotonic(), math.inf
        self._stops += 1
        try:
            yield
        finally:
            self._stops -= 1
            self.extend(time.monotonic() - began)

    def extend(self, seconds: float) -> None:
        """Give back time that was not spent on waiting for the page."""
        self._retry_until += seconds
        self.next_step()

    def _look_at_clock(self) -> None:
        if self.step_remaining > 0:
            self._watch = self._loop.call_later(min(self.step_remaining, self._step), self._look_at_clock)
        else:
            self._timeout.reschedule(self._loop.time())

    async def retry(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Repeat an attempt for as long as it raises NotYet and there is time."""
        pause = _FIRST_PAUSE
        while True:
            try:
                return await attempt()
            except NotYet as not_yet:
                self.cause = not_yet.error
            if self.remaining <= 0:
                raise self.cause
            await asyncio.sleep(min(pause, self.remaining))
            self._step_until = max(self._step_until, time.monotonic() + min(self._step, _LAST_ATTEMPT))
            pause = min(pause * 2, _LONGEST_PAUSE)


def seconds_of(given: float | None, default: float, name: str = "timeout") -> float:
    if given is None:
        return default
    if isinstance(given, bool) or not isinstance(given, int | float) or not 0 <= given < math.inf:
        raise InvalidArgumentError(f"{name}={given!r} is not a number of seconds. Pass one such as {name}=30.")
    return given


def current() -> Deadline:
    """The deadline of the call that is being served."""
    time_limit: Deadline = context.current().deadline
    return time_limit
