"""One picture of a page, with what it must hide and where a step's target is in it."""

import time
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.interact.elements import Box, Node
from browserlab.interact.frame_owners import in_shown_frames, placement_of
from browserlab.known_secrets import REDACTED, any_known, scrub
from browserlab.page.capture import capture_jpeg
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page


class Picture(NamedTuple):
    """It shows every step that had ended when it was `asked` for, and may show any that began before it `came`."""

    asked: float
    came: float
    document: Document
    refusal: str | None = None
    """Why it has no image."""
    jpeg: bytes = b""
    size: tuple[float, float] = (0, 0)
    """In CSS pixels, as the boxes are."""
    blanks: frozenset[Box] = frozenset()
    target: Node | None = None
    target_box: Box | None = None


class _Survey(NamedTuple):
    size: tuple[float, float]
    shows_secret: bool
    blanks: frozenset[Box]
    """The fields that hold a secret, or that would show one as it is typed."""
    readable: frozenset[Box]
    """Those in which a secret is not drawn as dots."""
    target_box: Box | None


async def take_picture(page: Page, target: Node | None) -> Picture:
    """The page may change meanwhile, so it is searched for secrets both before and after."""
    asked, document = time.time(), page.frames.main.document
    first = await _survey(page, target)
    jpeg, came = await capture_jpeg(page), time.time()
    second = await _survey(page, target)
    if first.shows_secret or second.shows_secret:
        return Picture(asked, came, document, "The page showed a secret, so its picture is left out.")
    if first.readable and second.readable and first.readable != second.readable:
        return Picture(asked, came, document, "A field that shows a secret was moving, so the picture is left out.")
    blanks = first.blanks | second.blanks
    return Picture(asked, came, document, None, jpeg, second.size, blanks, target, second.target_box)


async def _survey(page: Page, target: Node | None) -> _Survey:
    async def read(frame: Frame) -> Json:
        target_id = target.id if target and target.frame is frame else None
        reply: Json = await frame.run("surveyForTrace", {"target": target_id, "withText": any_known()})
        return reply

    main = await read(page.frames.main)
    replies = [(page.frames.main, main), *await in_shown_frames(page, read)]
    blanks, readable, target_box = set(), set(), None
    for frame, reply in replies:
        if not (reply["fields"] or reply["target"]) or not (placement := await placement_of(frame)):
            continue
        if reply["target"]:
            target_box = placement.box(*reply["target"])
        for field in reply["fields"]:
            if field["secret"] or _has_secret(field["value"]):
                blanks.add(box := placement.box(*field["box"]))
                if field["readable"]:
                    readable.add(box)
    shows_secret = any(_has_secret(reply["text"]) for _, reply in replies)
    return _Survey(tuple(main["size"]), shows_secret, frozenset(blanks), frozenset(readable), target_box)


def _has_secret(text: str) -> bool:
    """The stored secrets are masked in a script's result already."""
    return REDACTED in scrub(text)
