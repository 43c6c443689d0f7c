"""A virtual device that answers from a recording."""

import bisect
import collections
from collections.abc import Sequence

from browserlab.devices.traffic import Report, Source, masked
from browserlab.devices.virtual import Unanswered, VirtualDevice

Key = tuple[str, int | None, bytes | None]


class ReplayedDevice(VirtualDevice):
    """A request gets the input reports that followed it, at once. `misses` has the requests that were not held.

    One that was recorded several times gets its answers in turn, and then the last again. A feature report is known
    by the one of its id that was sent before it, since many devices take a command that way and hand back its result.

    >>> replay = bl.DeviceRecording.load("apply.json").replay()
    >>> replay.misses
    """

    def __init__(self, source: Source, reports: Sequence[Report]) -> None:
        assert source.descriptor
        super().__init__(source.descriptor, vendor_id=source.vendor_id, product_id=source.product_id, name=source.name)
        self.misses: list[Report] = []
        self._exchanges: list[tuple[bytes, list[Report]]] = [(b"", [])]
        self._positions: dict[Key, list[int]] = collections.defaultdict(list)
        self._position = 0
        self._commands: dict[int | None, bytes] = {}
        for each in reports:
            if each.kind == "input":
                self._exchanges[-1][1].append(each)
            else:
                self._positions[self._key(each)].append(len(self._exchanges))
                self._exchanges.append((each.data, []))
        self.on_open(self._start)
        self.on_output(lambda report_id, data: self._answer(self._wire.report("out", "output", report_id, data)))
        self.on_set_feature(lambda report_id, data: self._answer(self._wire.report("out", "feature", report_id, data)))
        self.on_get_feature(lambda report_id: self._answer(self._wire.report("in", "feature", report_id, b"")))

    def _key(self, request: Report) -> Key:
        if request.direction == "in":
            return "get", request.report_id, self._commands.get(request.report_id)
        data = masked(request).data
        if request.kind == "feature":
            self._commands[request.report_id] = data
        return request.kind, request.report_id, data

    def _start(self) -> None:
        self._commands.clear()
        self._play(0)

    def _answer(self, request: Report) -> bytes:
        positions = self._positions.get(self._key(request))
        if not positions:
            self.misses.append(request)
            asked = (
                request.summary.removeprefix("out ")
                if request.direction == "out"
                else f"such read of feature {request.report_id}"
            )
            raise Unanswered(
                f"the recording holds no {asked}, so {self.name} does not answer. Record again, with this request."
            )
        return self._play(positions[min(bisect.bisect(positions, self._position), len(positions) - 1)])

    def _play(self, position: int) -> bytes:
        self._position = position
        data, following = self._exchanges[position]
        for each in following:
            self._wire.send(each.report_id or 0, each.data)
        return data
