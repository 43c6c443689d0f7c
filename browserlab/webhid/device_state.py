"""The devices that a Lab knows, and who may use them."""

import asyncio
import contextlib
import dataclasses

from browserlab import loop
from browserlab.controller.lab_state import LabState
from browserlab.devices import hardware
from browserlab.devices.device import Device
from browserlab.devices.traffic import Decoder, Traffic
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import DeviceError, InvalidArgumentError, NotFoundError, StorageError
from browserlab.events import Signal, Unsubscribe
from browserlab.webhid.bridge import Bridge
from browserlab.webhid.grants import Grant, Grants

Which = Device | str
"""A device, or its id."""

_SCAN_SECONDS = 0.5


class DeviceState:
    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self.grants, self.traffic = Grants(), Traffic()
        self.decoders: dict[object, Decoder] = {}
        self.virtual: list[VirtualDevice] = []
        self.bridges: list[Bridge] = []
        """One for each open tab."""
        self.opened: set[Device] = set()
        self.changed: Signal[None] = Signal()
        """The list of devices, a grant or a chooser has changed."""
        self.plugged: Signal[Device] = Signal()
        self.problem: Signal[str] = Signal()
        self._followed: dict[Device, list[Unsubscribe]] = {}
        self._watching: asyncio.Task[None] | None = None
        self.plugged.connect(lambda _: self.changed.emit(None))
        lab.before_closing.insert(0, self._close)
        self.grants.added.connect(lambda grant: self._notify_pages(grant, True))
        self.grants.removed.connect(self._revoked)

    async def all(self, *, quiet: bool = True) -> list[Device]:
        try:
            return [*self.virtual, *await hardware.scan()]
        except DeviceError as error:
            if not quiet:
                loop.warn(f"Only virtual devices are listed: {error.args[0]}")
            return [*self.virtual]

    async def resolve(self, which: Which) -> Device:
        if isinstance(which, Device):
            return which
        if not isinstance(which, str):
            raise InvalidArgumentError(f"{which!r:.60} is not a device. Pass one, or an id from lab.devices.list().")
        for device in self.virtual if which.startswith("virtual:") else await self.all():
            if device.id == which:
                return device
        raise NotFoundError(f"no device has the id {which!r:.60}. List the devices to see their ids.")

    def follow(self, device: Device) -> None:
        """Log its traffic, and tell pages when it is plugged in or unplugged."""
        if device in self._followed:
            return
        wire = device._wire
        self._followed[device] = [
            wire.passed.connect(self.traffic.add),
            wire.plugged.connect(lambda _: self._plugged(device)),
            wire.failed.connect(self.report_error),
        ]
        if not isinstance(device, VirtualDevice):
            self.watch()
            return
        # Running a cell again makes its device anew, so the old one is dropped.
        for old in [each for each in self.virtual if each._wire.made_in_cell < device._wire.made_in_cell]:
            if dataclasses.replace(old._wire.identity, id=device.id) == wire.identity:
                self.unfollow(old)
        self.virtual.append(device)
        self.plugged.emit(device)

    def unfollow(self, device: Device) -> None:
        for grant in [each for each in self.grants.givers if each.device is device]:
            self.grants.remove(grant)
        for stop in self._followed.pop(device, ()):
            stop()
        self.virtual = [each for each in self.virtual if each is not device]
        self.changed.emit(None)

    def forget(self, grant: Grant) -> None:
        self.grants.remove(grant)
        arguments = {"device": str(grant.device._wire.identity), "origin": grant.origin}
        with contextlib.suppress(StorageError):  # The log keeps the record, and the next call is told.
            self._lab.audit.append(
                actor="page", cell=None, browser="lab", tab=None, action="forget_device", arguments=arguments,
                url_before=None, url_after=None, duration=0.0, outcome="ok", error=None,
            )  # fmt: skip

    def report_error(self, error: DeviceError) -> None:
        self.problem.emit(str(error))
        if error.reason == "permission":
            loop.warn(f"A page could not open a device: {error.args[0]}")

    def watch(self) -> None:
        """hidapi tells of no change, so from now on the list is read twice a second."""
        if self._watching is None and not self._lab.is_closed:
            self._watching = loop.spawn_for_lab(self._watch())

    async def _close(self) -> None:
        if self._watching:
            self._watching.cancel()
        for device in self.opened:
            device._wire.release(device.aio)
        for device in list(self._followed):
            self.unfollow(device)

    async def _watch(self) -> None:
        await self.all()
        stop = hardware.changed.connect(self.plugged.emit)
        try:
            with contextlib.suppress(DeviceError):
                while True:
                    await asyncio.sleep(_SCAN_SECONDS)
                    await hardware.scan()
        finally:
            stop()

    def _plugged(self, device: Device) -> None:
        for grant in [each for each in self.grants.givers if each.device is device]:
            self._notify_pages(grant, device.connected)
        if isinstance(device, VirtualDevice):
            self.plugged.emit(device)
        elif device not in hardware.found:
            self.unfollow(device)

    def _revoked(self, grant: Grant) -> None:
        if grant.device.connected:
            self._notify_pages(grant, False)
        else:
            self.changed.emit(None)

    def _notify_pages(self, grant: Grant, is_available: bool) -> None:
        for bridge in self.bridges:
            for client in bridge.clients_at(grant.origin):
                if is_available:
                    client.connect(grant.device)
                else:
                    client.disconnect(grant.device)
        self.changed.emit(None)
