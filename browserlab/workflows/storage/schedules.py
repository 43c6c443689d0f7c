"""Schedules in the state folder. Any Lab on it may fire one, and a claim under a lock lets only one of them."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import filelock
import tzlocal
from cronsim import CronSim, CronSimError

from browserlab.errors import InvalidArgumentError, NotFoundError, StorageError
from browserlab.files import load_versioned, locked, save_versioned
from browserlab.workflows.storage.names import file_name

FORMAT = 1
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_SPAN = re.compile(r"(\d+\.?\d*) *(s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?![a-z]) *")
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


@dataclass
class Schedule:
    """When a saved workflow runs. `next` is in ISO form.

    >>> lab.schedule("check-stock", cron="0 9 * * 1-5").next
    """

    name: str
    workflow: str
    every: float | None = None
    cron: str | None = None
    timezone: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    rows: str | None = None
    profile: str | None = None
    """Only a Lab on the same profile fires it, since it may need that profile's logins."""
    next: str = ""
    last_run: str | None = None
    last_error: str | None = None

    def advance(self, now: dt.datetime) -> None:
        """Set `next` to the first due time after `now`, passing over any that were missed."""
        if self.every:
            interval = dt.timedelta(seconds=self.every)
            start = dt.datetime.fromisoformat(self.next) if self.next else now
            passed = (now - start) // interval
            self.next = (start + (passed + 1) * interval).astimezone(dt.UTC).isoformat()
        else:
            self.next = next_time(str(self.cron), self.timezone, now).isoformat()


def seconds_in(every: float | str | dt.timedelta) -> float:
    if isinstance(every, dt.timedelta):
        every = every.total_seconds()
    text = re.sub(r"^[\d.]+$", r"\g<0>s", str(every).strip())
    spans = _SPAN.findall(text) if not _SPAN.sub("", text) else []
    seconds = sum(float(count) * _UNITS[unit[0]] for count, unit in spans)
    if not 1 <= seconds <= 366 * _UNITS["d"]:
        raise InvalidArgumentError(f'every={every!r} is not a second to a year. Pass seconds, or text such as "15m".')
    return seconds


class Schedules:
    def __init__(self, home: Path) -> None:
        self.path = home / "schedules.json"
        self._unreadable: set[tuple[str, str]] = set()
        """The names and due times that this kernel leaves to others, as when it lacks their time zone."""

    def all(self) -> list[Schedule]:
        if not self.path.exists():
            return []
        try:
            return [Schedule(**each) for each in load_versioned(self.path, FORMAT)["schedules"]]
        except (KeyError, TypeError):
            raise StorageError(f"{self.path} is damaged. Restore it, or move it away.") from None

    def put(self, schedule: Schedule) -> None:
        self._change(lambda every: [*(each for each in every if each.name != schedule.name), schedule])

    def remove(self, name: str) -> None:
        if name not in (names := [each.name for each in self.all()]):
            raise NotFoundError(f"no schedule is named {name!r:.80}. There are: {', '.join(names) or 'none'}.")
        self._change(lambda every: [each for each in every if each.name != name])

    def note(self, name: str, **fields: Any) -> None:
        self._change(lambda every: [Schedule(**asdict(each) | fields) if each.name == name else each for each in every])

    def claim_due(self, profile: str | None) -> list[tuple[Schedule, filelock.BaseFileLock]]:
        """Each comes with a lock to release after its run. A time that comes while that is held is passed over."""
        now = dt.datetime.now(dt.UTC)
        claimed: list[tuple[Schedule, filelock.BaseFileLock]] = []

        def is_due(schedule: Schedule) -> bool:
            if (schedule.name, schedule.next) in self._unreadable:
                return False
            return schedule.profile == profile and dt.datetime.fromisoformat(schedule.next) <= now

        def claim(every: list[Schedule]) -> list[Schedule]:
            for schedule in filter(is_due, every):
                try:
                    schedule.advance(now)
                except InvalidArgumentError as error:  # It must not hold up the others.
                    schedule.last_error = str(error)
                    self._unreadable.add((schedule.name, schedule.next))
                    continue
                path = self.path.with_name("runs") / f".schedule-{file_name(schedule.name)}.lock"
                try:
                    (lock := filelock.FileLock(path, thread_local=False)).acquire(blocking=False)
                    claimed.append((schedule, lock))
                except filelock.Timeout:
                    continue
            return every

        if any(map(is_due, self.all())):
            self._change(claim)
        return claimed

    def _change(self, change: Callable[[list[Schedule]], list[Schedule]]) -> None:
        with locked(self.path):
            save_versioned(self.path, FORMAT, {"schedules": [asdict(each) for each in change(self.all())]})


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
