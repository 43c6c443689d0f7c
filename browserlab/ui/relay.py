"""A widget that draws other widgets and passes their messages on, for front ends that cannot show them as they are.

marimo ends a widget's connection when the cell that made it runs again, and has no boxes. So each output there is a
new relay. Voilà shows no output while code runs, so a question there is a relay that floats over the page.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from browserlab import loop
from browserlab.bundling import module, stylesheet
from browserlab.cdp.session import Json
from browserlab.events import Unsubscribe
from browserlab.ui import kernel_tap

if TYPE_CHECKING:
    from browserlab.ui.widget import Widget


class Relay(anywidget.AnyWidget):
    """`shown` is one of browserlab's widgets, or a box of them, whose children may change."""

    _esm = module("relay")
    _css = stylesheet("relay")
    floats = traitlets.Bool().tag(sync=True)
    yields_to = traitlets.Unicode().tag(sync=True)
    """The id of a widget. It floats only on a page that has no view of that."""

    def __init__(self, shown: Any, *, floats: bool = False, yields_to: str = "") -> None:
        super().__init__(floats=floats, yields_to=yields_to)
        self._shown = shown
        self._widgets: dict[str, Widget] = {}
        self._subscriptions: list[Unsubscribe] = []
        self._comm_id = self.model_id
        kernel_tap.listeners[self._comm_id] = self._receive
        self.on_msg(lambda _, message, __: self._receive(message))
        shown.observe(self._arrange_soon, "children")
        self._arrange_soon()

    def close(self) -> None:
        if kernel_tap.listeners.pop(getattr(self, "_comm_id", ""), None):
            self._shown.unobserve(self._arrange_soon, "children")
            loop.core_loop().call_soon_threadsafe(self._relay, [])
        super().close()

    def _receive(self, received: Any) -> None:
        match received:
            case {"type": "hello"}:
                self._arrange_soon()
            case {"id": str(name), "message": message} if widget := self._widgets.get(name):
                widget.receive(message)

    def _arrange_soon(self, _: object = None) -> None:
        loop.core_loop().call_soon_threadsafe(self._arrange)

    def _arrange(self) -> None:
        if self.comm:
            self._relay(getattr(self._shown, "children", [self._shown]))
            files = {name: {"script": each._esm, "style": each._css} for name, each in self._widgets.items()}
            self.send({"widgets": files})

    def _relay(self, widgets: Sequence["Widget"]) -> None:
        while self._subscriptions:
            self._subscriptions.pop()()
        self._widgets = {each._comm_id: each for each in widgets}
        for name, widget in self._widgets.items():
            widget.is_relayed = True
            self._subscriptions.append(widget.sent.connect(lambda sent, name=name: self._pass_on(name, *sent)))  # type: ignore[misc]

    def _pass_on(self, name: str, message: Json, buffers: list[bytes]) -> None:
        # marimo closes the comm and does not tell the widget.
        if getattr(self.comm, "_closed", False):
            self.close()
        else:
            self.send({"id": name, "message": message}, buffers)
