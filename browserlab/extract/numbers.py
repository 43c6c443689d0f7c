"""Reads a column of text as numbers, or says why not.

A column of thousands of values has only a few shapes, such as "$9,999.99", and each shape is judged once.
"""

import re
from dataclasses import dataclass
from typing import Any

from browserlab.extract.currencies import CURRENCY, currency_in, has_no_fractions, usual_decimal
from browserlab.extract.locales import Conventions
from browserlab.extract.notations import in_plain_characters, signed_by_arrows, without_arrows
from browserlab.extract.verdicts import Doubt, Typed

_UNIT = f"{CURRENCY}|[%‰]"
_SHAPE = re.compile(
    rf"(?P<open>\(\s*)?(?P<sign>[-+] ?)?(?:(?P<before>{_UNIT})\s*)?(?P<open2>\(\s*)?(?P<sign2>[-+])?"
    r"(?P<digits>[.,]?[09](?:[09.,' ]*[09])?)(?P<power>[eE][-+]?[09]{1,3})?(?P<whole>[.,]--?)?"
    rf"(?P<close2>\s*\))?(?:\s*(?P<after>{_UNIT}))?(?P<close>\s*\))?(?P<sign3>-)?"
)
_FIRST_ZERO = re.compile(r"0(?<!\d0)(?<!\d[.,' ]0)(?<![.,]0)")
_TO_SHAPE = str.maketrans("012345678\1", "9999999990")
_SHORT_VERSION = re.compile(r"(\d\d?|20\d\d)\.(\d|[1-9]\d)")
_CLOCK_TIME = re.compile(r"([01]?\d|2[0-4])\.[0-5]\d")
_PART_OF_DATE = re.compile(r"(\d\d?|\d{4})\.(\d\d?|\d{4})")
_YEAR_AND_MONTH = re.compile(r"(19|20)\d\d\.(0[1-9]|1[0-2])|([1-9]|1[0-2])\.(19|20)\d\d")
_SAMPLE = 101
_OTHER = {".": ",", ",": "."}
# Beyond this a float loses digits, and so does a spreadsheet.
_MOST_DIGITS = 15
_CODE_HEADING = re.compile(r"(?i)\b(id|ean|isbn|upc|gtin|imei|iban|barcode|account|tracking|card)\b")
_PHONE_HEADING = re.compile(
    r"(?i)\b(tel|tele?phone|phone|mobile|fax|telefon|téléphone|teléfono)\b\W*(no|number)?\W*$|电话|電話"
)
_VERSION_HEADING = re.compile(r"(?i)\b(versions?|versión|ver\.?|firmware|release|section|clause|chapter)$|版本|§")
_TIMETABLE_HEADING = re.compile(
    r"(?i)\b(dep|departs?|departure|arr|arrives?|arrival|starts?|ends?|opens|closes|kick-?off"
    r"|abfahrt|ankunft|uhrzeit|beginn|klo|kl|avgång|vertrek|partenza|arrivo)\W*( time)?$"
)
_TIME_HEADING = re.compile(r"(?i)\b(time|zeit|tid|tijd|ora|aika)$")
_DATE_HEADING = re.compile(r"(?i)(date|datum|dato|month|monat|period)")
_ADDRESS = re.compile(r"((25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}")


@dataclass(frozen=True)
class _Shape:
    start: int
    end: int
    negative: bool
    bracketed: bool
    unit: str | None
    decimals: frozenset[str]
    """The decimal marks under which it is a well-formed number."""
    marked: bool
    """It has a point or a comma."""
    code: bool


def read_numbers(texts: list[str], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    """None if the column is not one of numbers. The texts are normalised and not blank."""
    sample = texts[:: max(1, len(texts) // _SAMPLE)]
    bare_sample = without_arrows(sample)
    heading, decimal = heading.replace("_", " "), conventions.decimal or "."
    if not any(map(_parse_shape, set(_forms(in_plain_characters(bare_sample, heading, decimal))))):
        return None
    if bare_sample == sample:
        return _read_figures(in_plain_characters(texts, heading, decimal), heading, conventions)
    unsigned = _read_figures(without_arrows(texts), heading, conventions)
    if not isinstance(unsigned, Typed):
        return unsigned
    signed = signed_by_arrows(texts, heading, conventions.locale.language if conventions.locale else None)
    return signed if isinstance(signed, Doubt) else _read_figures(signed, heading, conventions)


def _read_figures(texts: list[str], heading: str, conventions: Conventions) -> Typed | Doubt | None:
    forms = _forms(texts)
    distinct = dict.fromkeys(forms)
    if len(distinct) > 500:
        return None
    judged = {form: _parse_shape(form) for form in distinct}
    shapes = {form: shape for form, shape in judged.items() if shape}

    def example(form: str) -> str:
        return repr(texts[forms.index(form)][:40])

    if not shapes or _are_codes(texts, list(shapes.values()), heading):
        return None
    if len(shapes) < len(distinct):
        misfits = [form for form in forms if form not in shapes]
        mostly = len(texts) >= 4 and len(misfits) <= len(texts) / 4
        return Doubt(f"{example(misfits[0])} is not a number. Clean it, then use pd.to_numeric.") if mostly else None

    units = {shape.unit: form for form, shape in shapes.items() if shape.unit}
    # Accounts put the currency on the first row alone, but a percentage among plain numbers is another quantity.
    bare = []
    if units.keys() & {"%", "‰"}:
        bare = [form for form, shape in shapes.items() if not shape.unit and "9" in form]
    if len(units) > 1 or bare:
        first, second, *_ = [*units.values(), *bare]
        return Doubt(f"it mixes units, as in {example(first)} and {example(second)}. Split the unit off, then convert.")

    possible = frozenset(".,").intersection(*(shape.decimals for shape in shapes.values()))
    marked = next((form for form, shape in shapes.items() if shape.marked), "")
    if not possible:
        return Doubt("it has both points and commas as its decimal mark. Clean it, then use pd.to_numeric.")
    proven = next(iter(possible)) if len(possible) == 1 else None
    if conventions.binding and conventions.decimal not in possible:
        wrong = next(form for form, shape in shapes.items() if conventions.decimal not in shape.decimals)
        return Doubt(f"{example(wrong)} is not a number in locale={str(conventions.locale)!r}. Leave locale= out.")
    unit = next(iter(units), None)
    currency = None
    if unit not in ("%", "‰"):
        currency = unit or currency_in(heading)
    # A heading's currency may stand for millions or for a rate, and those do have three decimals.
    sure_currency = currency if currency and (unit or has_no_fractions(currency)) else None
    decimal = proven or (_likely_decimal(texts, marked, sure_currency, conventions) if marked else ".")
    if decimal is None:
        return Doubt(
            f'{example(marked)} can be read two ways. Pass locale="en" for a decimal point, or locale="de" for a comma.'
        )

    if all(shape.bracketed for shape in shapes.values()) and not currency:
        return Doubt(f"the brackets of {texts[0][:40]!r} may not be a minus. Strip them, then use pd.to_numeric.")
    if decimal == "." and not unit and not currency and (other := _other_meaning(texts, heading)):
        return Doubt(f"its values may be {other}. If they are numbers, use pd.to_numeric.")
    if any((shape.start, shape.end) != (0, len(form)) for form, shape in shapes.items()):
        cuts = {form: ("-" if each.negative else "", slice(each.start, each.end)) for form, each in shapes.items()}
        texts = [sign + text[cut] for text, (sign, cut) in zip(texts, map(cuts.__getitem__, forms), strict=True)]
    pieces = "\0".join(texts)
    plain = pieces.translate({ord(decimal): ".", ord(_OTHER[decimal]): None, ord(" "): None, ord("'"): None})
    whole = "." not in plain and "e" not in plain.lower()
    values = list(map(int if whole else float, plain.split("\0")))
    if max(max(values), -min(values)) >= (2**63 if whole else 2**53) and "e" not in plain.lower():
        return None
    assumed = decimal if marked and not proven else None
    return Typed(values, "integer" if whole else "float", unit, proven, assumed)


def _likely_decimal(texts: list[str], form: str, currency: str | None, conventions: Conventions) -> str | None:
    """The decimal mark of a column in which each mark has three digits after it. Money seldom has three decimals."""
    if conventions.binding or not currency:
        return conventions.decimal
    mark = "." if "9.9" in form else ","
    if conventions.decimal == _OTHER[mark]:
        return conventions.decimal
    are_round = not any(re.search(r"[.,]\d\d[1-9]", text) for text in texts)
    if has_no_fractions(currency):
        return _OTHER[mark] if are_round or conventions.decimal is None else None
    usual = usual_decimal(currency)
    if conventions.decimal is None:
        return "." if mark == "," and usual == "." else None
    are_small = not any(re.search(r"\d\d[.,]", text) for text in texts)  # As prices of fuel are.
    return mark if usual is None or (usual == mark and are_small and not are_round) else None


def _other_meaning(texts: list[str], heading: str) -> str | None:
    """What else figures with a point may be."""
    if _may_be_versions(texts):
        return "versions, of which 3.10 is not 3.1"
    if all(map(_CLOCK_TIME.fullmatch, texts)):
        are_round = all(text[-1] in "05" for text in texts)
        if _TIMETABLE_HEADING.search(heading) or (_TIME_HEADING.search(heading) and are_round):
            return "times of day"
    is_headed_as_date = _DATE_HEADING.fullmatch(heading) and all(map(_PART_OF_DATE.fullmatch, texts))
    if is_headed_as_date or (len(texts) > 2 and all(map(_YEAR_AND_MONTH.fullmatch, texts))):
        return "dates"
    return None


def _may_be_versions(texts: list[str]) -> bool:
    """They are in order as versions and not as numbers, or 3.10 stands beside 3.9, which no format of numbers gives."""
    if not all(map(_SHORT_VERSION.fullmatch, texts)):
        return False
    numbers, versions = list(map(float, texts)), [tuple(map(int, text.split("."))) for text in texts]

    def is_ordered(values: list[Any]) -> bool:
        return sorted(values) in (values, values[::-1])

    short = {major for major, minor in versions if minor < 10}
    has_final_zero = any(major in short and minor >= 10 and minor % 10 == 0 for major, minor in versions)
    return has_final_zero or (is_ordered(versions) and not is_ordered(numbers))


def _forms(texts: list[str]) -> list[str]:
    return _FIRST_ZERO.sub("\1", "\0".join(texts)).translate(_TO_SHAPE).split("\0")


def _parse_shape(form: str) -> _Shape | None:
    match = _SHAPE.fullmatch(form) if len(form) < 60 else None
    if not match:
        return None
    part = match.groupdict()
    digits, power = part["digits"], part["power"]
    signs = [part[name].strip() for name in ("sign", "sign2", "sign3") if part[name]]
    opened, closed = (sum(bool(part[name]) for name in (side, f"{side}2")) for side in ("open", "close"))
    decimals = frozenset(mark for mark in ".," if _is_number(digits, mark) and (part["whole"] or mark)[0] == mark)
    if opened != closed or opened + len(signs) > 1 or not decimals or (part["before"] and part["after"]):
        return None
    if power and not re.search("[.,]|[-+]", digits + power):  # 12E3 is a seat or a part.
        return None
    unit, plain = part["before"] or part["after"], digits.isdigit()
    phone = signs == ["+"] and not unit and len(digits) >= 10 and not re.search("[.,]", digits)
    code = bool(re.match("09", digits)) or phone or (plain and len(digits) > _MOST_DIGITS)
    return _Shape(
        start=match.start("digits"),
        end=match.end("power" if power else "digits"),
        negative=bool(opened) or signs == ["-"],
        bracketed=bool(opened),
        unit=unit and unit.rstrip("."),
        decimals=decimals,
        marked=bool(re.search("[.,]", digits)),
        code=code,
    )


def _is_number(digits: str, decimal: str) -> bool:
    whole, mark, fraction = digits.partition(decimal)
    if mark and not fraction.isdigit():
        return False
    if whole.isdigit() or (mark and not whole):
        return True
    group = rf"([{_OTHER[decimal]}' ])"
    # In threes; or, as in India, in twos before the last three.
    return bool(re.fullmatch(rf"9{{1,3}}{group}999(\1[9]{{3}})*", whole) or re.fullmatch(r"99?(,99)+,999", whole))


def _are_codes(texts: list[str], shapes: list[_Shape], heading: str) -> bool:
    """Digits that name something: arithmetic on them means nothing, and a number would not keep their spelling."""
    if any(shape.code for shape in shapes):
        return True
    marked = any(shape.marked for shape in shapes)
    if marked and _VERSION_HEADING.search(heading):
        return True
    if any(shape.unit for shape in shapes):
        return False
    longest = max(shape.end - shape.start for shape in shapes)
    return (
        (all(shape.bracketed for shape in shapes) and not marked)
        or (bool(_CODE_HEADING.search(heading)) and longest >= 11 and not marked)
        or (bool(_PHONE_HEADING.search(heading)) and longest >= 7 and not marked)
        or all(map(_ADDRESS.fullmatch, texts))
    )
