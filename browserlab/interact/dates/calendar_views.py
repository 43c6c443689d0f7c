"""What an open calendar shows, worked out from the texts in it and their places."""

import calendar
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from browserlab.interact.dates.formats import readings
from browserlab.interact.dates.names import Names

_SAME_LINE = 8
_TALLEST_HEADER = 150
_FARTHEST_ARROW = 70
_FEWEST_YEARS = 4
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_NUMBERED_MONTH = re.compile(r"(?<!\d)(1[0-2]|0?[1-9])(?!\d)")


class Item(NamedTuple):
    """Something in a popup, as `readPopup` in act/calendars.js gives it."""

    id: int
    kind: Literal["text", "select", "input", "arrow"]
    text: str
    label: str
    x: float
    y: float
    is_disabled: bool
    is_selected: bool
    is_floating: bool
    options: Sequence[str]
    direction: int
    """For an arrow whose name says so: -1 for back, 1 for forward."""


class Cell(NamedTuple):
    place: tuple[int, ...]
    """The year; the year and month; or the year, month and day."""
    item: Item


@dataclass(frozen=True)
class View:
    unit: Literal["day", "month", "year"]
    cells: list[Cell]
    header: list[Item]
    """What is written above the first cells, the nearest line first."""
    arrows: list[Item]
    """From left to right."""

    @property
    def position(self) -> int:
        """The first month that it shows, counted from year 0."""
        year, month, *_ = (*self.cells[0].place, 1)
        return year * 12 + month - 1

    def cell_of(self, year: int, month: int, day: int) -> Item | None:
        """The cell of that day, or of its month or year."""
        return next((cell.item for cell in self.cells if cell.place == (year, month, day)[: len(cell.place)]), None)

    @property
    def year_title(self) -> Item | None:
        """A list or a field comes before the text that it may lie over."""
        titles = [item for item in self.header if _YEAR.search(item.text)]
        return min(titles, key=lambda item: item.kind == "text", default=None)


def view_of(items: list[Item], names: Names, year: int, *, expects_years: bool) -> View | None:
    """`year` is assumed for a list of months that names none. A list of years may lie beside the days, or over them."""
    texts = [item for item in items if item.kind == "text"]
    grids = [run for run in _runs(texts, _day_in, 28, first=1) if _is_in_weeks(run)]
    years = _runs(texts, _year_in, _FEWEST_YEARS) or _runs(texts[::-1], _year_in, _FEWEST_YEARS)
    if years and (expects_years or not grids):
        cells = [Cell((_year_in(item.text) or 0,), item) for item in years[0]]
        return View("year", cells, _header(items, years[0]), _arrows(items, years[0]))
    if grids:
        return _day_view(items, grids, names)
    if months := _runs(texts, lambda text: month_in(text, names), 12, first=1):
        header = _header(items, months[0])
        year = _year_of(header) or year
        cells = [Cell((year, number), item) for number, item in enumerate(months[0], 1)]
        return View("month", cells, header, _arrows(items, months[0]))
    return None


def month_in(text: str, names: Names) -> int | None:
    """The month in a title such as "März 2026" or "2026年3月"."""
    if numbered := re.search(r"(?<!\d)(\d\d?)\s?[月월]|tháng (\d\d?)", text, re.IGNORECASE):
        return int(numbered[1] or numbered[2])
    if chinese := re.search(r"(十?)([一二三四五六七八九]?)月", text):
        tens, units = 10 if chinese[1] else 0, " 一二三四五六七八九".index(chinese[2] or " ")
        return (tens + units) or None
    months = (names.month(word) for word in re.findall(r"[^\W\d_]+", text))
    return next((month.number for month in months if month), None)


def _year_in(text: str) -> int | None:
    found = re.fullmatch(r"([12]\d{3})\s?[年년]?", text)
    return int(found[1]) if found else None


def _day_in(text: str) -> int | None:
    found = re.fullmatch(r"(\d\d?)[.日일]?", text)
    return int(found[1]) if found else None


def _runs(
    items: list[Item], number_in: Callable[[str], int | None], shortest: int, first: int | None = None
) -> list[list[Item]]:
    """Items that count up by one. Another number, such as a week's or a price, may come between two of them."""
    numbered = [(number, item) for item in items if (number := number_in(item.text)) is not None]
    runs, start = [], 0
    while start < len(numbered):
        if first not in (None, numbered[start][0]):
            start += 1
            continue
        run = [start]
        while True:
            last = numbered[run[-1]][0]
            near = range(run[-1] + 1, min(run[-1] + (4 if first else 2), len(numbered)))
            following = [at for at in near if numbered[at][0] == last + 1]
            if not following:
                break
            run.append(following[-1])  # A week's number comes before a day with the same one.
        if run[1:] and numbered[run[1] - 1][0] == numbered[start][0]:
            run[0] = run[1] - 1
        if len(run) >= shortest:
            runs.append([numbered[at][1] for at in run])
        start = run[-1] + 1 if len(run) >= shortest else start + 1
    return runs


def _is_in_weeks(days: list[Item]) -> bool:
    """A column of minutes counts up too."""
    week, next_week = days[10:17], days[17:24]
    is_below = all(abs(day.x - later.x) < 10 and day.y < later.y for day, later in zip(week, next_week, strict=True))
    return is_below and len({round(day.x) for day in week}) == 7


def _day_view(items: list[Item], grids: list[list[Item]], names: Names) -> View | None:
    cells: list[Cell] = []
    for days in grids:
        month = _month_by_labels(days, names) or _month_by_title(_header(items, days), names)
        if month is None:
            return None
        length = calendar.monthrange(*month)[1]
        cells += [Cell((*month, number), item) for number, item in enumerate(days[:length], 1)]
    return View("day", cells, _header(items, grids[0]), _arrows(items, list(itertools.chain(*grids))))


def _month_by_labels(days: list[Item], names: Names) -> tuple[int, int] | None:
    """The year and month in the label of the 20th, a day that cannot be mistaken for a month."""
    for reading in readings(days[19].label, names):
        year, month, day, *_ = reading.moment
        if year and month and day == 20 and str(year) in days[19].label:
            return year, month
    return None


def _month_by_title(header: list[Item], names: Names) -> tuple[int, int] | None:
    year = _year_of(header)
    named = (month_in(item.text, names) for item in header)
    numbered = (int(found[1]) for item in header if (found := _NUMBERED_MONTH.search(item.text)))
    month = next(filter(None, itertools.chain(named, numbered)), None)
    return (year, month) if year and month and month <= 12 else None


def _year_of(header: list[Item]) -> int | None:
    return next((int(found[0]) for item in header if (found := _YEAR.search(item.text))), None)


def _above(items: list[Item], cells: list[Item], margin: float) -> list[Item]:
    top = min(cell.y for cell in cells)
    left, right = min(cell.x for cell in cells) - margin, max(cell.x for cell in cells) + margin
    return [item for item in items if top - _TALLEST_HEADER < item.y < top - _SAME_LINE and left < item.x < right]


def _header(items: list[Item], cells: list[Item]) -> list[Item]:
    """Without the line of weekdays, where "mar" is no month, and the days of the month before."""
    above = [item for item in _above(items, cells, 25) if item.kind != "arrow"]
    titles = [item for item in above if sum(1 for other in above if abs(other.y - item.y) < _SAME_LINE) < 7]
    return sorted(titles, key=lambda item: -item.y)


def _arrows(items: list[Item], cells: list[Item]) -> list[Item]:
    """Those whose names give a direction may be anywhere. Without any such, they are the icons above the cells."""
    icons = [item for item in items if item.kind == "arrow"]
    top, bottom = min(cell.y for cell in cells), max(cell.y for cell in cells)
    named = [item for item in icons if item.direction and top - _TALLEST_HEADER < item.y < bottom]
    return sorted(named or _above(icons, cells, _FARTHEST_ARROW), key=lambda item: item.x)
