"""The control that turns a page: which one it is, and how to name it on the page after."""

import re
from collections.abc import Collection
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.interact.elements import Element, Node
from browserlab.interact.frame_owners import in_shown_frames, owner_id
from browserlab.interact.locate import node_of
from browserlab.interact.refs import Refs
from browserlab.interact.targets import By, Target
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import discover


class NextControl(NamedTuple):
    node: Node
    is_disabled: bool
    is_doubtful: bool
    """It may as well send a form, so it is never pressed unless the caller names it."""
    is_bare: bool
    """Nothing but its own word or arrow says that it turns pages."""

    @property
    def is_usable(self) -> bool:
        return not (self.is_disabled or self.is_doubtful)


async def find_pager(page: Page, refs: Refs, frame: Frame | None = None, element_id: int | None = None) -> Node | None:
    """The control that leads on from a table, from the list of an item, or else from the page."""
    control = await find_next_control(page, refs, frame, element_id)
    return control.node if control and control.is_usable else None


async def may_have_more(page: Page, refs: Refs, frame: Frame | None, element_id: int | None) -> bool:
    """Whether the rows have a pager, or show a sign of endless scroll. Nothing is pressed or scrolled."""
    if control := await find_next_control(page, refs, frame, element_id):
        return control.is_usable
    return bool(await (frame or page.frames.main).run("mayLoadOnScroll", element_id))


async def find_next_control(
    page: Page,
    refs: Refs,
    frame: Frame | None,
    first_id: int | None,
    last_id: int | None = None,
    *,
    visited: Collection[str] = (),
    pages_read: int = 1,
    as_marked: bool = False,
) -> NextControl | None:
    """The ids are those of a table or a first item, and of the last row. Without them, every frame is searched.

    Some blogs mark the link to their newer posts as next. `as_marked` keeps to that, and not to the higher page.
    """
    request = {"visited": [url.partition("#")[0] for url in visited], "pagesRead": pages_read, "asMarked": as_marked}

    async def search(each: Frame, first: int | None = None, last: int | None = None) -> Json | None:
        await discover(page, each)
        found: Json | None = await each.run("findPager", {"first": first, "last": last} | request)
        return found

    if frame is None or first_id is None:
        answers = [(page.frames.main, await search(page.frames.main)), *await in_shown_frames(page, search)]
    else:
        answers = [(frame, await search(frame, first_id, last_id))]
        if not answers[0][1] and frame.parent:  # The rows may be in a frame, and their pager below it.
            answers = [(frame.parent, await search(frame.parent, await owner_id(frame)))]
    candidates = [(each, found) for each, found in answers if found]
    if not candidates:
        return None
    holder, best = max(candidates, key=lambda pair: pair[1]["rank"])
    node = await node_of(refs, holder, best["id"])
    return NextControl(node, best["isDisabled"], best["isDoubtful"], best["isBare"]) if node else None


async def find_way_back(page: Page, refs: Refs, frame: Frame, element_id: int | None) -> Node | None:
    """The control that leads to the first page of some rows, or towards it."""
    await discover(page, frame)
    found = await frame.run("findWayBack", element_id)
    return await node_of(refs, frame, found) if found else None


async def page_numbers(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if await node.frame.run("isPageNumber", node.id)]


def spells_number(target: Target) -> bool:
    """Such a target cannot mean the next page on every page."""
    words = (target.name, target.text) if isinstance(target, By) else ()
    return any(isinstance(each, str) and re.search(r"\d", each) for each in words)


def on_next_page(control: Element, *, counts_on: bool) -> By:
    """A ref dies with its page, and the control's words do not. With `counts_on`, their number goes up by one."""
    words = control.name or control.text or ""
    if counts_on:
        words = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), words, count=1)
    return By(role=control.role, name=words) if control.name else By(text=words)
