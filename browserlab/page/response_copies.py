"""Copies of whole responses for a recording, taken without holding back one that comes as a stream."""

import asyncio
import base64
import contextlib
import datetime as dt
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import NamedTuple

from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError
from browserlab.loop import spawn_for_lab
from browserlab.page.charsets import Headers, encode_body
from browserlab.page.routes import Answer, Request

_LARGEST = 32 << 20
_NEVER_COPIED = ("multipart/x-mixed-replace", "video/", "audio/")
_WITHOUT_BODY = (204, 205, 301, 302, 303, 304, 307, 308)
# A renderer answers nothing during a synchronous XHR, which is itself waiting for the paused response.
_RENDERER_SECONDS = 0.5
_CATCH_UP_SECONDS = 5.0


class Recorded(NamedTuple):
    time: dt.datetime
    request: Request
    answer: Answer


Recorder = Callable[[Recorded], object]


@dataclass(eq=False)
class _Copy:
    request: Request
    status: int
    headers: Headers
    recorders: list[Recorder]
    time: dt.datetime = field(default_factory=lambda: dt.datetime.now(dt.UTC))
    body: bytearray = field(default_factory=bytearray)
    received: int = 0
    """How many bytes the page has got."""
    has_beginning: bool = False
    is_whole: bool = False
    asking: asyncio.Task[None] | None = None

    def recorded(self, *, is_unfinished: bool = False) -> Recorded:
        answer = Answer(self.status, self.headers, bytes(self.body), is_unfinished=is_unfinished)
        return Recorded(self.time, self.request, answer)

    def take_whole(self, reply: Json) -> None:
        if reply["base64Encoded"]:
            body = base64.b64decode(reply["body"])
        else:
            self.headers, body = encode_body(reply["body"], self.headers)
        self.body, self.is_whole = bytearray(body), True


class ResponseCopies:
    """A popup shares its opener's recorders.

    Reading a paused response holds it back until its end. So one that states no length goes on at once, and its
    renderer is asked to pass on each piece.
    """

    def __init__(self, opener: "ResponseCopies | None") -> None:
        self.recorders: list[Recorder] = opener.recorders if opener else []
        self._streams: dict[str, _Copy] = opener._streams if opener else {}
        self._tasks: set[asyncio.Task[None]] = opener._tasks if opener else set()

    async def catch_up(self) -> None:
        """Wait for what renderers have been asked for."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_CATCH_UP_SECONDS)

    def unfinished(self, recorder: Recorder) -> list[Recorded]:
        """What has come so far of the streams that are still open."""
        streams = [each for each in self._streams.values() if recorder in each.recorders and each.has_beginning]
        return [each.recorded(is_unfinished=True) for each in streams]

    def remove(self, recorder: Recorder) -> None:
        self.recorders.remove(recorder)
        if not self.recorders:
            self._streams.clear()

    async def copy_and_continue(self, session: Session, paused: Json) -> None:
        request_id = {"requestId": paused["requestId"]}
        headers = [(each["name"].lower(), each["value"]) for each in paused.get("responseHeaders", ())]
        copy = _Copy(Request.of(paused), paused["responseStatusCode"], headers, list(self.recorders))
        kind, length = (dict(headers).get(name, "") for name in ("content-type", "content-length"))
        is_left_out = kind.startswith(_NEVER_COPIED) or (length.isdecimal() and int(length) > _LARGEST)
        if copy.recorders and not is_left_out:
            if "networkId" in paused and _may_stream(copy):
                self._streams[paused["networkId"]] = copy
                asking = self._ask_for_pieces(session, paused["networkId"], copy)
                if copy.request.type != "document":  # Its renderer is asked only once it has got the response.
                    await asyncio.wait([asking], timeout=_RENDERER_SECONDS)
            else:
                with contextlib.suppress(BrowserlabError):  # A redirect has none.
                    copy.take_whole(await session.send("Fetch.getResponseBody", request_id, urgent=True))
                self._deliver(copy)
        session.send("Fetch.continueRequest", request_id, urgent=True)

    def follow(self, session: Session) -> None:
        session.on("Network.responseReceived", lambda event: self._began(session, event["requestId"]))
        session.on("Network.dataReceived", self._received)
        session.on("Network.loadingFinished", lambda event: self._ended(session, event, is_unfinished=False))
        session.on("Network.loadingFailed", lambda event: self._ended(session, event, is_unfinished=True))

    def _began(self, session: Session, network_id: str) -> None:
        """The response of a worker, or of a frame in another process, pauses in a session that does not get it."""
        if (copy := self._streams.get(network_id)) and not copy.has_beginning:
            self._ask_for_pieces(session, network_id, copy)

    def _ask_for_pieces(self, session: Session, network_id: str, copy: _Copy) -> asyncio.Task[None]:
        # It gives the first while the response is coming, and the second after its end. Both are asked for at once,
        # since the page may be gone by the time of a refusal.
        beginning = session.send("Network.streamResourceContent", {"requestId": network_id})
        whole = session.send("Network.getResponseBody", {"requestId": network_id})
        earlier = copy.asking

        async def take() -> None:
            if earlier:
                await earlier
            try:
                reply = await beginning
            except BrowserlabError:
                with contextlib.suppress(BrowserlabError):
                    if (reply := await whole)["body"] and not copy.has_beginning:
                        copy.take_whole(reply)
                        copy.has_beginning = True
            else:
                if not copy.has_beginning:
                    copy.body[:0] = base64.b64decode(reply["bufferedData"])
                    copy.has_beginning = True

        copy.asking = self._start(take())
        return copy.asking

    def _received(self, event: Json) -> None:
        if (copy := self._streams.get(event["requestId"])) and not copy.is_whole:
            copy.received += event["dataLength"]
            copy.body += base64.b64decode(event.get("data", ""))
            if copy.received > _LARGEST:
                del self._streams[event["requestId"]]

    def _ended(self, session: Session, event: Json, *, is_unfinished: bool) -> None:
        if copy := self._streams.get(event["requestId"]):
            self._start(self._complete(session, event["requestId"], copy, is_unfinished))

    async def _complete(self, session: Session, network_id: str, copy: _Copy, is_unfinished: bool) -> None:
        if copy.asking:
            await copy.asking
        # No pieces are passed on of what an XHR takes as a blob.
        if not copy.is_whole and (not copy.body or len(copy.body) < copy.received):
            with contextlib.suppress(BrowserlabError):
                copy.take_whole(await session.send("Network.getResponseBody", {"requestId": network_id}))
        if self._streams.pop(network_id, None) and (copy.is_whole or len(copy.body) >= copy.received):
            self._deliver(copy, is_unfinished=is_unfinished)

    def _deliver(self, copy: _Copy, *, is_unfinished: bool = False) -> None:
        for recorder in copy.recorders:
            recorder(copy.recorded(is_unfinished=is_unfinished))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := spawn_for_lab(work))
        task.add_done_callback(self._tasks.discard)
        return task


def _may_stream(copy: _Copy) -> bool:
    """Whether a page can use its first part before the rest has come, and nothing says where it ends."""
    headers = dict(copy.headers)
    if "content-length" in headers or copy.status in _WITHOUT_BODY or copy.request.preflight_for:
        return False
    kind = headers.get("content-type", "").lower()
    if copy.request.type == "document":
        is_download = headers.get("content-disposition", "").lower().startswith("attachment")
        return kind.startswith(("text/html", "text/plain", "text/event-stream")) and not is_download
    return copy.request.type in ("xhr", "fetch", "eventsource") or kind.startswith("text/event-stream")
