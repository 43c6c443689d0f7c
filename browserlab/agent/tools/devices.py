"""HID devices, and what pages exchange with them."""

import json
from typing import Annotated, Literal

import pydantic

from browserlab.agent.definition import Count, Reply, tool
from browserlab.agent.session import ToolCall
from browserlab.devices.virtual import VirtualDevice
from browserlab.webhid.device_state import DeviceState
from browserlab.webhid.lab_devices import AsyncDevices

Hex = Annotated[str, pydantic.Field(max_length=200_000)]


@tool("devices", "lab", paged=True, doing="Looking at the devices")
async def devices(call: ToolCall) -> Reply:
    """List the HID devices, and the origins that may use each."""
    frame, grants = await AsyncDevices(call.lab).list(), call.lab.feature(DeviceState).grants.givers
    for name in ("vendor_id", "product_id", "usage_page", "usage"):
        frame[name] = frame[name].map("0x{:04x}".format)
    allowed = [each for each in grants if call.lab.allowed_origins.allows(each.origin)]
    frame["granted_to"] = [" ".join(each.origin for each in allowed if each.device.id == own) for own in frame["id"]]
    listed = frame.drop(columns=["serial", "manufacturer", "interface"]).to_csv(index=False, lineterminator="\n")
    return Reply(listed if len(frame) else "There are none.")


@tool("devices", paged=True)
async def device_traffic(call: ToolCall, after: Count = 0, last: Count = 50) -> Reply:
    """The page's latest WebHID, Web Serial and WebUSB traffic, after a seq."""
    whole = await call.tab.hid.traffic()
    frame = whole[whole["seq"] > after].tail(last).drop(columns="time")
    frame["data"] = frame["data"].map(bytes.hex)
    frame["fields"] = frame["fields"].map(lambda each: json.dumps(each, default=_as_text))
    facts = {"total": len(whole), "dropped": whole.attrs["dropped"]}
    return Reply(frame.to_csv(index=False, lineterminator="\n") if len(frame) else "There is none.", facts)


@tool("devices", "lab", doing="Sending a report to a device")
async def device_send(
    call: ToolCall,
    device: str,
    report_id: Count = 0,
    data: Hex = "",
    kind: Literal["output", "feature", "read_feature", "input"] = "output",
) -> Reply:
    """Send a report in hex to a device by its id, or have a mock send an input. It needs approval."""
    answer = await AsyncDevices(call.lab).send(device, report_id, data, kind=kind)
    return Reply("It was sent." if answer is None else f"The feature report is {answer.hex()}.")


@tool("devices", "acts", doing="Making up a device")
async def device_mock(
    call: ToolCall, descriptor: Hex, vendor_id: Count, product_id: Count, name: str = "Mock"
) -> Reply:
    """Give the page a virtual device with a report descriptor in hex. It needs approval."""
    device = VirtualDevice(descriptor, vendor_id=vendor_id, product_id=product_id, name=name[:100])
    await call.tab.hid.mock(device)
    return Reply(f"{device.id} is plugged in: {device.descriptor!r}", {"device": device.id})


def _as_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)
