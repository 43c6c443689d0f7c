"""The demo configurator: a page that sets up a macro pad over WebHID, and that pad."""

from pathlib import Path
from typing import Any

from browserlab.demo.server import Reply, Request, Server
from browserlab.devices.traffic import Report
from browserlab.devices.virtual import VirtualDevice

DESCRIPTOR = """
06 00 ff  09 01  a1 01  15 00  26 ff 00  75 08
85 01  95 08  09 02  81 02
85 02  95 08  09 03  91 02
85 03  95 04  09 04  b1 02
85 04  05 09  19 01  29 04  25 01  75 01  95 04  81 02  81 03
05 01  09 37  15 81  25 7f  75 08  95 01  81 06
c0
"""
"""Input 1 is a reply, output 2 a command, feature 3 the version, and input 4 the four keys and the dial."""

READ_SETTINGS, SET_BRIGHTNESS, SET_COLOUR, UNKNOWN = 1, 2, 3, 0xFF
_FILES = {"/": ("configurator.html", "text/html"), "/shop.css": ("shop.css", "text/css")}
_FILES |= {"/configurator.js": ("configurator.js", "text/javascript")}

_running: "Configurator | None" = None


class Configurator(Server):
    """The configurator's site, at `url`.

    >>> tab = bl.open(demo.configurator().url)
    """

    def __init__(self) -> None:
        super().__init__(_answer)

    def __repr__(self) -> str:
        return "<Configurator on loopback>"


def _answer(request: Request) -> Reply:
    if request.path not in _FILES:
        return Reply("There is no such page.", 404)
    name, kind = _FILES[request.path]
    return Reply(Path(__file__).with_name(name).read_text(encoding="utf-8"), kind=kind)


def configurator() -> Configurator:
    """The kernel's one demo configurator, started on first use.

    >>> tab = bl.open(demo.configurator().url)
    """
    global _running
    if _running is None or _running.closed:
        _running = Configurator()
    return _running


def pad() -> VirtualDevice:
    """A new macro pad for the configurator, with four keys, a dial and a light. Its settings are in `state`.

    >>> tab.hid.attach(demo.pad())
    """
    device = VirtualDevice(DESCRIPTOR, vendor_id=0x1209, product_id=0x0001, name="Steep Pad")
    device.state.update(brightness=40, colour=(0x25, 0x60, 0x53))
    device.features[3] = bytes([1, 4, 0, 0])

    @device.on_output
    def obey(_: int, data: bytes) -> None:
        command, *values = data.ljust(8, b"\0")
        if command == SET_BRIGHTNESS:
            device.state["brightness"] = min(values[0], 100)
        elif command == SET_COLOUR:
            device.state["colour"] = tuple(values[:3])
        elif command != READ_SETTINGS:
            command = UNKNOWN
        device.send_input(1, [command, device.state["brightness"], *device.state["colour"], 0, 0, 0])

    return device


def pad_decoder(report: Report) -> dict[str, Any] | None:
    """Names the pad's commands, as an example of a decoder.

    Args:
        report: A report of any device. Only the pad's output reports are decoded.

    >>> lab.devices.decoder(demo.pad_decoder)
    """
    if (report.device, report.kind) != ("Steep Pad", "output"):
        return None
    command, *values = report.data.ljust(8, b"\0")
    known: dict[int, dict[str, Any]] = {
        READ_SETTINGS: {"read": "settings"},
        SET_BRIGHTNESS: {"brightness": values[0]},
        SET_COLOUR: {"colour": f"#{bytes(values[:3]).hex()}"},
    }
    return known.get(command)
