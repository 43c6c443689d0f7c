"""Typing into a field, and reading it back."""

import asyncio
import dataclasses
from collections.abc import Awaitable
from typing import NamedTuple

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import run_checked
from browserlab.interact.forms import text_comparison
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, combination, named_key
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

# Past this many characters, text is inserted at once as a paste would be, and only its end is typed.
_LONGEST_KEYED = 200
_MOST_BACKSPACES = 100
_FORMATS = {
    "date": "2031-04-09",
    "time": "17:45",
    "datetime-local": "2031-04-09T17:45",
    "month": "2031-04",
    "week": "2031-W15",
    "color": "#3366ff",
    "range": "a number that is within its range and on one of its steps",
}


class Echo(NamedTuple):
    sent: str
    shown: str


@dataclasses.dataclass
class TextEntry:
    """One attempt to fill a field that `examineField` has described."""

    inputs: Input
    frame: Frame
    field: Json
    force: bool
    """Whether to skip the checks before typing."""
    echoes: list[Echo] = dataclasses.field(default_factory=list)
    """What the field showed as the keys went in."""
    _length_before: int = 0

    async def fill(self, text: str, *, clear: bool) -> str:
        """Type the text, and return what the field then holds, masked if it is confidential."""
        try:
            if self.field["picked"]:
                await self._enter(text, clear=clear)
                return self._shown(await self._set(text))
            progress = await self._type(text, clear=clear)
            if progress is None:
                return self._shown(text)
            progress = await self._confirm(text, progress, self._length_before, clear=clear)
            return self._shown(progress["value"] or "•" * progress["length"])
        finally:
            self.frame.run_in_background("disarmKeys")

    async def type(self, text: str) -> Json | None:
        """Type over the field's text, and leave it to the caller to judge the result, as `typingProgress` gives it.

        None if the last character submitted the form or opened a dialog.
        """
        try:
            return await self._type(text, clear=True)
        finally:
            self.frame.run_in_background("disarmKeys")

    async def _enter(self, text: str, *, clear: bool) -> None:
        if "\n" in text and self.field["type"] not in ("textarea", "rich"):
            raise InvalidArgumentError(
                "the field holds one line, and the text has a line break. For Enter, pass submit=True."
            )
        request = {"id": self.field["id"], "clear": clear, "force": self.force}
        self._length_before = (await run_checked(self.inputs, self.frame, "enterField", request))["length"]
        deadline.current().next_step()

    async def _type(self, text: str, *, clear: bool) -> Json | None:
        await self._enter(text, clear=clear)
        if clear and self._length_before:
            await self._clear()
        self.echoes = []
        return await self._send(text)

    def _shown(self, value: str) -> str:
        return "•" * len(value) if is_confidential(self.field) else value

    async def _progress(self, *, echo: str | None = None, frame: bool = False) -> Json:
        progress: Json | None = await self.frame.run("typingProgress", {"echo": echo, "frame": frame})
        if progress is None:
            raise DocumentGone
        return progress

    async def _set(self, text: str) -> str:
        kind = self.field["type"]
        verdict = await self.frame.run("setFieldValue", {"id": self.field["id"], "value": text})
        if "value" not in verdict:
            raise InvalidArgumentError(f"a {kind} field does not take that. Write it as {_FORMATS[kind]}.")
        if verdict["value"] != verdict["wanted"]:
            raise InputError(f"the page changed it to {self._shown(verdict['value'])!r}. Check what the field allows.")
        return str(verdict["value"])

    async def _clear(self) -> None:
        """A mask may take one character for each Backspace, and may keep a pattern that never goes."""
        keyboard = self.inputs.keyboard
        if self.field["type"] == "rich":
            await keyboard.press(*combination("ControlOrMeta+A"))  # An editor may hold more than it has drawn.
            await self._progress(frame=True)
        before = None
        for _ in range(_MOST_BACKSPACES):
            deadline.current().next_step()
            await keyboard.press(named_key("Backspace"))
            progress = await self._progress()
            if not progress["length"]:
                return
            now = progress["length"], progress["value"]
            if now == before:
                break
            before = now
        await self.frame.run("selectFieldText", {"all": True})

    async def _send(self, text: str) -> Json | None:
        """Keys go one page task apart. Once a plain field has echoed one unchanged, the rest go at once."""
        field = self.field
        fits = field["maxLength"] is None or len(text) <= field["maxLength"]
        # Masks and split codes are for digits, and may react too late to be noticed.
        plain = field["plain"] and fits and not field["secret"] and any(map(str.isalpha, text))
        done, ahead = 0, False
        progress = None if text else await self._progress()
        while done < len(text):
            deadline.current().next_step()
            pieces = self._pieces(text[done:], ahead=ahead)
            sent = done + sum(map(len, pieces))
            try:
                await asyncio.gather(*map(self._send_piece, pieces))
                progress = await self._progress(echo=text[:sent] if plain and all(map(has_key, text[sent:])) else None)
            except PAGE_MOVED_ON:
                if sent == len(text):
                    return None
                raise
            done += sum(map(len, pieces[: max(0, len(pieces) - progress["swallowed"])]))
            ahead = progress["echoed"]
            self.echoes.append(Echo(text[:sent], progress["value"] or ""))
            if done < len(text) and not progress["focused"]:
                raise InputError(
                    f"the page moved the focus away after {'some' if is_confidential(field) else done} of the "
                    "characters, so the rest were not sent. Fill each field with its own part."
                )
        return progress

    def _send_piece(self, piece: str) -> Awaitable[object]:
        keyboard = self.inputs.keyboard
        return keyboard.press(character_key(piece)) if has_key(piece) else keyboard.insert(piece)

    def _pieces(self, rest: str, *, ahead: bool) -> list[str]:
        """What to send before looking at the field again."""
        field = self.field
        if field["type"] == "password" and not (field["box"] and len(rest) > (field["maxLength"] or 1)):
            return [rest]  # At once, so that no part of it can land elsewhere if the page moves the focus.
        if len(rest) > _LONGEST_KEYED:
            return [rest[:-1]]
        return list(rest) if ahead else [rest[0]]

    async def _confirm(self, text: str, progress: Json, before: int, *, clear: bool) -> Json:
        for _ in range(10):  # Frameworks may write the value a few frames later.
            if not progress["attached"] or self._holds(progress, text, before, clear=clear):
                return progress
            progress = await self._progress(frame=True)
        if is_confidential(self.field):
            holds = "fewer characters than were typed" if progress["length"] < len(text) else "something else"
        else:
            holds = repr(progress["value"][:200])
        limit = f" It takes {self.field['maxLength']} characters at most." if self.field["maxLength"] else ""
        raise InputError(f"after typing, it holds {holds}.{limit} Check what the field accepts.")

    def _holds(self, progress: Json, text: str, before: int, *, clear: bool) -> bool:
        """`before` is the length of what the field held at first."""
        value, length = progress["value"], progress["length"]
        if not text:  # A mask keeps its pattern, and may show a zero.
            is_only_mask = value is not None and not text_comparison.essence(value).strip("0")
            return not clear or not length or length < before or is_only_mask
        if value is None:
            wanted = len(text) if self.field["type"] == "password" else len(text_comparison.essence(text))
            return bool(length >= (wanted if clear else before + wanted))
        if clear:
            return text_comparison.replaced(text, value, self.field["value"])
        return text_comparison.agrees(text, value) and value != self.field["value"]


def has_key(piece: str) -> bool:
    """Enter and Tab would leave the field, and an emoji has no key."""
    return len(piece) == 1 and " " <= piece <= "\uffff"
