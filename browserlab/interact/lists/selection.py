"""Selecting from a list and reading its choices, whether the browser or the page draws it."""

from collections.abc import Sequence

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError
from browserlab.interact.actionability import run_checked
from browserlab.interact.elements import Node
from browserlab.interact.forms import checkboxes, custom_controls
from browserlab.interact.input import Input
from browserlab.interact.lists import native_select
from browserlab.interact.lists.custom_select import Selection
from browserlab.interact.lists.dropdown import Dropdown
from browserlab.interact.lists.shown_choices import ShownChoices


async def select(inputs: Input, node: Node, wanted: Sequence[str], *, force: bool) -> str:
    """Make these the chosen options, and return their labels."""
    await custom_controls.read_states(node)
    listing = await run_checked(inputs, node.frame, "examineSelect", node.id)
    if listing["kind"] == "native":
        return await native_select.choose(inputs, node, listing, wanted, force=force)
    if listing["kind"] == "radios":
        return await _check_radio(inputs, node, listing["options"], wanted, force=force)
    dropdown = Dropdown(inputs, Node(node.frame, listing["id"], node.element), force)
    return await Selection(dropdown).make(native_select.labels_of(listing, wanted))


async def shown_choices(node: Node) -> ShownChoices | None:
    """What a list or a group of radio buttons shows as chosen. None if the node is neither. It sends no input."""
    await custom_controls.read_states(node)
    listing = await node.frame.run("examineSelect", node.id)
    if not listing.get("isList"):
        return None
    if listing["kind"] != "drawn":
        return ShownChoices.of_options(listing["options"], is_multiple=listing.get("multiple", False))
    reply = await node.frame.run("shownChoices", listing["id"])
    return ShownChoices.of_drawn_list(reply) if reply else None


async def chosen_labels(node: Node) -> list[str] | None:
    shown = await shown_choices(node)
    return shown.labels if shown else None


async def _check_radio(inputs: Input, node: Node, radios: list[Json], wanted: Sequence[str], *, force: bool) -> str:
    if len(wanted) != 1:
        raise InvalidArgumentError("a group of radio buttons takes exactly one option.")
    radio = radios[native_select.option_index(radios, wanted[0])]
    await checkboxes.set_checked(inputs, Node(node.frame, radio["id"], node.element), True, force=force)
    return str(radio["label"])
