"""What a page's language, or the `locale=` option, says about how numbers and dates are written."""

import functools
import re
from dataclasses import dataclass

from babel import Locale, UnknownLocaleError

from browserlab.errors import InvalidArgumentError


@dataclass(frozen=True)
class Conventions:
    """None where nothing is known."""

    locale: Locale | None = None
    decimal: str | None = None
    """A point or a comma."""
    date_order: str | None = None
    """"dmy", "mdy" or "ymd"."""
    binding: bool = False
    """The user chose them, so they hold even where a column's values suggest otherwise."""


@functools.lru_cache(maxsize=64)
def conventions_of(language: str | None, option: str | None = None) -> Conventions:
    locale = _parse(language or "") if option is None else _parse(option)
    if locale is None:
        if option is not None:
            raise InvalidArgumentError(f'locale={option!r} is unknown. Pass one such as "en_US", "en_GB" or "de".')
        return Conventions()
    pattern = locale.date_formats["short"].pattern.lower()
    order = "".join(dict.fromkeys(re.findall("[dmy]", pattern)))
    # Plain "en" is on American and British pages alike.
    undecided = option is None and locale.language == "en" and locale.territory is None
    decimal = "," if locale.number_symbols["latn"]["decimal"] == "," else "."
    return Conventions(locale, decimal, None if undecided else order, binding=option is not None)


def _parse(tag: str) -> Locale | None:
    parts = re.split(r"[-_]", re.split(r"[.@,\s]", str(tag).strip())[0])[:4]
    while parts and parts[0].lower() not in ("", "und"):
        try:
            return Locale.parse("_".join(parts))
        except (ValueError, UnknownLocaleError):
            parts.pop()
    return None
