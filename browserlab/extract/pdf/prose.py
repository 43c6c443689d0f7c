"""Lines as headings, paragraphs and list items."""

import re
from dataclasses import dataclass

from browserlab.extract.pdf.lines import BULLET, Line
from browserlab.extract.pdf.listings import ends_with_page_number, is_code, is_monospaced

LIST_NUMBER = re.compile(r"(\d{1,3})[.)] ")

_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*$")
_LINE_END_HYPHEN = re.compile(r"(\w+)[-‐]\n(\w+)")
_UNSPACED = "\u2e80-\u9fff\uff00-\uffef"


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    right: float
    """Where the lines around its last one end."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_item(self) -> bool:
        return _begins_item(self.lines[0])

    def is_heading(self, body_size: float) -> bool:
        first = self.lines[0]
        if len(self.lines) > 3 or len(self.text) > 200 or not re.search(r"[^\W\d]", self.text):
            return False
        is_short = len(self.lines) == 1 and len(first.words) < 13 and not self.text.endswith((".", ","))
        return first.size > body_size * 1.15 or (first.is_bold and is_short and first.size > body_size * 0.95)

    def takes(self, line: Line, line_step: float | None) -> bool:
        """`line_step` is the usual distance of lines for their size, or None if the line begins a column or page."""
        last = self.lines[-1]
        if is_code(self.lines) or is_code([line]):
            is_next = line_step is not None and line.baseline - last.baseline < line.size * 3
            return is_next and is_monospaced(line) and all(map(is_monospaced, self.lines))
        if ends_with_page_number(last) and last.phrases[-1].x0 - last.phrases[-2].x1 > last.size * 2:
            return False
        if abs(line.size - last.size) > last.size * 0.07 or line.is_bold != last.is_bold:
            return line.text[0].islower() and self._is_full(line) and abs(line.size - last.size) < 1
        ends_sentence = _SENTENCE_END.search(last.text)
        if _begins_item(line) and (self.is_item or ends_sentence or not self._is_full(line)):
            return False
        if line_step is None:
            return not ends_sentence and (line.text[0].islower() or (len(self.lines) > 1 and self._is_full(line)))
        if line.baseline - last.baseline > line.size * line_step * 1.2:
            return False
        is_indented = line.x0 > last.x0 + line.size * 0.7 and not self.is_item
        if ends_sentence and is_indented:
            return False
        return self._is_full(line) or (not ends_sentence and line.text[0].islower())

    def _is_full(self, following: Line) -> bool:
        """Whether its last line had no room for the next word. A centred line has the room on both sides."""
        word = following.words[0]
        return self.lines[-1].x1 + word.x1 - word.x0 + word.size * 1.5 > self.right


def _begins_item(line: Line) -> bool:
    return bool(BULLET.match(line.text) or LIST_NUMBER.match(line.text) or line.text.startswith(("- ", "– ", "* ")))


class Unwrapper:
    """Joins wrapped lines. The document's own words tell a hyphen that belongs to a word from one that broke it."""

    def __init__(self, text: str) -> None:
        self._words = set(re.findall(r"\w+(?:-\w+)*", text.lower()))
        self._breaks_words = any((a + b).lower() in self._words for a, b in _LINE_END_HYPHEN.findall(text))

    def __call__(self, text: str) -> str:
        if "\n" not in text:
            return text
        text = _LINE_END_HYPHEN.sub(self._joined, text.replace("\xad\n", ""))
        return re.sub(f"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])", "", text).replace("\n", " ")

    def _joined(self, found: re.Match[str]) -> str:
        start, end = found.groups()
        is_broken = self._breaks_words and start.isalpha() and end.isalpha() and end.islower()
        return start + end if is_broken and f"{start}-{end}".lower() not in self._words else f"{start}-{end}"
