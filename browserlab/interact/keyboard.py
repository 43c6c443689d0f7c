"""Trusted key events."""

import asyncio
import contextlib
import time
from collections.abc import Iterator, Sequence

from browserlab import context
from browserlab.cdp.session import Json
from browserlab.interact.keys import MODIFIER_BITS, Key
from browserlab.page.page import Page

# On macOS the window, not the page, turns these into edits. Naming the edit makes them work on every platform.
_EDITS = {"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo"}
_ECHO_SECONDS = 0.3


class Keyboard:
    """Each method sends at once and returns the acknowledgement, so that events can be sent ahead."""

    def __init__(self, page: Page) -> None:
        self.modifiers = 0
        self._page = page
        self._last: asyncio.Future[Json] | None = None
        self._sent_at = 0.0

    @property
    def is_sending(self) -> bool:
        """It stays true for a moment, since the page may report a key after its acknowledgement."""
        return (self._last is not None and not self._last.done()) or time.monotonic() < self._sent_at + _ECHO_SECONDS

    def down(self, key: Key) -> asyncio.Future[Json]:
        self.modifiers |= MODIFIER_BITS.get(key.key, 0)
        besides_shift = self.modifiers & ~MODIFIER_BITS["Shift"]
        if besides_shift in (MODIFIER_BITS["Control"], MODIFIER_BITS["Meta"]) and key.key in _EDITS:
            return self._send("rawKeyDown", key, commands=[_EDITS[key.key]])
        if key.text and not besides_shift:
            return self._send("keyDown", key, text=key.text)
        return self._send("rawKeyDown", key)

    def up(self, key: Key) -> asyncio.Future[Json]:
        self.modifiers &= ~MODIFIER_BITS.get(key.key, 0)
        return self._send("keyUp", key)

    def press(self, *keys: Key) -> asyncio.Future[list[Json]]:
        """Hold the keys down in order, then let them go."""
        return asyncio.gather(*map(self.down, keys), *map(self.up, reversed(keys)))

    def insert(self, text: str) -> asyncio.Future[Json]:
        """Enter text at once, as an input method does."""
        return self._page.session.send("Input.insertText", {"text": text})

    def compose(self, text: str) -> asyncio.Future[Json]:
        """Show text that an input method has not finished."""
        end = len(text.encode("utf-16-le", "surrogatepass")) // 2
        params = {"text": text, "selectionStart": end, "selectionEnd": end}
        return self._page.session.send("Input.imeSetComposition", params)

    @contextlib.contextmanager
    def holding(self, keys: Sequence[Key]) -> Iterator[None]:
        for key in keys:
            self.down(key)
        try:
            yield
        finally:
            for key in reversed(keys):
                self.up(key)

    def _send(self, kind: str, key: Key, **extra: object) -> asyncio.Future[Json]:
        event = {
            "type": kind,
            "key": key.key,
            "code": key.code,
            "windowsVirtualKeyCode": key.number,
            "modifiers": self.modifiers | (MODIFIER_BITS["Shift"] if key.shifted else 0),
            "location": 1 if key.key in MODIFIER_BITS else 0,
            "isKeypad": key.code.startswith("Numpad"),
        }
        self._last = self._page.session.send("Input.dispatchKeyEvent", event | extra)
        self._sent_at = time.monotonic()
        context.note_input_sent()
        return self._last
