"""The time that a call has, and the one loop that retries."""

import asyncio
import contextlib
import contextvars
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import TypeVar

from browserlab.errors import BrowserlabError

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.1
# However short the wait that was asked for, one attempt gets this long to answer.
_ONE_ATTEMPT = 0.25

_current: contextvars.ContextVar["Deadline"] = contextvars.ContextVar("deadline")


class NotYet(Exception):
    """An attempt had no effect and may be repeated. `error` is what to raise if the time runs out."""

    def __init__(self, error: BrowserlabError) -> None:
        super().__init__(error)
        self.error = error


class Deadline:
    """Bounds each step of a call. `cause` is the best explanation so far, should the time run out now."""

    def __init__(self, seconds: float, step: float, timeout: asyncio.Timeout) -> None:
        self.seconds = seconds
        self.cause: BrowserlabError | None = None
        self._step = step
        self._timeout = timeout
        self._retry_until = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        """Seconds until attempts stop."""
        return self._retry_until - time.monotonic()

    @property
    def step_remaining(self) -> float:
        return (self._timeout.when() or math.inf) - asyncio.get_running_loop().time()

    def next_step(self, cause: BrowserlabError | None = None) -> None:
        """Give a step its full time. It does not prolong retrying."""
        self.cause = cause
        if not self._timeout.expired():
            self._timeout.reschedule(asyncio.get_running_loop().time() + self._step)

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        """Stop the clock, as while a person decides."""
        began = time.monotonic()
        self._timeout.reschedule(None)
        try:
            yield
        finally:
            self._retry_until += time.monotonic() - began
            self.next_step()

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
            pause = min(pause * 2, _LONGEST_PAUSE)


@contextlib.asynccontextmanager
async def limit(seconds: float, *, step: float) -> AsyncIterator[Deadline]:
    """Retry for `seconds`, and raise a bare TimeoutError out of any step that takes longer than `step`."""
    step = max(step, _ONE_ATTEMPT)
    async with asyncio.timeout(step) as timeout:
        deadline = Deadline(seconds, step, timeout)
        token = _current.set(deadline)
        try:
            yield deadline
        finally:
            _current.reset(token)


def current() -> Deadline:
    """The deadline of the call that is being served."""
    return _current.get()
