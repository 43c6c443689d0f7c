"""Keeps a tab that an agent or a workflow has acted in from loading what they may not use."""

import asyncio
import contextlib
import contextvars
import time
from collections.abc import Awaitable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from browserlab.errors import DeniedError
from browserlab.guard.policy import serves_agent
from browserlab.loop import spawn
from browserlab.page.frames import Move

if TYPE_CHECKING:
    from browserlab.controller.tab_state import TabState

_GUARDED_SECONDS = 10


class Stop(NamedTuple):
    """A frame was kept from loading something."""

    frame_id: str
    refusal: DeniedError


class NavigationGuard:
    """It is on from an agent's or a workflow's action until anybody else's."""

    def __init__(self, tab: "TabState") -> None:
        opener = tab.lab.tabs.get(tab.page.opener) if tab.page.opener else None
        self.is_on: bool = bool(opener and opener.navigation_guard.is_on)
        self.is_for_agent: bool = bool(opener and opener.navigation_guard.is_for_agent)
        self.stopped: Stop | None = None
        self.until: float = opener.navigation_guard.until if opener else 0.0
        self._tab, self._opener = tab, opener
        self._action: tuple[str, contextvars.Context] | None = None
        """The agent's call that is under way. An approval is asked for on its behalf."""
        self._deciding: set[asyncio.Task[bool]] = opener.navigation_guard._deciding if opener else set()
        self._one_question = asyncio.Lock()
        self._requested: dict[str, str] = {}
        """By frame, the address that it has asked for and does not show yet."""
        tab.page.interception.admits = self._admits
        tab.page.frames.moved.connect(self._moved)
        tab.page.session_added.connect(tab.lab.allowed_origins.follow)
        for session in tab.page.sessions:
            tab.lab.allowed_origins.follow(session)
        if tab.page.browser.is_users_browser and not tab.page.opener:
            tab.lab.private_origins.permit(tab.page.url)  # A tab that the user already had open.

    @contextlib.contextmanager
    def during(self, action: str) -> Iterator[None]:
        """Around an action of an agent or a workflow that may make the tab load something."""
        self.is_on, self.is_for_agent = True, serves_agent()
        self.stopped, self.until = None, time.monotonic() + _GUARDED_SECONDS
        self._action = action, contextvars.copy_context()
        try:
            yield
        finally:
            self._action = None
            for task in self._deciding:
                task.cancel()

    async def until_decided(self) -> None:
        while self._deciding:
            await asyncio.wait(self._deciding)

    def _moved(self, move: Move) -> None:
        frame, private = move.frame, self._tab.lab.private_origins
        self._requested.pop(frame.id, None)
        if move.new_document and self._is_user_acting():
            around = [each.url for each in frame.lineage() if each is not frame]
            if not private.is_public(frame.url) and not any(map(private.is_public, around)):
                private.permit(frame.url)

    def _is_user_acting(self) -> bool:
        tab = self._tab
        if tab.takeover.is_busy or (tab.lock.locked() and not self.is_on):
            return True
        return self._opener is not None and not self.is_on and self._opener.navigation_guard._is_user_acting()

    def _admits(self, url: str, frame_id: str) -> bool | Awaitable[bool]:
        tab, private = self._tab, self._tab.lab.private_origins
        # In their own browser the user may go anywhere, and nothing tells when they have taken the tab back.
        is_over = tab.page.browser.is_users_browser and time.monotonic() > self.until
        if not self.is_on or is_over or tab.takeover.is_busy:
            return True
        try:
            tab.lab.allowed_origins.check(url)
            if not self.is_for_agent:
                return True
            tab.lab.allowed_origins.check_secrets_masked(url)
        except DeniedError as refusal:
            self._stop(frame_id, refusal)
            return False
        private.note_page(tab.page)
        if redirected_from := self._requested.get(frame_id):
            private.note_read(redirected_from, () if frame_id == tab.page.frames.main.id else (tab.page.url,))
        self._requested[frame_id] = url
        if not (private.needs_lookup(url) or private.needs_approval(url)):
            return True
        return self._start_deciding(url, frame_id)

    def _start_deciding(self, url: str, frame_id: str) -> asyncio.Task[bool]:
        """The person is asked only within the agent's call, and not again after a refusal."""
        under_way = self._action or (self._opener.navigation_guard._action if self._opener else None)
        # The extension lets a request go on after a few seconds.
        if under_way is None or self._tab.page.browser.is_users_browser:
            return spawn(self._decide(url, frame_id, None))
        action, context = under_way
        task = asyncio.create_task(self._decide(url, frame_id, action), context=context.copy())
        self._deciding.add(task)
        task.add_done_callback(self._deciding.discard)
        return task

    async def _decide(self, url: str, frame_id: str, action: str | None) -> bool:
        private = self._tab.lab.private_origins
        try:
            try:
                await private.look_up(url)
                async with self._one_question:
                    await private.check(url, action if self.stopped is None else None)
            except asyncio.CancelledError:  # The call has ended, so nobody can be asked any more.
                await private.check(url, None)
        except DeniedError as refusal:
            self._stop(frame_id, refusal)
            return False
        return True

    def _stop(self, frame_id: str, refusal: DeniedError) -> None:
        tab = self._tab
        self.stopped = Stop(frame_id, refusal)
        tab.pending_events.add("not loaded", refusal.args[0])
        if self._opener and frame_id == tab.page.frames.main.id and tab.page.url == "about:blank":
            self._opener.navigation_guard.stopped = Stop(self._opener.page.frames.main.id, refusal)
            self._opener.pending_events.add("not loaded", refusal.args[0])
            spawn(tab.page.close())
