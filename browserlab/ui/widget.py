"""What all of browserlab's widgets share: their files, their static stand-ins for saved notebooks, and messages."""

import inspect
import secrets
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, TypeVar

import anywidget
from IPython.core.getipython import get_ipython
from IPython.display import display

from browserlab import context, loop, marimo_cells
from browserlab.bundling import module as module
from browserlab.bundling import stylesheet as stylesheet
from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError
from browserlab.events import Signal, Unsubscribe
from browserlab.guard.policy import acting_as
from browserlab.ui import kernel_tap
from browserlab.ui.relay import Relay

# A widget cannot change its own output, and JupyterLab prefers a dead widget to a picture in the same output. So there
# are three: the widget, this caption, and the still. The style shows the first while it is alive, else the others.
_SWITCH = (
    '<small class="bl-switch">A still, not the live widget. To use it, run the cell again. '
    "If the cell is waiting for an answer that you cannot give, interrupt the kernel first.</small><style>"
    ".jp-OutputArea-child:has(.bl-widget) + .jp-OutputArea-child:has(.bl-switch),"
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .bl-switch):not(:has(.bl-widget)),"
    ".jp-OutputArea-child:has(.bl-widget) + .jp-OutputArea-child:has(.bl-switch) + .jp-OutputArea-child"
    "{display:none}</style>"
)


W = TypeVar("W", bound="Widget")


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
        self.is_relayed = False
        """Whether something else passes its messages on. Its own comm then carries none until a view uses that."""
        self._has_own_view = False
        self._last_serials: dict[str, int] = {}
        self._still_id: str | None = None
        self._shown_as = ""
        self._is_still_outdated = False
        """Whether the still has changed since it was displayed, so that a reloaded page may have an old one."""
        self._subscriptions: list[Unsubscribe] = []
        self._comm_id = self.model_id
        kernel_tap.install()
        kernel_tap.listeners[self._comm_id] = self._receive_on_comm
        self.on_msg(lambda _, message, __: self._receive_on_comm(message))

    def still(self) -> Json:
        """A MIME bundle that stands in for it in a saved notebook."""
        raise NotImplementedError

    def show(self) -> None:
        """Display it in the running cell."""
        self._show_as(self)

    def send(self, content: Json, buffers: list[bytes] | None = None) -> None:
        if self._has_own_view or not self.is_relayed:
            super().send(content, buffers)
        self.sent.emit((content, buffers or []))

    def _show_as(self, shown: Any) -> None:
        """`shown` is this widget, or a box that has it."""
        still = self.still()
        if marimo_cells.is_running():
            kernel_tap.install()
            self.has_appeared = False
            marimo_cells.show(Relay(shown) if marimo_cells.is_attended() else _Still(still))
            return
        if not hasattr(get_ipython(), "kernel"):
            print(still["text/plain"])
            return
        self.has_appeared, self._still_id = False, secrets.token_hex(8)
        self._shown_as = shown.model_id
        view = {"version_major": 2, "version_minor": 1, "model_id": shown.model_id}
        # Colab learns from anywidget's metadata that the output needs its manager of custom widgets.
        _, metadata = self._repr_mimebundle_() or ({}, {})
        _display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, metadata=metadata)
        _display({"text/html": _SWITCH, "text/plain": ""})
        _display(still, display_id=self._still_id)

    def _ipython_display_(self) -> None:
        self.show()

    _display_ = marimo_cells.output_of

    def close(self) -> None:
        if kernel_tap.listeners.pop(getattr(self, "_comm_id", ""), None):
            loop.core_loop().call_soon_threadsafe(self._stop)
        super().close()

    def _stop(self) -> None:
        while self._subscriptions:
            self._subscriptions.pop()()

    def _refresh_still(self) -> None:
        self._is_still_outdated = True
        if self._still_id and self.has_appeared:
            still = self.still()
            _display(still, display_id=self._still_id, update=True)
            self.send({"type": "still", "modelId": self._shown_as, "data": still})

    def _receive_on_comm(self, message: Any) -> None:
        self._has_own_view = True
        self.receive(message)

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
            if message["type"] == "hello" and self._is_still_outdated:
                self._refresh_still()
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


class _Still:
    def __init__(self, bundle: Json) -> None:
        self._bundle = bundle

    def _repr_mimebundle_(self, **_: object) -> Json:
        return self._bundle


def cached_widget(cache: MutableMapping[Any, W], subject: Any, make: Callable[[Any], W]) -> W:
    """One widget for each subject, however often it is shown. A closed one is replaced."""
    if subject not in cache or cache[subject].comm is None:
        cache[subject] = make(subject)
    return cache[subject]


def _display(bundle: Json, **options: Any) -> None:
    display(bundle, raw=True, **options)  # type: ignore[no-untyped-call]
