"""Finds a page's tables, in any frame, and reads them as text."""

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import TooLargeError
from browserlab.extract.batches import Batch
from browserlab.extract.layout import Cells, Grid, arrange
from browserlab.interact.discovery import reveal_closed_shadows
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.frames import Frame
from browserlab.page.page import Page

MAX_SWEPT_ROWS = 200_000
_LOADING = re.compile(
    r"(?i)\W*(loading|please wait|fetching|processing|lädt|wird geladen"
    r"|chargement|cargando|加载中|正在加载|読み込み中).{0,30}"
)
_NOTHING = re.compile(r"(?i)\b(no|none|nothing|empty|keine?|aucune?|0)\b|无|没有|ありません")
# With a table this large in the open, none is looked for in closed shadow roots: that means reading the whole page.
_SURELY_MAIN = 200


@dataclass(frozen=True)
class Found:
    frame: Frame
    id: int
    weight: float


@dataclass(frozen=True)
class TableOptions:
    header: int | None = None
    links: bool = False
    footer: bool = False
    sections: bool = False
    marks: bool = False
    limit: int | None = None


async def find_tables(page: Page, within: Node | None, *, every: bool = False) -> list[Found]:
    """In the order of the page, frame by frame."""
    top, scope = (within.frame, within.id) if within else (page.frames.main, None)

    async def listed(frame: Frame) -> list[Found]:
        request = {"within": scope if frame is top else None}
        tables = await frame.run("listTables", request)
        if every or not any(table["weight"] >= _SURELY_MAIN or table["id"] == scope for table in tables):
            await reveal_closed_shadows(frame)
            tables = await frame.run("listTables", request)
        return [Found(frame, table["id"], table["weight"]) for table in tables]

    own = await listed(top)
    return own + [table for _, tables in await in_shown_frames(page, listed, top, scope) for table in tables]


async def read_main_table(tables: list[Found], options: TableOptions, columns: list[Hashable] | None) -> Batch:
    """The weightiest table or, on a later page, the one with the columns of the first."""
    ranked = sorted(tables, key=lambda table: -table.weight)
    main = await read_table(ranked[0], options)
    for table in ranked[1:10] if columns and main.columns != columns else ():
        if (other := await read_table(table, options)).columns == columns:
            return other
    return main


async def read_table(table: Found, options: TableOptions) -> Batch:
    document, request = table.frame.document, {"id": table.id, "links": options.links, "marks": options.marks}
    reply = await _run(table, "readTable", request)
    swept = reply["virtual"]
    if swept:
        reply = await _sweep(table, request, options.limit)
    grid = _grid_of(reply)
    batch = arrange(grid, header=options.header, footer=options.footer, sections=options.sections)
    batch.language, batch.frame, batch.document = reply["language"], table.frame, document
    if reply["caption"]:
        batch.attrs["title"] = reply["caption"]
    if reply["busy"] or _is_placeholder(batch):
        batch.rows, batch.marks = [], []
    if swept:  # Its elements are recycled, so they say nothing of its rows.
        batch.marks = [(-1, mark[1]) for mark in batch.marks]
    if reply["stated"] > len(grid.rows) and not options.marks and options.limit is None:
        stated = reply["stated"] - sum(map(grid.kinds.count, "hl"))
        batch.warnings.append(
            f"The table says that it has {stated:,} rows, and shows {len(batch.rows):,}. Pass next= or scroll=True."
        )
    if reply["holed"]:
        batch.warnings.append(
            f"In {reply['holed']:,} of the rows the grid left cells undrawn, which are NA. "
            "If it is slow, pass a longer timeout=."
        )
    return batch


def _grid_of(reply: Json) -> Grid:
    """Rows are tuples: the collector soon stops looking at those, and would go over and over many lists."""
    more, columns = dict(reply["more"]), reply["columns"]
    rows: list[Cells] = []
    links: list[Cells] = []
    kinds = []
    for at, (cells, kind) in enumerate(zip(reply["rows"], reply["kinds"], strict=True)):
        following = [tuple(line.split("\t")) for line in more[at].split("\n")] if at in more else []
        if following and columns != list(range(len(following[0]))):
            following = [tuple(row[each] if each < len(row) else "" for each in columns) for row in following]
        rows += tuple(cells), *following
        kinds.append(kind + "b" * len(following))
        if reply["links"]:
            links += reply["links"][at], *[("",) * len(columns)] * len(following)
    return Grid(rows, "".join(kinds), reply["bold"], links, reply["marks"])


def says_it_is_empty(batch: Batch) -> bool:
    """Whether a table without rows has words in their place, such as "No orders"."""
    notes = batch.attrs.get("notes", [])
    return any(map(_NOTHING.search, notes))


def _is_placeholder(batch: Batch) -> bool:
    words = [cell for row in batch.rows[:2] for cell in row if cell]
    return len(batch.rows) == len(words) == 1 and bool(_LOADING.fullmatch(words[0]))


async def _sweep(table: Found, request: Json, limit: int | None) -> Json:
    time_limit, start = deadline.current(), True
    while True:
        time_limit.next_step()
        patience = 1000 * min(3, time_limit.step_remaining / 2)
        reply = await _run(table, "sweepTable", request | {"start": start, "limit": limit, "patience": patience})
        if "expected" not in reply:
            return reply
        if min(reply["expected"], limit or math.inf) > MAX_SWEPT_ROWS:
            raise TooLargeError(
                f"the grid passes the limit of {MAX_SWEPT_ROWS:,} rows. Pass limit=, or fetch its data."
            )
        start = False


async def _run(table: Found, script: str, request: Json) -> Json:
    reply: Json | None = await table.frame.run(script, request)
    if reply is None:
        raise DocumentGone("the page keeps replacing the table. Wait for it to settle.", started=False)
    if limit := reply.get("columnLimit"):
        raise TooLargeError(f"the table passes the limit of {limit:,} columns. Read a part of it with tab.scrape.")
    return reply
