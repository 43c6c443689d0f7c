"""What happens to a tab's requests on their way: headers, logins, trust in certificates, rules and recording."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, UnsupportedError
from browserlab.guard.address_space import AddressSpace
from browserlab.guard.traffic import secret_headers
from browserlab.loop import spawn
from browserlab.page.loopback_access import LoopbackAccess, Source
from browserlab.page.response_copies import ResponseCopies
from browserlab.page.routes import Answer, Request, Rule, fulfilment
from browserlab.settings import Settings

if TYPE_CHECKING:
    from browserlab.page.page import Page


class Interception:
    """A popup shares its opener's `rules` and `copies.recorders`. After changing either, call `refresh`."""

    def __init__(self, page: "Page") -> None:
        self.rules: list[Rule] = page.opener.interception.rules if page.opener else []
        self.copies: ResponseCopies = ResponseCopies(page.opener.interception.copies if page.opener else None)
        self._sessions: list[Session] = page.opener.interception._sessions if page.opener else []
        self.admits: Callable[[str, str], bool | Awaitable[bool]] = lambda url, frame_id: True
        """Whether a frame may load a document."""
        self.stops: Callable[[str, str], bool] = lambda url, frame_id: False
        """Whether the tab's own user, such as a crawl, keeps a frame from a document. It is asked first."""
        self.refused_types: tuple[str, ...] = ()
        """The protocol's types of resource that are not requested. After changing them, call `refresh`."""
        self.takes_response: Callable[[Json], bool] | None = None
        """Whether the tab's own user takes a paused response, to read and end it. Call `refresh` after a change."""
        self.gets_secret_headers: Callable[[str], bool] = lambda url: False
        self.mocked: deque[str] = deque(maxlen=256)
        """The network's ids of the latest requests that a rule has answered in the server's place."""
        self._page = page
        self.loopback = LoopbackAccess(page.browser, page.session, page.frames, AddressSpace(page.settings.args))
        self._secret_headers = secret_headers(page.settings.headers)
        self._confined: list[tuple[dict[str, str], str]] = []
        """The secret headers of each `fetch` under way, and the origin that they are for."""
        self._answered: deque[tuple[str, str]] = deque(maxlen=256)
        page.session_added.connect(self._prepare)
        page.session_added.connect(self.loopback.follow)
        page.session_added.connect(self.copies.follow)
        page.worker_added.connect(self.copies.follow)

    async def apply(self, before: Settings) -> None:
        self._secret_headers = secret_headers(self._page.settings.headers)
        for session in self._page.sessions:
            self._configure(session)

    def header_names_for(self, url: str) -> list[str]:
        """Of the Lab's headers, those that a page's request to this address gets."""
        withheld = () if self.gets_secret_headers(url) else self._secret_headers
        return [name for name in self._page.settings.headers if name.lower() not in withheld]

    def check_possible(self) -> None:
        if self._page.browser.is_users_browser:
            raise UnsupportedError("requests cannot be changed or recorded in your everyday browser. Use the lab's.")

    async def refresh(self) -> None:
        await asyncio.gather(*map(self._intercept, self._sessions), return_exceptions=True)

    @contextlib.asynccontextmanager
    async def confining(self, headers: Mapping[str, str], url: str) -> AsyncIterator[None]:
        """Keep a request's secret headers from following a redirect to another origin."""
        secret = secret_headers(headers)
        secret.pop("authorization", None)  # The browser drops that one itself.
        if not secret:
            yield
            return
        entry = secret, urls.origin(url)
        self._confined.append(entry)
        try:
            await self.refresh()
            yield
        finally:
            self._confined.remove(entry)
            spawn(self.refresh())

    def _prepare(self, session: Session) -> None:
        self._sessions.append(session)
        session.ended.connect(lambda _: self._sessions.remove(session))
        session.on("Fetch.requestPaused", lambda event: self._paused(session, event))
        session.on("Fetch.authRequired", lambda event: self._challenged(session, event))
        self._configure(session)

    def _configure(self, session: Session) -> None:
        settings = self._page.settings
        # These go to every origin. The secret ones are added to each request that may have them.
        public = {name: value for name, value in settings.headers.items() if name.lower() not in self._secret_headers}
        session.send("Network.setExtraHTTPHeaders", {"headers": public}, urgent=True)
        session.send("Security.setIgnoreCertificateErrors", {"ignore": settings.ignore_https_errors}, urgent=True)
        self._intercept(session)

    def _intercept(self, session: Session) -> asyncio.Future[Json]:
        watched = bool(self.rules or self.copies.recorders or self.takes_response)
        has_secrets = bool(self._secret_headers or self._confined)
        # What a cache or a service worker answers would never be seen.
        session.send("Network.setCacheDisabled", {"cacheDisabled": watched}, urgent=True)
        session.send("Network.setBypassServiceWorker", {"bypass": watched or has_secrets}, urgent=True)
        # Challenges are reported only for paused requests. A page's own are enough to keep a login prompt from hanging.
        everything = watched or has_secrets or self._page.settings.http_auth or self._page.browser.proxy_login
        patterns = [{} if everything else {"resourceType": "Document"}]
        patterns += [{"resourceType": each} for each in self.refused_types]
        if self.copies.recorders or self.takes_response:
            patterns.append({"requestStage": "Response"})
        return session.send("Fetch.enable", {"handleAuthRequests": True, "patterns": patterns}, urgent=True)

    def _paused(self, session: Session, event: Json) -> None:
        if "responseStatusCode" in event:
            if not (self.takes_response and self.takes_response(event)):
                spawn(self.copies.copy_and_continue(session, event))
            return
        if event["resourceType"] in self.refused_types:
            self._resume(session, event, admitted=False)
            return
        verdict = event["resourceType"] != "Document" or self._may_load(event["request"], event["frameId"])
        if isinstance(verdict, bool):
            self._resume(session, event, admitted=verdict)
        else:
            spawn(self._resume_when_decided(session, event, verdict))

    def _may_load(self, request: Json, frame_id: str) -> bool | Awaitable[bool]:
        if self.stops(request["url"] + request.get("urlFragment", ""), frame_id):
            return False
        return self.admits(request["url"], frame_id)

    async def _resume_when_decided(self, session: Session, event: Json, verdict: Awaitable[bool]) -> None:
        admitted = False
        try:
            admitted = await verdict
        finally:
            self._resume(session, event, admitted=admitted)

    def _resume(self, session: Session, event: Json, *, admitted: bool) -> None:
        request_id = {"requestId": event["requestId"]}
        if not admitted:
            # Aborted, so that the frame keeps what it shows.
            session.send("Fetch.failRequest", request_id | {"errorReason": "Aborted"}, urgent=True)
            return
        if "responseErrorReason" in event:
            session.send("Fetch.continueRequest", request_id, urgent=True)
            return
        answer, source = self._answer_by_rules(event)
        loads_document = event["resourceType"] == "Document" and not (answer and answer.failure)
        updates = []
        if loads_document and self._page.emulation.permissions.note_request(event):
            updates.append(self._page.emulation.permissions.update)
        if loads_document and self.loopback.note_request(event, source):
            updates.append(self.loopback.update)
        if updates:
            spawn(self._answer_after(updates, session, event, answer))
        else:
            self._answer(session, event, answer)

    def _answer_by_rules(self, event: Json) -> tuple[Answer | None, Source]:
        if self.rules:
            request = Request.of(event)
            for rule in reversed(self.rules):
                if answer := rule.answer_for(request):
                    return answer, "trusted mock" if rule.is_trusted else "untrusted mock"
        return None, "server"

    async def _answer_after(
        self, updates: Sequence[Callable[[], Awaitable[None]]], session: Session, event: Json, answer: Answer | None
    ) -> None:
        for update in updates:
            await update()
        self._answer(session, event, answer)

    def _answer(self, session: Session, event: Json, answer: Answer | None) -> None:
        """Without an answer, the request goes to the network."""
        request_id = {"requestId": event["requestId"]}
        if answer and answer.failure:
            session.send("Fetch.failRequest", request_id | {"errorReason": answer.failure}, urgent=True)
        elif answer:
            self.mocked.append(event.get("networkId") or event["requestId"])
            session.send("Fetch.fulfillRequest", request_id | fulfilment(Request.of(event), answer), urgent=True)
        elif self._secret_headers or self._confined:
            spawn(self._continue_with(session, request_id, self._headers_for(event["request"])))
        else:
            session.send("Fetch.continueRequest", request_id, urgent=True)

    async def _continue_with(self, session: Session, request_id: Json, headers: list[dict[str, str]]) -> None:
        try:
            await session.send("Fetch.continueRequest", request_id | {"headers": headers}, urgent=True)
        except BrowserlabError:  # Chromium refuses a header such as Proxy-Authorization, and leaves the request paused.
            session.send("Fetch.failRequest", request_id | {"errorReason": "Failed"}, urgent=True)

    def _headers_for(self, request: Json) -> list[dict[str, str]]:
        """Chromium applies them to this request alone, and pauses again after a redirect."""
        url, headers = request["url"], request["headers"]
        for secret, origin in self._confined:
            if urls.origin(url) != origin:
                headers = {name: value for name, value in headers.items() if secret.get(name.lower()) != value}
        if self._secret_headers and self.gets_secret_headers(url):
            headers = {name: value for name, value in headers.items() if name.lower() not in self._secret_headers}
            headers |= self._secret_headers
        return [{"name": name, "value": value} for name, value in headers.items()]

    def _challenged(self, session: Session, event: Json) -> None:
        challenge, browser = event["authChallenge"], self._page.browser
        source = challenge.get("source", "Server")
        by_origin = self._page.settings.http_auth
        login = browser.proxy_login if source == "Proxy" else by_origin.get(urls.origin(challenge["origin"]))
        # A second challenge for one request means that the login was refused.
        if login and (event["requestId"], source) not in self._answered:
            self._answered.append((event["requestId"], source))
            user, password = login
            response = {"response": "ProvideCredentials", "username": user, "password": password}
        else:
            response = {"response": "CancelAuth" if login or browser.headless else "Default"}
        params = {"requestId": event["requestId"], "authChallengeResponse": response}
        session.send("Fetch.continueWithAuth", params, urgent=True)
