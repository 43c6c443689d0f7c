"""Input and waits."""

import asyncio
from typing import Literal

from browserlab.agent import reports
from browserlab.agent.definition import Reply, Seconds, Target, Texts, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.tab.outcome import open_dialog


@tool("core", "acts")
async def click(
    turn: ToolCall,
    target: Target,
    button: Literal["left", "right", "middle"] = "left",
    count: int = 1,
    modifiers: str = "",
) -> Reply:
    """Click. A target is a ref (e12), CSS, by(role="button", name="Pay") or "x,y"."""
    return await reports.acted(
        turn, lambda: turn.tab.click(target, button=button, count=count, modifiers=modifiers or ())
    )


@tool("core", "acts")
async def hover(turn: ToolCall, target: Target) -> Reply:
    """Hover."""
    return await reports.acted(turn, lambda: turn.tab.hover(target))


@tool("input", "acts")
async def drag(
    turn: ToolCall, source: Target, destination: Target, place: Literal["before", "after"] | None = None
) -> Reply:
    """Drag and drop."""
    return await reports.acted(turn, lambda: turn.tab.drag(source, destination, place=place))


@tool("core", "acts")
async def type_(turn: ToolCall, target: Target, text: str, clear: bool = True, submit: bool = False) -> Reply:
    """Type into a field. submit presses Enter."""
    return await reports.acted(turn, lambda: turn.tab.type(target, text, clear=clear, submit=submit))


@tool("core", "acts")
async def press(turn: ToolCall, keys: str, target: Target | None = None) -> Reply:
    """Press a key, such as Enter or Control+A."""
    return await reports.acted(turn, lambda: turn.tab.press(keys, target=target))


@tool("core")
async def scroll(
    turn: ToolCall,
    target: Target | None = None,
    dy: float = 0,
    dx: float = 0,
    to: Literal["top", "bottom"] | None = None,
) -> Reply:
    """Scroll to a target or by pixels."""
    before = await reports.try_snapshot(turn, viewport=True)
    await turn.tab.scroll(target, dx=dx, dy=dy if target or dx or dy or to else 600, to=to)
    reply = await reports.arrival(turn, {})
    if before and before.text == reply.text:
        reply.facts["note"] = "Nothing new came into view. To scroll a panel, give a target inside it as well."
    return reply


@tool("core", "acts")
async def select(turn: ToolCall, target: Target, option: Texts) -> Reply:
    """Choose from a list by label."""
    return await reports.acted(turn, lambda: turn.tab.select(target, option))


@tool("core", "acts")
async def check(turn: ToolCall, target: Target, checked: bool = True) -> Reply:
    """Set a checkbox or radio."""
    return await reports.acted(turn, lambda: turn.tab.check(target, checked))


@tool("input", "acts")
async def upload(turn: ToolCall, target: Target, path: Texts) -> Reply:
    """Upload files."""
    return await reports.acted(turn, lambda: turn.tab.upload(target, path))


@tool("core")
async def wait(
    turn: ToolCall,
    text: str | None = None,
    target: Target | None = None,
    gone: Target | None = None,
    url: str | None = None,
    js: str | None = None,
    seconds: Seconds | None = None,
    timeout: Seconds | None = None,
) -> Reply:
    """Wait for a condition."""
    if (text, target, gone, url, js, seconds) == (None,) * 6:
        raise InvalidArgumentError("say what to wait for: text, target, gone, url, js or seconds.")
    await turn.tab.wait(text=text, target=target, gone=gone, url=url, js=js, seconds=seconds, timeout=timeout)
    return await reports.arrival(turn, {})


@tool("core", "acts")
async def dialog(turn: ToolCall, accept: bool, text: str | None = None) -> Reply:
    """Answer a confirm or prompt."""
    if (asking := open_dialog(turn.state)) is None:
        raise NotFoundError("no confirm or prompt is open. A dialog that the page draws itself takes browser_click.")
    outcome = await (asking.aio.accept(text) if accept else asking.aio.dismiss())
    return await reports.arrival(turn, reports.of_outcome(outcome))


@tool("core", "acts")
async def login(turn: ToolCall, name: str | None = None, submit: bool = False) -> Reply:
    """Fill in a stored login. No name lists them."""
    if name is None:
        secrets = await asyncio.to_thread(turn.lab.vault.all)
        known = [each for each in secrets.values() if turn.lab.allowed_origins.allows(each.origin)]
        return Reply("\n".join(f"{each.name} for {each.origin}" for each in known) or "None. Call browser_ask.")
    return await reports.acted(turn, lambda: turn.tab.login(name, submit=submit))
