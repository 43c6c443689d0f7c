"""Pages into DataFrames."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any

from browserlab import context, deadline
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError, IncompleteError, NotFoundError, StaleRefError
from browserlab.extract import checks, failures
from browserlab.extract.batches import Batch, CollectedRows, check_count
from browserlab.extract.paging_rules import Pages
from browserlab.extract.scraping import Fields, Recipe, infer, parse_fields, read_items
from browserlab.extract.settle import is_last_try, read_settled, settle
from browserlab.extract.tables import TableOptions, find_tables, read_main_table, read_table, says_it_is_empty
from browserlab.guard.page_data import warn_of_masks
from browserlab.interact.elements import Node
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.targets import By, Target, describe_target
from browserlab.loop import in_caller, on_core, warn
from browserlab.page.page import Page
from browserlab.tab.methods import TabMethods
from browserlab.tab.paging import Pager

if TYPE_CHECKING:
    import pandas as pd


class UnfinishedRead:
    """The rows of a tab's paging call that has not come to its end."""

    def __init__(self, _: TabState) -> None:
        self.rows: CollectedRows | None = None


class TableMethods(TabMethods):
    @on_core
    async def table(
        self,
        target: Target | None = None,
        *,
        next: Target | None = None,
        scroll: bool = False,
        limit: int | None = None,
        header: int | None = None,
        links: bool = False,
        footer: bool = False,
        sections: bool = False,
        locale: str | None = None,
        raw: bool = False,
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """A table as a person sees it, with numbers and dates typed.

        Args:
            target: The table, or an element around it; by default the page's main table.
            next: The control that leads to the next page.
            scroll: Scroll for more rows until none come.
            limit: The most rows to take.
            header: How many rows are the header, if the guess is wrong; 0 for none.
            links: Add a column of addresses for each column with links.
            footer: Keep the footer's rows. Otherwise they are in `.attrs["footer"]`.
            sections: Add a column with the full-width row that each row stands under.
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            progress: Show a progress bar.
            timeout: Seconds to wait for each page.

        Raises:
            NotFoundError: There is no such table.
            IncompleteError: The rows do not agree with what the page says of them. They are in its `partial`.

        >>> tab.table(next=bl.by(role="link", name="Next page"))
        """
        tab = self._tab
        options = TableOptions(header, links, footer, sections, next is not None or scroll, limit, is_endless=scroll)
        collected = CollectedRows(tab.page.url, locale, raw, limit)

        async def read(skip: Json | None) -> Batch:
            columns = collected.batches[0].columns if collected.batches else None
            try:
                within = await self._container(target)
            except StaleRefError:
                if columns is None:
                    raise
                within = None  # A ref dies with its page; the columns still say which table it is.
            # A row's section may be named among the rows that are skipped.
            wanted = options if sections else dataclasses.replace(options, skip=skip)
            return await read_main_table(await find_tables(tab.page, within), wanted, columns)

        pager = Pager(tab, Pages(collected, scroll), read, next, timeout)

        async def first(_: Call) -> Batch:
            check_count("header", header)
            batch = await self._read_first(pager)
            if not batch.rows and (failed := failures.failed_load(tab.page)):
                raise NotYet(
                    failures.not_loaded(f"a request for its data failed ({failed.description}). Load it again.")
                )
            if not batch.rows and not says_it_is_empty(batch):
                if not is_last_try():
                    raise NotYet(NotFoundError("the table has no rows yet. Pass a longer timeout=."))
                deadline.current().next_step()
                if why := await failures.obstacle(tab.page, tab.refs):
                    raise why
                batch.warnings.append("The table has no rows. If the page draws some outside of it, use tab.scrape.")
            return batch

        arguments = {} if target is None else {"target": describe_target(target)}
        call = Call("table", arguments, timeout).but(verb=f"read the table {arguments.get('target', '')}".strip())
        call.given = {"target": target}
        return await self._collect(call, first, pager, progress=progress)

    @on_core
    async def tables(
        self,
        *,
        within: Target | None = None,
        links: bool = False,
        footer: bool = False,
        locale: str | None = None,
        raw: bool = False,
        timeout: float | None = None,
    ) -> "list[pd.DataFrame]":
        """Every table that the page shows, frames included. Tables that only lay out the page are left out.

        Args:
            within: Keep to one element.
            links: Add a column of addresses for each column with links.
            footer: Keep the footers' rows. Otherwise they are in `.attrs["footer"]`.
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            IncompleteError: A table's rows do not agree with what the page says of them.

        >>> [frame.attrs.get("title") for frame in tab.tables()]
        """
        page = self._tab.page

        has_read_twice = False

        async def act(call: Call) -> list[Batch]:
            nonlocal has_read_twice
            check_locale(locale)
            await settle(page, page.frames.main)
            found = await find_tables(page, call.found, every=True)
            batches = [await read_table(table, TableOptions(links=links, footer=footer)) for table in found]
            if not any(batch.rows or says_it_is_empty(batch) for batch in batches) and not is_last_try():
                time_limit = deadline.current()
                if time_limit.seconds - time_limit.remaining < 2 or page.activity.awaits_data():
                    raise NotYet(NotFoundError("the page has no table with rows yet. Pass a longer timeout=."))
            for batch in batches:
                _note_failure(page, batch)
                checks.record(batch, checks.compare_page(batch))
                checks.record(batch, checks.compare_unpaged(batch))
            if any(batch.mismatch for batch in batches) and not is_last_try() and not has_read_twice:
                has_read_twice = True
                raise NotYet(IncompleteError("a table is not whole. Try again."))
            return batches

        batches = await on_tab(self._tab, Call("tables", {}, timeout, within), act)
        return [await _finish(CollectedRows(page.url, locale, raw, batches=[batch])) for batch in batches]

    @on_core
    async def scrape(
        self,
        item: str | By,
        fields: Fields = None,
        *,
        next: Target | None = None,
        scroll: bool = False,
        limit: int | None = None,
        locale: str | None = None,
        raw: bool = False,
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """A row for each shown element that `item` matches, typed and paged as by `table`. A missing field is NA.

        A field is a selector inside the item: "h3" for its text, "a@href" for an attribute, "@data-id" for the
        item's own, "@html" for markup, and ["li.tag"] for a list of all that match.

        Args:
            item: A CSS selector or `bl.by(...)` that matches each item.
            fields: The fields, by the names of their columns.
            next: The control that leads to the next page.
            scroll: Scroll for more rows until none come.
            limit: The most rows to take.
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            progress: Show a progress bar.
            timeout: Seconds to wait for each page.

        Raises:
            NoRowsError: The page gave no rows. Its `reason` says why.
            IncompleteError: The rows do not agree with what the page says of them. They are in its `partial`.

        >>> tab.scrape("li.product", {"name": "h3", "url": "a@href"}, next=bl.by(name="Next page"))
        """
        tab = self._tab
        call = Call("scrape", {"item": describe_target(item)}, timeout).but(verb=f"scrape {describe_target(item)}")
        with checking(tab, call):
            wanted = parse_fields(fields)
        call.arguments["fields"] = [each.spec for each in wanted.values()]
        specs = fields if isinstance(fields, Mapping) else {str(name): each.spec for name, each in wanted.items()}
        call.given = {"target": item, "fields": specs if fields else None}

        async def read(skip: Json | None) -> Batch:
            marks = next is not None or scroll
            # Endless scrolling passes every item anyway.
            return await read_items(
                tab.page, tab.refs, item, wanted, marks=marks, sweeps=not scroll, limit=limit, skip=skip
            )

        pager = Pager(tab, Pages(CollectedRows(tab.page.url, locale, raw, limit), scroll), read, next, timeout)
        frame = await self._collect(call, lambda _: self._read_first(pager), pager, progress=progress)
        for at, (name, field) in enumerate(wanted.items()):
            if all(row[at] in (None, []) for batch in pager.pages.collected.batches for row in batch.rows):
                warn(f"The field {name!r} matched nothing in any item. Check {field.spec!r}.")
        return frame

    @on_core
    async def scrape_like(
        self,
        example: Mapping[str, Any],
        *,
        next: Target | None = None,
        scroll: bool = False,
        limit: int | None = None,
        locale: str | None = None,
        raw: bool = False,
        progress: bool = True,
        quiet: bool = False,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """From the values of one row, every row. It prints the `scrape` call to keep, which is also `.attrs["call"]`.

        Args:
            example: What one item shows, by the names of the columns.
            next: The control that leads to the next page.
            scroll: Scroll for more rows until none come.
            limit: The most rows to take.
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            progress: Show a progress bar.
            quiet: Do not print the call.
            timeout: Seconds to wait for each page.

        Raises:
            NotFoundError: The page does not show the example's values.

        >>> tab.scrape_like({"name": "Kettle", "price": "19.90"})
        """
        page = self._tab.page

        async def act(_: Call) -> Recipe:
            await settle(page, page.frames.main)
            return await infer(page, example)

        recipe = await on_tab(self._tab, Call("scrape_like", {}, timeout), act)
        for warning in recipe.warnings:
            warn(warning)
        if not quiet:
            in_caller(lambda: print(recipe.call))
        frame = await self.scrape(
            recipe.item,
            recipe.fields,
            next=next,
            scroll=scroll,
            limit=limit,
            locale=locale,
            raw=raw,
            progress=progress,
            timeout=timeout,
        )
        frame.attrs |= {"call": recipe.call, "item": recipe.item, "fields": recipe.fields}
        return frame

    async def _container(self, target: Target | None) -> Node | None:
        """Reading harms nothing, so a selector is also tried in frames and closed shadow roots."""
        page, refs = self._tab.page, self._tab.refs
        if (
            isinstance(target, str)
            and not await locate_all(page, refs, target)
            and await locate_all(page, refs, By(css=target))
        ):
            target = By(css=target)
        return None if target is None else await locate(page, refs, target)

    async def _read_first(self, pager: Pager) -> Batch:
        page = self._tab.page
        asked_for = page.requests.redirected_from(page.frames.main)
        if asked_for and (wall := await failures.sign_in_wall(page, asked_for)):
            raise NotYet(wall)
        try:
            batch = await read_settled(page, lambda: pager.read(None), pager.pages.is_short)
        except NotYet as not_yet:
            if is_last_try():
                deadline.current().next_step(not_yet.error)
                if why := await failures.obstacle(self._tab.page, self._tab.refs):
                    raise NotYet(why) from None
            raise
        _note_failure(page, batch)
        checks.record(batch, pager.pages.compare_page(batch))
        return batch

    async def _collect(
        self, call: Call, first: Callable[[Call], Awaitable[Batch]], pager: Pager, *, progress: bool
    ) -> "pd.DataFrame":
        collected, scroll = pager.pages.collected, pager.pages.is_endless
        given = {"next": pager.next and describe_target(pager.next), "scroll": scroll, "limit": collected.limit}
        call.arguments |= {name: value for name, value in given.items() if value}
        with checking(self._tab, call):
            check_count("limit", collected.limit)
            check_locale(collected.locale)
        call.given |= {"next": pager.next, "scroll": scroll, "limit": collected.limit}
        call.given |= {"raw": collected.raw, "locale": collected.locale}
        reading = await on_tab(self._tab, call, first)
        collected.url = self._tab.page.url
        collected.batches.append(reading)
        if reading.rows and (pager.next is not None or scroll):
            self._tab.feature(UnfinishedRead).rows = collected
            try:
                with context.changed(is_inner=True):
                    await pager.collect(reading, progress=progress)
            except BrowserlabError as error:
                error.partial, _ = await asyncio.to_thread(collected.to_frame)
                raise
            self._tab.feature(UnfinishedRead).rows = None
        elif not collected.is_full:
            checks.record(reading, checks.compare_unpaged(reading))
        try:
            return await _finish(collected)
        except IncompleteError:
            self._tab.feature(UnfinishedRead).rows = collected
            raise


def check_locale(locale: str | None) -> None:
    if locale is not None:
        from browserlab.extract.locales import conventions_of

        conventions_of(None, str(locale))


def _note_failure(page: Page, batch: Batch) -> None:
    """Rows cannot be vouched for if the page that holds them, or the request that should renew them, has failed."""
    if broken := failures.broken_document(page, batch.frame or page.frames.main):
        batch.mismatch = broken
    elif failed := failures.failed_update(page):
        batch.mismatch = f"a request for its rows failed ({failed.description})"


async def _finish(collected: CollectedRows) -> "pd.DataFrame":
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
