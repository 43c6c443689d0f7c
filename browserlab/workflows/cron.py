"""When a cron expression is next due, by the rules of Vixie cron."""

import datetime as dt
import re
from zoneinfo import ZoneInfo

import tzlocal
from cronsim import CronSim, CronSimError

from browserlab.errors import InvalidArgumentError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_RANGE_TO_SUNDAY = re.compile(r"\b([1-7]|mon|tue|wed|thu|fri|sat)-(?:0|sun)\b")
_REMEDY = f'Give minute, hour, day, month and weekday, such as "0 9 * * 1-5", or one of {", ".join(_NICKNAMES)}.'


def next_time(cron: str, timezone: str | None, after: dt.datetime) -> dt.datetime:
    """The first time later than `after`. Without a time zone it goes by the computer's."""
    start = after.astimezone(_zone(timezone))
    minute, hour, day, month, weekday = _fields(cron)
    try:
        # cronsim has one error for a day that is misspelled and a day that the month lacks, so they are tried apart.
        CronSim(f"{minute} {hour} {day} * {weekday}", start)
        CronSim(f"* * * {month} *", start)
    except CronSimError as error:
        raise InvalidArgumentError(f"cron={cron!r} is not understood ({str(error).lower()}). {_REMEDY}") from None
    try:
        times = CronSim(f"{minute} {hour} {day} {month} {weekday}", start)
        # During the second pass of an hour that the clock repeats, cronsim offers times of the first pass.
        return next(time for time in times if time.timestamp() > after.timestamp())
    except (CronSimError, StopIteration):
        raise InvalidArgumentError(f"cron={cron!r} never comes. Check its day and month.") from None


def _fields(cron: str) -> list[str]:
    """As cronsim spells them: the last day of a month is L, and Sunday at the end of a range is 7."""
    text = str(cron).strip().lower()
    fields = _NICKNAMES.get(text, text).split()
    if len(fields) != 5:
        raise InvalidArgumentError(f"cron={cron!r} is not understood. {_REMEDY}")
    minute, hour, day, month, weekday = fields
    return [minute, hour, day.replace("last", "L"), month, _RANGE_TO_SUNDAY.sub(r"\1-7", weekday)]


def _zone(name: str | None) -> dt.tzinfo:
    if not name:
        return tzlocal.get_localzone()
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise InvalidArgumentError(f'timezone={name!r} is unknown. Use one such as "Europe/Berlin".') from None
