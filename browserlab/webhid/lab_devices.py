"""`lab.devices`: listing, opening and revoking devices, and their traffic."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

from browserlab import deadline, loop, marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.actions import NEVER
from browserlab.controller.call import Call
from browserlab.controller.gate import checking, gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access
from browserlab.controller.questions import Panel
from browserlab.devices import hidapi
from browserlab.devices.arguments import check_function, plain
from browserlab.devices.device import Device
from browserlab.devices.traffic import Decoder, masked, traffic_frame
from browserlab.devices.virtual import VirtualDevice
from browserlab.devices.wire import Payload
from browserlab.errors import AmbiguousTargetError, DeniedError, InvalidArgumentError, NotFoundError
from browserlab.guard.policy import acting_as, current_actor, policy_applies
from browserlab.loop import on_core
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.device_state import DeviceState, Which
from browserlab.webhid.grants import origin_named

if TYPE_CHECKING:
    import pandas as pd


Function = TypeVar("Function", bound=Decoder)

_COLUMNS = ["id", "name", "vendor_id", "product_id", "serial", "manufacturer", "interface", "usage_page", "usage"]


class AsyncDevices:
    """`lab.devices`, to be awaited.

    >>> await lab.devices.aio.list()
    """

    def __init__(self, lab: LabState) -> None:
        self._lab, self._state = lab, lab.feature(DeviceState)

    @on_core
    async def list(self) -> "pd.DataFrame":
        """A row for each interface of each real device, and for each virtual one that has been added or attached.

        >>> lab.devices.list().query("usage_page >= 0xFF00")
        """
        async with gate(self._lab, Call("list_devices")):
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
        """Open the one device that fits all that is given.

        Args:
            id: A device, or its id in `list()`.
            vendor_id: Its USB vendor id.
            product_id: Its USB product id.
            serial: Its serial number.
            name: Its product name.
            interface: The number of its USB interface.
            usage_page: The usage page of its first collection.
            usage: The usage of that collection.
            timeout: Seconds to wait for it to be plugged in.

        Raises:
            NotFoundError: None fits.
            AmbiguousTargetError: Several fit.
            DeviceError: libhidapi is missing, or the system refuses access.

        >>> device = lab.devices.open(vendor_id=0x1209, usage_page=0xFF00)
        """
        given = {"id": id.id if isinstance(id, Device) else id, "vendor_id": vendor_id, "product_id": product_id}
        given |= {"serial": serial, "name": name, "interface": interface, "usage_page": usage_page, "usage": usage}
        wanted = {key: plain(value) for key, value in given.items() if value is not None}
        call = Call("open_device", dict(wanted))

        async def find() -> Device:
            every = [each for each in await self._state.all() if each.connected]
            found = [each for each in every if wanted.items() <= vars(each._wire.identity).items()]
            listed = "; ".join(f"{each.id}: {each._wire.identity}" for each in found or every)
            if len(found) > 1:
                raise AmbiguousTargetError(f"{len(found)} interfaces fit: {listed}. Pass the id of one.")
            if not found:
                hidapi.library()
                raise deadline.NotYet(NotFoundError(f"none that is plugged in fits. There are: {listed or 'none'}."))
            return found[0]

        async with gate(self._lab, call):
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

        Args:
            device: The virtual device.

        >>> lab.devices.add(pad)
        """
        call = Call("add_device")
        async with gate(self._lab, call):
            if not isinstance(device, VirtualDevice):
                raise InvalidArgumentError("add takes a bl.VirtualDevice. Real devices are listed by themselves.")
            call.arguments["device"] = str(device._wire.identity)
            self._state.follow(device)
            return device

    @on_core
    async def remove(self, device: Which) -> None:
        """Revoke all of a device's grants, and take a virtual one off the list.

        Args:
            device: A device, or its id.

        >>> lab.devices.remove(pad)
        """
        call = Call("remove_device")
        async with gate(self._lab, call):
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
        """End grants. To its pages the device is unplugged.

        Args:
            device: A device or its id; by default every device.
            origin: By default every origin.

        >>> lab.devices.revoke(pad, origin="https://example.com")
        """
        call = Call("revoke_device", {"origin": origin})
        async with gate(self._lab, call):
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
        """Send one report, with a record in the audit log. An agent needs approval.

        Args:
            device: A device, or its id.
            report_id: The report's id, or 0 if the device numbers none.
            data: The report without its id: bytes, numbers, hex, or a dict of fields.
            kind: "output", "feature", "read_feature", or "input" to make a virtual device send it.
            timeout: Seconds to wait; by default 5.

        Raises:
            DeviceError: The device is unplugged, or refused the report.

        >>> lab.devices.send("/dev/hidraw3", 2, "01 ff")
        """
        report_id = plain(report_id)
        call = Call("send_report", {"report_id": report_id, "kind": kind})
        with checking(self._lab, call):
            if kind not in ("output", "feature", "read_feature", "input"):
                raise InvalidArgumentError(
                    f'kind={kind!r} is unknown. Use "output", "feature", "read_feature" or "input".'
                )
            device = await self._state.resolve(device)
            wire = device._wire
            report_kind = "feature" if kind == "read_feature" else kind
            call.arguments["device"] = call.intent.subject = str(wire.identity)
            packed = wire.packed(report_kind, report_id, data)
            report = masked(wire.report("out", kind, report_id, packed))
            call.arguments["data"] = report.data.hex()
            call.intent.texts = (f"{kind} {report_id}: {report.data.hex(' ')}",)
            if kind == "input" and not isinstance(device, VirtualDevice):
                raise InvalidArgumentError("only a virtual device can be made to send an input report.")
            if policy_applies() and not (
                exposure_of(wire).collections and exposure_of(wire).passes(report_kind, report_id)
            ):
                raise DeniedError("WebHID's blocklist protects that report, from agents and workflows too.")
        async with gate(self._lab, call):
            self._state.follow(device)
            with acting_as("code" if policy_applies() else current_actor()):  # It has been approved.
                if isinstance(device, VirtualDevice) and kind == "input":
                    device.send_input(report_id, packed)
                    return None
                self._state.opened.add(device)  # It stays open, for its reply to be seen.
                if kind == "read_feature":
                    return await device.aio.get_feature(report_id, timeout=timeout)
                send = device.aio.write if kind == "output" else device.aio.set_feature
                await send(report_id, packed, timeout=timeout)
                return None

    @on_core
    async def traffic(self) -> "pd.DataFrame":
        """The traffic of all tabs and of your own code, each report once, with the columns of `tab.hid.traffic()`.

        >>> lab.devices.traffic().tail()
        """
        call = Call("device_traffic").but(access=NEVER)
        async with gate(self._lab, call):
            log, decoders = self._state.traffic, [*self._state.decoders.values()]
            return await asyncio.to_thread(traffic_frame, [*log.entries], decoders, log.dropped)

    @on_core
    async def on_change(self, function: Callable[[Device], object]) -> Callable[[], object]:
        """Be told when a device is plugged in or unplugged. Returns a function that stops that.

        Args:
            function: Takes the device.

        >>> lab.devices.on_change(lambda device: print(device, device.connected))
        """
        check_access(self._lab, Call("device_callback"))
        check_function(function, "on_change")
        one_at_a_time = asyncio.Lock()

        async def call(device: Device) -> None:
            async with one_at_a_time:
                try:
                    await asyncio.to_thread(function, device)
                except Exception as error:  # noqa: BLE001 - it is the user's function, and they are told.
                    loop.warn(f"The function given to on_change failed: {type(error).__name__}: {error}")

        await self._state.all()
        self._state.watch()
        stop = self._state.plugged.connect(lambda device: loop.spawn_for_lab(call(device)))
        return lambda: loop.call(stop)


class Devices:
    """Real and virtual HID devices. As a cell's value it shows them, with their traffic live.

    >>> lab.devices.list()
    >>> tab.hid.attach(lab.devices.open(vendor_id=0x1209))
    """

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self.aio = AsyncDevices(lab)

    def decoder(self, function: Function) -> Function:
        """Name the fields of reports in the traffic. A decoder replaces an earlier one of the same name.

        Args:
            function: Takes a report, and returns a dict, or None for a report that it does not know.

        >>> @lab.devices.decoder
        ... def command(report): return {"command": report.data[0]} if report.direction == "out" else None
        """
        check_access(self._lab, Call("device_callback"))
        check_function(function, "decoder")
        name = getattr(function, "__name__", "<lambda>")
        state, key = self._lab.feature(DeviceState), (function if name == "<lambda>" else name)
        state.decoders = state.decoders | {key: function}  # A new dict, since another thread may be reading the old.
        return function

    def view(self) -> Panel:
        """The list, the chooser and the traffic as a widget, to place in a layout.

        >>> ipywidgets.VBox([tab.view(), lab.devices.view()])
        """
        return self._lab.panels("devices")

    list = blocking(AsyncDevices.list)
    open = blocking(AsyncDevices.open)
    add = blocking(AsyncDevices.add)
    remove = blocking(AsyncDevices.remove)
    grants = blocking(AsyncDevices.grants)
    revoke = blocking(AsyncDevices.revoke)
    send = blocking(AsyncDevices.send)
    traffic = blocking(AsyncDevices.traffic)
    on_change = blocking(AsyncDevices.on_change)

    def _ipython_display_(self) -> None:
        self.view().show()

    _display_ = marimo_cells.output_of

    def __repr__(self) -> str:
        return "<Devices>"


def _frame(rows: Sequence[Sequence[object]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=columns)
    return frame.astype({"interface": "Int64"}) if "interface" in columns else frame
