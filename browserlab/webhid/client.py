"""One document's use of the devices that its origin is granted."""

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from browserlab.cdp.scripts import Caller
from browserlab.cdp.session import Session
from browserlab.devices.device import Device
from browserlab.errors import DeviceError
from browserlab.loop import spawn
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.grants import Grant, origin_of
from browserlab.webhid.messages import Message, described, is_wanted
from browserlab.webhid.observer import Observer
from browserlab.webhid.opening import Opening
from browserlab.webhid.outbox import Outbox

if TYPE_CHECKING:
    from browserlab.webhid.bridge import Bridge


class Client:
    """The page knows a device by a key, which is this document's own, and ends with the grant or the connection.

    An answer of None is a failure, which the page words as the browser does.
    """

    def __init__(self, bridge: "Bridge", session: Session, caller: Caller) -> None:
        self.origin = origin_of(caller.origin)
        self.outbox = Outbox(session, caller)
        self.on_end: list[Callable[[], object]] = []
        self._bridge = bridge
        self._observer = Observer(bridge.note_native, self.origin)
        self._keys: dict[Device, int] = {}
        self._numbers = itertools.count(1)
        self._forgetting: Device | None = None
        self._open: dict[int, Opening] = {}

    def hear(self, message: Message) -> None:
        number = message.get("number", int, 0)
        match message.get("type", str):
            case "write" | "set_feature" | "get_feature" as request:
                if opening := self._open.get(message.get("key", int)):
                    opening.transfer(number, request, message.get("id", int) & 0xFF, message.data)
                else:
                    self.outbox.send("answer", number, None)
            case "list":
                self.outbox.send("answer", number, [self._told(each) for each in self._granted()])
            case "back":  # From the browser's cache, or from a time without a line. It has dropped its devices.
                for each in self._granted():
                    self.appear(each)
            case "request":
                spawn(self._request(number, message.filters("filters"), message.filters("exclusionFilters")))
            case "open":
                spawn(self._open_device(number, message.get("key", int)))
            case "close":
                self._close(message.get("key", int))
            case "forget":
                if device := self._device(message.get("key", int)):
                    self._forgetting = device  # It gets no disconnect event, unlike the origin's other documents.
                    self._bridge.host.forget(Grant(device, self.origin or ""))
                    self._forgetting = None
                self.outbox.send("answer", number, True)
            case "source" | "passed" | "failed":
                self._observer.hear(message)

    def appear(self, device: Device) -> None:
        if device not in self._keys and device in self._granted():
            self.outbox.send("connect", self._told(device))

    def expect(self, device: Device) -> None:
        """One that was chosen comes with no connect event."""
        self._told(device)

    def vanish(self, device: Device) -> None:
        if exposure_of(device._wire).collections:
            told = self._told(device)
            if device is not self._forgetting:
                self.outbox.send("disconnect", told)
            self._close(self._keys.pop(device))

    def end(self) -> None:
        self.outbox.is_closed = True
        self._keys.clear()
        for key in list(self._open):
            self._close(key)
        while self.on_end:
            self.on_end.pop()()

    def _granted(self) -> list[Device]:
        every = self._bridge.host.grants.of(self.origin)
        return [each for each in every if each.connected and exposure_of(each._wire).collections]

    def _device(self, key: int) -> Device | None:
        return next((device for device, own in self._keys.items() if own == key), None)

    def _told(self, device: Device) -> dict[str, Any]:
        if device not in self._keys:
            self._keys[device] = next(self._numbers)
        return described(device._wire) | {"key": self._keys[device]}

    async def _request(self, number: int, filters: list[Any], exclusions: list[Any]) -> None:
        def wanted(device: Device) -> bool:
            return device.connected and is_wanted(device._wire, filters, exclusions)

        chosen = await self._bridge.choose(self, wanted) if self.origin else []
        self.outbox.send("answer", number, chosen and [self._told(each) for each in chosen if each in self._granted()])

    async def _open_device(self, number: int, key: int) -> None:
        device = self._device(key)
        if device is None or key in self._open:
            return self.outbox.send("answer", number, None)
        opening = self._open[key] = Opening(device._wire, key, self.outbox, self._bridge.traffic, self.origin)
        try:
            await device._wire.acquire(opening)
        except DeviceError as error:
            self._close(key)
            self._bridge.host.complain(error)
        is_open = self._open.get(key) is opening
        self.outbox.send("answer", number, is_open or None)
        return opening.begin() if is_open else None

    def _close(self, key: int) -> None:
        if opening := self._open.pop(key, None):
            opening.close()
