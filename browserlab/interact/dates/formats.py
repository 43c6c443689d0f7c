"""How a field writes dates and times: learning that from a pattern or an example, and writing in it."""

import datetime
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from browserlab.interact.dates.names import Names

_ISO = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)?(?:(?:^|[T ])(?P<time>\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
_PERIOD = r"[ap]\.? ?m\b\.?|午前|午後|上午|下午|오전|오후"
_CLOCK = rf"(?:({_PERIOD})(\s?))?(?<!\d)(\d\d?):(\d\d)(?::(\d\d))?(?:(\s?)({_PERIOD}))?"
_WRITTEN_DATE = (
    r"\d{1,4}(?P<mark>[./-]) ?\d\d?(?P=mark) ?\d{1,4}"
    r"|\d\d?[. -]+[^\W\d]{3,10}[., -]+\d{4}"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_WRITTEN = re.compile(rf"(?:{_WRITTEN_DATE})?(?:(?:^|,? ){_CLOCK})?", re.IGNORECASE)
_CLOCK_PATTERN = re.compile(
    r"(?<![^\W\dT])(hh?|--|__)(:|(?<=h)\.)(?:mm|ii?|--|__)(:(?:ss|--|__))?(?:(\s?)(am/pm|\(a\|p\)m|[ap]m|aa?|tt|--|__)(?!\w))?",
    re.IGNORECASE,
)
_PATTERN_WORDS = {"day": "dd", "month": "mm", "year": "yyyy"}
_BLANK_MASK = re.compile(r"(?<![\w#])([_#90])\1(?:\1\1)?([./-])\1\1\2\1\1(?:\1\1)?(?![\w#])")
_CALENDAR_PARTS = ("year", "month", "day")


class Moment(NamedTuple):
    """A date, a time or both. What is not given or shown is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int | None = None
    second: int | None = None

    @property
    def has_date(self) -> bool:
        return self.month is not None

    @property
    def has_time(self) -> bool:
        return self.hour is not None

    @property
    def date(self) -> datetime.date:
        return datetime.date(self.year or 2000, self.month or 1, self.day or 1)


class Piece(NamedTuple):
    """A part of a format: a field of Moment, "period", "weekday", "ordinal", or "text" for what is always the same."""

    kind: str
    width: int = 2
    words: Sequence[str] = ()
    """The names of the months, weekdays or halves of the day; or the one text."""


class Format(NamedTuple):
    pieces: tuple[Piece, ...]

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(piece.kind for piece in self.pieces if piece.kind in _CALENDAR_PARTS)

    @property
    def has_short_year(self) -> bool:
        return Piece("year", 2) in self.pieces

    def has(self, kind: str) -> bool:
        return any(piece.kind == kind for piece in self.pieces)

    def write(self, moment: Moment) -> str:
        return "".join(self._written(piece, moment) for piece in self.pieces)

    def _written(self, piece: Piece, moment: Moment) -> str:
        date, hour = moment.date, moment.hour or 0
        match piece.kind:
            case "text":
                return piece.words[0]
            case "weekday":
                return piece.words[date.weekday()]
            case "ordinal":
                return {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}.get(date.day, "th")
            case "period":
                return piece.words[hour // 12]
            case "month" if piece.words:
                return piece.words[date.month - 1]
            case "year" if piece.width == 2:
                return f"{date.year % 100:02}"
            case "hour" if self.has("period"):
                return f"{hour % 12 or 12:0{piece.width}}"
        return f"{getattr(moment, piece.kind) or 0:0{piece.width}}"


class Reading(NamedTuple):
    """One way to understand a text."""

    moment: Moment
    format: Format

    def means(self, wanted: Moment) -> bool:
        """A field that shows only the date, or only the time, is compared in that."""
        shown = self.moment
        if not ((shown.has_date and wanted.has_date) or (shown.has_time and wanted.has_time)):
            return False
        if wanted.year is not None and self.format.has_short_year:
            wanted = wanted._replace(year=2000 + wanted.year % 100)
        return all(one == other for one, other in zip(shown, wanted, strict=True) if None not in (one, other))


def moment_of(value: object) -> Moment | None:
    """A Python date or time, or ISO text. A time zone is ignored: the field gets the clock time as given."""
    if isinstance(value, str):
        value = _from_iso(value)
    if value != value:  # pandas' NaT
        return None
    if isinstance(value, datetime.datetime):
        return Moment(value.year, value.month, value.day, value.hour, value.minute, value.second)
    if isinstance(value, datetime.date):
        return Moment(value.year, value.month, value.day)
    if isinstance(value, datetime.time):
        return Moment(hour=value.hour, minute=value.minute, second=value.second)
    return None


def _from_iso(text: str) -> datetime.date | datetime.time | None:
    found = _ISO.fullmatch(text)
    if not (text and found):
        return None
    try:
        if not found["date"]:
            return datetime.time.fromisoformat(found["time"])
        if not found["time"]:
            return datetime.date.fromisoformat(found["date"])
        return datetime.datetime.fromisoformat(f"{found['date']}T{found['time']}")
    except ValueError:
        return None


def looks_written(value: object) -> bool:
    """Whether it is text with the shape of a date or time, such as "04/03/2026" or "5:30 PM"."""
    return isinstance(value, str) and bool(value and _WRITTEN.fullmatch(value))


def readings(text: str, names: Names) -> list[Reading]:
    """Every date and time that a text can mean. "04/03/2026" has two readings, and words around it are ignored."""
    clock = re.search(_CLOCK, text, re.IGNORECASE)
    if not clock:
        return list(_date_readings(text, names))
    time = _clock_reading(clock)
    before, after = text[: clock.start()], text[clock.end() :]
    if not re.search(r"\d", before + after):
        return [time]
    found = []
    for date in _date_readings(before if re.search(r"\d", before) else after, names):
        moment = date.moment._replace(hour=time.moment.hour, minute=time.moment.minute, second=time.moment.second)
        found.append(Reading(moment, _joined(date.format, time.format, before, after)))
    return found


def _joined(date: Format, time: Format, before: str, after: str) -> Format:
    """`before` and `after` are the text on each side of the time."""
    if len(before.strip()) > len(after.strip()):
        gap = re.search(r"(?:[\s,@-]|\bat\b|T$)*$", before)
        return Format((*date.pieces, _text(gap[0] if gap else " "), *time.pieces))
    return Format((*time.pieces, _text(" "), *date.pieces))


def _text(text: str) -> Piece:
    return Piece("text", words=(text,))


def _clock_reading(clock: re.Match[str]) -> Reading:
    leading, leading_gap, hour, minute, second, gap, trailing = clock.groups()
    period = leading or trailing
    hours = int(hour)
    pieces = [Piece("hour", len(hour)), _text(":"), Piece("minute")]
    if second:
        pieces += [_text(":"), Piece("second")]
    if period:
        halves = _halves_of_day(period)
        hours = hours % 12 + 12 * halves.index(period)
        piece = Piece("period", words=halves)
        pieces = [piece, _text(leading_gap), *pieces] if leading else [*pieces, _text(gap), piece]
    moment = Moment(hour=hours, minute=int(minute), second=int(second) if second else None)
    return Reading(moment, Format(tuple(pieces)))


def _halves_of_day(period: str) -> tuple[str, str]:
    for halves in (("午前", "午後"), ("上午", "下午"), ("오전", "오후")):
        if period in halves:
            return halves
    morning, afternoon = "AP" if period[0].isupper() else "ap"
    return morning + period[1:], afternoon + period[1:]


def _date_readings(text: str, names: Names) -> Iterator[Reading]:
    tokens = re.findall(r"\d+|[^\W\d_]+|.", re.sub("[\u200e\u200f]", "", text))
    numbers = [at for at, token in enumerate(tokens) if token.isdecimal()]
    if not 1 <= len(numbers) <= 3:
        return
    if len(numbers) < 3:
        # "mar." is a weekday in French and a month in English. A weekday comes first.
        for at in reversed(range(len(tokens))):
            if month := names.month(tokens[at]):
                yield from _named_readings(tokens, numbers, at, month.number, month.names, names)
                return
    for order in _possible_orders(tokens, numbers):
        yield from _reading_as(tokens, dict(zip(numbers, order, strict=True)), names)


def _possible_orders(tokens: list[str], numbers: list[int]) -> list[tuple[str, ...]]:
    widths = [len(tokens[at]) for at in numbers]
    if len(numbers) < 3:
        if len(widths) != 2 or max(widths) != 4:
            return []
        return [("year", "month") if widths[0] == 4 else ("month", "year")]
    mark = tokens[numbers[0] + 1]
    if widths[0] == 4 or mark in "年년":
        return [("year", "month", "day")]
    if mark == "." and widths[2] == 4:  # No country writes the month first with dots.
        return [("day", "month", "year")]
    orders: list[tuple[str, ...]] = [("day", "month", "year"), ("month", "day", "year")]
    return orders if widths[2] == 4 else [*orders, ("year", "month", "day")]


def _named_readings(
    tokens: list[str], numbers: list[int], month_at: int, month: int, months: Sequence[str], names: Names
) -> Iterator[Reading]:
    is_year_first = len(tokens[numbers[0]]) == 4
    kinds = dict(zip(numbers, ("year", "day") if is_year_first else ("day", "year"), strict=False))
    numbered = [*tokens[:month_at], str(month), *tokens[month_at + 1 :]]
    yield from _reading_as(numbered, kinds | {month_at: "month"}, names, months)


def _reading_as(
    tokens: list[str], kinds: dict[int, str], names: Names, months: Sequence[str] = ()
) -> Iterator[Reading]:
    """The reading in which the tokens at some places are the year, month and day, if there is such a date."""
    written = {kind: tokens[at] for at, kind in kinds.items()}
    values = {kind: int(token) for kind, token in written.items()}
    if len(written.get("year", "")) == 2:
        values["year"] += 2000
    try:
        datetime.date(values.get("year", 2000), values["month"], values.get("day", 1))
    except (ValueError, OverflowError):
        return
    if len(written.get("year", "00")) not in (2, 4):
        return
    is_padded = not months and all(len(token) > 1 for token in written.values())
    pieces: dict[int, Piece] = {}
    for at, token in enumerate(tokens):
        if kinds.get(at) == "year":
            pieces[at] = Piece("year", len(token))
        elif at in kinds:
            width = 2 if is_padded or token.startswith("0") else 1
            pieces[at] = Piece(kinds[at], width, months if kinds[at] == "month" else ())
        elif kinds.get(at - 1) == "day" and token in ("st", "nd", "rd", "th"):
            pieces[at] = Piece("ordinal")
        elif kinds.get(at - 1) == "day" and token in "日일":
            pieces[at] = _text(token)
        elif weekdays := names.weekdays_like(token):
            pieces[at] = Piece("weekday", words=weekdays)
    span = range(min(pieces), max(pieces) + 1)
    yield Reading(Moment(**values), Format(tuple(pieces.get(at) or _text(tokens[at]) for at in span)))


def formats_in(hint: str, names: Names) -> list[Format]:
    """The formats that a pattern such as "TT.MM.JJJJ hh:mm" stands for. The mask "__/__/____" stands for two."""
    clock = _CLOCK_PATTERN.search(hint)
    if not clock:
        return _date_formats_in(hint, names)
    hour, mark, seconds, gap, period = clock.groups()
    pieces = [Piece("hour", len(hour)), _text(mark), Piece("minute")]
    if seconds:
        pieces += [_text(":"), Piece("second")]
    if period:
        pieces += [_text(gap), Piece("period", words=("am", "pm") if period == "a" else ("AM", "PM"))]
    time = Format(tuple(pieces))
    before, after = hint[: clock.start()], hint[clock.end() :]
    return [_joined(date, time, before, after) for date in _date_formats_in(before + after, names)] or [time]


def _date_formats_in(hint: str, names: Names) -> list[Format]:
    if mask := _BLANK_MASK.search(hint):
        return [each.format for each in _date_readings(re.sub(r"[_#90]", "1", mask[0]), names)]
    hint = re.sub(
        r"(?<=[./-])(?:day|month|year)|(?:day|month|year)(?=[./-]\w)",
        lambda word: _PATTERN_WORDS[word[0]],
        hint.lower(),
    )
    for found in _letter_pattern().finditer(hint):
        runs = ["".join(run) for _, run in itertools.groupby(found[0])]
        letters = [run for run in runs if run.isalpha() and run not in "年月日"]
        # Letters with no mark between them, as in "day", are a pattern only if each is doubled.
        touching = [pair for pair in itertools.pairwise(runs) if set(pair) <= set(letters)]
        is_word = any(len(run) == 1 for pair in touching for run in pair)
        if not is_word and (kinds := _kinds_of_letters(letters)):
            return [Format(tuple(_piece_of_run(run, kinds, names) for run in runs))]
    return []


@functools.cache
def _letter_pattern() -> re.Pattern[str]:
    """Two or three runs of the letters that languages abbreviate day, month and year to."""
    letters = "dmyjtagrvpkåдмгр"
    first, second, third = (rf"([{letters}])\{group}{{0,3}}" for group in (1, 2, 3))
    mark = r"(?: ?[./,年月-] ?| )?"
    return re.compile(rf"(?<!\w){first}{mark}{second}(?:{mark}{third})?[月日]?(?!\w)")


def _kinds_of_letters(runs: list[str]) -> dict[str, str] | None:
    """Which run is which part. J is the day in French and the year in German; A is the month in Turkish."""
    by_letter = {run[0]: run for run in runs}
    month = next((by_letter[letter] for letter in "mмka" if letter in by_letter), None)
    others = [run for run in runs if run != month]
    years = [run for run in others if len(run) == 4] or [
        by_letter[letter] for letter in "yajгрrvå" if by_letter.get(letter) in others
    ]
    if not (month and years) or len(by_letter) != len(runs):
        return None
    days = [run for run in others if run != years[0]]
    if days and days[0][0] not in "dtjgpд":
        return None
    if len(years[0]) == 1 and not (days and years[0] == "y"):  # Such as the "a m" of a sentence.
        return None
    return {month: "month", years[0]: "year"} | dict.fromkeys(days, "day")


def _piece_of_run(run: str, kinds: dict[str, str], names: Names) -> Piece:
    kind = kinds.get(run)
    if kind is None:
        return _text(run)
    if kind == "year":
        return Piece("year", 2 if len(run) == 2 else 4)
    if kind == "month" and len(run) > 2:
        return Piece("month", words=names.months("abbreviated" if len(run) == 3 else "wide"))
    return Piece(kind, min(len(run), 2))
