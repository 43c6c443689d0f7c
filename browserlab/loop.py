"""The core's event loop, on its own thread, and the ways in from other threads."""

import asyncio
import concurrent.futures
import contextvars
import functools
import os
import sys
import threading
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

from browserlab.errors import BrowserlabError, UnsupportedError
from browserlab.events import log

P = ParamSpec("P")
T = TypeVar("T")

cell_id: contextvars.ContextVar[str | None] = contextvars.ContextVar("cell_id", default=None)
"""The notebook cell that made the current call."""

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
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="browserlab", daemon=True).start()
        return _loop


def on_core_thread() -> bool:
    return _loop is not None and asyncio._get_running_loop() is _loop


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine on the core and block for its result. Interrupt cancels it."""
    if on_core_thread():
        coroutine.close()
        raise UnsupportedError("a blocking call on browserlab's own thread would never return. Await its .aio twin.")
    future = _submit(coroutine)
    try:
        finished = threading.Lock()
        finished.acquire()
        future.add_done_callback(lambda _: finished.release())
        while not finished.acquire(timeout=_SLICE):
            pass
        return future.result()
    finally:
        future.cancel()


def on_core(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Let a coroutine function be awaited from any loop, while it always runs on the core's."""

    @functools.wraps(function)
    async def hop(*args: P.args, **kwargs: P.kwargs) -> T:
        if on_core_thread():
            return await function(*args, **kwargs)
        future = _submit(function(*args, **kwargs))
        result = asyncio.wrap_future(future)
        try:
            while not result.done():
                await asyncio.wait([result], timeout=_SLICE)
            return result.result()
        except BrowserlabError as error:
            raise error.with_traceback(None) from error.__cause__
        finally:
            future.cancel()

    return hop


def spawn(coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start background work from the core's loop, on behalf of no call. A failure is logged."""
    task = asyncio.get_running_loop().create_task(coroutine, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log.error("Background work failed", exc_info=error)


def _submit(coroutine: Coroutine[Any, Any, T]) -> concurrent.futures.Future[T]:
    context = contextvars.copy_context()
    context.run(cell_id.set, _running_cell())
    return context.run(asyncio.run_coroutine_threadsafe, coroutine, core_loop())


def _running_cell() -> str | None:
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    cell = kernel.get_parent().get("metadata", {}).get("cellId") if hasattr(kernel, "get_parent") else None  # type: ignore[union-attr]
    return cell if isinstance(cell, str) else None


def _forget_loop() -> None:
    global _loop, _starting
    _loop, _starting = None, threading.Lock()


if sys.platform != "win32":
    # A forked child inherits the loop but not its thread.
    os.register_at_fork(after_in_child=_forget_loop)
