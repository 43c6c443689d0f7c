"""Checkboxes, radio buttons and switches."""

import contextlib

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError
from browserlab.interact import pointing
from browserlab.interact.actionability import checked
from browserlab.interact.aftermath import PAGE_MOVED_ON
from browserlab.interact.elements import Node
from browserlab.interact.hands import Hands


async def set_checked(hands: Hands, node: Node, wanted: bool, *, force: bool) -> None:
    control = await checked(hands, node.frame, "examineCheckable", node.id)
    if control["checked"] == str(wanted).lower():
        return
    if control["radio"] and not wanted:
        raise NotActionableError("a radio button cannot be unchecked. Check another one of its group.")
    # A wrapper's middle may be neither the box nor its label.
    box = node if node.point else Node(node.frame, control["id"], node.element)
    try:
        await pointing.click(hands, box, force=force)
    except NotYet:
        if box.id == node.id:
            raise
        await pointing.click(hands, node, force=force)
    with contextlib.suppress(*PAGE_MOVED_ON):
        state = await _state_after_click(node, control)
        if control["checked"] == "mixed" and state == str(not wanted).lower():
            with contextlib.suppress(NotYet):
                await pointing.click(hands, box, force=force)
                state = await _state_after_click(node, control | {"checked": state})
        if state not in (None, str(wanted).lower()):
            raise _unchanged()


def _unchanged() -> InputError:
    return InputError("it was clicked, but the page did not change it. Look for a message on the page.")


async def _state_after_click(node: Node, before: Json) -> str | None:
    """The state once it differs, which may be after a request. None if the page has replaced the control."""

    async def changed() -> str | None:
        state: str | None = (await node.frame.run("examineCheckable", before["id"])).get("checked")
        if state == before["checked"]:
            raise NotYet(_unchanged())
        return state

    return await deadline.current().retry(changed)
