"""What no page may reach, whatever it is granted: security keys, and the reports of keyboards and mice."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from browserlab.devices.descriptor import ReportDescriptor
from browserlab.devices.items import KINDS
from browserlab.devices.usages import DESKTOP, FIDO, KEYBOARD, VENDOR
from browserlab.devices.wire import Wire

Json = dict[str, Any]

_POINTERS_AND_KEYPADS, _KEYBOARD = (1, 2, 7), 6
_SYSTEM_CONTROLS = (*range(0x80, 0x90), *range(0xA0, 0xB7))
_YUBICO, _JABRA = 0x1050, 0x0B0E
# The products on Chromium's list, whose other interfaces also hand out secrets.
_SECURITY_KEYS = {
    0x096E: (0x850, 0x852, 0x853, 0x854, 0x856, 0x858, 0x85A, 0x85B, 0x880), 0x09C3: (0x23,), 0x10C4: (0x8ACF,),
    0x1209: (0x4321, 0x4322), 0x18D1: (0x5026,), 0x1A44: (0xBB,), 0x1D50: (0x60FC,), 0x1E0D: (0xF1AE, 0xF1D0),
    0x1EA8: (0xF025,), 0x20A0: (0x4287,), 0x24DC: (0x101,), 0x2581: (0xF1D0,), 0x2ABE: (0x1002,), 0x2CCF: (0x880,),
}  # fmt: skip


@dataclass(frozen=True)
class Exposure:
    """What pages may see and use of one device."""

    collections: list[Json]
    """The collections that a page gets. With none, the device is hidden from it."""
    allowed: frozenset[tuple[str, int]] | None
    """The reports that may pass, by kind and id. None allows all, if the device has no protected report."""

    def passes(self, kind: str, report_id: int) -> bool:
        return self.allowed is None or (kind, report_id) in self.allowed


def exposure_of(wire: Wire) -> Exposure:
    return _exposure(wire.descriptor, wire.identity.vendor_id, wire.identity.product_id)


@functools.lru_cache(128)
def _exposure(descriptor: ReportDescriptor | None, vendor_id: int, product_id: int) -> Exposure:
    if descriptor is None or vendor_id == _YUBICO or product_id in _SECURITY_KEYS.get(vendor_id, ()):
        return Exposure([], frozenset())
    every = descriptor.collections()
    secret = {report for top in every for each in _nested(top) for report in _reports(each, _secret_kinds(each))}
    secret |= {("output", 5) for top in every if (vendor_id, top["usagePage"]) == (_JABRA, VENDOR)}
    protected = secret | {report for top in every for report in _reports(top, _system_kinds(top))}
    # Chromium leaves out a collection that has only secrets, and shows a mouse's without its reports.
    shown = [top for top in every if _reports(top, KINDS) - secret]
    for top, kind in itertools.product(shown, KINDS):
        top[f"{kind}Reports"] = [each for each in top[f"{kind}Reports"] if (kind, each["reportId"]) not in protected]
    allowed = frozenset(report for top in shown for report in _reports(top, KINDS))
    return Exposure(shown, allowed if protected else None)


def _reports(collection: Json, kinds: Sequence[str]) -> set[tuple[str, int]]:
    return {(kind, each["reportId"]) for kind in kinds for each in collection[f"{kind}Reports"]}


def _nested(collection: Json) -> list[Json]:
    applications = (each for child in collection["children"] for each in _nested(child) if each["type"] == 1)
    return [collection, *applications]


def _secret_kinds(collection: Json) -> Sequence[str]:
    if collection["usagePage"] in (FIDO, KEYBOARD):
        return KINDS
    if (collection["usagePage"], collection["usage"]) == (DESKTOP, _KEYBOARD):
        return "input", "output"
    items = (item for kind in KINDS for report in collection[f"{kind}Reports"] for item in report["items"])
    usages = (divmod(usage, 0x10000) for item in items for usage in item.get("usages", [item.get("usageMinimum")]))
    has_keys = any(page == KEYBOARD or (page == DESKTOP and usage in _SYSTEM_CONTROLS) for page, usage in usages)
    return _system_kinds(collection) if has_keys else ()


def _system_kinds(top: Json) -> Sequence[str]:
    if top["usagePage"] != DESKTOP:
        return ()
    if top["usage"] in _POINTERS_AND_KEYPADS:
        return "input", "output"
    return KINDS if top["usage"] in _SYSTEM_CONTROLS else ()
