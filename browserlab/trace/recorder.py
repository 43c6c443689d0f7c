"""Follows a Lab's calls and tabs for a trace. It only collects: `contents.py` puts the pieces together."""

import asyncio
import collections
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from browserlab import context, known_secrets
from browserlab.controller.allowed_origins import effective_url
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.events import Signal, Unsubscribe
from browserlab.interact.elements import Node
from browserlab.loop import spawn_for_lab
from browserlab.page.frames import Document
from browserlab.trace.events import Event, EventReader, opener_of
from browserlab.trace.film import Film, WaitBudget

MAX_EVENTS = 5000
"""Of one tab."""


@dataclass(frozen=True)
class Limits:
    steps: int = 2000
    picture_bytes: int = 50 << 20
    text_bytes: int = 10 << 20
    waiting_share: float = 0.1
    """The share of its time for which its calls may wait for pictures."""
    first_waits: float = 3
    new_page_waits: int = 10


@dataclass(eq=False)
class RecordedCall:
    record: Mapping[str, Any]
    """As the audit log has it, and so masked."""
    tab: str | None
    began: float
    acted: float
    """When it had found its target and was allowed to go on."""
    ended: float
    target: Node | None
    document_before: Document | None
    document_after: Document | None
    words: list[str] = field(default_factory=list)
    """What the agent said before it."""
    later_words: list[str] = field(default_factory=list)
    """What the agent said after it, if it was the last call of a task."""


class AgentWords(Signal[str]):
    """A feature of a Lab: what its agents say."""

    def __init__(self, _: LabState) -> None:
        super().__init__()
        self.task_began: Signal[None] = Signal()


class FollowedTab:
    def __init__(self, tab: TabState, film: Film | None) -> None:
        self.id, self.opener, self.film = tab.id, opener_of(tab), film
        self.main_frame = tab.page.frames.main
        self.secret_headers = tuple(tab.page.settings.headers)
        self.is_private = film is None
        """Whether its pictures, headers and bodies are left out."""
        self.events: collections.deque[Event] = collections.deque(maxlen=MAX_EVENTS)
        self.dropped_events = 0
        self.closed_at: float | None = None
        self._reader: EventReader | None = EventReader(tab)
        self._reader.read()

    def collect(self) -> None:
        """The tab's own logs may be cleared or overflow before the trace ends."""
        if self._reader:
            new = self._reader.read()
            self.dropped_events += max(0, len(self.events) + len(new) - MAX_EVENTS)
            self.events += new

    def stop(self) -> None:
        self.collect()
        self._reader = None
        if self.film:
            self.film.stop()


class Recorder:
    """It lives on the core's loop.

    An `automatic` one was not asked for. It takes only the calls of its own task and those on that task's tabs,
    and it pictures neither the user's own browser nor what the policy keeps from the task.
    """

    def __init__(self, lab: LabState, limits: Limits, *, automatic: bool = False) -> None:
        self.limits = limits
        self.began = time.time()
        self.calls: collections.deque[RecordedCall] = collections.deque()
        self.dropped_calls = 0
        self.tabs: dict[str, FollowedTab] = {}
        self.secrets: set[str] = set()
        """A workflow's secrets are known only while their row runs, and the trace is masked later."""
        self._words: list[str] = []
        """What an agent has said since its latest call. It is that call's `later_words` until the next."""
        self._lab, self._is_automatic = lab, automatic
        self._ending: Call | None = None
        self._acted: dict[int, tuple[float, Document]] = {}
        self._budget = WaitBudget(limits.waiting_share, limits.first_waits, limits.new_page_waits)
        self._stops: list[Unsubscribe] = [
            lab.call_began.connect(self._call_began),
            lab.call_ended.connect(self._call_ended),
            lab.audit.appended.connect(self._add_call),
            lab.tab_opened.connect(self._tab_opened),
            lab.feature(AgentWords).connect(self._add_words),
            lab.feature(AgentWords).task_began.connect(self._task_began),
        ]

    @property
    def films(self) -> list[Film]:
        return [tab.film for tab in self.tabs.values() if tab.film]

    def follow(self, tab: TabState) -> None:
        if tab.id in self.tabs or tab.page.is_closed:
            return
        film = None
        if not (self._is_automatic and tab.page.browser.is_users_browser):
            film = Film(tab, self._budget, lambda: self._refusal(tab), self._limit_pictures)
        followed = self.tabs[tab.id] = FollowedTab(tab, film)

        @contextlib.asynccontextmanager
        async def acting(call: Call) -> AsyncIterator[None]:
            if film:
                await film.before_step(call)
            self._acted[id(call)] = time.time(), tab.page.frames.main.document
            yield

        def closed(_: object) -> None:
            followed.closed_at = time.time()
            followed.stop()
            self._stops.remove(release)

        def release() -> None:
            tab.hooks.remove(acting)
            disconnect()
            followed.stop()

        tab.hooks.append(acting)
        disconnect = tab.page.closed.connect(closed)
        self._stops.append(release)

    async def catch_up(self) -> None:
        """Take the pictures and the events that the latest steps have caused."""
        if taking := [spawn_for_lab(film.catch_up()) for film in self.films]:
            await asyncio.wait(taking)
        for tab in self.tabs.values():
            tab.collect()

    def stop(self) -> None:
        while self._stops:
            self._stops.pop()()

    def _takes(self, tab_id: str | None) -> bool:
        return not self._is_automatic or self in context.current().recorders or tab_id in self.tabs

    def _refusal(self, tab: TabState) -> str | None:
        allows = self._lab.allowed_origins.allows
        if self._is_automatic and not all(allows(effective_url(frame)) for frame in tab.page.frames):
            return "The policy does not allow the page or one of its frames, so its picture is left out."
        return None

    def _tab_opened(self, tab: TabState) -> None:
        if self._takes(opener_of(tab)):
            self.follow(tab)

    def _call_began(self, tab: TabState | None) -> None:
        if tab and self._takes(tab.id):
            self.follow(tab)
            if followed := self.tabs.get(tab.id):
                followed.collect()

    def _call_ended(self, call: Call) -> None:
        self._ending = call

    def _add_call(self, record: Mapping[str, Any]) -> None:
        call, self._ending = self._ending, None
        if not (call and self._takes(record["tab"])):
            return
        ended = time.time()
        began = ended - record["duration"]
        tab_id = record["arguments"].get("tab") if call.action == "open" else record["tab"]
        tab = self.tabs.get(tab_id)
        document = tab.main_frame.document if tab else None
        acted, document_before = self._acted.pop(id(call), (ended, document))
        recorded = RecordedCall(record, tab_id, began, acted, ended, call.found, document_before, document)
        if record["actor"] == "agent":
            recorded.words = self._words.copy()
            self._words.clear()
            self._words = recorded.later_words
        self.calls.append(recorded)
        self.secrets |= known_secrets.stored_values()
        if tab and tab.film:
            tab.film.after_step(call.found, only_looks=call.rules.only_looks)
        if len(self.calls) > self.limits.steps:
            self._drop_oldest_call()

    def _add_words(self, text: str) -> None:
        if self._takes(None):
            self._words.append(text)

    def _task_began(self, _: None) -> None:
        if self._takes(None):
            self._words = []

    def _drop_oldest_call(self) -> None:
        self.calls.popleft()
        self.dropped_calls += 1
        start = self.calls[0].began
        self.tabs = {name: tab for name, tab in self.tabs.items() if not (tab.closed_at and tab.closed_at < start)}
        for film in self.films:
            film.forget_before(start)

    def _limit_pictures(self) -> None:
        films = self.films
        while sum(film.size for film in films) > self.limits.picture_bytes:
            min((film for film in films if film.pictures), key=lambda film: film.pictures[0].asked).drop_oldest()
