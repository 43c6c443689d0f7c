"""Checkboxes, radio buttons and switches."""

import contextlib

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError
from browserlab.interact import pointing
from browserlab.interact.actionability import run_checked
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.elements import Node
from browserlab.interact.forms import custom_controls
from browserlab.interact.input import Input
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.page.page import Page

_STATE_WORDS = {
    "true": "checked",
    "false": "not checked",
    "mixed": "partly checked",
    "contested": "checked along with another of its group",
}


async def set_checked(inputs: Input, node: Node, wanted: bool, *, force: bool) -> None:
    """Click if need be, and confirm the state that the page shows once it has answered."""
    wanted_state = "true" if wanted else "false"
    await custom_controls.read_states(node)
    control = await run_checked(inputs, node.frame, "examineCheckable", node.id)
    if control["checked"] == wanted_state:
        return
    if control["radio"] and not wanted:
        raise NotActionableError("a radio button cannot be unchecked. Check another one of its group.")
    await run_checked(inputs, node.frame, "watchCheckable", control["id"])
    await _click(inputs, node, control, force=force)
    with contextlib.suppress(*PAGE_MOVED_ON):
        after = await _state_after_click(inputs.page, node, control["checked"])
        # With three states, the wanted one may be two clicks away.
        if after and after["checked"] != wanted_state:
            with contextlib.suppress(NotYet):
                await _click(inputs, node, after, force=force)
                after = await _state_after_click(inputs.page, node, after["checked"])
        if after and after["checked"] != wanted_state:
            raise InputError(f"it was clicked, and is {_STATE_WORDS[after['checked']]} now. Look at the page.")


async def _click(inputs: Input, node: Node, control: Json, *, force: bool) -> None:
    """Click the first that can be clicked of the control, what is drawn for it, and the target as it was named."""
    if node.point:
        return await pointing.click(inputs, node, force=force)
    if control["disabled"] and not force:
        await run_checked(inputs, node.frame, "aimAt", {"id": control["id"], "enabled": True})
    obstacles = []
    for surface in dict.fromkeys([*control["surfaces"], node.id]):
        try:
            return await pointing.click(inputs, Node(node.frame, surface, node.element), force=force)
        except NotYet as obstacle:
            obstacles.append(obstacle)
    raise obstacles[0]


async def _state_after_click(page: Page, node: Node, before: str) -> Json | None:
    """The control once it has changed and the page is at rest. None if it is removed, as a finished to-do is."""
    has_changed = False

    async def changed() -> Json | None:
        nonlocal has_changed
        at_first = await _examine_watched(node)
        has_changed = has_changed or (at_first is not None and at_first["checked"] != before)
        await wait_after_input(page, node.frame)
        writes = [each for each in page.requests.since_input() if each.method != "GET"]
        control = await _examine_watched(node)
        holds = f"It is {_STATE_WORDS[control['checked']]} now." if control else "It has left the page."
        if unanswered := next((each for each in writes if not (each.answered or each.ended)), None):
            raise NotYet(InputError(f"it was clicked, but {unanswered.description}. {holds} Wait longer."))
        failed = next((each for each in writes if each.failure), None)
        if failed and (control is None or control["checked"] == before):
            raise InputError(f"it was clicked, but the page's request failed, {failed.description}. {holds}")
        if control and control["checked"] == "contested":
            raise NotYet(InputError(f"it was clicked, but the page kept its old choice. {holds} Look at the page."))
        if control is None or control["checked"] != before:
            return control
        if has_changed:
            raise InputError(f"it was clicked, but the page took the change back. {holds} Look for a message.")
        raise NotYet(InputError(f"it was clicked, but the page did not change it. {holds} Look for a message."))

    return await deadline.current().retry(changed)


async def _examine_watched(node: Node) -> Json | None:
    await custom_controls.read_states(node)
    control: Json | None = await node.frame.run("examineWatchedCheckable")
    return control
