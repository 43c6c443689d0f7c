"""Typing a date or time that the page shows in parts."""

import re

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import run_checked
from browserlab.interact.dates.calendar_popup import Calendar
from browserlab.interact.dates.calendar_views import month_in
from browserlab.interact.dates.field_value import held_by_field
from browserlab.interact.dates.formats import Moment
from browserlab.interact.dates.names import Names
from browserlab.interact.forms.text_comparison import essence
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

# In the order in which they are typed: the month decides how many days there are.
_PART_WORDS = {
    "year": r"year|yy+|jahr|jjjj|année|año|anno?|aaaa|jaar|年",
    "month": r"month|mm|monat|mois|m[eê]s|mese|maand|月",
    "day": r"day|dd|tag|tt|jour|jj|d[ií]a|giorno|dag|日",
    "hour": r"hours?|hh|stunden?|heures?|horas?",
    "minute": r"min|minutes?|minuten|minutos?",
    "second": r"seconds?|ss|sekunden?|secondes?|segundos?",
    "period": r"am|pm|meridiem|period",
}


async def fill(inputs: Input, frame: Frame, field: Json, text: str, *, force: bool) -> str:
    """Type one piece of the text into each part, in their order, and return what they hold."""
    parts = await _parts_of(inputs, frame, field)
    pieces = re.findall(r"\d+|[^\W\d_]+", text) if text else [""] * len(parts)
    if len(pieces) != len(parts):
        names = ", ".join(part["name"] or part["shown"] for part in parts)
        raise InvalidArgumentError(f"it has the parts {names}. Write one value for each, in that order.")
    await run_checked(inputs, frame, "beginDateEntry", field["id"])
    return await _fill_parts(inputs, frame, field, dict(enumerate(pieces)), force=force)


async def has_date_parts(inputs: Input, frame: Frame, field: Json) -> bool:
    """Whether the `parts` that `beginDateEntry` has found are those of a date or time."""
    kinds = _kinds_of(await _parts_of(inputs, frame, field)).keys()
    return kinds >= {"year", "month"} or kinds >= {"month", "day"} or kinds >= {"hour", "minute"}


async def fill_moment(inputs: Input, frame: Frame, field: Json, moment: Moment, *, force: bool) -> str:
    """Give each part what belongs in it, and return what they hold."""
    kinds = _kinds_of(await _parts_of(inputs, frame, field))
    if moment.has_date != ("month" in kinds) and not (moment.has_time and "hour" in kinds):
        raise InvalidArgumentError(f"it takes a {'date' if 'month' in kinds else 'time'}, and that is none. Pass one.")
    values = {kind: number for kind, number in moment._asdict().items() if number is not None}
    if moment.hour is not None and "period" in kinds:
        values["hour"] = moment.hour % 12 or 12
    pieces = {kind: f"{number:02}" for kind, number in values.items()}
    if moment.hour is not None:
        pieces["period"] = "PM" if moment.hour >= 12 else "AM"
    plan = {kinds[kind]: pieces[kind] for kind in _PART_WORDS if kind in kinds and kind in pieces}
    return await _fill_parts(inputs, frame, field, plan, force=force)


def _kinds_of(parts: list[Json]) -> dict[str, int]:
    """Where each kind of part is, by its name or else by its range."""
    kinds: dict[str, int] = {}
    for at, part in enumerate(parts):
        named = (kind for kind, words in _PART_WORDS.items() if re.search(rf"\b({words})\b", part["words"], re.I))
        following = parts[at + 1]["max"] if at + 1 < len(parts) else None
        by_place = ["minute"] if kinds.get("hour") == at - 1 else []
        is_period = {"am", "pm"} & {each.casefold() for each in part["options"] or [part["shown"]]}
        candidates = ["period"] if is_period else [*by_place, *_kinds_by_range(part, following), *named]
        for kind in candidates:
            if kind not in kinds:
                kinds[kind] = at
                break
    return kinds


def _kinds_by_range(part: Json, following_max: float | None) -> tuple[str, ...]:
    highest = part["max"] or 0
    if highest == 59:
        return ("minute", "second")
    if highest in (11, 12, 23, 24) and following_max == 59:
        return ("hour",)
    if highest == 1 or (highest == 12 and part["min"] == 0):
        return ("period",)
    if highest == 12:
        return ("month",)
    if 28 <= highest <= 31:
        return ("day",)
    return ("year",) if highest >= 1000 else ()


async def _parts_of(inputs: Input, frame: Frame, field: Json) -> list[Json]:
    """They are looked up anew each time, since pages replace a part that is edited."""
    if "parts" in field:
        ids, first = await frame.run("idsOfDateParts", field["id"]), field["parts"]
    else:
        ids, first = (
            (await run_checked(inputs, frame, "examineField", field["id"])).get("steppers", []),
            field["steppers"],
        )
    if len(ids) != len(first):
        raise NotYet(InputError("the page changed the field's parts. Take a new snapshot."))
    return [await run_checked(inputs, frame, "examineDatePart", each) for each in ids]


async def _fill_parts(inputs: Input, frame: Frame, field: Json, plan: dict[int, str], *, force: bool) -> str:
    """`plan` has the text for the part at each place."""
    parts = await _parts_of(inputs, frame, field)
    if not force:
        await run_checked(inputs, frame, "aimAt", {"id": parts[0]["id"], "enabled": True})
    await run_checked(inputs, frame, "focusElement", parts[0]["id"])
    names = Names(field.get("languages", []))
    try:
        for at, piece in plan.items():
            await _type_part(inputs, frame, (await _parts_of(inputs, frame, field))[at], piece, names)
        await Calendar(inputs, frame, names).close()
        held = await held_by_field(inputs.page, frame)
        parts = await _parts_of(inputs, frame, field)
    except NotYet as not_yet:  # Keys have been sent.
        raise not_yet.error from None
    shown = " ".join(part["shown"] for part in parts)
    shown = "•" * len(shown) if is_confidential(field) else shown
    if not all(_holds(parts[at], piece, names) for at, piece in plan.items()):
        raise InputError(f"after typing, it holds {shown!r}. Check what the field accepts.")
    if not any(plan.values()):
        return shown
    if len(plan) > 1 and not all(re.search(r"\d", part["shown"]) for part in parts if part["max"] == 59):
        raise InputError(f"it holds {shown!r}, and needs a time too. Pass a date with a time.")
    return held._replace(shown=shown).accepted() if len(plan) > 1 else shown


async def _type_part(inputs: Input, frame: Frame, part: Json, piece: str, names: Names) -> None:
    if part["options"] is not None:
        for index, option in enumerate(part["options"]):
            if _holds(part | {"shown": option}, piece, names):
                await run_checked(inputs, frame, "chooseInDateList", {"id": part["id"], "index": index})
                break
        return
    await run_checked(inputs, frame, "enterDatePart", part["id"])
    for key in [*map(character_key, piece)] or [named_key("Backspace")] * len(part["shown"]):
        deadline.current().next_step()
        await inputs.keyboard.press(key)
        # A part that is complete passes the focus on.
        if not (await frame.run("stepperAfterKey", {"id": part["id"], "before": None})).get("focused"):
            break


def _holds(part: Json, piece: str, names: Names) -> bool:
    shown = essence(part["shown"])
    if not piece:
        return not shown.isdecimal()
    if not piece.isdecimal():
        return shown.startswith(essence(piece))
    if shown.isdecimal():
        return int(piece) == int(shown)
    return int(piece) == (month_in(part["shown"], names) or part["now"])
