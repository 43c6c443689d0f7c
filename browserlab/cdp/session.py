"""Commands to, and events from, one target: the browser, a tab or an out-of-process frame."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from browserlab.cdp.scripts import DocumentGone
from browserlab.errors import (
    BrowserlabError,
    DeniedError,
    InputError,
    NotFoundError,
    ProtocolError,
    TabClosedError,
    UnsupportedError,
)
from browserlab.events import Signal, Unsubscribe

if TYPE_CHECKING:
    from browserlab.cdp.connection import Connection

Json = dict[str, Any]
Fault = Callable[[], BrowserlabError]
"""Makes a fresh error for each call that it rejects, since the gate writes into the error."""

# Chromium gives nearly all errors one code, so only its wording tells them apart. No other place reads that wording.
_ERROR_KINDS = {
    "document gone": ("context was destroyed", "navigated or closed", "Promise was collected", "Could not find object"),
    "no document": ("context with specified id", "uniqueContextId not found", "No frame for given id"),
    "invalid": ("Invalid",),
}


class Session:
    def __init__(self, connection: "Connection", session_id: str, parent: "Session | None" = None) -> None:
        self.connection = connection
        self.id = session_id
        self.parent = parent
        self.ended: Signal[None] = Signal()
        self.end_fault: Fault | None = None
        self._block: Fault | None = None
        self._pending: dict[int, tuple[str, asyncio.Future[Json], bool]] = {}
        self._signals: defaultdict[str, Signal[Json]] = defaultdict(Signal)
        self.scripts = connection.transport.scripts(self)

    def send(self, method: str, params: Json | None = None, *, urgent: bool = False) -> asyncio.Future[Json]:
        """Send a command now and return its future result, so several can be in flight. It need not be awaited.

        An urgent command is one that the browser answers itself, so it passes while the session is blocked.
        """
        future: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        if fault := self.end_fault or (None if urgent else self._block):
            _reject(future, fault())
        else:
            number = self.connection.write(self.id, method, params or {})
            self._pending[number] = (method, future, urgent)
        return future

    def probe(self) -> asyncio.Future[Json]:
        """A command that does nothing, and that the renderer answers once it has dealt with all before it."""
        return self.send("Runtime.evaluate", {"expression": "0"})

    def on(self, event: str, listener: Callable[[Json], object]) -> Unsubscribe:
        return self._signals[event].connect(listener)

    def block(self, fault: Fault | None) -> None:
        """Reject what waits on the renderer, and refuse more until called with None.

        Chromium does not answer such commands while a dialog is open, and never if the renderer died.
        """
        self._block = fault
        if fault:
            for number in [number for number, (_, _, urgent) in self._pending.items() if not urgent]:
                _reject(self._pending.pop(number)[1], fault())

    def end(self, fault: Fault) -> None:
        self.end_fault = fault
        while self._pending:
            _reject(self._pending.popitem()[1][1], fault())
        self.ended.emit(None)
        self._signals.clear()

    def deliver_event(self, method: str, params: Json) -> None:
        if signal := self._signals.get(method):
            signal.emit(params)

    def deliver_reply(self, message: Json) -> None:
        waiting = self._pending.pop(message.get("id", 0), None)
        if waiting is None:
            return
        method, future, _ = waiting
        if (error := message.get("error")) and "kind" in error:
            _reject(future, refusal(error))
        elif error:
            _reject(future, _protocol_error(method, error))
        elif not future.done():
            future.set_result(message["result"])


def _protocol_error(method: str, reply: Json) -> ProtocolError:
    text = f"{reply['message']} ({reply['data']})" if reply.get("data") else reply["message"]
    error = ProtocolError(f"the browser refused {method}: {text}.")
    error.kind = next((kind for kind, phrases in _ERROR_KINDS.items() if any(each in text for each in phrases)), None)
    return error


def refusal(reply: Json) -> BrowserlabError:
    """The error for a refusal by the extension, as extension/worker/refusals.js sends it."""
    if reply["kind"] == "gone":
        return DocumentGone(reply["message"], started=False)
    kinds = {"unsupported": UnsupportedError, "input": InputError, "not_found": NotFoundError, "closed": TabClosedError}
    return kinds.get(reply["kind"], DeniedError)(reply["message"])


def _reject(future: asyncio.Future[Json], error: BrowserlabError) -> None:
    if not future.done():
        future.set_exception(error)
        future.exception()  # Marks it as seen: asyncio would log each failed command that nobody awaits.
