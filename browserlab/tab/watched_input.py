"""Sends input to a tab through the gate, and waits for what follows. It knows nothing of `Outcome` or `Tab`."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from browserlab import context
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import NotActionableError
from browserlab.interact.outcome_watcher import Expected, OutcomeWatcher

T = TypeVar("T")
Send = Callable[[Call], Awaitable[str | None]]


async def send_and_watch(
    tab: TabState,
    call: Call,
    send: Send,
    report: Callable[[OutcomeWatcher, str | None], T],
    expect: Expected | None = None,
    *,
    task_passed: bool = False,
) -> T:
    """`send` may return the value that it read back. `task_passed` says that it lets one task of the page pass."""
    page = tab.page

    async def act(call: Call) -> T:
        page.check()
        if tab.is_annotating and _would_pin_note(call):
            words = "in annotate mode a click only pins a note. Call tab.annotate(False) first."
            raise NotActionableError(words, "covered")
        with OutcomeWatcher(page, expect) as watcher:
            value = await send(call)
            context.note_input_sent()
            await watcher.settle(call.found.frame if call.found else page.frames.main, task_passed=task_passed)
        return report(watcher, value)

    return await on_tab(tab, call, act)


def _would_pin_note(call: Call) -> bool:
    """Whether it promises to work an element. A point, or `force=True`, promises only the press."""
    works_element = call.rules.presses or bool(call.intent.texts)
    return works_element and call.found is not None and not (call.found.point or call.arguments.get("force"))
