"""What a device says about its reports."""

import contextlib
import functools
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from browserlab import display
from browserlab.devices import fields
from browserlab.devices.items import KINDS, Kind, parse
from browserlab.devices.web_collections import described, descriptor_of
from browserlab.errors import InvalidArgumentError

if TYPE_CHECKING:
    import pandas as pd

Bytes = bytes | bytearray | memoryview | str | Iterable[int]
"""Text is hex."""

_COLUMNS = ["kind", "report_id", "field", "bit", "size", "count", "minimum", "maximum"]
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))", re.DOTALL)
_ARRAY = re.compile(r"(?:[^{}=]*=)?\s*\{([^{}]*)\}[\s;]*")


def as_bytes(data: Bytes) -> bytes:
    """Hex may have spaces, commas, colons and 0x, as people paste it, or be a C array with its comments."""
    words = _hex_words(data) if isinstance(data, str) else []
    with contextlib.suppress(TypeError, ValueError):
        if isinstance(data, str):
            return b"".join(map(bytes.fromhex, words))
        return bytes(data if isinstance(data, bytes | bytearray | memoryview) else list(data))
    raise InvalidArgumentError(f'{data!r:.60} is not bytes. Pass bytes, numbers of 0 to 255, or hex such as "01 ff".')


def _hex_words(text: str) -> list[str]:
    text = _COMMENT.sub(lambda found: "/*" if found["unclosed"] == "" else " ", text).lower()
    array = _ARRAY.fullmatch(text)
    words = re.split(r"[\s,:]+", array[1] if array else text)
    if array or any(each.startswith("0x") for each in words):
        # Firmware writes "0x95, 64" for a count of 64, which as hex would be 100.
        if unclear := next((each for each in words if re.fullmatch("[1-9][0-9]+", each)), None):
            raise InvalidArgumentError(f"the number {unclear:.20} may be decimal or hex. Write every byte with 0x.")
        words = [each.zfill(2) if each.isdigit() else each for each in words]
    return [each[2:].zfill(2) if each.startswith("0x") and each[2:] else each for each in words]


class ReportDescriptor:
    """A HID report descriptor.

    Args:
        data: Its bytes, as bytes, numbers, hex or a C array.

    Raises:
        DescriptorError: It is malformed at the error's `offset`.

    >>> descriptor = bl.ReportDescriptor(data)
    >>> descriptor.decode("input", 1, report)
    """

    def __init__(self, data: Bytes) -> None:
        self.data = as_bytes(data)
        self._top, self._reports = parse(self.data)
        self._bits = {key: sum(each.size * each.count for each in own) for key, own in self._reports.items()}

    @classmethod
    def from_collections(cls, collections: list[dict[str, Any]]) -> "ReportDescriptor":
        """One with the reports of a page's `device.collections`, for a device whose own descriptor is not at hand.

        Args:
            collections: All of `device.collections`.

        >>> bl.ReportDescriptor.from_collections(tab.eval("device.collections"))
        """
        try:
            data = descriptor_of(collections)
        except (KeyError, TypeError, AttributeError, ValueError):
            raise InvalidArgumentError("those are not WebHID's collections. Pass all of device.collections.") from None
        return cls(data)

    @functools.cached_property
    def is_numbered(self) -> bool:
        """Whether its reports have ids. If not, the one id is 0.

        >>> device.descriptor.is_numbered
        """
        return any(report_id for _, report_id in self._reports)

    def collections(self) -> list[dict[str, Any]]:
        """Its collections in the form of WebHID's `device.collections`, with no blocklist applied.

        >>> descriptor.collections()[0]["usagePage"]
        """
        return [described(each) for each in self._top]

    def report_bits(self, kind: Kind) -> dict[int, int]:
        """The size of each report of one kind by its id, which is not counted.

        Args:
            kind: "input", "output" or "feature".

        >>> descriptor.report_bits("input")
        """
        if kind not in KINDS:
            raise InvalidArgumentError(f'{kind!r:.40} is no kind of report. Use "input", "output" or "feature".')
        return {report_id: bits for (own, report_id), bits in self._bits.items() if own == kind}

    def decode(self, kind: Kind, report_id: int, data: Bytes) -> dict[str, Any]:
        """A report, without its id, as named fields.

        Args:
            kind: "input", "output" or "feature".
            report_id: The report's id, or 0 if the device numbers none.
            data: The report, as bytes, numbers or hex.

        Raises:
            InvalidArgumentError: The device has no such report.

        >>> descriptor.decode("input", 0, "01 05 fb")
        """
        return fields.decode(self._fields_of(kind, report_id), as_bytes(data))

    def encode(self, kind: Kind, report_id: int, values: Mapping[str, Any]) -> bytes:
        """The reverse of `decode`.

        Args:
            kind: "input", "output" or "feature".
            report_id: The report's id, or 0 if the device numbers none.
            values: The fields by name. Those that are left out are 0.

        Raises:
            InvalidArgumentError: There is no such report or field, or a value does not fit.

        >>> descriptor.encode("input", 0, {"button_1": 1, "x": 5, "y": -5})
        """
        return fields.encode(self._fields_of(kind, report_id), values, (self._bits[kind, report_id] + 7) // 8)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each field.

        >>> descriptor.to_frame().query("kind == 'output'")
        """
        import pandas as pd

        return pd.DataFrame(self._rows(), columns=_COLUMNS)

    def check_id(self, kind: Kind, report_id: int) -> None:
        """InvalidArgumentError unless there is such a report."""
        if not isinstance(report_id, int) or (kind, report_id) not in self._reports:
            known = ", ".join(map(str, self.report_bits(kind)))
            remedy = f"Its {kind} ids are {known}." if known else f"It has no {kind} reports."
            raise InvalidArgumentError(f"the device has no {kind} report {report_id!r:.20}. {remedy}")

    @functools.cached_property
    def _fields(self) -> dict[tuple[Kind, int], list[fields.Field]]:
        return {key: fields.fields_of(own) for key, own in self._reports.items()}

    def _fields_of(self, kind: Kind, report_id: int) -> list[fields.Field]:
        self.check_id(kind, report_id)
        return self._fields[kind, report_id]

    def _rows(self) -> list[tuple[object, ...]]:
        return [
            (*key, f.name, f.start, f.item.size, f.count, f.item.logical_minimum, f.item.logical_maximum)
            for key, own in self._fields.items()
            for f in own
        ]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ReportDescriptor) and other.data == self.data

    def __hash__(self) -> int:
        return hash(self.data)

    def __repr__(self) -> str:
        reports = [f"{kind} {report_id} ({(bits + 7) // 8} B)" for (kind, report_id), bits in self._bits.items()]
        return f"<ReportDescriptor: {', '.join(reports[:8])}{', ...' if len(reports) > 8 else ''}>"

    def _repr_html_(self) -> str:
        return display.table(_COLUMNS, [[str(cell) for cell in row] for row in self._rows()[:100]])
