"""What an action returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from browserlab import display, loop
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.guard.page_data import masked_for_caller
from browserlab.guard.secret_text import redact_url
from browserlab.interact.outcome_watcher import OutcomeWatcher
from browserlab.known_secrets import scrub
from browserlab.page.dialogs import PageDialog
from browserlab.tab.downloads import Download

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.tab.tab import Tab


@dataclass(frozen=True, repr=False)
class Outcome:
    """What followed an action.

    >>> report = tab.click(bl.by(name="Open report")).popup
    """

    url: str
    """The tab's URL afterwards."""
    navigated: bool = False
    status: int | None = None
    """The HTTP status of the page that it navigated to."""
    popup: "Tab | None" = None
    dialog: "Dialog | None" = None
    download: Download | None = None
    value: str | None = None
    """What the field holds afterwards. For a secret field, one • for each character."""

    def _facts(self) -> dict[str, Any]:
        address = urlsplit(redact_url(self.url))
        place = address.path if address.netloc else self.url[:60]  # A port would make every run's output differ.
        return {
            "navigated": place if self.navigated else None,
            "status": self.status if (self.status or 0) >= 400 else None,
            "popup": self.popup and self.popup.id,
            "dialog": self.dialog and f"{self.dialog.kind}: {self.dialog.message[:200]}",
            "download": self.download and self.download.name,
            "value": self.value and scrub(self.value)[:200],
        }

    def __repr__(self) -> str:
        return f"Outcome({', '.join(f'{name}={fact!r}' for name, fact in self._facts().items() if fact) or 'done'})"

    def _repr_html_(self) -> str:
        return display.fact_line("Done", self._facts())

    def to_frame(self) -> "pd.DataFrame":
        """One row, with a column for each field.

        >>> tab.click("#pay").to_frame()
        """
        import pandas as pd

        return pd.DataFrame([vars(self)])


@dataclass(frozen=True, repr=False)
class Dialog:
    """A JavaScript dialog. An alert has been accepted already; a confirm or prompt waits for an answer.

    >>> tab.click(bl.by(name="Delete")).dialog.accept()
    """

    _tab: TabState = field(compare=False)
    _dialog: PageDialog

    @property
    def kind(self) -> str:
        """One of "alert", "confirm", "prompt" and "beforeunload".

        >>> tab.dialog.kind
        """
        return self._dialog.kind

    @property
    def message(self) -> str:
        """What it says.

        >>> assert tab.dialog.message == "Delete it?"
        """
        return self._dialog.message

    @property
    def default(self) -> str:
        """The text that a prompt offers.

        >>> tab.dialog.accept(tab.dialog.default.upper())
        """
        return self._dialog.default

    @property
    def aio(self) -> "AsyncDialog":
        """Its methods, to be awaited.

        >>> await tab.dialog.aio.accept()
        """
        return AsyncDialog(self._tab, self._dialog)

    def accept(self, text: str | None = None, *, timeout: float | None = None) -> Outcome:
        """Press OK.

        Args:
            text: The answer to a prompt.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.dialog.accept("Ada")
        """
        return loop.run(self.aio.accept(text, timeout=timeout))

    def dismiss(self, *, timeout: float | None = None) -> Outcome:
        """Press Cancel.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.dialog.dismiss()
        """
        return loop.run(self.aio.dismiss(timeout=timeout))

    def __repr__(self) -> str:
        return f"Dialog({self.kind}: {self.message[:200]!r})"


@dataclass(frozen=True)
class AsyncDialog:
    _tab: TabState
    _dialog: PageDialog

    @loop.on_core
    async def accept(self, text: str | None = None, *, timeout: float | None = None) -> Outcome:
        return await self._answer("accept", text, timeout)

    @loop.on_core
    async def dismiss(self, *, timeout: float | None = None) -> Outcome:
        return await self._answer("dismiss", None, timeout)

    async def _answer(self, answer: str, text: str | None, timeout: float | None) -> Outcome:
        page = self._tab.page

        async def act(_: Call) -> Outcome:
            with OutcomeWatcher(page) as watcher:
                await page.dialogs.answer(self._dialog, accept=answer == "accept", text=text)
                await watcher.settle(page.frames.main)
            return outcome_of(self._tab, watcher)

        # A prompt may be asking for a password, so its answer is not recorded.
        arguments = {"answer": answer, "message": self._dialog.message}
        call = Call("dialog", arguments, timeout).but(verb=f"{answer} the dialog")
        call.given["text"] = text
        call.intent.texts = (self._dialog.message,) if answer == "accept" else ()
        return await on_tab(self._tab, call, act)


def open_dialog(tab: TabState) -> Dialog | None:
    """The confirm or prompt that is waiting for an answer."""
    dialog = tab.page.dialogs.open
    return Dialog(tab, dialog) if dialog and not tab.page.is_closed else None


def public_tab(tab: TabState) -> "Tab":
    """The one object that users hold for a tab."""
    from browserlab.tab.tab import Tab  # It imports this file.

    return tab.first.feature(Tab)


def outcome_of(tab: TabState, watcher: OutcomeWatcher, value: str | None = None) -> Outcome:
    # A popup that was opened only for a download is about to close.
    pages = [page for page in watcher.popups if not (watcher.downloads and page.url == "about:blank")]
    if popups := [public_tab(tab.lab.tabs[page]) for page in pages if page in tab.lab.tabs]:
        tab.lab.warn_of_many_tabs()
    return Outcome(
        url=tab.page.url,
        navigated=watcher.navigated,
        status=tab.page.frames.main.document.status if watcher.navigated else None,
        popup=popups[0] if popups else None,
        dialog=Dialog(tab, watcher.dialogs[-1]) if watcher.dialogs else None,
        download=Download(tab, watcher.downloads[0]) if watcher.downloads else None,
        value=masked_for_caller(value),
    )
