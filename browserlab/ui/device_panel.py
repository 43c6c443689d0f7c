"""A Lab's devices, choosers and traffic. The kernel filters the traffic, and a view gets a page of it."""

import asyncio
import itertools
import weakref

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.devices.device import Device
from browserlab.devices.items import KINDS
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import InvalidArgumentError
from browserlab.ui.traffic_search import Filter, TrafficSearch
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet
from browserlab.webhid.chooser import TabDevices
from browserlab.webhid.device_state import DeviceState
from browserlab.webhid.lab_devices import AsyncDevices
from browserlab.webhid.tab_hid import AsyncHid

_panels: "weakref.WeakKeyDictionary[LabState, DevicePanel]" = weakref.WeakKeyDictionary()


class DevicePanel(Widget):
    _esm = module("device-panel")
    _css = stylesheet("devices")

    def __init__(self, lab: LabState) -> None:
        super().__init__()
        self._lab, self._devices = lab, AsyncDevices(lab)
        self._asked: dict[str, tuple[object, ...]] = {}
        self._searches: dict[str, TrafficSearch] = {}
        self._searching = asyncio.Lock()
        loop.core_loop().call_soon_threadsafe(self._start)

    def still(self) -> Json:
        latest = loop.call(lambda: [*itertools.islice(reversed(self._lab.feature(DeviceState).traffic.entries), 10)])
        rows = [(each.report.device, each.report.summary) for each in reversed(latest)]
        return {"text/plain": "<Devices and their traffic>", "text/html": display.table(("Device", "Report"), rows)}

    def _start(self) -> None:
        state = self._lab.feature(DeviceState)
        self._subscriptions += [
            state.changed.connect(lambda _: loop.spawn_for_lab(self._send_devices())),
            state.problem.connect(lambda text: self.send({"type": "problem", "text": text})),
            self._lab.activated.connect(lambda _: loop.spawn_for_lab(self._send_devices())),
        ]

    async def _on_hello(self, _: str, __: Json) -> None:
        self._lab.feature(DeviceState).watch()
        await self._send_devices()

    async def _send_devices(self) -> None:
        lab = self._lab
        with loop.collected_warnings() as warnings:
            every = await lab.feature(DeviceState).all(quiet=False)
        choosers = [chooser for tab in lab.tabs.values() if (chooser := chooser_of(tab))]
        self.send(
            {"type": "devices", "devices": [*map(self._row, every)], "choosers": choosers, "note": "".join(warnings)}
        )

    def _row(self, device: Device) -> Json:
        identity, descriptor = device._wire.identity, device._wire.descriptor
        return {
            "id": device.id,
            "name": device._wire.source.label,
            "ids": f"{identity.vendor_id:04x}:{identity.product_id:04x}",
            "usage": f"{identity.usage_page:04x}/{identity.usage:04x}",
            "virtual": isinstance(device, VirtualDevice),
            "connected": device.connected,
            "origins": [each.origin for each in self._lab.feature(DeviceState).grants.givers if each.device is device],
            "reports": {kind: [*descriptor.report_bits(kind)] if descriptor else [] for kind in KINDS},
        }

    async def _on_query(self, view: str, message: Json) -> None:
        """A view in sight asks several times a second, which bounds what a fast device costs."""
        search, log = self._search_of(view, message), self._lab.feature(DeviceState).traffic
        asked = (search, message["newest"], log.entries[-1].seq if log.entries else None)
        if self._asked.get(view) == asked:
            return
        self._asked[view] = asked
        async with self._searching:
            if self._asked.get(view) != asked:
                return  # A later query is waiting behind this one.
            entries, dropped = [*log.entries], log.dropped
            page = await asyncio.to_thread(search.page, entries, message["newest"])
        if not search.abandoned.is_set():
            counts = {"total": len(entries), "dropped": dropped}
            self.send({"type": "traffic", "filter": message["filter"], "to": view} | page | counts)

    def _search_of(self, view: str, message: Json) -> TrafficSearch:
        """The view's search goes on for as long as its filter and the decoders stay the same."""
        wanted, decoders = Filter.of(message), [*self._lab.feature(DeviceState).decoders.values()]
        if earlier := self._searches.get(view):
            if (earlier.wanted, earlier.decoders) == (wanted, decoders):
                return earlier
            earlier.abandoned.set()
        self._searches[view] = TrafficSearch(wanted, decoders)
        return self._searches[view]

    async def _on_export(self, view: str, message: Json) -> None:
        state = self._lab.feature(DeviceState)
        search = TrafficSearch(Filter.of(message), [*state.decoders.values()])
        csv = await asyncio.to_thread(search.to_csv, [*state.traffic.entries])
        self.send({"type": "exported", "to": view}, [csv])

    def _on_leave(self, view: str, _: Json) -> None:
        self._asked.pop(view, None)
        self._searches.pop(view, None)

    def _on_clear(self, _: str, __: Json) -> None:
        self._lab.feature(DeviceState).traffic.clear()
        self._asked.clear()

    async def _on_choose(self, _: str, message: Json) -> None:
        await choose(self._lab, message)

    async def _on_attach(self, _: str, message: Json) -> None:
        if not self._lab.recent:
            raise InvalidArgumentError("no tab is open. Open the page that is to have the device.")
        await self._lab.recent[-1].feature(AsyncHid).attach(message["id"])

    async def _on_revoke(self, _: str, message: Json) -> None:
        await self._devices.revoke(message["id"], origin=message["origin"])

    async def _on_plug(self, _: str, message: Json) -> None:
        if isinstance(device := await self._lab.feature(DeviceState).resolve(message["id"]), VirtualDevice):
            device._wire.set_connected(message["on"] is True)

    async def _on_send(self, view: str, message: Json) -> None:
        await self._devices.send(message["id"], message["reportId"], message["data"], kind=message["kind"])
        self.send({"type": "problem", "text": "", "to": view})


def chooser_of(tab: TabState) -> Json | None:
    """As widgets/device-chooser.js takes it."""
    chooser = tab.feature(TabDevices).chooser
    if not chooser or tab.feature(TabDevices).handler:
        return None
    devices = [{"id": each.id, "name": str(each._wire.identity)} for each in chooser.devices]
    return {"tab": tab.id, "origin": chooser.origin, "devices": devices}


async def choose(lab: LabState, message: Json) -> None:
    """A late press does not count for another origin's request."""
    for tab in lab.tabs.values():
        chooser = tab.feature(TabDevices).chooser
        if tab.id == message["tab"] and chooser and chooser.origin == message["origin"]:
            return await tab.feature(AsyncHid).choose(message["id"])
    return None


def panel_of(lab: LabState) -> DevicePanel:
    return cached_widget(_panels, lab, DevicePanel)
