"""One source of data on a page, and the list of them that `tab.data()` returns."""

import contextlib
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from browserlab import display, marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, NotFoundError, StaleRefError
from browserlab.extract.batches import check_count
from browserlab.extract.candidates import Candidate, Kind
from browserlab.extract.discovery import find_sources
from browserlab.extract.settle import settle
from browserlab.guard.secret_text import redact_text
from browserlab.interact.locate import node_of
from browserlab.known_secrets import scrub
from browserlab.loop import on_core, warn
from browserlab.tab.collecting import PAST_FIRST_PAGE
from browserlab.tab.data.preview import Preview, preview_of
from browserlab.tab.data.readers import Reader
from browserlab.tab.data.starting_page import StartingPage
from browserlab.tab.variable_name import with_variable_name

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_SOURCES = 12


class AsyncSource:
    def __init__(self, tab: TabState, aio: Any, found: Candidate, reader: Reader, start: StartingPage) -> None:
        self.found = found
        self.reader = reader
        self._tab = tab
        self._aio = aio
        self._start = start
        self._all_pages: pd.DataFrame | None = None

    @on_core
    async def to_frame(self, /, **options: Any) -> "pd.DataFrame":
        """All of its rows, from every page. After paging, the tab goes back to the page where it began, if it can.

        Args:
            **options: Those of the call in its `code`, such as `limit`, `locale`, `raw`, `progress` and `timeout`.

        Raises:
            StaleRefError: The tab no longer shows the page on which the source was listed.
            IncompleteError: The rows do not agree with what the page says of them. They are in its `partial`.

        >>> source.to_frame(limit=100)
        """
        start, timeout = self._start, options.get("timeout")
        check_count("limit", options.get("limit"))
        start.check_tab_is_there()
        if start.may_have_changed and self.found.kind != "file" and not await self._find_again(timeout):
            if (
                self._all_pages is not None
                and start.is_as_paging_left_it
                and not options.keys() - {"progress", "timeout"}
            ):
                return self._all_pages.copy()
            raise StaleRefError(
                "the page no longer shows its first rows. Go back to the first page, and call tab.data() again."
            )
        if self.found.rows and self.found.rows.is_later_page and not self.found.is_paged:
            warn(PAST_FIRST_PAGE)  # A call that pages says so itself.
        start.before_paging()
        try:
            frame = await self.reader.read(self._aio, options)
        except BaseException:
            start.is_left_by_paging = self.found.is_paged
            raise
        if self.found.is_paged and frame.attrs["pages"] > 1:
            # The rows are whole, so they are not lost to a failure on the way back.
            with contextlib.suppress(BrowserlabError):
                await start.go_back(self._aio, self.found, frame.attrs["pages"], timeout)
            if start.is_left_by_paging and not options.keys() - {"progress", "timeout"}:
                self._all_pages = frame.copy()
        return frame.iloc[: options.get("limit")]

    @on_core
    async def highlight(self, *, seconds: float = 3, timeout: float | None = None) -> None:
        """Scroll to it and draw a frame around it, which the live view shows.

        Args:
            seconds: How long the frame stays.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: The page does not draw it, as with JSON.
            StaleRefError: The page no longer has it.

        >>> source.highlight()
        """
        if self.found.element_id is None:
            raise NotFoundError("the page does not draw this source, so there is nothing to point out.")
        self._start.check_tab_is_there()

        async def find(_: Call) -> Any:
            frame, element_id = self.found.frame, self.found.element_id
            if frame is None or element_id is None or frame not in self._tab.page.frames:
                return None
            return await node_of(self._tab.refs, frame, element_id)

        node = await on_tab(self._tab, Call("find", timeout=timeout, recorded=False), find)
        if node is None and await self._find_again(timeout):
            node = await on_tab(self._tab, Call("find", timeout=timeout, recorded=False), find)
        if node is None:
            raise StaleRefError("the page no longer shows it. Call tab.data() again.")
        await self._aio.highlight(node.element, label=scrub(self.found.name)[:60], seconds=seconds, timeout=timeout)

    async def _find_again(self, timeout: float | None) -> bool:
        """Whether the page has the source with the same first row. If so, it takes the new element."""
        page = self._tab.page

        async def find(_: Call) -> list[Candidate]:
            await settle(page, page.frames.main)
            return await find_sources(page, self._tab.refs)

        for each in await on_tab(self._tab, Call("data", timeout=timeout, recorded=False), find):
            if each.is_same_source(self.found):
                self.found = each
                return True
        return False


class Source:
    """Something on a page that can be a DataFrame. `tab.data()` lists them.

    >>> source = tab.data()[0]
    >>> source.kind, source.name, source.code
    >>> source.to_frame()
    """

    def __init__(self, aio: AsyncSource) -> None:
        self.aio = aio
        self._preview: Preview = preview_of(aio.found)

    @property
    def kind(self) -> Kind:
        """One of "table", "list", "chart", "response", "embedded" and "file".

        >>> charts = [source for source in tab.data() if source.kind == "chart"]
        """
        return self.aio.found.kind

    @property
    def name(self) -> str:
        """What the page calls it: its caption or heading, its link's text, or its address.

        >>> [source.name for source in tab.data()]
        """
        return scrub(redact_text(self.aio.found.name))

    @property
    def code(self) -> str:
        """The line of Python that gets the same DataFrame from the same page, given `tab` and `bl`.

        >>> print(source.code)
        """
        return scrub(self.aio.reader.code)

    @property
    def _shown_code(self) -> str:
        return with_variable_name(self.code, self.aio._tab)

    @property
    def columns(self) -> list[Hashable]:
        """The names of its columns. A file's are not known, since it is not fetched until it is read.

        >>> priced = [source for source in tab.data() if "Price" in source.columns]
        """
        return list(self.aio.found.rows.columns) if self.aio.found.rows else []

    to_frame = blocking(AsyncSource.to_frame)
    highlight = blocking(AsyncSource.highlight)

    def __repr__(self) -> str:
        return f"<Source {self.kind} {self.name[:80]!r}: {self._preview.size}>"

    def _repr_html_(self) -> str:
        return self._html("")

    def _html(self, number: str) -> str:
        shown = self._preview
        heading = display.fact_line(f"{number}{self.name} ({self.kind}: {shown.size})", {})
        rows = display.table(shown.columns, shown.rows) if shown.rows else ""
        return heading + rows + display.text_block(self._shown_code, wrap=True)


class Sources(list[Source]):
    """A page's sources of data, best first. In a notebook it shows the first rows and the code of each.

    >>> tab.data()[0].to_frame()
    """

    def __init__(self, sources: list[Source], tab: TabState) -> None:
        super().__init__(sources)
        self._tab = tab

    def to_frame(self) -> "pd.DataFrame":
        """A row for each source, with its kind, name, size, columns and code. For its data, pick one first.

        >>> tab.data().to_frame()
        """
        import pandas as pd

        rows = [(each.kind, each.name, each._preview.size, each.columns, each.code) for each in self]
        return pd.DataFrame(rows, columns=["kind", "name", "size", "columns", "code"])

    def __repr__(self) -> str:
        lines = [
            f"[{at}] {each.kind} {each.name[:80]!r}: {each._preview.size}\n    {each._shown_code}"
            for at, each in enumerate(self)
        ]
        return "\n".join(lines) or "No data on this page. For its text, use tab.read()."

    def _repr_html_(self) -> str:
        cards = [each._html(f"[{at}] ") for at, each in enumerate(self[:_SHOWN_SOURCES])]
        if len(self) > _SHOWN_SOURCES:
            cards.append(display.fact_line(f"{len(self) - _SHOWN_SOURCES} more: .to_frame() lists all.", {}))
        return "<br>".join(cards) or display.fact_line(repr(self), {})

    def _ipython_display_(self) -> None:
        self._tab.lab.panels("sources", self).show()

    _display_ = marimo_cells.output_of
