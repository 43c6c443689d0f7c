"""A page's repeated items as DataFrames."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError, NoRowsError
from browserlab.extract import next_controls
from browserlab.extract.batches import Batch, CollectedRows
from browserlab.extract.lists import InferredRows, find_fields, find_main_list
from browserlab.extract.paging_rules import Pages
from browserlab.extract.scraping import Fields, Recipe, infer, parse_fields, read_items
from browserlab.extract.settle import settle
from browserlab.interact.elements import Element
from browserlab.interact.targets import By, Target, describe_target
from browserlab.loop import in_caller, on_core, warn
from browserlab.tab.collecting import collect_rows, read_first
from browserlab.tab.methods import TabMethods
from browserlab.tab.paging import Pager

if TYPE_CHECKING:
    import pandas as pd


class ScrapeMethods(TabMethods):
    @on_core
    async def scrape(
        self,
        item: str | By | None = None,
        fields: Fields | Literal[True] = None,
        *,
        next: Target | bool | None = None,
        scroll: bool = False,
        limit: int | None = None,
        locale: str | None = None,
        raw: bool = False,
        progress: bool = True,
        quiet: bool = False,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """A row for each shown element that `item` matches, typed and paged as by `table`. A missing field is NA.

        With no `item`, it finds the page's main list and its fields. It then prints the call to keep, which is also
        `.attrs["call"]`.

        A field is a selector inside the item: "h3" for its text, "a@href" for an attribute, "@data-id" for the
        item's own, "@html" for markup, and ["li.tag"] for a list of all that match.

        Args:
            item: A CSS selector or `bl.by(...)` that matches each item.
            fields: The fields, by the names of their columns. True to find those of `item`, on every page that is read.
            next: True to find the way to each next page, or the control that leads there.
            scroll: Scroll for more rows until none come.
            limit: The most rows to take.
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            progress: Show a progress bar.
            quiet: Do not print the call.
            timeout: Seconds to wait for each page.

        Raises:
            NoRowsError: The page gave no rows. Its `reason` says why.
            IncompleteError: The rows do not agree with what the page says of them. They are in its `partial`.

        >>> tab.scrape()
        >>> tab.scrape("li.product", {"name": "h3", "url": "a@href"}, next=bl.by(name="Next page"))
        """
        tab = self._tab
        if item is None or fields is True:
            subject = "the page's list" if item is None else describe_target(item)
            call = Call("scrape", {}, timeout).but(verb=f"scrape {subject}")
            with checking(tab, call):
                if fields is not None and fields is not True:
                    raise InvalidArgumentError('fields need an item, as in tab.scrape("li.product", {"name": "h3"}).')
                if not isinstance(item, str | None):
                    raise InvalidArgumentError('fields=True needs a CSS selector as the item, such as "li.product".')
            options = _options_to_repeat(next=next, scroll=scroll, limit=limit, locale=locale, raw=raw)
            rows = InferredRows(tab.page.url, locale, raw, limit, options=options)
            frame = await _scrape_inferred(tab, call, item, Pages(rows, scroll), rows, next, progress=progress)
            if item is None and not quiet:
                in_caller(lambda: print(frame.attrs["call"]))
            return frame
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
                tab.page, tab.refs, item, wanted, marks=marks, sweeps=not pager.pages.is_endless, limit=limit, skip=skip
            )

        pager = Pager(tab, Pages(CollectedRows(tab.page.url, locale, raw, limit), scroll), read, next, timeout)
        frame = await collect_rows(call, lambda _: read_first(pager), pager, progress=progress)
        for at, (name, field) in enumerate(wanted.items()):
            if all(row[at] in (None, []) for batch in pager.pages.collected.batches for row in batch.rows):
                warn(f"The field {name!r} matched nothing in any item. Check {field.spec!r}.")
        return frame

    @on_core
    async def scrape_like(
        self,
        example: Mapping[str, Any],
        *,
        next: Target | bool | None = None,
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
            next: True to find the way to each next page, or the control that leads there.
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
        attrs = recipe.attrs(_options_to_repeat(next=next, scroll=scroll, limit=limit, locale=locale, raw=raw))
        if not quiet:
            in_caller(lambda: print(attrs["call"]))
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
        frame.attrs |= attrs
        return frame


def _options_to_repeat(**options: Any) -> dict[str, Any]:
    """Those that were given. An element is named by what it says, since its ref means nothing on another day."""
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    if isinstance(control := given.get("next"), Element):
        given["next"] = next_controls.on_next_page(control, counts_on=False)
    return given


async def _scrape_inferred(
    tab: TabState,
    call: Call,
    given_item: str | None,
    pages: Pages,
    rows: InferredRows,
    next: Target | bool | None,
    *,
    progress: bool,
) -> "pd.DataFrame":
    """The fields are inferred, and so is the item if none is given."""
    page, is_paged = tab.page, bool(next or pages.is_endless)

    async def revise() -> None:
        assert rows.inferred
        await rows.inferred.revise(page, [*rows.batches, pages.last] if rows.batches else [])

    async def read(skip: Json | None) -> Batch:
        if rows.batches and rows.inferred:
            await revise()
        elif given_item is None:
            rows.inferred = await find_main_list(page, tab.refs)
        else:
            rows.inferred = await find_fields(page, tab.refs, given_item)
        while True:
            item, fields, sweeps = rows.inferred.item, rows.inferred.fields, not pages.is_endless
            batch = await read_items(
                page, tab.refs, item, fields, marks=is_paged, sweeps=sweeps, limit=rows.limit, skip=skip, on_view=revise
            )
            # A virtual list is read again if scrolling through it has changed the fields.
            if (item, fields) == (rows.inferred.item, rows.inferred.fields):
                return batch

    async def first(_: Call) -> Batch:
        batch = await read_first(pager)
        assert rows.inferred
        if batch.frame is not rows.inferred.frame:
            raise NoRowsError("another frame has items like the main list's. Open that list's frame in a tab.")
        call.arguments["item"] = describe_target(rows.inferred.item)
        call.given |= {"target": rows.inferred.item, "fields": rows.inferred.specs(rows.inferred.names([batch]))}
        return batch

    pager = Pager(tab, pages, read, next, call.timeout)
    frame = await collect_rows(call, first, pager, progress=progress)
    await call.revise_given(target=frame.attrs["item"], fields=frame.attrs["fields"])
    return frame
