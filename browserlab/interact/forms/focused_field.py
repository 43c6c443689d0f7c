"""Typing wherever the focus is."""

import contextlib

from browserlab import context, deadline
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, InputError
from browserlab.interact.after_input import wait_after_input
from browserlab.interact.forms import text_comparison
from browserlab.interact.forms.text_fields import has_key
from browserlab.interact.frame_owners import focused
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

_NAMED_KEYS = {"\n": "Enter", "\t": "Tab"}
_MOVED_ON = "the page moved on before the end of the text, so the rest was not sent."


async def type_at_focus(inputs: Input, text: str) -> str | None:
    """Press a key for each character. If they all went to one visible field, check it and return what it holds."""
    frame, active = await focused(inputs.page)
    before = await frame.run("textAtFocus")
    permitted = frame, active and active["id"]
    for count, character in enumerate(text, 1):
        deadline.current().next_step()
        if count > 1 and context.current().permit_input:
            permitted = await _permit_moved_focus(inputs, permitted, count - 1)
        try:
            if character in _NAMED_KEYS:
                await inputs.keyboard.press(named_key(_NAMED_KEYS[character]))
            elif has_key(character):
                await inputs.keyboard.press(character_key(character))
            else:
                await inputs.keyboard.insert(character)
            await frame.run("nextTask")
        except PAGE_MOVED_ON:
            if count < len(text):
                raise InputError(_MOVED_ON) from None
    with contextlib.suppress(*PAGE_MOVED_ON):
        await wait_after_input(inputs.page, frame)
        now = await frame.run("textAtFocus")
        if not (active and before and now and now["id"] == before["id"]) or is_confidential(active):
            return None
        last_part = text.rpartition("\t")[2] if now["hasLines"] else text.replace("\t", "\n").rpartition("\n")[2]
        has_changed = now["value"] != before["value"] or before["hasSelection"] or not last_part
        if not (has_changed and text_comparison.agrees(last_part, now["value"])):
            raise InputError(f"after typing, it holds {now['value'][:200]!r}. Check what the field accepts.")
        return str(now["value"])
    return None


async def _permit_moved_focus(inputs: Input, permitted: tuple[Frame, object], sent: int) -> tuple[Frame, object]:
    """A page may move the focus on, as from a code's last box to its button, which a space would press."""
    try:
        frame, active = await focused(inputs.page)
        focus = frame, active and active["id"]
        if focus != permitted:
            await context.permit_input(None)
    except (NotYet, *PAGE_MOVED_ON):
        raise InputError(_MOVED_ON) from None
    except DeniedError as error:
        error.args = (f"the focus moved on after {sent} characters, and there {error.args[0]}",)
        error.came_after_input = True
        raise
    return focus
