"""Finds running headers, footers and page numbers."""

import collections
import re
from collections.abc import Iterator

from browserlab.extract.pdf.headers import is_label
from browserlab.extract.pdf.lines import CAPTION, Line, Phrase

_MARGIN = 0.16
"""The share of a page's height, at its top and at its bottom, in which they may stand."""
_MOST_LINES = 5
_PAGE_LABEL = re.compile(r"(?i)\b(page|seite|p[aá]gina|side|sida|strona|стр\.?)\s*\d+\b")
_PAGE_NUMBER = re.compile(r"[-–— ]*\d{1,4}(\s*(/|of)\s*\d{1,4})?[-–— ]*")


def margin_lines(pages: dict[int, list[Line]], heights: dict[int, float], body_size: float) -> set[Line]:
    """`pages` has each page's lines from the top down, by its number."""
    edges: list[tuple[int, list[Line], list[Line]]] = []
    for number, lines in pages.items():
        top = [line for line in lines[:_MOST_LINES] if line.top < heights[number] * _MARGIN]
        bottom = [line for line in lines[::-1][:_MOST_LINES] if line.bottom > heights[number] * (1 - _MARGIN)]
        edges += (number, top, lines), (number, bottom, lines[::-1])
    keys = {line: set(_keys(line, number, heights[number], body_size)) for number, edge, _ in edges for line in edge}
    counts = collections.Counter(key for each in keys.values() for key in each)
    often = max(2, len(pages) * 0.3)

    found: set[Line] = set()
    for _, edge, inwards in edges:
        for at, line in enumerate(edge):
            is_repeated = any(counts[key] >= often for key in keys[line])
            if not (is_repeated or _is_page_number(inwards[at:], is_outermost=at == 0)) or _is_in_table(inwards[at:]):
                break
            found.add(line)
    first_page = next(iter(pages.values()))
    return found - {line for line in first_page[:_MOST_LINES] if line.size > body_size * 1.15}  # The title.


def _keys(line: Line, number: int, height: float, body_size: float) -> Iterator[tuple[object, ...]]:
    """What it would share with its like on other pages: its place, and its text or a number that counts the pages."""
    distance = min(line.baseline, height - line.baseline)
    texts: list[tuple[object, ...]] = [(line.text,)]
    if not CAPTION.match(line.text) and line.size <= body_size * 1.15:
        for found in re.finditer(r"(?<![\d.,])\d{1,4}(?![.,]?\d)", line.text):
            offset = int(found[0]) - number
            if abs(offset) < 1000 and (not line.is_bold or line.baseline > height / 2 or _PAGE_LABEL.search(line.text)):
                texts.append((line.text[: found.start()], offset, line.text[found.end() :]))
            if found[0] in (line.phrases[0].text, line.phrases[-1].text) and len(line.phrases) < 3:
                texts.append((offset,))
    return ((round(distance / 4 + shift), shift, *text) for text in texts for shift in (0, 0.5))


def _is_page_number(inwards: list[Line], *, is_outermost: bool) -> bool:
    line = inwards[0]
    if _PAGE_LABEL.search(line.text) and len(line.words) < 16:
        return _gap(inwards, 0) > line.size * 0.8
    ends = [line.phrases[0], line.phrases[-1]]
    is_number = any(_PAGE_NUMBER.fullmatch(each.text) for each in ends if len(line.phrases) == 1 or "/" in each.text)
    return is_outermost and is_number and _gap(inwards, 0) > line.size * 1.2


def _is_in_table(inwards: list[Line]) -> bool:
    """A table's header is repeated too. It stands as close to the next line as the rows do, in the same columns."""
    line = inwards[0]
    rows = [each for each in inwards[1:4] if len(each.phrases) > 1]
    if len(line.phrases) < 2 or not rows:
        return False
    gaps = [_gap(inwards, at) for at in range(1, min(4, len(inwards) - 1))]
    row_gap = max((gap for gap in gaps if gap < line.size * 2.5), default=line.size)
    is_close = _gap(inwards, 0) <= max(row_gap * 1.3, row_gap + line.size * 0.7)
    row = rows[0]
    if (
        len(line.phrases) > 2
        and len(line.phrases) == len(row.phrases)
        and all(map(_overlap, line.phrases, row.phrases))
    ):
        return True
    if not is_close or line.size < row.size * 0.75:
        return False
    is_from_side_to_side = line.x0 < row.x0 + line.size and line.x1 > row.x1 - line.size
    is_upper_level = all(is_label(each.text) for each in row.phrases) and not is_from_side_to_side
    return len(line.phrases) >= min(len(row.phrases), 3) or (is_upper_level and line.size > row.size * 0.9)


def _overlap(one: Phrase, other: Phrase) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1


def _gap(lines: list[Line], at: int) -> float:
    if at + 1 == len(lines):
        return float("inf")
    return abs(lines[at + 1].baseline - lines[at].baseline) - lines[at].size
