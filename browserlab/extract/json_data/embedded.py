"""The JSON in a page's script blocks."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError, InvalidArgumentError, TooLargeError
from browserlab.extract.json_data.lists import Record, RecordList, record_lists
from browserlab.extract.json_data.serialized import values_in
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.frames import Frame
from browserlab.page.page import Page

# The types of schema.org that describe the site or the page, and not what is on it.
_ABOUT_THE_SITE = re.compile(r"(BreadcrumbList|WebSite|WebPage|SiteNavigationElement|ImageObject|WP\w+)\b")


@dataclass(eq=False)
class Embedded:
    """One script's JSON, or that of all the scripts which a selector matches."""

    selector: str
    frame: Frame
    document: Any = None
    is_linked_data: bool = False
    is_from_earlier_address: bool = False
    """The page has gone to another address since, without loading a document."""
    error: BrowserlabError | None = None
    """Why a script cannot be read."""

    @cached_property
    def lists(self) -> list[RecordList]:
        every = [each for each in record_lists(self.document) if each.columns]
        return [each for each in every if not (self.is_linked_data and _ABOUT_THE_SITE.match(each.key))]


async def embedded_json(page: Page, selector: str | None = None) -> list[Embedded]:
    """In the page and in its frames. Without a selector, that of every script whose type is JSON."""

    async def read(frame: Frame) -> list[Embedded]:
        reply = await frame.run("jsonScripts", selector)
        if reply is None:
            raise InvalidArgumentError(f"{selector!r} is not a CSS selector. Pass one such as '#__NEXT_DATA__'.")
        groups: dict[str, list[Json]] = {}
        for script in reply["scripts"]:
            groups.setdefault(script["selector"], []).append(script)
        return [_parsed(Embedded(name, frame, None, False, reply["hasMoved"]), each) for name, each in groups.items()]

    own = await read(page.frames.main)
    return own + [each for _, framed in await in_shown_frames(page, read) for each in framed]


def _parsed(embedded: Embedded, scripts: list[Json]) -> Embedded:
    documents = []
    for script in scripts:
        try:
            documents.append(values_in(script["text"]))
        except InvalidArgumentError as error:
            why = str(error).removeprefix("it ").rpartition(". ")[0]
            embedded.error = InvalidArgumentError(f"a script {why}. Read the page with tab.table or tab.scrape.")
        except TooLargeError as error:
            embedded.error = error
    embedded.is_linked_data = all("ld+json" in script["type"] for script in scripts)
    if embedded.is_linked_data:
        embedded.document = _by_type(documents)
    else:
        embedded.document = documents[0] if len(documents) == 1 else documents
    return embedded


def _by_type(documents: list[Any]) -> dict[str, list[Record]]:
    """The things that JSON-LD describes, under their types. An ItemList stands for its items."""
    things: dict[str, list[Record]] = {}
    seen: set[str] = set()
    for thing in _things(documents):
        kind = thing.get("@type") or "Thing"
        name = str(kind[0] if isinstance(kind, list) else kind).rpartition("/")[2]
        if (written := json.dumps(thing, sort_keys=True)) in seen:
            continue
        seen.add(written)
        if isinstance(items := thing.get("itemListElement"), list):
            earlier = sum(1 for each in things if each.partition(" ")[0] == name)
            things[f"{name} {earlier + 1}" if earlier else name] = items
        else:
            things.setdefault(name, []).append(thing)
    return things


def _things(value: Any) -> Iterator[Record]:
    if isinstance(value, list):
        for each in value:
            yield from _things(each)
    elif isinstance(value, dict) and "@graph" in value:
        yield from _things(value["@graph"])
    elif isinstance(value, dict) and value:
        yield {name: each for name, each in value.items() if name not in ("@context", "mainEntity")}
        yield from _things(value.get("mainEntity"))
