"""Reads the outline of a page, and of each frame in its place."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.interact.challenges import Challenge, recognise
from browserlab.interact.discovery import discover, is_discovered
from browserlab.interact.elements import Node, Placement, Record, conceal
from browserlab.interact.frame_owners import frame_in, placement_of, unless_stuck
from browserlab.interact.refs import Refs
from browserlab.interact.snapshot import Boxes, PlainLine, Snapshot
from browserlab.page.frames import Frame
from browserlab.page.page import Page


@dataclass
class _Outline:
    frame: Frame
    placement: Placement | None
    reply: Json
    inner: dict[int, "_Outline | None"] = field(default_factory=dict)
    """By the id of the <iframe>. None for a frame that did not answer."""


async def take_snapshot(
    page: Page, refs: Refs, *, within: Node | None = None, viewport: bool = False, holders: bool = False
) -> Snapshot:
    """With `holders`, each run of text also gets the ref of the block that holds it."""
    frame = within.frame if within else page.frames.main
    request = {"within": within and within.id, "viewport": viewport, "holders": holders}

    async def attempt() -> Snapshot:
        outline = await _read(page, frame, request)
        lines: list[PlainLine] = []
        beyond = _flatten(outline, refs, lines, 0, covered=False)
        title = page.title if within and frame.parent else outline.reply.get("title", "")
        challenge = _challenge(outline, lines, partial=bool(within or viewport))
        return Snapshot(page.url, title, challenge, beyond, tuple(lines))

    if is_discovered(frame):
        # As a rule there is nothing new, and the page can find that out while its outline is taken in here.
        snapshot, news = await asyncio.gather(attempt(), discover(page, frame))
        if not news:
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
    if page.frames.children(frame):
        framing = {kind for kind, shape in enumerate(reply["shapes"]) if shape[0] == "iframe"}
        owners = [own for _, kind, _, own, _ in _items(reply) if kind in framing]

        async def read_child(owner: int) -> _Outline | None:
            if not (child := await frame_in(page, frame, owner)):
                return None
            await discover(page, child)
            return await _read(page, child, request | {"within": None})

        outline.inner = dict(
            zip(owners, await asyncio.gather(*(unless_stuck(read_child, each) for each in owners)), strict=True)
        )
    return outline


def _items(reply: Json) -> Iterator[tuple[Any, ...]]:
    """As see/packing.js describes them."""
    return zip(*[iter(reply["items"])] * 5, strict=True)


def _flatten(outline: _Outline, refs: Refs, lines: list[PlainLine], indent: int, *, covered: bool) -> int:
    """Add an outline's lines, and return how many controls were left out."""
    frame, beyond = outline.frame, int(outline.reply["beyond"])
    name, boxes = refs.namer(frame), Boxes(outline.reply["boxes"], outline.placement)
    shapes, origin, box = outline.reply["shapes"], outline.reply["origin"], -1
    for depth, kind, said, own, url in _items(outline.reply):
        if type(kind) is str:
            if said or kind == "row":
                ref = name(own) if own else None
                lines.append((indent + depth, kind, said, ref, None, None))
            continue
        role, value, states, tag, details = shapes[kind]
        if url:
            details = {"url": origin + url if url[0] == "/" else url}
        record: Record = [own, role, said, value, states, box := box + 1, tag, details]
        if value:
            conceal(record)
        if covered and "covered" not in record[4]:
            record[4] = f"{record[4]} covered".strip()
        lines.append((indent + depth, role, said, name(own), record, boxes))
        if role == "iframe":
            if inner := outline.inner.get(own):
                record[7] = {
                    "url": inner.frame.url if inner.frame.url.startswith("http") else (record[7] or {}).get("url")
                }
                if not inner.frame.document.failure:
                    beyond += _flatten(inner, refs, lines, indent + depth + 1, covered="covered" in record[4])
                    continue
            record[4] = f"{record[4]} unreadable".strip()
    return beyond


def _challenge(outline: _Outline, lines: list[PlainLine], *, partial: bool) -> Challenge | None:
    title = outline.reply.get("title", "")
    # A part of a long page is short without being a wall.
    whole = " ".join(line[2] for line in lines[:200]) if not partial or outline.reply["brief"] else "… " * 1000
    frames, passages = [], [f"{title} {whole}"]
    for start in [at for at, line in enumerate(lines) if line[1] in ("iframe", "dialog", "alertdialog")]:
        depth, kind, _, _, record, _ = lines[start]
        if kind == "iframe" and record:
            frames.append((record[7] or {}).get("url") or "")
        else:
            end = next((at for at in range(start + 1, len(lines)) if lines[at][0] <= depth), len(lines))
            passages.append(" ".join(line[2] for line in lines[start:end]))
    return recognise(title, outline.reply["signs"], frames, passages)
