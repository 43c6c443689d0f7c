"""Searches what a page shows for words, and says where each match is."""

import collections
import dataclasses
import re
from typing import Literal, NamedTuple, get_args

from browserlab.cdp.scripts import DocumentGone
from browserlab.errors import InvalidArgumentError, StaleRefError
from browserlab.interact.elements import Element, Elements
from browserlab.interact.refs import Refs
from browserlab.interact.snapshot import Snapshot
from browserlab.interact.snapshot_lines import Line
from browserlab.interact.targets import Words, folded
from browserlab.interact.words import UNSPACED, without_accents
from browserlab.known_secrets import scrub
from browserlab.page.frames import Frame

Kind = Literal["all", "elements", "text", "links"]

_SHOWN_ITEM, _SHOWN_SECTION = 120, 60
_PUNCTUATION = ",.;:!?\"'()“”"


class _Surroundings(NamedTuple):
    item: str
    """The words of its row, card or list item, with " | " between the cells or lines."""
    section: str


async def find(snapshot: Snapshot, refs: Refs, words: Words, kind: Kind) -> Elements:
    """First what has the phrase, then what has all its words, then what has some and the rest around it."""
    if kind not in get_args(Kind):
        raise InvalidArgumentError(f"kind={kind!r} is unknown. Use one of {', '.join(get_args(Kind))}.")
    if not isinstance(words, str | re.Pattern):
        raise InvalidArgumentError(
            f"{words!r} is not something to find. Pass words, a regular expression or bl.by(...)."
        )

    def has_phrase(text: str) -> bool:
        return folded(words) in folded(text) if isinstance(words, str) else bool(words.search(text))

    patterns = _word_patterns(words) if isinstance(words, str) else []
    with_phrase, with_all, with_some = [], [], []
    for line in snapshot._lines:
        texts = _searched(line, kind) if line.ref else []
        own = without_accents(" ".join(texts))
        missing = [each for each in patterns if not each.search(own)]
        if any(map(has_phrase, texts)):
            with_phrase.append(line)
        elif patterns and not missing:
            with_all.append(line)
        elif len(missing) < len(patterns):
            with_some.append((line, missing))

    around = await _surroundings(snapshot, refs, [*with_phrase, *with_all, *(line for line, _ in with_some)])
    in_context = [
        line
        for line, missing in with_some
        if all(each.search(without_accents(" ".join(around[line.ref]))) for each in missing)
    ]
    found = [*with_phrase, *with_all, *_best_in_context(snapshot, in_context)]
    return Elements(_with_context(line.element, around[line.ref]) for line in found)


def _searched(line: Line, kind: Kind) -> list[str]:
    if not line.shape:
        return [line.words] if kind in ("all", "text") else []
    details = line.shape.details or {}
    if kind == "links":
        return [line.words, line.url or details.get("url") or ""] if line.kind == "link" else []
    return [line.words] if kind == "text" else [line.words, line.shape.value or "", details.get("placeholder", "")]


def _word_patterns(query: str) -> list[re.Pattern[str]]:
    """A word must begin one of the page's, and a number must be the whole of one."""
    patterns = []
    for word in filter(None, (each.strip(_PUNCTUATION) for each in without_accents(query).split())):
        start = rf"(?<![^\W_{UNSPACED}])" if re.match(rf"[^\W{UNSPACED}]", word) else ""
        end = r"(?!\d)" if word[-1].isdigit() else ""
        patterns.append(re.compile(start + re.escape(word) + end))
    return patterns


def _best_in_context(snapshot: Snapshot, lines: list[Line]) -> list[Line]:
    """The query "delete ann" means the Delete in Ann's row, more than the link "Ann" or the cells beside it."""
    namesakes = collections.Counter((line.kind, line.words) for line in snapshot._lines)
    controls = [line for line in lines if line.element.is_control]
    return sorted(controls or lines, key=lambda line: namesakes[line.kind, line.words] == 1)


async def _surroundings(snapshot: Snapshot, refs: Refs, lines: list[Line]) -> dict[str | None, _Surroundings]:
    """By ref. The page is asked once for each frame that has any of the lines."""
    groups: dict[Frame, dict[tuple[str, str], dict[str, int]]] = {}
    for line in lines:
        assert line.ref
        try:
            frame, element_id = refs.resolve(line.ref)
        except StaleRefError:  # Its frame has moved on since the snapshot.
            raise DocumentGone(started=False) from None
        groups.setdefault(frame, {}).setdefault((line.kind, line.words), {})[line.ref] = element_id
    found: dict[str | None, _Surroundings] = {}
    for frame, by_name in groups.items():
        answers = await frame.run("surroundingsOf", [list(ids.values()) for ids in by_name.values()])
        for ids, group in zip(by_name.values(), answers, strict=True):
            found |= {ref: _Surroundings(*each) for ref, each in zip(ids, group, strict=True)}
    # The heading before a heading may be that of the section before, so theirs come from their levels.
    outer: list[tuple[int, str]] = []
    for line in snapshot._lines:
        if line.kind == "heading" and line.shape and line.shape.details:
            level = int(line.shape.details["level"])
            outer = [each for each in outer if each[0] < level]
            if line.ref in found:
                found[line.ref] = found[line.ref]._replace(section=outer[-1][1] if outer else "")
            outer.append((level, line.words))
    return found


def _with_context(element: Element, around: _Surroundings) -> Element:
    own = (element.name, *element.name.split(" | "))
    item = " | ".join(part for part in around.item.split(" | ") if part not in own) or element.context or ""
    # Masked first, since a cut could fall inside a secret.
    parts = dict.fromkeys([_clipped(scrub(around.section), _SHOWN_SECTION), _clipped(scrub(item), _SHOWN_ITEM)])
    return dataclasses.replace(element, context=" > ".join(filter(None, parts)) or None)


def _clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
