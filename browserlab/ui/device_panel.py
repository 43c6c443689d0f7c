"""A Lab's devices, choosers and traffic. The kernel filters the traffic, and a view gets the latest of it."""

import asyncio
import itertools
import weakref
from collections.abc import Sequence

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.devices.device import Device
from browserlab.devices.items import KINDS
from browserlab.devices.traffic import Decoder, Entry, Report, decoded, masked
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import InvalidArgumentError
from browserlab.known_secrets import scrub
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet
from browserlab.webhid.chooser import TabDevices
from browserlab.webhid.device_state import DeviceState
from browserlab.webhid.lab_devices import AsyncDevices
from browserlab.webhid.tab_hid import AsyncHid

ROWS = 100
_SHOWN_BYTES = 64
_LOOK_BACK = 2000

_panels: "weakref.WeakKeyDictionary[LabState, DevicePanel]" = weakref.WeakKeyDictionary()


class DevicePanel(Widget):
    _esm = module("device-panel")
    _css = stylesheet("devices")

    def __init__(self, lab: LabState) -> None:
        super().__init__()
        self._lab, self._devices = lab, AsyncDevices(lab)
        self._answered: dict[str, tuple[object, ...]] = {}
        self._filtering = asyncio.Lock()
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
        log, decoders = self._lab.feature(DeviceState).traffic, [*self._lab.feature(DeviceState).decoders.values()]
        latest = log.entries[-1].seq if log.entries else None
        asked = (latest, *decoders, message["device"], message["direction"], message["text"])
        if self._answered.get(view) != asked and not self._filtering.locked():
            self._answered[view] = asked
            async with self._filtering:
                entries = [*log.entries]
                rows, names = await asyncio.to_thread(_latest, entries, decoders, message)
            counts = {"total": len(entries), "dropped": log.dropped}
            self.send({"type": "traffic", "rows": rows, "names": names, "to": view} | counts)

    def _on_clear(self, _: str, __: Json) -> None:
        self._lab.feature(DeviceState).traffic.clear()
        self._answered.clear()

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


def _latest(entries: list[Entry], decoders: Sequence[Decoder], wanted: Json) -> tuple[list[Json], list[str]]:
    """Newest first. A byte counts as changed if the report of the same kind and id before it had another."""
    rows, words = [], str(wanted["text"]).lower().strip()
    for at in reversed(range(len(entries))):
        report = entries[at].report
        if wanted["device"] not in ("", report.device) or wanted["direction"] not in ("", report.direction):
            continue
        report = masked(report)
        is_recent = at >= len(entries) - _LOOK_BACK  # Decoding is slow, so only their fields are searched.
        in_bytes = words.replace(" ", "") in report.data.hex()
        if not (in_bytes or (is_recent and words in _in_words(report, decoders).lower())):
            continue
        earlier = (entries[each].report for each in reversed(range(max(0, at - _LOOK_BACK), at)))
        before = next((masked(each).data for each in earlier if _channel(each) == _channel(report)), report.data)
        shown = report.data[:_SHOWN_BYTES]
        row: Json = {
            "seq": entries[at].seq,
            "time": report.time,
            "direction": report.direction,
            "device": scrub(report.device),
        }
        row |= {"kind": report.kind, "id": report.report_id, "bytes": [*shown], "more": len(report.data) - len(shown)}
        row |= {"changed": [n for n, byte in enumerate(shown) if before[n : n + 1] != bytes([byte])]}
        rows.append(row | {"fields": entries[at].error or _in_words(report, decoders)})
        if len(rows) == ROWS:
            break
    return rows, sorted({source.label for source in {each.report.source for each in entries}})[:100]


def _channel(report: Report) -> tuple[object, ...]:
    return report.source, report.direction, report.kind, report.report_id


def _in_words(report: Report, decoders: Sequence[Decoder]) -> str:
    fields = decoded(report, decoders).items()
    return scrub(" ".join(f"{name}={value}" for name, value in fields if value != report.data))[:500]


def panel_of(lab: LabState) -> DevicePanel:
    return cached_widget(_panels, lab, DevicePanel)
