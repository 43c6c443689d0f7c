"""Child frames: the element that holds each, where it is drawn, which has the focus, and reading them all."""

import asyncio
import contextlib
import weakref
from collections.abc import Awaitable, Callable
from typing import TypeVar

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.interact.elements import Placement
from browserlab.page.frames import Frame
from browserlab.page.page import Page

S = TypeVar("S")
T = TypeVar("T")

_FRAME_SECONDS = 2.0
_owner_ids: weakref.WeakKeyDictionary[Frame, int] = weakref.WeakKeyDictionary()


async def owner_id(frame: Frame) -> int:
    """The id of a child frame's <iframe>, for the page scripts of its parent."""
    if frame not in _owner_ids:
        assert frame.parent
        found = await frame.parent.run("idOfNode", None, [await frame.owner_node()])
        if found is None:
            raise DocumentGone(started=False)
        _owner_ids[frame] = found
    return _owner_ids[frame]


async def placement_of(frame: Frame) -> Placement | None:
    """Where a frame is drawn in the tab. None if it, or a frame around it, is hidden."""
    if frame.parent is None:
        return Placement()
    outer = await placement_of(frame.parent)
    matrix = outer and await frame.parent.run("placeOfFrame", await owner_id(frame))
    return outer.around(Placement(*matrix)) if outer and matrix else None


async def frame_in(page: Page, parent: Frame, element_id: int) -> Frame | None:
    """The frame that an element holds, if it is an <iframe>."""
    for child in page.frames.children(parent):
        with contextlib.suppress(DocumentGone):
            if await owner_id(child) == element_id:
                return child
    return None


async def unless_stuck(read: Callable[[S], Awaitable[T]], subject: S) -> T | None:
    """The result of reading a child frame, or None if it is going away or does not answer.

    An advertisement that hangs must not keep the rest of the page from being read.
    """
    with contextlib.suppress(DocumentGone, TimeoutError):
        async with asyncio.timeout(min(_FRAME_SECONDS, deadline.current().step_remaining / 2)):
            return await read(subject)
    return None


async def in_shown_frames(
    page: Page, read: Callable[[Frame], Awaitable[T]], below: Frame | None = None, within: int | None = None
) -> list[tuple[Frame, T]]:
    """Read each frame that is drawn inside one (the main frame by default), or inside one of its elements."""
    parent = below or page.frames.main
    children = page.frames.children(parent)
    if not children or parent.document.is_pdf:  # A PDF's frames are the browser's viewer.
        return []
    owners = dict(
        zip(await asyncio.gather(*(unless_stuck(owner_id, each) for each in children)), children, strict=True)
    )
    shown = await parent.run("shownInOrder", {"ids": list(owners), "within": within})

    async def branch(frame: Frame) -> list[tuple[Frame, T]]:
        return [(frame, await read(frame)), *await in_shown_frames(page, read, frame)]

    branches = await asyncio.gather(*(unless_stuck(branch, owners[owner]) for owner in shown))
    return [each for found in branches for each in found or ()]


async def focused(page: Page) -> tuple[Frame, Json | None]:
    """The frame that has the focus, and the result of `focusedElement` in it."""
    frame = page.frames.main
    while element := await frame.run("focusedElement"):
        inner = await frame_in(page, frame, element["id"])
        if not inner:
            break
        frame = inner
    return frame, element
