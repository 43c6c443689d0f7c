"""Finds a page's tables, in any frame, and reads them as text."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import NoRowsError, TooLargeError
from browserlab.extract import positioned
from browserlab.extract.batches import Batch, DeclaredRows, RowMark
from browserlab.extract.counts import stated_counts
from browserlab.extract.layout import Cells, Grid, arrange
from browserlab.extract.scrollable import Scrollable
from browserlab.extract.sweep import Sweep, WholeGrid
from browserlab.extract.views import LOADING_WORDS, View
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import reveal_closed_shadows

# The only cell of a table may say more than a row's placeholder does, as in "Loading orders".
_LOADING = re.compile(rf"(?i)\W*({LOADING_WORDS}|processing).{{0,30}}")
_NOTHING = re.compile(r"(?i)\b(no|none|nothing|empty|keine?|aucune?|0)\b|无|没有|ありません")
# With a table this large, none is looked for in closed shadow roots or among plain boxes: that means reading the
# whole page.
_SURELY_MAIN = 200


@dataclass(frozen=True)
class Found:
    page: Page
    frame: Frame
    id: int
    weight: float
    is_aside: bool


@dataclass(frozen=True)
class TableOptions:
    header: int | None = None
    links: bool = False
    footer: bool = False
    sections: bool = False
    marks: bool = False
    limit: int | None = None
    is_endless: bool = False
    """Whether more rows may come at the end of what scrolls."""
    skip: Json | None = None
    """The rows that need not be read again."""


async def find_tables(page: Page, within: Node | None, *, every: bool = False) -> list[Found]:
    """In the order of the page, frame by frame."""
    top, scope = (within.frame, within.id) if within else (page.frames.main, None)

    async def listed(frame: Frame) -> list[Found]:
        request = {"within": scope if frame is top else None, "unmarked": False}
        tables = await frame.run("listTables", request)
        if every or not any(map(_is_surely_meant, tables)):
            await reveal_closed_shadows(frame)
            tables = await frame.run("listTables", request | {"unmarked": True})
        return [Found(page, frame, table["id"], table["weight"], table["isAside"]) for table in tables]

    own = await listed(top)
    return own + [table for _, tables in await in_shown_frames(page, listed, top, scope) for table in tables]


def _is_surely_meant(table: Json) -> bool:
    return bool(table["hasRows"] and (table["isNamed"] or (table["weight"] >= _SURELY_MAIN and not table["isAside"])))


async def read_main_table(tables: list[Found], options: TableOptions, columns: list[Hashable] | None) -> Batch:
    """The largest table or, on a later page, the one with the columns of the first. NotYet while there is none."""
    ranked = sorted((table for table in tables if not table.is_aside), key=lambda table: -table.weight)
    if tables and not ranked:
        words = "its main content has no table, as after a search with no hits. For one at the side, pass its selector."
        raise NotYet(NoRowsError(words))
    if not ranked:
        raise NotYet(NoRowsError("there is no table. For cards or lists, use tab.scrape(item, fields)."))
    main = await read_table(ranked[0], options)
    if columns and main.columns != columns:
        for table in ranked[1:10]:
            if (other := await read_table(table, options)).columns == columns:
                return other
    return main


async def read_table(table: Found, options: TableOptions) -> Batch:
    document, request = table.frame.document, {"id": table.id, "links": options.links, "marks": options.marks}
    reply = await table.frame.run("readTable", request | {"skip": options.skip})
    if reply is None:
        raise DocumentGone("the page keeps replacing the table. Wait for it to settle.", started=False)
    if limit := reply.get("slots", reply).get("columnLimit"):
        raise TooLargeError(f"the table passes the limit of {limit:,} columns. Read a part of it with tab.scrape.")
    if "slots" in reply:
        grid = _grid_of(reply["slots"])
        batch = _arranged(grid, options)
        header_rows = sum(map(grid.kinds.count, "hl")) + reply["slots"]["filters"]
        batch.skipped = reply["slots"]["skipped"]
        drawn_rows = len(grid.rows) + reply["slots"]["filters"] + batch.skipped
    else:
        batch, grid = await _read_by_position(table, reply, request, options)
        header_rows = reply["view"]["headerRows"]
        drawn_rows = len(grid.rows) - grid.kinds.count("h") + header_rows
    batch.language, batch.frame, batch.document = reply["language"], table.frame, document
    batch.element_id = table.id
    batch.stated, batch.is_later_page = stated_counts(reply["captions"]), reply["isLaterPage"]
    batch.has_next_control = reply["hasNextControl"]
    batch.other_entries = max(0, sum(map(grid.kinds.count, "bw")) - len(batch.rows))
    if reply["caption"]:
        batch.attrs["title"] = reply["caption"]
    if reply["busy"] or _is_placeholder(batch):
        batch.rows, batch.marks = [], []
    if reply["stated"]:
        batch.declared = DeclaredRows(reply["stated"], header_rows, drawn_rows)
    if reply["stated"] > drawn_rows and not options.marks and options.limit is None:
        stated = reply["stated"] - header_rows
        batch.warnings.append(
            f"The table says that it has {stated:,} rows, and shows {len(batch.rows):,}. Pass next=True."
        )
    return batch


def _arranged(grid: Grid, options: TableOptions) -> Batch:
    return arrange(grid, header=options.header, footer=options.footer, sections=options.sections)


async def _read_by_position(table: Found, reply: Json, request: Json, options: TableOptions) -> tuple[Batch, Grid]:
    view, lacks = View.parse(reply["view"]), reply["lacks"]
    is_swept = (lacks["rows"] or lacks["columns"]) and not reply["busy"]
    if is_swept:
        scrollable = Scrollable(table.page, table.frame, "readTableView", request)
        whole = await Sweep(scrollable, lacks["rows"], lacks["columns"], options.limit, options.is_endless).run()
    else:
        whole = WholeGrid.of(view, view.body, view.above, view.below)
    positioned.compare_with_headings(whole)
    scrolls = view.down is not None and (view.down.kind in ("own", "bar") or lacks["rows"])
    origin = None if is_swept and lacks["rows"] else reply["origin"]
    grid = positioned.grid_of(whole, scrolls=scrolls, links=options.links, origin=origin)
    batch = _arranged(grid, options)
    batch.checks, batch.mismatch, batch.was_swept = whole.checks, whole.mismatch, is_swept and lacks["rows"]
    if is_swept and (holes := positioned.count_rows_with_holes(whole)):
        batch.warnings.append(
            f"In {holes:,} of the rows the grid left cells undrawn, which are NA. "
            "If it is slow, pass a longer timeout=."
        )
    return batch, grid


def _grid_of(reply: Json) -> Grid:
    """Rows are tuples, which the garbage collector soon stops tracking. Many lists would slow it down."""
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
    marks = [RowMark(*each) for each in reply["marks"] or []]
    return Grid(rows, "".join(kinds), reply["bold"], links, marks, reply["rowHeading"])


def says_it_is_empty(batch: Batch) -> bool:
    """Whether a table without rows has words in their place, such as "No orders"."""
    notes = batch.attrs.get("notes", [])
    return any(map(_NOTHING.search, notes))


def _is_placeholder(batch: Batch) -> bool:
    words = [cell for row in batch.rows[:2] for cell in row if cell]
    return len(batch.rows) == len(words) == 1 and bool(_LOADING.fullmatch(words[0]))
