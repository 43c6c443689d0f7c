"""`lab.devices` and `tab.hid` as people type them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from browserlab.blocking import blocking
from browserlab.controller.choosing import Chooser
from browserlab.controller.devices import AsyncDevices
from browserlab.controller.lab_state import LabState
from browserlab.controller.operations.hid import AsyncHid
from browserlab.controller.tab_state import TabState
from browserlab.devices.arguments import check_function
from browserlab.devices.device import Device
from browserlab.devices.traffic import Decoder
from browserlab.errors import InvalidArgumentError

if TYPE_CHECKING:
    from browserlab.ui.device_panel import DevicePanel

Function = TypeVar("Function", bound=Decoder)
Handler = TypeVar("Handler", bound=Callable[[Chooser], Device | None] | None)


class Devices:
    """Real and virtual HID devices. As a cell's value it shows them, with their traffic live.

    >>> lab.devices.list()
    >>> tab.hid.attach(lab.devices.open(vendor_id=0x1209))
    """

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self.aio = AsyncDevices(lab)

    def decoder(self, function: Function) -> Function:
        """Have `function(report)` name the fields of traffic: it returns a dict, or None for a report it does not know.

        It takes the place of an earlier one of the same name.

        >>> @lab.devices.decoder
        ... def command(report): return {"command": report.data[0]} if report.direction == "out" else None
        """
        check_function(function, "decoder")
        name = getattr(function, "__name__", "<lambda>")
        self._lab.devices.decoders = self._lab.devices.decoders | {function if name == "<lambda>" else name: function}
        return function

    def view(self) -> "DevicePanel":
        """The list, the chooser and the traffic as a widget, to place in a layout.

        >>> ipywidgets.VBox([tab.view(), lab.devices.view()])
        """
        from browserlab.ui.device_panel import panel_of

        return panel_of(self._lab)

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

    def __repr__(self) -> str:
        return "<Devices>"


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
        return self._tab.hid.chooser

    def on_chooser(self, handler: Handler) -> Handler:
        """Have `handler(chooser)` answer each request with a device, which is granted, or with None. None removes it.

        >>> tab.hid.on_chooser(lambda chooser: chooser.devices[0] if chooser.origin == origin else None)
        """
        if isinstance(handler, Device):
            raise InvalidArgumentError("on_chooser takes a function. For one device, use tab.hid.attach(device).")
        if handler is not None:
            check_function(handler, "on_chooser")
        self.observe()
        self._tab.hid.handler = handler
        return handler

    attach = blocking(AsyncHid.attach)
    detach = blocking(AsyncHid.detach)
    choose = blocking(AsyncHid.choose)
    observe = blocking(AsyncHid.observe)
    traffic = blocking(AsyncHid.traffic)
    recording = blocking(AsyncHid.recording)

    def _ipython_display_(self) -> None:
        Devices(self._tab.lab).view().show()

    def __repr__(self) -> str:
        return f"<Devices of tab {self._tab.id}>"
