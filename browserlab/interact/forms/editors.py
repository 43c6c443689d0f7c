"""Code editors and rich text."""

import itertools
import re
from dataclasses import dataclass

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, NotActionableError, NotFoundError
from browserlab.interact.actionability import run_checked
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.elements import Node
from browserlab.interact.forms.text_fields import TextEntry
from browserlab.interact.frame_owners import frame_in
from browserlab.interact.input import Input
from browserlab.interact.keys import named_key
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

EDITOR_TYPES = ("rich", "editor")
"""What `examineField` calls rich text and a code editor."""

# Words that no editor takes for Markdown.
_PLAIN_WORDS = re.compile(r"(?!\d+\. | )(?!.*  )(?:[^\W_]|[ @.,!?]){1,200}")
_MOST_READINGS = 4
_SHOWN_CHARACTERS = 200


async def fill(inputs: Input, frame: Frame, field: Json, text: str, *, clear: bool, force: bool) -> str:
    """Replace or add to an editor's text, and return all that it then holds."""
    editor = await _editor_of(inputs, frame, field)
    held = await editor.fill(text.replace("\r", "\n"), clear=clear, force=force)
    return "•" * len(held) if is_confidential(field) else held


async def text_of(inputs: Input, frame: Frame, field: Json) -> str:
    """All the text of an editor that `examineField` has described, drawn or not."""
    editor = await _editor_of(inputs, frame, field)
    return await editor.read()


async def whole_text(inputs: Input, node: Node) -> str | None:
    """All the text of an element that is an editor and no more. None for any other."""
    field = await node.frame.run("examineWholeEditor", node.id)
    if field is None:
        return None
    return "" if field["secret"] else await text_of(inputs, node.frame, field)


def is_same_text(wanted: str, held: str) -> bool:
    """Rich text keeps a run of spaces as no-break spaces, and a lone line break reads as nothing."""

    def plain(text: str) -> str:
        return "" if text == "\n" else re.sub("[\u200b\ufeff]", "", text.replace("\u00a0", " "))

    return plain(wanted) == plain(held)


async def _editor_of(inputs: Input, frame: Frame, field: Json) -> "_Editor":
    if not field.get("isFrame"):
        return _Editor(inputs, frame, field)
    inner = await frame_in(inputs.page, frame, field["id"])
    if inner is None:
        raise NotYet(NotFoundError("the editor's frame has not loaded. Wait for the page to settle."))
    inner_field = await run_checked(inputs, inner, "examineFramedEditor", None)
    return await _editor_of(inputs, inner, inner_field | {"hints": [*field["hints"], *inner_field["hints"]]})


@dataclass
class _Editor:
    inputs: Input
    frame: Frame
    field: Json

    async def read(self) -> str:
        script = "readCodeEditor" if self.field["type"] == "editor" else "readRichText"
        reading = await run_checked(self.inputs, self.frame, script, self.field["id"])
        if "text" not in reading:
            raise NotActionableError(
                "the editor does not let all of its text be selected and copied. Switch it to its standard keys.",
                "unsuitable",
            )
        return str(reading["text"])

    async def fill(self, text: str, *, clear: bool, force: bool) -> str:
        """Editors differ in which way of entering text keeps it as it is, so each is read back before the next."""
        await run_checked(self.inputs, self.frame, "enterEditor", {"id": self.field["id"], "force": force})
        held = before = await self.read()
        deadline.current().next_step()
        wanted = text if clear else before + text
        for method in self._methods_for(text):
            if not clear and held != before:
                held = await self._remove_addition(before, held)
                if held != before:
                    break
            if method == "keys":
                await TextEntry(self.inputs, self.frame, self.field, force).fill(text, clear=clear)
            else:
                await self._write(text, method, clear=clear)
            await wait_after_input(self.inputs.page, self.frame)
            held = await self._read_back(wanted)
            if is_same_text(wanted, held):
                return held
            is_refused = bool(text.strip()) and held in ("", before)
            if is_refused or _is_cut_short(wanted, held, before):
                break
        raise InputError(self._mismatch(wanted, held, before))

    def _methods_for(self, text: str) -> list[str]:
        """The methods to enter a text, the best first. All but "keys" are those of `insertInEditor`."""
        if self.field["type"] == "editor" or not text:
            return ["paste"]
        if _PLAIN_WORDS.fullmatch(text):
            return ["keys", "paste", "edits"]  # Keys let a list of mentions open.
        return ["paste", "edits", "paste paragraphs"]

    async def _write(self, text: str, method: str, *, clear: bool) -> None:
        await self._run_with_focus("selectInEditor", {"all": clear})
        # Rich text is emptied first, or the new text would take on the old one's heading or list.
        if clear and (not text or self.field["type"] == "rich"):
            await self._delete_selection()
        if text:
            await self._run_with_focus("insertInEditor", {"text": text, "method": method})

    async def _remove_addition(self, before: str, held: str) -> str:
        """Take away what a failed method has added, and return what is left."""
        if not held.startswith(before):
            return held
        await self._run_with_focus("selectEndOfEditor", {"text": held.removeprefix(before)})
        await self._delete_selection()
        return await self._read_back(before)

    async def _delete_selection(self) -> None:
        await self.inputs.keyboard.press(named_key("Backspace"))
        await self.frame.run("nextFrame")

    async def _run_with_focus(self, script: str, request: Json) -> None:
        deadline.current().next_step()
        verdict = await self.frame.run(script, request | {"id": self.field["id"]})
        if not verdict["hasFocus"]:
            held = self._quoted(await self.read())
            raise InputError(f"the page took the focus from the editor, which holds {held}. See what the page shows.")

    async def _read_back(self, wanted: str) -> str:
        """An editor may take a few frames to carry out a paste."""
        for _ in range(_MOST_READINGS):
            held = await self.read()
            if is_same_text(wanted, held):
                break
        return held

    def _mismatch(self, wanted: str, held: str, before: str) -> str:
        if held == before:
            return f"the editor still holds {self._quoted(held)}. It may be read-only, or limit the text's length."
        if _is_cut_short(wanted, held, before):
            return f"the editor took {len(held)} of {len(wanted)} characters: {self._quoted(held)}. Shorten the text."
        line = _first_different_line(wanted, held)
        return f"the editor holds {self._quoted(held)}, which differs in line {line}. Check what the editor accepts."

    def _quoted(self, held: str) -> str:
        if is_confidential(self.field):
            return "a secret"
        return repr(held if len(held) <= _SHOWN_CHARACTERS else f"{held[:_SHOWN_CHARACTERS]}…")


def _first_different_line(wanted: str, held: str) -> int:
    pairs = itertools.zip_longest(wanted.split("\n"), held.split("\n"))
    return next(number for number, (one, other) in enumerate(pairs, 1) if one != other)


def _is_cut_short(wanted: str, held: str, before: str) -> bool:
    """Whether the editor took the start of the text and dropped words after it, as one with a length limit does."""
    return held not in ("", before) and wanted.startswith(held) and bool(wanted.removeprefix(held).strip())
