"""Getting rows out of a page."""

import re
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from browserlab import loop
from browserlab.agent import reports
from browserlab.agent.definition import Count, NextControl, Reply, Target, tool
from browserlab.agent.masking import mask_addresses
from browserlab.agent.session import ToolCall
from browserlab.errors import BrowserlabError, NotFoundError

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.tab.data.source import Source

MAX_ROWS = 10_000
_QUERY_SEES_TO = re.compile(r"Column .* stays text|The last row is ")


@tool("core", "acts", paged=True)
async def table(call: ToolCall, target: Target | None = None, next: NextControl | None = None) -> Reply:
    """Main table as CSV. next: pager or auto."""
    limit = MAX_ROWS if next else None
    return await rows_reply(call, call.tab.table(target, next=next, limit=limit), limit)


@tool("sources", "acts", paged=True)
async def data(call: ToolCall, source: Count | None = None) -> Reply:
    """List data sources, or read one."""
    sources = await call.tab.data()
    if source is None:
        listed = "\n".join(_described(at, each) for at, each in enumerate(sources))
        return Reply(listed or "The page has no data. For its text, call browser_read.")
    if source >= len(sources):
        raise NotFoundError(f"the page has {len(sources)} sources. Leave source out to list them.")
    chosen = sources[source]
    reply = await rows_reply(call, chosen.aio.to_frame(limit=MAX_ROWS, progress=False), MAX_ROWS)
    reply.facts["source"] = f"{chosen.kind} {chosen.name[:80]!r}"
    return reply


@tool("data", "acts", paged=True)
async def scrape(
    call: ToolCall,
    item: str | None = None,
    fields: dict[str, str] | None = None,
    next: NextControl | None = None,
    scroll: bool = False,
    limit: Count = MAX_ROWS,
) -> Reply:
    """Rows of CSS items. Fields: {"url": "a@href"}."""
    return await rows_reply(
        call, call.tab.scrape(item, fields, next=next, scroll=scroll, limit=limit, quiet=True), limit
    )


@tool("sources", paged=True)
async def chart(call: ToolCall, target: Target | None = None) -> Reply:
    """The data behind a chart, as CSV."""
    return await rows_reply(call, call.tab.chart(target))


@tool("sources", "acts", paged=True)
async def responses(
    call: ToolCall,
    url: str,
    key: str | None = None,
    next: NextControl | None = None,
    scroll: bool = False,
    limit: Count = MAX_ROWS,
) -> Reply:
    """The JSON that the page fetches from an address, as CSV. key is the path to its rows. next may be "auto"."""
    return await rows_reply(call, call.tab.responses(url, key=key, next=next, scroll=scroll, limit=limit), limit)


def _described(position: int, source: "Source") -> str:
    shown = source._preview
    lines = [f"source={position} {source.kind} {source.name[:80]!r}: {shown.size}"]
    if shown.rows:
        lines += ["  " + " | ".join(shown.columns), "  " + " | ".join(shown.rows[0])]
    return mask_addresses("\n".join(lines))


async def rows_reply(call: ToolCall, reading: "Awaitable[pd.DataFrame]", limit: int | None = None) -> Reply:
    """What is doubtful about the rows is kept with them, since it holds for every query of them too."""
    session = call.session
    try:
        with loop.collected_warnings() as warnings:
            frame = await reading
    except BrowserlabError as error:
        if error.partial is not None:
            name = session.keep(error.partial)
            session.caveats[name] = [f"{name} has only the rows that were read before an error."]
            error.args = (f"{error.args[0]} The {len(error.partial)} rows so far are kept for the person as {name}.",)
        raise
    if len(frame) == limit:
        warnings.insert(0, f"It stopped at {limit:,} rows; there may be more.")
    for each in warnings:
        loop.warn(each)
    reply = await reports.of_frame(call, frame)
    name = reply.facts["table"]
    session.caveats[name] = [f"When {name} was read: {each}" for each in warnings if not _QUERY_SEES_TO.match(each)]
    return reply
