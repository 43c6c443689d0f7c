"""A device as code uses it, real or virtual."""

import asyncio
import collections
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING, Self

from browserlab import deadline, loop
from browserlab.blocking import blocking
from browserlab.devices.arguments import check_function, plain
from browserlab.devices.descriptor import ReportDescriptor
from browserlab.devices.traffic import Report
from browserlab.devices.wire import Payload, Request, Wire
from browserlab.errors import DeadlineError, DeniedError, DeviceError
from browserlab.guard.policy import policy_applies
from browserlab.loop import on_core

if TYPE_CHECKING:
    from browserlab.devices.recording import DeviceRecording

MAX_UNREAD = 100_000
SECONDS = 5.0


def refuse_agents() -> None:
    """A device belongs to no Lab, so it checks the actor itself."""
    if policy_applies():
        raise DeniedError("agents and workflows reach a device only through lab.devices.send, which asks first.")


class AsyncDevice:
    """A device's methods, to be awaited from any event loop. Each opens the device if need be.

    >>> report = await device.aio.read()
    """

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._unread: collections.deque[Report] = collections.deque(maxlen=MAX_UNREAD)
        self._dropped = 0
        self._replies: list[Report] | None = None
        self._failure: DeviceError | None = None
        self._changed = asyncio.Event()
        self._requesting = asyncio.Lock()
        wire.received.connect(self._on_report)
        wire.plugged.connect(lambda _: self._changed.set())
        wire.failed.connect(self._failed)

    @on_core
    async def open(self, *, timeout: float | None = None) -> None:
        """Begin to keep its input reports for `read`. Pages and code can have it open at once.

        Args:
            timeout: Seconds to wait; by default 5.

        Raises:
            DeviceError: It is unplugged, or the system refuses access.

        >>> device.open()
        """
        async with self._time_limit(timeout, "open"):
            await self._wire.acquire(self)

    @on_core
    async def close(self) -> None:
        """Stop keeping input reports. The system's handle goes once no page has it open either.

        >>> device.close()
        """
        refuse_agents()
        self._wire.release(self)
        self._unread.clear()
        self._changed.set()

    @on_core
    async def write(self, report_id: int, data: Payload, *, timeout: float | None = None) -> None:
        """Send an output report.

        Args:
            report_id: The report's id, or 0 if the device numbers none.
            data: The report without its id: bytes, numbers, hex, or a dict of fields.
            timeout: Seconds to wait; by default 5.

        Raises:
            InvalidArgumentError: The id or the data does not fit the descriptor.
            DeviceError: It is unplugged, or refused the report.

        >>> device.write(2, "01 ff")
        """
        await self._transfer("write", report_id, data, timeout)

    @on_core
    async def set_feature(self, report_id: int, data: Payload, *, timeout: float | None = None) -> None:
        """Send a feature report.

        Args:
            report_id: The report's id, or 0 if the device numbers none.
            data: The report without its id: bytes, numbers, hex, or a dict of fields.
            timeout: Seconds to wait; by default 5.

        Raises:
            DeviceError: It is unplugged, or refused the report.

        >>> device.set_feature(3, [1, 2, 3, 4])
        """
        await self._transfer("set_feature", report_id, data, timeout)

    @on_core
    async def get_feature(self, report_id: int, *, timeout: float | None = None) -> bytes:
        """Ask for a feature report. It comes without its id.

        Args:
            report_id: The report's id, or 0 if the device numbers none.
            timeout: Seconds to wait; by default 5.

        Raises:
            DeviceError: It is unplugged, or refused the report.

        >>> device.get_feature(3)
        """
        return await self._transfer("get_feature", report_id, b"", timeout)

    @on_core
    async def read(self, *, timeout: float | None = None) -> Report:
        """The oldest input report that has not been read. One that comes after a timeout is kept for the next call.

        Args:
            timeout: Seconds to wait; by default 5.

        Raises:
            DeadlineError: No report came in time.
            DeviceError: It was unplugged or closed.

        >>> device.read(timeout=1).fields
        """
        async with self._time_limit(timeout, "send a report"):
            if not self._unread:
                await self._wire.acquire(self)
            while not self._unread:
                await self._wait_for_change()
            return self._unread.popleft()

    @on_core
    async def request(
        self,
        report_id: int,
        data: Payload,
        *,
        match: Callable[[Report], object] | None = None,
        timeout: float | None = None,
    ) -> Report:
        """Send an output report and return the reply. Other input reports stay to be read.

        Args:
            report_id: The report's id, or 0 if the device numbers none.
            data: The report without its id: bytes, numbers, hex, or a dict of fields.
            match: A function that says whether a report is the reply. By default the next one is.
            timeout: Seconds to wait; by default 5.

        Raises:
            DeadlineError: No reply came in time.
            DeviceError: It is unplugged, or refused the report.

        >>> device.request(2, "10", match=lambda reply: reply.data[0] == 0x10)
        """
        data = self._wire.packed("output", report_id := plain(report_id), data)
        if match is not None:
            check_function(match, "match=")
        async with self._time_limit(timeout, "reply"), self._requesting:
            await self._wire.acquire(self)
            self._replies, self._failure = [], None
            try:
                await self._wire.submit("write", report_id, data)
                while True:
                    while not self._replies:
                        if self._failure:
                            raise self._failure
                        await self._wait_for_change()
                    verdict: object = match is None or await asyncio.to_thread(match, self._replies[0])
                    if verdict:
                        return self._replies.pop(0)
                    self._add_unread(self._replies.pop(0))
            finally:
                left, self._replies = self._replies, None
                for each in left:
                    self._add_unread(each)

    async def reports(self, *, timeout: float | None = None) -> AsyncIterator[Report]:
        """`Device.reports`, for `async for`."""
        with contextlib.suppress(DeadlineError):
            while True:
                yield await self.read(timeout=timeout)

    async def _transfer(self, request: Request, report_id: int, payload: Payload, timeout: float | None) -> bytes:
        report_id = plain(report_id)
        data = self._wire.packed("output" if request == "write" else "feature", report_id, payload)
        async with self._time_limit(timeout, "answer"):
            await self._wire.acquire(self)
            return await self._wire.submit(request, report_id, data)

    @contextlib.asynccontextmanager
    async def _time_limit(self, timeout: float | None, verb: str) -> AsyncIterator[None]:
        refuse_agents()
        seconds = deadline.seconds_of(timeout, SECONDS)
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise DeadlineError(
                f"{self._wire.identity} did not {verb} within {seconds:g} s. Pass a longer timeout=."
            ) from None

    async def _wait_for_change(self) -> None:
        self._wire.check_connected()
        if self not in self._wire.users:
            raise DeviceError(f"{self._wire.identity} was closed meanwhile. Call again to open it.", "closed")
        self._changed.clear()
        await self._changed.wait()

    def _on_report(self, report: Report) -> None:
        if self._replies is not None:
            self._replies.append(report)
            self._changed.set()
        elif self in self._wire.users:
            self._add_unread(report)

    def _add_unread(self, report: Report) -> None:
        if len(self._unread) == MAX_UNREAD:
            self._dropped += 1
        self._unread.append(report)
        self._changed.set()

    def _failed(self, error: DeviceError) -> None:
        self._failure = error
        self._changed.set()


class Device:
    """One HID interface. `lab.devices.open` gives a real one. Each method has an awaitable twin on `device.aio`.

    >>> with lab.devices.open(vendor_id=0x1209) as device:
    ...     device.request(2, b"abc")
    """

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self.aio = AsyncDevice(wire)

    @property
    def id(self) -> str:
        """Its id in `lab.devices.list()`.

        >>> lab.devices.open(device.id)
        """
        return self._wire.identity.id

    @property
    def name(self) -> str:
        """The product's name.

        >>> device.name
        """
        return self._wire.identity.name

    @property
    def vendor_id(self) -> int:
        """Its USB vendor id.

        >>> hex(device.vendor_id)
        """
        return self._wire.identity.vendor_id

    @property
    def product_id(self) -> int:
        """Its USB product id.

        >>> hex(device.product_id)
        """
        return self._wire.identity.product_id

    @property
    def serial(self) -> str:
        """Its serial number, which may be empty.

        >>> lab.devices.open(serial=device.serial)
        """
        return self._wire.identity.serial

    @property
    def descriptor(self) -> ReportDescriptor:
        """What it says about its reports.

        >>> device.descriptor.to_frame()
        """
        return self._wire.require_descriptor()

    @property
    def connected(self) -> bool:
        """Whether it is plugged in.

        >>> assert device.connected
        """
        return self._wire.is_connected

    @property
    def dropped(self) -> int:
        """How many input reports went unread for so long that they had to make room.

        >>> assert device.dropped == 0
        """
        return self.aio._dropped

    open = blocking(AsyncDevice.open)
    close = blocking(AsyncDevice.close)
    write = blocking(AsyncDevice.write)
    read = blocking(AsyncDevice.read)
    request = blocking(AsyncDevice.request)
    get_feature = blocking(AsyncDevice.get_feature)
    set_feature = blocking(AsyncDevice.set_feature)

    def reports(self, *, timeout: float | None = None) -> Iterator[Report]:
        """Its input reports as they come.

        Args:
            timeout: The seconds without a report after which it ends; by default 5.

        >>> for report in device.reports(timeout=2): print(report.fields)
        """
        with contextlib.suppress(DeadlineError):
            while True:
                yield self.read(timeout=timeout)

    @contextlib.contextmanager
    def record(self) -> Iterator["DeviceRecording"]:
        """Keep all that passes between the device and any page or code.

        >>> with device.record() as recording: tab.click("#apply")
        >>> recording.save("apply.json")
        """
        from browserlab.devices.recording import DeviceRecording

        recording = DeviceRecording(self.descriptor, self.name, self.vendor_id, self.product_id)
        stop = loop.call(lambda: self._wire.passed.connect(recording._add))
        try:
            yield recording
        finally:
            loop.call(stop)
        recording._check_whole()

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._wire.identity}{'' if self.connected else ' unplugged'}>"
