"""Files that a tab downloads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.events import Signal

if TYPE_CHECKING:
    from browserlab.page.page import Page


@dataclass(frozen=True)
class Download:
    url: str
    name: str


class Downloads:
    def __init__(self, page: "Page") -> None:
        self.began: Signal[Download] = Signal()
        self.all: list[Download] = []
        self._page = page
        page.session_added.connect(lambda session: session.on("Page.downloadWillBegin", self._beginning))

    def _beginning(self, event: Json) -> None:
        download = Download(event["url"], event["suggestedFilename"])
        self.all.append(download)
        self.began.emit(download)
        self._page.notify()
