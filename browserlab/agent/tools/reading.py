"""Seeing and reading a page."""

import asyncio

from browserlab.agent import excerpts, reports
from browserlab.agent.answers import CHALLENGE
from browserlab.agent.definition import Reply, Target, tool
from browserlab.agent.session import ToolCall
from browserlab.page.pictures import Screenshot, encode
from browserlab.stored import keep_screenshot

LONGEST_SIDE = 1568
_BRIEF = 1000


@tool("core", paged=True)
async def snapshot(call: ToolCall, whole: bool = False, within: Target | None = None) -> Reply:
    """Outline the viewport, with refs."""
    return reports.of_snapshot(await call.tab.snapshot(viewport=not whole and within is None, within=within))


@tool("core", paged=True)
async def find(call: ToolCall, query: str) -> Reply:
    """Find by words, in any order."""
    found = await call.tab.find(query)
    return Reply("\n".join(map(reports.line_of, found)) or "Nothing holds those words.")


@tool("core", paged=True)
async def read(
    call: ToolCall,
    target: Target | None = None,
    whole: bool = False,
    outline: bool = False,
    section: str | None = None,
    query: str | None = None,
) -> Reply:
    """Main content as Markdown. If long: its outline, a section, or passages for a query."""
    markdown = excerpts.masked_markdown(await call.tab.read(target, whole=whole))
    text = await asyncio.to_thread(excerpts.excerpt, markdown, outline=outline, section=section, query=query)
    if query and not text:
        wider = "" if whole or target else ", or whole=true for more than the main content"
        text = f"No passage has those words. Try others in the page's language{wider}."
    return await _text_reply(call, text)


@tool("data", paged=True)
async def text(call: ToolCall, target: Target | None = None) -> Reply:
    """All visible text."""
    return await _text_reply(call, await call.tab.text(target))


@tool("core")
async def screenshot(
    call: ToolCall, target: Target | None = None, full_page: bool = False, refs: bool = False
) -> Reply:
    """A picture. refs labels it."""
    shot, lab = await call.tab.screenshot(target, full_page=full_page, refs=refs), call.lab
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
    if kept < height:
        words += f" It shows the top {kept / height:.0%}; scroll for the rest."
    data = encode(image, "png")
    return Screenshot(data if len(data) < 3 << 20 else encode(image.quantize(), "png")), words


async def _text_reply(call: ToolCall, text: str) -> Reply:
    seen = await reports.try_snapshot(call) if len(text) < _BRIEF else None
    return Reply(text, {"challenge": CHALLENGE} if seen and seen.challenge else {})
