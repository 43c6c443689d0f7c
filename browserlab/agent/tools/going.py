"""Tabs and addresses."""

from typing import Literal

from browserlab.agent import reports
from browserlab.agent.desk import Turn
from browserlab.agent.record import Reply, tool
from browserlab.guard.redaction import redact_url
from browserlab.interact.elements import quoted


@tool("core", "lab")
async def open_(turn: Turn, url: str) -> Reply:
    """Open a URL in a new tab."""
    tab = turn.chosen = await turn.desk.open(url, turn.browser)
    return await reports.arrival(turn, {"status": tab.page.frames.main.document.status})


@tool("core", "lab")
async def navigate(turn: Turn, url: str) -> Reply:
    """Go to a URL in the tab."""
    if turn.chosen is None or turn.chosen.page.is_closed:
        return await open_(turn, url)
    turn.desk.use(turn.state)
    return await reports.arrival(turn, reports.of_outcome(await turn.tab.goto(url)))


@tool("core")
async def history(turn: Turn, action: Literal["back", "forward", "reload"]) -> Reply:
    """Move in the history."""
    return await reports.arrival(turn, reports.of_outcome(await getattr(turn.tab, action)()))


@tool("core", "lab")
async def tabs(turn: Turn) -> Reply:
    """List tabs."""
    lines = []
    if turn.browser not in (None, "lab"):
        for row in await turn.lab.extension.listed(turn.browser):
            shown = f"{quoted(row['title'])} {redact_url(row['url'])[:300]}" if row["allowed"] else "(not allowed)"
            lines.append(f"{row['id']} {shown}{' active' * row['active']}")
        return Reply("\n".join(lines))
    for each in list(turn.lab.tabs.values()):
        await turn.lab.boundary.examine(each.page)
        is_open = turn.lab.boundary.reveals(each.page.url)
        shown = f"{quoted(await each.page.window_title())} {redact_url(each.page.url)[:300]}"
        lines.append(f"{each.id} {each.browser_name} {shown if is_open else '(closed to agents)'}")
    return Reply("\n".join(lines) or "No tab is open.")


@tool("core", "lab")
async def close(turn: Turn) -> Reply:
    """Close the tab."""
    await turn.tab.close()
    return Reply(f"Closed. {turn.desk.leave(turn.state)}")


@tool("debug")
async def state(turn: Turn) -> Reply:
    """Loading, scroll, focus and error counts."""
    facts = (await turn.tab.state())._facts()
    return Reply("\n".join(f"{name}: {fact!r}" for name, fact in facts.items()))


@tool("debug", "acts")
async def emulate(
    turn: Turn,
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
