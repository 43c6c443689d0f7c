"""Tabs and addresses."""

from typing import Literal

from browserlab.agent import reports
from browserlab.agent.definition import Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import InvalidArgumentError
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import quoted
from browserlab.tab.users_tabs import list_users_tabs


@tool("core", "lab")
async def open_(call: ToolCall, url: str) -> Reply:
    """Open a new tab."""
    tab = call.chosen = await call.session.open(url, call.browser)
    return await reports.of_viewport(call, {"status": tab.page.frames.main.document.status})


@tool("core", "lab", doing="Going to")
async def navigate(call: ToolCall, url: str) -> Reply:
    """Go to a URL."""
    if call.chosen is None or call.chosen.page.is_closed:
        return await open_(call, url)
    call.session.use(call.state)
    return await reports.of_viewport(call, reports.of_outcome(await call.tab.goto(url)))


@tool("core", doing="Moving through the history", advanced=("hard",))
async def history(call: ToolCall, action: Literal["back", "forward", "reload"], hard: bool = False) -> Reply:
    """Move in history.

    hard reloads without the cache.
    """
    if hard and action != "reload":
        raise InvalidArgumentError('hard goes with action="reload" only.')
    outcome = await (call.tab.reload(hard=True) if hard else getattr(call.tab, action)())
    return await reports.of_viewport(call, reports.of_outcome(outcome))


@tool("core", "lab", doing="Looking at the tabs")
async def tabs(call: ToolCall) -> Reply:
    """List tabs."""
    lines = []
    if call.browser not in (None, "lab"):
        for row in await list_users_tabs(call.lab, call.browser):
            shown = f"{quoted(row['title'])} {redact_url(row['url'])[:300]}" if row["allowed"] else "(not allowed)"
            lines.append(f"{row['id']} {shown}{' active' if row['active'] else ''}")
        return Reply("\n".join(lines))
    for each in [tab for tab in call.lab.tabs.values() if tab.is_reachable]:
        await call.lab.allowed_origins.examine(each.page)
        is_open = call.lab.allowed_origins.allows_unasked(each.page.url)
        shown = f"{quoted(await each.page.window_title())} {redact_url(each.page.url)[:300]}"
        session = f" session={quoted(each.session)}" if each.session else ""
        lines.append(f"{each.id} {each.browser_name}{session} {shown if is_open else '(closed to agents)'}")
    return Reply("\n".join(lines) or "No tab is open.")


@tool("core", "lab")
async def close(call: ToolCall) -> Reply:
    """Close tab."""
    await call.tab.close()
    return Reply(f"Closed. {call.session.leave(call.state)}")


@tool("debug")
async def state(call: ToolCall) -> Reply:
    """Load, focus, errors."""
    facts = (await call.tab.state())._facts()
    return Reply("\n".join(f"{name}: {fact!r}" for name, fact in facts.items()))


@tool("debug", "acts", advanced=("time", "offline", "network", "cpu"))
async def emulate(
    call: ToolCall,
    device: str | None = None,
    width: int | None = None,
    height: int = 800,
    color_scheme: Literal["light", "dark"] | None = None,
    locale: str | None = None,
    timezone: str | None = None,
    reset: bool = False,
    time: str | None = None,
    offline: bool | None = None,
    network: str | None = None,
    cpu: float | None = None,
) -> Reply:
    """Emulate a device.

    time sets the page's clock, as in 2031-04-09T12:00:00Z. network: Slow 3G, Slow 4G or Fast 4G. cpu: how many times
    slower. reset undoes all.
    """
    size = (width, height) if width else None
    await call.tab.emulate(
        device,
        size=size,
        color_scheme=color_scheme,
        locale=locale,
        timezone=timezone,
        reset=reset,
        time=time,
        offline=offline,
        network=network,
        cpu=cpu,
    )
    return await reports.of_viewport(call, {})
