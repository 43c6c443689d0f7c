"""Everything on a page that can be a DataFrame, best first."""

import dataclasses
import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from browserlab.errors import TooLargeError
from browserlab.extract import next_controls
from browserlab.extract.batches import Batch
from browserlab.extract.candidates import Candidate, Reading
from browserlab.extract.charts import find_charts
from browserlab.extract.lists import find_lists, with_open_fields
from browserlab.extract.tables import Found, TableOptions, find_tables, read_table
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.locate import node_of
from browserlab.interact.refs import Refs
from browserlab.interact.robust_targets import robust_target
from browserlab.page.frames import Frame
from browserlab.page.page import Page

MAX_OF_A_KIND = 50
PREVIEW_ROWS = 5

# A table is data by its nature, and repeated boxes of the same size less surely so.
_WEIGHTS = {"table": 3, "chart": 2, "list": 1}


async def find_sources(page: Page, refs: Refs) -> list[Candidate]:
    """What the page shows comes first, by its size, then its JSON and its files, and last what stands aside."""
    from browserlab.extract.json_sources import find_embedded, find_responses  # The JSON readers are slow to load.

    drawn = [*await _tables(page), *await find_lists(page, refs), *await find_charts(page, refs)]
    drawn = await _by_size(drawn)
    for each in drawn:
        await _name_target(page, refs, each, drawn)
        if each.kind != "chart" and each.rows and each.rows.rows:
            each.is_paged = await next_controls.may_have_more(page, refs, each.frame, each.element_id)
        if each.kind == "list" and each.is_paged:
            each.reading = with_open_fields(each.reading)
    responses = await find_responses(page, refs)
    for each in responses:
        await _mark_endless(each, drawn)
        each.is_paged = await _is_response_paged(page, refs, each, drawn)
    everything = [*drawn, *responses, *await find_embedded(page, refs), *await _files(page)]
    return sorted(everything, key=lambda each: (each.problem is not None, each.is_aside))


async def _tables(page: Page) -> list[Candidate]:
    found = sorted(await find_tables(page, None, every=True), key=lambda table: -table.weight)
    return [await _table(each) for each in found[:MAX_OF_A_KIND]]


async def _table(found: Found) -> Candidate:
    table = Candidate("table", "", Reading("table"), frame=found.frame, element_id=found.id, is_aside=found.is_aside)
    try:
        table.rows = await read_table(found, TableOptions(limit=PREVIEW_ROWS))
    except TooLargeError as error:
        table.problem = str(error)
    else:
        table.name = table.rows.attrs.get("title", "")
    return table


async def _by_size(drawn: list[Candidate]) -> list[Candidate]:
    """It also gives a source without a name that of the heading above it."""
    weights: list[float] = []
    for each in drawn:
        seen = each.frame and await each.frame.run("describeSource", each.element_id)
        has_rows = bool(each.rows and each.rows.rows)
        weights.append(seen["area"] * _WEIGHTS[each.kind] if seen and has_rows else 0)
        each.name = each.name or (seen and seen["heading"]) or each.kind.capitalize()
    return [each for _, each in sorted(zip(weights, drawn, strict=True), key=lambda pair: -pair[0])]


async def _name_target(page: Page, refs: Refs, source: Candidate, drawn: list[Candidate]) -> None:
    """The only table or chart of a page needs no target."""
    is_alone = [each.kind for each in drawn].count(source.kind) == 1
    if source.kind == "list" or (is_alone and not source.is_aside) or not (source.frame and source.element_id):
        return
    if node := await node_of(refs, source.frame, source.element_id):
        source.reading = dataclasses.replace(source.reading, arguments=(await robust_target(page, refs, node),))


async def _mark_endless(response: Candidate, drawn: list[Candidate]) -> None:
    """A bundled script leaves no sign of endless scroll in the markup, but the server's answer does."""
    if not response.server_has_more:
        return
    for each in _showing(response, drawn):
        if each.kind != "chart" and each.frame and not each.is_paged:
            each.is_paged = await each.frame.run("fillsScroller", each.element_id)


def _showing(response: Candidate, drawn: list[Candidate]) -> list[Candidate]:
    values = _first_values(response.rows)
    return [each for each in drawn if len(values & _first_values(each.rows)) > 1]


async def _is_response_paged(page: Page, refs: Refs, response: Candidate, drawn: list[Candidate]) -> bool:
    """As the table or list that shows its values is. If none does, as the page is."""
    if showing := _showing(response, drawn):
        return any(each.is_paged or (each.rows and each.rows.was_swept) for each in showing)
    return not response.is_aside and await next_controls.find_pager(page, refs) is not None


def _first_values(batch: Batch | None) -> set[str]:
    rows = batch.rows[:50] if batch else []
    return {cell.casefold() for row in rows for cell in row if isinstance(cell, str) and len(cell) > 2}


async def _files(page: Page) -> list[Candidate]:
    async def links_in(frame: Frame) -> list[Candidate]:
        return [
            Candidate(
                "file",
                _file_name(link["words"], link["url"]),
                Reading("fetch", (link["url"],)),
                frame=frame,
                element_id=link["id"],
                is_aside=link["isAside"],
            )
            for link in await frame.run("linkedFiles", MAX_OF_A_KIND)
        ]

    files = await links_in(page.frames.main)
    files += [each for _, framed in await in_shown_frames(page, links_in) for each in framed]
    # A PDF in a menu or a footer is the site's terms or its brochure.
    return [each for each in files if not (each.is_aside and re.search(r"(?i)\.pdf\b", each.name))]


def _file_name(words: str, url: str) -> str:
    name = PurePosixPath(unquote(urlsplit(url).path)).name if url.startswith("http") else ""
    if "." not in name or name in words:
        return words or name or "File"
    return f"{words} ({name})" if words else name
