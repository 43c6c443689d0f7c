"""Reads the outline of a page, and of each frame in its place."""

import asyncio
from dataclasses import dataclass, field

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.interact.challenges import Challenge, recognise
from browserlab.interact.discovery import discover
from browserlab.interact.elements import Node, Placement, Record, conceal
from browserlab.interact.frame_owners import frame_in, placement_of, unless_stuck
from browserlab.interact.refs import Refs
from browserlab.interact.snapshot import Line, Snapshot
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
    outline = await _read(page, frame, {"within": within and within.id, "viewport": viewport, "holders": holders})
    lines: list[Line] = []
    beyond = _flatten(outline, refs, lines, 0, covered=False)
    title = page.title if within and frame.parent else outline.reply.get("title", "")
    challenge = _challenge(outline, lines, partial=bool(within or viewport))
    return Snapshot(page.url, title, challenge, beyond, tuple(lines))


async def _read(page: Page, frame: Frame, request: Json) -> _Outline:
    document = frame.document
    await discover(page, frame)
    reply = await frame.run("outlinePage", request)
    if reply is None or frame.document is not document:
        raise DocumentGone(started=False)
    outline = _Outline(frame, await placement_of(frame) if frame.parent else None, reply)
    if page.frames.children(frame):
        owners = [item[2][0] for item in reply["items"] if not item[1] and item[2][1] == "iframe"]

        async def read_child(owner: int) -> _Outline | None:
            child = await frame_in(page, frame, owner)
            return await _read(page, child, request | {"within": None}) if child else None

        outline.inner = dict(
            zip(owners, await asyncio.gather(*(unless_stuck(read_child(each)) for each in owners)), strict=True)
        )
    return outline


def _flatten(outline: _Outline, refs: Refs, lines: list[Line], indent: int, *, covered: bool) -> int:
    """Add an outline's lines, and return how many controls were left out."""
    frame, beyond = outline.frame, int(outline.reply["beyond"])
    for depth, kind, said, *holder in outline.reply["items"]:
        if kind:
            if said or kind == "row":
                ref = refs.name(frame, holder[0]) if holder and holder[0] else None
                lines.append(Line(indent + depth, kind, said, ref, None, None))
            continue
        record: Record = said
        if record[3]:
            conceal(record)
        if covered and "covered" not in record[4]:
            record[4] = f"{record[4]} covered".strip()
        lines.append(Line(indent + depth, record[1], record[2], refs.name(frame, record[0]), record, outline.placement))
        if record[1] == "iframe":
            if inner := outline.inner.get(record[0]):
                record[7] = {
                    "url": inner.frame.url if inner.frame.url.startswith("http") else (record[7] or {}).get("url")
                }
                if not inner.frame.document.failure:
                    beyond += _flatten(inner, refs, lines, indent + depth + 1, covered="covered" in record[4])
                    continue
            record[4] = f"{record[4]} unreadable".strip()
    return beyond


def _challenge(outline: _Outline, lines: list[Line], *, partial: bool) -> Challenge | None:
    frames = [
        line.record[7].get("url") or "" for line in lines if line.kind == "iframe" and line.record and line.record[7]
    ]
    title = outline.reply.get("title", "")
    # A part of a long page is short without being a wall.
    whole = " ".join(line.words for line in lines[:200]) if not partial or outline.reply["brief"] else "… " * 1000
    passages = [f"{title} {whole}"]
    for start, line in enumerate(lines):
        if line.kind in ("dialog", "alertdialog"):
            end = next((at for at in range(start + 1, len(lines)) if lines[at].depth <= line.depth), len(lines))
            passages.append(" ".join(each.words for each in lines[start:end]))
    return recognise(title, outline.reply["signs"], frames, passages)
