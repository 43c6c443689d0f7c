"""From a page's shown markup to an Article."""

import copy
import re

import html_to_markdown
import lxml.html
from lxml.html import HtmlElement

from browserlab.cdp.session import Json
from browserlab.extract.article import Article, Heading, Link
from browserlab.extract.blocks import HEADINGS, letters_of, plain_text, runs_of
from browserlab.extract.main_content import keep_main_content
from browserlab.extract.metadata import headline, metadata, words_of

LONGEST_IMAGE_URL = 300

_BACKSLASH = "\ufdd0"  # It stands in for one, which the converter would escape.
_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()")
_MARKDOWN = html_to_markdown.ConversionOptions(
    bullets="-",
    extract_metadata=False,
    compact_tables=True,
    escape_asterisks=True,
    sup_symbol="^",
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)


def compose(url: str, markup: str, facts: Json, *, main_only: bool) -> Article:
    body = lxml.html.document_fromstring(f"<body>{markup}", lxml.html.HTMLParser(huge_tree=True))[-1]
    meta = metadata(facts, body)
    title = headline(facts, meta, body)
    runs = keep_main_content(body) if main_only else runs_of(body)
    if main_only:
        is_headed = any(run.block.tag in HEADINGS and run.letters == letters_of(title) for run in runs)
        runs = [run for run in runs if run.letters != letters_of(title)] or runs
        if title and not is_headed:
            body.insert(0, heading := body.makeelement("h1"))
            heading.text, heading.tail, body.text = "".join(filter(str.isprintable, title)), body.text, None
    dropped = _drop_long_images(body)
    markdown = html_to_markdown.convert(_escaped(body), _MARKDOWN).content or ""
    markdown = markdown.replace(_BACKSLASH, "\\").strip()
    links = [Link(words_of(each), each.get("href", "")) for each in body.iter("a") if each.get("href")]
    outline = [Heading(int(str(each.tag)[1]), words_of(each)) for each in body.iter(*HEADINGS) if words_of(each)]
    return Article(url, title, markdown, plain_text(runs), meta, list(dict.fromkeys(links)), outline, dropped)


def _escaped(body: HtmlElement) -> str:
    """Text that Markdown would take for a tag or a link stays text. The converter's own option escapes every dash."""
    body = copy.deepcopy(body)
    for text in body.xpath(".//text()[not(ancestor::pre or ancestor::code)]"):
        if _MARKUP.search(text):
            setattr(text.getparent(), "tail" if text.is_tail else "text", _MARKUP.sub(rf"{_BACKSLASH}\g<0>", text))
    return lxml.html.tostring(body, encoding="unicode")


def _drop_long_images(body: HtmlElement) -> int:
    """Their descriptions stay."""
    long = [each for each in body.iter("img") if len(each.get("src", "")) > LONGEST_IMAGE_URL]
    for image in long:
        image.tag, image.text = "span", image.get("alt")
        image.attrib.clear()
    return len(long)
