"""Waiting for rows that come late, and saying why there are none."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from browserlab.deadline import NotYet
from browserlab.errors import NoRowsError
from browserlab.extract import failures
from browserlab.extract.batches import Batch
from browserlab.extract.settle import is_last_try, settle
from browserlab.interact.outline import take_snapshot
from browserlab.interact.refs import Refs
from browserlab.page.page import Page

BLOCKING_STATUSES = (401, 403, 407, 429, 451)

# How long rows that fall short of the page's own count get to come, and how long rows may keep coming.
_SHORT_SECONDS, _GROWING_SECONDS = 1.0, 8.0


async def read_at_rest(
    page: Page, read: Callable[[], Awaitable[Batch]], is_short: Callable[[Batch], bool], *, is_paging: bool = False
) -> Batch:
    """Read once the page is at rest, and again while the rows grow in number or are fewer than the page says."""
    began = grew_at = time.monotonic()
    count = -1
    while True:
        _require_parsed(page)
        settled = await settle(page, page.frames.main, is_paging=is_paging)
        _require_parsed(page)
        batch = await read()
        if batch.frame and batch.frame.parent:
            settled = await settle(page, batch.frame, is_paging=is_paging)
            batch = await read() if settled.has_waited else batch
        now, has_grown = time.monotonic(), len(batch.rows) > count
        if has_grown:
            grew_at, count = now, len(batch.rows)
        is_growing = has_grown and settled.is_growing
        may_come = bool(batch.rows) and is_short(batch) and (has_grown or now - grew_at < _SHORT_SECONDS)
        if not (is_growing or may_come) or is_last_try() or now - began > _GROWING_SECONDS:
            break
        await asyncio.sleep(0.05)
    if is_growing and now - began > _SHORT_SECONDS:
        batch.warnings.append("The page was still adding rows, so these are the rows of one moment.")
    if settled.unanswered and settled.unanswered.carries_input:
        raise NotYet(not_loaded(f"it is still waiting for data ({settled.unanswered.description}). Try again later."))
    if settled.unanswered and not is_paging:
        batch.warnings.append(f"The rows may be out of date: {settled.unanswered.description}.")
    return batch


def _require_parsed(page: Page) -> None:
    if not page.navigation.reached("domcontentloaded"):
        raise NotYet(not_loaded("it is still arriving. Pass a longer timeout=."))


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
    if broken := failures.broken_document(page, page.frames.main):
        return NoRowsError(f"{broken}. Load it again.", "not_loaded")
    parsed = page.navigation.reached("domcontentloaded")
    if not parsed or page.activity.awaits_data() or await page.frames.main.run("showsSpinner"):
        return not_loaded("it is still waiting for data. Pass a longer timeout=.")
    if len(snapshot.text) < 2000 and any("secret" in element.states for element in snapshot.elements):
        return NoRowsError("the page is blocked by a login form. Log in first.", "blocked")
    if failed := failures.failed_load(page):
        return not_loaded(f"a request for its data failed ({failed.description}). Load it again.")
    return None


def not_loaded(why: str) -> NoRowsError:
    return NoRowsError(f"the page is not loaded: {why}", "not_loaded")
