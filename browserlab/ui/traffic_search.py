"""The reports that fit the device panel's filter, a page at a time."""

import bisect
import re
import threading
from collections.abc import Sequence
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.devices.traffic import Decoder, Entry, Report, decoded, masked, traffic_frame
from browserlab.known_secrets import scrub

ROWS = 100
_SHOWN_BYTES = 64
_SHOWN_CHARACTERS = 500
_LOOK_BACK = 2000
_MOST_CHOICES = 300


class Filter(NamedTuple):
    """An empty string lets everything through."""

    device: str
    direction: str
    kind: str
    report_id: str
    text: str

    @classmethod
    def of(cls, message: Json) -> "Filter":
        return cls(*(str(message["filter"][name]) for name in cls._fields))


class TrafficSearch:
    """It remembers its matches, so each report is looked at once. Call it off the core's loop, one call at a time."""

    def __init__(self, wanted: Filter, decoders: Sequence[Decoder]) -> None:
        self.wanted, self.decoders = wanted, decoders
        self.abandoned = threading.Event()
        """Set it to end a search whose result nobody needs any more."""
        self._words = wanted.text.lower().strip()
        self._bytes = _as_bytes(self._words)
        self._matches: list[Entry] = []
        self._searched_to = 0

    def page(self, entries: list[Entry], newest: int | None) -> Json:
        """The matches from the number `newest` back, or the latest. Each way to turn names its page's `newest`."""
        matches = self._update(entries)
        end = len(matches) if newest is None else bisect.bisect_right(matches, newest, key=_seq)
        end = end or min(ROWS, len(matches))  # That page has been dropped, so the oldest takes its place.
        start = max(0, end - ROWS)
        turns: dict[str, int | None] = {}
        if end < len(matches):
            turns["Newest"] = None
            turns["Newer"] = matches[end + ROWS - 1].seq if end + ROWS < len(matches) else None
        if start:
            turns["Older"] = matches[start - 1].seq
            turns["Oldest"] = matches[(start - 1) % ROWS].seq
        return {
            "rows": [self._row(each, entries) for each in reversed(matches[start:end])],
            "skipped": len(matches) - end,
            "matches": len(matches),
            "turns": turns,
            "choices": _choices(entries),
        }

    def to_csv(self, entries: list[Entry]) -> bytes:
        """All matches, the oldest first."""
        from browserlab.devices.traffic_frame import for_spreadsheet

        frame = traffic_frame(self._update(entries), self.decoders)
        return for_spreadsheet(frame).to_csv(index=False, lineterminator="\n").encode()

    def _update(self, entries: list[Entry]) -> list[Entry]:
        kept_from = bisect.bisect_left(self._matches, entries[0].seq, key=_seq) if entries else len(self._matches)
        del self._matches[:kept_from]
        for entry in entries[bisect.bisect_right(entries, self._searched_to, key=_seq) :]:
            if self.abandoned.is_set():
                break
            if self._fits(entry):
                self._matches.append(entry)
            self._searched_to = entry.seq
        return self._matches

    def _fits(self, entry: Entry) -> bool:
        report, wanted = entry.report, self.wanted
        if not (
            wanted.direction in ("", report.direction)
            and wanted.kind in ("", report.kind)
            and wanted.report_id in ("", str(report.report_id))
            and (not wanted.device or wanted.device == scrub(report.device))
        ):
            return False
        if not self._words:
            return True
        if self._bytes:
            return self._bytes in masked(report).data
        return self._words in f"{self._fields(masked(report))} {entry.error or ''}".lower()

    def _fields(self, report: Report) -> str:
        fields = decoded(report, self.decoders).items()
        return scrub(" ".join(f"{name}={value}" for name, value in fields if value != report.data))

    def _row(self, entry: Entry, entries: list[Entry]) -> Json:
        """A byte counts as changed if the report of the same kind and id before it had another."""
        report, at = masked(entry.report), bisect.bisect_left(entries, entry.seq, key=_seq)
        earlier = (entries[each].report for each in reversed(range(max(0, at - _LOOK_BACK), at)))
        before = next((masked(each).data for each in earlier if _channel(each) == _channel(report)), report.data)
        shown = report.data[:_SHOWN_BYTES]
        return {
            "seq": entry.seq,
            "time": report.time,
            "direction": report.direction,
            "device": scrub(report.device),
            "kind": report.kind,
            "id": report.report_id,
            "bytes": [*shown],
            "more": len(report.data) - len(shown),
            "changed": [n for n, byte in enumerate(shown) if before[n : n + 1] != bytes([byte])],
            "fields": (entry.error or self._fields(report))[:_SHOWN_CHARACTERS],
        }


def _as_bytes(text: str) -> bytes | None:
    """What "02 4b", "024b" or "0x02, 0x4b" stands for. None if the text is not whole bytes."""
    try:
        return bytes.fromhex(re.sub(r"\b0x|[,:]", " ", text))
    except ValueError:
        return None


def _choices(entries: list[Entry]) -> Json:
    """What the filter's lists offer, by the names in `Filter`."""
    seen = {(each.report.source, each.report.kind, each.report.report_id) for each in entries}
    return {
        "device": sorted({scrub(source.label) for source, _, _ in seen})[:_MOST_CHOICES],
        "kind": sorted({kind for _, kind, _ in seen})[:_MOST_CHOICES],
        "report_id": sorted({number for _, _, number in seen if number is not None})[:_MOST_CHOICES],
    }


def _seq(entry: Entry) -> int:
    return entry.seq


def _channel(report: Report) -> tuple[object, ...]:
    return report.source, report.direction, report.kind, report.report_id
