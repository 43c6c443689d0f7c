"""The connection to a device, which code and pages share. Only `arrive` and `post` may be called off the loop."""

import asyncio
import collections
import functools
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from browserlab import loop
from browserlab.devices.descriptor import Bytes, ReportDescriptor, as_bytes
from browserlab.devices.items import KINDS, Kind
from browserlab.devices.traffic import Report, Source
from browserlab.devices.worker import Worker
from browserlab.errors import DeviceError, InvalidArgumentError
from browserlab.events import Signal

T = TypeVar("T")
Request = Literal["write", "set_feature", "get_feature"]
Payload = Bytes | Mapping[str, Any]
"""A report without its id: its bytes, or its fields by name."""

MAX_WAITING_REQUESTS = 10_000


@dataclass(frozen=True)
class Identity:
    id: str
    """A real device's path, or "virtual:1"."""
    name: str
    vendor_id: int
    product_id: int
    serial: str = ""
    manufacturer: str = ""
    interface: int | None = None
    usage_page: int = 0
    usage: int = 0

    def __str__(self) -> str:
        return f"{self.name or 'Device'} ({self.vendor_id:04x}:{self.product_id:04x})"


class Wire:
    """A backend's methods run on the wire's own thread, one at a time and in order. Input comes by `arrive`."""

    is_strict = False
    """Whether it refuses an id that it has not declared. Chromium leaves that to the system and the device."""
    answers_quickly = False
    """Whether it usually answers in less time than the loop would take to go to sleep and be woken."""

    def __init__(self, identity: Identity, descriptor: ReportDescriptor | None) -> None:
        self.identity = identity
        self.descriptor = descriptor
        self.is_connected = True
        self.users: set[object] = set()
        self.passed: Signal[Report] = Signal()
        """A report in either direction."""
        self.received: Signal[Report] = Signal()
        self.plugged: Signal[bool] = Signal()
        self.failed: Signal[DeviceError] = Signal()
        self._thread = Worker()
        self._opened: asyncio.Future[None] | None = None
        self._waiting: dict[asyncio.Future[Any], Callable[[asyncio.Future[Any]], object]] = {}
        self._arrived: collections.deque[Callable[[], object]] = collections.deque()
        self._draining = threading.Lock()

    def backend_open(self) -> None:
        raise NotImplementedError

    def backend_close(self) -> None:
        raise NotImplementedError

    def backend_do(self, request: Request, report_id: int, data: bytes, done: Callable[[bytes], None]) -> None:
        """Call `done` once the host would have its answer, with a feature report if one was asked for."""
        raise NotImplementedError

    def require_descriptor(self) -> ReportDescriptor:
        if self.descriptor is None:
            raise DeviceError(f"the descriptor of {self.identity} cannot be read. Pass bytes, not fields.")
        return self.descriptor

    @functools.cached_property
    def source(self) -> Source:
        return Source("hid", self.identity.name, self.identity.vendor_id, self.identity.product_id, self.descriptor)

    @functools.cached_property
    def _longest_report(self) -> dict[Kind, int]:
        return {kind: (max(self.require_descriptor().report_bits(kind).values(), default=0) + 7) // 8 for kind in KINDS}

    async def acquire(self, user: object) -> None:
        self.check_connected()
        self.users.add(user)
        if self._opened is None:
            self._opened = self._in_thread(lambda done: done(self.backend_open()))  # type: ignore[func-returns-value]
        try:
            await asyncio.shield(self._opened)
        except BaseException:
            self.release(user)
            raise

    def release(self, user: object) -> None:
        self.users.discard(user)
        if self._opened and not self.users:
            self._opened = None
            self._thread.submit(self.backend_close)

    def packed(self, kind: Kind, report_id: int, payload: Payload) -> bytes:
        """A report's bytes, checked against the descriptor."""
        if type(payload) is not bytes and isinstance(payload, Mapping):
            return self.require_descriptor().encode(kind, report_id, payload)
        if not (isinstance(report_id, int) and 0 <= report_id < 256):
            raise InvalidArgumentError(f"{report_id!r:.20} is not a report id. Pass 1 to 255, or 0 if it has none.")
        data = payload if type(payload) is bytes else as_bytes(payload)
        if self.descriptor:
            if bool(report_id) != self.descriptor.is_numbered or (self.is_strict and kind != "input"):
                self.descriptor.check_id(kind, report_id)
            # Hosts measure a report against the longest of its kind.
            if len(data) > (most := self._longest_report[kind]):
                raise InvalidArgumentError(
                    f"{len(data)} bytes do not fit: its {kind} reports hold {most}, less the id."
                )
        return data

    def submit(
        self,
        request: Request,
        report_id: int,
        data: bytes,
        then: Callable[[asyncio.Future[bytes]], object] = bool,
    ) -> asyncio.Future[bytes]:
        """Queue a request. Unlike a done callback, `then` is called before any later input is delivered."""
        self.check_connected()
        if len(self._waiting) >= MAX_WAITING_REQUESTS:
            raise DeviceError(f"{MAX_WAITING_REQUESTS:,} requests wait for {self.identity}. Await each one.", "busy")
        work = functools.partial(self.backend_do, request, report_id, data)
        if request != "get_feature":
            self.passed.emit(self.report("out", "output" if request == "write" else "feature", report_id, data))
            return self._in_thread(work, then)

        def settled(future: asyncio.Future[bytes]) -> None:
            if not future.exception():
                self.passed.emit(self.report("in", "feature", report_id, future.result()))
            then(future)

        return self._in_thread(work, settled)

    def report(self, direction: Literal["in", "out"], kind: str, report_id: int, data: bytes) -> Report:
        return Report(time.time(), direction, kind, report_id, data, self.source)

    def arrive(self, report_id: int, data: bytes) -> None:
        self.post(lambda: self._receive(report_id, data))

    def post(self, work: Callable[[], object]) -> None:
        """Have the loop do something, in order, from any thread. A burst wakes it once."""
        self._arrived.append(work)
        if self._draining.acquire(blocking=False):
            loop.core_loop().call_soon_threadsafe(self._drain)

    def set_connected(self, is_connected: bool) -> None:
        if is_connected == self.is_connected:
            return
        self.is_connected = is_connected
        if not is_connected:
            for future in list(self._waiting):
                self._settle(future, error=self.unplugged())
            self.users.clear()
            self.release(None)
        self.plugged.emit(is_connected)

    def check_connected(self) -> None:
        if not self.is_connected:
            raise self.unplugged()

    def unplugged(self) -> DeviceError:
        return DeviceError(f"{self.identity} is unplugged. Plug it in, and open it again.", "unplugged")

    def _receive(self, report_id: int, data: bytes) -> None:
        if self.users:
            self.passed.emit(report := self.report("in", "input", report_id, data))
            self.received.emit(report)

    def _drain(self) -> None:
        self._draining.release()
        for _ in range(len(self._arrived)):
            if self._arrived:
                self._arrived.popleft()()

    def _in_thread(
        self, work: Callable[[Callable[[T], None]], None], then: Callable[[asyncio.Future[T]], object] = bool
    ) -> asyncio.Future[T]:
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting[future] = then

        def run() -> None:
            try:
                if future.done():  # What has timed out in the queue is not sent late.
                    self.post(lambda: self._settle(future))
                else:
                    work(lambda value: self.post(lambda: self._settle(future, value)))
            except DeviceError as error:
                self.post(functools.partial(self._settle, future, error=error))

        if self.answers_quickly and len(self._waiting) == 1 and self._draining.acquire(blocking=False):
            self._thread.submit_and_wait_briefly(run)
            self._drain()
        else:
            self._thread.submit(run)
        return future

    def _settle(self, future: asyncio.Future[Any], value: object = None, *, error: DeviceError | None = None) -> None:
        then = self._waiting.pop(future, None)
        if then is None or future.done():
            return
        if error:
            future.set_exception(error)
            future.exception()  # Whoever asked may have gone.
        else:
            future.set_result(value)
        then(future)
