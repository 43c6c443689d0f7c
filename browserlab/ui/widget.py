"""What all of browserlab's widgets share: their files, their static stand-ins for saved notebooks, and messages."""

import functools
import inspect
import re
import secrets
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, TypeVar

import anywidget
from IPython.core.getipython import get_ipython
from IPython.display import display

from browserlab import assets, context, loop
from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError
from browserlab.events import Signal, Unsubscribe
from browserlab.guard.policy import acting_as
from browserlab.ui import kernel_tap

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";\n', re.M)
# A widget cannot change its own output, and JupyterLab prefers a dead widget to a picture in the same output. So there
# are three: the widget, this style, and the stand-in. The style shows the first while it is alive and the last if not.
_SWITCH = (
    '<span class="bl-switch"></span><style>'
    ".jp-OutputArea-child:has(.bl-switch),"
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .bl-switch):not(:has(.bl-widget)),"
    ".jp-OutputArea-child:has(.bl-widget) + .jp-OutputArea-child:has(.bl-switch) + .jp-OutputArea-child"
    "{display:none}</style>"
)


W = TypeVar("W", bound="Widget")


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


def stylesheet(*names: str) -> str:
    folder = assets.folder("widgets")
    return "\n".join((folder / f"{each}.css").read_text(encoding="utf-8") for each in ("theme", *names))


class Widget(anywidget.AnyWidget):
    """State goes by messages, never by synced traits: those would be saved with the notebook.

    A view's message of type "x" calls `_on_x(view, message)` on the core's loop, with the person as the actor.
    """

    def __init__(self) -> None:
        super().__init__()
        self.sent: Signal[tuple[Json, list[bytes]]] = Signal()
        """Emits each message that it sends, for a view outside the notebook."""
        self.has_appeared = False
        """Whether a view has sent a message since the widget was last shown."""
        self._last_serials: dict[str, int] = {}
        self._still_id: str | None = None
        self._subscriptions: list[Unsubscribe] = []
        self._comm_id = self.model_id
        kernel_tap.install()
        kernel_tap.listeners[self._comm_id] = self.receive
        self.on_msg(lambda _, message, __: self.receive(message))

    def still(self) -> Json:
        """A MIME bundle that stands in for it in a saved notebook."""
        raise NotImplementedError

    def show(self) -> None:
        """Display it in the running cell."""
        self._show_as(self.model_id)

    def send(self, content: Json, buffers: list[bytes] | None = None) -> None:
        super().send(content, buffers)
        self.sent.emit((content, buffers or []))

    def _show_as(self, model_id: str) -> None:
        still = self.still()
        if not hasattr(get_ipython(), "kernel"):
            print(still["text/plain"])
            return
        self.has_appeared, self._still_id = False, secrets.token_hex(8)
        view = {"version_major": 2, "version_minor": 1, "model_id": model_id}
        _display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""})
        _display({"text/html": _SWITCH, "text/plain": ""})
        _display(still, display_id=self._still_id)

    def _ipython_display_(self) -> None:
        self.show()

    def close(self) -> None:
        if kernel_tap.listeners.pop(getattr(self, "_comm_id", ""), None):
            loop.core_loop().call_soon_threadsafe(self._stop)
        super().close()

    def _stop(self) -> None:
        while self._subscriptions:
            self._subscriptions.pop()()

    def _refresh_still(self) -> None:
        if self._still_id and self.has_appeared:
            _display(self.still(), display_id=self._still_id, update=True)

    def receive(self, message: Any) -> None:
        """Take a view's message, on any thread."""
        match message:
            case {"view": str(), "serial": int(), "type": str()}:
                loop.core_loop().call_soon_threadsafe(self._dispatch, message, context=context.of_lab())

    def _dispatch(self, message: Json) -> None:
        """A message may arrive both from the kernel tap and from the kernel, so repeats are dropped by serial."""
        view, handle = message["view"], getattr(self, f"_on_{message['type']}", None)
        if message["serial"] > self._last_serials.get(view, 0):
            self._last_serials[view], self.has_appeared = message["serial"], True
            if inspect.iscoroutine(work := handle and handle(view, message)):
                loop.spawn(self._as_person(view, work))

    def _on_ping(self, view: str, _: Json) -> None:
        self.send({"type": "pong", "to": view})

    async def _as_person(self, view: str, work: Awaitable[object]) -> None:
        try:
            with acting_as("person"):
                await work
        except BrowserlabError as error:
            self.send({"type": "problem", "text": str(error), "to": view})


def cached_widget(cache: MutableMapping[Any, W], subject: Any, make: Callable[[Any], W]) -> W:
    """One widget for each subject, however often it is shown. A closed one is replaced."""
    if subject not in cache or cache[subject].comm is None:
        cache[subject] = make(subject)
    return cache[subject]


def _display(bundle: Json, **options: Any) -> None:
    display(bundle, raw=True, **options)  # type: ignore[no-untyped-call]
