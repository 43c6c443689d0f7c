"""What was said and done in a conversation, and where that is kept."""

import contextlib
import datetime as dt
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from browserlab.cdp.session import Json
from browserlab.errors import NotFoundError, StorageError
from browserlab.files import load_versioned, save_versioned
from browserlab.known_secrets import scrub_json

FORMAT = 1

_DOING = {
    "open": "Opening", "navigate": "Going to", "history": "Moving through the history", "tabs": "Looking at the tabs",
    "close": "Closing the tab", "snapshot": "Looking at the page", "find": "Looking for", "click": "Clicking",
    "hover": "Pointing at", "drag": "Dragging", "type": "Typing into", "press": "Pressing a key", "scroll": "Scrolling",
    "select": "Choosing from", "check": "Setting", "upload": "Attaching a file to", "wait": "Waiting",
    "dialog": "Answering the page's question", "eval": "Running a script", "text": "Reading the page",
    "read": "Reading the page", "table": "Reading the table", "scrape": "Collecting the list",
    "search": "Searching the web for", "screenshot": "Taking a picture", "emulate": "Changing the screen",
    "login": "Signing in", "ask": "Asking you", "highlight": "Pointing out", "annotations": "Reading your notes",
    "console": "Reading the page's messages", "network": "Looking at the page's requests", "state": "Checking the page",
    "inspect": "Looking at an element", "storage": "Looking at the site's stored data",
    "downloads": "Looking at the downloads", "extension_setup": "Asking for your own browser",
    "continue_in_lab": "Moving to the lab's browser", "devices": "Looking at the devices",
    "device_traffic": "Looking at the devices' traffic", "device_send": "Sending a report to a device",
    "device_mock": "Making up a device", "workflows": "Looking at the workflows", "workflow_run": "Running a workflow",
    "workflow_generate": "Writing a workflow", "workflow_record": "Asking you to show it",
    "explore_start": "Beginning to explore", "explore_act": "Trying a step", "explore_extract": "Reading the page",
    "explore_ask": "Asking you", "explore_check": "Checking the result", "explore_finish": "Saving the workflow",
}  # fmt: skip


def in_plain_words(tool: str, arguments: Json, element: str | None = None) -> str:
    """A step, without what it typed."""
    name = tool.removeprefix("browser_")
    doing = _DOING.get(name) or f"Using {name.replace('_', ' ')}"
    address = re.sub(r"^\w+://[^/]*|[?#].*", "", str(arguments["url"])) if "url" in arguments else None
    host = re.sub(r"^\w+://([^/]*@)?|[:/?#].*", "", str(arguments.get("url", "")))
    about = {"open": f"{host}{address}", "navigate": f"{host}{address}"}.get(name) or arguments.get("query")
    if name in ("click", "hover", "drag", "type", "select", "check", "upload", "highlight"):
        about = re.sub(r" \(e\d+\)$", "", element or "an element")
    return f"{doing} {about}"[:200] if about else doing


@dataclass
class Transcript:
    """An entry's `kind` is "person", "agent", "step" or "notice". A step has `tool`, `arguments` and `answer` too."""

    id: str = field(default_factory=lambda: f"{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")
    site: str | None = None
    entries: list[Json] = field(default_factory=list)

    @property
    def title(self) -> str:
        return next((" ".join(each["text"].split())[:60] for each in self.entries if each["kind"] == "person"), "")


class Chats:
    def __init__(self, home: Path) -> None:
        self.folder = home / "chats"

    def save(self, transcript: Transcript) -> None:
        save_versioned(self._path(transcript.id), FORMAT, scrub_json(vars(transcript)))

    def load(self, chat_id: str) -> Transcript:
        path = self._path(chat_id)
        if not path.is_file():
            raise NotFoundError(f"no chat has the id {chat_id!r}. lab.chats() lists them.")
        stored = load_versioned(path, FORMAT)
        return Transcript(path.stem, stored.get("site"), stored.get("entries", []))

    def all(self, site: str | None = None, limit: int | None = None) -> list[Transcript]:
        """The newest first. One that cannot be read says why when it is asked for."""
        found: list[Transcript] = []
        for path in sorted(self.folder.glob("*.json"), reverse=True):
            with contextlib.suppress(StorageError, NotFoundError):
                if site in (None, (transcript := self.load(path.stem)).site):
                    found.append(transcript)
            if len(found) == limit:
                break
        return found

    def _path(self, chat_id: str) -> Path:
        return self.folder / f"{Path(str(chat_id)).name}.json"
