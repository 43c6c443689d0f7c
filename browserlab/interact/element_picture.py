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
    """As much of the node as fits the screen or, without a node, the screen. None if the page cannot give one now."""
    with contextlib.suppress(BrowserlabError, NotYet):
        if node:
            await node.frame.run("bringIntoView", {"id": node.id, "ifNeeded": True})
            await node.frame.run("scrollingSettled")
            node = await node_of(refs, node.frame, node.id) or node
            await node.frame.run("hideOverlay", True)
        try:
            whole, (left, top, width, height) = await capture(page)
        finally:
            if node:
                node.frame.run_in_background("hideOverlay", False)

        def on_picture(box: Rectangle, padding: float = 0) -> Rectangle:
            return box[0] - left - padding, box[1] - top - padding, box[2] + 2 * padding, box[3] + 2 * padding

        shown = (await take_snapshot(page, refs, viewport=True)).elements
        secrets = [on_picture(each.box) for each in shown if each.box and {"secret", "filled"} <= set(each.states)]
        box = node.element.box if node else None
        area = on_picture(box, margin) if box else (0, 0, width, height)
        return await asyncio.to_thread(cropped, whole, area, secrets, on_picture(box, 3) if box and framed else None)
    return None
