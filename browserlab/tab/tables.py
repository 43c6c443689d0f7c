"""A page's tables as DataFrames."""

import dataclasses
from typing import TYPE_CHECKING

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.deadline import NotYet
from browserlab.errors import IncompleteError, NotFoundError, StaleRefError
from browserlab.extract import checks, failures
from browserlab.extract.batches import Batch, CollectedRows, check_count
from browserlab.extract.paging_rules import Pages
from browserlab.extract.pdf.files import chosen_table
from browserlab.extract.settle import is_last_try, settle
from browserlab.extract.tables import TableOptions, find_tables, read_main_table, read_table, says_it_is_empty
from browserlab.interact.targets import Target, describe_target
from browserlab.loop import on_core
from browserlab.tab.collecting import (
    check_locale,
    checked_frame,
    collect_rows,
    locate_for_reading,
    note_failure,
    read_first,
)
from browserlab.tab.methods import TabMethods
from browserlab.tab.paging import Pager
from browserlab.tab.pdfs import pdf_tables, read_shown_pdfs

if TYPE_CHECKING:
    import pandas as pd


class TableMethods(TabMethods):
    @on_core
    async def table(
        self,
        target: Target | None = None,
        *,
        next: Target | bool | None = None,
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
        """A table as a person sees it, with numbers and dates typed. In a PDF, it is read over all its pages.

        Args:
            target: The table, or an element around it; by default the page's main table.
            next: True to find the way to each next page, or the control that leads there.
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
        options = TableOptions(header, links, footer, sections, next is not None or scroll, limit)
        collected = CollectedRows(tab.page.url, locale, raw, limit)

        async def read(skip: Json | None) -> Batch:
            columns = collected.batches[0].columns if collected.batches else None
            try:
                within = await locate_for_reading(tab, target)
            except StaleRefError:
                if columns is None:
                    raise
                within = None  # A ref dies with its page; the columns still say which table it is.
            # A row's section may be named among the rows that are skipped.
            wanted = dataclasses.replace(options, skip=None if sections else skip, is_endless=pager.pages.is_endless)
            found = await find_tables(tab.page, within)
            if all(table.is_aside for table in found) and (pdfs := await read_shown_pdfs(tab.page, within, timeout)):
                return chosen_table(await pdf_tables(pdfs, options))
            return await read_main_table(found, wanted, columns)

        pager = Pager(tab, Pages(collected, scroll), read, next, timeout)

        async def first(_: Call) -> Batch:
            check_count("header", header)
            batch = await read_first(pager)
            if "pdf_pages" in batch.attrs:  # All of its pages have been read.
                pager.next, pager.pages.is_endless = None, False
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
        return await collect_rows(call, first, pager, progress=progress)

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
        """Every table that the page shows, frames and PDFs included. Tables that only lay out the page are left out.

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
            pdfs = await read_shown_pdfs(page, call.found, timeout)
            batches += await pdf_tables(pdfs, TableOptions(links=links, footer=footer))
            if not (pdfs or any(batch.rows or says_it_is_empty(batch) for batch in batches) or is_last_try()):
                time_limit = deadline.current()
                if time_limit.seconds - time_limit.remaining < 2 or page.activity.awaits_data():
                    raise NotYet(NotFoundError("the page has no table with rows yet. Pass a longer timeout=."))
            for batch in batches:
                note_failure(page, batch)
                checks.record(batch, checks.compare_page(batch))
                checks.record(batch, checks.compare_unpaged(batch))
            if any(batch.mismatch for batch in batches) and not is_last_try() and not has_read_twice:
                has_read_twice = True
                raise NotYet(IncompleteError("a table is not whole. Try again."))
            return batches

        batches = await on_tab(self._tab, Call("tables", {}, timeout, within), act)
        return [await checked_frame(CollectedRows(page.url, locale, raw, batches=[batch])) for batch in batches]
