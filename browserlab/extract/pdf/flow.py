"""A PDF's pages as one sequence of paragraphs and tables."""

import collections
import itertools
from dataclasses import dataclass

from browserlab.extract.pdf.aligned import with_aligned_parts
from browserlab.extract.pdf.drawing import Drawing, Word
from browserlab.extract.pdf.headers import header_depth
from browserlab.extract.pdf.lines import CAPTION, Line, Phrase, lines_of, usual_size
from browserlab.extract.pdf.margins import margin_lines
from browserlab.extract.pdf.prose import Paragraph
from browserlab.extract.pdf.regions import regions_of
from browserlab.extract.pdf.rows import Part
from browserlab.extract.pdf.ruled import ruled_parts
from browserlab.extract.pdf.tables import CONTINUED, Table


@dataclass
class PageLayout:
    """A page's lines, in which a ruled table is one line that stands in for it."""

    drawing: Drawing
    lines: list[Line]
    ruled: dict[int, Part]
    """By the id of the word that stands in for each."""
    draws_spaces: bool

    @classmethod
    def of(cls, drawing: Drawing, producer: str) -> "PageLayout":
        draws_spaces = producer.startswith("Skia") or _draws_spaces(drawing.words)  # Chromium's cells may nearly touch.
        words, ruled = drawing.words, {}
        for part, inside in ruled_parts(drawing):
            taken = set(map(id, inside))
            left, right = part.columns[0].x0, part.columns[-1].x1
            mark = Word("\ufffc", left, right, part.top + 1, 1, False, False, inside[0].order)
            words = [word for word in words if id(word) not in taken] + [mark]
            drawing.sideways = [word for word in drawing.sideways if id(word) not in taken]
            ruled[id(mark)] = part
        return cls(drawing, lines_of(words, draws_spaces=draws_spaces), ruled, draws_spaces)

    def has_ruled_part(self, line: Line) -> bool:
        return any(id(word) in self.ruled for word in line.words)

    def items(self, line: Line) -> list[Line | Part]:
        """The tables that a line stands in for, and the rest of it."""
        rest = [word for word in line.words if id(word) not in self.ruled]
        parts = [self.ruled[id(word)] for word in line.words if id(word) in self.ruled]
        return [*([Line([Phrase(rest)])] if rest else []), *parts]


class Flow:
    def __init__(self, pages: list[PageLayout]) -> None:
        self.blocks: list[Paragraph | Table] = []
        self.texts: list[str] = []
        """Each line or row as it stands, those in the margins included."""
        self.body_size = usual_size(word for page in pages for word in page.drawing.words)
        self._line_step = _usual_line_step(pages)
        self._open: Table | None = None
        """The last table, while nothing has come after it that would end it."""
        self._is_after_break = False
        self._above_open: set[str] = set()
        self._last_top = 0.0
        self._was_full = False
        """Whether the region before this one reached the foot of its page."""
        own = {page.drawing.number: page.lines for page in pages}
        margins = margin_lines(own, {page.drawing.number: page.drawing.height for page in pages}, self.body_size)
        for page in pages:
            self._add_page(page, [line for line in page.lines if line in margins and not page.has_ruled_part(line)])

    def _add_page(self, page: PageLayout, margins: list[Line]) -> None:
        middle = page.drawing.height / 2
        self.texts += [_text_of(line) for line in margins if line.top < middle]
        body = [line for line in page.lines if line not in margins]
        for at, region in enumerate(regions_of(body, draws_spaces=page.draws_spaces)):
            self._is_after_break = at == 0 or region[0].top < self._last_top
            self._was_full = self._last_top > page.drawing.height * 0.75
            self._last_top = region[-1].top
            self._add_region(page, region)
        self.texts += [_text_of(line) for line in margins if line.top >= middle]
        if page.drawing.sideways:
            self.texts.append(" ".join(word.text for word in page.drawing.sideways))

    def _add_region(self, page: PageLayout, region: list[Line]) -> None:
        rules = page.drawing.horizontal + page.drawing.shade_edges
        items: list[Line | Part] = []
        for is_ruled, group in itertools.groupby(region, page.has_ruled_part):
            lines = list(group)
            if is_ruled:
                found = [item for line in lines for item in page.items(line)]
            else:
                before = self._open.parts[-1] if self._open and self._is_after_break and not items else None
                found = with_aligned_parts(lines, rules, before)
            items += found
            self.texts += [_text_of(each) for each in (found if is_ruled else lines)]
        right = max(line.x1 for line in region)
        for at, item in enumerate(items):
            if isinstance(item, Part):
                self._add_part(item, page.drawing.number)
            else:
                self._add_line(item, page, right, is_first=at == 0)

    def _add_part(self, part: Part, page: int) -> None:
        is_beside = self._open and self._open.pages[-1] == page and header_depth(part.rows) and not self._was_full
        if self._open and self._is_after_break and not is_beside and self._open.is_continued_by(part):
            self._open.add(part, page)
            start = self.blocks.index(self._open) + 1
            self.blocks[start:] = [each for each in self.blocks[start:] if not self._is_repeat(each)]
        else:
            above = [each for each in self.blocks[-4:] if isinstance(each, Paragraph)]
            self._above_open = {line.text for paragraph in above for line in paragraph.lines}
            self._open = Table([part], list(part.rows), [page], self._title())
            self.blocks.append(self._open)
        self._is_after_break = False

    def _title(self) -> str:
        last = self.blocks[-1] if self.blocks else None
        is_title = isinstance(last, Paragraph) and (CAPTION.match(last.text) or last.is_heading(self.body_size))
        return last.text if isinstance(last, Paragraph) and is_title else ""

    def _is_repeat(self, block: Paragraph | Table) -> bool:
        return isinstance(block, Paragraph) and (block.text in self._above_open or bool(CONTINUED.search(block.text)))

    def _add_line(self, line: Line, page: PageLayout, right: float, *, is_first: bool) -> None:
        if self._open and not self._may_interrupt_table(line, page.drawing.height):
            self._open = None
        last = self.blocks[-1] if self.blocks else None
        is_after_break = is_first and self._is_after_break
        if isinstance(last, Paragraph) and last.takes(line, None if is_after_break else self._line_step):
            last.lines.append(line)
            last.right = right
        else:
            self.blocks.append(Paragraph([line], right))

    def _may_interrupt_table(self, line: Line, height: float) -> bool:
        """A note that it goes on, its title again, a footnote, or small print in a margin."""
        if line.text in self._above_open or (CONTINUED.search(line.text) and len(line.words) < 15):
            return True
        if line.is_bold or line.size > self.body_size * 1.05 or CAPTION.match(line.text):
            return False
        is_small = line.size < self.body_size * 0.93
        if self._is_after_break:
            return line.top < height * (0.1 if is_small else 0.03)
        return line.bottom > height * (0.75 if is_small else 0.92)


def _draws_spaces(words: list[Word]) -> bool:
    spaced = sum(word.follows_space for word in words)
    unspaced = sum(
        not b.follows_space and b.text.islower() and a.baseline == b.baseline and 0 < b.x0 - a.x1 < a.size * 0.45
        for a, b in itertools.pairwise(words)
    )
    return spaced * 4 > unspaced


def _text_of(item: Line | Part) -> str:
    if isinstance(item, Part):
        rows = (row.cells[:1] if row.is_wide else row.cells for row in item.rows)
        return "\n".join("\t".join(cell.replace("\n", " ") for cell in cells) for cells in rows)
    text = item.phrases[0].text
    for before, phrase in itertools.pairwise(item.phrases):
        text += ("\t" if phrase.x0 - before.x1 > item.size else " ") + phrase.text
    return text


def _usual_line_step(pages: list[PageLayout]) -> float:
    """The distance of the lines in a paragraph, in multiples of their size."""
    steps = collections.Counter(
        round((below.baseline - above.baseline) / above.size, 1)
        for page in pages
        for above, below in itertools.pairwise(page.drawing.words)
        if below.x0 < above.x0 and 0.9 < (below.baseline - above.baseline) / above.size < 2.6 and below.text.islower()
    )
    return max(steps, key=steps.__getitem__, default=1.25)
