"""JavaScript dialogs: alerts are accepted at once; a confirm or prompt holds the page until it is answered."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.errors import DialogOpenError, NotFoundError
from browserlab.events import Signal
from browserlab.known_secrets import scrub

if TYPE_CHECKING:
    from browserlab.page.page import Page


@dataclass(frozen=True, eq=False)
class PageDialog:
    kind: str
    message: str
    default: str


class Dialogs:
    def __init__(self, page: "Page") -> None:
        self.open: PageDialog | None = None
        self.opened: Signal[PageDialog] = Signal()
        self._page = page
        page.session.on("Page.javascriptDialogOpening", self._opening)
        page.session.on("Page.javascriptDialogClosed", lambda _: self._closed())

    async def answer(self, dialog: PageDialog, *, accept: bool, text: str | None) -> None:
        if dialog is not self.open:
            raise NotFoundError(f"that {dialog.kind} is no longer open. tab.dialog is the open one, if any.")
        params = {"accept": accept, "promptText": dialog.default if text is None else text}
        answered = self._page.session.send("Page.handleJavaScriptDialog", params, urgent=True)
        self._closed()
        await answered

    def _opening(self, event: Json) -> None:
        message = scrub(event["message"].encode(errors="replace").decode())
        dialog = PageDialog(event["type"], message, scrub(event.get("defaultPrompt", "")))
        if dialog.kind in ("alert", "beforeunload") and not event.get("isUsers"):
            self._page.session.send("Page.handleJavaScriptDialog", {"accept": True}, urgent=True)
        else:
            self.open = dialog
            self._page.block(
                lambda: DialogOpenError(
                    f"the page is waiting on a {dialog.kind} dialog, {message[:200]!r}. "
                    "Answer it with tab.dialog.accept() or tab.dialog.dismiss()."
                )
            )
        self.opened.emit(dialog)

    def _closed(self) -> None:
        if self.open:
            self.open = None
            if not self._page.crashed:
                self._page.block(None)
