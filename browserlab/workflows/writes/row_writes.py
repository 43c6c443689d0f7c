"""Follows the writes of one row, and raises if the site has not taken one."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass

from browserlab.controller.gate import AuditLogError
from browserlab.errors import (
    AmbiguousTargetError,
    BrowserlabError,
    DeniedError,
    NotActionableError,
    NotFoundError,
    StaleRefError,
)
from browserlab.interact.elements import Node
from browserlab.page.data_requests import is_sign_in_address
from browserlab.page.page import Page
from browserlab.workflows.format.steps import Act, Success
from browserlab.workflows.writes import failures, success
from browserlab.workflows.writes.failures import Expected, Refused, SignInFailed, WriteFailed
from browserlab.workflows.writes.watcher import POLL_SECONDS, WriteWatcher, current_view

UNSENT = (NotFoundError, AmbiguousTargetError, NotActionableError, StaleRefError, DeniedError, AuditLogError)
"""A call that ends with one of these has sent the page nothing."""

# A write's answer gets this many times the usual timeout, since giving up on it leaves the row in doubt.
_TIMEOUT_FACTOR = 3
_SIGN_IN_SECONDS = 3


@dataclass
class Attempt:
    """A step that may write, with what has followed it."""

    step: Act
    watcher: WriteWatcher | None
    is_last: bool
    """Whether it is its workflow's last step that may write."""
    is_link: bool = False
    is_refused: bool = False
    is_over: bool = False

    @property
    def may_have_saved(self) -> bool:
        watcher = self.watcher
        if self.is_refused:
            return bool(watcher and len(watcher.writes) > 1)
        if watcher is None or self.is_last or self.step.writes or not self.is_over:
            return True
        if watcher.writes or any(each.is_notice and each.is_success for each in watcher.appeared.values()):
            return True
        return not self.is_link and (watcher.used_socket or watcher.sent_values_by_get)


class RowWrites:
    """Before and after each step that may write, it calls `note_saving` with whether the row may have saved data."""

    def __init__(self, note_saving: Callable[[bool], Awaitable[None]], *, is_setup: bool = False) -> None:
        self.entered: list[str] = []
        self.attempts: list[Attempt] = []
        self.expected = Expected([])
        self._note_saving, self.is_setup = note_saving, is_setup
        self._watchers: list[WriteWatcher] = []
        self._autosave: WriteWatcher | None = None
        """Watches the fields that were set since the last write, which a page may save by itself."""

    @property
    def may_have_saved(self) -> bool:
        return any(each.may_have_saved for each in self.attempts)

    @property
    def has_sent(self) -> bool:
        return self.may_have_saved or any(each.writes for each in self._watchers)

    @property
    def was_forbidden(self) -> bool:
        """Some sites answer 403 when a session has ended."""
        return any(write.answer.status == 403 for each in self._watchers for write in each.writes)

    def close(self) -> None:
        for each in self._watchers:
            each.close()

    def note_held_back(self) -> None:
        """Note that the last attempt's form was not sent, unless a request shows that it was."""
        for attempt in self.attempts[-1:]:
            attempt.is_refused = not (attempt.watcher and attempt.watcher.writes)

    @contextlib.asynccontextmanager
    async def watching(self, page: Page, step: Act, node: Node | None, *, is_last: bool) -> AsyncIterator[None]:
        """Watch the action in the `with` block, and raise if the site does not accept what it sends."""
        is_sign_in = step.action == "login" and bool(step.options.get("submit"))
        if step.rules.leaves_page:
            await self.before_leaving()
        if not (step.may_write or is_sign_in):
            if step.writes is False:
                self._autosave = None
                self.close()
            elif step.rules.sets_field and self._autosave is None:
                self._autosave = await self._new_watcher(page, node)
            yield
            return
        attempt = Attempt(step, await self._watcher_for(page, step, node), is_last)
        attempt.is_link = bool(node and node.element.role == "link")
        await self._note_saving(True)
        self.attempts.append(attempt)
        try:
            yield
        except BrowserlabError as error:
            if isinstance(error, UNSENT) and not (error.came_after_input or step.action == "upload"):
                self.attempts.pop()
            elif attempt.watcher and not isinstance(error, DeniedError | AuditLogError):
                await self._judge(attempt, attempt.watcher, 0)  # A refusal says more than what it has led to.
                attempt.is_over = False
            raise
        if attempt.watcher:
            await self._judge(attempt, attempt.watcher, step.timeout or _TIMEOUT_FACTOR * page.settings.timeout)
        await self._note_saving(self.may_have_saved)

    async def before_leaving(self) -> None:
        """Wait for the page's autosave and judge it. Leaving the page, or ending the row, would cut it off."""
        autosave, self._autosave = self._autosave, None
        if autosave:
            if not autosave.is_closed:
                await autosave.wait(_TIMEOUT_FACTOR * autosave.page.settings.timeout)
            failure = failures.failed_request(autosave, self.expected) or failures.lost_login(autosave, self.expected)
            if autosave.writes and not failure:
                failure = failures.shown_error(autosave, self.expected)
            if failure:
                raise failure
        if (not autosave or autosave.is_closed) and (error := self.unsent_form()):
            self.note_held_back()
            raise error
        self.close()

    def unsent_form(self) -> WriteFailed | None:
        """The error with which the page has answered the latest click, if nothing was done since."""
        attempt = self.attempts[-1] if self.attempts else None
        if attempt and attempt.watcher and not (attempt.watcher.is_closed or attempt.is_link):
            watcher = attempt.watcher
            if watcher.writes or watcher.sent_values_by_get or watcher.after.document is watcher.before.document:
                return failures.shown_error(watcher, self.expected)
        return None

    async def confirm(self, check: Success, examples: Collection[str], seconds: float) -> None:
        """`examples` are the values of the recording, which may have been the site's own words by chance."""
        if any(each.after.is_sign_in and self.expected.has_message(each) for each in self._watchers):
            # The session has ended right after the write, and the sign-in page confirms it.
            check = check.model_copy(update={"address": None})
        end = time.monotonic() + seconds
        while failure := success.unmet(check, self._watchers, [*self.entered, *examples]):
            watcher = self._watchers[-1] if self._watchers else None
            is_answered = isinstance(failure, Refused) and watcher and watcher.writes
            if watcher is None or watcher.is_closed or is_answered or time.monotonic() > end:
                if isinstance(failure, Refused) and self.attempts:
                    self.attempts[-1].is_refused = True
                raise failure
            await asyncio.sleep(POLL_SECONDS)
            await watcher.wait(end - time.monotonic())
            if late := failures.failed_request(watcher, self.expected) or self.unsent_form():
                raise late

    async def _new_watcher(self, page: Page, node: Node | None) -> WriteWatcher:
        self.close()
        frame = node.frame if node else None
        self._watchers.append(WriteWatcher(page, frame, await current_view(page, frame), self.entered))
        return self._watchers[-1]

    async def _watcher_for(self, page: Page, step: Act, node: Node | None) -> WriteWatcher | None:
        if step.action == "eval":
            return None
        if step.action == "dialog" and self._watchers and not self._watchers[-1].is_closed:
            return self._watchers[-1]  # The page cannot be looked at, and goes on with the step before.
        return await self._new_watcher(page, node)

    async def _judge(self, attempt: Attempt, watcher: WriteWatcher, seconds: float) -> None:
        await watcher.wait(seconds)
        attempt.is_over = True
        if watcher.page.dialogs.open and not watcher.writes:
            return
        failure = failures.failed_request(watcher, self.expected) or failures.lost_login(watcher, self.expected)
        if not failure and (attempt.is_last or any(each.carries_values for each in watcher.writes)):
            failure = failures.shown_error(watcher, self.expected) if watcher.writes else self.unsent_form()
        if not failure and attempt.is_last and self._autosave and not self.expected.judges_itself:
            failure = failures.returned_form(watcher, self._autosave.before)
        if await self._is_sign_in_refused(watcher, failure):
            failure = SignInFailed(f"the sign-in failed.{failures.site_says(watcher)}")
        if watcher.writes:
            self._autosave = None  # This has sent them.
        if failure:
            attempt.is_refused = isinstance(failure, Refused)
            raise failure

    async def _is_sign_in_refused(self, watcher: WriteWatcher, failure: WriteFailed | None) -> bool:
        """Whether a form that was sent with a password asks for it again."""
        before = watcher.before
        if not (before.asks_for_password and (self.is_setup or is_sign_in_address(before.url))):
            return False
        if failure or failures.shown_error(watcher, self.expected):
            return watcher.after.is_sign_in and isinstance(failure, Refused | None)
        if not (watcher.writes and before.is_sign_in) or self.expected.has_sign_in_page(watcher):
            return False
        end = time.monotonic() + _SIGN_IN_SECONDS
        while watcher.after.asks_for_password and watcher.after.document is before.document and time.monotonic() < end:
            await asyncio.sleep(POLL_SECONDS)  # A script may lead on a moment later.
            await watcher.look()
        return watcher.after.asks_for_password and watcher.after.is_sign_in
