"""Finding a note's element on its page again."""

from browserlab.annotations import elements
from browserlab.annotations.model import Annotation
from browserlab.controller.tab_state import TabState
from browserlab.interact.elements import Node
from browserlab.interact.locate import node_of
from browserlab.page.shadows_and_listeners import reveal_closed_shadows


async def find_noted(tab: TabState, annotation: Annotation) -> Node | None:
    for frame in [frame for frame in tab.page.frames if await elements.is_on(annotation, tab.page, frame)]:
        await reveal_closed_shadows(frame)
        found = await frame.run("findNoted", elements.address_of(annotation) | {"number": annotation.number})
        if node := found and await node_of(tab.refs, frame, found):
            return node
    return None
