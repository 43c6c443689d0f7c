"""Waiting until a page has reacted to input, so that a value is read back only once it is committed."""

import asyncio
import time

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.page.frames import Frame
from browserlab.page.page import Page

# In seconds. A request that takes longer is not waited for.
_LONGEST_ANSWER = 2.0
_POLL = 0.02


async def wait_after_input(page: Page, frame: Frame) -> None:
    """Wait for the tasks, short timers and requests that this call's input has set off."""
    deadline.current().next_step()
    await frame.run("inputAnswered")
    if not _has_open_request(page):
        return
    give_up = time.monotonic() + _LONGEST_ANSWER
    while _has_open_request(page) and time.monotonic() < give_up:
        deadline.current().next_step()
        await asyncio.sleep(_POLL)
    await frame.run("inputAnswered")


def _has_open_request(page: Page) -> bool:
    return any(not request.ended for request in page.requests.since_input())


async def leave_field(page: Page, frame: Frame, field_id: int) -> Json | None:
    """Take the focus from a field, and return its `id`, `value` and `stated` number. None if it has gone."""
    await frame.run("leaveField", field_id)
    await wait_after_input(page, frame)
    left: Json | None = await frame.run("fieldAfterLeaving", field_id)
    return left
