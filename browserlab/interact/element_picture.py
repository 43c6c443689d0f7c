"""A picture of an element among its surroundings, in which no secret field can be read."""

import asyncio
import contextlib

from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError
from browserlab.interact.elements import Node
from browserlab.interact.locate import node_of
from browserlab.interact.outline import take_snapshot
from browserlab.interact.refs import Refs
from browserlab.page.capture import capture
from browserlab.page.page import Page
from browserlab.page.pictures import Rectangle, Screenshot, cropped


async def picture_of(
    page: Page, refs: Refs, node: Node | None, *, margin: int, framed: bool = False
) -> Screenshot | None:
    """Of as much of it as fits the screen, or of the screen. None if the page cannot give one now."""
    with contextlib.suppress(BrowserlabError, NotYet):
        if node:
            await node.frame.run("bringIntoView", {"id": node.id, "ifNeeded": True})
            await node.frame.run("scrollingSettled")
            node = await node_of(refs, node.frame, node.id) or node
            await node.frame.run("veilOverlay", True)
        try:
            whole, (left, top, width, height) = await capture(page)
        finally:
            if node:
                node.frame.tell("veilOverlay", False)

        def on_picture(box: Rectangle, grown: float = 0) -> Rectangle:
            return box[0] - left - grown, box[1] - top - grown, box[2] + 2 * grown, box[3] + 2 * grown

        shown = (await take_snapshot(page, refs, viewport=True)).elements
        secrets = [on_picture(each.box) for each in shown if each.box and {"secret", "filled"} <= set(each.states)]
        box = node.element.box if node else None
        area = on_picture(box, margin) if box else (0, 0, width, height)
        return await asyncio.to_thread(cropped, whole, area, secrets, on_picture(box, 3) if box and framed else None)
    return None
