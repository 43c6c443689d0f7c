"""Receives a widget's messages while a marimo cell is running. This is the one place that uses marimo's private parts.

marimo puts each message on two queues, and reads neither until the cell ends. A thread reads the second one, looks at
each message, and leaves it where marimo will look for it.
"""

import inspect
import queue
import sys
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

Listeners = Mapping[str, Callable[[Any], object]]

# `marimo run` has a kernel for each visitor, all in one process.
_tapped: weakref.WeakSet[Any] = weakref.WeakSet()


def install(listeners: Listeners) -> bool:
    """Call it from a cell. It returns False if this marimo is built otherwise."""
    try:
        kernel = sys.modules["marimo._runtime.context"].get_context()._kernel
        commands = inspect.getclosurevars(kernel.enqueue_control_request).nonlocals["set_ui_element_queue"]
    except (AttributeError, KeyError, TypeError):
        return False
    if commands not in _tapped:
        _tapped.add(commands)
        seen: queue.SimpleQueue[Any] = queue.SimpleQueue()
        commands.empty, commands.get_nowait = seen.empty, seen.get_nowait
        arguments = [commands, seen, listeners, threading.current_thread()]
        threading.Thread(target=_read, args=arguments, name="browserlab-tap", daemon=True).start()
    return True


def _read(commands: Any, seen: "queue.SimpleQueue[Any]", listeners: Listeners, kernel: threading.Thread) -> None:
    while kernel.is_alive():
        try:
            command = commands.get(timeout=1)
        except queue.Empty:
            continue
        except (EOFError, OSError, ValueError):  # The server has closed the queue.
            return
        seen.put(command)
        if listener := listeners.get(getattr(command, "model_id", "")):
            listener(getattr(command.message, "content", None))
