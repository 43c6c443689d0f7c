"""Asking the person at the notebook. The core knows them only as a `FrontEnd`."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from browserlab.events import Signal

if TYPE_CHECKING:
    from browserlab.controller.tab_state import TabState


@dataclass(eq=False)
class Question:
    text: str
    facts: dict[str, str] = field(default_factory=dict)
    picture: bytes | None = None
    wants_text: bool = False
    options: tuple[str, ...] = ()
    """The only texts that answer it, if there are few."""
    copies: dict[str, str] = field(default_factory=dict, repr=False)
    """Values for the person to copy, which are never saved."""
    masked: bool = False
    hands_over: bool = False
    asked_at: float = field(default_factory=time.monotonic)
    seconds: float = 0
    verdict: str | None = None
    """"approved", "answered", "denied", "timed out", "withdrawn", "nobody to ask", or for a tab "declined"."""
    answer: str | None = None
    settled: Signal[None] = field(default_factory=Signal)

    def settle(self, verdict: str, answer: str | None = None) -> None:
        """Only the first verdict counts. Call it on the core's loop."""
        if self.verdict is None:
            self.verdict, self.answer = verdict, answer
            self.settled.emit(None)


class FrontEnd(Protocol):
    """Each method is called on the core's loop, and hands its work to the thread that made the call."""

    def is_present(self) -> bool:
        """Whether there may be anybody to ask."""

    def pose(self, question: Question) -> None: ...

    def offer(self, tab: "TabState", nobody: Question) -> None:
        """Show a tab that a person is asked to take. `nobody` is settled if it cannot be shown."""


class Nobody:
    def is_present(self) -> bool:
        return False

    def pose(self, question: Question) -> None:
        question.settle("nobody to ask")

    def offer(self, tab: "TabState", nobody: Question) -> None:
        self.pose(nobody)


class Panel(Protocol):
    """One of a Lab's widgets, to place in a layout.

    >>> ipywidgets.VBox([tab.view(), lab.devices.view()])
    """

    def show(self) -> None:
        """Display it in the cell.

        >>> lab.devices.view().show()
        """


class Panels(Protocol):
    """Gives a widget to the packages below `ui`, which cannot import them."""

    def __call__(
        self, name: Literal["annotations", "devices", "workflows", "sources", "logs", "trace"], subject: Any = None
    ) -> Panel:
        """The Lab's widget of that name, or one for `subject`."""


async def ask(front_end: FrontEnd, question: Question) -> Question:
    settled = asyncio.Event()
    question.settled.connect(lambda _: settled.set())
    try:
        if front_end.is_present():
            front_end.pose(question)
        else:
            question.settle("nobody to ask")
        await asyncio.wait_for(settled.wait(), question.seconds)
    except TimeoutError:
        question.settle("timed out")
    finally:
        question.settle("withdrawn")
    return question


def refusal(question: Question) -> str:
    return {
        "nobody to ask": "there is nobody to ask. That takes a notebook, a terminal, --watch, or Lab(approve=...).",
        "timed out": f"nobody answered within {question.seconds:g} s (answer_timeout).",
    }.get(question.verdict or "", "it was not approved.")
