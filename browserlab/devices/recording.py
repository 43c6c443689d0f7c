"""A device's traffic, kept: to save, to compare, and to replay."""

import difflib
import itertools
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab import loop
from browserlab.devices.descriptor import ReportDescriptor, as_bytes
from browserlab.devices.replay import ReplayedDevice
from browserlab.devices.traffic import Entry, Report, Source, masked, traffic_frame
from browserlab.errors import InvalidArgumentError, StorageError
from browserlab.files import FilePath, load_versioned, save_versioned

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MAX_RECORDED = 500_000
# Past this many differing reports on a side, they are paired in order: aligning them takes the square.
_ALIGNED = 3000
_LATEST = 1 << 32
_DIRECTIONS_AND_KINDS = {("out", "output"), ("in", "input"), ("out", "feature"), ("in", "feature")}


class DeviceRecording:
    """What `device.record()` and `tab.hid.recording()` give.

    >>> pad = bl.DeviceRecording.load("apply.json").replay()
    """

    def __init__(
        self, descriptor: ReportDescriptor, name: str, vendor_id: int, product_id: int, reports: Iterable[Report] = ()
    ) -> None:
        self.descriptor = descriptor
        self.reports = list(reports)
        self._source = Source("hid", name, vendor_id, product_id, descriptor)
        self._left_out = 0

    @classmethod
    def load(cls, path: FilePath) -> "DeviceRecording":
        """Read what `save` wrote.

        Args:
            path: The file to read.

        Raises:
            StorageError: The file cannot be read, or is not such a file.

        >>> bl.DeviceRecording.load("apply.json").to_frame()
        """
        content = load_versioned(Path(path), FORMAT)
        place = "its head"
        try:
            device, began, reports = content["device"], _number(content, "began", _LATEST), content["reports"]
            vendor_id, product_id = (int(_number(device, name, 0xFFFF, int)) for name in ("vendor_id", "product_id"))
            own = cls(ReportDescriptor(device["descriptor"]), str(device["name"] or ""), vendor_id, product_id)
            if not isinstance(reports, list):
                raise TypeError("its reports are not a list")
            for at, each in enumerate(reports, 1):
                place = f"report {at}"
                direction, kind = each["direction"], each["kind"]
                if (direction, kind) not in _DIRECTIONS_AND_KINDS:
                    raise ValueError(f"there is no kind {kind!r} with direction {direction!r}")
                report_id, data = int(_number(each, "report_id", 255, int)), as_bytes(each["data"])
                time = began + _number(each, "time", _LATEST)
                own.reports.append(Report(time, direction, kind, report_id, data, own._source))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition(". ")[0]
            raise StorageError(
                f"the file {path} is no device recording, or is damaged in {place}: {cause:.120}. "
                "Mend it, or record again."
            ) from None
        return own

    def save(self, path: FilePath) -> Path:
        """Write it as JSON. Stored passwords are masked.

        Args:
            path: The file to write.

        Raises:
            StorageError: The file cannot be written.

        >>> recording.save("apply.json")
        """
        source, began = self._source, self.reports[0].time if self.reports else 0
        device = {"name": source.name, "vendor_id": source.vendor_id, "product_id": source.product_id}
        reports = [
            {"time": round(each.time - began, 6), "direction": each.direction, "kind": each.kind}
            | {"report_id": each.report_id, "data": each.data.hex(" ")}
            for each in map(masked, self.reports)
        ]
        content = {"device": device | {"descriptor": self.descriptor.data.hex()}, "began": began, "reports": reports}
        save_versioned(target := Path(path).expanduser(), FORMAT, content)
        return target

    def replay(self) -> ReplayedDevice:
        """A virtual device that answers as this one did. A request that is not held here goes into its `misses`.

        >>> tab.hid.attach(recording.replay())
        """
        return ReplayedDevice(self._source, self.reports)

    def to_frame(self) -> "pd.DataFrame":
        """With the columns of `tab.hid.traffic()`.

        >>> recording.to_frame()
        """
        return traffic_frame(Entry(at, each, None) for at, each in enumerate(self.reports, 1))

    def diff(self, other: "DeviceRecording") -> "pd.DataFrame":
        """A row for each report that the other has "added", "removed" or "changed", with the `offsets` that differ.

        Args:
            other: The recording to compare with.

        >>> quiet.diff(loud)
        """
        import pandas as pd

        if not isinstance(other, DeviceRecording):
            raise InvalidArgumentError("diff takes another recording. Read a file with bl.DeviceRecording.load(path).")
        ours, theirs = ([_content(each) for each in side.reports] for side in (self, other))
        rows: list[list[object]] = []
        for at, other_at in _differences(ours, theirs):
            if other_at is None:
                assert at is not None
                rows.append(["removed", at + 1, None, *ours[at].channel, ours[at].data, None, []])
            elif at is None:
                rows.append(["added", None, other_at + 1, *theirs[other_at].channel, None, theirs[other_at].data, []])
            else:
                data, other_data = ours[at].data, theirs[other_at].data
                offsets = [n for n, (x, y) in enumerate(itertools.zip_longest(data, other_data)) if x != y]
                rows.append(["changed", at + 1, other_at + 1, *ours[at].channel, data, other_data, offsets])
        columns = ["change", "seq", "other_seq", "direction", "kind", "report_id", "data", "other_data", "offsets"]
        return pd.DataFrame(rows, columns=columns).astype({"seq": "Int64", "other_seq": "Int64"})

    def _add(self, report: Report) -> None:
        if len(self.reports) < MAX_RECORDED:
            self.reports.append(report)
        else:
            self._left_out += 1

    def _check_whole(self) -> None:
        if self._left_out:
            loop.warn(f"A recording holds {MAX_RECORDED:,} reports, so the last {self._left_out:,} are left out.")

    def __len__(self) -> int:
        return len(self.reports)

    def __repr__(self) -> str:
        return f"<DeviceRecording of {self._source.label}: {len(self)} reports>"


class Content(NamedTuple):
    """What a comparison looks at in a report."""

    channel: tuple[str, str, int | None]
    """Its direction, kind and id."""
    data: bytes


Pair = tuple[int | None, int | None]


def _number(content: dict[str, Any], name: str, most: int, kind: type[float] = float) -> float:
    """A time may be below zero, since the clock can be set back."""
    value: float = content[name]
    if type(value) not in (int, float) or not (0 if kind is int else -most) <= value <= most or value != kind(value):
        raise ValueError(f"its {name} cannot be {value!r:.30}")
    return value


def _content(report: Report) -> Content:
    return Content((report.direction, report.kind, report.report_id), masked(report).data)


def _differences(ours: list[Content], theirs: list[Content]) -> list[Pair]:
    """Equal reports are aligned first and then, between those, reports of one kind and id."""
    pairs: list[Pair] = []
    for is_equal, own, other in _runs(ours, theirs):
        if is_equal:
            continue
        channels = [ours[at].channel for at in own], [theirs[at].channel for at in other]
        for is_alike, part, other_part in _runs(*channels):
            left, right = [own[at] for at in part], [other[at] for at in other_part]
            if is_alike:
                pairs += zip(left, right, strict=True)
            else:
                pairs += [*((at, None) for at in left), *((None, at) for at in right)]
    return pairs


def _runs(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[tuple[bool, range, range]]:
    same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False)))
    if max(len(ours), len(theirs)) - same > _ALIGNED:
        return [
            (ours[at : at + 1] == theirs[at : at + 1], range(len(ours))[at : at + 1], range(len(theirs))[at : at + 1])
            for at in range(max(len(ours), len(theirs)))
        ]
    codes = difflib.SequenceMatcher(None, ours[same:], theirs[same:], autojunk=False).get_opcodes()
    runs = [(tag == "equal", range(a + same, b + same), range(c + same, d + same)) for tag, a, b, c, d in codes]
    return [(True, range(same), range(same)), *runs]
