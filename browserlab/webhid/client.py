"""One document's use of the devices that its origin is granted."""

import itertools
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from browserlab.cdp.scripts import Caller
from browserlab.cdp.session import Session
from browserlab.devices.device import Device
from browserlab.devices.traffic import Entry, Report, Traffic
from browserlab.errors import DeviceError
from browserlab.loop import spawn
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.grants import Grant, Grants, origin_of
from browserlab.webhid.messages import Message, described, is_wanted
from browserlab.webhid.observer import Observer
from browserlab.webhid.open_device import OpenDevice
from browserlab.webhid.outbox import Outbox

Choose = Callable[["Client", Callable[[Device], bool]], Awaitable[list[Device] | None]]
"""Answers `requestDevice` with devices that are granted by then, or with None to leave it to the browser's chooser."""


class Host(Protocol):
    """What the tabs of a Lab share."""

    grants: Grants
    traffic: Traffic

    def forget(self, grant: Grant) -> None: ...

    def report_error(self, error: DeviceError) -> None:
        """Tell the user the cause, since the page learns only that its call failed."""


class Client:
    """Answers one document's calls. The document knows each device by a key, which ends with the grant or connection.

    An answer of None is a failure, for which the page script throws the error that the browser would.
    """

    def __init__(self, host: Host, traffic: Traffic, choose: Choose, session: Session, caller: Caller) -> None:
        self.origin = origin_of(caller.origin)
        self.outbox = Outbox(session, caller)
        self.on_end: list[Callable[[], object]] = []
        self._host, self._traffic, self._choose = host, traffic, choose
        self._observer = Observer(self._log_native, self.origin)
        self._keys: dict[Device, int] = {}
        self._numbers = itertools.count(1)
        self._forgetting: Device | None = None
        self._open: dict[int, OpenDevice] = {}

    def handle(self, message: Message) -> None:
        number = message.get("number", int, 0)
        match message.get("type", str):
            case "write" | "set_feature" | "get_feature" as request:
                if opened := self._open.get(message.get("key", int)):
                    opened.transfer(number, request, message.get("id", int) & 0xFF, message.data)
                else:
                    self.outbox.send("answer", number, None)
            case "list":
                self.outbox.send("answer", number, [self._describe(each) for each in self._granted()])
            case "back":  # It is back from the browser's cache or a lost connection, without its devices.
                for each in self._granted():
                    self.connect(each)
            case "request":
                spawn(self._request(number, message.filters("filters"), message.filters("exclusionFilters")))
            case "open":
                spawn(self._open_device(number, message.get("key", int)))
            case "close":
                self._close(message.get("key", int))
            case "forget":
                if device := self._device(message.get("key", int)):
                    self._forgetting = device  # It gets no disconnect event, unlike the origin's other documents.
                    self._host.forget(Grant(device, self.origin or ""))
                    self._forgetting = None
                self.outbox.send("answer", number, True)
            case "source" | "passed" | "failed":
                self._observer.handle(message)

    def connect(self, device: Device) -> None:
        if device not in self._keys and device in self._granted():
            self.outbox.send("connect", self._describe(device))

    def add_silently(self, device: Device) -> None:
        """Give it a key now, since a device that the page has chosen comes with no connect event."""
        self._describe(device)

    def disconnect(self, device: Device) -> None:
        if exposure_of(device._wire).collections:
            description = self._describe(device)
            if device is not self._forgetting:
                self.outbox.send("disconnect", description)
            self._close(self._keys.pop(device))

    def end(self) -> None:
        self.outbox.is_closed = True
        self._keys.clear()
        for key in list(self._open):
            self._close(key)
        while self.on_end:
            self.on_end.pop()()

    def _log_native(self, report: Report, origin: str | None) -> Entry:
        """The Lab's log gets bridged reports from the devices themselves, but native ones only from here."""
        self._host.traffic.add(report, origin)
        return self._traffic.add(report, origin)

    def _granted(self) -> list[Device]:
        every = self._host.grants.of(self.origin)
        return [each for each in every if each.connected and exposure_of(each._wire).collections]

    def _device(self, key: int) -> Device | None:
        return next((device for device, own in self._keys.items() if own == key), None)

    def _describe(self, device: Device) -> dict[str, Any]:
        if device not in self._keys:
            self._keys[device] = next(self._numbers)
        return described(device._wire) | {"key": self._keys[device]}

    async def _request(self, number: int, filters: list[Any], exclusions: list[Any]) -> None:
        def wanted(device: Device) -> bool:
            return device.connected and is_wanted(device._wire, filters, exclusions)

        chosen = await self._choose(self, wanted) if self.origin else []
        self.outbox.send(
            "answer", number, chosen and [self._describe(each) for each in chosen if each in self._granted()]
        )

    async def _open_device(self, number: int, key: int) -> None:
        device = self._device(key)
        if device is None or key in self._open:
            self.outbox.send("answer", number, None)
            return
        opened = self._open[key] = OpenDevice(device._wire, key, self.outbox, self._traffic, self.origin)
        try:
            await device._wire.acquire(opened)
        except DeviceError as error:
            self._close(key)
            self._host.report_error(error)
        is_open = self._open.get(key) is opened
        self.outbox.send("answer", number, is_open or None)
        if is_open:
            opened.start_input()

    def _close(self, key: int) -> None:
        if opened := self._open.pop(key, None):
            opened.close()
