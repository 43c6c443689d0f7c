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
    call: ToolCall,
    target: Target,
    button: Literal["left", "right", "middle"] = "left",
    count: int = 1,
    modifiers: str = "",
) -> Reply:
    """Click a ref, CSS, by(role="link", name="Pay") or x,y."""
    return await reports.of_action(
        call, lambda: call.tab.click(target, button=button, count=count, modifiers=modifiers or ())
    )


@tool("core", "acts")
async def hover(call: ToolCall, target: Target) -> Reply:
    """Hover."""
    return await reports.of_action(call, lambda: call.tab.hover(target))


@tool("input", "acts", advanced=("place",))
async def drag(
    call: ToolCall, source: Target, destination: Target, place: Literal["before", "after"] | None = None
) -> Reply:
    """Drag and drop.

    place puts an item of a list beside the destination.
    """
    return await reports.of_action(call, lambda: call.tab.drag(source, destination, place=place))


@tool("core", "acts")
async def type_(call: ToolCall, target: Target, text: str, clear: bool = True, submit: bool = False) -> Reply:
    """Type. submit presses Enter."""
    return await reports.of_action(call, lambda: call.tab.type(target, text, clear=clear, submit=submit))


@tool("core", "acts")
async def press(call: ToolCall, keys: str, target: Target | None = None) -> Reply:
    """Press keys: Control+A."""
    return await reports.of_action(call, lambda: call.tab.press(keys, target=target))


@tool("core")
async def scroll(
    call: ToolCall,
    target: Target | None = None,
    dy: float = 0,
    dx: float = 0,
    to: Literal["top", "bottom"] | None = None,
) -> Reply:
    """Scroll."""
    before = await reports.try_snapshot(call, viewport=True)
    if not (target or dx or dy or to):
        dy = 600
    await call.tab.scroll(target, dx=dx, dy=dy, to=to)
    reply = await reports.of_viewport(call, {})
    if before and before.text == reply.text:
        reply.facts["note"] = "Nothing new came into view. To scroll a panel, give a target inside it as well."
    return reply


@tool("core", "acts")
async def select(call: ToolCall, target: Target, option: Texts) -> Reply:
    """Choose by label."""
    return await reports.of_action(call, lambda: call.tab.select(target, option))


@tool("core", "acts")
async def check(call: ToolCall, target: Target, checked: bool = True) -> Reply:
    """Tick or untick."""
    return await reports.of_action(call, lambda: call.tab.check(target, checked))


@tool("input", "acts")
async def upload(call: ToolCall, target: Target, path: Texts) -> Reply:
    """Upload."""
    return await reports.of_action(call, lambda: call.tab.upload(target, path))


@tool("core")
async def wait(
    call: ToolCall,
    text: str | None = None,
    target: Target | None = None,
    gone: Target | None = None,
    url: str | None = None,
    js: str | None = None,
    seconds: Seconds | None = None,
    timeout: Seconds | None = None,
) -> Reply:
    """Wait."""
    if all(each is None for each in (text, target, gone, url, js, seconds)):
        raise InvalidArgumentError("say what to wait for: text, target, gone, url, js or seconds.")
    await call.tab.wait(text=text, target=target, gone=gone, url=url, js=js, seconds=seconds, timeout=timeout)
    return await reports.of_viewport(call, {})


@tool("core", "acts")
async def dialog(call: ToolCall, accept: bool, text: str | None = None) -> Reply:
    """Answer confirm/prompt."""
    if (pending := open_dialog(call.state)) is None:
        raise NotFoundError("no confirm or prompt is open. A dialog that the page draws itself takes browser_click.")
    outcome = await (pending.aio.accept(text) if accept else pending.aio.dismiss())
    return await reports.of_viewport(call, reports.of_outcome(outcome))


@tool("core", "acts")
async def login(call: ToolCall, name: str | None = None, submit: bool = False) -> Reply:
    """Fill or list stored logins."""
    if name is None:
        secrets = await asyncio.to_thread(call.lab.vault.all)
        known = [each for each in secrets.values() if call.lab.allowed_origins.allows(each.origin)]
        return Reply("\n".join(f"{each.name} for {each.origin}" for each in known) or "None. Call browser_ask.")
    return await reports.of_action(call, lambda: call.tab.login(name, submit=submit))
