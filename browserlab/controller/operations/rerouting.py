"""Blocking, mocking, recording and replaying a tab's requests."""

import asyncio
import json as json_module
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from browserlab import urls
from browserlab.controller.gate import READ, WRITE, Call, checking, gate
from browserlab.controller.operations import Operations
from browserlab.controller.routing import HarRecording, Route
from browserlab.errors import InvalidArgumentError
from browserlab.files import FilePath, check_writable, load_file
from browserlab.guard.redaction import redact
from browserlab.loop import on_core
from browserlab.page import har
from browserlab.page.routes import BLOCKED, Answer, Rule


class Rerouting(Operations):
    @on_core
    async def block(
        self,
        url: urls.Pattern = "*",
        *,
        type: str | None = None,
        method: str | None = None,
        timeout: float | None = None,
    ) -> Route:
        """Make requests fail. `url` is a part of the address, where `*` stands for anything, or a regular expression.

        >>> tab.block("analytics")
        >>> tab.block(type="image")
        """
        call = Call("block", {"url": url, "type": type}, WRITE, timeout, verb="block requests")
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
            content = body if json is None else json_module.dumps(json, default=str)
            listed = list(({"content-type": f"{kind}; charset=utf-8"} | given).items())
            answer = Answer(status, listed, content.encode() if isinstance(content, str) else content)
            return Rule(lambda _: answer, urls.matcher(url), None, method and method.upper())

        # What it answers may be a script, so it needs the same leave as one.
        call = Call("mock", {"url": url, "status": status}, WRITE, timeout, verb="mock requests", script=str(body))
        return await self._add(call, rule)

    @on_core
    async def unroute(self, *, timeout: float | None = None) -> None:
        """Remove every block, mock and replay.

        >>> tab.unroute()
        """
        interception = self._tab.page.interception

        async def act(_: Call) -> None:
            interception.rules.clear()
            await interception.refresh()

        await gate(self._tab, Call("unroute", {}, WRITE, timeout, verb="remove the routes"), act)

    @on_core
    async def record_har(self, path: FilePath, *, timeout: float | None = None) -> HarRecording:
        """Record the tab's traffic from now on, without credentials, for `replay_har`.

        >>> with tab.record_har("shop.har"):
        ...     tab.goto(url)
        """

        async def act(_: Call) -> HarRecording:
            self._tab.page.interception.check_possible()
            check_writable(path)
            recording = HarRecording(self._tab, path)
            await self._tab.page.interception.refresh()
            return recording

        call = Call("record_har", {"path": path}, READ, timeout, verb="record the traffic", files=(Path(path),))
        return await gate(self._tab, call, act)

    @on_core
    async def replay_har(self, path: FilePath, *, offline: bool = True, timeout: float | None = None) -> Route:
        """Answer the tab's requests from a HAR file. Others fail or, with `offline=False`, go to the network.

        >>> tab.replay_har("shop.har")
        >>> tab.goto(url)
        """
        call = Call("replay_har", {"path": path}, WRITE, timeout, verb="replay the traffic", files=(Path(path),))
        with checking(self._tab, call):
            data = await asyncio.to_thread(load_file, path, limit=har.MAX_BYTES)
            replay = await asyncio.to_thread(har.Replay, data, Path(path).name, offline=offline)
        return await self._add(call, lambda: Rule(replay.answer), replay.missed)

    async def _add(self, call: Call, make: Callable[[], Rule], missed: list[str] | None = None) -> Route:
        interception = self._tab.page.interception

        async def act(_: Call) -> Route:
            interception.check_possible()
            interception.rules.append(rule := make())
            await interception.refresh()
            about = Path(call.files[0]).name if call.files else call.arguments.get("type") or call.arguments["url"]
            return Route(self._tab, rule, f"{call.action} {redact(about)}", missed)

        return await gate(self._tab, call, act)
