"""The rows of a JSON document."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.extract.batches import Batch
from browserlab.extract.layout import unique

MAX_JSON_DEPTH = 200

_TOO_DEEP = f"its JSON is nested more than {MAX_JSON_DEPTH} levels deep, which is the limit. Read it as text."
_DEEPEST = 6
_ROWS = re.compile(r"(?i)(^|\.)(data|items|results|rows|records|hits|entries|value)$")


def parse_json(text: str, *, is_strict: bool = True) -> Any:
    """One value or, from JSON Lines, a list of them. Unless `is_strict`, strings may have raw line breaks."""
    text = text.removeprefix(")]}',").removeprefix(")]}'").strip()  # Some servers put this first against script tags.
    decoder = json.JSONDecoder(strict=is_strict)
    try:
        document, end = decoder.raw_decode(text)
        if end < len(text):
            document = [decoder.decode(line) for line in text.split("\n") if line.strip()]
    except RecursionError:
        raise TooLargeError(_TOO_DEEP) from None
    except ValueError as error:
        raise InvalidArgumentError(f"it is not JSON ({error}). Look at its .text.") from None
    _check_depth(document)
    return document


def _check_depth(document: Any) -> None:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_JSON_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for value in itertools.chain.from_iterable(members) if type(value) in (dict, list)]
        if not level:
            return
    raise TooLargeError(_TOO_DEEP)


def json_rows(document: Any, key: str | None) -> Batch:
    """`key` is the path to the list of rows, such as "data.items". By default that is the likeliest list of records."""
    lists = dict(_lists(document, "", 0))
    if key is not None and key not in lists:
        known = f"Its lists are {', '.join(map(repr, lists))}." if lists else "Leave key= out."
        raise InvalidArgumentError(f"it has no list at {key!r}. {known}")
    tabular = {
        path: items
        for path, items in lists.items()
        if (isinstance(items[0], dict | list) if items else _ROWS.search(path))
    }
    if key is None and not tabular and isinstance(document, dict):
        return records_batch(_without_lists(document))
    path = key
    if path is None:
        path = max(tabular or lists, key=lambda each: (bool(_ROWS.search(each)), len(lists[each])), default="")
    items = lists.get(path, [document])
    if items and all(isinstance(item, list) for item in items):
        headings = [each for name, each in lists.items() if name.endswith(("columns", "fields", "headers"))]
        batch = _of_arrays(items, headings)
    else:
        batch = records_batch([item if isinstance(item, dict) else {"value": item} for item in items])
    if others := [each for each in tabular if each != path and key is None and lists[each]]:
        batch.warnings.append(f"Read the list {path!r}. Pass key= for {', '.join(map(repr, others[:5]))}.")
    return batch


def _lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list):
        yield path, value
    elif isinstance(value, dict) and depth < _DEEPEST and not is_keyed(value):
        for name, inner in value.items():
            yield from _lists(inner, f"{path}.{name}" if path else name, depth + 1)


def is_keyed(value: dict[str, Any]) -> bool:
    """Whether it holds similar records under their ids."""
    shapes = {frozenset(each) if isinstance(each, dict) else None for each in value.values()}
    return len(value) > 1 and len(shapes) == 1 and None not in shapes


def _without_lists(document: dict[str, Any]) -> list[dict[str, Any]]:
    if is_keyed(document):
        return [{"key": name} | record for name, record in document.items()]
    lengths = {len(each) if isinstance(each, list) else None for each in document.values()}
    if len(lengths) == 1 and None not in lengths:
        return [dict(zip(document, row, strict=True)) for row in zip(*document.values(), strict=True)]
    is_empty_page = [each for each in document.values() if isinstance(each, list)] == [[]]
    return [] if is_empty_page or not document else [document]


def _of_arrays(arrays: list[list[Any]], headings: list[list[Any]]) -> Batch:
    width = max(map(len, arrays))
    rows: list[Any] = [array + [None] * (width - len(array)) for array in arrays]
    names = next((each for each in headings if len(each) == width and all(isinstance(n, str) for n in each)), None)
    return Batch(list(unique(names)) if names else list(range(width)), rows)


def records_batch(records: list[dict[str, Any]]) -> Batch:
    flat = [flat_record(record) for record in records]
    names = list(dict.fromkeys(name for record in flat for name in record))
    # A null in place of an inner record is no column of its own.
    parents = {name.rpartition(".")[0] for name in names}
    names = [name for name in names if name not in parents or any(each.get(name) is not None for each in flat)]
    return Batch(list(names), [[record.get(name) for name in names] for record in flat])


def flat_record(record: dict[str, Any]) -> dict[str, Any]:
    pairs = list(_flattened(record, "", 0))
    flat = dict(pairs)
    if len(flat) == len(pairs):
        return flat
    return dict(zip(unique([name for name, _ in pairs]), (value for _, value in pairs), strict=True))


def _flattened(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and value and depth < _DEEPEST:
            yield from _flattened(value, f"{prefix}{name}.", depth + 1)
        else:
            yield prefix + name, value.encode(errors="replace").decode() if isinstance(value, str) else value
