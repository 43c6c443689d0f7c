"""Routes the `navigator.hid` calls of a tab's documents to a `Client` each."""

import asyncio
import contextlib

from browserlab.cdp.scripts import Caller
from browserlab.cdp.session import Session
from browserlab.devices.traffic import Traffic
from browserlab.page.page import Page
from browserlab.webhid.client import Choose, Client, Host
from browserlab.webhid.messages import InvalidMessage, Message


class Bridge:
    def __init__(self, page: Page, host: Host, choose: Choose) -> None:
        self._host, self._choose = host, choose
        self.traffic = Traffic()
        self._page = page
        self._clients: dict[tuple[Session, int], Client] = {}
        self.is_installed = False

    def install(self) -> None:
        """Hook `navigator.hid` in the open documents, and at the start of each later one."""
        if not self.is_installed:
            self.is_installed = True
            self._page.session_added.connect(self._follow)
            for session in self._page.sessions:
                self._follow(session)

    async def ready(self) -> None:
        """Install it and wait. The extension refuses until input is allowed, so it is asked each time."""
        self.install()
        if self._page.browser.is_users_browser:
            own, *others = (each.scripts.hook_pages() for each in self._page.sessions)
            await own
            await asyncio.gather(*others, return_exceptions=True)

    async def delivered(self) -> None:
        await asyncio.gather(*(each.outbox.delivered() for each in self._clients.values()))

    def clients_at(self, origin: str) -> list[Client]:
        return [each for each in self._clients.values() if each.origin == origin]

    def _follow(self, session: Session) -> None:
        for name in ("Runtime.executionContextDestroyed", "Browserlab.pageLeft"):
            session.on(name, lambda event: self._end(session, event["executionContextId"]))
        for name in ("Runtime.executionContextsCleared", "Inspector.targetCrashed"):
            session.on(name, lambda _: self._end(session))
        session.ended.connect(lambda _: self._end(session))
        session.scripts.listen_to_pages(lambda caller, text: self._handle(session, caller, text))
        session.scripts.hook_pages()

    def _handle(self, session: Session, caller: Caller, payload: str) -> None:
        if (client := self._clients.get((session, caller.id))) is None:
            client = self._clients[session, caller.id] = Client(self._host, self.traffic, self._choose, session, caller)
        with contextlib.suppress(InvalidMessage):
            client.handle(Message(payload))

    def _end(self, session: Session, context: int | None = None) -> None:
        for key in [key for key in self._clients if key[0] is session and context in (None, key[1])]:
            self._clients.pop(key).end()
