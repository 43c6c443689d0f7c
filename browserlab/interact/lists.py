"""Selecting from a list, whether the browser or the page draws it."""

from collections.abc import Sequence

from browserlab.interact import choices
from browserlab.interact.actionability import checked
from browserlab.interact.elements import Node
from browserlab.interact.hands import Hands
from browserlab.interact.popups import DrawnList


async def select(hands: Hands, node: Node, wanted: Sequence[str], *, force: bool) -> str:
    """Make these the chosen options, and return their labels."""
    listing = await checked(hands, node.frame, "examineSelect", node.id)
    if listing.get("double") and not force:
        drawn = Node(node.frame, listing["double"], node.element)
        return await DrawnList(hands, drawn, drawn.id, force).choose(choices.labels_of(listing, wanted))
    if "options" in listing:
        return await choices.choose(hands, node, listing, wanted, force=force)
    return await DrawnList(hands, node, listing["id"], force).choose(wanted)
