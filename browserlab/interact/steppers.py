"""Setting what holds a number and is no text field: a slider that the page draws, and a date or time in parts."""

import math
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

_MOST_PRESSES = 2000
# From this many arrow keys on, Page Up and Page Down are tried.
_FAR = 12
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d))?)?")


async def fill(hands: Hands, frame: Frame, field: Json, text: str, *, force: bool) -> str:
    """Set the control that `examineField` has described by its `steppers`, and return what it then holds."""
    steppers = await _steppers_of(hands, frame, field)
    if not force:
        await checked(hands, frame, "aimAt", {"id": field["id"], "enabled": True})
    await checked(hands, frame, "focusElement", steppers[0]["id"])
    try:
        if field["type"] == "slider":
            return await _slide(hands, frame, steppers[0], text, force=force)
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


async def _slide(hands: Hands, frame: Frame, slider: Json, text: str, *, force: bool) -> str:
    try:
        wanted = float(text)
    except ValueError:
        wanted = math.nan
    low, high = (
        -math.inf if slider["min"] is None else slider["min"],
        math.inf if slider["max"] is None else slider["max"],
    )
    if not (low <= wanted <= high and math.isfinite(wanted)):
        raise InvalidArgumentError(f"it takes a number from {low:g} to {high:g}.")
    if slider["now"] is None:
        raise InputError('it does not say what it holds. Drag it, or use tab.press("ArrowUp", target=...).')
    now, step, leap = slider["now"], math.inf, 0.0
    for _ in range(_MOST_PRESSES):
        distance = wanted - now
        if math.isclose(now, wanted, abs_tol=1e-9):
            break
        leaps = abs(distance) > max(_FAR * step, leap)
        key = named_key(("Page" if leaps else "Arrow") + ("Up" if distance > 0 else "Down"))
        deadline.current().next_step()
        await hands.keyboard.press(key)
        after = await checked(hands, frame, "stepperAfterKey", {"id": slider["id"], "before": now})
        moved, now = abs(after["now"] - now), after["now"]
        if not after["focused"] or not (leaps or abs(wanted - now) < abs(distance)):
            break
        step, leap = (step, moved or math.inf) if leaps else (moved, leap)
    if not (force or math.isclose(now, wanted, abs_tol=1e-9)):
        raise InputError(
            f"the arrow keys took it to {now:g}, and no nearer. Pass a number that is on one of its steps."
        )
    return f"{now:g}"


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
