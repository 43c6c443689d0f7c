"""Receives a widget's messages while a cell is running. This is the one place that uses ipykernel's private parts.

ipykernel keeps a widget's messages waiting behind a busy cell. So the callback that receives from its shell socket is
wrapped, and looks at each message before the kernel does. On ipykernel 7 that callback has a thread of its
own. On 6 it runs only when the main thread lets it: in an `await`, in one of browserlab's own waits, or in a signal's
handler, which interrupts a cell's Python code and its sleeps. Windows has no such signal.
Without ipykernel, or with one that is built otherwise, widgets get their messages in the ordinary way.
"""

import functools
import select
import signal
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from IPython.core.getipython import get_ipython

from browserlab import loop, marimo_cells
from browserlab.events import log
from browserlab.ui import marimo_tap

Listener = Callable[[Any], object]

listeners: dict[str, Listener] = {}
"""By comm id. Each gets a custom message's content, on any thread, and may get it again from the kernel."""

_BLOCKED_SECONDS = 1.0
page_load_listeners: list[Callable[[], object]] = []
"""Each is called, on any thread, when a notebook's page has loaded or reconnected and asks for the widgets."""

_busy = threading.Event()
_always_receives = threading.Event()
_receives_in_waits = threading.Event()
_KERNELS_OWN = ("zmq", "tornado", "ipykernel", "jupyter_client", "comm.", "asyncio", __name__)


def can_receive() -> bool:
    """Whether messages get through while one of browserlab's own calls blocks."""
    return _always_receives.is_set() or _receives_in_waits.is_set()


def may_be_blocked() -> bool:
    """Whether messages may be waiting behind a cell, so that a widget's silence says nothing."""
    return _busy.is_set() and not _always_receives.is_set()


def install() -> None:
    if not marimo_cells.is_running():
        _install_in_ipykernel()
    elif marimo_tap.install(listeners):
        _always_receives.set()


@functools.cache
def _install_in_ipykernel() -> None:
    shell: Any = get_ipython()
    kernel = getattr(shell, "kernel", None)
    if kernel is None:
        return
    _busy.set()
    shell.events.register("pre_run_cell", lambda *_: _busy.set())
    shell.events.register("post_run_cell", lambda *_: _busy.clear())
    stream: Any = getattr(kernel, "shell_stream", None)
    if not callable(getattr(stream, "_recv_callback", None)):
        return
    if getattr(kernel, "shell_channel_thread", None):
        stream.io_loop.add_callback(_wrap, kernel, stream)
        _always_receives.set()
    else:
        _wrap(kernel, stream)
        loop.while_waiting.append(functools.partial(_let_messages_in, stream))
        _receives_in_waits.set()
        if hasattr(signal, "SIGURG") and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGURG, lambda _, frame: _let_messages_in(stream) if _is_in_cell(frame) else None)
            signal.siginterrupt(signal.SIGURG, False)
            threading.Thread(
                target=_signal_on_message, args=[stream.socket.FD], name="browserlab-tap", daemon=True
            ).start()


def _wrap(kernel: Any, stream: Any) -> None:
    forward, has_turned = stream._recv_callback, threading.Event()
    has_turned.set()
    asked_at = 0.0

    def receive(frames: list[Any]) -> Any:
        nonlocal asked_at
        try:
            if _intercept(kernel.session, frames):
                # Ours would pile up while a cell blocks the kernel's loop, and at 2,000 ipykernel 7 stops receiving.
                # A button's callback, as in Voilà, blocks it as well, and only the time tells.
                if has_turned.is_set():
                    has_turned.clear()
                    asked_at = time.monotonic()
                    kernel.io_loop.add_callback(has_turned.set)
                elif _busy.is_set() or time.monotonic() - asked_at > _BLOCKED_SECONDS:
                    return None
        except Exception:  # noqa: BLE001 - whatever goes wrong here, the kernel must get its message.
            log.debug("A shell message could not be read", exc_info=True)
        return forward(frames)

    stream.on_recv(receive, copy=False)


def _intercept(session: Any, frames: list[Any]) -> bool:
    """Whether it was for one of the listeners."""
    _, parts = session.feed_identities(frames, copy=False)
    if b"comm_open" in parts[1].bytes and b"jupyter.widget.control" in parts[4].bytes:
        for on_page_load in list(page_load_listeners):
            on_page_load()
    if b"comm_msg" not in parts[1].bytes:
        return False
    # This checks the signature. With content=True it would also record it, and the kernel would refuse a repeat.
    message = session.deserialize(parts, content=False, copy=False)
    content = session.unpack(message["content"])
    listener = listeners.get(content.get("comm_id"))
    if listener and message["header"]["msg_type"] == "comm_msg" and content["data"].get("method") == "custom":
        listener(content["data"]["content"])
        return True
    return False


def _let_messages_in(stream: Any) -> None:
    import zmq

    if threading.current_thread() is threading.main_thread():
        stream.flush(zmq.POLLIN)


def _signal_on_message(descriptor: int) -> None:
    """The socket belongs to the main thread, but its descriptor says to any thread that something has come."""
    while _busy.wait():
        select.select([descriptor], [], [], 0.25)
        if _busy.is_set() and listeners:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGURG)
        time.sleep(0.01)


def _is_in_cell(frame: FrameType | None) -> bool:
    """Whether a cell's own code was interrupted, and not the machinery that flushing would enter a second time."""
    while frame and not str(frame.f_globals.get("__name__")).startswith(_KERNELS_OWN):
        if frame.f_code.co_name == "run_code":
            return True
        frame = frame.f_back
    return False
