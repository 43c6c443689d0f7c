"""Watches what follows from input: the requests, the page that it leads to, and the messages that appear."""

import asyncio
import contextlib
import time
from collections.abc import Collection

from browserlab.cdp.scripts import DocumentGone
from browserlab.deadline import Deadline
from browserlab.errors import BrowserlabError
from browserlab.extract.settle import settle
from browserlab.page.dialogs import PageDialog
from browserlab.page.frames import Frame
from browserlab.page.journal import next_serial
from browserlab.page.network import Exchange
from browserlab.page.page import Page
from browserlab.workflows.writes.page_messages import Line, PageView, view_of
from browserlab.workflows.writes.requests import Write, carries, sending, signature, writes_among

POLL_SECONDS = 0.1
_LOOK_SECONDS = 3.0
_SETTLE_SECONDS = 5.0
_UNREAD_BODY_SECONDS = 1.0
_PAGE_FAULTS = (BrowserlabError, DocumentGone, TimeoutError)


async def current_view(page: Page, frame: Frame | None = None) -> PageView | None:
    """The text of a frame and of the page around it. It is None if the page does not answer, as while it navigates."""
    with contextlib.suppress(*_PAGE_FAULTS):
        async with Deadline(_LOOK_SECONDS, step=_LOOK_SECONDS):
            outer = await view_of(page.frames.main)
            if frame is None or frame.parent is None or (frame := page.frames.get(frame.id)) is None:
                return outer
            inner = await view_of(frame)
            inner.lines.extend(outer.lines)
            return inner
    return None


class WriteWatcher:
    """Made before the input is sent. `values` are what the row has entered, and may grow."""

    def __init__(self, page: Page, frame: Frame | None, before: PageView | None, values: Collection[str]) -> None:
        self.page, self.values = page, values
        self.before = self.after = before or PageView(page.url, page.frames.main.document)
        self.appeared: dict[str, Line] = {}
        """By text, every line that was new in some look, though it may have gone again."""
        self.lasting: list[Line] = []
        """The latest new lines that were there once the writes had been answered."""
        self._frame = frame
        self._first = next_serial()
        self._last: int | None = None
        self._answered_lines: list[Line] = []
        self._alerts: list[Line] = []
        self._unsubscribe = page.dialogs.opened.connect(self._dialog_opened)
        self._unasked = {signature(each) for each in self._sent_unasked() if each.method != "GET"}

    def close(self) -> None:
        """Later requests are not its own. Those that it has may still be answered."""
        if self._last is None:
            self._last = next_serial()
            self._unsubscribe()

    @property
    def is_closed(self) -> bool:
        return self._last is not None

    @property
    def exchanges(self) -> list[Exchange]:
        entries = self.page.network.journal.since(self._first)
        return [each for serial, each in entries if self._last is None or serial < self._last or each.redirected_from]

    @property
    def writes(self) -> list[Write]:
        return writes_among(self.exchanges, self.values, self._unasked)

    def sent(self, method: str) -> list[Write]:
        """Every request with this method, including those that do not count as writes."""
        return [each for each in sending(self.exchanges, self.values) if each.request.method == method]

    @property
    def sent_values_by_get(self) -> bool:
        reads = (each for each in self.exchanges if each.method == "GET" and each.type in ("document", "xhr", "fetch"))
        return any(carries(each, self.values) for each in reads)

    @property
    def used_socket(self) -> bool:
        frames = self.page.network.socket_frames.since(self._first)
        return any(each.method == "SEND" for serial, each in frames if self._last is None or serial < self._last)

    @property
    def new_lines(self) -> list[Line]:
        """The lines that the page has gained since the input, and the messages of its alerts."""
        return [*self._alerts, *self.after.lines_since(self.before)]

    @property
    def holds_values(self) -> bool:
        """Whether a field still has something that was entered."""
        entered = {" ".join(each.split()).casefold()[:100] for each in self.values}
        return any(each.casefold()[:100] in entered for each in self.after.values)

    async def look(self, *, is_settled: bool = False) -> None:
        was_answered = not self._is_waiting()
        view = await current_view(self.page, self._frame)
        if view is None or self.is_closed:
            return
        self.after = view
        lines = self.new_lines
        self.appeared |= {each.text: each for each in lines}
        # "Saving…" is still there for a moment after the answer.
        lasting = lines if is_settled else [each for each in lines if each in self._answered_lines]
        if was_answered and lasting and (any(each.is_notice for each in lasting) or not self._has_notice()):
            self.lasting = lasting
        self._answered_lines = lines if was_answered else []

    async def wait(self, seconds: float) -> None:
        """Wait until the writes are answered and the page has settled. It keeps looking, since a toast goes away."""
        settling = asyncio.create_task(self._until_settled(time.monotonic() + seconds))
        try:
            while not (await asyncio.wait([settling], timeout=POLL_SECONDS))[0]:
                await self.look()
            settling.result()
        finally:
            settling.cancel()
        await self._until_answers_are_copied()
        await self.look(is_settled=True)

    async def _until_settled(self, end: float) -> None:
        page = self.page
        while not (page.is_closed or page.dialogs.open):
            was_waiting, document = self._is_waiting(), page.frames.main.document
            if not was_waiting:
                with contextlib.suppress(*_PAGE_FAULTS):
                    async with Deadline(min(_SETTLE_SECONDS, max(end - time.monotonic(), 1)), step=_LOOK_SECONDS):
                        await settle(page, (self._frame and page.frames.get(self._frame.id)) or page.frames.main)
                if not self._is_waiting() and page.frames.main.document is document:
                    return
            if time.monotonic() > end:
                return
            await asyncio.sleep(POLL_SECONDS / 5)

    async def _until_answers_are_copied(self) -> None:
        """Chromium ends a request whose body the page does not read a moment late, or never."""
        end = time.monotonic() + _UNREAD_BODY_SECONDS
        while time.monotonic() < end:
            if not any(each.last.status and each.last.duration is None for each in self.writes):
                break
            await asyncio.sleep(POLL_SECONDS / 5)
        await self.page.network.catch_up(_LOOK_SECONDS)

    def _is_waiting(self) -> bool:
        pages = (each for each in self.exchanges if each.type == "document" and each.url == each.place)
        is_loading = any(each.duration is None and each.status is None for each in pages)
        return is_loading or any(each.is_pending for each in self.writes)

    def _has_notice(self) -> bool:
        return any(each.is_notice for each in self.lasting)

    def _sent_unasked(self) -> list[Exchange]:
        """What the page has asked for by itself, such as a poll."""
        requests = self.page.requests
        unasked = {each.url for each in requests.recent() if not (each.follows_input or each.carries_input)}
        return [each for _, each in self.page.network.journal.since()[-200:] if each.url in unasked]

    def _dialog_opened(self, dialog: PageDialog) -> None:
        if dialog.kind == "alert":
            line = Line(" ".join(dialog.message.split()), is_notice=True)
            self._alerts.append(line)
            self.appeared[line.text] = line
