"""What to try instead, when a target matches nothing."""

import difflib
import re

from browserlab.interact.elements import quoted
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.search import Scope, plain_query
from browserlab.interact.targets import By
from browserlab.page.frames import Frame
from browserlab.page.page import Page

_LOOK = "Look at tab.snapshot()."
_MAX_COMPARED = 3000


async def hint_for_selector(page: Page, css: str, *, valid: bool) -> str:
    if re.match(r"\(?\.?//|xpath=", css):
        return "XPath is not taken: use CSS or bl.by(...)."
    if valid and any(
        found["records"] for _, found in await in_shown_frames(page, lambda each: each.run("selectElements", css))
    ):
        return f"It matches inside a frame: use bl.by(css={quoted(css)})."
    words = re.sub(r"^text=|^[#.]|^.*:(?:has-text|text|contains)\((.*)\)$", r"\1", css).strip("\"'")
    for kind in ("name", "text"):
        if near := _nearest(words, await _words(page.frames.main, {"within": None}, kind)):
            return f"Did you mean {' or '.join(f'bl.by({kind}={quoted(each)})' for each, _ in near)}?"
    return _LOOK if valid else f"To go by what the page says, use bl.by(name={quoted(words)})."


async def hint_for_description(scope: Scope, by: By) -> str:
    kind, words = next(iter(by.words().items()), (None, None))
    if kind is None or words is None:
        return _LOOK
    wanted = words if isinstance(words, str) else re.sub(r"\W+", " ", words.pattern)
    # Of the role that was asked for if that helps; else of any role, and by any kind of words.
    trials = [(plain_query(by, scope.within), kind)] + [
        ({"within": scope.within}, each) for each in (kind, "name", "text")
    ]
    found = [(each, _nearest(wanted, await _words(scope.frame, query, each))) for query, each in trials]
    exact = [(each, near[:1]) for each, near in found if near and near[0][0].casefold() == wanted.casefold()]
    for each, near in exact + found:
        if near:
            calls = (
                f"bl.by({f'role={quoted(role)}, ' if by.role and each == 'name' else ''}{each}={quoted(said)})"
                for said, role in near
            )
            return f"Did you mean {' or '.join(calls)}?"
    return _LOOK


async def _words(frame: Frame, query: dict[str, object], kind: str) -> list[tuple[str, str]]:
    said = await frame.run("listWords", query | {"kind": kind, "seenOnly": True})
    return [(words, role) for words, role in said if 0 < len(words) <= 200][:_MAX_COMPARED]


def _nearest(wanted: str, said: list[tuple[str, str]]) -> list[tuple[str, str]]:
    wanted = " ".join(wanted.split()).casefold()[:200]
    by_folded = {words.casefold(): (words, role) for words, role in said}
    if wanted in by_folded:
        return [by_folded[wanted]]
    holding = sorted((each for each in by_folded if len(wanted) > 2 and wanted in each), key=len)
    near = dict.fromkeys(holding[:2] + difflib.get_close_matches(wanted, by_folded, n=3, cutoff=0.7))
    return [by_folded[each] for each in near][:3]
