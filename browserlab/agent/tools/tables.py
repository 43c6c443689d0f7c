"""Working on tables that have been read, and on downloads."""

import asyncio
from typing import TYPE_CHECKING, Literal

from browserlab import loop, urls
from browserlab.agent import excerpts, reports
from browserlab.agent.definition import Count, Reply, Texts, tool
from browserlab.agent.queries.spec import Aggregates, Conditions, Period, Query
from browserlab.agent.session import ToolCall
from browserlab.agent.tools.data import rows_reply
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.permission import permit
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.extract.payload import FrameOptions
from browserlab.extract.pdf.files import is_pdf
from browserlab.tab.downloads import Download

if TYPE_CHECKING:
    import pandas as pd


@tool("tables", "lab", paged=True, doing="Querying a table")
async def query(
    call: ToolCall,
    table: str,
    where: Conditions | None = None,
    match: Literal["all", "any"] = "all",
    group_by: Texts | None = None,
    period: Period | None = None,
    aggregate: Aggregates | None = None,
    sort: Texts | None = None,
    columns: Texts | None = None,
    limit: Count | None = None,
    locale: str | None = None,
) -> Reply:
    """Filter, group, sum and sort all rows of a table that was read, such as "table1". The result is a new table.
    where: [{"column": "Date", "op": ">=", "value": "2026-03"}]; the op "in" takes values.
    aggregate: [{"op": "sum", "column": "Price"}, {"op": "count"}]; times names a column to multiply by.
    period groups dates. sort: ["sum(Price) desc"].
    """
    from browserlab.agent.queries.running import run_query  # It loads pandas.

    session = call.session
    if table not in session.frames:
        known = f"There are {', '.join(session.frames)}" if session.frames else "Read one with browser_table"
        raise NotFoundError(f"no table is named {table!r:.80}. {known}. browser_download_table reads a download.")
    asked = Query(where or [], match, group_by or [], period, aggregate or [], sort or [], columns or [], limit, locale)
    source, caveats = session.frames[table], session.caveats.get(table, [])
    with loop.collected_warnings() as notes:
        result, matched = await asyncio.to_thread(run_query, source, asked)
    for each in dict.fromkeys([*caveats, *notes]):
        loop.warn(each)
    reply = await reports.of_frame(call, result)
    session.caveats[reply.facts["table"]] = caveats
    reply.facts["matched"] = f"{matched:,} of the {len(source):,} rows of {table}"
    if units := result.attrs["units"]:
        reply.facts["units"] = ", ".join(f"{name}: {unit}" for name, unit in units.items())
    return reply


@tool("tables", paged=True, doing="Reading a download")
async def download_table(
    call: ToolCall,
    name: str | None = None,
    sheet: str | None = None,
    table: Count | None = None,
    header: Count | None = None,
    key: str | None = None,
    locale: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Reply:
    """Read a downloaded CSV, Excel, JSON or PDF file as a table; by default the latest. table: which of a PDF's,
    from 0. header: how many rows it has. key: the path to the rows in JSON.
    """
    download = await _download(call, name)
    options = FrameOptions(
        sheet=sheet, table=table, header=header, key=key, locale=locale, encoding=encoding, delimiter=delimiter
    )

    def read() -> "pd.DataFrame":
        from browserlab.agent.queries.columns import masked

        return masked(download.to_frame(**options))

    reply = await rows_reply(call, asyncio.to_thread(read))
    reply.facts["file"] = download.name
    return reply


@tool("tables", paged=True, doing="Reading a download")
async def download_text(
    call: ToolCall, name: str | None = None, outline: bool = False, section: str | None = None, query: str | None = None
) -> Reply:
    """Read a downloaded PDF or text file, as browser_read reads a page; by default the latest."""
    download = await _download(call, name)

    def read() -> str:
        file = download._file()
        markdown = excerpts.masked_markdown(file.read()) if is_pdf(file.data, "", download.name) else file.text
        if "\0" in markdown:
            raise InvalidArgumentError(f"{download.name} is not text. For a workbook, call browser_download_table.")
        return excerpts.excerpt(markdown, outline=outline, section=section, query=query) or "Nothing was found."

    return Reply(await asyncio.to_thread(read), {"file": download.name})


async def _download(call: ToolCall, name: str | None) -> Download:
    """Once it is whole. The policy must allow both the page that began it and the address that it came from."""
    every = await call.tab.downloads()
    found = [each for each in every if name in (None, each.name)]
    if not found:
        known = f"There are {', '.join(each.name for each in every)}" if every else "If a popup began it, pass its tab"
        raise NotFoundError(f"this tab has no such download. {known}.")
    download = found[-1]
    reading = Call("download", {"name": download.name})
    with checking(call.state, reading):
        for url in (download._transfer.page_url, download.url):
            # A file that a script has made has no address of its own, and a new tab has no page.
            if urls.origin(url) != "null":
                await permit(call.lab, reading, url)
                call.lab.private_origins.note_read(url)
            elif url.startswith("file:"):
                call.lab.allowed_origins.check(url)
    await download.aio.wait()
    return download
