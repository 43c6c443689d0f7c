"""Files that a browser's tabs download."""

import asyncio
import contextlib
import itertools
import math
import shutil
import time
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from browserlab.browsers.browser import Browser
from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError
from browserlab.events import Signal
from browserlab.known_secrets import scrub
from browserlab.loop import spawn

if TYPE_CHECKING:
    from browserlab.page.page import Page


@dataclass(eq=False)
class Transfer:
    url: str
    name: str
    state: Literal["running", "completed", "failed"] = "running"
    size: int = 0
    """Bytes so far."""
    path: Path | None = None
    language: asyncio.Task[str | None] | None = None
    """The language of the page that it came from."""
    page_url: str = ""
    """The address of that page."""


class Downloads:
    """The downloads of one tab."""

    def __init__(self, page: "Page") -> None:
        self.began: Signal[Transfer] = Signal()
        self.all: list[Transfer] = []
        self.asked_at = -math.inf
        self.are_refused = False
        """Whether each is cancelled as it begins."""
        self._page = page
        page.script_message.connect(self._on_script_message)

    def _on_script_message(self, message: Json) -> None:
        if message["type"] == "download":
            self.expect()

    def expect(self) -> None:
        """Note that one is about to be announced."""
        self.asked_at = time.monotonic()

    def add(self, transfer: Transfer) -> None:
        transfer.page_url = self._page.url
        transfer.language = spawn(self._language())
        self.all.append(transfer)
        self.began.emit(transfer)
        self._page.notify()

    async def _language(self) -> str | None:
        language: str | None = None
        with contextlib.suppress(BrowserlabError, TimeoutError):
            language = await asyncio.wait_for(self._page.frames.main.run("pageLanguage"), 5)
        return language


class Downloader:
    """Hands a browser's downloads to their tabs. A browser that we only joined keeps its own folder and prompts."""

    def __init__(self, browser: Browser, pages: Iterable["Page"]) -> None:
        self._pages = pages
        self._folder = browser.options.home / "downloads"
        self._is_launched = browser.launched
        self._in_our_folder: weakref.WeakSet[Transfer] = weakref.WeakSet()
        self._incoming = browser.transfer_folder or self._folder
        self._running: dict[str, Transfer] = {}
        self._root = root = browser.connection.root
        root.on("Browser.downloadWillBegin", self._beginning)
        root.on("Browser.downloadProgress", self._progressed)
        browser.connection.closed.connect(lambda _: self._abandon())
        self.watch()

    def watch(self, context_id: str | None = None) -> None:
        """Take the downloads of a browser context."""
        where = {"behavior": "allowAndName", "downloadPath": str(self._incoming)}
        behavior = where if self._uses_our_folder(context_id) else {"behavior": "default"}
        if context_id:
            behavior["browserContextId"] = context_id
        self._root.send("Browser.setDownloadBehavior", behavior | {"eventsEnabled": True})

    def _uses_our_folder(self, context_id: str | None) -> bool:
        """Left to itself, the browser would ask where to save each file of a context that we made."""
        return self._is_launched or context_id is not None

    def _beginning(self, event: Json) -> None:
        page = next((page for page in self._pages if page.frames.get(event["frameId"])), None)
        if page and page.opener and page.url == "about:blank":
            page = page.opener  # The popup was opened for this alone, and is about to close.
        transfer = Transfer(event["url"][:20_000], Path(scrub(event["suggestedFilename"])).name or "download")
        if page and page.downloads.are_refused:
            transfer.state = "failed"
            self._root.send("Browser.cancelDownload", {"guid": event["guid"]} | page.in_context)
        else:
            self._running[event["guid"]] = transfer
            if self._uses_our_folder(page.context_id if page else None):
                self._in_our_folder.add(transfer)
        if page:
            page.downloads.add(transfer)

    def _progressed(self, event: Json) -> None:
        if event["guid"] not in self._running:
            return
        transfer = self._running[event["guid"]]
        transfer.size = int(event["receivedBytes"])
        if event["state"] != "inProgress":
            del self._running[event["guid"]]
            transfer.state = "completed" if event["state"] == "completed" else "failed"
        if transfer.state == "completed" and transfer in self._in_our_folder:
            transfer.path = _moved(self._incoming / event["guid"], self._folder / transfer.name)
            if not transfer.path.exists():  # The browser wrote it into a file system of its own.
                transfer.state = "failed"
        elif transfer.state == "completed" and "filePath" in event:
            transfer.path = Path(event["filePath"])

    def _abandon(self) -> None:
        for transfer in self._running.values():
            transfer.state = "failed"


def _moved(file: Path, wanted: Path) -> Path:
    """Give a finished file its place and name, numbered if that is taken."""
    path, numbers = wanted, itertools.count(1)
    with contextlib.suppress(OSError):
        wanted.parent.mkdir(exist_ok=True)
    while file.exists():
        try:
            path.touch(exist_ok=False)  # Claims the name, which another kernel may want too.
            return Path(shutil.move(file, path))
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")
        except OSError:
            break
    return file
