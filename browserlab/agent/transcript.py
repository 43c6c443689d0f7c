"""What was said and done in a conversation, and where that is kept."""

import contextlib
import datetime as dt
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from browserlab.agent.definition import TOOLS
from browserlab.cdp.session import Json
from browserlab.controller.actions import STEPS
from browserlab.errors import NotFoundError, StorageError
from browserlab.files import load_versioned, save_versioned
from browserlab.known_secrets import scrub_json

FORMAT = 1


def in_plain_words(tool: str, arguments: Json, element: str | None = None) -> str:
    """A step, without what it typed."""
    name = tool.removeprefix("browser_")
    doing = TOOLS[tool].doing if tool in TOOLS else f"Using {name.replace('_', ' ')}"
    address = re.sub(r"^\w+://[^/]*|[?#].*", "", str(arguments["url"])) if "url" in arguments else None
    host = re.sub(r"^\w+://([^/]*@)?|[:/?#].*", "", str(arguments.get("url", "")))
    about = f"{host}{address}" if "url" in arguments and name in ("open", "navigate") else arguments.get("query")
    if name in STEPS and STEPS[name].target == "needed":
        about = _without_ref(element or "an element")
    return f"{doing} {about}"[:200] if about else doing


def failure_in_plain_words(tool: str, arguments: Json, element: str | None) -> str:
    """A failed step names its target: the element if it was found, and otherwise what the model asked for."""
    asked_for = arguments.get("target") or arguments.get("source")
    if not asked_for or tool not in TOOLS:
        return in_plain_words(tool, arguments, element)
    return f"{TOOLS[tool].doing} {_without_ref(element or str(asked_for))}"[:200]


def _without_ref(element: str) -> str:
    return re.sub(r" \(e\d+\)$", "", element)


@dataclass
class Transcript:
    """An entry's `kind` is "person", "agent", "step" or "notice".

    A step has `tool` and `arguments` too, `sent` once its input has left, and `answer` unless it was stopped.
    A notice of an error has `failed`.
    """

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
