"""Runs a `bl.by` description in every frame."""

from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError
from browserlab.interact.discovery import discover
from browserlab.interact.elements import Record
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.targets import By
from browserlab.page.frames import Frame
from browserlab.page.page import Page

UNSEEN = 2
"""The rank of matches that are hidden, as in see/locate.js."""


class Scope(NamedTuple):
    frame: Frame
    within: int | None


async def search(page: Page, scope: Scope, by: By) -> tuple[int, list[tuple[Frame, list[Record]]]]:
    """The rank of the best matches, and those matches by frame."""
    answers = [(scope.frame, await _search_frame(page, scope.frame, scope.within, by))]
    answers += await in_shown_frames(page, lambda frame: _search_frame(page, frame, None, by), *scope)
    best = min((answer["rank"], not answer["control"]) for _, answer in answers)
    return best[0], [(frame, each["records"]) for frame, each in answers if (each["rank"], not each["control"]) == best]


def plain_query(by: By, within: int | None) -> Json:
    """A description without its words."""
    given = {"role": by.role and by.role.strip().lower(), "css": by.css, "testId": by.test_id}
    given |= {"after": by.after, "before": by.before, "beside": by.beside}
    return {"within": within} | {key: value for key, value in given.items() if value is not None}


async def _search_frame(page: Page, frame: Frame, within: int | None, by: By) -> Json:
    await discover(page, frame)
    query = plain_query(by, within)
    for kind, words in by.words().items():
        if isinstance(words, str):
            query[kind] = {"any": [words], "fold": True}
        else:  # The pattern is Python's, so it is matched here.
            said = await frame.run("listWords", plain_query(by, within) | {"kind": kind})
            query[kind] = {"any": [each for each, _ in said if words.search(each)], "fold": False}
    answer: Json = await frame.run("findElements", query)
    if "malformed" in answer:
        raise InvalidArgumentError(f"css={by.css!r} is not a valid CSS selector. Check its spelling.")
    return answer
