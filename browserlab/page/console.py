"""What a tab's frames and workers log, and the errors that they leave uncaught."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.loop import spawn
from browserlab.page.console_text import LONGEST, Value, message_text, previewed, read_members
from browserlab.page.journal import Journal

if TYPE_CHECKING:
    from browserlab.page.page import Page

MAX_MESSAGES = 2000
LEVELS = ("debug", "log", "info", "warning", "error")

_LEVEL_OF = {"assert": "error", "verbose": "debug", "trace": "debug"} | {level: level for level in LEVELS}
# The renderer keeps every logged object alive for as long as a debugger might ask about it.
_RELEASE_EVERY = 200
_RELEASE_AT_LATEST = 2000
# In a flood, the messages beyond these keep their previews.
_MAX_READING = 100


@dataclass
class Message:
    time: float
    level: str
    source: str
    """"console", "uncaught", or the part of the browser that logged it, such as "security"."""
    text: str
    url: str | None
    line: int | None
    place: str = ""
    """The origin of the document that logged it."""
    serial: int = 0
    """Its place in the journal."""
    loader_id: str = ""
    """Which load of the tab's page it is from."""
    input_at: float | None = None
    """When the input began that it may follow from, if there was any shortly before."""


class Console:
    def __init__(self, page: "Page") -> None:
        self.journal: Journal[Message] = Journal(MAX_MESSAGES)
        self._logged = 0
        self._reading: set[asyncio.Task[None]] = set()
        self._page = page
        page.session_added.connect(self._follow)
        page.worker_added.connect(self._follow_worker)

    async def catch_up(self, seconds: float) -> None:
        """Wait for the nested objects that are being read."""
        if self._reading:
            await asyncio.wait(self._reading, timeout=seconds)

    def _follow(self, session: Session) -> None:
        origins: dict[int, str] = {}

        def created(event: Json) -> None:
            origins[event["context"]["id"]] = event["context"]["origin"].removeprefix("://")

        session.on("Runtime.executionContextCreated", created)
        session.on("Runtime.executionContextDestroyed", lambda event: origins.pop(event["executionContextId"], None))
        session.on("Runtime.executionContextsCleared", lambda _: origins.clear())
        session.on("Runtime.consoleAPICalled", lambda event: self._called(session, event, origins))
        session.on("Runtime.exceptionThrown", lambda event: self._thrown(session, event, origins))
        session.on("Log.entryAdded", self._browser_logged)
        session.send("Log.enable")

    def _follow_worker(self, session: Session) -> None:
        self._follow(session)
        session.send("Runtime.enable")

    def _called(self, session: Session, event: Json, origins: dict[int, str]) -> None:
        if event["type"] not in ("endGroup", "clear"):
            place: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
            level, origin = _LEVEL_OF.get(event["type"], "log"), origins.get(event["executionContextId"], "")
            values = [previewed(each) for each in event["args"]]
            self._complete(session, self._add(event, level, "console", message_text(values), place, origin), values)

    def _thrown(self, session: Session, event: Json, origins: dict[int, str]) -> None:
        details = event["exceptionDetails"]
        values = [previewed(details.get("exception", {"type": "string", "value": details["text"]}))]
        text, origin = message_text(values), origins.get(details.get("executionContextId", 0), "")
        # A popup's first page takes over its blank window, where our own scripts then load a second time.
        if details.get("url") or not text.endswith("has already been declared"):
            self._complete(session, self._add(event, "error", "uncaught", text, details, origin), values)

    def _complete(self, session: Session, message: Message, values: list[Value]) -> None:
        """Add the nested objects to a message's text, and then let the renderer free them."""

        async def read() -> None:
            await read_members(session, values)
            message.text = message_text(values)

        room = 2 * _MAX_READING if message.level == "error" else _MAX_READING
        if len(self._reading) < room and any(each.is_worth_reading for each in values):
            self._reading.add(task := spawn(read()))
            task.add_done_callback(self._reading.discard)
            task.add_done_callback(lambda _: self._release_if_due(session))
        self._logged += 1
        self._release_if_due(session)

    def _release_if_due(self, session: Session) -> None:
        if self._logged >= (_RELEASE_AT_LATEST if self._reading else _RELEASE_EVERY):
            self._logged = 0
            session.send("Runtime.releaseObjectGroup", {"objectGroup": "console"})

    def _browser_logged(self, event: Json) -> None:
        entry = event["entry"]
        if entry["source"] not in ("network", "worker"):  # These are in the network's log, and in the worker's own.
            self._add(entry, _LEVEL_OF.get(entry["level"], "log"), entry["source"], entry["text"], entry)

    def _add(self, event: Json, level: str, source: str, text: str, place: Json, origin: str = "") -> Message:
        line = place["lineNumber"] + 1 if "lineNumber" in place else None
        if level == "error":
            self.journal.errors += 1
        url, time = place.get("url", "")[:LONGEST] or None, event["timestamp"] / 1000
        message = Message(time, level, source, text[:LONGEST], url, line, origin or self._page.url)
        message.loader_id = self._page.frames.main.document.loader_id
        message.input_at = self._page.requests.recent_input_at()
        message.serial = self.journal.add(message, is_failure=level == "error")
        return message
