"""The number that a control shows."""

import re
from decimal import Decimal

DECIMAL_MARKS = ".,"

_WITH_UNITS = re.compile(r"(?P<before>\D*?)(?P<figure>[.,]?\d(?:[\d.,'’\s]*\d)?[.,]?)(?P<after>\D*)", re.ASCII)
_MINUS = re.compile(r"[-−–]")


def readings(text: str, marks: str = DECIMAL_MARKS) -> set[Decimal]:
    """What a text such as "$1,250.50" or "3 kg" may mean. "1,250" has two readings, and "555-0199" has none."""
    parts = _WITH_UNITS.fullmatch(" ".join(text.split()))
    if not parts:
        return set()
    before, after = parts["before"], parts["after"]
    is_negative = bool(_MINUS.search(before) or _MINUS.fullmatch(after)) or ("(" in before and ")" in after)
    found = {_read(parts["figure"], mark) for mark in marks}
    return {-each if is_negative else each for each in found if each is not None}


def _read(figure: str, mark: str) -> Decimal | None:
    whole, _, fraction = figure.partition(mark)
    # Groups of three, or of two before the last three, as in India.
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(?:(\D)\d{2,3}(?:\1\d{2,3})*)(?<=\d{3})", whole)
    if not ((is_grouped or re.fullmatch(r"\d*", whole)) and re.fullmatch(r"\d*", fraction)):
        return None
    digits = re.sub(r"\D", "", whole)
    return Decimal(f"{digits or 0}.{fraction or 0}")


def is_bare_number(text: str) -> bool:
    """Whether a text is a number with no word, and with no leading zero that would make it a code."""
    return bool(re.fullmatch(r"-?(?!0\d)[\d.,]*\d", text.strip(), re.ASCII) and readings(text))
