"""What a tab can do, one subject to a module. Each method is written once, here, and passes the gate."""

from collections.abc import Awaitable, Callable

from browserlab.controller.gate import Call, gate
from browserlab.controller.outcome import Outcome, outcome_of
from browserlab.controller.tab_state import TabState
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
            with Aftermath(page, expect) as aftermath:
                value = await send(call)
                await aftermath.settle(call.found.frame if call.found else page.frames.main, task_passed=task_passed)
            return outcome_of(self._tab, aftermath, value)

        return await gate(self._tab, call, act)
