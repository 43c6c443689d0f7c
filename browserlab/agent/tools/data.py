"""Getting rows out of a page."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING

from browserlab.agent import reports
from browserlab.agent.definition import Count, NextControl, Reply, Target, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import BrowserlabError, NotFoundError

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.tab.data.source import Source

MAX_ROWS = 10_000


@tool("core", "acts", paged=True)
async def table(call: ToolCall, target: Target | None = None, next: NextControl | None = None) -> Reply:
    """Main table as CSV. next: pager or auto."""
    return await _rows(call, call.tab.table(target, next=next, limit=MAX_ROWS if next else None))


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
    reply = await _rows(call, chosen.aio.to_frame(limit=MAX_ROWS, progress=False))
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
    return await _rows(call, call.tab.scrape(item, fields, next=next, scroll=scroll, limit=limit, quiet=True))


@tool("sources", paged=True)
async def chart(call: ToolCall, target: Target | None = None) -> Reply:
    """The data behind a chart, as CSV."""
    return await _rows(call, call.tab.chart(target))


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
    return await _rows(call, call.tab.responses(url, key=key, next=next, scroll=scroll, limit=limit))


def _described(position: int, source: "Source") -> str:
    shown = source._preview
    lines = [f"source={position} {source.kind} {source.name[:80]!r}: {shown.size}"]
    if shown.rows:
        lines += ["  " + " | ".join(shown.columns), "  " + " | ".join(shown.rows[0])]
    return "\n".join(lines)


async def _rows(call: ToolCall, reading: "Awaitable[pd.DataFrame]") -> Reply:
    try:
        frame = await reading
    except BrowserlabError as error:
        if error.partial is not None:
            kept = (
                f"The {len(error.partial)} rows so far are kept for the person as {call.session.keep(error.partial)}."
            )
            error.args = (f"{error.args[0]} {kept}",)
        raise
    reply = await reports.of_frame(call, frame)
    if len(frame) == MAX_ROWS:
        reply.facts["note"] = f"It stopped at {MAX_ROWS:,} rows; there may be more."
    return reply
