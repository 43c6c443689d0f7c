"""Blocking, mocking, recording and replaying a tab's requests."""

import asyncio
import dataclasses
import json as json_module
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from browserlab import loop, urls
from browserlab.controller.actions import READ, UNLESS_READ_ONLY
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.controller.permission import check_access
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, check_writable
from browserlab.guard.policy import policy_applies
from browserlab.guard.redaction import redact
from browserlab.loop import on_core
from browserlab.page.har_reading import read_har
from browserlab.page.har_replay import Replay
from browserlab.page.routes import BLOCKED, Answer, Request, Rule
from browserlab.tab.har_recording import HarRecording
from browserlab.tab.methods import TabMethods
from browserlab.tab.stoppable import Stoppable


class Route(Stoppable):
    """A rule for a tab's requests. It holds until `stop()`, `tab.unroute()` or the end of its `with` block.

    >>> with tab.mock("/api/stock", json={"left": 0}):
    ...     tab.reload()
    """

    def __init__(self, tab: TabState, rule: Rule, description: str, missed: list[str] | None = None) -> None:
        self.missed = [] if missed is None else missed
        """The requests that a replayed file had no answer to."""
        self._tab, self._rule, self._description = tab, rule, description

    @property
    def hits(self) -> int:
        """How many requests it has answered or blocked.

        >>> assert route.hits == 1
        """
        return self._rule.hits

    @loop.on_core
    async def astop(self) -> None:
        interception = self._tab.page.interception
        call = Call("unroute", {"rule": self._description}).but(effect=READ, access=UNLESS_READ_ONLY)
        check_access(self._tab.lab, call)
        if self._rule in interception.rules:
            interception.rules.remove(self._rule)
            if not self._tab.page.is_closed:
                await on_tab(self._tab, call, lambda _: interception.refresh())

    def __repr__(self) -> str:
        return f"<Route: {self._description}>"


def _confined(rule: Rule, page_url: str) -> Rule:
    """The approval was for one origin, so the rule forges no page or script, and answers no other origin."""
    origin = urls.origin(page_url)
    if origin == "null":
        raise InvalidArgumentError("an agent's mock is for the site that the tab shows. Open the page first.")

    def answer(request: Request) -> Answer | None:
        # Only a request to the page's own origin may come without the header.
        requester = request.headers.get("origin") or urls.origin(request.url)
        return rule.answer(request) if requester == origin else None

    return dataclasses.replace(rule, answer=answer, type="fetch")


class RouteMethods(TabMethods):
    @on_core
    async def block(
        self,
        url: urls.Pattern = "*",
        *,
        type: str | None = None,
        method: str | None = None,
        timeout: float | None = None,
    ) -> Route:
        """Make requests fail.

        Args:
            url: A part of the address, where `*` stands for anything; or a regular expression.
            type: Only this type, such as "image".
            method: Only this method, such as "POST".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The tab is in your own browser.

        >>> tab.block("analytics")
        >>> tab.block(type="image")
        """
        call = Call("block", {"url": url, "type": type}, timeout)
        return await self._add(
            call, lambda: Rule(lambda _: BLOCKED, urls.matcher(url), type, method and method.upper())
        )

    @on_core
    async def mock(
        self,
        url: urls.Pattern,
        *,
        json: Any = None,
        body: str | bytes = b"",
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        method: str | None = None,
        timeout: float | None = None,
    ) -> Route:
        """Answer requests in the server's place. The latest rule that matches wins.

        An agent's mock answers only the fetch and XHR requests of the origin that the tab shows.

        Args:
            url: A part of the address, where `*` stands for anything; or a regular expression.
            json: A value to answer with as JSON.
            body: Text or bytes to answer with instead.
            status: The answer's status.
            headers: The answer's headers.
            method: Only this method, such as "POST".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The tab is in your own browser.

        >>> with tab.mock("/api/stock", json={"left": 0}):
        ...     tab.reload()
        """

        def rule() -> Rule:
            if not (isinstance(status, int) and 200 <= status < 600 and isinstance(body, str | bytes)):
                raise InvalidArgumentError("status= takes 200 to 599, and body= text or bytes. For data, pass json=.")
            kind = "text/html" if json is None else "application/json"
            given = {name.lower(): str(value) for name, value in (headers or {}).items()}
            if not "".join([*given, *given.values()]).isprintable():
                raise InvalidArgumentError("a header has a line break in it. Pass one line for each.")
            listed = list(({"content-type": f"{kind}; charset=utf-8"} | given).items())
            answer = Answer(status, listed, content.encode() if isinstance(content, str) else content)
            answering = Rule(lambda _: answer, urls.matcher(url), None, method and method.upper())
            return _confined(answering, self._tab.page.url) if policy_applies() else answering

        content = body if json is None else json_module.dumps(json, default=str)
        # A page may run what it is answered, so it needs the same approval as a script.
        intent = Intent(script=str(content), subject=f"the requests for {url}, to answer with status {status}")
        call = Call("mock", {"url": url, "status": status}, timeout, intent=intent)
        return await self._add(call, rule)

    @on_core
    async def unroute(self, *, timeout: float | None = None) -> None:
        """Remove every block, mock and replay. An agent or a workflow leaves yours in place.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.unroute()
        """
        interception = self._tab.page.interception

        async def act(_: Call) -> None:
            # The owner's may be what keeps a test from the real server.
            interception.rules[:] = [rule for rule in interception.rules if rule.is_trusted and policy_applies()]
            await interception.refresh()

        await on_tab(self._tab, Call("unroute", {}, timeout), act)

    @on_core
    async def record_har(self, path: FilePath, *, timeout: float | None = None) -> HarRecording:
        """Record the tab's traffic from now on, without credentials, for `replay_har`.

        Args:
            path: The file to write.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            StorageError: The file cannot be written.

        >>> with tab.record_har("shop.har"):
        ...     tab.goto(url)
        """

        async def act(_: Call) -> HarRecording:
            self._tab.page.interception.check_possible()
            check_writable(path)
            recording = HarRecording(self._tab, path)
            await self._tab.page.interception.refresh()
            return recording

        call = Call("record_har", {"path": path}, timeout, intent=Intent(files=(Path(path),)))
        return await on_tab(self._tab, call, act)

    @on_core
    async def replay_har(self, path: FilePath, *, offline: bool = True, timeout: float | None = None) -> Route:
        """Answer the tab's requests from a HAR file.

        An agent's replay is limited as its mock is. With `offline`, the requests that it may not answer fail.

        Args:
            path: The file to read, which may be another tool's, or a zip file of Playwright's.
            offline: Whether a request that it does not hold fails, or goes to the network.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            StorageError: The file cannot be read.

        >>> tab.replay_har("shop.har")
        >>> tab.goto(url)
        """
        # A page may run what it is answered, so it needs the same approval as a script.
        intent = Intent(files=(Path(path),), script=f"The answers in {Path(path).name}")
        call = Call("replay_har", {"path": path}, timeout, intent=intent)
        with checking(self._tab, call):
            entries = await asyncio.to_thread(read_har, path)
            replay = await asyncio.to_thread(Replay, entries, offline=offline)

        def rule() -> Rule:
            if not policy_applies():
                return Rule(replay.answer)
            confined = _confined(Rule(replay.answer), self._tab.page.url)
            return Rule(lambda request: confined.answer_for(request) or (BLOCKED if offline else None))

        return await self._add(call, rule, replay.missed)

    async def _add(self, call: Call, make: Callable[[], Rule], missed: list[str] | None = None) -> Route:
        interception = self._tab.page.interception

        async def act(_: Call) -> Route:
            interception.check_possible()
            rule = make()
            rule.is_trusted = not policy_applies()
            interception.rules.append(rule)
            await interception.refresh()
            if call.intent.files:
                about = call.intent.files[0].name
            else:
                about = call.arguments.get("type") or call.arguments["url"]
            return Route(self._tab, rule, f"{call.action} {redact(about)}", missed)

        return await on_tab(self._tab, call, act)
