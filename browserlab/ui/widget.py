"""What all of browserlab's widgets share: their files, and messages that arrive once each, on the core's loop."""

import contextvars
import functools
import re
from typing import Any

import anywidget

from browserlab import assets, loop
from browserlab.cdp.session import Json
from browserlab.ui import kernel_tap

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";\n', re.M)


@functools.cache
def module(name: str) -> str:
    """A widget's module with those that it imports in front of it: a module that is sent as text has no neighbours."""
    sources: dict[str, str] = {}

    def add(each: str) -> None:
        source = (assets.folder("widgets") / f"{each}.js").read_text(encoding="utf-8")
        for needed in _IMPORT.findall(source):
            add(needed)
        sources.setdefault(each, _IMPORT.sub("", source))

    add(name)
    return "\n".join(sources.values())


def stylesheet(name: str) -> str:
    return "\n".join((assets.folder("widgets") / f"{each}.css").read_text(encoding="utf-8") for each in ("theme", name))


class Widget(anywidget.AnyWidget):
    """State goes by messages, never by synced traits: those would be saved with the notebook."""

    def __init__(self) -> None:
        super().__init__()
        self._heard: dict[str, int] = {}
        self._comm_id = self.model_id
        kernel_tap.install()
        kernel_tap.listeners[self._comm_id] = self._hand_to_core
        self.on_msg(lambda _, message, __: self._hand_to_core(message))

    def received(self, view: str, message: Json) -> None:
        """Handle a message from one of the widget's views. It runs on the core's loop."""

    def close(self) -> None:
        kernel_tap.listeners.pop(getattr(self, "_comm_id", ""), None)
        super().close()

    def _hand_to_core(self, message: Any) -> None:
        if (
            isinstance(message, dict)
            and isinstance(message.get("view"), str)
            and isinstance(message.get("serial"), int)
        ):
            loop.core_loop().call_soon_threadsafe(self._once, message, context=contextvars.Context())

    def _once(self, message: Json) -> None:
        if message["serial"] > self._heard.get(message["view"], 0):
            self._heard[message["view"]] = message["serial"]
            self.received(message["view"], message)
