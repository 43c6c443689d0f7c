"""Cuts a page down to its main content.

trafilatura says which prose belongs to it, but its own output loses code, lists and tables. So its result is mapped
back onto the page, the structure among that prose is kept, and the rest is cut from the page's own markup.
"""

import collections
import copy
import re

import trafilatura
from lxml.html import HtmlElement

from browserlab.extract.blocks import HEADINGS, Run, letters_of, runs_of

# A run of fewer letters may match the extracted text by chance.
_LONG_RUN = 40
_CORE_SHARE = 0.8
_STRUCTURE = ("pre", "table", "ul", "ol", "dl", "blockquote")
_CALLOUT = re.compile(r"\b(note|footnotes?|admonition|callout|caution|warning|tip|danger|important)\b")
_BOILERPLATE = re.compile(
    r"(?:^|[\s_-])(share|sharing|social|related|recommended|promo|newsletter|subscribe|signup|advert\w*|ads?|sponsor\w*"
    r"|comments?|breadcrumbs?|tags|byline|author|meta|cookie|consent|sidebar|pagination|toolbar|navigation|toc"
    r"|caption|credit)(?:$|[\s_-])"
)
# Beside such a word, these name a part of the layout. Any other word makes it a topic, as in "cookie-dough".
_LAYOUT_WORDS = re.compile(
    r"about|area|articles?|banner|bar|bio|block|body|bottom|box|buttons?|card|container|content|cta|details|entry|footer"
    r"|form|header|icons?|image|info|inline|inner|items?|links?|list|main|media|module|more|news|notice|page|panel|photo"
    r"|posts?|section|slot|stor(y|ies)|text|thread|title|tools|top|unit|widget|wrap|wrapper|[a-z]{0,2}"
)
_CELLS = ("tr", "td", "th", "dt", "dd")


def keep_main_content(body: HtmlElement) -> list[Run]:
    """Edits the tree, and returns the runs that are left of it."""
    runs = runs_of(body)
    for section in _misnamed_sections(runs):
        section.attrib.pop("class", None)
        section.attrib.pop("id", None)
    found = trafilatura.extract(_as_document(body), include_comments=False, favor_precision=True) or ""
    whole, lines = letters_of(found), {letters_of(line) for line in re.split(r"[\n|]", found)}
    prose = [run for run in runs if len(run.letters) >= _LONG_RUN and not run.is_links]
    anchors = _with_similar_prose([run for run in prose if _is_mostly_in(run.letters, whole)], prose)
    core = _core(body, anchors)
    inside = [run for run in runs if core in run.lineage]
    sure, weight = set(anchors), _weights(anchors)
    places = [at for at, run in enumerate(inside) if run in sure or (sure and run.block.tag == "pre")]
    span = range(places[0], places[-1] + 1) if places else range(len(inside))
    # A section starts at its heading, even if its first paragraphs are too short to count as prose.
    headed = [at for at in range(max(0, span.start - 3), span.start) if inside[at].block.tag in HEADINGS[1:]]
    if headed and any(inside[at].block.tag == inside[headed[-1]].block.tag for at in span):
        span = range(headed[-1], span.stop)

    def is_boilerplate(element: HtmlElement) -> bool:
        return _looks_like_boilerplate(element) and weight[element] <= weight[core] / 3

    def belongs(at: int, run: Run) -> bool:
        around = run.lineage[: run.lineage.index(core)]
        if any(map(is_boilerplate, around)):
            return False
        structure = {each.tag for each in around}.intersection(_STRUCTURE)
        if not places or run in sure or structure & {"pre", "table"} or any(each.tag == "aside" for each in around):
            return True
        if any(map(_is_foldable, around)) or _has_formula(run):
            return True
        if run.block.tag in HEADINGS[1:] and (not run.is_links or _links_to_anchor(run.block)):
            return at >= span.start - 1
        if run.is_links:
            return at in span and (bool(structure) or (run.block.tag in HEADINGS and run.letters in lines))
        if structure or (run.block is core and len(run.letters) >= _LONG_RUN):
            return at >= span.start or not structure or run.letters in lines
        return (at in span and run.block.tag == "p") or (run.letters in lines and at >= span.start - 1)

    kept = [run for at, run in enumerate(inside) if belongs(at, run)]
    while len(kept) > 1 and kept[-1].block.tag in HEADINGS:
        kept.pop()
    _cut(body, runs, kept, core)
    return kept


def _links_to_anchor(heading: HtmlElement) -> bool:
    """Manuals link a heading to itself or to their table of contents. A teaser's heading leads to another page."""
    return any("#" in link.get("href", "") for link in (*heading.iter("a"), *heading.iterancestors("a")))


def _is_foldable(element: HtmlElement) -> bool:
    """A `details` element, or the panel of a tab or an accordion."""
    return element.get("data-foldable") is not None


def _has_formula(run: Run) -> bool:
    return any(element.get("data-formula") is not None for element, _ in run.places)


def _misnamed_sections(runs: list[Run]) -> list[HtmlElement]:
    """Parts of the running text whose class or id would have them cut, here or by trafilatura."""
    contents: dict[HtmlElement, list[Run]] = collections.defaultdict(list)
    for run in runs:
        for element in run.lineage:
            contents[element].append(run)

    def is_text(element: HtmlElement) -> bool:
        own = contents.get(element, [])
        has_substance = any(len(run.letters) >= _LONG_RUN or run.block.tag in ("td", "li", "pre") for run in own)
        return has_substance and sum(run.linked for run in own) * 4 < sum(len(run.letters) for run in own)

    def heading_of(element: HtmlElement) -> object:
        tag = contents[element][0].block.tag
        return tag if tag in HEADINGS[1:] else None

    def is_section(element: HtmlElement) -> bool:
        if element.xpath(".//button | .//time") or any(run.is_links for run in contents[element]):
            return False
        before = next(filter(is_text, element.itersiblings(preceding=True)), None)
        after = next(filter(is_text, element.itersiblings()), None)
        neighbours = [each for each in (before, after) if each is not None]
        is_in_flow = len(neighbours) == 2 and not any(map(_looks_like_boilerplate, neighbours))
        heading = heading_of(element)
        if not _names_only_layout(element):
            if heading:
                return is_in_flow or (bool(neighbours) and bool(element.xpath("ancestor::article | ancestor::main")))
            return is_in_flow and _looks_like_boilerplate(element) and element.find(".//img") is None
        is_one_of_several = any((each.tag, heading_of(each)) == (element.tag, heading) for each in neighbours)
        return bool(heading) and is_in_flow and (element.tag == "section" or is_one_of_several)

    named = [each for each in contents if each.tag in ("section", "div", "p", *_STRUCTURE) and _names_of(each)]
    return [each for each in named if is_text(each) and is_section(each)]


def _names_of(element: HtmlElement) -> list[str]:
    return f"{element.get('class', '')} {element.get('id', '')}".lower().split()


def _names_only_layout(element: HtmlElement) -> bool:
    """Whether one of its names is like "share-bar" or "comments", which leave no doubt."""
    return any(
        "caption" in name
        or all(_BOILERPLATE.search(word) or _LAYOUT_WORDS.fullmatch(word) for word in re.split(r"[^a-z]+", name))
        for name in _names_of(element)
        if _BOILERPLATE.search(name)
    )


def _as_document(body: HtmlElement) -> HtmlElement:
    document = body.makeelement("html")
    document.append(copy.deepcopy(body))
    return document


def _is_mostly_in(letters: str, whole: str) -> bool:
    pieces = [letters[at : at + _LONG_RUN] for at in range(0, len(letters) - _LONG_RUN + 1, _LONG_RUN)][:4]
    return sum(piece in whole for piece in pieces) * 2 >= len(pieces)


def _with_similar_prose(anchors: list[Run], prose: list[Run]) -> list[Run]:
    """Adds the prose in the same wrappers. Of an article that advertisements cut into parts, often one is found."""

    def setting(run: Run) -> tuple[object, ...]:
        return len(run.lineage), *((each.tag, each.get("class")) for each in run.lineage[:4])

    settings = collections.Counter(
        setting(run) for run in anchors if any(each.get("class") for each in run.lineage[:2])
    )
    found = set(anchors)
    return [run for run in prose if run in found or (run.block.tag == "p" and settings[setting(run)] >= 3)]


def _weights(runs: list[Run]) -> collections.Counter[HtmlElement]:
    weight: collections.Counter[HtmlElement] = collections.Counter()
    for run in runs:
        weight.update(dict.fromkeys(run.lineage, len(run.letters)))
    return weight


def _core(body: HtmlElement, anchors: list[Run]) -> HtmlElement:
    """The smallest container that holds nearly all of the prose, and is not just one of its sections."""
    weight, core = _weights(anchors), body
    if not anchors:
        return next(iter(body.xpath(".//main | .//*[@role='main']")), body)
    while heavy := [each for each in core if weight[each] > _CORE_SHARE * weight[body]]:
        [child] = heavy
        alike = [each for each in core if (each.tag, each.get("class")) == (child.tag, child.get("class"))]
        is_section = len(alike) > 1 and (child.tag == "section" or sum(bool(weight[each]) for each in alike) > 1)
        if is_section or child.tag in ("p", *_STRUCTURE) or any(each.tag in ("h2", "h3", "pre") for each in core):
            break
        if any(_holds_foldable_content(each) for each in core if each is not child):
            break
        core = child
    return core


def _holds_foldable_content(element: HtmlElement) -> bool:
    foldable = element.xpath("descendant-or-self::*[@data-foldable][ancestor::article or ancestor::main]")
    return any(not any(map(_looks_like_boilerplate, (each, *each.iterancestors()))) for each in foldable)


def _looks_like_boilerplate(element: HtmlElement) -> bool:
    if element.tag in _CELLS and not element.xpath(".//div | .//table | .//ul"):
        return False  # Its class names its column, unless the table lays out the page.
    if _CALLOUT.search(f"{element.get('class', '')} {element.get('role', '')} {element.get('aria-label', '')}".lower()):
        return False
    if element.tag in ("nav", "aside", "footer", "figcaption", "dialog"):
        return True
    return bool(_BOILERPLATE.search(f"{element.get('class', '')} {element.get('role', '')}".lower()))


def _cut(body: HtmlElement, runs: list[Run], kept: list[Run], core: HtmlElement) -> None:
    """Pictures among what is kept stay too, with their captions."""
    holders = {each for run in kept for each in run.lineage}
    holders.update(each for run in kept for element, _ in run.places for each in (element, *element.iterancestors()))
    figures = {each for each in core.iter("figure") if each.getparent() in holders and each.find(".//img") is not None}
    for run in set(runs).difference(kept):
        if figures.isdisjoint(run.lineage):
            run.erase()

    def prune(parent: HtmlElement, in_core: bool) -> None:
        for child in list(parent):
            pictured = next(child.iter("img"), None) is not None and not _looks_like_boilerplate(child)
            if child in holders or child.tag in ("tr", "td", "th", "thead", "tbody"):
                prune(child, in_core or child is core)
            elif not (
                in_core and (child.tag in ("br", "hr") or (pictured and (child in figures or child in wordless)))
            ):
                child.drop_tree()

    wordless = set(core.iter()).difference(each for run in runs for each in run.lineage)
    prune(body, body is core)
