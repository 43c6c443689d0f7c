"""Text that lines up in columns and is no table: a contents page, or program code."""

import itertools
import re

from browserlab.extract.pdf.lines import Line

_CONTENTS = re.compile(
    r"(?i)(table of )?contents|list of (figures|tables)|inhalt(sverzeichnis)?|table des matières|sommaire"
    r"|[íi]ndice|contenidos?|sum[aá]rio|inhoud(sopgave)?|содержание|оглавление|目次|目录"
)
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivx]{1,6}")
_SYNTAX = re.compile(r"\w\s*[:+-]?= ?[^\s=]|\s(#|//|/\*) \w|^(#|//) [a-z]|[{};]$|\w\(.*\):?$")


def is_contents(lines: list[Line], above: list[Line]) -> bool:
    """Titles with rising page numbers, which are numbered as sections or stand under a heading that says so."""
    entries = [line for line in lines if len(line.phrases) > 1]
    if not all(ends_with_page_number(line) and len(line.phrases) < 4 for line in entries):
        return False
    pages = [int(line.words[-1].text) for line in entries if line.words[-1].text.isdecimal()]
    if pages != sorted(pages):
        return False
    first_words = [line.words[0].text.rstrip(".") for line in lines]
    has_subsections = any(below == f"{number}.1" for number, below in itertools.pairwise(first_words))
    has_titles = all(any(map(str.isalpha, line.text)) for line in entries)
    return has_titles and (has_subsections or any(_CONTENTS.fullmatch(line.text) for line in above))


def ends_with_page_number(line: Line) -> bool:
    return len(line.phrases) > 1 and bool(_PAGE_NUMBER.fullmatch(line.phrases[-1].text))


def is_monospaced(line: Line) -> bool:
    """A listing's line numbers may be in another font."""
    return all(word.is_monospaced for word in line.words[1:] or line.words)


def is_code(lines: list[Line]) -> bool:
    """A report may be typed in such a font too, but it has few assignments, calls and comments."""
    with_syntax = [line for line in lines if _SYNTAX.search(line.text)]
    return all(map(is_monospaced, lines)) and len(with_syntax) >= len(lines) / 2


def code_text(lines: list[Line]) -> str:
    """With the spaces that indent and align it."""
    left = min(line.x0 for line in lines)
    last = lines[0].words[-1]
    letter_width = max((last.x1 - last.x0) / len(last.text), 1)
    texts = []
    for line in lines:
        text = ""
        for word in line.words:
            text = text.ljust(round((word.x0 - left) / letter_width)) + f"{word.text} "
        texts.append(text.rstrip())
    return "\n".join(texts)
