"""What a tab has done by itself since an agent was last told."""

import collections
from typing import TYPE_CHECKING

from browserlab.page.dialogs import PageDialog
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.tab_state import TabState

_KEPT = 8


class PendingEvents:
    """An alert that comes a moment after a click is in no Outcome, and may say that a payment has failed."""

    def __init__(self, tab: "TabState") -> None:
        self._tab = tab
        self._items: collections.deque[tuple[str, str | Page]] = collections.deque(maxlen=_KEPT)
        tab.page.dialogs.opened.connect(self._dialog)
        tab.page.popup_opened.connect(lambda page: self.add("popup", page))
        tab.page.downloads.began.connect(lambda transfer: self.add("download", transfer.name))

    def add(self, kind: str, what: str | Page) -> None:
        tab = self._tab
        if (tab.was_opened_by_agent or tab.navigation_guard.is_on) and tab.lab.allowed_origins.allows(tab.page.url):
            self._items.append((kind, what))

    def take(self) -> list[tuple[str, str]]:
        """Each once. A popup is named by its tab, and left out if it has closed."""
        tabs, items = self._tab.lab.tabs, list(self._items)
        self._items.clear()
        events = [
            (kind, what if isinstance(what, str) else tabs[what].id)
            for kind, what in items
            if isinstance(what, str) or what in tabs
        ]
        return list(dict.fromkeys(events))

    def _dialog(self, dialog: PageDialog) -> None:
        if dialog.kind == "alert":
            self.add("dialog", f"alert: {dialog.message}")
