"""Collections in the form of WebHID's `device.collections`, and the way back to a descriptor."""

from collections.abc import Iterator
from typing import Any

from browserlab.devices import items
from browserlab.devices.items import KINDS, Collection, Item

Json = dict[str, Any]

# The bit of each flag, and its value when the flag is true.
_FLAGS = {
    "isConstant": (0, 1), "isArray": (1, 0), "isAbsolute": (2, 0), "wrap": (3, 1), "isLinear": (4, 0),
    "hasPreferredState": (5, 0), "hasNull": (6, 1), "isVolatile": (7, 1), "isBufferedBytes": (8, 1),
}  # fmt: skip
_NUMBERS = {
    "logicalMinimum": "logical_minimum", "logicalMaximum": "logical_maximum", "physicalMinimum": "physical_minimum",
    "physicalMaximum": "physical_maximum", "reportSize": "size", "reportCount": "count",
}  # fmt: skip
_SYSTEMS = {
    0: "none", 1: "si-linear", 2: "si-rotation", 3: "english-linear", 4: "english-rotation", 15: "vendor-defined",
}  # fmt: skip
_FACTORS = ("Length", "Mass", "Time", "Temperature", "Current", "LuminousIntensity")


def described(collection: Collection) -> Json:
    result: Json = {"usagePage": collection.usage >> 16, "usage": collection.usage & 0xFFFF, "type": collection.type}
    result["children"] = [described(each) for each in collection.children]
    for kind in KINDS:
        reports: dict[int, list[Json]] = {}
        for item in (each for each in collection.items if each.kind == kind):
            reports.setdefault(item.report_id, []).append(_described_item(item))
        result[f"{kind}Reports"] = [{"items": own, "reportId": number} for number, own in reports.items()]
    return dict(sorted(result.items()))


def _described_item(item: Item) -> Json:
    result: Json = {name: item.flags >> bit & 1 == true for name, (bit, true) in _FLAGS.items()}
    result |= {name: getattr(item, own) for name, own in _NUMBERS.items()}
    result |= {f"unitFactor{name}Exponent": _exponent(item.unit >> 4 * at) for at, name in enumerate(_FACTORS, 1)}
    result |= {"unitSystem": _SYSTEMS.get(item.unit & 15, "reserved"), "unitExponent": _exponent(item.unit_exponent)}
    result["reportSize"], result["reportCount"] = item.size & 0xFFFF, item.count & 0xFFFF
    result["isRange"] = item.usage_minimum != item.usage_maximum
    if result["isRange"]:
        result |= {"usageMinimum": item.usage_minimum, "usageMaximum": item.usage_maximum}
    else:
        result["usages"] = list(item.usages)
    return dict(sorted(result.items()))


def _exponent(value: int) -> int:
    """Chromium reads 8 as 8, where the specification has -8."""
    nibble = value & 15
    return nibble - 16 if nibble > 8 else nibble


def descriptor_of(collections: list[Json]) -> bytes:
    """One with the same top-level collections and reports. Their children add no report, and are left out."""
    tokens = (token for each in collections for token in _collection_tokens(each))
    return b"".join(bytes([tag | 3]) + (value & 0xFFFFFFFF).to_bytes(4, "little") for tag, value in tokens)


def _collection_tokens(collection: Json) -> Iterator[tuple[int, int]]:
    tag_of = {name: tag for tag, name in items.GLOBAL_TAGS.items()}
    yield items.USAGE, collection["usagePage"] << 16 | collection["usage"]
    yield items.COLLECTION, collection["type"]
    for main, kind in items.MAIN_TAGS.items():
        for report in collection[f"{kind}Reports"]:
            if report["reportId"]:
                yield items.REPORT_ID, report["reportId"]
            for item in report["items"]:
                yield from ((tag_of[own], item[name]) for name, own in _NUMBERS.items())
                unit = next((code for code, name in _SYSTEMS.items() if name == item["unitSystem"]), 5)
                unit += sum((item[f"unitFactor{name}Exponent"] & 15) << 4 * at for at, name in enumerate(_FACTORS, 1))
                yield from ((tag_of["unit"], unit), (tag_of["unit_exponent"], item["unitExponent"] & 15))
                if item["isRange"]:
                    yield items.USAGE_MINIMUM, item["usageMinimum"]
                    yield items.USAGE_MAXIMUM, item["usageMaximum"]
                yield from ((items.USAGE, usage) for usage in item.get("usages", ()))
                yield main, sum(1 << bit for name, (bit, true) in _FLAGS.items() if item[name] == true)
    yield items.END_COLLECTION, 0
