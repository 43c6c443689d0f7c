"""Working the popup of a date field as a person does: going to a month, pressing a day, confirming, closing."""

import contextlib
import datetime
import re

from browserlab import deadline
from browserlab.deadline import NotYet
from browserlab.errors import InputError
from browserlab.interact import pointing
from browserlab.interact.actionability import run_checked
from browserlab.interact.dates.calendar_views import Item, View, month_in, view_of
from browserlab.interact.dates.formats import Moment
from browserlab.interact.dates.names import Names
from browserlab.interact.input import Input
from browserlab.interact.keys import character_key, named_key
from browserlab.interact.locate import node_of
from browserlab.interact.targets import Point
from browserlab.page.frames import Frame

_MOST_PRESSES = 1500
# One try a frame: a popup that a script slides in takes up to half a second to stop.
_TRIES_OF_A_PRESS = 30
# Up to this many months away, the arrows are quicker than the list of years.
_NEAR = 12
_MOST_SINGLE_MONTHS = 60
_FEWEST_HOURS = 6
_CLOCK_NUMBER = re.compile(r"\d\d?(:\d\d( ?[ap]m)?)?", re.IGNORECASE)
_CONFIRMS = re.compile(
    r"ok|apply|confirm|done|select|set|choose|übernehmen|bestätigen|valider|appliquer|aceptar|aplicar|确 ?定|確定|확인",
    re.IGNORECASE,
)


class Unreachable(Exception):
    """The calendar does not offer the day. The message says why."""


class Refused(Unreachable):
    """The calendar shows that the day is not allowed."""


class Calendar:
    """The popup of the field that `beginDateEntry` has described."""

    def __init__(self, inputs: Input, frame: Frame, names: Names) -> None:
        self._inputs, self._frame, self._names = inputs, frame, names
        self._items: list[Item] = []
        self._year = datetime.date.today().year
        self._steps: dict[tuple[str, str], int] = {}
        """By how many months an arrow has been seen to move each kind of view."""
        self._tried: set[tuple[str, str]] = set()
        self.view: View | None = None

    @property
    def has_popup(self) -> bool:
        """Whether a calendar or a clock is open. A message or a question is neither."""
        numbers = [item for item in self._items if item.is_floating and _CLOCK_NUMBER.fullmatch(item.text)]
        return self.view is not None or len(numbers) >= _FEWEST_HOURS or len(self._clock_fields()) > 1

    async def read_view(self, *, timers: bool = True) -> View | None:
        deadline.current().next_step()
        self._items = [Item(**each) for each in await self._frame.run("readSettledPopup", {"timers": timers})]
        expects_years = ("day", "title") in self._tried and ("year", "cell") not in self._tried
        self.view = view_of(self._items, self._names, self._year, expects_years=expects_years)
        if self.view and self.view.unit != "day" and not (self._tried or self.view.cells[0].item.is_floating):
            self.view = None  # A table of results may list months or years.
        return self.view

    async def press(self, element_id: int, *, offset: Point | None = None, force: bool = False) -> None:
        """Raises NotYet if the element cannot be pressed."""
        deadline.current().next_step()
        if node := await node_of(self._inputs.refs, self._frame, element_id):
            # Pickers open and redraw between press and release. What the press did is seen when the view is next read.
            with contextlib.suppress(InputError):
                await pointing.click(self._inputs, node, offset=offset, force=force)

    async def pick(self, item: Item) -> None:
        """Press an item, and read the view again. Timers are waited for only if the view has not changed."""
        before = self.view
        for _ in range(_TRIES_OF_A_PRESS):
            try:
                await self.press(item.id)
                break
            except NotYet:
                await self._frame.run("nextFrame")
        else:
            raise Unreachable("something in its calendar cannot be pressed")
        after = await self.read_view(timers=False)
        if not (before and after) or (before.unit, before.position) == (after.unit, after.position):
            await self.read_view()

    def cell_of(self, date: datetime.date) -> Item | None:
        """The day, if it is on show."""
        if self.view and self.view.unit == "day":
            return self.view.cell_of(date.year, date.month, date.day)
        return None

    async def go_to(self, date: datetime.date, *, can_type: bool = False) -> Item | None:
        """The cell of the day. None if the calendar offers whole months, and the month has been chosen.

        With `can_type`, it gives up on a day that typing would reach much sooner.
        """
        self._year = date.year
        self._tried.clear()
        for _ in range(_MOST_PRESSES):
            view = self.view
            if view is None:
                raise Unreachable("its calendar closed, or does not say which month it shows")
            cell = view.cell_of(date.year, date.month, date.day)
            if cell is None:
                await self._move(view, date, can_type=can_type)
            elif cell.is_disabled:
                raise Refused(f"its calendar has disabled that {view.unit}")
            elif view.unit == "day":
                return cell
            elif not self._is_first_try(view, "cell"):
                break
            else:
                await self.pick(cell)
                if view.unit == "month" and not (self.view and self.view.unit == "day"):
                    return None
        raise Unreachable("its calendar does not go to that month")

    def _is_first_try(self, view: View, way: str) -> bool:
        is_first = (view.unit, way) not in self._tried
        self._tried.add((view.unit, way))
        return is_first

    async def _move(self, view: View, date: datetime.date, *, can_type: bool) -> None:
        distance = date.year * 12 + date.month - 1 - view.position
        if await self._set_title(view, date):
            return
        has_year_arrows = len(view.arrows) >= 4
        near = _NEAR if view.unit == "day" else 3 * _NEAR
        is_far = abs(distance) > near and not has_year_arrows
        title = view.year_title
        if is_far and view.unit != "year" and title and title.kind == "text" and self._is_first_try(view, "title"):
            await self.pick(title)
            return
        key, arrow = self._best_arrow(view, distance)
        if can_type and abs(distance) > _MOST_SINGLE_MONTHS and self._steps.get(("day", key)) in (-1, 1):
            raise Unreachable("its calendar goes there only month by month")
        await self.pick(arrow)
        if self.view and self.view.unit == view.unit:
            self._steps[view.unit, key] = self.view.position - view.position
        else:
            self._steps[view.unit, key] = 0

    async def _set_title(self, view: View, date: datetime.date) -> bool:
        """Use a list or a field in the title for the year, or else the month. False if there is none left to use."""
        year = view.year_title
        if year and year.kind != "text" and str(date.year) not in year.text:
            if year.kind == "input" and self._is_first_try(view, "year field"):
                with contextlib.suppress(NotYet):  # A dialog around the field may keep the focus to itself.
                    await self._type_into(year, str(date.year))
                return True
            # A list may offer only the years around the present one, and more once its last is chosen.
            offered = {
                int(found[0]): at for at, each in enumerate(year.options) if (found := re.search(r"\d{4}", each))
            }
            nearest = min(offered, key=lambda each: abs(each - date.year), default=None)
            if nearest and str(nearest) not in year.text and self._is_first_try(view, f"year {nearest}"):
                await self._choose(year, offered[nearest])
                return True
        for item in view.header:
            months = [month_in(option, self._names) for option in item.options]
            if date.month in months and self._is_first_try(view, "month list"):
                await self._choose(item, months.index(date.month))
                return True
        return False

    async def _choose(self, item: Item, index: int) -> None:
        await run_checked(self._inputs, self._frame, "chooseInDateList", {"id": item.id, "index": index})
        await self.read_view()

    async def _type_into(self, item: Item, text: str) -> None:
        await run_checked(self._inputs, self._frame, "enterDatePart", item.id)
        for character in text:
            await self._inputs.keyboard.press(character_key(character))
        await self._frame.run("leaveDateField")
        await self.read_view()

    def _best_arrow(self, view: View, distance: int) -> tuple[str, Item]:
        """What an arrow does is learnt by pressing it. The outermost one on the proper side is tried first."""
        direction = 1 if distance > 0 else -1
        useful, untried = [], []
        arrows = list(_keyed(view.arrows).items())
        for key, arrow in reversed(arrows) if direction == 1 else arrows:
            step = self._steps.get((view.unit, key))
            if arrow.is_disabled:
                continue
            if step is None and arrow.direction != -direction:
                untried.append((key, arrow))
            elif step and abs(distance - step) < abs(distance) + (abs(step) if view.unit != "day" else 0):
                useful.append((abs(distance - step), key, arrow))
        if untried and (not useful or (abs(distance) > _NEAR and untried[0][1].direction)):
            return untried[0]
        if not useful:
            error = Refused if view.arrows else Unreachable
            raise error(f"its calendar goes no further {'forward' if distance > 0 else 'back'}")
        _, key, arrow = min(useful)
        return key, arrow

    def _clock_fields(self) -> list[Item]:
        fields = [item for item in self._items if item.kind == "input" and item.is_floating]
        return [item for item in fields if re.fullmatch(r"\d{0,2}", item.text)]

    async def set_time(self, moment: Moment) -> None:
        """Fill in the popup's fields for the hour, minute and second, if it has them."""
        if len(self._clock_fields()) < 2 or moment.hour is None:
            return
        hour = moment.hour
        if self._periods():
            hour = hour % 12 or 12
        for at, number in enumerate((hour, moment.minute, moment.second)):
            if fields := self._clock_fields()[at:]:
                await self._type_into(fields[0], f"{number or 0:02}")
        # One word is a switch that shows the present half of the day; two are a choice.
        wanted, periods = "PM" if moment.hour >= 12 else "AM", self._periods()
        for period in periods:
            is_wanted = period.text.upper() == wanted
            needs_press = is_wanted if len(periods) > 1 else not is_wanted
            if needs_press:
                await self.pick(period)

    def _periods(self) -> list[Item]:
        return [item for item in self._items if item.text.upper() in ("AM", "PM")]

    async def confirm(self) -> None:
        """Press the popup's OK, if it has one."""
        buttons = [item for item in self._items if item.is_floating and _CONFIRMS.fullmatch(item.text)]
        if buttons and self.has_popup and not buttons[-1].is_disabled:
            await self.pick(buttons[-1])

    async def refocus(self, element_id: int) -> None:
        """Put the focus back for Enter, which an open calendar would take for itself."""
        if (await self._frame.run("focusElement", element_id)).get("problem") not in (None, "gone"):
            raise InputError("it has the date, but does not take the focus again, so Enter was not pressed.")
        if await self.read_view():
            await self._inputs.keyboard.press(named_key("Escape"))
            await self.read_view()

    async def close(self) -> None:
        """Leave the field. Escape comes last, since it may also undo the entry or close a dialog around the field."""
        self._tried.clear()
        await self._frame.run("leaveDateField")
        await self.read_view()
        if self.has_popup and (spot := await self._frame.run("blankSpotNearDateField")):
            with contextlib.suppress(NotYet):
                await self.press(spot["id"], offset=tuple(spot["offset"]))
            await self.read_view()
        if self.has_popup:
            await self._inputs.keyboard.press(named_key("Escape"))
            await self.read_view()


def _keyed(arrows: list[Item]) -> dict[str, Item]:
    """Names by which arrows are known again after the page has drawn them anew."""
    keyed = {}
    for direction in (-1, 0, 1):
        for at, arrow in enumerate(each for each in arrows if each.direction == direction):
            keyed[f"{direction} {at}"] = arrow
    return dict(sorted(keyed.items(), key=lambda pair: pair[1].x))
