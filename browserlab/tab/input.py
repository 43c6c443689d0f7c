"""Sending input to a tab, and reporting what followed."""

import functools

from browserlab.controller.call import Call
from browserlab.controller.tab_state import TabState
from browserlab.interact.outcome_watcher import Expected
from browserlab.tab.outcome import Outcome, outcome_of
from browserlab.tab.watched_input import Send, send_and_watch


async def send_input(
    tab: TabState, call: Call, send: Send, expect: Expected | None = None, *, task_passed: bool = False
) -> Outcome:
    """`send_and_watch`, with what followed as an `Outcome`."""
    return await send_and_watch(tab, call, send, functools.partial(outcome_of, tab), expect, task_passed=task_passed)
