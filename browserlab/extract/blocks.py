"""A page's markup as runs of text, each with the block element that holds it."""

import functools
import re
from dataclasses import dataclass, field

from lxml.html import HtmlElement

BLOCK_TAGS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "dd",
        "details",
        "dialog",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "menu",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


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
    return re.sub(r"[\W_]+", "", text)


def runs_of(root: HtmlElement) -> list[Run]:
    """In the order of the page, without those that have no text."""
    runs = [Run(root)]

    def add(element: HtmlElement, side: str, in_link: bool) -> None:
        if piece := getattr(element, side):
            run = runs[-1]
            run.places.append((element, side))
            run.text += piece if run.block.tag == "pre" else re.sub(r"[ \t\r\n]+", " ", piece)
            run.linked += len(letters_of(piece)) if in_link else 0

    def visit(element: HtmlElement, block: HtmlElement, in_link: bool) -> None:
        is_block, in_link = element.tag in BLOCK_TAGS and block.tag != "pre", in_link or element.tag == "a"
        if is_block:
            runs.append(Run(element))
        runs[-1].text += "\n" * (element.tag == "br" or (element.tag == "div" and not is_block))
        add(element, "text", in_link)
        for child in element:
            visit(child, element if is_block else block, in_link)
            add(child, "tail", in_link)
        if is_block:
            runs.append(Run(block))

    visit(root, root, False)
    return [run for run in runs if run.text.strip()]


def plain_text(runs: list[Run]) -> str:
    """A line for each run, and a tab between the cells of a row."""
    parts: list[str] = []
    row = None
    for run in runs:
        own_row = run.block.getparent() if run.block.tag in ("td", "th") else None
        text = (
            run.text.strip("\n")
            if run.block.tag == "pre"
            else re.sub(r" *\n[ \n]*", "\n", re.sub(" +", " ", run.text)).strip()
        )
        parts += "\t" if row is not None and own_row is row else "\n", text
        row = own_row
    return "".join(parts[1:])
