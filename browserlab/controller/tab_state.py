"""What a Lab knows about one of its tabs."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from browserlab import context
from browserlab.controller.call import Call
from browserlab.controller.features import HasFeatures
from browserlab.controller.navigation_guard import NavigationGuard
from browserlab.controller.pending_events import PendingEvents
from browserlab.controller.takeover_state import TakeoverState
from browserlab.errors import BrowserGoneError, StorageError
from browserlab.events import Signal
from browserlab.guard.policy import policy_applies
from browserlab.interact.input import Input
from browserlab.interact.refs import Refs
from browserlab.interact.typed_secrets import TypedSecrets
from browserlab.page.frames import Move
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState


class TabState(HasFeatures):
    def __init__(self, lab: "LabState", page: Page, tab_id: str) -> None:
        super().__init__()
        self.lab = lab
        self.page = page
        self.id = tab_id
        self.name: str | None = None
        self.session: str | None = lab.sessions.name_of(page.context_id)
        self.lock = asyncio.Lock()
        self.refs = Refs(page, lab.ref_counter)
        self.inputs = Input(page, self.refs)
        self.takeover = TakeoverState(self.inputs)
        self.typed_secrets = TypedSecrets(page)
        self.navigation_guard: NavigationGuard = NavigationGuard(self)
        self.browser_name = page.browser.name
        self.was_opened_by_agent: bool = self.navigation_guard.is_on or policy_applies()
        """Whether an agent or a workflow opened it."""
        self.pending_events = PendingEvents(self)
        self.was_released = False
        """Whether it was closed because the agent was idle."""
        self.is_used_by_owner = False
        """Whether code or a person has used it."""
        self.agent_acting: Signal[Call] = Signal()
        """An agent or a workflow is about to act."""
        self.hooks: list[Callable[[Call], contextlib.AbstractAsyncContextManager[None]]] = []
        """Each is entered just before a call acts, and left after it. The recorder uses one."""
        self.is_annotating = False
        """Whether a click pins a note."""
        self.first: TabState = self
        """The state that the tab began with. Each Resume after Cancel on the debugging bar gives it a new one."""
        self.successor: TabState | None = None
        self.rejoining: asyncio.Task[None] | None = None
        """What brings it and the other tabs back after Resume, and then restores the active one."""
        page.interception.gets_secret_headers = lab.gets_secret_headers
        page.frames.moved.connect(self._audit_move)

    @property
    def latest(self) -> "TabState":
        return self.successor.latest if self.successor else self

    @property
    def is_reachable(self) -> bool:
        """Whether the caller may know of it. An agent that has a session knows of no tab outside that."""
        call = context.current()
        return not call.serves_agent or call.session in (None, self.session)

    def succeed(self, earlier: "TabState") -> None:
        """Go on as the same tab."""
        self.rejoining = earlier.rejoining
        earlier.successor, self.first = self, earlier.first
        self.was_opened_by_agent, self.is_used_by_owner = earlier.was_opened_by_agent, earlier.is_used_by_owner
        if all(each.name != earlier.name for each in self.lab.recent):
            self.name = earlier.name

    def check_open(self) -> None:
        if self.lab.is_closed:
            raise BrowserGoneError("the tab's Lab is closed. Make a new Lab, or use bl.open(url).")
        if fault := self.page.session.end_fault:
            raise fault()

    def _audit_move(self, move: Move) -> None:
        frame, navigation = move.frame, self.page.navigation
        if frame.parent is None and navigation.is_by_call:
            navigation.is_by_call = False  # It is in the record of the call that ordered it.
        elif (move.new_document or frame.url != move.url_before) and not (frame.parent and frame.url == "about:blank"):
            failure = frame.document.failure
            with contextlib.suppress(StorageError):  # The log keeps the record, and the next call is told.
                self.lab.audit.append(
                    actor="page",
                    cell=None,
                    browser=self.browser_name,
                    tab=self.id,
                    action="navigate_frame" if frame.parent else "navigate",
                    arguments={"same_document": not move.new_document},
                    url_before=move.url_before,
                    url_after=frame.url,
                    duration=0.0,
                    outcome="error" if failure else "ok",
                    error=failure,
                )
