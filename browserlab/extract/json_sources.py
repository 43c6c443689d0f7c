"""The lists of records in a page's JSON that a person may want, without its settings, menus and reports."""

import re
from collections.abc import Iterable, Iterator, Sequence

from browserlab.extract.candidates import Candidate, Reading
from browserlab.extract.json_data.answers import Answer, AnswerLog
from browserlab.extract.json_data.embedded import Embedded, embedded_json
from browserlab.extract.json_data.joining import in_order, join
from browserlab.extract.json_data.lists import RecordList
from browserlab.extract.json_data.masking import preview_of
from browserlab.extract.json_data.reading import by_endpoint, main_list
from browserlab.extract.json_data.relevance import Rating, Relevance
from browserlab.extract.json_data.series import Series
from browserlab.guard.secret_text import redact_url
from browserlab.interact.refs import Refs
from browserlab.page.network import Exchange
from browserlab.page.page import Page

_MOST_OF_A_DOCUMENT = 5
_RECENT_ANSWERS = 30
_PREVIEWED = 1000
_LARGEST_BYTES = 20 << 20
# A part of a path that may be a session's key or a signature.
_TOKEN = re.compile(r"(?<=/)(?=[^/]*\d)[\w.=~%+-]{20,}(?=/|$)")

Rated = tuple[Rating, Candidate]


async def find_responses(page: Page, refs: Refs) -> list[Candidate]:
    """One for each list in the answers of each endpoint or GraphQL operation, best first."""

    def is_wanted(exchange: Exchange) -> bool:
        return exchange.size < _LARGEST_BYTES and exchange.method in ("GET", "POST")

    answers = [each for each in await AnswerLog(page).read_new(is_wanted) if each.lists]
    if not answers:
        return []
    relevance = await Relevance.of(page)
    endpoints = by_endpoint(answers)
    return _best_first(each for group in endpoints for each in _of_endpoint(group, endpoints, relevance))


async def find_embedded(page: Page, refs: Refs) -> list[Candidate]:
    """One for each list in the page's JSON scripts, best first."""
    scripts = [each for each in await embedded_json(page) if each.lists]
    if not scripts:
        return []
    relevance = await Relevance.of(page)
    return _best_first(each for script in scripts for each in _of_script(script, relevance))


def _best_first(rated: Iterable[Rated]) -> list[Candidate]:
    return [candidate for _, candidate in sorted(rated, key=lambda pair: pair[0], reverse=True)]


def _of_endpoint(answers: list[Answer], endpoints: list[list[Answer]], relevance: Relevance) -> Iterator[Rated]:
    lists = [each for answer in answers[-_RECENT_ANSWERS:] for each in answer.lists]
    for rating, found in relevance.rated(lists, answers[-1].exchange.url)[:_MOST_OF_A_DOCUMENT]:
        series = Series(answers, found, found.key, relevance.text)
        parts = in_order(series.parts)
        records = join(parts, None)
        if not records:
            continue
        address = _address_of(answers, [group[-1] for group in endpoints if group is not answers])
        default = main_list(answers, None, relevance.text)
        is_plain = default is not None and default.key == found.key == ""
        reading = Reading("responses", (address,), {} if is_plain else {"key": found.key})
        name = _name(address, found, is_alone=len({each.key for each in lists if each.parent is None}) == 1)
        rows = preview_of(records[:_PREVIEWED])
        has_more = parts[-1].claims.suggests_more_than(len(records))
        yield rating, Candidate("response", name, reading, rows, is_aside=not rating.is_shown, server_has_more=has_more)


def _address_of(answers: Sequence[Answer], others: Sequence[Answer]) -> str:
    """A pattern for all of an endpoint's pages that has no secret in it."""
    latest = answers[-1]
    path = re.sub(r"(?i)/pages?[/_-]?\d+.*", "", latest.path) or "/"
    if len({each.parameters["/"] for each in answers}) > 1:
        path = re.sub(r"(?<=/)\d+(?=$|[/.])", "*", path)
    path = _TOKEN.sub("*", path if redact_url(path) == path else redact_url(path).partition("[")[0])
    if any(each.path == latest.path and each.parameters["/"] != latest.parameters["/"] for each in others):
        path = latest.parameters["/"].partition("/")[0].rpartition("@")[2] + path
    if latest.operation:
        return f"{path}#{latest.operation}"
    return f"{path.removesuffix('*')}*" if "*" in path else path


def _of_script(script: Embedded, relevance: Relevance) -> Iterator[Rated]:
    for rating, found in relevance.rated(script.lists, "")[:_MOST_OF_A_DOCUMENT]:
        reading = Reading("embedded", (script.selector,), {"key": found.key})
        name = _name("JSON-LD" if script.is_linked_data else script.selector, found, is_alone=False)
        rows = preview_of(found.records[:_PREVIEWED])
        yield rating, Candidate("embedded", name, reading, rows, is_aside=not rating.is_shown)


def _name(source: str, found: RecordList, *, is_alone: bool) -> str:
    return source if is_alone or not found.key else f"{source}: {found.key}"
