"""Entering a date or time in a field: typed in the field's format or picked in its calendar, then read back."""

import contextlib
import datetime
import re
from collections.abc import Sequence

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.deadline import NotYet
from browserlab.errors import InputError, InvalidArgumentError
from browserlab.interact.actionability import run_checked
from browserlab.interact.dates import segmented_fields
from browserlab.interact.dates.calendar_popup import Calendar, Refused, Unreachable
from browserlab.interact.dates.field_value import FieldValue, held_by_field
from browserlab.interact.dates.formats import Format, Moment, Reading, formats_in, looks_written, moment_of, readings
from browserlab.interact.dates.names import Names
from browserlab.interact.elements import Node
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame

_NATIVE_FORMATS = {"date": "%Y-%m-%d", "month": "%Y-%m", "week": "%G-W%V", "datetime-local": "%Y-%m-%dT", "time": ""}
_TYPED = ("text", "tel", "search")
_GIVE_TEXT = 'Pass text that is written as the field wants it, such as "31/12/2031" or "12/31/2031"'
_GIVE_ISO = 'Write the date as "2031-12-31"'


async def fill(inputs: Input, node: Node, value: object, *, force: bool, will_submit: bool = False) -> str | None:
    """Set the date or time, and return what the field then shows. None if it is to be typed as plain text."""
    wanted = moment_of(value)
    if wanted is None and not looks_written(value):
        return None
    frame = node.frame
    field = await run_checked(inputs, frame, "beginDateEntry", node.id)
    if is_confidential(field):
        return None
    opens_calendar = False
    if field["parts"]:
        shown = await _fill_parts(inputs, frame, field, wanted or str(value), force=force)
    elif field["type"] in _NATIVE_FORMATS:
        shown = await _fill_native(inputs, frame, field, wanted, force=force) if wanted else None
    else:
        entry = _DateEntry(inputs, frame, field, force=force)
        shown = await entry.fill(wanted or str(value), is_text=isinstance(value, str))
        opens_calendar = entry.opens_calendar
    first_id = (field["parts"] or [field["id"]])[0]
    with contextlib.suppress(*PAGE_MOVED_ON):
        if shown is not None and will_submit:
            await Calendar(inputs, frame, Names(field["languages"])).refocus(first_id)
        elif shown is not None and not opens_calendar:  # The focus would open a calendar again, over the next field.
            await frame.run("returnToField", first_id)
    return shown


async def _fill_parts(inputs: Input, frame: Frame, field: Json, value: Moment | str, *, force: bool) -> str | None:
    if not await segmented_fields.has_date_parts(inputs, frame, field):
        return None
    if isinstance(value, str):
        return await segmented_fields.fill(inputs, frame, field, value, force=force)
    return await segmented_fields.fill_moment(inputs, frame, field, value, force=force)


async def _fill_native(inputs: Input, frame: Frame, field: Json, wanted: Moment, *, force: bool) -> str | None:
    kind = field["type"]
    if not (wanted.has_time if kind == "time" else wanted.has_date):
        return None
    text = wanted.date.strftime(_NATIVE_FORMATS[kind])
    if kind in ("time", "datetime-local"):
        text += _clock_text(wanted)
    await run_checked(inputs, frame, "enterField", {"id": field["id"], "clear": True, "force": force})
    await frame.run("disarmKeys")
    verdict = await run_checked(inputs, frame, "setFieldValue", {"id": field["id"], "value": text})
    try:
        await frame.run("leaveDateField")
        held = await held_by_field(inputs.page, frame)
    except PAGE_MOVED_ON:
        return text
    if held.shown != verdict.get("wanted"):
        raise InputError(f"the page changed it to {held.shown!r}. Check what the field allows.")
    return held.accepted()


def _clock_text(moment: Moment) -> str:
    text = f"{moment.hour or 0:02}:{moment.minute or 0:02}"
    return f"{text}:{moment.second:02}" if moment.second else text


class _DateEntry:
    """One attempt to fill a text field or a button that `beginDateEntry` has described."""

    def __init__(self, inputs: Input, frame: Frame, field: Json, *, force: bool) -> None:
        self._inputs, self._frame, self._field, self._force = inputs, frame, field, force
        self._names = Names(field["languages"])
        self._calendar = Calendar(inputs, frame, self._names)
        self._formats = self._formats_shown()
        """Those that the field may have. Several if the order of day and month is not shown."""
        self._held = FieldValue(field["shown"])
        self.opens_calendar = False
        self._is_inline = False
        self._last_entered: str | None = None

    async def fill(self, value: Moment | str, *, is_text: bool) -> str | None:
        if not (self._may_take_dates() and await self._begin(is_text=is_text)):
            return None
        try:
            if isinstance(value, str):
                return await self._enter_text(value)
            return await self._enter(value)
        except Unreachable as unreachable:
            await self._commit(confirm=False)
            raise self._error(f"{unreachable}. Take a snapshot, and work it with click") from None
        except NotYet as not_yet:  # The field may have changed, so the call is not repeated.
            self._held = await held_by_field(self._inputs.page, self._frame)
            raise self._error(str(not_yet.error).rstrip(".")) from None
        except PAGE_MOVED_ON:
            if self._last_entered is None:
                raise
            return self._last_entered  # The page loads anew whenever the date changes.

    @property
    def _takes_keys(self) -> bool:
        is_under_calendar = self.opens_calendar and self._field["isUnderPopup"]
        return self._field["type"] in _TYPED and not (self._field["isReadOnly"] or is_under_calendar)

    def _formats_shown(self) -> list[Format]:
        field, names = self._field, self._names
        by_value = [each.format for each in readings(field["shown"], names)]
        hints = [field["shown"], *field["patterns"], *field["descriptions"]]
        by_pattern = [formats_in(hint, names) for hint in hints]
        if by_value:  # A pattern that the present value contradicts is about something else.
            orders = {each.order for each in by_value}
            by_pattern = [[each for each in formats if each.order in orders] for formats in by_pattern]
        numeric = [found[0] for hint in field["descriptions"] for found in re.finditer(r"\d+([./-])\d+\1\d+", hint)]
        examples = [[each.format for each in readings(text, names)] for text in (field["placeholder"], *numeric)]
        candidates = [formats for formats in (*by_pattern, by_value, *examples) if formats]
        return min(candidates, key=len, default=[])

    def _may_take_dates(self) -> bool:
        """A button is pressed only if it looks like a picker's."""
        field = self._field
        if field["type"] != "trigger":
            return field["type"] in _TYPED
        is_date_shown = looks_written(field["shown"]) and not field["sendsForm"]
        return bool(field["opensPicker"] or is_date_shown or len(re.findall(r"\d+", field["shown"])) >= 28)

    async def _begin(self, *, is_text: bool) -> bool:
        """Click the field, and say whether it is one for dates. Some show their mask or calendar only then."""
        field = self._field
        self.opens_calendar = await self._calendar.read_view(timers=False) is not None
        self._is_inline = self.opens_calendar and field["type"] == "trigger" and len(field["shown"]) > 60
        if not self.opens_calendar:
            await self._click_field()
            self.opens_calendar = await self._calendar.read_view() is not None
        self._field = field = await self._frame.run("describeDateField")
        self._formats = self._formats_shown() or self._formats
        is_picker = self.opens_calendar or field["opener"]
        if not self._takes_keys:
            return bool(is_picker or self._calendar.has_popup)
        return bool(is_picker or self._formats or field["isNamedAsDate"] or not is_text)

    async def _click_field(self) -> None:
        """A text field under its own label or drawn placeholder is only focused."""
        try:
            await self._calendar.press(self._field["id"], force=self._force)
        except NotYet:
            if not self._takes_keys:
                raise
            await self._select_text()

    async def _select_text(self) -> None:
        request = {"id": self._field["id"], "clear": True, "force": self._force}
        await run_checked(self._inputs, self._frame, "enterField", request)
        await self._frame.run("disarmKeys")

    async def _open_calendar(self) -> bool:
        calendar = self._calendar
        if self.opens_calendar and not calendar.view:
            await self._click_field()
            await calendar.read_view()
        if not calendar.view and (opener := (await self._frame.run("describeDateField"))["opener"]):
            await calendar.press(opener)
            await calendar.read_view()
        return calendar.view is not None

    async def _enter(self, wanted: Moment) -> str:
        if not wanted.has_date:
            return await self._enter_time(wanted)
        texts = {each.write(self._with_present_time(wanted)) for each in self._formats if each.order}
        if self._takes_keys and len(texts) == 1:
            await self._type_and_check(texts.pop(), wanted)
        elif await self._open_calendar():
            await self._pick(wanted)
        elif not self._takes_keys:
            raise self._error("it is read-only, and no calendar opens. Use the control that the page offers for it")
        elif texts:
            await self._calendar.close()
            raise InvalidArgumentError(
                f"nothing on the page shows whether the day or the month is first. {_GIVE_TEXT}."
            )
        else:
            is_timed = wanted.hour or wanted.minute or wanted.second
            await self._type(f"{wanted.date} {_clock_text(wanted)}" if is_timed else str(wanted.date))
            if self._calendar.view:  # It has opened late, or only for the keys.
                self.opens_calendar = True
                await self._pick(wanted, is_typed=True)
            else:
                await self._commit()
        return self._result(wanted)

    async def _enter_text(self, text: str) -> str:
        """Text that the user has written in the field's own format."""
        meanings = {each.moment for each in self._readings(text) if not each.format.has_short_year}
        if not self._takes_keys:
            if len(meanings) != 1:
                await self._calendar.close()
                raise InvalidArgumentError(f"it takes no keys, and the text is not one clear date. {_GIVE_ISO}.")
            return await self._enter(meanings.pop())
        days = [each for each in meanings if each.has_date]
        if len(days) == 1:
            await self._type_and_check(text, days[0])
            return self._result(days[0])
        await self._type(text)
        await self._commit()
        if _numbers_and_words(self._held.shown) != _numbers_and_words(text) and not self._is_rewritten(text):
            raise self._error("the page did not keep that. Check the field's format, and which dates it allows")
        if days and await self._open_calendar():
            cells = filter(None, (self._calendar.cell_of(each.date) for each in days))
            is_offered = any(not cell.is_disabled for cell in cells)
            await self._commit(confirm=False)
            if not is_offered:
                raise self._error(f"its calendar has not taken that day. If the day is allowed, {_GIVE_ISO.lower()}")
        return self._held.accepted()

    def _is_rewritten(self, text: str) -> bool:
        """Whether the field shows the text's date in another style, with day and month in the same order."""
        return any(
            held.means(given.moment) and held.format.order == given.format.order
            for held in self._readings(self._held.shown)
            for given in self._readings(text)
        )

    async def _enter_time(self, wanted: Moment) -> str:
        if any(each.order for each in self._formats):
            raise InvalidArgumentError("it takes a date, and that is only a time. Pass a date, or a date with a time.")
        if not self._takes_keys:
            await self._calendar.set_time(wanted)
            await self._commit()
            return self._result(wanted)
        # Unlike a date, a time means the same in each of these.
        guesses = [each for hint in ("hh:mm", "hh:mm:ss", "hh:mm AM") for each in formats_in(hint, self._names)]
        for each in self._formats or (guesses[1:] if wanted.second else guesses):
            await self._type(each.write(wanted))
            await self._commit()
            if self._holds(wanted):
                break
        return self._result(wanted)

    def _with_present_time(self, wanted: Moment) -> Moment:
        """A date alone leaves the field's time as it is."""
        present = self._readings(self._held.shown)
        if wanted.has_time or not present:
            return wanted
        return present[0].moment._replace(year=wanted.year, month=wanted.month, day=wanted.day)

    async def _type_and_check(self, text: str, wanted: Moment) -> None:
        """Text can stay in a field whose picker has not taken it, so the calendar has to agree."""
        calendar = self._calendar
        await self._type(text)
        cell = calendar.cell_of(wanted.date)
        is_offered = cell is not None and not cell.is_disabled
        is_marked = is_offered and cell is not None and cell.is_selected
        await self._commit()
        if self._holds(wanted) and is_marked:
            return
        if is_offered and not self._holds(wanted) and not self._field["isInForm"]:  # Some take only Enter.
            await self._type(text)
            await self._inputs.keyboard.press(named_key("Enter"))
            await calendar.read_view()
            await self._commit()
        if await self._open_calendar():
            await self._pick(wanted, is_typed=True)
        else:
            await calendar.close()

    async def _type(self, text: str) -> None:
        keyboard = self._inputs.keyboard
        await self._select_text()
        self._last_entered = text
        before_caret = ""
        for at, character in enumerate(text):
            deadline.current().next_step()
            is_added_by_mask = at > 0 and not character.isalnum() and before_caret == text[: at + 1]
            if not is_added_by_mask:
                await keyboard.press(character_key(character))
                before_caret = await self._frame.run("textBeforeCaret")
            if before_caret is None:
                break
        shown = (await self._frame.run("describeDateField"))["shown"]
        if _numbers_and_words(shown) != _numbers_and_words(text):
            # Some fields rewrite a date that is half typed. They take it whole, as a paste.
            await self._select_text()
            await keyboard.insert(text)
        await self._calendar.read_view()

    async def _commit(self, *, confirm: bool = True) -> None:
        if not self._is_inline:
            if confirm:
                await self._calendar.confirm()
            await self._calendar.close()
        self._held = await held_by_field(self._inputs.page, self._frame)

    async def _pick(self, wanted: Moment, *, is_typed: bool = False) -> None:
        """With `is_typed`, the calendar is only a check, and one that cannot be worked is no objection."""
        before = self._held.shown
        can_type = self._takes_keys and not is_typed
        try:
            is_marked = await self._press_day(wanted, can_type=can_type)
            if not self._held.shown and await self._open_calendar():  # Pressing the chosen day has unchosen it.
                await self._press_day(wanted)
        except Unreachable as unreachable:
            is_refused = isinstance(unreachable, Refused)
            if can_type and not is_refused:
                await self._type_after_sample(wanted)
                return
            await self._commit(confirm=False)
            if is_typed and self._holds(wanted) and not is_refused:
                return
            raise self._error(f"{unreachable}. Choose a date that it allows") from None
        has_answered = is_marked or self._held.shown != before
        if has_answered and self._learn_format(wanted.date) and self._takes_keys and not self._holds(wanted):
            await self._type(self._formats[0].write(wanted))  # The time is still missing.
            await self._commit()

    def _learn_format(self, picked: datetime.date) -> bool:
        """Take the field's format from the way that it has written a day that was picked."""
        day = Moment(picked.year, picked.month, picked.day)
        written = [each.format for each in readings(self._held.shown, self._names) if each.means(day)]
        self._formats = written[:1] or self._formats
        return bool(written)

    async def _type_after_sample(self, wanted: Moment) -> None:
        """Pick a day that is at hand to see how it is written. Days from the 13th on cannot be taken for months."""
        await self._commit(confirm=False)
        await self._open_calendar()
        view = self._calendar.view
        cells = [cell for cell in view.cells if cell.place[2] > 12] if view and view.unit == "day" else []
        sample = next((cell for cell in cells if not (cell.item.is_disabled or cell.item.is_selected)), None)
        if sample:
            await self._calendar.pick(sample.item)
            await self._commit()
        if sample and self._learn_format(datetime.date(*sample.place)):
            await self._type_and_check(self._formats[0].write(self._with_present_time(wanted)), wanted)
        elif await self._open_calendar():
            await self._pick(wanted, is_typed=True)

    async def _press_day(self, wanted: Moment, *, can_type: bool = False) -> bool:
        """Whether the calendar had that day marked already."""
        calendar = self._calendar
        cell = await calendar.go_to(wanted.date, can_type=can_type)
        is_marked = cell is not None and cell.is_selected
        self._last_entered = str(wanted.date)
        if cell and not (is_marked and (self._is_inline or self._holds(wanted))):
            await calendar.pick(cell)
        await calendar.set_time(wanted)
        await self._commit()
        return is_marked

    def _readings(self, text: str) -> Sequence[Reading]:
        """Those in the field's order, if the text can be read in it."""
        found = readings(text, self._names)
        orders = {each.order for each in self._formats}
        return [each for each in found if each.format.order in orders] or found

    def _holds(self, wanted: Moment) -> bool:
        found = self._readings(self._held.shown)
        if not found:  # Digits without marks can be read only by their format.
            return {each.write(wanted) for each in self._formats} == {self._held.shown}
        is_day_expected = not self._formats or self._formats[0].has("day")
        if wanted.has_date and is_day_expected and any(each.moment.day is None for each in found):
            return False
        return all(each.means(wanted) for each in found)

    def _result(self, wanted: Moment) -> str:
        if self._is_inline:
            cell = self._calendar.cell_of(wanted.date)
            if not (cell and cell.is_selected):
                raise InputError("the day was pressed, but the calendar does not mark it as chosen. Take a snapshot.")
            return str(wanted.date)
        if self._holds(wanted):
            return self._held.accepted()
        if any(each.means(wanted) for each in self._readings(self._held.shown)):
            raise self._error(f"nothing shows whether the day or the month is first. {_GIVE_TEXT}")
        advice = "Check which dates and times it allows" if self._formats else _GIVE_TEXT
        raise self._error(f"the page did not take the value. {advice}")

    def _error(self, why: str) -> InputError:
        return InputError(why + "." if self._is_inline else f"it holds {self._held.shown!r}: {why}.")


def _numbers_and_words(text: str) -> list[int | str]:
    return [int(each) if each.isdecimal() else each for each in re.findall(r"\d+|[^\W\d_]+", text.casefold())]
