"""Repeating items as rows, and the selectors for them from an example."""

import re
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InvalidArgumentError, NoRowsError, NotFoundError
from browserlab.extract.batches import Batch, RowMark
from browserlab.extract.counts import stated_counts
from browserlab.extract.scrollable import Scrollable
from browserlab.extract.sweep import Sweep
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.locate import locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import By
from browserlab.page.frames import Frame
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import reveal_closed_shadows
from browserlab.python_code import call_code

Spec = str | Sequence[str]
Fields = Mapping[str, Spec] | Sequence[str] | str | None

_SPEC = re.compile(r"(?P<css>.*?)\s*(?:(?<!\\)@(?P<attribute>[\w:.-]+))?", re.S)
_ADDRESS = re.compile(r"href|src|action|formaction|poster|cite|html|data-(src|href|url|original|lazy-src)")
_FOR_PEOPLE = re.compile(r"text|own_text|own_value|all_text|after_label|after:.*|title|alt|aria-label|placeholder")


@dataclass(frozen=True)
class Field:
    css: str
    attribute: str | None
    many: bool = False

    @property
    def spec(self) -> str:
        return f"{self.css}@{self.attribute}" if self.attribute else self.css

    @property
    def is_verbatim(self) -> bool:
        return bool(_ADDRESS.fullmatch(self.attribute or ""))

    @property
    def is_for_programs(self) -> bool:
        return not _FOR_PEOPLE.fullmatch(self.attribute or "text")


def parse_fields(fields: Fields) -> dict[Hashable, Field]:
    if fields is None or isinstance(fields, str):
        fields = {fields or "text": fields or ""}
    elif isinstance(fields, Sequence):
        fields = {str(spec): spec for spec in fields}
    if not (isinstance(fields, Mapping) and fields):
        raise InvalidArgumentError('fields must name the columns, such as {"name": "h3", "url": "a@href"}.')
    return {name: _parse(name, spec) for name, spec in fields.items()}


def _parse(name: str, spec: Spec) -> Field:
    many = isinstance(spec, list | tuple) and len(spec) == 1
    text = spec[0] if many else spec
    if not (isinstance(text, str) and (parts := _SPEC.fullmatch(text.strip()))):
        raise InvalidArgumentError(f'the field {name!r} is not a selector. Pass "h3", "a@href", or ["li"] for a list.')
    css, attribute = parts["css"], parts["attribute"]
    return Field("" if css in (".", ":scope") else css, None if attribute == "text" else attribute, many)


@dataclass(frozen=True)
class _ListOfFoundItems(Scrollable):
    """Items that are named by `bl.by` are looked for anew in each view."""

    refs: Refs
    item: By

    async def renewed_request(self) -> Json:
        nodes = await locate_all(self.page, self.refs, self.item)
        return self.request | {"item": [node.id for node in nodes if node.frame is self.frame]}


@dataclass(frozen=True)
class _WatchedList(Scrollable):
    on_view: Callable[[], Awaitable[None]]

    async def renewed_request(self) -> Json:
        await self.on_view()
        return self.request


async def read_items(
    page: Page,
    refs: Refs,
    item: str | By,
    fields: dict[Hashable, Field],
    *,
    marks: bool,
    sweeps: bool = True,
    limit: int | None = None,
    skip: Json | None = None,
    on_view: Callable[[], Awaitable[None]] | None = None,
) -> Batch:
    """NotYet while there is no item, or none with a field. With `sweeps`, a virtual list is scrolled through.

    `on_view` is called at each place that it is scrolled to.
    """
    request: Json = {"item": item, "fields": [vars(each) for each in fields.values()], "marks": marks, "sweeps": sweeps}
    frame = page.frames.main
    if isinstance(item, By):
        nodes = await locate_all(page, refs, item)
        frame = nodes[0].frame if nodes else frame
        request["item"] = [node.id for node in nodes if node.frame is frame]
    elif not (isinstance(item, str) and item.strip()):
        raise InvalidArgumentError('the item must be a CSS selector, such as "li.product", or bl.by(...).')

    async def read(where: Frame) -> Json:
        if skip is None:  # It reads the whole page.
            await reveal_closed_shadows(where)
        reply: Json = await where.run("scrapeItems", request | {"skip": skip})
        return reply

    reply = await read(frame)
    if "malformed" in reply:
        at = reply["malformed"]
        which = f"the field {list(fields)[at - 1]!r}" if at else "the item"
        raise InvalidArgumentError(f"{which} is not a valid CSS selector. Check its brackets and quotes.")
    if not reply["rows"] and isinstance(item, str):
        frame, reply = next((each for each in await in_shown_frames(page, read) if each[1]["rows"]), (frame, reply))
    if not reply["rows"]:
        hidden = f" that is shown ({reply['hidden']} are hidden)" if reply["hidden"] else ""
        raise NotYet(NoRowsError(f"the item matched nothing{hidden}. Check it, or try tab.scrape_like.", "item"))
    if not any(map(any, reply["rows"])):
        words = f"the fields matched nothing in {len(reply['rows'])} items. Their selectors start inside the item."
        raise NotYet(NoRowsError(words, "fields"))
    if reply["busy"]:
        raise NotYet(
            NoRowsError("the page is not loaded yet: it says it is busy. Pass a longer timeout=.", "not_loaded")
        )
    batch = Batch(
        list(fields),
        reply["rows"],
        [RowMark(*each) for each in reply["marks"]],
        reply["language"],
        verbatim={name for name, each in fields.items() if each.is_verbatim},
        for_programs={name for name, each in fields.items() if each.is_for_programs},
        frame=frame,
        document=frame.document,
        element_id=reply["firstItem"],
        stated=stated_counts(reply["captions"]),
        is_later_page=reply["isLaterPage"],
        has_next_control=reply["hasNextControl"],
        other_entries=reply["peers"] - len(reply["rows"]) - reply["skipped"],
        skipped=reply["skipped"],
    )
    if reply["virtualList"]:
        request["id"] = reply["virtualList"]
        if isinstance(item, By):
            await _sweep_items(batch, _ListOfFoundItems(page, frame, "readItemsView", request, refs, item), limit)
        elif on_view:
            await _sweep_items(batch, _WatchedList(page, frame, "readItemsView", request, on_view), limit)
        else:
            await _sweep_items(batch, Scrollable(page, frame, "readItemsView", request), limit)
    return batch


async def _sweep_items(batch: Batch, scrollable: Scrollable, limit: int | None) -> None:
    whole = await Sweep(scrollable, lacks_rows=True, limit=limit).run()
    placed = [(line, fields) for line in (*whole.above, *whole.body, *whole.below) for fields in line.items]
    batch.rows = [fields for _, fields in placed]
    batch.other_entries, batch.skipped = max(0, len(whole.body) - len(placed)), 0
    batch.marks = [RowMark(None, round(line.span.start)) for line, _ in placed]
    batch.checks, batch.mismatch, batch.was_swept = whole.checks, whole.mismatch, True


@dataclass(frozen=True)
class Recipe:
    item: str
    fields: Mapping[str, Spec]
    warnings: list[str]

    @classmethod
    def of(cls, item: str, fields: Mapping[str, Spec], wrong_items: int) -> "Recipe":
        words = f"No selector fits the rows exactly, so {wrong_items} may be extra or missing. Check them."
        return cls(item, fields, [words] if wrong_items else [])

    @property
    def call(self) -> str:
        return self.call_with({})

    def call_with(self, options: Mapping[str, Any]) -> str:
        return call_code("tab.scrape", (self.item, self.fields), options)

    def attrs(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"call": self.call_with(options), "item": self.item, "fields": self.fields}


async def infer(page: Page, example: Mapping[str, Any]) -> Recipe:
    if not (isinstance(example, Mapping) and example and all(str(value).strip() for value in example.values())):
        raise InvalidArgumentError('the example must be the values of one row, such as {"name": "Kettle"}.')

    async def attempt(frame: Frame) -> Json:
        await reveal_closed_shadows(frame)
        reply: Json = await frame.run("inferList", [str(value) for value in example.values()])
        return reply

    reply = await attempt(page.frames.main)
    if "item" not in reply:
        reply = next((each for _, each in await in_shown_frames(page, attempt) if "item" in each), reply)
    if "missing" in reply:
        name = list(example)[reply["missing"]]
        raise NotYet(
            NotFoundError(f"the page does not show {example[name]!r} ({name}). Copy the value as it is shown.")
        )
    return recipe_of(list(example), reply)


def recipe_of(example: Sequence[str], reply: Json) -> Recipe:
    """`example` has the names of the fields that a page script has inferred a list from."""
    if "alone" in reply:
        raise NotYet(
            NotFoundError(
                "those values are in nothing that repeats. Take them from one row; "
                "if a row is several elements, use tab.scrape."
            )
        )
    fields = {str(name): Field(**each).spec for name, each in zip(example, reply["fields"], strict=True)}
    partial = [name for name, is_part in zip(example, reply["partial"], strict=True) if is_part]
    words = "The example's {!r} is only a part of an element's text. The column has the whole text."
    recipe = Recipe.of(reply["item"], fields, reply["errors"])
    recipe.warnings.extend(words.format(name) for name in partial)
    return recipe
