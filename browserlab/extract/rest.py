"""Waiting for rows that come late, and saying why there are none."""

import asyncio
from collections.abc import Awaitable, Callable

from browserlab import deadline
from browserlab.deadline import NotYet
from browserlab.errors import NoRowsError
from browserlab.extract.batches import Batch
from browserlab.interact.outline import take_snapshot
from browserlab.interact.refs import Refs
from browserlab.page.frames import Frame
from browserlab.page.page import Page

BLOCKING_STATUSES = (401, 403, 407, 429, 451)

_MOMENT_MS = 100
# A request that takes longer than this may be one that a page keeps open for ever.
_YOUNG_SECONDS = 2.0
_LAST_MOMENTS = 0.3


def is_last_try() -> bool:
    return deadline.current().remaining < _LAST_MOMENTS


async def come_to_rest(page: Page, frame: Frame) -> None:
    """Wait, within bounds, for the page's recent requests for data and for its content to stop changing."""
    time_limit = deadline.current()
    give_up = time_limit.remaining - _YOUNG_SECONDS
    while page.activity.awaits_data(_YOUNG_SECONDS) and time_limit.remaining > max(give_up, _LAST_MOMENTS):
        page.check()
        await asyncio.sleep(0.02)
    time_limit.next_step(time_limit.cause)
    if not is_last_try():
        await frame.run("contentAtRest", _MOMENT_MS)
        time_limit.next_step(time_limit.cause)


async def read_at_rest(page: Page, read: Callable[[], Awaitable[Batch]]) -> Batch:
    """Read once the page is at rest, and again for as long as the rows keep growing in number."""
    if not page.navigation.reached("domcontentloaded"):
        raise NotYet(not_loaded("it is still arriving. Pass a longer timeout=."))
    count = -1
    while True:
        began = deadline.current().remaining
        await come_to_rest(page, page.frames.main)
        restless = began - deadline.current().remaining > 1
        batch = await read()
        if not restless or len(batch.rows) <= count or is_last_try():
            return batch
        count = len(batch.rows)


async def obstacle(page: Page, refs: Refs) -> NoRowsError | None:
    """What keeps a page from having any rows, if it is not the page that was meant."""
    document = page.frames.main.document
    if document.failure or page.url == "about:blank":
        return not_loaded(f"{document.failure or 'the tab is blank'}. Go to it with tab.goto(url).")
    snapshot = await take_snapshot(page, refs)
    if snapshot.challenge:
        return NoRowsError(f"the page is blocked by a {snapshot.challenge}.", "blocked")
    if document.status in BLOCKING_STATUSES:
        words = f"the page is blocked: the server answered {document.status}. Log in, or try again later."
        return NoRowsError(words, "blocked")
    if (document.status or 0) >= 400:
        return not_loaded(f"the server answered {document.status}. Check the address, or try again later.")
    parsed = page.navigation.reached("domcontentloaded")
    if not parsed or page.activity.awaits_data() or await page.frames.main.run("showsSpinner"):
        return not_loaded("it is still waiting for data. Pass a longer timeout=.")
    if len(snapshot.text) < 2000 and any("secret" in element.states for element in snapshot.elements):
        return NoRowsError("the page is blocked by a login form. Log in first.", "blocked")
    return None


def not_loaded(why: str) -> NoRowsError:
    return NoRowsError(f"the page is not loaded: {why}", "not_loaded")
