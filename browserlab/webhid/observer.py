"""What a document reports of its own WebHID, Web Serial and WebUSB traffic, which does not pass the kernel."""

import contextlib
import time
from collections.abc import Callable

from browserlab.devices.descriptor import ReportDescriptor
from browserlab.devices.traffic import Entry, Report, Source
from browserlab.errors import InvalidArgumentError
from browserlab.webhid.messages import InvalidMessage, Message

MAX_SOURCES = 256
_MAX_RECENT = 1000
_KINDS = ("input", "output", "feature", "stream", "transfer", "control", "isochronous")
_SETUP: dict[str, type[object]] = {"requestType": str, "recipient": str, "request": int, "value": int, "index": int}


class Observer:
    def __init__(self, note: Callable[[Report, str | None], Entry], origin: str | None) -> None:
        self._note, self._origin = note, origin
        self._sources: dict[int, Source] = {}
        self._recent: dict[int, Entry] = {}

    def handle(self, message: Message) -> None:
        kind = message.one_of("type", "source", "passed", "failed")
        if kind == "source":
            self._add_source(message)
        elif kind == "passed":
            self._add_report(message)
        elif entry := self._recent.pop(message.get("number", int), None):
            entry.error = message.get("error", str)[:200]

    def _add_source(self, message: Message) -> None:
        descriptor = None
        with contextlib.suppress(InvalidArgumentError):
            descriptor = ReportDescriptor.from_collections(message.get("collections", list, []))
        api, name = message.one_of("api", "hid", "serial", "usb"), message.get("name", str, "")[:200]
        name = name.encode(errors="replace").decode()
        ids = message.get("vendorId", int, 0) & 0xFFFF, message.get("productId", int, 0) & 0xFFFF
        self._sources[message.get("key", int)] = Source(api, name, *ids, descriptor)
        if len(self._sources) > MAX_SOURCES:
            del self._sources[next(iter(self._sources))]

    def _add_report(self, message: Message) -> None:
        if (source := self._sources.get(message.get("key", int))) is None:
            raise InvalidMessage
        direction, kind = message.one_of("direction", "in", "out"), message.one_of("kind", *_KINDS)
        setup = {name: message.get(name, type_) for name, type_ in _SETUP.items()} if kind == "control" else None
        report_id = message.get("id", int) if message.has("id") else None
        entry = self._note(Report(time.time(), direction, kind, report_id, message.data, source, setup), self._origin)
        if direction == "out":
            self._recent[message.get("number", int)] = entry
            if len(self._recent) > _MAX_RECENT:
                del self._recent[next(iter(self._recent))]
