"""What has passed between hosts and devices."""

import collections
import contextlib
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from browserlab.devices.descriptor import ReportDescriptor
from browserlab.errors import InvalidArgumentError
from browserlab.known_secrets import any_known, scrub

if TYPE_CHECKING:
    import pandas as pd

MAX_REPORTS = 100_000
MAX_BYTES = 32 << 20
COLUMNS = ["seq", "time", "direction", "api", "device", "kind", "report_id", "data", "fields", "error"]


@dataclass(frozen=True, eq=False)
class Source:
    api: str
    """"hid", "serial" or "usb"."""
    name: str
    vendor_id: int
    product_id: int
    descriptor: ReportDescriptor | None = None

    @property
    def label(self) -> str:
        return self.name or f"{self.vendor_id:04x}:{self.product_id:04x}"


class Report(NamedTuple):
    """A report, or a piece of a serial stream, or a USB transfer. `data` is without the report's id.

    >>> report = device.read()
    >>> report.report_id, report.data, report.fields
    """

    time: float
    direction: Literal["in", "out"]
    """The direction as the host sees it."""
    kind: str
    """"input", "output" or "feature"; "stream"; "transfer", "control" or "isochronous"."""
    report_id: int | None
    """For USB this is the endpoint."""
    data: bytes
    source: Source
    setup: Mapping[str, Any] | None = None
    """The setup packet of a USB control transfer."""

    @property
    def api(self) -> str:
        """ "hid", "serial" or "usb".

        >>> report.api
        """
        return self.source.api

    @property
    def device(self) -> str:
        """The device's name.

        >>> report.device
        """
        return self.source.label

    @property
    def fields(self) -> dict[str, Any]:
        """The data by name, as far as the descriptor tells.

        >>> device.read().fields["x"]
        """
        if self.source.descriptor:
            with contextlib.suppress(InvalidArgumentError):  # Devices send what they have not declared.
                return self.source.descriptor.decode(self.kind, self.report_id, self.data)  # type: ignore[arg-type]
        return dict(self.setup or {})

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    @property
    def summary(self) -> str:
        """Its direction, kind, id and data on one line.

        >>> print(device.read().summary)
        """
        kind = self.kind if self.report_id is None else f"{self.kind} {self.report_id}"
        return f"{self.direction} {kind}: {masked(self).data[:64].hex(' ')}{' ...' if len(self.data) > 64 else ''}"


Decoder = Callable[[Report], Mapping[str, Any] | None]


@dataclass(slots=True)
class Entry:
    seq: int
    report: Report
    origin: str | None
    """The origin of the page that saw it."""
    error: str | None = None


@dataclass
class Traffic:
    """A log that keeps the latest reports, and counts those that it has dropped."""

    dropped: int = 0
    entries: collections.deque[Entry] = field(default_factory=collections.deque)
    _bytes: int = 0
    _numbers: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))

    def add(self, report: Report, origin: str | None = None, error: str | None = None) -> Entry:
        self.entries.append(entry := Entry(next(self._numbers), report, origin, error))
        self._bytes += len(report.data)
        while len(self.entries) > MAX_REPORTS or self._bytes > MAX_BYTES:
            self._bytes -= len(self.entries.popleft().report.data)
            self.dropped += 1
        return entry

    def clear(self) -> None:
        self.entries.clear()
        self.dropped = self._bytes = 0


def masked(report: Report) -> Report:
    """The report without the stored passwords that a page may have sent in it."""
    if not any_known():
        return report
    data = scrub(report.data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return report._replace(data=data)


def decoded(report: Report, decoders: Sequence[Decoder]) -> dict[str, Any]:
    """What the users' decoders make of it or, if none knows it, what the descriptor does."""
    fields: dict[str, Any] = {}
    for decoder in decoders:
        try:
            fields |= decoder(report) or {}
        except Exception as error:  # noqa: BLE001 - it is shown in the report's row.
            fields["decoder_error"] = f"{getattr(decoder, '__name__', 'a decoder')}: {type(error).__name__}: {error}"
    return fields or report.fields


def traffic_frame(entries: Iterable[Entry], decoders: Sequence[Decoder] = (), dropped: int = 0) -> "pd.DataFrame":
    import pandas as pd

    from browserlab.devices.traffic_frame import TrafficFrame

    def row(entry: Entry) -> tuple[object, ...]:
        each = masked(entry.report)
        what = each.kind, each.report_id, each.data, decoded(each, decoders), entry.error
        return entry.seq, each.time, each.direction, each.api, scrub(each.device), *what

    frame = TrafficFrame(map(row, entries), columns=COLUMNS).astype({"seq": "int64", "report_id": "Int64"})
    frame["time"] = pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("us")
    frame.attrs["dropped"] = dropped
    return frame
