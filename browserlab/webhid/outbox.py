"""The queue of messages for one document, which are sent in order and in batches."""

import asyncio
import json
from typing import Any

from browserlab.cdp.scripts import Caller
from browserlab.cdp.session import Session

MAX_UNDELIVERED = 100_000
# While a page has this many batches to work through, what else comes for it joins the next.
_BATCHES_IN_FLIGHT = 2
_BATCH = 2000
_DELIVERY_SECONDS = 1
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Outbox:
    def __init__(self, session: Session, caller: Caller) -> None:
        self.items: list[tuple[Any, ...]] = []
        self.is_closed = False
        self.is_flush_due = False
        """Whether a `flush` is to come, so that none need be scheduled."""
        self._session, self._caller = session, caller
        self._in_flight: list[asyncio.Future[Any]] = []

    def send(self, *item: Any) -> None:
        self.items.append(item)
        if not self.is_flush_due:
            self.is_flush_due = True
            asyncio.get_running_loop().call_soon(self.flush)

    def flush(self, _: object = None) -> None:
        self._in_flight = [each for each in self._in_flight if not each.done()]
        while self.items and len(self._in_flight) < _BATCHES_IN_FLIGHT and not self.is_closed:
            batch, self.items = self.items[:_BATCH], self.items[_BATCH:]
            self._in_flight.append(self._session.scripts.tell_page(self._caller, _encode(batch)))
        self.is_flush_due = bool(self.items) and not self.is_closed
        if self.is_flush_due:
            self._in_flight[0].remove_done_callback(self.flush)
            self._in_flight[0].add_done_callback(self.flush)

    async def delivered(self) -> None:
        """Wait until the page has had all that is meant for it so far."""
        self.flush()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=_DELIVERY_SECONDS)
