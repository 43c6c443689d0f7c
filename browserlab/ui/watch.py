"""The live view and the questions as a page on loopback, for a person who has no notebook."""

import asyncio
import contextlib
import json
import secrets
from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from browserlab import assets
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question
from browserlab.controller.tab_state import TabState
from browserlab.guard import blocked_addresses
from browserlab.ui.live_view import LiveView, follower
from browserlab.ui.question_card import QuestionCard
from browserlab.ui.widget import Widget

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data: blob:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Connection": "close",
    blocked_addresses.CONTROL_HEADER: "1",
}


class WatchPage:
    """Whoever has its address can approve, so that goes to the person alone."""

    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._token = secrets.token_urlsafe(24)
        self._widgets: dict[str, Widget] = {}
        self._viewers: set[ServerConnection] = set()
        self._live: LiveView | None = None
        self._address: str | None = None
        self._starting = asyncio.Lock()

    @property
    def has_viewers(self) -> bool:
        return bool(self._viewers)

    async def start(self) -> str:
        """Serve it as the Lab's only front end."""
        self._lab.own_front_end = self
        return await self.address()

    async def address(self) -> str:
        """It is served from the first call until the Lab closes."""
        async with self._starting:
            self._address = self._address or await self._serve()
            return self._address

    async def _serve(self) -> str:
        self._server = await serve(
            self._serve_viewer, "127.0.0.1", 0, process_request=self._check_request, max_size=4 << 20
        )
        self._port = next(iter(self._server.sockets)).getsockname()[1]
        blocked_addresses.own_ports[self._port] = blocked_addresses.WATCH_PAGE
        self._lab.before_closing.append(self._close)
        self._lab.activated.connect(lambda _: self._follow())
        self._follow()
        return f"http://127.0.0.1:{self._port}/{self._token}/"

    async def _close(self) -> None:
        self._server.close()
        blocked_addresses.own_ports.pop(self._port, None)
        for widget in self._widgets.values():
            widget.close()

    def is_present(self) -> bool:
        return True

    def pose(self, question: Question) -> None:
        if question.verdict:
            return
        card = QuestionCard(question)
        self._add(card)
        question.settled.connect(lambda _: self._remove(card))

    def offer(self, tab: TabState, nobody: Question) -> None:
        """The live view follows that tab already, and says what is asked."""

    def _follow(self) -> None:
        earlier, self._live = self._live, follower(self._lab, self._live)
        if self._live is not earlier:
            if earlier:
                self._remove(earlier)
            if self._live:
                self._add(self._live)

    def _add(self, widget: Widget) -> None:
        name, widget.is_relayed = widget.model_id, True
        self._widgets[name] = widget
        widget.sent.connect(lambda sent: self._broadcast({"id": name, "message": sent[0]}, *sent[1]))
        self._broadcast(self._arrangement())

    def _remove(self, widget: Widget) -> None:
        self._widgets = {name: each for name, each in self._widgets.items() if each is not widget}
        widget.close()
        self._broadcast(self._arrangement())

    def _arrangement(self) -> Json:
        return {"widgets": {name: type(each).__name__ for name, each in self._widgets.items()}}

    def _broadcast(self, message: Json, data: bytes = b"") -> None:
        broadcast(self._viewers, json.dumps(message).encode() + b"\n" + data)

    def _check_request(self, _: ServerConnection, request: Request) -> Response | None:
        """Host is checked against DNS rebinding, and Origin against other pages in the person's browser."""
        hosts, origins = (request.headers.get_all(name) for name in ("Host", "Origin"))
        token, slash, name = request.path.removeprefix("/").partition("/")
        own = hosts in ([f"127.0.0.1:{self._port}"], [f"localhost:{self._port}"]) and (
            origins == [f"http://{hosts[0]}"] or (not origins and name != "socket")
        )
        if not (own and slash and secrets.compare_digest(token.encode(errors="replace"), self._token.encode())):
            return _response(HTTPStatus.FORBIDDEN, b"Use the whole address that browserlab printed.")
        if name == "socket":
            return None
        for file in assets.folder("widgets").iterdir():
            if file.name == (name or "watch.html") and file.suffix in _TYPES:
                return _response(HTTPStatus.OK, file.read_bytes(), _TYPES[file.suffix])
        return _response(HTTPStatus.NOT_FOUND, b"There is no such file.")

    async def _serve_viewer(self, viewer: ServerConnection) -> None:
        self._viewers.add(viewer)
        self._broadcast(self._arrangement())
        try:
            with contextlib.suppress(ConnectionClosed, ValueError):
                async for text in viewer:
                    received: Any = json.loads(text)
                    if isinstance(received, dict) and (widget := self._widgets.get(str(received.get("id")))):
                        widget.receive(received.get("message"))
                    await asyncio.sleep(0)
        finally:
            self._viewers.discard(viewer)


def _response(status: HTTPStatus, body: bytes, kind: str = "text/plain") -> Response:
    headers = _HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
    return Response(status.value, status.phrase, Headers(headers), body)
