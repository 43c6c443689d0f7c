"""The items of a report descriptor, as section 6.2.2 of the HID specification has them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from browserlab.errors import DescriptorError

Kind = Literal["input", "output", "feature"]
KINDS: tuple[Kind, ...] = ("input", "output", "feature")

MAX_DESCRIPTOR_BYTES = 65_535
MAX_REPORT_BYTES = 16_384
MAX_DEPTH = 50

MAIN_TAGS: dict[int, Kind] = {0x80: "input", 0x90: "output", 0xB0: "feature"}
COLLECTION, END_COLLECTION, REPORT_ID, PUSH, POP = 0xA0, 0xC0, 0x84, 0xA4, 0xB4
USAGE, USAGE_MINIMUM, USAGE_MAXIMUM = 0x08, 0x18, 0x28
GLOBAL_TAGS = {
    0x04: "page", 0x14: "logical_minimum", 0x24: "logical_maximum", 0x34: "physical_minimum",
    0x44: "physical_maximum", 0x54: "unit_exponent", 0x64: "unit", 0x74: "size", 0x94: "count",
}  # fmt: skip
_LONG_ITEM = 0xFE


@dataclass(frozen=True)
class Item:
    """An Input, Output or Feature item with the state that applies to it. Usages have their page in the upper half."""

    kind: Kind = "input"
    report_id: int = 0
    flags: int = 0
    page: int = 0
    logical_minimum: int = 0
    logical_maximum: int = 0
    physical_minimum: int = 0
    physical_maximum: int = 0
    unit_exponent: int = 0
    unit: int = 0
    size: int = 0
    count: int = 0
    usages: tuple[int, ...] = ()
    usage_minimum: int = 0
    usage_maximum: int = 0


@dataclass
class Collection:
    usage: int
    type: int
    children: list["Collection"] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    """Its own and those of its children, in order."""


def parse(data: bytes) -> tuple[list[Collection], dict[tuple[Kind, int], list[Item]]]:
    """The top-level collections, and each report's items."""
    if not data:
        raise DescriptorError("it is empty", 0)
    if len(data) > MAX_DESCRIPTOR_BYTES:
        raise DescriptorError(f"it passes the limit of {MAX_DESCRIPTOR_BYTES:,} bytes", MAX_DESCRIPTOR_BYTES)
    parser = _Parser()
    for offset, tag, payload in _tokens(data):
        parser.feed(offset, tag, payload)
    if parser.open:
        raise DescriptorError("the Collection here has no End Collection", parser.open[-1][0])
    if not parser.top:
        raise DescriptorError("it ends without any Collection", len(data))
    return parser.top, parser.reports


def _tokens(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset < len(data):
        prefix = data[offset]
        size = 2 + sum(data[offset + 1 : offset + 2]) if prefix == _LONG_ITEM else (0, 1, 2, 4)[prefix & 3]
        payload = data[offset + 1 : offset + 1 + size]
        if len(payload) < size:
            raise DescriptorError(f"the item here needs {size} bytes of data, and has {len(payload)}", offset)
        yield offset, prefix & 0xFC, payload
        offset += 1 + size


class _Parser:
    """Reserved items are passed over, as hosts do: real descriptors are padded with zeros."""

    def __init__(self) -> None:
        self.top: list[Collection] = []
        self.reports: dict[tuple[Kind, int], list[Item]] = {}
        self.open: list[tuple[int, Collection]] = []
        self._bits: dict[tuple[Kind, int], int] = {}
        self._globals: list[dict[str, int]] = [{}]
        self._report_id = 0  # Chromium keeps it out of Push and Pop.
        self._usages: list[int] = []
        self._range: dict[int, int] = {}

    def feed(self, offset: int, tag: int, payload: bytes) -> None:
        value, state = int.from_bytes(payload, "little"), self._globals[-1]
        if name := GLOBAL_TAGS.get(tag):
            state[name] = int.from_bytes(payload, "little", signed=name.endswith(("minimum", "maximum")))
        elif tag == USAGE:
            self._usages.append(self._with_page(value))
        elif tag in (USAGE_MINIMUM, USAGE_MAXIMUM):
            self._range[tag] = self._with_page(value)
        elif tag == REPORT_ID:
            if not 0 < value < 256:
                raise DescriptorError(f"a Report ID is 1 to 255, not {value}", offset)
            self._report_id = value
        elif tag == PUSH:
            self._globals.append(dict(state))
        elif tag == POP:
            if len(self._globals) == 1:
                raise DescriptorError("the Pop here has no Push", offset)
            self._globals.pop()
        elif tag in (*MAIN_TAGS, COLLECTION, END_COLLECTION):
            self._main(offset, tag, value)
            self._usages, self._range = [], {}

    def _with_page(self, usage: int) -> int:
        return usage if usage > 0xFFFF else (self._globals[-1].get("page", 0) & 0xFFFF) << 16 | usage

    def _main(self, offset: int, tag: int, value: int) -> None:
        if tag == COLLECTION:
            if len(self.open) == MAX_DEPTH:
                raise DescriptorError(f"collections pass the limit of {MAX_DEPTH} levels", offset)
            collection = Collection(self._with_page(self._usages[0] if self._usages else 0), value & 0xFF)
            (self.open[-1][1].children if self.open else self.top).append(collection)
            self.open.append((offset, collection))
        elif tag == END_COLLECTION:
            if not self.open:
                raise DescriptorError("the End Collection here has no Collection", offset)
            self.open.pop()
        else:
            key = MAIN_TAGS[tag], self._report_id
            item = replace(Item(*key, value), **self._globals[-1])  # type: ignore[arg-type]
            first, last = self._range.get(USAGE_MINIMUM, 0), self._range.get(USAGE_MAXIMUM, 0)
            item = replace(item, usages=tuple(self._usages), usage_minimum=first, usage_maximum=last)
            self._bits[key] = self._bits.get(key, 0) + item.size * item.count
            if self._bits[key] > 8 * MAX_REPORT_BYTES:
                raise DescriptorError(f"the report passes the limit of {MAX_REPORT_BYTES:,} bytes here", offset)
            self.reports.setdefault(key, []).append(item)
            for _, collection in self.open:
                collection.items.append(item)
