"""Input and waits."""

import asyncio
from typing import Annotated, Any, Literal

import pydantic

from browserlab.agent import reports
from browserlab.agent.definition import ADVANCED, Reply, Seconds, Target, Texts, tool
from browserlab.agent.session import ToolCall
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.tab.outcome import Outcome, open_dialog

Steps = Annotated[int, pydantic.Field(ge=1, le=100)]


@tool("core", "acts", advanced=("force",))
async def click(
    call: ToolCall,
    target: Target,
    button: Literal["left", "right", "middle"] = "left",
    count: int = 1,
    modifiers: str = "",
    force: bool = False,
) -> Reply:
    """Click a ref, CSS, by(role="link", name="Pay") or x,y.

    force clicks where it is, even if it is covered, disabled or moving.
    """
    return await reports.of_action(
        call, lambda: call.tab.click(target, button=button, count=count, modifiers=modifiers or (), force=force)
    )


@tool("core", "acts", advanced=("force",))
async def hover(call: ToolCall, target: Target, force: bool = False) -> Reply:
    """Hover."""
    return await reports.of_action(call, lambda: call.tab.hover(target, force=force))


@tool("input", "acts", advanced=("place", "force"))
async def drag(
    call: ToolCall,
    source: Target,
    destination: Target,
    place: Literal["before", "after"] | None = None,
    force: bool = False,
) -> Reply:
    """Drag and drop.

    place puts an item of a list beside the destination.
    """
    return await reports.of_action(call, lambda: call.tab.drag(source, destination, place=place, force=force))


@tool(ADVANCED, "acts", doing="Using the mouse on")
async def mouse(
    call: ToolCall,
    action: Literal["move", "down", "up"],
    target: Target | None = None,
    button: Literal["left", "right", "middle"] = "left",
    steps: Steps = 1,
) -> Reply:
    """Move the mouse to a target or x,y in some steps, then hold a button down or let it up. It stays held."""
    if action == "move" and target is None:
        raise InvalidArgumentError('action="move" needs a target, such as "e12" or "300,80".')

    async def act() -> Outcome:
        if target is not None:
            moved = await call.tab.mouse_move(target, steps=steps)
            if action == "move":
                return moved
        return await (call.tab.mouse_down if action == "down" else call.tab.mouse_up)(button=button)

    return await reports.of_action(call, act)


@tool("input", "acts", doing="Filling in the form", advanced=("within",))
async def fill(call: ToolCall, values: dict[str, Any], within: Target | None = None) -> Reply:
    """Fill a form: {label: value}.

    within is the form, if there are several.
    """
    return await reports.of_action(call, lambda: call.tab.fill(values, within=within))


@tool("core", "acts", advanced=("force",))
async def type_(
    call: ToolCall, target: Target | None, text: str, clear: bool = True, submit: bool = False, force: bool = False
) -> Reply:
    """Set target's text, or add at focus. submit presses Enter."""
    reply = await reports.of_action(call, lambda: call.tab.type(target, text, clear=clear, submit=submit, force=force))
    if target is None and reply.text == reports.UNCHANGED:
        reply.text += " Perhaps no field has the focus: pass one as target."
    return reply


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


@tool("core", "acts", advanced=("force",))
async def select(call: ToolCall, target: Target, option: Texts, force: bool = False) -> Reply:
    """Choose by label."""
    return await reports.of_action(call, lambda: call.tab.select(target, option, force=force))


@tool("core", "acts", advanced=("force",))
async def check(call: ToolCall, target: Target, checked: bool = True, force: bool = False) -> Reply:
    """Tick or untick."""
    return await reports.of_action(call, lambda: call.tab.check(target, checked, force=force))


@tool("input", "acts", advanced=("force",))
async def upload(call: ToolCall, target: Target, path: Texts, force: bool = False) -> Reply:
    """Upload."""
    return await reports.of_action(call, lambda: call.tab.upload(target, path, force=force))


@tool("core", advanced=("network_idle",))
async def wait(
    call: ToolCall,
    text: str | None = None,
    target: Target | None = None,
    gone: Target | None = None,
    url: str | None = None,
    js: str | None = None,
    seconds: Seconds | None = None,
    timeout: Seconds | None = None,
    network_idle: bool = False,
) -> Reply:
    """Wait.

    network_idle waits for half a second without a request.
    """
    if not network_idle and all(each is None for each in (text, target, gone, url, js, seconds)):
        raise InvalidArgumentError("say what to wait for: text, target, gone, url, js, seconds or network_idle.")
    await call.tab.wait(
        text=text, target=target, gone=gone, url=url, js=js, seconds=seconds, network_idle=network_idle, timeout=timeout
    )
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
