"""Reads a column of text as dates, with or without times, or says why not."""

import datetime as dt
import functools
import re
from typing import NamedTuple

from babel import Locale

from browserlab.extract.locales import Conventions
from browserlab.extract.verdicts import Doubt, Typed

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_TIME = re.compile(
    r"(?:,?\s+(?:at|um|à|a las|às|-)\s+|,?\s+|T)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<part>\d{1,9}))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?|uhr|h)?\s*(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)?$",
    re.I,
)
_BARE_HOUR = re.compile(r"(?<=\s)(\d\d?)(?=\s*[ap]\.?m\b)", re.I)
_NAMED_HOUR = re.compile(r"(?<=\s)(?:12 )?(?:(noon)|midnight)\b", re.I)
_HALF_FIRST = re.compile(r"\s*(?:(上午|午前|오전)|(下午|午後|오후))\s*([\d:]+)$")
_YEAR_FIRST = re.compile(
    r"(\d{4})\s*(?:([-/.])\s*(\d\d?)\2\s*(\d\d?)\.?|[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日일号]?)"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_WORDS = re.compile(r"\d+|[^\d\s,./'-]+")
# A year of two digits comes last, and is set off as the other parts are: "March 12-14" and "12-14 March" are spans.
_SHORT_YEAR = re.compile(r"\d\d?([-/ ]?)[^\d\s/-]+\1\d\d$|[^\d\s/-]([-/])\d\d?\2\d\d$|\s'\d\d$")
_WEEKDAY = re.compile(r"^(?P<before>[^\d\s,]+),?\s+(?=\d)|(?:,?\s+\(?|\(|(?<=\d日))(?P<after>[^\d\s,()]+)\)?$")
_DATE_HEADING = re.compile(
    r"(?i)date|datum|dato|fecha|дата|日期|日付|날짜|\b(data|day|when|due|born|created|updated|published|released|expires)\b"
)
_CODE_HEADING = re.compile(
    r"(?i)\b(versions?|versión|ver\.?|firmware|build|code|id|no\.?|number|sku|score|record)$|版本|\w[-/]\w+[-/]\w"
)
_OFFSETS_WEST = re.compile(r"-(0\d|1[0-2])(:?00)?|-0[2349]:?30")
_FILLERS = frozenset({"st", "nd", "rd", "th", "of", "the", "de", "del", "er", "º", "г", "года", "р", "r", "den", "le"})
# Tried after the page's own language. No two of them use one name for different months.
_COMMON_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "it", "pt", "nl", "sv", "pl", "ru", "tr")
# A year of two digits may be of the Buddhist or the Persian calendar here.
_OTHER_CALENDARS = ("th", "fa")
# Years outside this belong to another calendar, or are no years. 9999 stands for "never".
_YEARS = range(1500, 2400)


class _Parts(NamedTuple):
    readings: dict[str, dt.date]
    """By order: "dmy", "mdy" and "ymd", or "any" where the spelling leaves no choice."""
    time: dt.time


def read_dates(texts: list[str], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    """None if the column is not one of dates. The texts are normalised and not blank."""
    distinct = list(dict.fromkeys(texts))
    parsed: dict[str, _Parts] = {}
    misfits = []
    for text in distinct:
        if parts := _parse(text, conventions.locale):
            parsed[text] = parts
        else:
            misfits.append(text)
            if len(misfits) > len(distinct) / 4 or len(misfits) > len(parsed) + 5:
                return None
    if misfits:
        return Doubt(f"{misfits[0][:40]!r} is not a date. Clean it, then use pd.to_datetime.")
    heading = heading.replace("_", " ")
    if not _DATE_HEADING.search(heading):
        if _CODE_HEADING.search(heading) and all(re.fullmatch(r"[\d./-]+", text) for text in distinct):
            return None
        if code := _likely_code(distinct, conventions):
            return Doubt(f"{code!r} may be a version or a code. If it is a date, use pd.to_datetime.")
    if len({parts.time.tzinfo is None for parts in parsed.values()}) > 1:
        return Doubt("only some of its times have a time zone. Convert it with pd.to_datetime.")

    ambiguous = {text: parts.readings for text, parts in parsed.items() if "any" not in parts.readings}
    possible = {"dmy", "mdy", "ymd"}.intersection(*ambiguous.values())
    if conventions.date_order != "ymd" and possible != {"ymd"}:
        possible.discard("ymd")  # 24/03/15 starts with the year only where dates do.
    if not possible:
        return Doubt("some of its dates start with the day and some with the month. Convert each with pd.to_datetime.")
    if ambiguous and conventions.binding and conventions.date_order not in possible and conventions.date_order != "ymd":
        return Doubt(f"its dates are not in the order of locale={str(conventions.locale)!r}. Leave locale= out.")
    differing = next((text for text, each in ambiguous.items() if len({each[order] for order in possible}) > 1), None)
    order = conventions.date_order if differing else min(possible)
    if order not in possible:
        return Doubt(
            f'{differing!r} can be read two ways. Pass locale="en_GB" for day first, or locale="en_US" for month first.'
        )
    moments = {text: dt.datetime.combine(each.get("any") or each[order], time) for text, (each, time) in parsed.items()}
    proven = order if ambiguous and len(possible) == 1 else None
    return Typed(
        [moments[text] for text in texts], "date", proven_order=proven, assumed_order=order if differing else None
    )


def _likely_code(texts: list[str], conventions: Conventions) -> str | None:
    """A value such as 2024.1.3 or 10-11-12, unless the locale writes its dates so or the column pads with zeros."""
    if conventions.binding or any(re.search(r"(^|\.)0\d", text) and "." in text for text in texts):
        return None
    pattern = conventions.locale.date_formats["short"].pattern if conventions.locale else ""
    for text in texts:
        if re.fullmatch(r"\d{4}\.\d\d?\.\d\d?", text) and conventions.date_order != "ymd":
            return text
        if (match := re.fullmatch(r"\d\d?([-.])\d\d?\1\d\d", text)) and match[1] not in pattern:
            return text
    return None


def _parse(text: str, locale: Locale | None) -> _Parts | None:
    if len(text) > 70:
        return None
    try:
        if _ISO.fullmatch(text):
            moment = dt.datetime.fromisoformat(text)
            return _Parts({"any": moment.date()}, moment.time()) if _date(*moment.timetuple()[:3]) else None
        text = _HALF_FIRST.sub(lambda match: f" {match[3]} {'pm' if match[2] else 'am'}", text)
        text = _NAMED_HOUR.sub(lambda match: "12:00" if match[1] else "0:00", _BARE_HOUR.sub(r"\1:00", text))
        clock = _TIME.search(text)
        time = _time(clock) if clock else dt.time()
    except ValueError:
        return None
    written = text[: clock.start()] if clock else text
    for spelling in dict.fromkeys([written, _without_weekday(written, locale)]):
        if readings := {order: day for order, day in _readings(spelling, locale).items() if day}:
            return _Parts(readings, time)
    return None


def _without_weekday(text: str, locale: Locale | None) -> str:
    for match in _WEEKDAY.finditer(text):
        word = (match["before"] or match["after"]).casefold().rstrip(".")
        for months, weekdays in (_names(str(locale or "en")), _names("en")):
            if word in weekdays and word not in months:
                return text[: match.start()] + text[match.end() :]
    return text


def _readings(text: str, locale: Locale | None) -> dict[str, dt.date | None]:
    if match := _YEAR_FIRST.fullmatch(text):
        return {"any": _date(int(match[1]), int(match[3] or match[5]), int(match[4] or match[6]))}
    if match := _YEAR_LAST.fullmatch(text):
        first, second, last = int(match[1]), int(match[3]), match[4]
        if len(last) == 2 and match[2] != "/" and len(match[1] + match[3]) < 4:
            return {}  # 1.2.10 is a version, and 3-1-12 a score.
        if len(last) == 2 and locale and locale.language in _OTHER_CALENDARS:
            return {}
        readings = {"dmy": _date(_year(last), second, first), "mdy": _date(_year(last), first, second)}
        if len(last) == len(match[1]) == 2:
            readings["ymd"] = _date(_year(match[1]), second, int(last))
        return readings
    return {"any": _date_with_month_name(text.casefold(), locale)}


def _date_with_month_name(text: str, locale: Locale | None) -> dt.date | None:
    words = [word for word in _WORDS.findall(text) if word not in _FILLERS]
    order = "".join("w" if not word.isdecimal() else {1: "n", 2: "n", 4: "y"}.get(len(word), "?") for word in words)
    has_short_year = re.fullmatch("w?(nwn|wnn)", order) and _SHORT_YEAR.search(text)
    if not (has_short_year or re.fullmatch("w?(nwy|wny|ywn)", order)):
        return None
    numbers = [word for word in words if word.isdecimal()]
    *before, month = [word for word in words if not word.isdecimal()]
    day, year = sorted(numbers, key=len)
    for language in dict.fromkeys([str(locale or "en"), *_COMMON_LANGUAGES]):
        months, weekdays = _names(language)
        if month in months and all(name in weekdays for name in before):
            date = _date(_year(year), months[month], int(day))
            # "mar" is a Tuesday in Spanish, and in "Mar - May 5 2024" a month.
            if date and before and before[0] in _names("en")[0] and date.weekday() != weekdays[before[0]]:
                return None
            return date
    return None


def _year(digits: str) -> int:
    """Of two digits, 50 to 99 are in the last century."""
    if len(digits) == 4:
        return int(digits)
    return int(digits) + (1900 if int(digits) >= 50 else 2000)


def _date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day) if year in _YEARS or year == 9999 else None
    except (ValueError, OverflowError):
        return None


def _time(clock: re.Match[str]) -> dt.time:
    hour, zone = int(clock["hour"]), None
    if clock["half"]:
        if hour > 12:
            raise ValueError(hour)
        hour %= 12
        if clock["half"].lower() == "p":
            hour += 12
    if clock["zone"]:
        if not _is_zone(clock):
            raise ValueError(clock["zone"])
        zone = dt.time.fromisoformat(
            "00:00" + re.sub(r"(?<=[-+])(?=\d(:|$))", "0", clock["zone"].upper().lstrip("UTCGMZ") or "Z")
        ).tzinfo
    return dt.time(
        hour, int(clock["minute"]), int(clock["second"] or 0), int((clock["part"] or "").ljust(6, "0")[:6]), zone
    )


def _is_zone(clock: re.Match[str]) -> bool:
    """Whether what follows a time is an offset, and not the end of a slot (9:00-10:00) or the next day (6:15 +1)."""
    zone = clock["zone"]
    if zone[0] not in "+-":
        return True
    is_for_programs = clock[0].startswith("T") or bool(clock["second"])
    if zone[0] == "+":
        return len(zone) >= 5 or (is_for_programs and len(zone) == 3)
    is_set_apart = clock[0].endswith(f" {zone}") and len(zone) == 5 and ":" not in zone
    return bool(_OFFSETS_WEST.fullmatch(zone)) and (is_for_programs or is_set_apart)


@functools.lru_cache(maxsize=32)
def _names(language: str) -> tuple[dict[str, int], dict[str, int]]:
    """The numbers of its months, and of its weekdays."""
    locale = Locale.parse(language)
    forms = [(context, width) for context in ("format", "stand-alone") for width in ("wide", "abbreviated")]

    def bare(name: str) -> str:
        return name.casefold().rstrip(".").removeprefix("de ")

    months = {bare(name): number for context, width in forms for number, name in locale.months[context][width].items()}
    days = {bare(name): number for context, width in forms for number, name in locale.days[context][width].items()}
    return months, days
