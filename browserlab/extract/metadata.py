"""What a page states about itself: in JSON-LD, in meta tags, and in its byline."""

import contextlib
import html
import re
from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.extract.blocks import HEADINGS, MARKED_TAGS, letters_of, runs_of
from browserlab.extract.records import parse_json

_DATE_TAGS = (
    "article:published_time",
    "datepublished",
    "date",
    "dc.date",
    "dcterms.created",
    "citation_date",
    "pubdate",
)
_BESIDE_NAME = re.compile(
    r"sidebar|comment(?!ary|ator)|disqus|(?<![a-z])(repl(y|ies)|responses?|reviews?|discussion|related)(?![a-z])"
)
_COMMENTS_HEADING = re.compile(
    r"(?i)\W*(\d+ |one |(reader|user|customer)s?\W* )?(comments?|repl(y|ies)|responses?|reviews|thoughts on .*"
    r"|discussion|kommentare?|commentaires?|comentarios?|comentários?|commenti|reacties|комментарии|评论|コメント)[\W\d]*"
)
_COMMENT_TYPES = ("Comment", "UserComments", "Answer")
_BYLINES = ".//*[@itemprop='author' or @class='author' or @class='byline' or @rel='author']"


def metadata(facts: Json, body: HtmlElement) -> dict[str, Any]:
    tags = {name.lower(): content for name, content in reversed(facts["meta"]) if content}
    linked = list(_linked_data(facts["linked"]))
    things = [thing for each in linked for thing in _listed(each.get("@graph", each)) if isinstance(thing, dict)]
    by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
    things = [thing for thing in things if thing.get("@type") not in _COMMENT_TYPES]
    authors = [
        by_id.get(str(each.get("@id")), each).get("name") if isinstance(each, dict) else each
        for each in _listed(_first(things, "author"))
    ]
    own = _own(body, f"{_BYLINES} | .//time[@datetime]", facts["title"])
    bylines = [re.sub(r"(?i)^by\s+", "", words_of(each)) for each in own if each.tag != "time"]
    times = [each.get("datetime") for each in own if each.tag == "time"]
    names = [", ".join(html.unescape(name) for name in authors if isinstance(name, str)), tags.get("author"), *bylines]
    dates = [
        _first(things, "datePublished"),
        *map(tags.get, _DATE_TAGS),
        *times[:1],
    ]
    days = (re.match(r"\d{4}[-/]\d\d[-/]\d\d", str(each)) for each in dates)
    return {
        "author": next((name for name in names if name and len(name) < 200), None),
        "date": next((day[0].replace("/", "-") for day in days if day), None),
        "description": tags.get("description") or tags.get("og:description"),
        "language": facts["language"],
        "site": tags.get("og:site_name"),
        "canonical": facts["canonical"],
        "open_graph": {name[3:]: content for name, content in reversed(tags.items()) if name.startswith("og:")},
        "json_ld": linked,
    }


def _own(body: HtmlElement, path: str, title: str) -> list[HtmlElement]:
    """What matches in the article itself first, and nothing from the lists and comments beside it."""
    headlines = body.xpath(".//main//h1 | .//article//h1") or body.xpath(".//h1") or body.xpath("(.//p)[1]")
    opening = [each for each in body.iter("h1", "h2") if _is_echoed(words_of(each), title)] or headlines[:1]
    wrappers = {each for start in opening for each in start.iterancestors()}
    is_in_article = any(each.tag == "article" for each in wrappers)
    under_comments_heading = {
        each
        for heading in body.iter(*HEADINGS[1:])
        if _COMMENTS_HEADING.fullmatch(words_of(heading))
        for each in heading.itersiblings()
    }

    def is_beside(element: HtmlElement) -> bool:
        if element in wrappers:
            return False
        if element.tag in ("aside", "nav") or (element.tag == "article" and is_in_article):
            return True
        names = " ".join(
            element.get(name, "") for name in ("class", "id", "role", "itemprop", "itemtype", "aria-label")
        )
        return element in under_comments_heading or bool(_BESIDE_NAME.search(names.lower()))

    found = [each for each in body.xpath(path) if not any(map(is_beside, (each, *each.iterancestors())))]
    return sorted(found, key=lambda each: not each.xpath("ancestor::article | ancestor::main"))


def headline(facts: Json, meta: dict[str, Any], body: HtmlElement) -> str:
    """The heading that the page's title repeats; else its only first-level one; else that title."""
    title = str(meta["open_graph"].get("title") or facts["title"]).strip()
    first, second = ([words for each in body.iter(tag) if letters_of(words := words_of(each))] for tag in ("h1", "h2"))
    stated = letters_of(f"{title} {facts['title']}").casefold()
    echoed = [each for each in first + second if len(title) / 3 < len(each) and letters_of(each).casefold() in stated]
    if echoed:
        return max(echoed, key=len)
    return first[0] if len(first) == 1 or (first and not title) else title


def _is_echoed(heading: str, title: str) -> bool:
    return len(title) / 3 < len(heading) and letters_of(heading).casefold() in letters_of(title).casefold()


def words_of(element: HtmlElement) -> str:
    if next(element.iter(*MARKED_TAGS), None) is None:
        return " ".join(element.text_content().split())
    return " ".join(" ".join(run.text for run in runs_of(element)).split())


def _linked_data(scripts: list[str]) -> Iterator[Json]:
    for script in scripts:
        with contextlib.suppress(InvalidArgumentError, TooLargeError):
            yield from (each for each in _listed(parse_json(script, is_strict=False)) if isinstance(each, dict))


def _first(things: list[Json], key: str) -> Any:
    return next((thing[key] for thing in things if thing.get(key)), None)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
