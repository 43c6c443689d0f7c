"""What a tab can do, one subject to a module. Each method is written once, here, and passes the gate."""

from collections.abc import Awaitable, Callable

from browserlab.controller.gate import Call, gate
from browserlab.controller.outcome import Outcome, outcome_of
from browserlab.controller.tab_state import TabState
from browserlab.errors import NotActionableError
from browserlab.interact.aftermath import Aftermath, Expected


class Operations:
    def __init__(self, tab: TabState) -> None:
        self._tab = tab

    async def _input(
        self,
        call: Call,
        send: Callable[[Call], Awaitable[str | None]],
        expect: Expected | None = None,
        *,
        task_passed: bool = False,
    ) -> Outcome:
        """Gate some input, and report what followed. `send` may return the value that it read back."""
        page = self._tab.page

        async def act(call: Call) -> Outcome:
            page.check()
            if self._tab.pins.is_annotating and _would_pin(call):
                words = "in annotate mode a click only pins a note. Call tab.annotate(False) first."
                raise NotActionableError(words, "covered")
            with Aftermath(page, expect) as aftermath:
                value = await send(call)
                await aftermath.settle(call.found.frame if call.found else page.frames.main, task_passed=task_passed)
            return outcome_of(self._tab, aftermath, value)

        return await gate(self._tab, call, act)


def _would_pin(call: Call) -> bool:
    """Whether it promises to work an element by pressing it. A point, or `force=True`, promises only the press."""
    pressing = call.action in ("click", "drag", "type", "check", "select")
    return pressing and call.found is not None and not (call.found.point or call.arguments.get("force"))
