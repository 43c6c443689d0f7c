"""Words as lines of text, each made of the phrases that stand apart in it."""

import collections
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from browserlab.extract.pdf.drawing import Word

BULLET = re.compile("[•◦▪▫‣●○■□·\uf0b7\uf0a7\ufffd]")
CAPTION = re.compile(r"(?i)(table|tabelle|tableau|tabla|tabella|exhibit|schedule|figure|fig\.)\s*[A-Z]?\d")

_LEADER = re.compile(r"[.·…]{4,}$")
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]")
_AMOUNT = re.compile(r"[(−–-]?\d|[—–-]$")


@dataclass(eq=False)
class Phrase:
    words: list[Word]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def x0(self) -> float:
        return self.words[0].x0

    @property
    def x1(self) -> float:
        return self.words[-1].x1

    @property
    def middle(self) -> float:
        return (self.x0 + self.x1) / 2


@dataclass(eq=False)
class Line:
    phrases: list[Phrase]

    @cached_property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @cached_property
    def size(self) -> float:
        return usual_size(self.words)

    @cached_property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words if word.text.isalnum()) and any(w.is_bold for w in self.words)

    @cached_property
    def baseline(self) -> float:
        return max(self.words, key=lambda word: word.size).baseline

    @property
    def top(self) -> float:
        return self.baseline - self.size * 0.8

    @property
    def bottom(self) -> float:
        return self.baseline + self.size * 0.2

    @property
    def x0(self) -> float:
        return self.phrases[0].x0

    @property
    def x1(self) -> float:
        return self.phrases[-1].x1


def usual_size(words: Iterable[Word]) -> float:
    letters: collections.Counter[float] = collections.Counter()
    for word in words:
        letters[round(word.size, 1) or word.size] += len(word.text)
    return max(letters, key=letters.__getitem__, default=10.0)


def lines_of(words: list[Word], *, draws_spaces: bool) -> list[Line]:
    """From the top down. TeX draws no spaces, so there only the width of a gap tells a word's end from a cell's."""
    groups: list[list[Word]] = []
    largest: Word | None = None
    for word in sorted(words, key=lambda each: each.baseline):
        if largest is None or not _share_line(largest, word):
            groups.append([])
            largest = word
        groups[-1].append(word)
        largest = word if word.size > largest.size else largest
    lines = [Line(_phrases(sorted(group, key=lambda each: each.x0), draws_spaces)) for group in groups]
    widths = _justified_widths(lines)
    return [Line(_with_stretched_joined(line.phrases, widths)) for line in lines if line.phrases]


def _justified_widths(lines: list[Line]) -> set[tuple[int, int]]:
    """Where different phrases of several words begin and end alike."""
    texts = collections.defaultdict(set)
    for phrase in (each for line in lines for each in line.phrases):
        if len(phrase.words) > 2 and not phrase.words[0].is_monospaced:
            texts[round(phrase.x0), round(phrase.x1)].add(phrase.text)
    return {width for width, alike in texts.items() if len(alike) > 1}


def _with_stretched_joined(phrases: list[Phrase], widths: set[tuple[int, int]]) -> list[Phrase]:
    """The spaces in a narrow justified cell may be as wide as those between cells."""
    if not widths:
        return phrases
    for first, last in itertools.combinations(range(len(phrases)), 2):
        if (round(phrases[first].x0), round(phrases[last].x1)) in widths:
            words = [word for phrase in phrases[first : last + 1] for word in phrase.words]
            if _is_stretched(words):
                return [*phrases[:first], Phrase(words), *_with_stretched_joined(phrases[last + 1 :], widths)]
    return phrases


def _is_stretched(words: list[Word]) -> bool:
    """TeX leaves more room after punctuation. Other spaces are all alike."""
    gaps = [after.x0 - before.x1 for before, after in itertools.pairwise(words) if before.text[-1].isalnum()]
    is_even = max(gaps, default=0) - min(gaps, default=0) < words[0].size * 0.1
    return is_even and sum(word.text.islower() for word in words) >= len(words) / 2


def _share_line(upper: Word, lower: Word) -> bool:
    is_script = min(upper.size, lower.size) < max(upper.size, lower.size) * 0.85
    return lower.baseline - upper.baseline <= min(upper.size, lower.size) * (0.7 if is_script else 0.3)


def _phrases(words: list[Word], draws_spaces: bool) -> list[Phrase]:
    groups: list[list[Word]] = []
    for word in _without_leaders(words):
        if groups and _continues(groups[-1], word, draws_spaces):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Phrase(group) for group in groups]


def _continues(phrase: list[Word], word: Word, draws_spaces: bool) -> bool:
    last = phrase[-1]
    gap = (word.x0 - last.x1) / max(word.size, last.size)
    if len(phrase) == 1 and _CURRENCY.fullmatch(last.text) and _AMOUNT.match(word.text):
        return True  # Accounts put the sign at the left of its cell.
    if len(phrase) == 1 and BULLET.fullmatch(last.text):
        return gap < 2
    if not draws_spaces:
        return gap < 0.7
    return gap < (0.9 if word.follows_space else 0.13)


def _without_leaders(words: list[Word]) -> list[Word]:
    """Dots that lead the eye from a label to its figure."""
    has_spaced_dots = sum(word.text == "." for word in words) > 3
    for word in words:
        if leader := _LEADER.search(word.text):
            word.x1 = word.x0 + (word.x1 - word.x0) * leader.start() / len(word.text)
            word.text = word.text[: leader.start()]
    return [word for word in words if word.text and not (has_spaced_dots and word.text == ".")]
