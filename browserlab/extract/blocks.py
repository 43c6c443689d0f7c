"""A page's markup as runs of text, each with the block element that holds it."""

import functools
import re
import unicodedata
from dataclasses import dataclass, field

from lxml.html import HtmlElement

_BLOCKS = """address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption figure footer
h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul"""
BLOCK_TAGS = frozenset(_BLOCKS.split())
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MARKED_TAGS = ("sup", "sub", "del")

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
# Raised, these mean the same on the line: the ending of 1st, a bracketed footnote, a sign such as ®.
_PLAIN_WHEN_RAISED = re.compile(r"st|nd|rd|th|er|ère|ème|[ºª]|TM|\[.*\]|\W+")


@dataclass(eq=False)
class Run:
    """The inline content between two edges of blocks."""

    block: HtmlElement
    places: list[tuple[HtmlElement, str]] = field(default_factory=list)
    """Where its pieces are: an element, and "text" or "tail"."""
    text: str = ""
    linked: int = 0
    """How many of its letters are in links."""

    @functools.cached_property
    def letters(self) -> str:
        return letters_of(self.text)

    @functools.cached_property
    def lineage(self) -> list[HtmlElement]:
        """Its block, then the elements around that."""
        return [self.block, *self.block.iterancestors()]

    @property
    def is_links(self) -> bool:
        return self.linked > 0.8 * len(self.letters)

    def erase(self) -> None:
        for element, side in self.places:
            setattr(element, side, None)


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text))


def marked_text(tag: object, text: str) -> str:
    """Raised, lowered or struck text as plain text: 10⁶, 2^n, H₂O, x_i, ~~249~~."""
    words = text.strip()
    if not words:
        return text
    if tag == "del":
        marked = f"~~{words}~~"
    elif re.fullmatch(r"[-+−\d]+", words, re.ASCII):
        marked = words.translate(_RAISED if tag == "sup" else _LOWERED)
    elif tag == "sup" and _PLAIN_WHEN_RAISED.fullmatch(words):
        marked = words
    else:
        sign = "^" if tag == "sup" else "_"
        marked = f"{sign}{words}" if len(words) == 1 else f"{sign}({words})"
    return text.replace(words, marked, 1)


def runs_of(root: HtmlElement) -> list[Run]:
    """In the order of the page, without those that have no text."""
    runs = [Run(root)]

    def add(element: HtmlElement, side: str, in_link: bool) -> None:
        if piece := getattr(element, side):
            run = runs[-1]
            run.places.append((element, side))
            run.text += piece if run.block.tag == "pre" else re.sub(r"[ \t\r\n]+", " ", piece)
            if in_link:
                run.linked += len(letters_of(piece))

    def visit(element: HtmlElement, block: HtmlElement, in_link: bool) -> None:
        is_block = element.tag in BLOCK_TAGS and block.tag != "pre"
        in_link = in_link or element.tag == "a"
        if is_block:
            runs.append(Run(element))
        run = runs[-1]
        if element.tag == "br" or (element.tag == "div" and not is_block):
            run.text += "\n"
        start = len(run.text)
        add(element, "text", in_link)
        for child in element:
            visit(child, element if is_block else block, in_link)
            add(child, "tail", in_link)
        if element.tag in MARKED_TAGS:
            run.text = run.text[:start] + marked_text(element.tag, run.text[start:])
        if is_block:
            runs.append(Run(block))

    visit(root, root, False)
    return [run for run in runs if run.text.strip()]


def _irregular_numbers(runs: list[Run]) -> dict[HtmlElement, str]:
    """The items' numbers in lists that do not count 1, 2, 3, where the order of the lines would mislead."""
    numbers: dict[HtmlElement, str] = {}
    for numbered in {each for run in runs for each in run.lineage if each.tag == "ol"}:
        own = {item: number for item in numbered if (number := item.get("data-number"))}
        if any(number.isdigit() and int(number) != place for place, number in enumerate(own.values(), 1)):
            numbers |= own
    return numbers


def plain_text(runs: list[Run]) -> str:
    """A line for each run, and a tab between the cells of a row."""
    parts: list[str] = []
    row = None
    numbers = _irregular_numbers(runs)
    for run in runs:
        own_row = run.block.getparent() if run.block.tag in ("td", "th") else None
        if run.block.tag == "pre":
            text = run.text.strip("\n")
        else:
            text = re.sub(r" *\n[ \n]*", "\n", re.sub(" +", " ", run.text)).strip()
        item = next((each for each in run.lineage if each.tag == "li"), None)
        if item in numbers:
            text = f"{numbers.pop(item)}. {text}"
        parts += "\t" if row is not None and own_row is row else "\n", text
        row = own_row
    return "".join(parts[1:])
