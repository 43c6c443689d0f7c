"""From a target to the elements that it names."""

from browserlab.errors import UnsupportedError
from browserlab.interact.elements import Node
from browserlab.interact.refs import Refs
from browserlab.interact.targets import Target
from browserlab.page.page import Page


async def locate(page: Page, refs: Refs, target: Target, *, hidden_too: bool = False) -> Node:
    """The one element that a target names. NotYet(NotFoundError) while there is none."""
    raise UnsupportedError("targets cannot be located yet.")
