"""What to try instead, when a target matches nothing."""

import difflib
import re
from typing import NamedTuple

from browserlab.interact.elements import quoted
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.targets import By
from browserlab.page.frames import Frame
from browserlab.page.page import Page

_MAX_COMPARED = 3000


class Hint(NamedTuple):
    """Advice for a target that matches nothing."""

    text: str
    has_near_match: bool = False


_LOOK = Hint("Look at tab.snapshot().")


def _did_you_mean(targets: list[str]) -> Hint:
    return Hint(f"Did you mean {' or '.join(targets)}?", has_near_match=True)


async def hint_for_selector(page: Page, css: str, *, valid: bool) -> Hint:
    if re.match(r"\(?\.?//|xpath=", css):
        return Hint("XPath is not taken: use CSS or bl.by(...).")
    if valid and any(
        found["records"] for _, found in await in_shown_frames(page, lambda each: each.run("selectElements", css))
    ):
        return Hint(f"It matches inside a frame: use bl.by(css={quoted(css)}).")
    words = re.sub(r"^text=|^[#.]|^.*:(?:has-text|text|contains)\((.*)\)$", r"\1", css).strip("\"'")
    for kind in ("name", "text"):
        if near := _nearest(words, await _words(page.frames.main, {"within": None}, kind)):
            return _did_you_mean([f"bl.by({kind}={quoted(each)})" for each, _ in near])
    return _LOOK if valid else Hint(f"To go by what the page says, use bl.by(name={quoted(words)}).")


async def hint_for_description(frame: Frame, within: int | None, by: By) -> Hint:
    kind, words = next(iter(by.words().items()), (None, None))
    if kind is None or words is None:
        return _LOOK
    wanted = words if isinstance(words, str) else re.sub(r"\W+", " ", words.pattern)
    # Elements of the role that was asked for come first. Then any role will do, and any kind of words.
    trials = [(by._query(within), kind)] + [({"within": within}, each) for each in (kind, "name", "text")]
    found = [(each, _nearest(wanted, await _words(frame, query, each))) for query, each in trials]
    exact = [(each, near[:1]) for each, near in found if near and near[0][0].casefold() == wanted.casefold()]
    for each, near in exact + found:
        if near and by.role and each == "name":
            return _did_you_mean([f"bl.by(role={quoted(role)}, name={quoted(name)})" for name, role in near])
        if near:
            return _did_you_mean([f"bl.by({each}={quoted(text)})" for text, _ in near])
    return _LOOK


async def _words(frame: Frame, query: dict[str, object], kind: str) -> list[tuple[str, str]]:
    candidates = await frame.run("listWords", query | {"kind": kind, "seenOnly": True})
    return [(words, role) for words, role in candidates if 0 < len(words) <= 200][:_MAX_COMPARED]


def _nearest(wanted: str, candidates: list[tuple[str, str]]) -> list[tuple[str, str]]:
    wanted = " ".join(wanted.split()).casefold()[:200]
    by_folded = {words.casefold(): (words, role) for words, role in candidates}
    if wanted in by_folded:
        return [by_folded[wanted]]
    containing = sorted((each for each in by_folded if len(wanted) > 2 and wanted in each), key=len)
    near = dict.fromkeys(containing[:2] + difflib.get_close_matches(wanted, by_folded, n=3, cutoff=0.7))
    return [by_folded[each] for each in near][:3]
