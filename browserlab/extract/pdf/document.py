"""What has been read from a PDF, as text, as an article and as tables."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from browserlab.extract.article import Article
from browserlab.extract.batches import Batch
from browserlab.extract.composing import compose
from browserlab.extract.layout import Grid, arrange
from browserlab.extract.pdf.flow import Flow, PageLayout
from browserlab.extract.pdf.listings import code_text, is_code
from browserlab.extract.pdf.prose import LIST_NUMBER, Paragraph, Unwrapper
from browserlab.extract.pdf.reader import Reader, check_text
from browserlab.extract.pdf.tables import Table

_PLACEHOLDER = re.compile(r"(?i)\(?(untitled|anonymous|unspecified|about:blank)?\)?")


class FoundTable(NamedTuple):
    rows: list[list[str]]
    kinds: str
    title: str
    pages: list[int]


@dataclass(frozen=True)
class PdfDocument:
    text: str
    markup: str
    found: list[FoundTable]
    info: dict[str, str]
    language: str | None

    def masked(self, mask: Callable[[Any], Any]) -> "PdfDocument":
        text, markup, found, info = mask([self.text, self.markup, [list(each) for each in self.found], self.info])
        return replace(self, text=text, markup=markup, found=[FoundTable(*each) for each in found], info=info)

    def article(self, url: str) -> Article:
        day = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", self.info.get("CreationDate", ""))
        stated = {name: value for name, value in self.info.items() if not _PLACEHOLDER.fullmatch(value)}
        meta = {
            "author": stated.get("Author"),
            "description": stated.get("Subject"),
            "date": day and "-".join(day.groups()),
        }
        facts: dict[str, Any] = {
            "title": stated.get("Title", ""),
            "language": self.language,
            "canonical": None,
            "linked": [],
        }
        return compose(url, self.markup, facts | {"meta": list(meta.items())}, main_only=False)

    def tables(self, *, header: int | None = None, footer: bool = False, sections: bool = False) -> list[Batch]:
        batches = []
        for table in self.found:
            kinds = table.kinds if header is None else table.kinds.replace("h", "b")
            batch = arrange(Grid(list(table.rows), kinds), header=header, footer=footer, sections=sections)
            batch.language = self.language
            batch.attrs["pdf_pages"] = table.pages
            if table.title:
                batch.attrs.setdefault("title", table.title)
            batches.append(batch)
        return batches


class Parser:
    """Reads a page at a time, so that a caller can stop between any two."""

    def __init__(self, data: bytes, password: str | None = None, pages: Iterable[int] | None = None) -> None:
        self._reader = Reader(data, password, pages)
        self.numbers = self._reader.numbers
        self._pages: list[PageLayout] = []

    def read_page(self, number: int) -> None:
        self._pages.append(PageLayout.of(self._reader.drawing(number), self._reader.info.get("Producer", "")))

    def document(self) -> PdfDocument:
        check_text([page.drawing for page in self._pages])
        flow = Flow(self._pages)
        text = "\n".join(flow.texts)
        unwrap = Unwrapper(text)
        found = {each: _found(each, unwrap) for each in flow.blocks if isinstance(each, Table)}
        styles = {
            _style(each) for each in flow.blocks if isinstance(each, Paragraph) and each.is_heading(flow.body_size)
        }
        levels = {style: min(level, 6) for level, style in enumerate(sorted(styles, reverse=True), 1)}
        markup = []
        for block in flow.blocks:
            if isinstance(block, Table):
                markup.append(_table_markup(found[block]))
            elif is_code(block.lines):
                markup.append(f"<pre>{html.escape(code_text(block.lines))}</pre>")
            else:
                level = levels[_style(block)] if block.is_heading(flow.body_size) else None
                markup.append(_paragraph_markup(block, unwrap(block.text), level))
        joined = re.sub("</(ul|ol)><\\1>", "", "".join(markup))
        tables = [each for each in found.values() if "b" in each.kinds]
        return PdfDocument(text, joined, tables, self._reader.info, self._reader.language)


def parse(data: bytes, password: str | None = None, pages: Iterable[int] | None = None) -> PdfDocument:
    parser = Parser(data, password, pages)
    for number in parser.numbers:
        parser.read_page(number)
    return parser.document()


def _found(table: Table, unwrap: Unwrapper) -> FoundTable:
    rows = [[unwrap(cell) for cell in row.cells] for row in table.rows]
    return FoundTable(rows, table.kinds(), unwrap(table.title), list(dict.fromkeys(table.pages)))


def _style(heading: Paragraph) -> int:
    return round(heading.lines[0].size)


def _paragraph_markup(paragraph: Paragraph, text: str, level: int | None) -> str:
    text = html.escape(text, quote=False)
    if level:
        return f"<h{level}>{text}</h{level}>"
    if number := LIST_NUMBER.match(text):
        return f'<ol><li data-number="{number[1]}">{text[number.end() :]}</li></ol>'
    if paragraph.is_item:
        return f"<ul><li>{text[1:].strip()}</li></ul>"
    return f"<p>{text}</p>"


def _table_markup(table: FoundTable) -> str:
    """With the header in one row, since Markdown has no more."""
    depth = table.kinds.rfind("h") + 1
    titles = [row for row, kind in zip(table.rows[:depth], table.kinds, strict=False) if kind == "w"]
    head = [row for row, kind in zip(table.rows, table.kinds, strict=True) if kind == "h"]
    names = [" ".join(dict.fromkeys(filter(None, levels))) for levels in zip(*head, strict=True)]
    rows = ["".join(f"<th>{html.escape(name)}</th>" for name in names)] if names else []
    for cells, kind in zip(table.rows[depth:], table.kinds[depth:], strict=True):
        shown = [max(cells), *[""] * (len(cells) - 1)] if kind == "w" else cells
        rows.append("".join(f"<td>{html.escape(cell)}</td>" for cell in shown))
    above = "".join(f"<p>{html.escape(max(row))}</p>" for row in titles)
    return f"{above}<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
