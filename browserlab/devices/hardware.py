"""Real devices, through `hid` and libhidapi. A process has one handle on each: a second would steal replies."""

import asyncio
import contextlib
import dataclasses
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from browserlab.devices.descriptor import ReportDescriptor
from browserlab.devices.device import Device
from browserlab.devices.hidapi import library
from browserlab.devices.items import MAX_REPORT_BYTES
from browserlab.devices.wire import Identity, Request, Wire
from browserlab.errors import DescriptorError, DeviceError
from browserlab.events import Signal

# How long a read waits before it looks whether the device is to be closed.
_READ_MILLISECONDS = 100
_USUAL_FEATURE_BYTES = 64

found: list[Device] = []
"""The devices that are plugged in, and unplugged ones that their serial number would identify again."""
changed: Signal[Device] = Signal()
"""A device has been plugged in or unplugged."""

_lister = ThreadPoolExecutor(1, "browserlab-hid")
_scanning = asyncio.Lock()


async def scan() -> list[Device]:
    """The devices that are plugged in now."""
    async with _scanning:
        run = asyncio.get_running_loop().run_in_executor
        present = await run(_lister, _identities)
        for device in [each for each in found if each.connected and each._wire.identity not in present]:
            device._wire.set_connected(False)
        for identity in present:
            if any(each.connected and each._wire.identity == identity for each in found):
                continue
            same = (each for each in found if dataclasses.replace(each._wire.identity, id=identity.id) == identity)
            if known := next((each for each in same if not each.connected), None):
                known._wire.identity = identity
                known._wire.set_connected(True)
            else:
                _add(Device(HardwareWire(identity, await run(_lister, _descriptor, identity))))
        return [each for each in found if each.connected]


def _add(device: Device) -> None:
    def plugged(is_connected: bool) -> None:
        if not (is_connected or device.serial):  # The next one at its place may be another.
            found.remove(device)
        changed.emit(device)

    found.append(device)
    device._wire.plugged.connect(plugged)
    changed.emit(device)


def _identities() -> list[Identity]:
    """hidapi has a row for each top-level collection. The first stands for the interface."""
    by_path: dict[bytes, Identity] = {}
    for row in reversed(library().enumerate()):
        by_path[row["path"]] = Identity(
            os.fsdecode(row["path"]),
            row["product_string"] or "",
            row["vendor_id"],
            row["product_id"],
            row["serial_number"] or "",
            row["manufacturer_string"] or "",
            row["interface_number"] if row["interface_number"] >= 0 else None,
            row["usage_page"],
            row["usage"],
        )
    return sorted(by_path.values(), key=lambda each: each.id)


def _descriptor(identity: Identity) -> ReportDescriptor | None:
    """Linux shows it to anybody. Elsewhere it takes libhidapi 0.14, and the right to open the device."""
    hid = library()
    with contextlib.suppress(OSError, AttributeError, DescriptorError, hid.HIDException):
        if sys.platform == "linux":
            return ReportDescriptor(
                Path(f"/sys/class/hidraw/{Path(identity.id).name}/device/report_descriptor").read_bytes()
            )
        if hid.version < (0, 14):  # It could not read it, and before 0.12 it would seize the device on macOS.
            return None
        with hid.Device(path=os.fsencode(identity.id)) as handle:
            return ReportDescriptor(handle.get_report_descriptor())
    return None


class HardwareWire(Wire):
    """Its reader has a thread of its own, so that a pending read never holds up a write."""

    _reader: threading.Thread | None = None
    _handle: Any

    def backend_open(self) -> None:
        hid = library()
        try:
            self._handle = _lister.submit(hid.Device, path=os.fsencode(self.identity.id)).result()
        except hid.HIDException as error:
            raise self._refusal(error) from None
        self._stopping = threading.Event()
        self._reader = threading.Thread(target=self._read, name="browserlab-hid-reader", daemon=True)
        self._reader.start()

    def backend_close(self) -> None:
        if self._reader:
            self._stopping.set()
            self._reader.join()
            self._reader = None
            self._handle.close()

    def backend_do(self, request: Request, report_id: int, data: bytes, done: Callable[[bytes], None]) -> None:
        with self._failures():
            if request == "get_feature":
                bits = self.descriptor.report_bits("feature").get(report_id, 0) if self.descriptor else 0
                answer = self._handle.get_feature_report(report_id, 1 + ((bits + 7) // 8 or _USUAL_FEATURE_BYTES))[1:]
            else:
                send = self._handle.write if request == "write" else self._handle.send_feature_report
                send(bytes([report_id]) + data)
                answer = b""
        done(answer)

    def _read(self) -> None:
        is_numbered = bool(self.descriptor and self.descriptor.is_numbered)
        try:
            while not self._stopping.is_set():
                if data := self._handle.read(MAX_REPORT_BYTES + 1, _READ_MILLISECONDS):
                    if is_numbered:
                        self.arrive(data[0], data[1:])
                    else:
                        self.arrive(0, data)
        except library().HIDException:
            self.post(lambda: self.set_connected(False))

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except library().HIDException as error:
            if self._is_gone():
                raise self.unplugged() from None
            raise DeviceError(f"{self.identity} refused the report ({error}). Check its id and its length.") from None

    def _is_gone(self) -> bool:
        return self.identity not in _lister.submit(_identities).result()

    def _refusal(self, error: Exception) -> DeviceError:
        identity = self.identity
        if self._is_gone():
            return self.unplugged()
        if sys.platform != "linux" or "Permission denied" not in str(error):
            return DeviceError(f"{identity} cannot be opened ({error}). Close other programs that use it.")
        # By the HID device's own name, since one on Bluetooth has no USB parent.
        rule = f'KERNEL=="hidraw*", KERNELS=="*:{identity.vendor_id:04X}:{identity.product_id:04X}.*", TAG+="uaccess"'
        return DeviceError(
            f"you may not open {identity} at {identity.id}. Put this line in /etc/udev/rules.d/70-browserlab.rules, "
            f"run `sudo udevadm control --reload`, and plug the device in again:\n{rule}",
            "permission",
        )
