"""Tabs and addresses."""

from typing import Literal

from browserlab.agent import reports
from browserlab.agent.definition import Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import quoted
from browserlab.tab.users_tabs import list_users_tabs


@tool("core", "lab")
async def open_(turn: ToolCall, url: str) -> Reply:
    """Open a URL in a new tab."""
    tab = turn.chosen = await turn.desk.open(url, turn.browser)
    return await reports.arrival(turn, {"status": tab.page.frames.main.document.status})


@tool("core", "lab", doing="Going to")
async def navigate(turn: ToolCall, url: str) -> Reply:
    """Go to a URL in the tab."""
    if turn.chosen is None or turn.chosen.page.is_closed:
        return await open_(turn, url)
    turn.desk.use(turn.state)
    return await reports.arrival(turn, reports.of_outcome(await turn.tab.goto(url)))


@tool("core", doing="Moving through the history")
async def history(turn: ToolCall, action: Literal["back", "forward", "reload"]) -> Reply:
    """Move in the history."""
    return await reports.arrival(turn, reports.of_outcome(await getattr(turn.tab, action)()))


@tool("core", "lab", doing="Looking at the tabs")
async def tabs(turn: ToolCall) -> Reply:
    """List tabs."""
    lines = []
    if turn.browser not in (None, "lab"):
        for row in await list_users_tabs(turn.lab, turn.browser):
            shown = f"{quoted(row['title'])} {redact_url(row['url'])[:300]}" if row["allowed"] else "(not allowed)"
            lines.append(f"{row['id']} {shown}{' active' * row['active']}")
        return Reply("\n".join(lines))
    for each in list(turn.lab.tabs.values()):
        await turn.lab.allowed_origins.examine(each.page)
        is_open = turn.lab.allowed_origins.allows_unasked(each.page.url)
        shown = f"{quoted(await each.page.window_title())} {redact_url(each.page.url)[:300]}"
        lines.append(f"{each.id} {each.browser_name} {shown if is_open else '(closed to agents)'}")
    return Reply("\n".join(lines) or "No tab is open.")


@tool("core", "lab")
async def close(turn: ToolCall) -> Reply:
    """Close the tab."""
    await turn.tab.close()
    return Reply(f"Closed. {turn.desk.leave(turn.state)}")


@tool("debug")
async def state(turn: ToolCall) -> Reply:
    """Loading, scroll, focus and error counts."""
    facts = (await turn.tab.state())._facts()
    return Reply("\n".join(f"{name}: {fact!r}" for name, fact in facts.items()))


@tool("debug", "acts")
async def emulate(
    turn: ToolCall,
    device: str | None = None,
    width: int | None = None,
    height: int = 800,
    color_scheme: Literal["light", "dark"] | None = None,
    locale: str | None = None,
    timezone: str | None = None,
    reset: bool = False,
) -> Reply:
    """Emulate a device (iPhone 15 Pro) or a size."""
    size = (width, height) if width else None
    await turn.tab.emulate(device, size=size, color_scheme=color_scheme, locale=locale, timezone=timezone, reset=reset)
    return await reports.arrival(turn, {})
