"""Turns a page's visible markup into an Article."""

import copy
import re

import html_to_markdown
import lxml.html
from lxml.html import HtmlElement

from browserlab.cdp.session import Json
from browserlab.extract.article import Article, Heading, Link
from browserlab.extract.blocks import HEADINGS, MARKED_TAGS, letters_of, marked_text, plain_text, runs_of
from browserlab.extract.main_content import keep_main_content
from browserlab.extract.metadata import headline, metadata, words_of

LONGEST_IMAGE_URL = 300

# Noncharacters stand in for what the converter would escape or count for itself.
_NUMBER_START, _NUMBER_END = "\ufdd0\ufdd1"
_STAND_INS = {"\\": "\ufdd2", "*": "\ufdd3", "<": "\ufdd4", "(": "\ufdd5"}
_NONCHARACTERS = re.compile("[\ufdd0-\ufdef]")
_HIDDEN = str.maketrans(_STAND_INS)
_RESTORED = str.maketrans({stand_in: sign for sign, stand_in in _STAND_INS.items()})
_LIST_NUMBER = re.compile(rf"(?:\d+[.)] )?{_NUMBER_START}(.*?){_NUMBER_END}(?:\s*\n +)? *")
# What begins a tag or a link's address, with any backslashes before it. A tag's name may be in the next element.
_MARKUP = re.compile(r"(?<!\\)\\*<(?=[A-Za-z/!?]|\Z)|(?<=\])\(")
_MARKUP_IN_FORMULA = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()")
_MARKDOWN = html_to_markdown.ConversionOptions(
    bullets="-",
    extract_metadata=False,
    compact_tables=True,
    escape_asterisks=True,
    sup_symbol="^",
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)


def compose(url: str, markup: str, facts: Json, *, main_only: bool) -> Article:
    markup = _NONCHARACTERS.sub("", markup)  # A page's own would be taken for stand-ins.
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
    markdown = _markdown(body)
    links = [Link(words_of(each), each.get("href", "")) for each in body.iter("a") if each.get("href")]
    outline = [Heading(int(str(each.tag)[1]), words_of(each)) for each in body.iter(*HEADINGS) if words_of(each)]
    return Article(url, title, markdown, plain_text(runs), meta, list(dict.fromkeys(links)), outline, dropped)


def _markdown(body: HtmlElement) -> str:
    body = copy.deepcopy(body)
    _keep_formulas(body)
    _keep_marks(body)
    _keep_headings_of_summaries(body)
    _keep_list_numbers(body)
    _escape_markup(body)
    markdown = html_to_markdown.convert(lxml.html.tostring(body, encoding="unicode"), _MARKDOWN).content or ""
    return _LIST_NUMBER.sub(r"\1. ", markdown).translate(_RESTORED).strip()


def _keep_formulas(body: HtmlElement) -> None:
    """A backslash would change a formula, but a space does not."""
    for formula in body.xpath(".//*[@data-formula][text()]"):
        formula.text = _MARKUP_IN_FORMULA.sub(r"\g<0> ", formula.text).translate(_HIDDEN)


def _keep_marks(body: HtmlElement) -> None:
    """Markdown has no subscripts, and no marks at all in code."""
    for element in reversed(list(body.iter(*MARKED_TAGS))):
        if element.xpath("ancestor::pre | ancestor::code") or (element.tag == "sub" and element.find(".//a") is None):
            element.text = marked_text(element.tag, element.text_content())
            element.tag = "span"
            del element[:]


def _keep_headings_of_summaries(body: HtmlElement) -> None:
    """The converter puts a summary in bold, where a heading's marks would be mere text."""
    for summary in body.iter("summary"):
        if next(summary.iter(*HEADINGS), None) is not None:
            summary.tag = "div"


def _keep_list_numbers(body: HtmlElement) -> None:
    """The converter counts upwards from `start`, and indents by the width of its own number."""
    for numbered in body.iter("ol"):
        width = max((len(item.get("data-number", "")) for item in numbered), default=1)
        numbered.set("start", "1".ljust(min(width, 9), "0"))
    for item in body.xpath(".//li[@data-number][not(ancestor::pre)]"):
        item.text = f"{_NUMBER_START}{item.get('data-number')}{_NUMBER_END}{item.text or ''}"


def _escape_markup(body: HtmlElement) -> None:
    """Text that Markdown would take for a tag or a link stays text. The converter's own option escapes every dash."""
    for text in body.xpath(".//text()[not(ancestor::pre or ancestor::code)]"):
        if _MARKUP.search(text):
            setattr(text.getparent(), "tail" if text.is_tail else "text", _MARKUP.sub(_escaped, text))


def _escaped(markup: re.Match[str]) -> str:
    """Hidden from the converter, some of whose versions would escape it a second time."""
    return "".join(f"\\{sign}" for sign in markup[0]).translate(_HIDDEN)


def _drop_long_images(body: HtmlElement) -> int:
    """Replace images whose address is too long with their descriptions, and count them."""
    long = [each for each in body.iter("img") if len(each.get("src", "")) > LONGEST_IMAGE_URL]
    for image in long:
        image.tag, image.text = "span", image.get("alt")
        image.attrib.clear()
    return len(long)
