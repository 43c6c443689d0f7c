"""A report's bits as named values."""

import collections
import itertools
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from browserlab.devices.items import Item
from browserlab.devices.usages import VENDOR, page_name, usage_name
from browserlab.errors import InvalidArgumentError

_CONSTANT, _VARIABLE = 1, 2


@dataclass(frozen=True)
class Field:
    """One number, a run of numbers (bytes, if that is what they are), or the names of the usages that are on."""

    name: str
    start: int
    count: int
    item: Item
    selects: bool = False

    def read(self, bits: int) -> Any:
        size, signed = self.item.size, self.item.logical_minimum < 0
        own = bits >> self.start & (1 << size * self.count) - 1
        if size == 8 and self.count > 1 and not (signed or self.selects):
            return own.to_bytes(self.count, "little")
        numbers = [own >> at * size & (1 << size) - 1 for at in range(self.count)]
        numbers = [each - (each >> size - 1 << size) for each in numbers] if signed else numbers
        if self.selects:
            choices, indices = _usages(self.item), (each - self.item.logical_minimum for each in numbers)
            return [usage_name(choices[at]) for at in indices if 0 <= at < len(choices) and choices[at] & 0xFFFF]
        return numbers if self.count > 1 else numbers[0]

    def bits(self, value: Any) -> int:
        size, signed = self.item.size, self.item.logical_minimum < 0
        given = list(value) if isinstance(value, Sequence | bytes) and not isinstance(value, str) else [value]
        if len(given) > self.count:
            raise InvalidArgumentError(f"{self.name} takes at most {self.count} values, not {len(given)}.")
        low, high = (-(1 << size - 1), (1 << size - 1) - 1) if signed else (0, (1 << size) - 1)
        try:
            numbers = [self._selector(each) if self.selects else operator.index(each) for each in given]
        except TypeError:
            raise InvalidArgumentError(f"{self.name} takes whole numbers, not {value!r:.60}.") from None
        if wrong := [each for each in numbers if not low <= each <= high]:
            raise InvalidArgumentError(f"{self.name} takes {low} to {high}, not {wrong[0]}.")
        if self.selects:
            numbers += [self._nothing()] * (self.count - len(numbers))
        return sum((each & (1 << size) - 1) << at * size for at, each in enumerate(numbers)) << self.start

    def _selector(self, name: object) -> int:
        names = [usage_name(each) for each in _usages(self.item)]
        if name not in names:
            raise InvalidArgumentError(f"{self.name} has no {name!r:.60}. It takes names such as {names[-1]}.")
        return names.index(str(name)) + self.item.logical_minimum

    def _nothing(self) -> int:
        """Where 0 would select a usage, a number past the last one selects none."""
        return self.item.logical_minimum + len(_usages(self.item)) if self.read(0) else 0


def fields_of(report: Sequence[Item]) -> list[Field]:
    """A report's fields, without its padding. A repeated name gets _2, _3 and so on."""
    fields, seen, start = [], collections.Counter[str](), 0
    for item in report:
        for each in _item_fields(item, start) if item.size and item.count else ():
            name = each.name
            while seen[name]:
                seen[each.name] += 1
                name = f"{each.name}_{seen[each.name]}"
            seen[name] += 1
            fields.append(replace(each, name=name))
        start += item.size * item.count
    return fields


def _item_fields(item: Item, start: int) -> list[Field]:
    usages = _usages(item)
    if item.flags & _CONSTANT and not (usages and item.flags & _VARIABLE):
        return []
    # Vendors declare plain bytes as arrays, or with a usage for each byte.
    if not usages or (usages[0] >> 16 >= VENDOR and (item.size == 8 or not item.flags & _VARIABLE)):
        return [Field(usage_name(usages[0]) if usages else "data", start, item.count, item)]
    if not item.flags & _VARIABLE:
        return [Field(page_name(usages[0] >> 16), start, item.count, item, selects=True)]
    fields = []
    for usage, run in itertools.groupby(usages[min(at, len(usages) - 1)] for at in range(item.count)):
        fields.append(Field(usage_name(usage), start, len(list(run)), item))
        start += item.size * fields[-1].count
    return fields


def _usages(item: Item) -> Sequence[int]:
    last = min(item.usage_maximum, item.usage_minimum + 0xFFFF)
    ranged = range(item.usage_minimum, last + 1) if item.usage_maximum else range(0)
    return (*item.usages, *ranged) if item.usages else ranged


def decode(fields: Sequence[Field], data: bytes) -> dict[str, Any]:
    """A report's values by name. A field that a short report cuts off is left out."""
    bits = int.from_bytes(data, "little")
    return {each.name: each.read(bits) for each in fields if each.start + each.count * each.item.size <= 8 * len(data)}


def encode(fields: Sequence[Field], values: Mapping[str, Any], size: int) -> bytes:
    names = [each.name for each in fields]
    if unknown := [name for name in values if name not in names]:
        raise InvalidArgumentError(f"the report has no field {unknown[0]!r}. It has {', '.join(names[:40]) or 'none'}.")
    return sum(each.bits(values.get(each.name, ())) for each in fields).to_bytes(size, "little")
