"""The JSON that a page has fetched or embeds, as DataFrames. Its readers are loaded on first use."""

import asyncio
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import BrowserlabError
from browserlab.extract.batches import Batch, CollectedRows, check_count
from browserlab.extract.settle import settle
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.tab.collecting import UnfinishedRead, check_locale, checked_frame, collect_pages, read_first
from browserlab.tab.methods import TabMethods
from browserlab.tab.paging import Pager

if TYPE_CHECKING:
    import pandas as pd


class ResponseMethods(TabMethods):
    @on_core
    async def responses(
        self,
        url: urls.Pattern,
        *,
        next: Target | bool | None = None,
        scroll: bool = False,
        key: str | None = None,
        limit: int | None = None,
        locale: str | None = None,
        raw: bool = False,
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """The rows in the JSON answers that the page gets from an address, joined over its pages.

        The page makes the requests itself, so signatures and cursors need no study. The answers that it has already
        are included, except those for another filter or order than the one that it shows.

        Args:
            url: A part of the address, where `*` stands for anything, or a regular expression. For GraphQL, add the
                operation's name: "/graphql#Orders".
            next: True to find the way to each next page, or the control that leads there.
            scroll: Scroll for more rows until none come.
            key: The path to the rows in each answer, such as "data.orders". By default, the list that the page shows.
            limit: The most rows to take.
            locale: How numbers and dates in strings are written, such as "de" or "en_GB".
            raw: Keep strings as text.
            progress: Show a progress bar.
            timeout: Seconds to wait for each page.

        Raises:
            NotFoundError: No such answer came. The error lists the addresses that the page has fetched.
            NavigationError: A page's request failed. The rows so far are in its `partial`.
            IncompleteError: The rows do not agree with what the site says of them. They are in its `partial`.

        >>> tab.responses("/api/orders", next=True)
        """
        from browserlab.extract.json_data.lists import check_key
        from browserlab.extract.json_data.pages import AnswerPages, CollectedAnswers
        from browserlab.extract.json_data.reading import AnswerReader

        tab = self._tab
        call = Call("responses", {"url": url}, timeout)
        with checking(tab, call):
            pattern = urls.matcher(url)
            check_key(key)
        call.given = {"url": url, "key": key}
        is_paging = bool(next) or scroll
        reader = AnswerReader(tab.page, pattern, key, is_paging=is_paging)
        collected = CollectedAnswers(tab.page.url, locale, raw, limit, reader=reader)
        pages = AnswerPages(collected, scroll)
        pager = Pager(tab, pages, reader.read, next, timeout)

        async def first(_: Call) -> Batch:
            reading = await read_first(pager)
            reader.has_moved_on = False
            return reading

        await collect_pages(call, first, pager, progress=progress)
        if reader.series is None:
            raise await on_tab(tab, Call("responses", {"url": url}, timeout), lambda _: reader.no_match())
        try:
            pages.check_whole(has_paged=is_paging)
            return await checked_frame(collected)
        except BrowserlabError as error:
            error.attempt = "join the responses"
            error.partial, _ = await asyncio.to_thread(collected.to_frame)
            tab.feature(UnfinishedRead).rows = collected
            raise

    @on_core
    async def embedded(
        self,
        target: str | None = None,
        *,
        key: str | None = None,
        limit: int | None = None,
        locale: str | None = None,
        raw: bool = False,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """The rows in the JSON that the page embeds: JSON-LD, `__NEXT_DATA__` or another script block.

        Args:
            target: The script's CSS selector. By default, every script whose type is JSON is looked at.
            key: The path to the rows, such as "props.pageProps.items", or in JSON-LD a type, such as "Product". By
                default, the list that the page shows.
            limit: The most rows to take.
            locale: How numbers and dates in strings are written, such as "de" or "en_GB".
            raw: Keep strings as text.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: The page embeds no such JSON.
            InvalidArgumentError: The script is not JSON, or has no list at `key`.
            TooLargeError: The JSON is nested too deeply.

        >>> tab.embedded("#__NEXT_DATA__", key="props.pageProps.products")
        """
        from browserlab.extract.json_data.embedded_rows import read_embedded
        from browserlab.extract.json_data.lists import check_key

        page = self._tab.page

        async def act(_: Call) -> Batch:
            check_key(key)
            check_count("limit", limit)
            check_locale(locale)
            await settle(page, page.frames.main)
            return await read_embedded(page, target, key)

        call = Call("embedded", {} if target is None else {"target": target}, timeout)
        call.given = {"target": target, "key": key, "limit": limit, "locale": locale, "raw": raw}
        batch = await on_tab(self._tab, call, act)
        return await checked_frame(CollectedRows(page.url, locale, raw, limit, [batch], keep_line_breaks=True))
