"""Whether a person has a tab, in which case agents and workflows wait."""

import time

from browserlab.cdp.session import Json
from browserlab.events import Signal
from browserlab.interact.input import Input

_TYPING_SECONDS = 3.0


class TakeoverState:
    def __init__(self, inputs: Input) -> None:
        self.is_taken = False
        self.reason: str | None = None
        """What the person has been asked to do."""
        self.changed: Signal[None] = Signal()
        self._inputs = inputs
        self._free_at = 0.0
        inputs.page.script_message.connect(self._note_typing)

    def take(self, reason: str | None = None) -> None:
        self._set(True, reason or self.reason)

    def release(self) -> None:
        self._free_at = 0
        self._set(False, None)

    @property
    def is_busy(self) -> bool:
        return self.is_taken or time.monotonic() < self._free_at

    async def until_free(self) -> None:
        page = self._inputs.page
        while self.is_busy and not page.is_closed:
            await page.changed(0.1)

    def _set(self, taken: bool, reason: str | None) -> None:
        if (taken, reason) != (self.is_taken, self.reason):
            self.is_taken, self.reason = taken, reason
            self._inputs.page.notify()
            self.changed.emit(None)
            self._inputs.page.set_taken_over(taken)

    def _note_typing(self, message: Json) -> None:
        if message["type"] == "typing" and not self._inputs.keyboard.is_sending:
            self._free_at = time.monotonic() + _TYPING_SECONDS
