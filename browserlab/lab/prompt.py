"""Asking by `input()`, in a terminal or under a cell."""

import contextlib
import getpass
import signal
import sys
import threading
from collections.abc import Iterator

from browserlab import loop
from browserlab.controller.questions import Question


class _SettledElsewhere(BaseException):
    """ipykernel's `input()` would swallow an Exception."""


def text_of(question: Question) -> str:
    facts = "".join(f"  {name}: {value!r}\n" for name, value in (question.facts | question.copies).items())
    return f"{question.text}\n{facts}{_instruction(question)} "


def ask_by_prompt(question: Question, prompt: str) -> bool:
    """Block until the question is settled, here or elsewhere. It returns False if there is no input to read."""
    try:
        with _until_settled(question):
            answer = (getpass.getpass if question.masked else input)(prompt)
    except _SettledElsewhere:
        _discard_typed_text()
        return True
    except (EOFError, NotImplementedError, OSError):
        return False
    if question.wants_text:
        verdict = "answered"
    elif answer.strip().lower() in ("y", "yes"):
        verdict = "approved"
    else:
        verdict = "denied"
    loop.core_loop().call_soon_threadsafe(question.settle, verdict, answer)
    return True


def _instruction(question: Question) -> str:
    if question.wants_text:
        return f"Answer {' or '.join(question.options)}:" if question.options else "Answer:"
    return "Then press Enter." if question.hands_over else "Approve? [y/N]"


@contextlib.contextmanager
def _until_settled(question: Question) -> Iterator[None]:
    """Only a signal ends `input()`, and only on the main thread. Elsewhere, and on Windows, Enter has to."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    is_reading, thread = threading.Event(), threading.get_ident()

    def stop_reading(*_: object) -> None:
        if is_reading.is_set() and question.verdict is not None:
            is_reading.clear()
            raise _SettledElsewhere

    def signal_until_stopped() -> None:
        """A signal that comes just before the read begins does not end it."""
        if is_reading.is_set():
            if question.verdict is not None:
                signal.pthread_kill(thread, signal.SIGCONT)
            loop.core_loop().call_later(0.1, signal_until_stopped)

    # SIGCONT does nothing to a running process, so one that comes late is harmless.
    earlier = signal.signal(signal.SIGCONT, stop_reading)
    try:
        is_reading.set()
        loop.core_loop().call_soon_threadsafe(signal_until_stopped)
        yield
    finally:
        is_reading.clear()
        signal.signal(signal.SIGCONT, earlier)


def _discard_typed_text() -> None:
    """Half an answer to this question must not become the start of an answer to the next."""
    if sys.platform != "win32" and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        print()
