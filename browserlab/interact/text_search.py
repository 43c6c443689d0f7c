"""Searches what a page shows for words."""

import re
from typing import Literal, get_args

from browserlab.errors import InvalidArgumentError
from browserlab.interact.elements import Elements
from browserlab.interact.snapshot import Line, Snapshot
from browserlab.interact.targets import Words, folded

Kind = Literal["all", "elements", "text", "links"]


def find(snapshot: Snapshot, words: Words, kind: Kind) -> Elements:
    if kind not in get_args(Kind):
        raise InvalidArgumentError(f"kind={kind!r} is unknown. Use one of {', '.join(get_args(Kind))}.")
    if not isinstance(words, str | re.Pattern):
        raise InvalidArgumentError(
            f"{words!r} is not something to find. Pass words, a regular expression or bl.by(...)."
        )

    def matches(text: str) -> bool:
        return folded(words) in folded(text) if isinstance(words, str) else bool(words.search(text))

    return Elements(line.element for line in snapshot._lines if line.ref and any(map(matches, _searched(line, kind))))


def _searched(line: Line, kind: Kind) -> list[str]:
    if not line.shape:
        return [line.words] if kind in ("all", "text") else []
    details = line.shape.details or {}
    if kind == "links":
        return [line.words, line.url or details.get("url") or ""] if line.kind == "link" else []
    return [line.words] if kind == "text" else [line.words, line.shape.value or "", details.get("placeholder", "")]
