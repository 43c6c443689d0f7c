"""What the browser adds to a tab's requests: headers, logins for servers and proxies, and trust in certificates."""

from collections import deque
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.cdp.session import Json, Session
from browserlab.settings import Settings

if TYPE_CHECKING:
    from browserlab.page.page import Page


class Interception:
    def __init__(self, page: "Page") -> None:
        self._page = page
        self._answered: deque[tuple[str, str]] = deque(maxlen=256)
        page.session_added.connect(self._prepare)

    async def apply(self, before: Settings) -> None:
        for session in self._page.sessions:
            self._configure(session)

    def _prepare(self, session: Session) -> None:
        session.on(
            "Fetch.requestPaused",
            lambda event: session.send("Fetch.continueRequest", {"requestId": event["requestId"]}, urgent=True),
        )
        session.on("Fetch.authRequired", lambda event: self._challenged(session, event))
        self._configure(session)

    def _configure(self, session: Session) -> None:
        settings = self._page.settings
        session.send("Network.setExtraHTTPHeaders", {"headers": dict(settings.headers)}, urgent=True)
        session.send("Security.setIgnoreCertificateErrors", {"ignore": settings.ignore_https_errors}, urgent=True)
        # Challenges are reported only for paused requests. A page's own are enough to keep a login prompt from hanging.
        everything = settings.http_auth or self._page.browser.proxy_login
        patterns = [{} if everything else {"resourceType": "Document"}]
        session.send("Fetch.enable", {"handleAuthRequests": True, "patterns": patterns}, urgent=True)

    def _challenged(self, session: Session, event: Json) -> None:
        challenge, browser = event["authChallenge"], self._page.browser
        source = challenge.get("source", "Server")
        by_origin = self._page.settings.http_auth
        login = browser.proxy_login if source == "Proxy" else by_origin.get(urls.origin(challenge["origin"]))
        # A second challenge for one request means that the login was refused.
        if login and (event["requestId"], source) not in self._answered:
            self._answered.append((event["requestId"], source))
            response = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        else:
            response = {"response": "CancelAuth" if login or browser.headless else "Default"}
        params = {"requestId": event["requestId"], "authChallengeResponse": response}
        session.send("Fetch.continueWithAuth", params, urgent=True)
