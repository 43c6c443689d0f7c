"""Gives the watch page's address to the person, by ways that leave it in no notebook and no log."""

import asyncio
import contextlib
import os
import sys
import threading
import webbrowser

from browserlab import loop
from browserlab.cdp.session import Json
from browserlab.controller.questions import Question
from browserlab.ui.widget import Widget, module, stylesheet

_REPEAT_SECONDS = 0.5


class WatchLink(Widget):
    """For a front end that draws widgets but whose messages do not arrive. So it is sent again and again."""

    _esm = module("watch-link")
    _css = stylesheet()

    def __init__(self, address: str, question: Question) -> None:
        super().__init__()
        self._address, self._question = address, question
        loop.core_loop().call_soon_threadsafe(self._repeat)

    def still(self) -> Json:
        return {"text/plain": self._question.text}

    def _repeat(self) -> None:
        is_open = self._question.verdict is None
        self.send({"text": self._question.text, "address": self._address if is_open else None})
        if is_open:
            asyncio.get_running_loop().call_later(_REPEAT_SECONDS, self._repeat)


def write_to_terminal(text: str) -> bool:
    """Whether there was a terminal. A stream that goes to a file, a pipe or a cell is passed over."""
    for stream in (sys.stderr, sys.__stderr__, sys.stdin):
        with contextlib.suppress(OSError, ValueError):
            if stream and os.isatty(stream.fileno()):
                os.write(stream.fileno(), f"{text}\n".encode(errors="replace"))
                return True
    return False


def open_in_browser(address: str) -> bool:
    """Whether there is a browser to open it in. Without a desktop, Python would choose one that takes the terminal."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return False
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        return False
    # The command in BROWSER is waited for.
    threading.Thread(target=browser.open, args=[address], name="browserlab-open", daemon=True).start()
    return True
