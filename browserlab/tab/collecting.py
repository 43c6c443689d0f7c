"""What every call that gives a DataFrame shares: the first reading, paging, the checks and typing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from browserlab import context, deadline
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError, IncompleteError
from browserlab.extract import checks, failures
from browserlab.extract.batches import Batch, CollectedRows, check_count
from browserlab.extract.pdf.viewer import only_a_pdf
from browserlab.extract.settle import is_last_try, read_settled
from browserlab.guard.page_data import warn_of_masks
from browserlab.interact.elements import Node
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.targets import By, Target, describe_target
from browserlab.loop import warn
from browserlab.page.page import Page
from browserlab.tab.paging import Pager

if TYPE_CHECKING:
    import pandas as pd

PAST_FIRST_PAGE = "The tab was past the first page, so the rows before it are missing. Go back to the first page."


class UnfinishedRead:
    """The rows of a tab's paging call that has not come to its end."""

    def __init__(self, _: TabState) -> None:
        self.rows: CollectedRows | None = None


async def locate_for_reading(tab: TabState, target: Target | None) -> Node | None:
    """Reading harms nothing, so a selector is also tried in frames and closed shadow roots."""
    page, refs = tab.page, tab.refs
    if (
        isinstance(target, str)
        and not await locate_all(page, refs, target)
        and await locate_all(page, refs, By(css=target))
    ):
        target = By(css=target)
    return None if target is None else await locate(page, refs, target)


async def read_first(pager: Pager) -> Batch:
    batch = await read_when_loaded(pager.tab, lambda: pager.read(None), pager.pages.is_short)
    checks.record(batch, pager.pages.compare_page(batch))
    return batch


async def read_when_loaded(
    tab: TabState, read: Callable[[], Awaitable[Batch]], is_short: Callable[[Batch], bool] = lambda _: False
) -> Batch:
    """If nothing can be read in time, the cause is what stands in the way, such as a sign-in page."""
    page = tab.page
    asked_for = page.requests.redirected_from(page.frames.main)
    if asked_for and (wall := await failures.sign_in_wall(page, asked_for)):
        raise NotYet(wall)
    is_pdf = page.frames.main.document.is_pdf
    try:
        batch = await read_settled(page, read, is_short)
    except NotYet as not_yet:
        if is_pdf and page.navigation.reached("domcontentloaded"):
            raise only_a_pdf() from None
        if is_last_try():
            deadline.current().next_step(not_yet.error)
            if why := await failures.obstacle(tab.page, tab.refs):
                raise NotYet(why) from None
        raise
    note_failure(page, batch)
    return batch


async def collect_rows(
    call: Call, first: Callable[[Call], Awaitable[Batch]], pager: Pager, *, progress: bool
) -> "pd.DataFrame":
    await collect_pages(call, first, pager, progress=progress)
    try:
        return await checked_frame(pager.pages.collected)
    except IncompleteError:
        pager.tab.feature(UnfinishedRead).rows = pager.pages.collected
        raise


async def collect_pages(call: Call, first: Callable[[Call], Awaitable[Batch]], pager: Pager, *, progress: bool) -> None:
    tab, collected, scroll = pager.tab, pager.pages.collected, pager.pages.is_endless
    control = describe_target(pager.next) if pager.next and pager.next is not True else pager.next
    given = {"next": control, "scroll": scroll, "limit": collected.limit}
    call.arguments |= {name: value for name, value in given.items() if value}
    with checking(tab, call):
        check_count("limit", collected.limit)
        check_locale(collected.locale)
    call.given |= {"next": pager.next, "scroll": scroll, "limit": collected.limit}
    call.given |= {"raw": collected.raw, "locale": collected.locale}
    reading = await on_tab(tab, call, first)
    collected.url = tab.page.url
    collected.batches.append(reading)
    if pager.next is True and reading.is_later_page:
        collected.warnings.append(PAST_FIRST_PAGE)
    if reading.rows and (pager.next is not None or scroll):
        tab.feature(UnfinishedRead).rows = collected
        try:
            with context.changed(is_inner=True):
                await pager.collect(reading, progress=progress)
        except BrowserlabError as error:
            error.partial, _ = await asyncio.to_thread(collected.to_frame)
            raise
        tab.feature(UnfinishedRead).rows = None
    elif not collected.is_full:
        checks.record(reading, checks.compare_unpaged(reading))


def check_locale(locale: str | None) -> None:
    if locale is not None:
        from browserlab.extract.locales import conventions_of

        conventions_of(None, str(locale))


def note_failure(page: Page, batch: Batch) -> None:
    """Rows cannot be vouched for if the page that holds them, or the request that should renew them, has failed."""
    if broken := failures.broken_document(page, batch.frame or page.frames.main):
        batch.mismatch = broken
    elif failed := failures.failed_update(page):
        batch.mismatch = f"a request for its rows failed ({failed.description})"


async def checked_frame(collected: CollectedRows) -> "pd.DataFrame":
    if not any(batch.is_counted or batch.mismatch for batch in collected.batches):
        collected.batches[-1].checks.append(checks.CUT_BY_LIMIT if collected.is_full else checks.NO_COUNT)
    frame, warnings = await asyncio.to_thread(collected.to_frame)  # Pages keep streaming meanwhile.
    if mismatch := next((batch.mismatch for batch in collected.batches if batch.mismatch), None):
        error = IncompleteError(f"the table is not whole: {mismatch}. Try again; the rows are in the error's .partial.")
        error.partial = frame
        raise error
    for warning in warnings:
        warn(warning)
    warn_of_masks([(batch.columns, batch.rows) for batch in collected.batches])
    return frame
