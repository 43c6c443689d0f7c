"""Seeing and reading a page."""

import asyncio
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from browserlab.agent import reports
from browserlab.agent.answers import CHALLENGE
from browserlab.agent.definition import Count, Reply, Target, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import BrowserlabError
from browserlab.guard.secret_text import redact_url
from browserlab.page.pictures import Screenshot, encode
from browserlab.stored import keep_screenshot
from browserlab.tab.search import search_web

if TYPE_CHECKING:
    import pandas as pd

LONGEST_SIDE = 1568
_MOST_ROWS = 10_000
_BRIEF = 1000


@tool("core", paged=True)
async def snapshot(turn: ToolCall, whole: bool = False, within: Target | None = None) -> Reply:
    """Outline the viewport or whole page, with refs."""
    return reports.of_snapshot(await turn.tab.snapshot(viewport=not whole and within is None, within=within))


@tool("core", paged=True)
async def find(turn: ToolCall, query: str) -> Reply:
    """Find elements and text by words."""
    found = await turn.tab.find(query)
    return Reply("\n".join(map(reports.line_of, found)) or "Nothing holds those words.")


@tool("debug")
async def inspect(turn: ToolCall, target: Target) -> Reply:
    """One element's details and box."""
    element = await turn.tab.inspect(target)
    options = f"\noptions: {list(element.options)}" * bool(element.options)
    return Reply(
        reports.line_of(element) + options, {"tag": element.tag[:100], "box": element.box and list(element.box)}
    )


@tool("core", paged=True)
async def read(turn: ToolCall, target: Target | None = None, whole: bool = False) -> Reply:
    """The main content as Markdown."""
    article = await turn.tab.read(target, whole=whole)
    text = article.markdown
    for url in {link.url for link in article.links}:
        text = text if (masked := redact_url(url)) == url else text.replace(url, masked)
    return await _unless_walled(turn, text)


@tool("data", paged=True)
async def text(turn: ToolCall, target: Target | None = None) -> Reply:
    """All visible text."""
    return await _unless_walled(turn, await turn.tab.text(target))


@tool("core", "acts", paged=True)
async def table(turn: ToolCall, target: Target | None = None, next: Target | None = None) -> Reply:
    """The main table as CSV. next is its pager control."""
    return await _rows(turn, turn.tab.table(target, next=next, limit=_MOST_ROWS if next else None))


@tool("data", "acts", paged=True)
async def scrape(
    turn: ToolCall,
    item: str,
    fields: dict[str, str] | None = None,
    next: Target | None = None,
    scroll: bool = False,
    limit: Count = _MOST_ROWS,
) -> Reply:
    """Rows from CSS items. Fields: {"name": "h3", "url": "a@href"}."""
    return await _rows(turn, turn.tab.scrape(item, fields, next=next, scroll=scroll, limit=limit))


@tool("data", "lab", paged=True)
async def search(turn: ToolCall, query: str, engine: str | None = None, limit: Count = 10) -> Reply:
    """Search the web."""
    return await reports.of_frame(turn, await search_web(turn.lab, query, engine, limit))


@tool("core")
async def screenshot(
    turn: ToolCall, target: Target | None = None, full_page: bool = False, refs: bool = False
) -> Reply:
    """A picture. refs draws the refs on it."""
    shot, lab = await turn.tab.screenshot(target, full_page=full_page, refs=refs), turn.lab
    path = await asyncio.to_thread(keep_screenshot, lab.home, shot.data, lab.settings.current().max_screenshots)
    small, words = await asyncio.to_thread(for_a_model, shot)
    return Reply(words, {"path": str(path), "width": small.size[0], "height": small.size[1]}, small.data)


def for_a_model(shot: Screenshot) -> tuple[Screenshot, str]:
    """In CSS pixels where that fits. A long page is cut, since shrunk whole it could not be read."""
    (width, height), image = shot.size, shot.to_image()
    kept = min(height, max(2 * width, round(LONGEST_SIDE * shot.scale)))
    factor = min(1 / shot.scale, 1, LONGEST_SIDE / max(width, kept))
    image = image.crop((0, 0, width, kept)).resize((max(1, round(width * factor)), max(1, round(kept * factor))))
    words = f"One pixel of the picture is {1 / (factor * shot.scale):.3g} of the page."
    words += f" It shows the top {kept / height:.0%}; scroll for the rest." * (kept < height)
    data = encode(image, "png")
    return Screenshot(data if len(data) < 3 << 20 else encode(image.quantize(), "png")), words


async def _unless_walled(turn: ToolCall, text: str) -> Reply:
    seen = await reports.try_snapshot(turn) if len(text) < _BRIEF else None
    return Reply(text, {"challenge": CHALLENGE} if seen and seen.challenge else {})


async def _rows(turn: ToolCall, reading: "Awaitable[pd.DataFrame]") -> Reply:
    try:
        frame = await reading
    except BrowserlabError as error:
        if error.partial is not None:
            kept = f"The {len(error.partial)} rows so far are kept for the person as {turn.desk.keep(error.partial)}."
            error.args = (f"{error.args[0]} {kept}",)
        raise
    reply = await reports.of_frame(turn, frame)
    if len(frame) == _MOST_ROWS:
        reply.facts["note"] = f"It stopped at {_MOST_ROWS:,} rows; there may be more."
    return reply
