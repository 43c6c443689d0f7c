"""The link to a browser that we launch: NUL-ended messages on its descriptors 3 and 4."""

import asyncio
import os
import socket
import sys
import weakref
from collections.abc import Callable

from browserlab import context
from browserlab.cdp.transport import Transport
from browserlab.events import log

_CHUNK = 2**18
_ends: weakref.WeakSet[socket.socket] = weakref.WeakSet()


class PipeTransport(Transport):
    """One end of a socket pair. Hand `far_end` to the browser and close it here; the browser exits when ours closes."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._socket, self.far_end = socket.socketpair()
        self._socket.setblocking(False)
        _ends.update((self._socket, self.far_end))
        self._incoming: list[bytes] = []
        self._outgoing = bytearray()
        # `recv` would take a whole chunk from the heap for each small message, and shrink it.
        self._buffer = memoryview(bytearray(_CHUNK))
        self._closed = False
        self._on_message: Callable[[bytes], None] = lambda _: None
        self._on_close: Callable[[], None] = lambda: None

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        self._on_message, self._on_close = on_message, on_close
        context.of_lab().run(self._loop.add_reader, self._socket, self._read)

    def send(self, message: bytes) -> None:
        if self._closed:
            return
        waiting = bool(self._outgoing)
        self._outgoing += message
        self._outgoing.append(0)
        if not waiting:
            self._write()
            if self._outgoing:
                self._loop.add_writer(self._socket, self._resume)

    async def close(self) -> None:
        self._end()

    def _write(self) -> None:
        try:
            del self._outgoing[: self._socket.send(self._outgoing)]
        except BlockingIOError:
            pass
        except OSError:
            # Later, so that the sender has first registered the command that the end must reject.
            self._outgoing.clear()
            self._loop.call_soon(self._end)

    def _resume(self) -> None:
        self._write()
        if not self._outgoing:
            self._loop.remove_writer(self._socket)

    def _read(self) -> None:
        try:
            data = bytes(self._buffer[: self._socket.recv_into(self._buffer)])
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._end()
            return
        # Only new bytes are searched and a message is joined once, so a large one costs linear time.
        *endings, rest = data.split(b"\0")
        for ending in endings:
            message = b"".join([*self._incoming, ending])
            self._incoming.clear()
            try:
                self._on_message(message)
            except Exception:  # noqa: BLE001 - the root of all dispatch.
                log.exception("A message from the browser was not understood")
        if rest:
            self._incoming.append(rest)

    def _end(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._loop.remove_reader(self._socket)
        self._loop.remove_writer(self._socket)
        self._socket.close()
        self.far_end.close()
        self._incoming.clear()
        self._outgoing.clear()
        self._on_close()


def _close_inherited_ends() -> None:
    for end in list(_ends):
        # Not close(): that waits for the loop to let go of the socket, and the child has no loop.
        if end.fileno() >= 0:
            os.close(end.detach())


if sys.platform != "win32":
    # A forked worker that outlived the kernel would otherwise keep the browser alive.
    os.register_at_fork(after_in_child=_close_inherited_ends)
