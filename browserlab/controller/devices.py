"""The operations of `lab.devices`."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from browserlab import deadline, loop
from browserlab.controller.device_state import Which
from browserlab.controller.gate import WRITE, Call, audited, require_audit_log
from browserlab.controller.permission import permit
from browserlab.devices import hardware
from browserlab.devices.arguments import check_function, plain
from browserlab.devices.device import Device
from browserlab.devices.traffic import masked, traffic_frame
from browserlab.devices.virtual import VirtualDevice
from browserlab.devices.wire import Payload
from browserlab.errors import (
    AmbiguousTargetError,
    DeniedError,
    InvalidArgumentError,
    NotFoundError,
)
from browserlab.guard.policy import acting_as, current_actor, is_bound
from browserlab.loop import on_core
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.grants import origin_named

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.controller.lab_state import LabState

_COLUMNS = ["id", "name", "vendor_id", "product_id", "serial", "manufacturer", "interface", "usage_page", "usage"]


class AsyncDevices:
    """`lab.devices`, to be awaited.

    >>> await lab.devices.aio.list()
    """

    def __init__(self, lab: "LabState") -> None:
        self._lab, self._state = lab, lab.devices

    @on_core
    async def list(self) -> "pd.DataFrame":
        """A row for each interface of each real device, and for each virtual one that has been added or attached.

        >>> lab.devices.list().query("usage_page >= 0xFF00")
        """
        with audited(self._lab, Call("list_devices", verb="list the devices")):
            rows = [
                [
                    *(getattr(each._wire.identity, name) for name in _COLUMNS),
                    isinstance(each, VirtualDevice),
                    each.connected,
                ]
                for each in await self._state.all(quiet=False)
            ]
        return await asyncio.to_thread(_frame, rows, [*_COLUMNS, "virtual", "connected"])

    @on_core
    async def open(
        self,
        id: Which | None = None,
        *,
        vendor_id: int | None = None,
        product_id: int | None = None,
        serial: str | None = None,
        name: str | None = None,
        interface: int | None = None,
        usage_page: int | None = None,
        usage: int | None = None,
        timeout: float = 0,
    ) -> Device:
        """Open the one device that fits all that is given. With a `timeout` it waits for it to be plugged in.

        >>> device = lab.devices.open(vendor_id=0x1209, usage_page=0xFF00)
        """
        given = {"id": id.id if isinstance(id, Device) else id, "vendor_id": vendor_id, "product_id": product_id}
        given |= {"serial": serial, "name": name, "interface": interface, "usage_page": usage_page, "usage": usage}
        wanted = {key: plain(value) for key, value in given.items() if value is not None}
        call = Call("open_device", dict(wanted), verb="open the device", owner_only=True)

        async def find() -> Device:
            every = [each for each in await self._state.all() if each.connected]
            found = [each for each in every if wanted.items() <= vars(each._wire.identity).items()]
            listed = "; ".join(f"{each.id}: {each._wire.identity}" for each in found or every)
            if len(found) > 1:
                raise AmbiguousTargetError(f"{len(found)} interfaces fit: {listed}. Pass the id of one.")
            if not found:
                hardware.library()
                raise deadline.NotYet(NotFoundError(f"none that is plugged in fits. There are: {listed or 'none'}."))
            return found[0]

        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            if any(isinstance(wanted.get(key), str) for key in ("vendor_id", "product_id", "usage_page", "usage")):
                raise InvalidArgumentError("ids and usages are numbers. Write 0x1209, without quotes.")
            if not isinstance(id, Which | None):
                raise InvalidArgumentError(
                    f"{id!r:.60} is no id from lab.devices.list(). Name it, as in vendor_id=0x1209."
                )
            async with deadline.Deadline(seconds := deadline.seconds_of(timeout, 0), step=seconds + 30) as time_limit:
                device = id if isinstance(id, Device) else await time_limit.retry(find)
            await device.aio.open()
            self._state.opened.add(device)
            self._state.follow(device)
            return device

    @on_core
    async def add(self, device: VirtualDevice) -> VirtualDevice:
        """Put a virtual device on the list and into choosers. No page is granted it by that.

        >>> lab.devices.add(pad)
        """
        call = Call("add_device", verb="add the device", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            if not isinstance(device, VirtualDevice):
                raise InvalidArgumentError("add takes a bl.VirtualDevice. Real devices are listed by themselves.")
            call.arguments["device"] = str(device._wire.identity)
            self._state.follow(device)
            return device

    @on_core
    async def remove(self, device: Which) -> None:
        """Revoke all of a device's grants, and take a virtual one off the list.

        >>> lab.devices.remove(pad)
        """
        call = Call("remove_device", verb="remove the device", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            call.arguments["device"] = str((device := await self._state.resolve(device))._wire.identity)
            self._state.unfollow(device)

    @on_core
    async def grants(self) -> "pd.DataFrame":
        """Which origin may use which device, and who said so.

        >>> lab.devices.grants()
        """
        rows = [[each.device.id, each.device.name, each.origin, by] for each, by in self._state.grants.givers.items()]
        return await asyncio.to_thread(_frame, rows, ["id", "name", "origin", "by"])

    @on_core
    async def revoke(self, device: Which | None = None, *, origin: str | None = None) -> None:
        """End the grants of a device, of an origin, or all. To its pages the device is unplugged.

        >>> lab.devices.revoke(pad, origin="https://example.com")
        """
        call = Call("revoke_device", {"origin": origin}, verb="revoke the grant")
        with audited(self._lab, call):
            which, place = device and await self._state.resolve(device), origin and origin_named(origin)
            call.arguments["device"] = which and str(which._wire.identity)
            for grant in list(self._state.grants.givers):
                if which in (None, grant.device) and place in (None, grant.origin):
                    self._state.grants.remove(grant)

    @on_core
    async def send(
        self,
        device: Which,
        report_id: int,
        data: Payload = b"",
        *,
        kind: Literal["output", "feature", "read_feature", "input"] = "output",
        timeout: float | None = None,
    ) -> bytes | None:
        """One report, on the audit log. An agent needs approval. "input" makes a virtual device send it.

        >>> lab.devices.send("/dev/hidraw3", 2, "01 ff")
        """
        report_id = plain(report_id)
        call = Call("send_report", {"report_id": report_id, "kind": kind}, WRITE, verb="send the report", asks=True)
        with audited(self._lab, call):
            if kind not in ("output", "feature", "read_feature", "input"):
                raise InvalidArgumentError(
                    f'kind={kind!r} is unknown. Use "output", "feature", "read_feature" or "input".'
                )
            device = await self._state.resolve(device)
            wire, own = device._wire, "feature" if kind == "read_feature" else kind
            call.arguments["device"] = call.subject = str(wire.identity)
            report = masked(wire.report("out", kind, report_id, packed := wire.packed(own, report_id, data)))
            call.arguments["data"], call.texts = report.data.hex(), (f"{kind} {report_id}: {report.data.hex(' ')}",)
            if kind == "input" and not isinstance(device, VirtualDevice):
                raise InvalidArgumentError("only a virtual device can be made to send an input report.")
            if is_bound() and not (exposure_of(wire).collections and exposure_of(wire).passes(own, report_id)):
                raise DeniedError("WebHID's blocklist protects that report, from agents and workflows too.")
            await permit(self._lab, call, "about:blank")
            require_audit_log(self._lab, call)
            self._state.follow(device)
            if isinstance(device, VirtualDevice) and kind == "input":
                device.send_input(report_id, packed)
                return None
            self._state.opened.add(device)  # It stays open, for its reply to be seen.
            with acting_as("code" if is_bound() else current_actor.get()):
                if kind == "read_feature":
                    return await device.aio.get_feature(report_id, timeout=timeout)
                await (device.aio.write if kind == "output" else device.aio.set_feature)(
                    report_id, packed, timeout=timeout
                )
                return None

    @on_core
    async def traffic(self) -> "pd.DataFrame":
        """As `tab.hid.traffic()`, for all tabs and for your own code, with each report once.

        >>> lab.devices.traffic().tail()
        """
        call = Call("device_traffic", verb="read the traffic", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            log, decoders = self._state.traffic, [*self._state.decoders.values()]
            return await asyncio.to_thread(traffic_frame, [*log.entries], decoders, log.dropped)

    @on_core
    async def on_change(self, function: Callable[[Device], object]) -> Callable[[], object]:
        """Have `function(device)` called when one is plugged in or unplugged. Returns a function that stops that.

        >>> lab.devices.on_change(lambda device: print(device, device.connected))
        """
        check_function(function, "on_change")
        in_turn = asyncio.Lock()

        async def call(device: Device) -> None:
            async with in_turn:
                try:
                    await asyncio.to_thread(function, device)
                except Exception as error:  # noqa: BLE001 - it is the user's function, and they are told.
                    loop.warn(f"The function given to on_change failed: {type(error).__name__}: {error}")

        await self._state.all()
        self._state.watch()
        stop = self._state.plugged.connect(lambda device: loop.spawn(call(device)))
        return lambda: loop.call(stop)


def _frame(rows: Sequence[Sequence[object]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=columns)
    return frame.astype({"interface": "Int64"}) if "interface" in columns else frame
