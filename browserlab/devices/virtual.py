"""A device that is written in Python."""

import asyncio
import collections
import contextlib
import functools
import itertools
import random
import time
import traceback
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from browserlab import deadline, loop
from browserlab.devices.arguments import check_function, plain
from browserlab.devices.descriptor import Bytes, ReportDescriptor
from browserlab.devices.device import Device, refuse_agents
from browserlab.devices.wire import Identity, Payload, Request, Wire
from browserlab.errors import BrowserlabWarning, DeviceError, InvalidArgumentError
from browserlab.guard.policy import policy_applies
from browserlab.known_secrets import scrub

Handler = TypeVar("Handler", bound=Callable[..., Any])

_KEPT_ERRORS = 100
_numbers = itertools.count(1)


class Unanswered(DeviceError):
    """A replay has no answer. The handler is not the user's, so the message is shown without a traceback."""


class VirtualWire(Wire):
    is_strict = answers_quickly = True

    def __init__(self, identity: Identity, descriptor: ReportDescriptor) -> None:
        super().__init__(identity, descriptor)
        self.handlers: dict[str, Callable[..., Any]] = {}
        self.features: dict[int, bytes] = {}
        self.errors: list[BaseException] = []
        self.delay = self.loss = self.corruption = 0.0
        self.random = random.Random(0)
        self.made_in_cell = loop.cell_count()
        self._delayed: collections.deque[tuple[float, int, bytes]] = collections.deque()

    def backend_open(self) -> None:
        """The handler comes after the open has been answered, or its reports would reach nobody."""
        self._thread.submit(self._run_open_handler)

    def _run_open_handler(self) -> None:
        with contextlib.suppress(DeviceError):  # The failure has been shown as a warning.
            self._handle("open")

    def backend_close(self) -> None:
        pass

    def backend_do(self, request: Request, report_id: int, data: bytes, done: Callable[[bytes], None]) -> None:
        if request == "write":
            done(b"")  # As on a bus, the write is over before the firmware looks at it.
            self._handle("output", report_id, data)
            return
        if request == "set_feature":
            self.features[report_id] = data
            self._handle(request, report_id, data)
            answer = b""
        elif (given := self._handle(request, report_id)) is None:
            bits = self.require_descriptor().report_bits("feature")[report_id]
            answer = self.features.get(report_id, b"").ljust((bits + 7) // 8, b"\0")
        else:
            answer = self._call_handler(request, self.packed, "feature", report_id, given)
        time.sleep(self.delay)
        done(self._corrupted(answer))

    def send(self, report_id: int, data: bytes) -> None:
        if self.loss and self.random.random() < self.loss:
            return
        due = time.monotonic() + self.delay if self.delay else 0
        self.post(functools.partial(self._deliver_at, due, report_id, self._corrupted(data)))

    def _deliver_at(self, due: float, report_id: int, data: bytes) -> None:
        if not (due or self._delayed):
            self._receive(report_id, data)
            return
        self._delayed.append((due, report_id, data))
        if len(self._delayed) == 1:
            self._deliver_due()

    def _deliver_due(self) -> None:
        while self._delayed and self._delayed[0][0] <= time.monotonic():
            self._receive(*self._delayed.popleft()[1:])
        if self._delayed:
            asyncio.get_running_loop().call_later(self._delayed[0][0] - time.monotonic(), self._deliver_due)

    def _corrupted(self, data: bytes) -> bytes:
        if not (data and self.corruption and self.random.random() < self.corruption):
            return data
        return (int.from_bytes(data) ^ 1 << self.random.randrange(8 * len(data))).to_bytes(len(data))

    def _handle(self, event: str, *arguments: object) -> Any:
        handler = self.handlers.get(event)
        return handler and self._call_handler(event, handler, *arguments)

    def _call_handler(self, event: str, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except BaseException as error:  # sys.exit() or pytest.fail() would end the device's thread.
            is_own = isinstance(error, Unanswered)
            cause = f"the {event} handler of {self.identity} raised {type(error).__name__}: {error}"
            failure = DeviceError(error.args[0] if is_own else cause)
            failure.__cause__ = error
            self.errors[:] = [*self.errors[1 - _KEPT_ERRORS :], error]
            frames = traceback.extract_tb(error.__traceback__)
            place = frames[min(1, len(frames) - 1)]
            self.post(lambda: self.failed.emit(failure))
            # The same fault at 1,000 reports a second would flood the notebook.
            if sum(repr(each) == repr(error) for each in self.errors) == 1:
                if is_own:
                    loop.warn(str(failure))
                else:
                    shown = scrub(f"{failure}\n{''.join(traceback.format_list(frames[1:]))}".rstrip())
                    warnings.warn_explicit(shown, BrowserlabWarning, place.filename, place.lineno or 0)
            raise failure from error


class VirtualDevice(Device):
    """A device whose firmware is your Python. Handlers run one at a time, on a thread of the device's own.

    `state` is a dict for your handlers. `features` has the latest feature reports by id, which are read back unless a
    handler answers. `errors` has what handlers have raised, which is also shown as a warning.

    Args:
        descriptor: Its report descriptor, or the bytes of one.
        vendor_id: Its USB vendor id.
        product_id: Its USB product id.
        name: Its product name.
        serial: Its serial number.

    Raises:
        DescriptorError: The descriptor is malformed.

    >>> pad = bl.VirtualDevice(descriptor=data, vendor_id=0x1209, product_id=1, name="Pad")
    >>> @pad.on_output
    ... def echo(report_id, data): pad.send_input(report_id, data)
    """

    _wire: VirtualWire

    def __init__(
        self,
        descriptor: Bytes | ReportDescriptor,
        *,
        vendor_id: int = 0x1209,
        product_id: int = 1,
        name: str = "Virtual device",
        serial: str = "",
    ) -> None:
        vendor_id, product_id = plain(vendor_id), plain(product_id)
        if not all(isinstance(each, int) and 0 <= each <= 0xFFFF for each in (vendor_id, product_id)):
            raise InvalidArgumentError("vendor_id and product_id are numbers of 0 to 0xFFFF, such as 0x1209.")
        known = descriptor if isinstance(descriptor, ReportDescriptor) else ReportDescriptor(descriptor)
        page, usage = divmod(known._top[0].usage, 0x10000)
        own = f"virtual:{next(_numbers)}", str(name), vendor_id, product_id, str(serial)
        super().__init__(VirtualWire(Identity(*own, usage_page=page, usage=usage), known))
        self._is_agents = policy_applies()
        self.state: dict[str, Any] = {}
        self.features, self.errors = self._wire.features, self._wire.errors

    def on_output(self, handler: Handler) -> Handler:
        """Handle each output report. The handler replaces an earlier one.

        Args:
            handler: Takes `report_id` and `data`.

        >>> pad.on_output(lambda report_id, data: pad.send_input(1, data))
        """
        return self._on("output", handler)

    def on_set_feature(self, handler: Handler) -> Handler:
        """Handle each feature report that is sent.

        Args:
            handler: Takes `report_id` and `data`.

        >>> pad.on_set_feature(lambda report_id, data: pad.state.update(mode=data[0]))
        """
        return self._on("set_feature", handler)

    def on_get_feature(self, handler: Handler) -> Handler:
        """Answer each request for a feature report.

        Args:
            handler: Takes `report_id`, and returns the report: bytes without the id, or fields.

        >>> pad.on_get_feature(lambda report_id: [1, 4, 0, 0])
        """
        return self._on("get_feature", handler)

    def on_open(self, handler: Handler) -> Handler:
        """Act when a page or code opens it, and nobody else has it open.

        Args:
            handler: Takes no arguments.

        >>> pad.on_open(lambda: pad.send_input(1, "01"))
        """
        return self._on("open", handler)

    def send_input(self, report_id: int, data: Payload) -> None:
        """Send an input report to whoever has the device open, from any thread. It does not wait.

        Args:
            report_id: The report's id, or 0 if the device numbers none.
            data: The report without its id: bytes, numbers, hex, or a dict of fields.

        Raises:
            DeviceError: It is unplugged.

        >>> pad.send_input(1, {"button_1": 1})
        """
        self._check_actor()
        self._wire.check_connected()
        self._wire.send(report_id := plain(report_id), self._wire.packed("input", report_id, data))

    def unplug(self) -> None:
        """Pages get a disconnect event, and what waits for the device fails.

        >>> pad.unplug()
        """
        self._check_actor()
        loop.call(lambda: self._wire.set_connected(False))

    def plug(self) -> None:
        """Pages with a grant get a connect event.

        >>> pad.plug()
        """
        self._check_actor()
        loop.call(lambda: self._wire.set_connected(True))

    def impair(self, *, delay: float = 0, loss: float = 0, corruption: float = 0, seed: int = 0) -> None:
        """Make it behave like a device on a bad connection.

        Args:
            delay: The seconds by which all that it sends is late.
            loss: The share of its input reports that is lost, from 0 to 1.
            corruption: The share of its reports in which a bit is flipped.
            seed: The same seed spoils the same reports.

        >>> pad.impair(delay=0.2, loss=0.1)
        >>> pad.impair()  # Back to normal.
        """
        self._check_actor()
        if not all(isinstance(each, int | float) and 0 <= each <= 1 for each in (loss, corruption)):
            raise InvalidArgumentError("pass loss= and corruption= as shares of 0 to 1, such as 0.1.")
        wire = self._wire
        wire.delay, wire.loss, wire.corruption = deadline.seconds_of(delay, 0, "delay"), loss, corruption
        wire.random.seed(seed)

    def _check_actor(self) -> None:
        """An agent may work only a device that it has made."""
        if not self._is_agents:
            refuse_agents()

    def _on(self, event: str, handler: Handler) -> Handler:
        self._check_actor()
        check_function(handler, f"on_{event}")
        self._wire.handlers[event] = handler
        return handler
