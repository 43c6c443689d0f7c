"""A tab's documents, as they call for devices."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol

from browserlab.cdp.scripts import Caller
from browserlab.cdp.session import Session
from browserlab.devices.device import Device
from browserlab.devices.traffic import Entry, Report, Traffic
from browserlab.errors import DeviceError
from browserlab.page.page import Page
from browserlab.webhid.client import Client
from browserlab.webhid.grants import Grant, Grants
from browserlab.webhid.messages import Message, Nonsense

Choose = Callable[[Client, Callable[[Device], bool]], Awaitable[list[Device] | None]]
"""Answers `requestDevice` with devices that are granted by then, or with None to leave it to the browser's chooser."""


class Host(Protocol):
    """What the tabs of a Lab share."""

    grants: Grants
    traffic: Traffic

    def forget(self, grant: Grant) -> None: ...

    def complain(self, error: DeviceError) -> None:
        """The page hears only that it failed."""


class Bridge:
    def __init__(self, page: Page, host: Host, choose: Choose) -> None:
        self.host, self.choose = host, choose
        self.traffic = Traffic()
        self._page = page
        self._clients: dict[tuple[Session, int], Client] = {}
        self.is_installed = False

    def install(self) -> None:
        """In the documents that are there, and at the start of each later one."""
        if not self.is_installed:
            self.is_installed = True
            self._page.session_added.connect(self._follow)
            for session in self._page.sessions:
                self._follow(session)

    async def ready(self) -> None:
        """The extension refuses until input is allowed, so this asks it each time."""
        self.install()
        if self._page.browser.is_users_browser:
            own, *others = (each.scripts.hook_pages() for each in self._page.sessions)
            await own
            await asyncio.gather(*others, return_exceptions=True)

    async def delivered(self) -> None:
        await asyncio.gather(*(each.outbox.delivered() for each in self._clients.values()))

    def clients_at(self, origin: str) -> list[Client]:
        return [each for each in self._clients.values() if each.origin == origin]

    def note_native(self, report: Report, origin: str | None) -> Entry:
        """The Lab hears of bridged reports from the devices themselves."""
        self.host.traffic.add(report, origin)
        return self.traffic.add(report, origin)

    def _follow(self, session: Session) -> None:
        for name in ("Runtime.executionContextDestroyed", "Browserlab.pageLeft"):
            session.on(name, lambda event: self._end(session, event["executionContextId"]))
        for name in ("Runtime.executionContextsCleared", "Inspector.targetCrashed"):
            session.on(name, lambda _: self._end(session))
        session.ended.connect(lambda _: self._end(session))
        session.scripts.listen_to_pages(lambda caller, text: self._hear(session, caller, text))
        session.scripts.hook_pages()

    def _hear(self, session: Session, caller: Caller, payload: str) -> None:
        if (client := self._clients.get((session, caller.id))) is None:
            client = self._clients[session, caller.id] = Client(self, session, caller)
        try:
            client.hear(Message(payload))
        except Nonsense:
            return

    def _end(self, session: Session, context: int | None = None) -> None:
        for key in [key for key in self._clients if key[0] is session and context in (None, key[1])]:
            self._clients.pop(key).end()
