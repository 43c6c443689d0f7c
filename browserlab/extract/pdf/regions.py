"""Splits a page into regions that are each read from the top down, such as its columns of prose."""

import itertools
from collections.abc import Iterator

from browserlab.extract.pdf.drawing import Word
from browserlab.extract.pdf.lines import Line, Phrase, lines_of

_NARROWEST_GUTTER = 6.0


def regions_of(lines: list[Line], *, draws_spaces: bool) -> list[list[Line]]:
    """In reading order."""
    for gutter, start, end in sorted(_gutters(lines), key=lambda each: each[1] - each[2]):
        words = [word for line in lines[start:end] for word in line.words]
        if not _is_drawn_side_by_side(words, gutter) and not _has_long_phrases(lines[start:end], gutter):
            continue
        left = lines_of([word for word in words if word.x0 < gutter], draws_spaces=draws_spaces)
        right = lines_of([word for word in words if word.x0 >= gutter], draws_spaces=draws_spaces)
        if _are_apart(left, right, is_drawn_apart=_is_drawn_side_by_side(words, gutter)):
            parts = (lines[:start], left, right, lines[end:])
            return [region for part in parts for region in regions_of(part, draws_spaces=draws_spaces)]
    return [lines] if lines else []


def is_prose(lines: list[Line], at_least: int) -> bool:
    """Whether so many lines, and most of all, are words from side to side."""
    if not lines:
        return False
    width = max(line.x1 for line in lines) - min(line.x0 for line in lines)
    full = [line for line in lines if len(line.words) > 3 and line.x1 - line.x0 > width * 0.75 and not _has_gap(line)]
    return len(full) >= max(at_least, len(lines) * 0.4)


def _has_gap(line: Line) -> bool:
    return any(after.x0 - before.x1 > line.size * 1.5 for before, after in itertools.pairwise(line.phrases))


def _gutters(lines: list[Line]) -> Iterator[tuple[float, int, int]]:
    """Places where several lines begin a phrase, each with a run of lines that leave the space before it blank."""
    starts = sorted(round(phrase.x0) for line in lines for phrase in line.phrases)
    for x, same in itertools.groupby(starts):
        if len(list(same)) < 2 or x < starts[0] + 40:
            continue
        at = 0
        for is_clear, run in itertools.groupby(not _crosses(line.phrases, x) for line in lines):
            length = len(list(run))
            if is_clear and length > 2:
                yield x - 1, at, at + length
            at += length


def _crosses(phrases: list[Phrase], x: float) -> bool:
    return any(phrase.x0 < x - 1 and phrase.x1 > x - _NARROWEST_GUTTER for phrase in phrases)


def _is_drawn_side_by_side(words: list[Word], gutter: float) -> bool:
    """A table's rows change sides all the time."""
    sides = [word.x0 < gutter for word in sorted(words, key=lambda each: each.order)]
    return 1 < len(list(itertools.groupby(sides))) <= 3


def _has_long_phrases(lines: list[Line], gutter: float) -> bool:
    sides = [phrase.x0 < gutter for line in lines for phrase in line.phrases if len(phrase.words) > 3]
    return min(sides.count(True), sides.count(False)) > 4


def _are_apart(left: list[Line], right: list[Line], *, is_drawn_apart: bool) -> bool:
    if not left or not right or right[0].top > left[-1].bottom or left[0].top > right[-1].bottom:
        return False
    if not is_drawn_apart:
        return _runs_on(left) and _runs_on(right)
    if is_prose(left, 6) or is_prose(right, 6) or (is_prose(left, 2) and is_prose(right, 2)):
        return True
    return _has_rows(left) and _has_rows(right)


def _runs_on(lines: list[Line]) -> bool:
    """Prose whose sentences pass from line to line, as no table's cells do so often."""
    is_even = all(below.top - above.bottom < above.size * 2 for above, below in itertools.pairwise(lines))
    return is_even and is_prose(lines, 5) and sum(line.text[0].islower() for line in lines) > len(lines) * 0.6


def _has_rows(lines: list[Line]) -> bool:
    """Whether it has a table of its own, and not just some columns of one that is drawn column by column."""
    rows = [[word.order for word in line.words] for line in lines if _has_gap(line)]
    return len(rows) > 2 and max(rows[0]) < min(rows[-1])
