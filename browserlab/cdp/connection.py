"""One link to a browser: numbers the commands, and routes replies and events to sessions."""

import itertools
import json
import logging
from typing import Any

from browserlab.cdp.protocol_log import log, log_message
from browserlab.cdp.session import Fault, Json, Session, refusal
from browserlab.cdp.transport import Transport
from browserlab.errors import BrowserGoneError, InvalidArgumentError, TabClosedError, TooLargeError
from browserlab.events import Signal

# Chromium drops the whole link when one incoming message passes 100 MiB.
MAX_COMMAND_BYTES = 64 * 2**20

_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode


class Connection:
    """`root` is the browser's own session. `closed` fires once, after everything that waited has been rejected."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.is_closed = False
        self.closed: Signal[None] = Signal()
        self._ids = itertools.count(1)
        self.root = Session(self, "")
        self._sessions = {"": self.root}
        transport.start(self._receive, self._end)

    def session(self, session_id: str) -> Session:
        """The session that a `Target.attachedToTarget` event announced."""
        if session_id not in self._sessions:
            raise (self.root.end_fault or _tab_closed)()
        return self._sessions[session_id]

    def write(self, session_id: str, method: str, params: Json) -> int:
        """Send a command and return the number that its reply will carry."""
        number = next(self._ids)
        message: dict[str, Any] = {"id": number, "method": method, "params": params}
        if session_id:
            message["sessionId"] = session_id
        try:
            data = _encode(message).encode()
        except (TypeError, ValueError) as error:
            raise InvalidArgumentError(f"an argument is not JSON ({error}). Pass plain values.") from None
        if len(data) > MAX_COMMAND_BYTES:
            raise TooLargeError(f"the arguments pass the limit of {MAX_COMMAND_BYTES >> 20} MiB. Send them in parts.")
        if log.isEnabledFor(logging.DEBUG):
            log_message("->", message)
        self.transport.send(data)
        return number

    async def close(self) -> None:
        self._end()
        await self.transport.close()

    def _receive(self, data: bytes) -> None:
        message = json.loads(data.decode(errors="replace"))
        if log.isEnabledFor(logging.DEBUG):
            log_message("<-", message)
        session = self._sessions.get(message.get("sessionId", ""))
        if session is None:
            return
        method, params = message.get("method"), message.get("params", {})
        if method is None:
            session.deliver_reply(message)
            return
        if method == "Target.attachedToTarget":
            self._sessions[params["sessionId"]] = Session(self, params["sessionId"], parent=session)
        elif method == "Target.detachedFromTarget" and params["sessionId"] in self._sessions:
            refused = params.get("refusal")
            self._detach(self._sessions[params["sessionId"]], (lambda: refusal(refused)) if refused else _tab_closed)
        session.deliver_event(method, params)

    def _detach(self, session: Session, fault: Fault) -> None:
        for child in [other for other in self._sessions.values() if other.parent is session]:
            self._detach(child, fault)
        del self._sessions[session.id]
        session.end(fault)

    def _end(self) -> None:
        if self.is_closed:
            return
        self.is_closed = True
        sessions, self._sessions = self._sessions, {}
        for session in sessions.values():
            session.end(lambda: BrowserGoneError(self.transport.gone))
        self.closed.emit(None)


def _tab_closed() -> TabClosedError:
    return TabClosedError("the tab is closed. Open a new one with bl.open(url) or lab.open(url).")
