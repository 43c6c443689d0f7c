"""Giving a date or time to a field."""

from browserlab.interact.elements import Node
from browserlab.interact.hands import Hands


async def fill(hands: Hands, node: Node, value: object, *, force: bool) -> str | None:
    """Set the date or time, and return what the field then shows. None if it is to be typed as plain text."""
    return None
