"""The link to a browser that listens on a port."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from browserlab.cdp.transport import Transport
from browserlab.events import log
from browserlab.loop import spawn_for_lab

if TYPE_CHECKING:
    from websockets.asyncio.connection import Connection


class WebSocketTransport(Transport):
    def __init__(self, socket: "Connection") -> None:
        self._socket = socket
        self._outgoing: asyncio.Queue[bytes] = asyncio.Queue()
        self._reader: asyncio.Task[None] | None = None
        self._closed = False

    @classmethod
    async def open(cls, url: str) -> Self:
        """Connect, however long it takes: a browser may first ask its user. Any failure is an OSError."""
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidURI, WebSocketException

        try:
            # No pings: a browser that is suspended, or busy with a large reply, is not gone.
            socket = await connect(
                url, max_size=None, compression=None, proxy=None, open_timeout=None, ping_interval=None, close_timeout=1
            )
        except (InvalidURI, ValueError):
            raise ConnectionError("not a websocket address") from None  # Its own message would repeat any token.
        except WebSocketException as error:
            raise ConnectionError(str(error)) from None
        return cls(socket)

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._reader = spawn_for_lab(self._read(on_message, on_close))

    def send(self, message: bytes) -> None:
        if not self._closed:
            self._outgoing.put_nowait(message)

    async def close(self) -> None:
        self._closed = True
        await self._socket.close()
        if self._reader:
            await asyncio.shield(self._reader)

    async def _read(self, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        from websockets.exceptions import ConnectionClosed

        writer = spawn_for_lab(self._write())
        try:
            with contextlib.suppress(ConnectionClosed, ConnectionAbortedError):
                while True:
                    message = await self._socket.recv(decode=False)
                    try:
                        on_message(message)
                    except Exception:  # noqa: BLE001 - the root of all dispatch.
                        self._on_bad_message()
        finally:
            self._closed = True
            writer.cancel()
            on_close()

    def _on_bad_message(self) -> None:
        log.exception("A message from the browser was not understood")

    async def _write(self) -> None:
        from websockets.exceptions import ConnectionClosed

        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._outgoing.get(), text=True)
