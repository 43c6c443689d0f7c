"""The core's event loop, on its own thread, and the ways in from other threads."""

import asyncio
import collections
import contextlib
import contextvars
import functools
import os
import sys
import threading
import warnings
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Generic, ParamSpec, TypeVar

from browserlab import context
from browserlab.errors import BrowserlabError, BrowserlabWarning, UnsupportedError, without_frames
from browserlab.events import log

P = ParamSpec("P")
T = TypeVar("T")

while_waiting: list[Callable[[], object]] = []
"""What a thread does between the slices of a blocking call."""

# A waiting thread notices Interrupt only when it wakes.
_SLICE = 0.1

_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()
_tasks: set[asyncio.Task[Any]] = set()


def core_loop() -> asyncio.AbstractEventLoop:
    """The loop that owns every connection and all browser state. It starts on first use."""
    global _loop
    with _starting:
        if _loop is None:
            _loop = _new_loop()
            threading.Thread(target=_loop.run_forever, name="browserlab", daemon=True).start()
        return _loop


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop  # It takes about 5% off a short call.

    return uvloop.new_event_loop()


def on_core_thread() -> bool:
    return _loop is not None and asyncio._get_running_loop() is _loop


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on the core and block for its result. Interrupt cancels it."""
    if on_core_thread():
        coroutine.close()
        raise UnsupportedError("a blocking call on browserlab's own thread would never return. Await its .aio twin.")
    finished = threading.Lock()
    finished.acquire()
    job = _Job(coroutine, finished.release)
    try:
        while not finished.acquire(timeout=_SLICE):
            job.run_callbacks()
            for callback in while_waiting:
                callback()
    except BaseException:
        job.cancel()
        raise
    job.run_callbacks()
    return job.result()


def call(function: Callable[[], T]) -> T:
    """Call a plain function on the core, from any thread."""

    async def called() -> T:
        return function()

    return function() if on_core_thread() else run(called())


def on_core(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Let a coroutine function be awaited from any loop, while it always runs on the core's."""

    @functools.wraps(function)
    async def hop(*args: P.args, **kwargs: P.kwargs) -> T:
        if on_core_thread():
            return await function(*args, **kwargs)
        caller = asyncio.get_running_loop()
        finished = caller.create_future()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # The caller gave up, and its loop has closed.
                caller.call_soon_threadsafe(finished.set_result, None)

        job = _Job(function(*args, **kwargs), wake)
        try:
            while not finished.done():
                await asyncio.wait([finished], timeout=_SLICE)
                job.run_callbacks()
        except BaseException:
            job.cancel()
            raise
        try:
            return job.result()
        except BrowserlabError as error:
            raise without_frames(error) from error.__cause__

    return hop


def in_caller(callback: context.Callback) -> None:
    """Have the thread that waits for the current call do something, such as draw in its cell."""
    call = context.current()
    if call.callbacks is not None and not call.is_muted:
        call.callbacks.append(callback)


async def done_in_caller(callback: context.Callback) -> None:
    """The same, and wait until it has been done. Nothing is done for a call that no thread waits for."""
    core, done, call = asyncio.get_running_loop(), asyncio.Event(), context.current()

    def do() -> None:
        try:
            callback()
        finally:
            core.call_soon_threadsafe(done.set)

    if call.callbacks is not None and not call.is_muted:
        call.callbacks.append(do)
        await done.wait()


def muted() -> context.changed:
    """Drop the warnings and progress bars of calls that the core makes for its own ends."""
    return context.changed(is_muted=True)


@contextlib.contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Take the warnings of the calls inside, in place of their caller."""
    messages: list[str] = []
    with context.changed(warnings=messages):
        yield messages


def warn(message: str) -> None:
    """Warn at the caller's own line, every time."""

    def emit() -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "browserlab":
            frame = frame.f_back
        warnings.warn_explicit(message, BrowserlabWarning, frame.f_code.co_filename, frame.f_lineno)

    call = context.current()
    if call.is_muted:
        return
    if call.warnings is not None:
        call.warnings.append(message)
    elif call.callbacks is None:
        emit()
    else:
        call.callbacks.append(emit)


def spawn(coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start background work from the core's loop. It keeps the caller's actor but not its deadline."""
    return _start_task(coroutine, context.of_actor())


def spawn_for_lab(coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start background work that serves every caller, and so is not restricted by whoever happens to start it."""
    return _start_task(coroutine, context.of_lab())


def _start_task(coroutine: Coroutine[Any, Any, T], own: contextvars.Context) -> asyncio.Task[T]:
    task = asyncio.get_running_loop().create_task(coroutine, context=own)
    _tasks.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log.error("Background work failed", exc_info=error)


_interrupt_notes: dict[object, str] = {}


@contextlib.contextmanager
def saying_if_interrupted(note: str) -> Iterator[None]:
    """On the core. The caller's own thread prints it, so that it stands in the cell that was interrupted."""
    task = asyncio.current_task()
    _interrupt_notes[task] = note
    try:
        yield
    finally:
        del _interrupt_notes[task]


class _Job(Generic[T]):
    """A coroutine from another thread. It wakes its caller as it ends; chained futures do so three turns later."""

    def __init__(self, coroutine: Coroutine[Any, Any, T], wake: Callable[[], None]) -> None:
        self._loop = core_loop()
        self._error: BaseException | None = None
        self._task: asyncio.Task[None] | None = None
        self._callbacks: collections.deque[context.Callback] = collections.deque()
        own = context.copied(cell_id=_running_cell(), callbacks=self._callbacks, is_muted=False)
        self._loop.call_soon_threadsafe(self._start, coroutine, wake, context=own)

    def run_callbacks(self) -> None:
        while self._callbacks:
            self._callbacks.popleft()()

    def cancel(self) -> None:
        if note := _interrupt_notes.get(self._task):
            sys.stderr.write(f"{note}\n")
        # One turn later, so that the task has begun and its clean-up runs.
        self._loop.call_soon_threadsafe(self._loop.call_soon, lambda: self._task and self._task.cancel())

    def result(self) -> T:
        if self._error:
            raise self._error
        return self._value

    def _start(self, coroutine: Coroutine[Any, Any, T], wake: Callable[[], None]) -> None:
        self._task = self._loop.create_task(self._run(coroutine, wake))
        _tasks.add(self._task)

    async def _run(self, coroutine: Coroutine[Any, Any, T], wake: Callable[[], None]) -> None:
        try:
            self._value = await coroutine
        except BaseException as error:  # noqa: BLE001 - it is raised in the caller's thread.
            self._error = error
        _tasks.discard(self._task)
        wake()


def _running_cell() -> str | None:
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    cell = kernel.get_parent().get("metadata", {}).get("cellId") if hasattr(kernel, "get_parent") else None  # type: ignore[union-attr]
    return cell if isinstance(cell, str) else None


def cell_count() -> int:
    """It changes whenever a cell is run."""
    ipython = sys.modules.get("IPython")
    return int(getattr(ipython and ipython.get_ipython(), "execution_count", 0))


def _forget_loop() -> None:
    global _loop, _starting
    _loop, _starting = None, threading.Lock()


if sys.platform != "win32":
    # A forked child inherits the loop but not its thread.
    os.register_at_fork(after_in_child=_forget_loop)
