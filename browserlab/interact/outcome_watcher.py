"""What follows from input: navigations, popups, dialogs and downloads."""

import contextlib
import time
from types import TracebackType
from typing import Literal, Self, get_args

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.errors import (
    BrowserlabError,
    DeadlineError,
    DialogOpenError,
    InvalidArgumentError,
    NavigationError,
    TabClosedError,
    TabCrashedError,
)
from browserlab.page.dialogs import PageDialog
from browserlab.page.downloads import Transfer
from browserlab.page.frames import Frame, Move
from browserlab.page.page import Page

Expected = Literal["navigation", "popup", "download"]

PAGE_MOVED_ON = (DocumentGone, DialogOpenError, TabClosedError)
"""Once input has been sent, these mean that it worked: the page answered by navigating, asking or closing."""

# A popup or download that the page has asked for takes the browser a moment, and may be refused in silence.
_ANNOUNCE_SECONDS = 2.0


class OutcomeWatcher:
    """Listens from before the input is sent. Call `settle` after it."""

    def __init__(self, page: Page, expect: Expected | None = None) -> None:
        if expect not in (None, *get_args(Expected)):
            raise InvalidArgumentError(f'expect={expect!r} is unknown. Use "navigation", "popup" or "download".')
        self.moves: list[Move] = []
        self.popups: list[Page] = []
        self.dialogs: list[PageDialog] = []
        self.downloads: list[Transfer] = []
        self._page = page
        self._expect = expect
        self._leaving: list[Frame] = []
        self._began = time.monotonic()
        # By id: a frame that moves to another process may be dropped and announced anew.
        self._own_frames = {page.frames.main.id}

    def __enter__(self) -> Self:
        page = self._page
        self._subscriptions = [
            page.frames.moved.connect(self.moves.append),
            page.navigation.leaving.connect(self._leaving.append),
            page.popup_opened.connect(self.popups.append),
            page.dialogs.opened.connect(self.dialogs.append),
            page.downloads.began.connect(self.downloads.append),
        ]
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()

    @property
    def navigated(self) -> bool:
        """Whether the tab, or the frame that got the input, has a new document or URL."""
        return any(
            move.frame.id in self._own_frames and (move.new_document or move.frame.url != move.url_before)
            for move in self.moves
        )

    async def settle(self, frame: Frame, *, task_passed: bool = False) -> None:
        """Wait for what began within one task of the input in `frame`, and for what is expected."""
        self._own_frames.update(each.id for each in frame.lineage())
        deadline.current().next_step()
        if not task_passed:
            with contextlib.suppress(*PAGE_MOVED_ON):
                await frame.run("nextTask")
        with contextlib.suppress(DialogOpenError, TabClosedError):
            await self._await_navigation()
            if self._expect and not self._has_expected():
                deadline.current().next_step(
                    DeadlineError(
                        f"the input was sent, but no {self._expect} followed. Check the target, or wait longer."
                    )
                )
                await self._page.until(self._has_expected)
                await self._await_navigation()
        for popup in self.popups:
            await self._await_popup(popup)
        if any(popup.crashed_at_start for popup in self.popups):
            raise TabCrashedError("the input was sent, but its popup crashed as it started. Open that page again.")
        if any(popup.is_closed for popup in self.popups):
            with contextlib.suppress(DialogOpenError, TabClosedError):
                self._page.check()  # It may have gone with the browser, and not closed itself.

    def _has_expected(self) -> bool:
        if self._expect == "navigation":
            return self.navigated
        return bool(self.popups if self._expect == "popup" else self.downloads)

    async def _await_navigation(self) -> None:
        page = self._page
        moving = {frame.id: frame for frame in self._leaving + [move.frame for move in self.moves]}
        for frame_id in self._own_frames.intersection(moving):
            await page.navigation.commit(moving[frame_id])
            frame = page.frames.get(frame_id)
            if frame and any(move.frame is frame and move.new_document for move in self.moves):
                try:
                    await page.navigation.arrive(None, frame)
                except NavigationError as error:
                    raise NavigationError(f"the input was sent, but {error.args[0]}", error.status) from None
        if max(page.navigation.popup_asked_at or 0, page.downloads.asked_at) > self._began:
            await page.until(lambda: self.popups or self.downloads, at_most=_ANNOUNCE_SECONDS)

    async def _await_popup(self, popup: Page) -> None:
        """A popup that fails or is slow to load is still the outcome, so nothing here is an error."""
        time_limit = deadline.current()
        time_limit.next_step()
        with contextlib.suppress(BrowserlabError):
            blank = self._page.navigation.popup_url in ("", "about:blank")

            def has_loaded() -> bool:
                return blank or (popup.url != "about:blank" and popup.navigation.reached("load"))

            await popup.until(
                lambda: self.downloads or (popup.ready.done() and has_loaded()), at_most=time_limit.step_remaining / 2
            )
        # The extension announces a file only after the popup that was opened for it has gone.
        if popup.is_closed and self._page.browser.is_users_browser:
            with contextlib.suppress(BrowserlabError):
                await self._page.until(lambda: self.downloads, at_most=_ANNOUNCE_SECONDS)
