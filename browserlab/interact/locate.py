"""From a target to the elements that it names."""

import dataclasses
import math
import numbers
import re
from typing import Any, NamedTuple

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import (
    AmbiguousTargetError,
    InvalidArgumentError,
    NotActionableError,
    NotFoundError,
    StaleRefError,
)
from browserlab.interact.elements import Element, Node, Placement, Record
from browserlab.interact.frame_owners import frame_in, in_shown_frames, owner_id, placement_of
from browserlab.interact.refs import Refs
from browserlab.interact.suggestions import Hint, hint_for_description, hint_for_selector
from browserlab.interact.targets import By, Point, Target
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import discover

_REF = re.compile(r"\s*\[?(e\d{1,12})\]?\s*")
_LISTED = 8
_HINT_SECONDS = 0.3
_HIDDEN_RANK = 2  # The rank that see/locate.js gives to hidden matches.


class _Scope(NamedTuple):
    frame: Frame
    within: int | None


async def locate(page: Page, refs: Refs, target: Target, *, hidden_too: bool = False) -> Node:
    """The one element that a target names. NotYet(NotFoundError) while there is none."""
    nodes = await locate_all(page, refs, target, hidden_too=hidden_too)
    if len(nodes) == 1:
        return nodes[0]
    if nodes:
        raise await _ambiguity(nodes)
    time_limit = deadline.current()
    time_limit.cause = NotFoundError("nothing matches. Look at tab.snapshot().")
    # Working out what to suggest is slow, so it waits until the call is about to give up.
    if time_limit.remaining < _HINT_SECONDS:
        time_limit.next_step(time_limit.cause)
        time_limit.cause = NotFoundError((await explain_miss(page, refs, target)).text)
    raise NotYet(time_limit.cause)


async def locate_all(page: Page, refs: Refs, target: Target, *, hidden_too: bool = False) -> list[Node]:
    """Every element that a target names now. A ref or a selector also names hidden ones."""
    if isinstance(target, Element):
        target = target.ref
    if isinstance(target, By):
        return await _by_description(page, refs, target, hidden_too)
    if isinstance(target, str):
        if ref := _REF.fullmatch(target):
            return [await _by_ref(refs, ref[1])]
        return await _by_css(page, refs, target)
    if isinstance(target, tuple | list) and len(target) == 2 and all(map(_is_coordinate, target)):
        return [await _at_point(page, refs, (float(target[0]), float(target[1])))]
    raise InvalidArgumentError(
        f"a value of type {type(target).__name__} is not a target. "
        'Pass a ref such as "e12", a CSS selector, bl.by(...) or (x, y).'
    )


async def node_of(refs: Refs, frame: Frame, element_id: int) -> Node | None:
    """The element that a page script has named by its id, unless it has gone."""
    record = await frame.run("describeElement", element_id)
    return (await nodes_of(refs, frame, [record]))[0] if record else None


async def nodes_of(refs: Refs, frame: Frame, packed_records: list[list[Any]]) -> list[Node]:
    placement = await placement_of(frame) if frame.parent and packed_records else None
    is_frame_hidden = frame.parent and not placement
    nodes = []
    for packed in packed_records:
        record = Record(*packed).without_secret()
        if is_frame_hidden and record.box:
            record = record._replace(states=f"{record.states} hidden", box=None)
        nodes.append(Node(frame, record.id, record.to_element(refs.name(frame, record.id), placement)))
    return nodes


def is_ref(target: str) -> bool:
    return bool(_REF.fullmatch(target))


def _is_coordinate(value: object) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value)


async def _by_ref(refs: Refs, ref: str) -> Node:
    if node := await node_of(refs, *refs.resolve(ref)):
        return node
    raise StaleRefError(f"{ref} has been removed from the page. Take a new snapshot.")


async def _by_css(page: Page, refs: Refs, css: str) -> list[Node]:
    found: Json = await page.frames.main.run("selectElements", css)
    if "malformed" in found:
        hint = await hint_for_selector(page, css, valid=False)
        raise InvalidArgumentError(f"that is not a valid CSS selector. {hint.text}")
    return await nodes_of(refs, page.frames.main, found["records"])


async def _scope(page: Page, refs: Refs, by: By, hidden_too: bool = False) -> _Scope:
    if by.within is None:
        return _Scope(page.frames.main, None)
    node = await locate(page, refs, by.within, hidden_too=hidden_too)
    return _Scope(node.frame, node.id)


async def _by_description(page: Page, refs: Refs, by: By, hidden_too: bool) -> list[Node]:
    try:
        scope = await _scope(page, refs, by, hidden_too)
    except NotYet:
        return []
    rank, found = await _search(page, scope, by)
    if rank == _HIDDEN_RANK and not hidden_too:
        return []
    if by.nth is not None:
        every = [(frame, [record]) for frame, records in found for record in records]
        found = [every[by.nth]] if -len(every) <= by.nth < len(every) else []
    return [node for frame, records in found for node in await nodes_of(refs, frame, records)]


async def _search(page: Page, scope: _Scope, by: By) -> tuple[int, list[tuple[Frame, list[Any]]]]:
    """Run a description in every frame. Returns the rank of the best matches, and those matches by frame."""
    answers = [(scope.frame, await _search_frame(page, scope.frame, scope.within, by))]
    answers += await in_shown_frames(page, lambda frame: _search_frame(page, frame, None, by), *scope)
    rank = min(answer["rank"] for _, answer in answers)
    best = [(frame, answer) for frame, answer in answers if answer["rank"] == rank]
    controls = [(frame, answer) for frame, answer in best if answer["control"]]
    return rank, [(frame, answer["records"]) for frame, answer in controls or best]


async def _search_frame(page: Page, frame: Frame, within: int | None, by: By) -> Json:
    await discover(page, frame)
    query = by._query(within)
    for kind, words in by.words().items():
        if isinstance(words, str):
            query[kind] = {"any": [words], "fold": True}
        else:  # The pattern is Python's, so it is matched here.
            candidates = await frame.run("listWords", by._query(within) | {"kind": kind})
            query[kind] = {"any": [each for each, _ in candidates if words.search(each)], "fold": False}
    answer: Json = await frame.run("findElements", query)
    if "malformed" in answer:
        raise InvalidArgumentError(f"css={by.css!r} is not a valid CSS selector. Check its spelling.")
    return answer


async def _at_point(page: Page, refs: Refs, point: Point) -> Node:
    frame, inside = page.frames.main, point
    while packed := await frame.run("describePoint", inside):
        record = Record(*packed)
        child = await frame_in(page, frame, record.id) if record.role == "iframe" else None
        matrix = child and await frame.run("placeOfFrame", await owner_id(child))
        deeper = matrix and Placement(*matrix).point_inside(*inside)
        if not (child and deeper and await child.run("describePoint", deeper)):
            return dataclasses.replace((await nodes_of(refs, frame, [packed]))[0], point=point)
        frame, inside = child, deeper
    raise NotActionableError("that point is outside the viewport. Scroll first, or name the element.", "offscreen")


async def _ambiguity(nodes: list[Node]) -> AmbiguousTargetError:
    lines = []
    for node in nodes[:_LISTED]:
        around = await node.frame.run("contextAmong", {"id": node.id, "ids": [each.id for each in nodes[:200]]})
        hidden = " hidden" if "hidden" in node.element.states else ""
        lines.append(f"  {node.element.description}{hidden}{f' in {around!r}' if around else ''}")
    if len(nodes) > _LISTED:
        lines.append(f"  … and {len(nodes) - _LISTED} more")
    remedy = "Pass one of these refs, or narrow it with bl.by(..., within=) or nth="
    return AmbiguousTargetError("\n".join([f"{len(nodes)} elements match. {remedy}:", *lines]))


async def explain_miss(page: Page, refs: Refs, target: Target) -> Hint:
    """Why a target matches nothing, and what to try."""
    if not isinstance(target, By):
        hint = await hint_for_selector(page, str(target), valid=True)
        return hint._replace(text=f"nothing matches that CSS selector. {hint.text}")
    if target.within is not None and not await locate_all(page, refs, target.within):
        hint = await explain_miss(page, refs, target.within)
        return hint._replace(text=f"for within=, {hint.text}")
    scope = await _scope(page, refs, target)
    rank, found = await _search(page, scope, target)
    count = sum(len(records) for _, records in found)
    if count and rank == _HIDDEN_RANK:
        return Hint("what matches is hidden, or behind a dialog. Open whatever holds it, or close the dialog.")
    if count and target.nth is not None:
        matches = "is 1 match" if count == 1 else f"are {count} matches"
        return Hint(f"there {matches}, and nth= starts at 0. Pass a lower one.")
    hint = await hint_for_description(scope.frame, scope.within, target)
    return hint._replace(text=f"nothing matches. {hint.text}")
