"""Typing a date or time that the page shows in parts."""

import re

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import checked
from browserlab.interact.hands import Hands
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.readback import essence
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d))?)?")


async def fill(hands: Hands, frame: Frame, field: Json, text: str, *, force: bool) -> str:
    """Set the control that `examineField` has described by its `steppers`, and return what it then holds."""
    steppers = await _steppers_of(hands, frame, field)
    if not force:
        await checked(hands, frame, "aimAt", {"id": field["id"], "enabled": True})
    await checked(hands, frame, "focusElement", steppers[0]["id"])
    try:
        shown, agrees = await _type_parts(hands, frame, field, steppers, text)
    except NotYet as not_yet:  # Keys have been sent.
        raise not_yet.error from None
    shown = "•" * len(shown) if is_confidential(field) else shown
    if not (agrees or force):
        raise InputError(f"after typing, it holds {shown!r}. Check what the field accepts, or pass force=True.")
    return shown


async def _steppers_of(hands: Hands, frame: Frame, field: Json) -> list[Json]:
    """They are looked up anew each time, since pages replace a part that is edited."""
    ids = (await checked(hands, frame, "examineField", field["id"])).get("steppers", [])
    if len(ids) != len(field["steppers"]):
        raise NotYet(InputError("the page changed the field's parts. Take a new snapshot."))
    return [await checked(hands, frame, "examineStepper", each) for each in ids]


async def _type_parts(hands: Hands, frame: Frame, field: Json, parts: list[Json], text: str) -> tuple[str, bool]:
    """What the parts show afterwards, and whether that is what was typed."""
    plan = [(parts.index(part), piece) for part, piece in _plan(parts, text)]
    for at, piece in plan:
        part = (await _steppers_of(hands, frame, field))[at]
        await checked(hands, frame, "focusElement", part["id"])
        await frame.run("nextTask")
        keys = [*map(character_key, piece)] or [named_key("Backspace")] * len(part["shown"])
        for key in keys:
            deadline.current().next_step()
            await hands.keyboard.press(key)
            # A part that is complete passes the focus on.
            if not (await frame.run("stepperAfterKey", {"id": part["id"], "before": None})).get("focused"):
                break
    for _ in range(10):  # Frameworks may write the value a few frames later.
        held = await _steppers_of(hands, frame, field)
        shown = " ".join(each["shown"] for each in held)
        if all(_holds(held[at], piece) for at, piece in plan):
            return shown, True
        await frame.run("nextFrame")
    return shown, False


def _plan(parts: list[Json], text: str) -> list[tuple[Json, str]]:
    """What to type into which part. An ISO date goes by the parts' ranges, year first; other text by their order."""
    if not text:
        return [(part, "") for part in parts]
    ordered, pieces = parts, re.findall(r"\d+|[^\W\d_]+", text)
    if iso := _ISO_DATE.fullmatch(text):
        ranges = (range(1000, 10**6), range(12, 13), range(28, 32))
        dated = [next((part for part in parts if part["max"] in each), None) for each in ranges]
        ordered = [*filter(None, dated), *(part for part in parts if part not in dated)] if all(dated) else []
        pieces = [*filter(None, iso.groups())]
        if len(ordered) == len(dated):
            pieces = pieces[:3]
    if len(pieces) != len(ordered):
        names = ", ".join(part["name"] or part["shown"] for part in parts)
        raise InvalidArgumentError(f"it has the parts {names}. Write one value for each, in that order.")
    return list(zip(ordered, pieces, strict=True))


def _holds(part: Json, piece: str) -> bool:
    shown = essence(part["shown"])
    if not piece:
        return not shown.isdecimal()
    if not piece.isdecimal():
        return shown.startswith(essence(piece))
    return int(piece) == (int(shown) if shown.isdecimal() else part["now"])
