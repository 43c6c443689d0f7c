"""A device that one document has open."""

import asyncio
import binascii
from collections.abc import Callable

from browserlab.devices.traffic import Report, Traffic
from browserlab.devices.wire import Request, Wire
from browserlab.errors import BrowserlabError
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.outbox import MAX_UNDELIVERED, Outbox


class OpenDevice:
    """Carries one document's reports to and from a device. Input waits until the page knows that it is open."""

    def __init__(self, wire: Wire, key: int, outbox: Outbox, traffic: Traffic, origin: str | None) -> None:
        self._wire, self._key, self._outbox, self._traffic, self._origin = wire, key, outbox, traffic, origin
        self._passes = exposure_of(wire).passes
        self._early: list[Report] = []
        self._stop: Callable[[], object] = wire.received.connect(self._early.append)

    def start_input(self) -> None:
        self._stop()
        self._stop = self._wire.received.connect(self._forward)
        while self._early:
            self._forward(self._early.pop(0))

    def close(self) -> None:
        self._stop()
        self._wire.release(self)

    def transfer(self, number: int, request: Request, report_id: int, data: bytes) -> None:
        wire, is_read = self._wire, request == "get_feature"
        kind = "output" if request == "write" else "feature"
        entry = None if is_read else self._traffic.add(wire.report("out", kind, report_id, data), self._origin)

        def failed(cause: object) -> None:
            (entry or self._traffic.add(wire.report("in", kind, report_id, b""), self._origin)).error = str(cause)
            self._outbox.send("answer", number, None)

        def done(future: asyncio.Future[bytes]) -> None:
            if error := future.exception():
                failed(error)
            elif is_read:
                self._traffic.add(wire.report("in", kind, report_id, future.result()), self._origin)
                prefix = bytes([report_id]) if report_id else b""
                self._outbox.send("answer", number, _base64(prefix + future.result()))
            else:
                self._outbox.send("answer", number, True)

        self._outbox.is_flush_due = True  # What the device answers at once goes out at once.
        try:
            if self._passes(kind, report_id):
                wire.submit(request, report_id, wire.packed(kind, report_id, data), done)  # type: ignore[arg-type]
            else:
                failed("WebHID's blocklist protects this report.")
        except BrowserlabError as error:
            failed(error)
        finally:
            self._outbox.flush()

    def _forward(self, report: Report) -> None:
        if not self._passes("input", report.report_id or 0):
            return
        if len(self._outbox.items) < MAX_UNDELIVERED:
            self._traffic.add(report, self._origin)
            self._outbox.send("input", self._key, report.report_id, _base64(report.data))
        else:
            self._traffic.dropped += 1


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()
