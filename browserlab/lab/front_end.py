"""The person at the notebook or terminal. The widgets are loaded only when one is to be shown."""

import asyncio
import contextlib
import contextvars
import getpass
import sys
from collections.abc import Callable
from typing import Any

from browserlab import loop
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState

# A widget that has not drawn itself by then has no front end, as under nbconvert.
_APPEARING_SECONDS = 10.0


class NotebookOrTerminal:
    def is_present(self) -> bool:
        kernel = running_kernel()
        # Batch runners forbid input, which front ends allow.
        return bool(getattr(kernel, "_allow_stdin", True) if kernel else sys.stdin and sys.stdin.isatty())

    def pose(self, question: Question) -> None:
        def show() -> Any:
            from browserlab.ui.question_card import QuestionCard

            return QuestionCard(question)

        facts = "".join(f"  {name}: {value!r}\n" for name, value in (question.facts | question.copies).items())
        # A notebook saves the text of a prompt, so what is only to be copied must not go into one.
        would_be_saved = question.copies and running_kernel()
        prompt = f"{question.text}\n{facts}{_instruction(question)} "
        _show_or_prompt(question, show, None if would_be_saved else prompt)

    def offer(self, tab: TabState, nobody: Question) -> None:
        def show() -> Any:
            from browserlab.ui.live_view import view_of

            return view_of(tab)

        _show_or_prompt(nobody, show, None if tab.page.browser.headless else f"{nobody.text}\nThen press Enter here. ")


def running_kernel() -> Any:
    ipython = sys.modules.get("IPython")
    return getattr(ipython and ipython.get_ipython(), "kernel", None)


def _instruction(question: Question) -> str:
    if question.wants_text:
        return f"Answer {' or '.join(question.options)}:" if question.options else "Answer:"
    return "Then press Enter." if question.hands_over else "Approve? [y/N]"


def _show_or_prompt(question: Question, make_widget: Callable[[], Any], prompt: str | None) -> None:
    core, call = asyncio.get_running_loop(), contextvars.copy_context()

    def ask_by_prompt() -> None:
        verdict, answer = "nobody to ask", None
        with contextlib.suppress(EOFError, NotImplementedError, OSError):
            if prompt and question.verdict is None:
                answer = (getpass.getpass if question.masked else input)(prompt)
                if question.wants_text:
                    verdict = "answered"
                else:
                    verdict = "approved" if answer.strip().lower() in ("y", "yes") else "denied"
        core.call_soon_threadsafe(question.settle, verdict, answer)

    def show() -> None:
        from browserlab.ui import kernel_tap

        kernel_tap.install()
        if not kernel_tap.can_receive():
            return ask_by_prompt()
        widget = make_widget()
        widget.show()

        def prompt_unless_shown() -> None:
            if not widget.has_appeared and question.verdict is None:
                call.run(loop.in_caller, ask_by_prompt)

        core.call_soon_threadsafe(core.call_later, _APPEARING_SECONDS, prompt_unless_shown)
        return None

    loop.in_caller(show if running_kernel() else ask_by_prompt)
