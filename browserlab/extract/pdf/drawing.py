"""The words and rules that a page draws, turned upright. Positions are in points from the top left."""

import collections
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdfminer.layout import LTChar, LTCurve, LTFigure, LTImage, LTRect

Point = tuple[float, float]

# Rules that are this close are one, as the two lines of a double border are.
SNAP = 3.0
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi|cmbx|sfbx|cmb\d")
_MONOSPACED = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|code(pro)?-|cmtt|sftt|typewriter")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]|\\(cid:\\d+\\)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(slots=True)
class Word:
    text: str
    x0: float
    x1: float
    baseline: float
    size: float
    is_bold: bool
    follows_space: bool
    order: int = 0
    """Its place among the page's words as they are drawn. Programs draw a cell, or a column of prose, in one go."""
    is_monospaced: bool = False


class Rule(NamedTuple):
    position: float
    start: float
    end: float

    def covers(self, point: float) -> bool:
        return self.start - 1 <= point <= self.end + 1


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float


@dataclass
class Drawing:
    number: int
    height: float
    words: list[Word]
    sideways: list[Word]
    """Words at an angle to the rest, each placed at its first letter."""
    horizontal: list[Rule]
    vertical: list[Rule]
    shade_edges: list[Rule]
    """The tops and bottoms of shaded boxes."""
    shades: list[Box]
    picture_share: float

    @property
    def is_scan(self) -> bool:
        """A scanner may add a line of small print. A cover has a title."""
        is_small_print = sum(len(each.text) for each in self.words) < 80 and all(each.size < 14 for each in self.words)
        return is_small_print and self.picture_share > (0.5 if self.words else 0.1)

    @property
    def is_garbled(self) -> bool:
        text = "".join(word.text for word in self.words)
        return text.count("\ufffd") > len(text) * 0.3


class _Turn(NamedTuple):
    """Maps a page's own coordinates to ours, for text that runs at so many quarter turns."""

    quarters: int
    width: float
    height: float

    def point(self, x: float, y: float) -> Point:
        if self.quarters == 0:
            return x, self.height - y
        return ((y, x), (self.width - x, y), (self.height - y, self.width - x))[self.quarters - 1]

    def box(self, item: Any) -> tuple[float, float, float, float]:
        (x0, y0), (x1, y1) = self.point(item.x0, item.y0), self.point(item.x1, item.y1)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def drawing_of(layout: Any, number: int) -> Drawing:
    width, height = layout.width, layout.height
    items = [
        each for each in _items(layout) if each.x1 >= 0 and each.y1 >= 0 and each.x0 <= width and each.y0 <= height
    ]
    by_direction = collections.defaultdict(list)
    for item in items:
        if isinstance(item, LTChar) and (quarters := _direction(item)) is not None:
            by_direction[quarters].append(item)
    turn = _Turn(max(by_direction, key=lambda each: len(by_direction[each]), default=0), width, height)
    words = _words(by_direction.pop(turn.quarters, []), turn)
    sideways = [word for way, chars in by_direction.items() for word in _sideways(chars, turn, way)]
    pictures = sum(each.width * each.height for each in items if isinstance(each, LTImage))
    rules = _rules([each for each in items if isinstance(each, LTCurve)], turn)
    upright_height = width if turn.quarters % 2 else height
    return Drawing(number, upright_height, words, sideways, *rules, pictures / (width * height))


def _items(container: Any) -> Iterator[Any]:
    for item in container:
        if isinstance(item, LTFigure):
            yield from _items(item)
        else:
            yield item


def _direction(char: LTChar) -> int | None:
    """None for slanting text, such as a watermark."""
    across, up = char.matrix[:2]
    if abs(up) <= abs(across) / 10:
        return 0 if across > 0 else 2
    if abs(across) <= abs(up) / 10:
        return 1 if up > 0 else 3
    return None


def _words(chars: list[LTChar], turn: _Turn) -> list[Word]:
    words: list[Word] = []
    follows_space = False
    for char in chars:
        text = char.get_text()
        if not text.strip():
            follows_space = follows_space or bool(text)
            continue
        x0, top, x1, bottom = turn.box(char)
        size, baseline = bottom - top, turn.point(*char.matrix[4:])[1]
        last = words[-1] if words else None
        is_beside = last and abs(baseline - last.baseline) < last.size * 0.6 and x0 > last.x1 - last.size * 0.6
        if last and is_beside and not follows_space and x0 - last.x1 < last.size * 0.13:
            is_raised = size < last.size * 0.9 and bottom < last.baseline
            last.text += text.translate(_RAISED) if is_raised else text  # A note's mark is no digit of a figure.
            last.x1 = max(last.x1, x1)
            if size > last.size:
                last.size, last.baseline = size, baseline
        elif size > 0:
            word = Word(text, x0, x1, baseline, size, _is_bold(char.fontname), follows_space and bool(is_beside))
            word.is_monospaced = _is_monospaced(char.fontname)
            words.append(word)
        follows_space = False
    # Some programs make text bold by drawing it twice.
    words = list({(word.text, round(word.x0 / 2), round(word.baseline / 2)): word for word in words}.values())
    for order, word in enumerate(words):
        word.order = order
        word.text = _CONTROL.sub(
            "\ufffd", _LIGATURE.sub(lambda each: unicodedata.normalize("NFKC", each[0]), word.text)
        )
    return words


def _sideways(chars: list[LTChar], turn: _Turn, quarters: int) -> list[Word]:
    own = turn._replace(quarters=quarters)
    first_letters = {(own.box(char)[0], own.point(*char.matrix[4:])[1]): char for char in chars}
    words = _words(chars, own)
    for word in words:
        if char := first_letters.get((word.x0, word.baseline)):
            word.x0, _, word.x1, word.baseline = turn.box(char)
    return words


@functools.lru_cache(maxsize=256)
def _is_bold(font: str | bytes) -> bool:
    return bool(_BOLD.search(str(font)))


@functools.lru_cache(maxsize=256)
def _is_monospaced(font: str | bytes) -> bool:
    return bool(_MONOSPACED.search(str(font)))


def _rules(curves: list[LTCurve], turn: _Turn) -> tuple[list[Rule], list[Rule], list[Rule], list[Box]]:
    horizontal: list[Rule] = []
    vertical: list[Rule] = []
    shades: list[Box] = []
    for curve in curves:
        x0, top, x1, bottom = turn.box(curve)
        if bottom - top <= SNAP < x1 - x0:
            horizontal.append(Rule((top + bottom) / 2, x0, x1))
        elif x1 - x0 <= SNAP < bottom - top:
            vertical.append(Rule((x0 + x1) / 2, top, bottom))
        elif curve.stroke or (curve.evenodd and not isinstance(curve, LTRect)):
            corners = [turn.point(*each) for each in curve.pts]
            for (xa, ya), (xb, yb) in itertools.pairwise(
                corners + corners[:1] if isinstance(curve, LTRect) else corners
            ):
                if abs(ya - yb) < 0.5 and abs(xa - xb) > SNAP:
                    horizontal.append(Rule(ya, min(xa, xb), max(xa, xb)))
                elif abs(xa - xb) < 0.5 and abs(ya - yb) > SNAP:
                    vertical.append(Rule(xa, min(ya, yb), max(ya, yb)))
        elif curve.fill and curve.non_stroking_color not in (1, (1,), (1, 1, 1), (0, 0, 0, 0)):
            shades.append(Box(x0, top, x1, bottom))
    shade_edges = [Rule(y, box.x0, box.x1) for box in shades for y in (box.top, box.bottom)]
    return _merged(horizontal), _merged(vertical), _merged(shade_edges), shades


def _merged(rules: Iterable[Rule]) -> list[Rule]:
    """Pieces that lie in one line and touch become one rule."""
    lines: list[list[Rule]] = []
    for rule in sorted(rules):
        if not lines or rule.position - lines[-1][0].position > SNAP:
            lines.append([])
        lines[-1].append(rule)
    merged: list[Rule] = []
    for line in lines:
        position = (line[0].position + line[-1].position) / 2
        for _, start, end in sorted(line, key=lambda each: each.start):
            if merged and merged[-1].position == position and start <= merged[-1].end + SNAP:
                merged[-1] = merged[-1]._replace(end=max(end, merged[-1].end))
            else:
                merged.append(Rule(position, start, end))
    return merged
