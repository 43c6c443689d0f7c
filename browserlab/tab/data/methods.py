"""Lists a page's sources of data."""

import dataclasses
from urllib.parse import urlsplit

from browserlab import context, deadline
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.deadline import NotYet
from browserlab.errors import NavigationError, NotFoundError
from browserlab.extract import failures
from browserlab.extract.batches import Batch, with_none_for_missing
from browserlab.extract.candidates import Candidate, Reading
from browserlab.extract.discovery import find_sources
from browserlab.extract.pdf.viewer import shows_pdf
from browserlab.extract.settle import expects_more, is_last_try, settle
from browserlab.guard.secret_text import redact_url
from browserlab.interact.locate import node_of
from browserlab.interact.robust_targets import robust_target
from browserlab.loop import muted, on_core
from browserlab.tab.data.readers import FileReader, MethodReader, PdfReader, Reader
from browserlab.tab.data.source import AsyncSource, Source, Sources
from browserlab.tab.data.starting_page import StartingPage
from browserlab.tab.methods import TabMethods
from browserlab.tab.tables import TableMethods


class DataMethods(TabMethods):
    @on_core
    async def data(self, *, timeout: float | None = None) -> Sources:
        """Everything on the page that can be a DataFrame, best first. It presses nothing and fetches nothing.

        Those are its tables, lists and charts, the JSON that it fetched or has embedded, and the CSV, Excel and PDF
        files that it links to.

        Args:
            timeout: Seconds to wait for the page to load its data, in place of the Lab's `timeout`.

        Raises:
            NavigationError: The page did not load.
            NoRowsError: Something stands in the way of its data, such as a sign-in form or a check for robots.

        >>> tab.data()
        >>> orders = tab.data()[0].to_frame()
        """
        tab, page = self._tab, self._tab.page

        async def act(_: Call) -> list[tuple[Candidate, Reader]] | None:
            if await shows_pdf(page):
                return None
            await settle(page, page.frames.main)
            if broken := failures.broken_document(page, page.frames.main):
                raise NavigationError(f"{broken}. Load it again.")
            found = await find_sources(page, tab.refs)
            if not any(each.rows and each.rows.rows and not each.is_aside for each in found):
                await self._explain_no_rows(has_others=bool(found))
            return [(each, await self._reader_of(each)) for each in found]

        listed = await on_tab(tab, Call("data", {}, timeout), act)
        if listed is None:
            listed = await self._tables_of_pdf(timeout)
        start = StartingPage(tab)
        return Sources([Source(AsyncSource(tab, self, found, reader, start)) for found, reader in listed], tab)

    async def _tables_of_pdf(self, timeout: float | None) -> list[tuple[Candidate, Reader]]:
        """The largest first."""
        with context.changed(is_inner=True), muted():
            frames = await TableMethods(self._tab).tables(raw=True, timeout=timeout)
        listed: list[tuple[Candidate, Reader]] = []
        for position, frame in sorted(enumerate(frames), key=lambda pair: -pair[1].size):
            rows = Batch(list(frame.columns), with_none_for_missing(frame).to_numpy().tolist())
            name = frame.attrs.get("title") or f"Table {position + 1}"
            listed.append((Candidate("table", name, Reading("tables"), rows), PdfReader(position)))
        return listed

    async def _explain_no_rows(self, *, has_others: bool) -> None:
        """An empty list must mean that the page has no data, not that it is late or barred."""
        page = self._tab.page
        if not is_last_try() and await expects_more(page, page.frames.main):
            raise NotYet(NotFoundError("the page is still loading. Pass a longer timeout=."))
        deadline.current().next_step()
        if not has_others and (why := await failures.obstacle(page, self._tab.refs)):
            raise why

    async def _reader_of(self, source: Candidate) -> Reader:
        if source.kind == "file":
            return await self._file_reader(source)
        reading = source.reading
        if source.is_paged:
            reading = dataclasses.replace(reading, options=reading.options | {"next": True})
        return MethodReader(reading)

    async def _file_reader(self, source: Candidate) -> FileReader:
        (url,), page, refs = source.reading.arguments, self._tab.page, self._tab.refs
        address = urlsplit(url)
        if url.startswith("http") and redact_url(url) == url:
            is_same_site = address[:2] == urlsplit(page.url)[:2] and not address.path.startswith("//")
            return FileReader(address._replace(scheme="", netloc="").geturl() if is_same_site else url, url)
        assert source.frame and source.element_id
        link = await node_of(refs, source.frame, source.element_id)
        if link is None:
            raise NotYet(NotFoundError("the page keeps replacing its links. Wait for it to settle."))
        return FileReader(await robust_target(page, refs, link), url, is_link=True)
