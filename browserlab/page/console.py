"""What a tab's frames and workers log, and the errors that they leave uncaught."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.page.journal import Journal

if TYPE_CHECKING:
    from browserlab.page.page import Page

MAX_MESSAGES = 2000
LEVELS = ("debug", "log", "info", "warning", "error")

_LONGEST = 10_000
_LEVEL_OF = {"assert": "error", "verbose": "debug", "trace": "debug"} | {level: level for level in LEVELS}
_PLACEHOLDER = re.compile(r"%[sdifoOc%]")
# The renderer keeps every logged object alive for as long as a debugger might ask about it.
_RELEASE_EVERY = 200


@dataclass(frozen=True)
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


class Console:
    def __init__(self, page: "Page") -> None:
        self.journal: Journal[Message] = Journal(MAX_MESSAGES)
        self._logged = 0
        self._page = page
        page.session_added.connect(self._follow)
        page.worker_added.connect(self._follow_worker)

    def _follow(self, session: Session) -> None:
        origins: dict[int, str] = {}

        def created(event: Json) -> None:
            origins[event["context"]["id"]] = event["context"]["origin"].removeprefix("://")

        session.on("Runtime.executionContextCreated", created)
        session.on("Runtime.executionContextDestroyed", lambda event: origins.pop(event["executionContextId"], None))
        session.on("Runtime.executionContextsCleared", lambda _: origins.clear())
        session.on("Runtime.consoleAPICalled", lambda event: self._called(session, event, origins))
        session.on("Runtime.exceptionThrown", lambda event: self._thrown(event, origins))
        session.on("Log.entryAdded", self._browser_logged)
        session.send("Log.enable")

    def _follow_worker(self, session: Session) -> None:
        self._follow(session)
        session.send("Runtime.enable")

    def _called(self, session: Session, event: Json, origins: dict[int, str]) -> None:
        self._logged += 1
        if self._logged % _RELEASE_EVERY == 0:
            session.send("Runtime.releaseObjectGroup", {"objectGroup": "console"})
        if event["type"] not in ("endGroup", "clear"):
            place: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
            level, origin = _LEVEL_OF.get(event["type"], "log"), origins.get(event["executionContextId"], "")
            self._add(event, level, "console", _formatted(event["args"]), place, origin)

    def _thrown(self, event: Json, origins: dict[int, str]) -> None:
        details = event["exceptionDetails"]
        text = _described(details["exception"]) if "exception" in details else details["text"]
        # A popup's first page takes over its blank window, where our own scripts then load a second time.
        if details.get("url") or not text.endswith("has already been declared"):
            self._add(event, "error", "uncaught", text, details, origins.get(details.get("executionContextId", 0), ""))

    def _browser_logged(self, event: Json) -> None:
        entry = event["entry"]
        if entry["source"] not in ("network", "worker"):  # These are in the network's log, and in the worker's own.
            self._add(entry, _LEVEL_OF.get(entry["level"], "log"), entry["source"], entry["text"], entry)

    def _add(self, event: Json, level: str, source: str, text: str, place: Json, origin: str = "") -> None:
        line = place["lineNumber"] + 1 if "lineNumber" in place else None
        if level == "error":
            self.journal.errors += 1
        url = place.get("url", "")[:_LONGEST] or None
        self.journal.add(
            Message(event["timestamp"] / 1000, level, source, text[:_LONGEST], url, line, origin or self._page.url)
        )


def _formatted(arguments: list[Json]) -> str:
    first, *rest = [_described(each) for each in arguments] or [""]

    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[0] == "%%":
            return "%"
        value = rest.pop(0) if rest else placeholder[0]
        return "" if placeholder[0] == "%c" else value

    return " ".join([_PLACEHOLDER.sub(fill, first) if rest else first, *rest])


def _described(value: Json) -> str:
    preview = value.get("preview")
    if value["type"] == "boolean" or value.get("subtype") == "null":
        return {True: "true", False: "false", None: "null"}[value["value"]]
    if not preview or value.get("subtype") not in (None, "array"):
        return str(value.get("description", value.get("value", "undefined")))[:_LONGEST]
    is_array = value.get("subtype") == "array"
    parts = [
        ("" if is_array else f"{each['name']}: ")
        + (f'"{each["value"]}"' if each["type"] == "string" else each.get("value", "…"))
        for each in preview["properties"]
    ]
    if preview["overflow"]:
        parts.append("…")
    return f"[{', '.join(parts)}]" if is_array else f"{{{', '.join(parts)}}}"
