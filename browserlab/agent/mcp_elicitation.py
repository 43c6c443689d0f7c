"""Asking the person through their MCP client."""

import asyncio
import textwrap
from collections.abc import Callable

from mcp import types

from browserlab import loop
from browserlab.cdp.session import Json
from browserlab.controller.questions import FrontEnd, Question
from browserlab.controller.tab_state import TabState
from browserlab.guard.secret_names import looks_secret
from browserlab.known_secrets import scrub


class ClientFrontEnd:
    """The front end of one tool call. It queues the questions that the client is to show.

    A watch page gets every question too, and gets it alone while somebody has the page open.
    """

    def __init__(self, own: FrontEnd, is_watched: Callable[[], bool], *, can_elicit: bool) -> None:
        self.can_elicit = can_elicit
        self.to_elicit: list[Question] = []
        self.changed = asyncio.Event()
        self._own, self._is_watched = own, is_watched
        self._asked: list[Question] = []
        self._server_loop = asyncio.get_running_loop()

    @property
    def is_waiting(self) -> bool:
        return any(each.verdict is None for each in self._asked)

    def is_present(self) -> bool:
        return self.can_elicit or self._own.is_present()

    def pose(self, question: Question) -> None:
        elicits = self._note(question, fits_form=not (question.copies or _asks_for_secret(question)))
        if self._own.is_present() or not elicits:
            self._own.pose(question)

    def offer(self, tab: TabState, nobody: Question) -> None:
        browser = tab.page.browser
        elicits = self._note(nobody, fits_form=browser.is_users_browser or not browser.headless)
        if self._own.is_present() or not elicits:
            self._own.offer(tab, nobody)

    def _note(self, question: Question, *, fits_form: bool) -> bool:
        """Whether the client is to ask it."""
        elicits = fits_form and self.can_elicit and not self._is_watched()
        self._asked.append(question)
        if elicits:
            self.to_elicit.append(question)
        question.settled.connect(lambda _: self._wake())
        self._wake()
        return elicits

    def _wake(self) -> None:
        if not self._server_loop.is_closed():
            self._server_loop.call_soon_threadsafe(self.changed.set)

    def fail(self, question: Question) -> None:
        """The client could not ask it, which leaves the watch page, if there is one."""
        if not self._own.is_present():
            _settle(question, "nobody to ask")


def can_elicit(capabilities: types.ClientCapabilities | None) -> bool:
    """A client that names no mode has forms."""
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


def form_for(question: Question) -> types.ElicitRequestFormParams:
    # Indented, so that a page's text cannot pass for another fact.
    facts = [f"{name}: {textwrap.indent(fact, '    ').lstrip()}" for name, fact in question.facts.items()]
    lines = [question.text, *facts]
    schema: Json = {"type": "object", "properties": {}}
    if question.hands_over:
        lines.append("Do it in the browser's window, then accept.")
    elif question.wants_text:
        field: Json = {"type": "string", "title": "Answer", "description": "Never type a password here."}
        if question.options:
            field = {"type": "string", "title": "Answer", "enum": list(question.options)}
        schema |= {"properties": {"answer": field}, "required": ["answer"]}
    return types.ElicitRequestFormParams(message=scrub("\n".join(lines)), requested_schema=schema)


def settle_with(question: Question, result: object) -> None:
    """Only "accept" is a yes. A form that was dismissed is no refusal, so it may be asked again."""
    if not isinstance(result, types.ElicitResult):
        result = types.ElicitResult(action="cancel")
    answer = (result.content or {}).get("answer")
    if result.action != "accept" and question.hands_over:
        _settle(question, "declined")
    elif result.action != "accept":
        _settle(question, "denied" if result.action == "decline" else "withdrawn")
    elif not question.wants_text:
        _settle(question, "approved")
    elif isinstance(answer, str):
        _settle(question, "answered", answer)
    else:
        _settle(question, "denied")


def _asks_for_secret(question: Question) -> bool:
    """The protocol forbids a form for one, since the client sees what is typed."""
    if not question.wants_text or question.options:
        return False
    return question.masked or any(map(looks_secret, textwrap.wrap(question.text, 400)))


def _settle(question: Question, verdict: str, answer: str | None = None) -> None:
    loop.core_loop().call_soon_threadsafe(question.settle, verdict, answer)
