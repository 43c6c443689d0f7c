"""Reading many pages of a site."""

import asyncio
from typing import Annotated

import pydantic

from browserlab.agent.definition import Count, Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.guard.secret_text import redact_url

MAX_PAGES = 200

Pages = Annotated[int, pydantic.Field(ge=1, le=MAX_PAGES)]


@tool("sites", "lab", paged=True)
async def crawl(
    call: ToolCall, url: str, follow: str | None = None, depth: Count | None = None, limit: Pages = 25
) -> Reply:
    """List the pages under an address, by following links. follow: a part of the addresses to visit instead."""
    frame = await call.lab.crawl(url, follow=follow, depth=depth, limit=limit, progress=False)
    listed = frame.reindex(columns=["url", "title", "error"]).assign(url=frame["url"].map(redact_url))
    facts = {"table": call.session.keep(frame), "rows": len(frame), "skipped": frame.attrs["skipped_counts"]}
    return Reply(await asyncio.to_thread(listed.to_csv, index=False, lineterminator="\n"), facts)
