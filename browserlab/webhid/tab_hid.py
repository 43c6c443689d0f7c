"""A tab's devices: `tab.hid`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from browserlab import loop, marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.actions import READ, WRITE
from browserlab.controller.call import Call, Intent
from browserlab.controller.permission import check_access
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.devices.arguments import check_function
from browserlab.devices.device import Device
from browserlab.devices.recording import DeviceRecording
from browserlab.devices.traffic import Entry, traffic_frame
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import AmbiguousTargetError, InvalidArgumentError, NotFoundError, UnsupportedError
from browserlab.guard.policy import current_actor, policy_applies
from browserlab.loop import on_core
from browserlab.webhid.blocklist import exposure_of
from browserlab.webhid.chooser import Chooser, TabDevices
from browserlab.webhid.device_state import DeviceState, Which
from browserlab.webhid.grants import Grant, origin_named

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[[Chooser], Device | None] | None)


class AsyncHid:
    """`tab.hid`, to be awaited.

    >>> await tab.aio.hid.attach(pad)
    """

    def __init__(self, tab: TabState) -> None:
        self._tab = tab
        self._pages, self._devices = tab.feature(TabDevices), tab.lab.feature(DeviceState)

    @on_core
    async def attach(self, device: Which, *, origin: str | None = None, timeout: float | None = None) -> None:
        """Grant a real or virtual device to an origin. It also answers the page's chooser.

        Args:
            device: A device, or its id.
            origin: By default the tab's.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The page has no `navigator.hid`.

        >>> tab.hid.attach(pad)
        """

        async def act(call: Call) -> None:
            found, place = await self._devices.resolve(device), await self._origin(origin)
            call.arguments |= {"device": str(found._wire.identity), "origin": place}
            if not exposure_of(found._wire).collections:
                found._wire.require_descriptor()
                loop.warn(f"Pages will not see {found._wire.identity}: WebHID's blocklist covers all of its reports.")
            await self._grant(found, place, current_actor())

        await on_tab(self._tab, Call("attach_device", {}, timeout), act)

    @on_core
    async def detach(self, device: Which | None = None, *, timeout: float | None = None) -> None:
        """Revoke a grant to the tab's origin. To the page the device is unplugged.

        Args:
            device: A device or its id; by default every device.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.hid.detach(pad)
        """
        devices = self._devices

        async def act(call: Call) -> None:
            origin = call.arguments["origin"] = origin_named(self._tab.page.url)
            every = devices.grants.of(origin) if device is None else [await devices.resolve(device)]
            call.arguments["devices"] = [str(each._wire.identity) for each in every]
            for each in every:
                devices.grants.remove(Grant(each, origin))
            await self._pages.bridge.delivered()

        await on_tab(self._tab, Call("detach_device", {}, timeout), act)

    @on_core
    async def choose(self, device: Which | None, *, timeout: float | None = None) -> None:
        """Answer the open `chooser`, which grants the device to the origin that asks.

        Args:
            device: A device or its id, or None to cancel.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: The page is not asking for a device.

        >>> tab.hid.choose(tab.hid.chooser.devices[0])
        """
        await self._pages.choose(device, timeout)

    @on_core
    async def mock(self, device: VirtualDevice, *, timeout: float | None = None) -> None:
        """`attach` for a virtual device that an agent has made. It needs approval, and the grant is the approver's.

        >>> with bl.acting_as("agent"): await tab.aio.hid.mock(bl.VirtualDevice(data))
        """
        lab = self._tab.lab
        if not isinstance(device, VirtualDevice) or device in self._devices.virtual:
            raise InvalidArgumentError("mock takes a new bl.VirtualDevice.")

        async def act(call: Call) -> None:
            approver = "code" if lab.approve else "person"
            giver = approver if policy_applies() else current_actor()
            await self._grant(device, await self._origin(None), giver)

        call = Call("mock_device", {"device": str(device._wire.identity)}, timeout)
        call.intent = Intent(subject=call.arguments["device"], texts=(repr(device.descriptor),))
        await on_tab(self._tab, call, act)

    @on_core
    async def observe(self, *, timeout: float | None = None) -> None:
        """Begin to watch a tab of your own browser. The lab's own browser is watched from the start.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.hid.observe(); tab.reload()
        """
        await on_tab(self._tab, Call("observe_devices", {}, timeout), lambda _: self._pages.bridge.ready())

    @on_core
    async def traffic(self, *, clear: bool = False, timeout: float | None = None) -> "pd.DataFrame":
        """What the tab's pages have exchanged over WebHID, Web Serial and WebUSB. `attrs["dropped"]` counts the lost.

        Args:
            clear: Empty the log afterwards.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.hid.traffic().query("direction == 'out'")
        """
        log, decoders = self._pages.bridge.traffic, [*self._devices.decoders.values()]

        async def act(entries: list[Entry]) -> "pd.DataFrame":
            dropped = log.dropped
            if clear:
                log.clear()
            return await asyncio.to_thread(traffic_frame, entries, decoders, dropped)

        return await self._with_entries(
            Call("device_traffic", {"clear": clear}, timeout).but(effect=WRITE if clear else READ), act
        )

    @on_core
    async def recording(self, name: str | Device | None = None, *, timeout: float | None = None) -> DeviceRecording:
        """The tab's traffic so far with one HID device, even one that the browser has opened by itself.

        Args:
            name: The device or its name, if the tab has used several.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: The tab has no traffic with such a device.
            AmbiguousTargetError: It has traffic with several.

        >>> tab.hid.recording("Pad").save("pad.json")
        """
        name = name._wire.source.label if isinstance(name, Device) else name

        async def act(entries: list[Entry]) -> DeviceRecording:
            known = [each.report for each in entries if each.report.source.descriptor and not each.error]
            reports = [each for each in known if name in (None, each.device)]
            names = ", ".join(sorted({each.device for each in known}))
            if not reports:
                raise NotFoundError(f"the tab has no traffic with such a device. It has with: {names or 'none'}.")
            if len({each.device for each in reports}) > 1:
                raise AmbiguousTargetError(f"the tab has traffic with {names}. Pass the name of one.")
            if self._pages.bridge.traffic.dropped:
                loop.warn("The traffic has lost its oldest reports, and so the recording lacks them.")
            source = reports[-1].source
            assert source.descriptor
            return DeviceRecording(source.descriptor, source.name, source.vendor_id, source.product_id, reports)

        return await self._with_entries(Call("device_traffic", {"name": name}, timeout), act)

    async def _with_entries(self, call: Call, use: Callable[[list[Entry]], Awaitable[T]]) -> T:
        tab, taken = self._tab, list[Entry]()

        async def act(_: Call) -> None:
            if not (self._pages.bridge.is_installed or tab.page.is_closed):
                await self._pages.bridge.ready()
                loop.warn("This tab of your everyday browser is watched from now on, so it has no traffic yet.")
            taken.extend(
                each
                for each in self._pages.bridge.traffic.entries
                if tab.lab.allowed_origins.caller_may_know(each.origin or "")
            )

        await on_tab(tab, call, act)
        return await use(taken)  # Decoding 100,000 reports is no step that a timeout should end.

    async def _origin(self, given: str | None) -> str:
        origin = origin_named(given or self._tab.page.url)
        if not (given or self._tab.page.dialogs.open or await self._tab.page.frames.main.run("hasWebHid")):
            raise UnsupportedError("this page has no navigator.hid. Browsers offer it on https and on localhost only.")
        return origin

    async def _grant(self, device: Device, origin: str, giver: str) -> None:
        await self._pages.bridge.ready()
        self._pages.grant(device, origin, giver)
        self._devices.grants.automatic.add(Grant(device, origin))
        await self._pages.bridge.delivered()


class Hid:
    """The devices of a tab's pages.

    >>> tab.hid.attach(pad)
    >>> tab.hid.traffic()
    """

    def __init__(self, tab: TabState) -> None:
        self._tab = tab
        self.aio = AsyncHid(tab)

    @property
    def chooser(self) -> Chooser | None:
        """The page's request for a device, while it waits for a person or for `choose`.

        >>> tab.hid.choose(tab.hid.chooser.devices[0])
        """
        return self._tab.feature(TabDevices).chooser

    def on_chooser(self, handler: Handler) -> Handler:
        """Answer the page's requests for a device with a function.

        Args:
            handler: Takes the chooser, and returns a device to grant, or None to cancel. None removes the handler.

        >>> tab.hid.on_chooser(lambda chooser: chooser.devices[0] if chooser.origin == origin else None)
        """
        check_access(self._tab.lab, Call("device_callback"))
        if isinstance(handler, Device):
            raise InvalidArgumentError("on_chooser takes a function. For one device, use tab.hid.attach(device).")
        if handler is not None:
            check_function(handler, "on_chooser")
        self.observe()
        self._tab.feature(TabDevices).handler = handler
        return handler

    attach = blocking(AsyncHid.attach)
    detach = blocking(AsyncHid.detach)
    choose = blocking(AsyncHid.choose)
    observe = blocking(AsyncHid.observe)
    traffic = blocking(AsyncHid.traffic)
    recording = blocking(AsyncHid.recording)

    def _ipython_display_(self) -> None:
        self._tab.lab.panels("devices").show()

    _display_ = marimo_cells.output_of

    def __repr__(self) -> str:
        return f"<Devices of tab {self._tab.id}>"
