"""The person at the notebook or terminal. The widgets are loaded only when one is to be shown."""

import contextvars
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from browserlab import loop, marimo_cells
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState
from browserlab.lab import prompt

# A widget that has not drawn itself by then has no front end, as under nbconvert.
_APPEARING_SECONDS = 10.0
# Voilà's page is either connected already, or waits for the last cell.
_APPEARING_IN_VOILA_SECONDS = 4.0


@dataclass
class _Request:
    """One question or hand-over, in each of the forms that it can reach a person in."""

    question: Question
    make_widget: Callable[[], Any]
    prompt: str | None
    needs_card: bool
    """On the watch page a hand-over needs none, since the live view says what is asked."""


class NotebookOrTerminal:
    """Asks by a widget. Where none is heard, it asks on the watch page and by a prompt. The first answer counts."""

    def __init__(self, lab: Callable[[], LabState]) -> None:
        self._lab = lab
        marimo_cells.is_attended()  # This is a cell's thread, which `is_present` is not called on.

    def is_present(self) -> bool:
        return _is_in_voila() or marimo_cells.is_attended() or _takes_input()

    def pose(self, question: Question) -> None:
        def make_card() -> Any:
            from browserlab.ui.question_card import QuestionCard

            return QuestionCard(question)

        # A notebook saves the text of a prompt, so what is only to be copied must not go into one.
        would_be_saved = question.copies and running_kernel()
        self._ask(_Request(question, make_card, None if would_be_saved else prompt.text_of(question), needs_card=True))

    def offer(self, tab: TabState, nobody: Question) -> None:
        def make_view() -> Any:
            from browserlab.ui.live_view import view_of

            return view_of(tab)

        text = None if tab.page.browser.headless else f"{nobody.text}\nThen press Enter here. "
        self._ask(_Request(nobody, make_view, text, needs_card=False))

    def _ask(self, request: _Request) -> None:
        call = contextvars.copy_context()
        loop.in_caller(lambda: self._ask_by_widget(request, call) if shows_widgets() else self._ask_otherwise(request))

    def _ask_by_widget(self, request: _Request, call: contextvars.Context) -> None:
        from browserlab.ui import floating, kernel_tap

        kernel_tap.install()
        if not kernel_tap.can_receive():
            self._ask_otherwise(request, draws_widgets=bool(running_kernel()) and not _is_in_voila())
            return
        widget, core = request.make_widget(), loop.core_loop()
        if _is_in_voila():
            _float_until_settled(widget, request.question)
        else:
            widget.show()
            core.call_soon_threadsafe(floating.keep_answerable, widget, request.question)

        def ask_unless_shown() -> None:
            if not widget.has_appeared:
                call.run(loop.in_caller, lambda: self._ask_otherwise(request))

        seconds = _APPEARING_IN_VOILA_SECONDS if _is_in_voila() else _APPEARING_SECONDS
        core.call_soon_threadsafe(core.call_later, seconds, ask_unless_shown)

    def _ask_otherwise(self, request: _Request, *, draws_widgets: bool = False) -> None:
        question, text = request.question, request.prompt if _takes_input() else None
        if question.verdict is not None:
            return
        wants_page = _may_use_watch_page() and not (text and question.masked)
        is_on_page = wants_page and self._ask_on_watch_page(request, draws_widgets=draws_widgets)
        is_prompted = text is not None and prompt.ask_by_prompt(question, text)
        # The end of a terminal's input is the person's way of leaving.
        if not is_prompted and (not is_on_page or (text and not running_kernel())):
            loop.core_loop().call_soon_threadsafe(question.settle, "nobody to ask")

    def _ask_on_watch_page(self, request: _Request, *, draws_widgets: bool) -> bool:
        """Whether its address has reached the person."""
        from browserlab.ui import watch_link
        from browserlab.ui.watch import WatchPage

        question = request.question

        async def serve() -> tuple[str, bool]:
            page = self._lab().feature(WatchPage)
            address = await page.address()
            if request.needs_card:
                page.pose(question)
            return address, page.has_viewers

        async def serve_for_lab() -> tuple[str, bool]:
            return await loop.spawn_for_lab(serve())

        address, is_open = loop.run(serve_for_lab())
        invitation = "You can answer at" if request.needs_card else f"{question.text}\nTake over at"
        is_written = watch_link.write_to_terminal(f"{invitation} {address}")
        if draws_widgets:
            watch_link.WatchLink(address, question).show()
            return True
        # Whoever runs a script looks at its terminal. Whoever uses a notebook may not look at the server's.
        is_in_notebook = running_kernel() or marimo_cells.is_attended()
        return is_open or bool(is_in_notebook and watch_link.open_in_browser(address)) or is_written


def running_kernel() -> Any:
    ipython = sys.modules.get("IPython")
    return getattr(ipython and ipython.get_ipython(), "kernel", None)


def shows_widgets() -> bool:
    return bool(running_kernel()) or marimo_cells.is_running()


def _takes_input() -> bool:
    """Batch runners forbid input, which front ends allow. Voilà forbids it too."""
    if kernel := running_kernel():
        return bool(getattr(kernel, "_allow_stdin", True))
    return not marimo_cells.is_attended() and bool(sys.stdin and sys.stdin.isatty())


def _is_in_voila() -> bool:
    """A kernel that Voilà has started ahead of any visitor does not count until its cells have run."""
    kernel = running_kernel()
    if not (kernel and "VOILA_KERNEL_ID" in os.environ):
        return False
    return os.environ.get("VOILA_PREHEAT") != "True" or kernel.get_parent().get("msg_type") != "execute_request"


def _may_use_watch_page() -> bool:
    """It is on loopback, and so no use to a visitor from elsewhere. A test run may have a terminal and nobody."""
    if _is_in_voila():
        return os.environ.get("SERVER_NAME") in ("localhost", "127.0.0.1", "[::1]")
    is_test_run = os.environ.get("CI") or ("pytest" in sys.modules and "PYTEST_CURRENT_TEST" in os.environ)
    return shows_widgets() or not is_test_run


def _float_until_settled(widget: Any, question: Question) -> None:
    from browserlab.ui.relay import Relay

    widget.has_appeared = False
    relay = Relay(widget, floats=True)

    def close_when_settled() -> None:
        question.settled.connect(lambda _: relay.close())
        if question.verdict is not None:
            relay.close()

    loop.core_loop().call_soon_threadsafe(close_when_settled)
