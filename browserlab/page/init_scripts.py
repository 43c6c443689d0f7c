"""Scripts that run in the page's own world at the start of every document: the emulated clock, and the user's."""

import asyncio
import contextlib
import json
import re
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from browserlab.cdp.scripts import source_of_call
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, InvalidArgumentError, ScriptError

_COMMENTS = r"(?:\s|//.*|/\*[\s\S]*?\*/)*+"
_FUNCTION = re.compile(rf"{_COMMENTS}(?:async\s*)?(?:function\s*\(|(?:\([^()]*\)|[\w$]+)\s*=>)")


@dataclass(eq=False)
class Script:
    source: str
    origin: str | None
    """The only one at which it runs. None for all."""


class InitScripts:
    """A popup starts with its opener's."""

    def __init__(self, sessions: Sequence[Session], workers: Sequence[Session], opener: "InitScripts | None") -> None:
        """The sessions and workers are the page's own lists, which it keeps up to date. The tab's session is first."""
        self._sessions, self._workers = sessions, workers
        self.scripts: list[Script] = list(opener.scripts) if opener else []
        self._clock_offset: int = opener._clock_offset if opener else 0
        self._installed: weakref.WeakKeyDictionary[Session, list[asyncio.Future[Json]]] = weakref.WeakKeyDictionary()
        self._lock = asyncio.Lock()

    def install(self, session: Session, *, is_new: bool) -> None:
        """They run in the order in which they are sent. A new session's first document may exist already."""
        scripts = [(script.source, is_new) for script in self.scripts]
        if self._clock_offset:
            scripts.insert(0, (self._clock_source(), True))
        self._installed[session] = [_add(session, source, at_once) for source, at_once in scripts]

    async def add(self, source: str, args: Sequence[Any], origin: str | None) -> Script:
        source = _statements(source, args)
        compiled = await self._sessions[0].send(
            "Runtime.compileScript", {"expression": source, "sourceURL": "", "persistScript": False}
        )
        if details := compiled.get("exceptionDetails"):
            raise ScriptError(f"the script has a {details['exception']['description']}. Correct it.")
        if origin is not None:
            source = f"if (location.origin === {json.dumps(origin)}) {{\n{source}\n}}"
        self.scripts.append(script := Script(source, origin))
        await self._reinstall()
        return script

    async def remove(self, script: Script) -> None:
        if script in self.scripts:
            self.scripts.remove(script)
            await self._reinstall()

    async def shift_clock(self, milliseconds: int) -> None:
        """Set the clock ahead of the real one, in present and later documents and workers."""
        if milliseconds == self._clock_offset:
            return
        self._clock_offset = milliseconds
        for worker in self._workers:
            self._shift_worker(worker)
        if not milliseconds:
            for session in self._sessions:
                self._installed[session].append(_add(session, self._clock_source(), at_once=True))
        await self._reinstall()

    async def _reinstall(self) -> None:
        async with self._lock:
            await asyncio.gather(*map(self._reinstall_in, self._sessions))

    async def _reinstall_in(self, session: Session) -> None:
        earlier = await asyncio.gather(*map(asyncio.shield, self._installed[session]), return_exceptions=True)
        for reply in earlier:
            if isinstance(reply, dict):
                session.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": reply["identifier"]})
        self.install(session, is_new=False)
        with contextlib.suppress(BrowserlabError):  # A frame may go away meanwhile.
            await session.probe()

    def prepare_worker(self, worker: Session) -> None:
        if self._clock_offset:
            self._shift_worker(worker)

    def _shift_worker(self, worker: Session) -> None:
        worker.send("Runtime.evaluate", {"expression": self._clock_source()})

    def _clock_source(self) -> str:
        return source_of_call("shiftClock", self._clock_offset)


def _add(session: Session, source: str, at_once: bool) -> asyncio.Future[Json]:
    return session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source, "runImmediately": at_once})


def _statements(source: str, args: Sequence[Any]) -> str:
    """A function alone would do nothing, so it is called."""
    if not isinstance(source, str) or not source.strip():
        raise InvalidArgumentError("the script must be JavaScript in a string. For a file, pass path.read_text().")
    if not _FUNCTION.match(source):
        if args:
            raise InvalidArgumentError("arguments need a function, such as (a, b) => { window.sum = a + b }.")
        return source
    try:
        arguments = json.dumps(list(args))
    except (TypeError, ValueError) as error:
        raise InvalidArgumentError(f"an argument is not JSON ({error}). Pass plain values.") from None
    return f"({source.rstrip().removesuffix(';')}\n)(...{arguments})"
