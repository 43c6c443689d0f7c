"""A page's lists and their fields, found with no selector."""

import contextlib
import dataclasses
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import NoRowsError
from browserlab.extract.batches import Batch, CollectedRows
from browserlab.extract.candidates import Candidate, Reading
from browserlab.extract.scraping import Field, Recipe, Spec, read_items
from browserlab.extract.tables import find_tables
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.locate import locate_all
from browserlab.interact.refs import Refs
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import reveal_closed_shadows

if TYPE_CHECKING:
    import pandas as pd

_MOST_LISTS = 8
# A list that weighs less than this share of the page's table is not its main content.
_SHARE_OF_TABLE = 0.4
# `scrape` looks in frames only for an item that matches nothing in the page around them.
_ONLY_IN_FRAMES = ":not(:root:has(iframe) *)"
# These are data even if every item has the same.
_ALWAYS_DATA = re.compile(r"(old_)?price|date|rating|title|name")


@dataclass
class InferredList:
    """A list as a page script describes it. Its fields are read under their numbers, and named when all rows are in."""

    frame: Frame
    described: Json

    @property
    def item(self) -> str:
        return str(self.described["item"])

    @property
    def fields(self) -> dict[Hashable, Field]:
        numbered = enumerate(self.described["fields"])
        return {at: Field(each["selectors"][0], each["attribute"], each["many"]) for at, each in numbered}

    async def revise(self, page: Page, earlier: Iterable[Batch]) -> None:
        """Fit the fields to the items that have come since, and the earlier readings to the fields."""
        before = self.fields

        async def revise_in(frame: Frame) -> None:
            await reveal_closed_shadows(frame)
            self.described |= await frame.run("reviseList", self.described) or {}

        if self.frame.parent:
            await in_shown_frames(page, revise_in)
        else:
            await revise_in(page.frames.main)
        fields = self.fields
        if [each.many for each in before.values()] == [each.many for each in fields.values()]:
            return
        for batch in earlier:
            padded = [[*row, *[None] * (len(fields) - len(row))] for row in batch.rows]
            batch.rows = [list(map(_as_read_by, fields.values(), row)) for row in padded]
            batch.columns = list(fields)

    def names(self, batches: Sequence[Batch]) -> dict[int, str]:
        """The names of the fields that hold data, by number. Not those that are constant or that repeat another."""
        described = self.described["fields"]
        columns = [[row[at] for batch in batches for row in batch.rows] for at in range(len(described))]
        kept: list[int] = []
        # Of two equal columns, the one with the plainer name stays.
        for at in sorted(range(len(described)), key=lambda at: bool(re.search(r"_url$|^alt$", described[at]["name"]))):
            is_copy = any(_repeats(columns[at], columns[other], described[at]) for other in kept)
            if not is_copy and _is_data(columns[at], described[at]):
                kept.append(at)
        kept = sorted(kept) or [0]
        return dict(zip(kept, numbered_names(described[at]["name"] for at in kept), strict=True))

    def specs(self, names: dict[int, str]) -> dict[str, Spec]:
        """The fields as `scrape` takes them."""
        fields = self.fields
        return {name: [fields[at].spec] if fields[at].many else fields[at].spec for at, name in names.items()}

    def named(self, batch: Batch, names: dict[int, str]) -> Batch:
        """A reading with only those fields, under their names."""
        fields = self.fields
        return dataclasses.replace(
            batch,
            columns=list(names.values()),
            rows=[[row[at] for at in names] for row in batch.rows],
            verbatim={name for at, name in names.items() if fields[at].is_verbatim},
            for_programs={name for at, name in names.items() if fields[at].is_for_programs},
        )


@dataclass
class InferredRows(CollectedRows):
    """The rows of an inferred list. Which of its fields are columns depends on all pages."""

    inferred: InferredList | None = None
    options: dict[str, Any] = dataclasses.field(default_factory=dict)
    """Those that the printed call repeats."""

    def to_frame(self, *, release_rows: bool = False) -> "tuple[pd.DataFrame, list[str]]":
        assert self.inferred
        names = self.inferred.names(self.batches)
        named = dataclasses.replace(self, batches=[self.inferred.named(batch, names) for batch in self.batches])
        frame, warnings = CollectedRows.to_frame(named, release_rows=release_rows)
        recipe = Recipe.of(self.inferred.item, self.inferred.specs(names), self.inferred.described["errors"])
        frame.attrs |= recipe.attrs(self.options)
        return frame, warnings + recipe.warnings


def numbered_names(names: Iterable[str]) -> list[str]:
    """A second "price" is "price_2"."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return numbered


def _as_read_by(field: Field, value: Any) -> Any:
    if not field.many or isinstance(value, list):
        return value
    return [value] if value else []


def _is_data(values: list[Any], described: Json) -> bool:
    present = [repr(value) for value in values if value]
    if len(set(present)) != 1 or len(values) == 1:
        return bool(present)
    if described["isControl"] or described["attribute"] in ("href", "own_text", "own_value"):
        return False
    is_badge = len(present) < len(values)
    return is_badge or bool(_ALWAYS_DATA.fullmatch(described["name"]))


def _repeats(values: list[Any], others: list[Any], described: Json) -> bool:
    """Equal figures may be chance, as when nothing has replies or votes."""
    if described["attribute"] in ("href", "alt"):
        return all(not value or value == other for value, other in zip(values, others, strict=True))
    return values == others and any(len(value or "") > 8 and not re.search(r"\d", str(value)) for value in values)


async def _lists_of(page: Page, refs: Refs, *, most: int, grids: bool) -> tuple[list[InferredList], float]:
    """The lists of all frames, best first, and what the largest table weighs beside them."""

    async def find(frame: Frame) -> Json:
        await reveal_closed_shadows(frame)
        reply: Json = await frame.run("findLists", {"most": most, "grids": grids})
        return reply

    replies = [(page.frames.main, await find(page.frames.main)), *await in_shown_frames(page, find)]
    lists = [InferredList(frame, each) for frame, reply in replies for each in reply["lists"]]
    lists.sort(key=lambda each: (each.described["isAside"], -each.described["weight"]))
    for each in lists[:most]:
        if each.frame.parent and await locate_all(page, refs, each.item):
            each.described["item"] += _ONLY_IN_FRAMES
    return lists[:most], max(reply["tableWeight"] for _, reply in replies)


async def find_main_list(page: Page, refs: Refs) -> InferredList:
    """NotYet while the page has none."""
    lists, table_weight = await _lists_of(page, refs, most=1, grids=True)
    if lists and not lists[0].described["isAside"] and lists[0].described["weight"] >= _SHARE_OF_TABLE * table_weight:
        return lists[0]
    if any(not table.is_aside for table in await find_tables(page, None)):
        remedy = "It has a table: use tab.table()."
    elif lists:
        remedy = "For a list at the side, see tab.data()."
    else:
        remedy = "See what it has with tab.data(), or name the items: tab.scrape(item, fields)."
    raise NotYet(NoRowsError(f"the page's main content has no list of repeated items. {remedy}"))


async def find_fields(page: Page, refs: Refs, item: str) -> InferredList:
    """The list of the items that a selector matches. NotYet while there are none."""

    async def describe(frame: Frame) -> InferredList | None:
        await reveal_closed_shadows(frame)
        described = await frame.run("describeItems", item)
        return InferredList(frame, described) if described else None

    if found := await describe(page.frames.main):
        return found
    if framed := [each for _, each in await in_shown_frames(page, describe) if each]:
        return framed[0]
    # Reading says what is wrong with the selector.
    await read_items(page, refs, item, {"html": Field("", "html")}, marks=False, sweeps=False)
    raise NotYet(NoRowsError("the items hold no text, link or picture. Name their fields yourself.", "fields"))


def with_open_fields(reading: Reading) -> Reading:
    """The call for a list whose further items may have fields that those in view lack."""
    return Reading("scrape", reading.arguments[:1], {"fields": True})


async def find_lists(page: Page, refs: Refs) -> list[Candidate]:
    """Every list that is worth a DataFrame, best first, with the rows that it shows now."""
    lists, _ = await _lists_of(page, refs, most=_MOST_LISTS, grids=False)
    candidates = []
    for each in lists:
        with contextlib.suppress(NotYet):
            rows = await read_items(page, refs, each.item, each.fields, marks=False, sweeps=False)
            if rows.frame is not each.frame:  # An earlier frame has items that match too.
                continue
            names = each.names([rows])
            reading, rows = Reading("scrape", (each.item, each.specs(names))), each.named(rows, names)
            if each.described["isVirtual"]:
                reading = with_open_fields(reading)
            name, box, is_aside = (each.described[key] for key in ("name", "id", "isAside"))
            candidates.append(
                Candidate("list", name, reading, rows, frame=each.frame, element_id=box, is_aside=is_aside)
            )
    return candidates
