"""Reads the outline of a page, and of each frame in its place."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.interact.challenges import Challenge, recognise
from browserlab.interact.elements import Node, Placement, Record
from browserlab.interact.frame_owners import owner_id, placement_of, unless_stuck
from browserlab.interact.refs import Refs
from browserlab.interact.snapshot import Snapshot, in_groups
from browserlab.interact.snapshot_lines import Boxes, Line, Shape
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import discover, is_discovered

_PDF_NOTE = "This is a PDF. Read it with text, read, table or tables."
_ITEM_LENGTH = 5  # Depth, kind, words, id and address, as see/packing.js sends them.


@dataclass
class _Outline:
    frame: Frame
    placement: Placement | None
    reply: Json
    inner: dict[int, "_Outline"] = field(default_factory=dict)
    """By the id of the <iframe>. A frame that did not answer is missing."""


async def take_snapshot(
    page: Page, refs: Refs, *, within: Node | None = None, viewport: bool = False, holders: bool = False
) -> Snapshot:
    """With `holders`, each run of text also gets the ref of the block that holds it."""
    frame = within.frame if within else page.frames.main
    request = {"within": within and within.id, "viewport": viewport, "holders": holders}

    async def attempt() -> Snapshot:
        outline = await _read(page, frame, request)
        values: list[Any] = []
        beyond = _flatten(outline, refs, values, 0, covered=False)
        title = page.title if within and frame.parent else outline.reply.get("title", "")
        challenge = _challenge(outline, values, partial=bool(within or viewport))
        return Snapshot(page.url, title, challenge, beyond, tuple(values))

    if is_discovered(frame):
        # There are rarely new shadow roots or listeners, so the check for them runs alongside the reading.
        snapshot, found_new = await asyncio.gather(attempt(), discover(page, frame))
        if not found_new:
            return snapshot
    else:
        await discover(page, frame)
    return await attempt()


async def _read(page: Page, frame: Frame, request: Json) -> _Outline:
    document = frame.document
    reply = await frame.run("outlinePage", request)
    if reply is None or frame.document is not document:
        raise DocumentGone(started=False)
    outline = _Outline(frame, await placement_of(frame) if frame.parent else None, reply)
    if page.frames.children(frame) and not document.is_pdf:
        await _read_children(page, outline, request | {"within": None})
    return outline


async def _read_children(page: Page, outline: _Outline, request: Json) -> None:
    """Add the outline of each frame whose <iframe> the outline shows."""
    reply = outline.reply
    iframe_shapes = {index for index, (role, *_) in enumerate(reply["shapes"]) if role == "iframe"}
    shown = {owner for _, kind, _, owner, _ in in_groups(reply["items"], _ITEM_LENGTH) if kind in iframe_shapes}

    async def read(child: Frame) -> None:
        if (owner := await owner_id(child)) not in shown:
            return
        if child.document.failure:  # The browser's error page is not shown, so it need not be read.
            outline.inner[owner] = _Outline(child, None, {})
            return
        await discover(page, child)
        outline.inner[owner] = await _read(page, child, request)

    if shown:
        await asyncio.gather(*(unless_stuck(read, each) for each in page.frames.children(outline.frame)))


def _flatten(outline: _Outline, refs: Refs, values: list[Any], indent: int, *, covered: bool) -> int:
    """Add an outline's lines, end to end, and return how many controls were left out."""
    if outline.frame.document.is_pdf:
        values += indent, "text", _PDF_NOTE, None, None, None, 0
        return 0
    reply = outline.reply
    name, boxes = refs.namer(outline.frame), Boxes(reply["boxes"], outline.placement)
    shapes = [Shape._make([*each, boxes]) for each in reply["shapes"]]
    if covered:
        shapes = [_with_state(each, "covered") for each in shapes]
    beyond, origin, box = int(reply["beyond"]), reply["origin"], 0
    for depth, kind, words, element_id, url in in_groups(reply["items"], _ITEM_LENGTH):
        if type(kind) is str:
            if words or kind == "row":
                values += indent + depth, kind, words, name(element_id) if element_id else None, None, None, 0
            continue
        role, inner = (shape := shapes[kind]).role, None
        if shape.value:
            shape = _without_secret(shape, words)
        if role == "iframe":
            shape, inner = _framed(shape, outline.inner.get(element_id))
        if url and url[0] == "/":
            url = origin + url
        values += indent + depth, role, words, name(element_id), shape, url or None, box
        box += 1
        if inner:
            beyond += _flatten(inner, refs, values, indent + depth + 1, covered="covered" in shape.states)
    return beyond


def _with_state(shape: Shape, state: str) -> Shape:
    return shape if state in shape.states else shape._replace(states=f"{shape.states} {state}".strip())


def _without_secret(shape: Shape, name: str) -> Shape:
    record = Record(0, shape.role, name, shape.value, shape.states, None, shape.tag, shape.details).without_secret()
    return shape if record.value else shape._replace(value=None, states=record.states, details=record.details)


def _framed(shape: Shape, inner: _Outline | None) -> tuple[Shape, _Outline | None]:
    """An <iframe>'s shape, and its outline if it can be read."""
    if inner and inner.frame.url.startswith("http"):
        shape = shape._replace(details={"url": inner.frame.url})
    if inner is None or not inner.reply or inner.frame.document.failure:
        return _with_state(shape, "unreadable"), None
    return shape, inner


def _challenge(outline: _Outline, values: list[Any], *, partial: bool) -> Challenge | None:
    title = outline.reply.get("title", "")
    depths, kinds, words, _, shapes = (values[at :: len(Line._fields)] for at in range(5))
    # Only a short page can be a challenge, so a part of a long page must not look short.
    whole = " ".join(words[:200]) if not partial or outline.reply["brief"] else "… " * 1000
    frames, passages = [], [f"{title} {whole}"]
    for start in [at for at, kind in enumerate(kinds) if kind in ("iframe", "dialog", "alertdialog")]:
        if kinds[start] == "iframe":
            frames.append((shapes[start].details or {}).get("url") or "")
        else:
            end = next((at for at in range(start + 1, len(depths)) if depths[at] <= depths[start]), len(depths))
            passages.append(" ".join(words[start:end]))
    return recognise(title, outline.reply["signs"], frames, passages)
