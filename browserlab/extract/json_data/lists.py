"""The lists of records in a JSON document, without the wrappers that APIs put around each record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from browserlab.errors import InvalidArgumentError
from browserlab.extract.layout import unique
from browserlab.extract.records import flat_record, is_keyed

Record = dict[str, Any]

# Lists are looked for inside the items of a list only if it has no more than this.
_MOST_WRAPPERS = 30
_SAMPLE = 50
_ROWS = re.compile(r"(?i)(^|\.)(data|items|results?|rows|records|hits|entries|value|edges|nodes|content|docs|list)$")
_HEADINGS = ("columns", "fields", "headers", "cols", "column_names", "columnNames")
_RESOURCE_MEMBERS = {"id", "type", "attributes", "relationships", "links", "meta"}
_PAGE_OF_MANY = re.compile(r"\bpages\[\d+\]")


@dataclass(eq=False)
class RecordList:
    key: str
    """Its path, such as "data.orders" or "queries[0].items"."""
    items: list[Any]
    holders: tuple[Record, ...] = ()
    """The objects around it, nearest first."""
    parent: "RecordList | None" = None
    """The list in one of whose items it lies."""

    @cached_property
    def records(self) -> list[Record]:
        items = [each for each in self.items if each is not None]
        if items and all(isinstance(each, list) for each in items):
            names = self._headings(max(map(len, items)))
            return [dict(zip(names, each, strict=False)) for each in items]
        return [_unwrapped(each) if isinstance(each, dict) else {"value": each} for each in items]

    @cached_property
    def columns(self) -> set[str]:
        return {name for record in self.records[:_SAMPLE] for name in flat_record(record)}

    @property
    def is_tabular(self) -> bool:
        sample = [each for each in self.items[:_SAMPLE] if each is not None]
        return all(isinstance(each, dict) for each in sample) or all(map(_is_row_of_cells, sample))

    @property
    def is_named_as_rows(self) -> bool:
        return not self.key or bool(_ROWS.search(self.key))

    def has_columns_like(self, other: "RecordList") -> bool:
        shared = self.columns & other.columns
        return len(shared) >= 0.6 * max(len(self.columns), len(other.columns))

    def _headings(self, width: int) -> list[str]:
        for given in (holder.get(name) for holder in self.holders for name in _HEADINGS):
            if isinstance(given, list) and len(given) == width:
                names = list(map(_heading, given))
                if all(names):
                    return list(map(str, unique(names)))
        return list(map(str, range(width)))


def record_lists(document: Any) -> list[RecordList]:
    """Every list of records, the empty ones too, outer ones first."""
    found = [each for each in _lists(document, "", (), None) if each.is_tabular and not _is_headings(each)]
    joined: dict[str, RecordList] = {}
    for each in found:
        # A cache of an endless list keeps what it has loaded as `pages`.
        key = _PAGE_OF_MANY.sub("pages[*]", each.key)
        if key in joined:
            joined[key].items = joined[key].items + each.items
        else:
            each.key, joined[key] = key, each
    return list(joined.values())


def lists_at(document: Any, key: str) -> list[RecordList]:
    """The list that a key names, or else those below it, or else those whose path has it as a part."""
    found = list(_follow(document, key, ()))
    if found and all(isinstance(value, list) for value, _ in found):
        return [RecordList(key, [item for value, _ in found for item in value], found[0][1])]
    part = re.compile(rf"(^|\.){re.escape(key)}($|[.\[])")
    every = [each for each in record_lists(document) if part.search(each.key)]
    exact = [each for each in every if each.key == key]
    if below := exact or [each for each in every if each.key.startswith(key)] or every:
        return below
    return [RecordList(key, [value], holders) for value, holders in found[:1] if isinstance(value, dict)]


def check_key(key: Any) -> None:
    if not (key is None or isinstance(key, str)):
        raise InvalidArgumentError(f'key={key!r} is not a path. Pass one such as "data.items".')


def _lists(value: Any, path: str, holders: tuple[Record, ...], parent: RecordList | None) -> Iterator[RecordList]:
    if isinstance(value, list):
        yield (found := RecordList(path, value, holders, parent))
        for at, item in enumerate(value if len(value) <= _MOST_WRAPPERS else ()):
            if isinstance(item, dict):
                yield from _lists(item, f"{path}[{at}]", holders, found)
    elif isinstance(value, dict) and (by_type := _cached_by_type(value)):
        for name, records in by_type.items():
            yield RecordList(f"{path}.{name}" if path else name, records, (), parent)
    elif isinstance(value, dict) and _holds_records_by_id(value):
        yield RecordList(path, [{"key": name} | record for name, record in value.items()], holders, parent)
    elif isinstance(value, dict) and _holds_columns(value):
        rows = zip(*value.values(), strict=True)
        yield RecordList(path, [dict(zip(value, row, strict=True)) for row in rows], holders, parent)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if isinstance(inner, dict | list):
                yield from _lists(inner, f"{path}.{name}" if path else name, (value, *holders), parent)


def _cached_by_type(value: Record) -> dict[str, list[Record]]:
    """A GraphQL client's cache has each record under its type and id, as in "Product:7"."""
    by_type: dict[str, list[Record]] = {}
    for name, record in value.items():
        if isinstance(record, dict) and ":" in name and name.partition(":")[0] == record.get("__typename"):
            by_type.setdefault(record["__typename"], []).append(record)
    return by_type


def _holds_columns(value: Record) -> bool:
    lengths = {len(each) if isinstance(each, list) else 0 for each in value.values()}
    if len(value) < 2 or len(lengths) > 1 or lengths <= {0, 1}:
        return False
    return not any(isinstance(cell, dict | list) for column in value.values() for cell in column[:_SAMPLE])


def _holds_records_by_id(value: Record) -> bool:
    """Two lists in like wrappers, such as `orders.nodes` and `users.nodes`, are not that."""
    if not is_keyed(value):
        return False
    fields = next(iter(value.values())).values()
    has_list = any(isinstance(each, list) and each and isinstance(each[0], dict) for each in fields)
    is_flat = any(not isinstance(each, dict | list) for each in fields)
    return all(re.search(r"\d", name) for name in value) or (is_flat and not has_list and len(value) > 2)


def _follow(value: Any, path: str, holders: tuple[Record, ...]) -> Iterator[tuple[Any, tuple[Record, ...]]]:
    """What a path leads to. Names may have dots and brackets of their own."""
    if not path:
        yield value, holders
    elif isinstance(value, list) and (step := re.match(r"\[(\d+|\*)\]\.?|(\d+)(?:\.|$)", path)):
        index = step[1] or step[2]
        for item in value if index == "*" else value[int(index) : int(index) + 1]:
            yield from _follow(item, path[step.end() :], holders)
    elif isinstance(value, dict):
        names = [name for name in value if path == name or path.startswith((f"{name}.", f"{name}["))]
        if name := max(names, key=len, default=None):
            yield from _follow(value[name], path[len(name) :].removeprefix("."), (value, *holders))


def _is_row_of_cells(item: Any) -> bool:
    return isinstance(item, list) and not (item and all(isinstance(cell, dict | list) for cell in item))


def _is_headings(found: RecordList) -> bool:
    """Whether it describes the columns of a list beside it."""
    if found.key.rpartition(".")[2] not in _HEADINGS or not found.holders:
        return False
    return any(isinstance(each, list) and _ROWS.search(name) for name, each in found.holders[0].items())


def _heading(column: Any) -> str:
    if isinstance(column, dict):
        column = next((column[name] for name in ("name", "field", "id", "label", "title") if column.get(name)), "")
    return column if isinstance(column, str) else ""


def _unwrapped(item: Record) -> Record:
    if isinstance(item.get("node"), dict):  # An edge of a GraphQL connection.
        return _merged(item, "node", without=("cursor", "__typename"))
    if isinstance(item.get("_source"), dict):  # A hit of Elasticsearch.
        return _merged(item, "_source", without=("_index", "_type", "_score", "_ignored", "sort"))
    if isinstance(item.get("attributes"), dict) and item.keys() <= _RESOURCE_MEMBERS and "id" in item:  # JSON:API.
        return _merged(item, "attributes", without=("links",))
    if "@type" in item and isinstance(item.get("item"), dict):  # A ListItem of schema.org.
        return _merged(item, "item", without=("@type",))
    return item


def _merged(item: Record, inner: str, *, without: tuple[str, ...]) -> Record:
    """With the fields of `inner` in its place. One that differs from the wrapper's own keeps its full name."""
    own = {name: value for name, value in item.items() if name not in without}
    record: Record = {}
    for name, value in own.items():
        if name != inner:
            record[name] = value
            continue
        for field, each in value.items():
            is_taken = field != inner and own.get(field, each) != each
            record[f"{inner}.{field}" if is_taken else field] = each
    return record
