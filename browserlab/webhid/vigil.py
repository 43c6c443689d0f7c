"""Keeps the core's loop from sleeping between the requests of a page that sends them back to back."""

import asyncio
import math
import os
import time

# A core that has slept is slow to wake and finds its caches cold, which adds a third to a round trip.
_AWAKE = 0.002


class Vigil:
    """Requests that are further apart cost no polling at all."""

    def __init__(self) -> None:
        self._until = -math.inf
        self._is_polling = False

    def expect_more(self) -> None:
        now = time.perf_counter()
        if now < self._until and not self._is_polling and hasattr(os, "sched_yield"):
            self._is_polling = True
            asyncio.get_running_loop().call_soon(self._poll)
        self._until = now + _AWAKE

    def _poll(self) -> None:
        self._is_polling = time.perf_counter() < self._until
        if self._is_polling:
            os.sched_yield()
            asyncio.get_running_loop().call_soon(self._poll)
