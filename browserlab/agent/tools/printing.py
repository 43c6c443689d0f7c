"""Saving a page as a PDF."""

import asyncio
import datetime as dt

from browserlab.agent.definition import ADVANCED, Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import DeniedError
from browserlab.files import save_file
from browserlab.known_secrets import REDACTED, any_known


@tool(ADVANCED, doing="Saving the page as a PDF")
async def pdf(call: ToolCall, paper: str = "A4", landscape: bool = False, background: bool = True) -> Reply:
    """Save the page as a PDF for the person. paper: A3, A4, A5, Letter or Legal. To read a site's PDF, open it."""
    if any_known() and REDACTED in (await call.tab.snapshot()).text:
        raise DeniedError("the page shows a stored secret, which a PDF would keep. browser_read masks it.")
    printed = await call.tab.pdf(paper=paper, landscape=landscape, background=background)
    path = call.lab.home / "downloads" / f"page-{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}.pdf"
    await asyncio.to_thread(save_file, path, printed.data, private=True)
    return Reply(
        "It is saved. Tell the person its path. It is no download, so other tools cannot read it.",
        {"path": str(path), "bytes": len(printed.data)},
    )
