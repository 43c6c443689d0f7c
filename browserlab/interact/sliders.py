"""Moving a slider that the page draws."""

import math

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import checked
from browserlab.interact.hands import Hands
from browserlab.interact.keys import named_key
from browserlab.page.frames import Frame

_MOST_PRESSES = 2000
# From this many arrow keys on, Page Up and Page Down are tried.
_FAR = 12


async def fill(hands: Hands, frame: Frame, field: Json, text: str, *, force: bool) -> str:
    slider = await checked(hands, frame, "examineStepper", field["steppers"][0])
    if not force:
        await checked(hands, frame, "aimAt", {"id": field["id"], "enabled": True})
    await checked(hands, frame, "focusElement", slider["id"])
    try:
        return await _slide(hands, frame, slider, text, force=force)
    except NotYet as not_yet:  # Keys have been sent.
        raise not_yet.error from None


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
