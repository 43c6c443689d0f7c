"""The names of months and weekdays, in a page's language or, since pages misstate theirs, in a common one."""

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from babel import Locale

_COMMON_LANGUAGES = "en de fr es pt it nl pl ru uk tr sv da nb fi cs ro hu el id ar he".split()  # noqa: SIM905


class Month(NamedTuple):
    number: int
    names: Sequence[str]
    """All twelve, written as this one is."""


class Names:
    def __init__(self, languages: Sequence[str]) -> None:
        """`languages` are tags such as "de-AT", the likeliest first."""
        from babel import localedata

        stated = [tag.partition("-")[0].lower() for tag in languages]
        self._stated = [*(each for each in stated if each.isalpha() and localedata.exists(each)), "en"]

    def months(self, width: str) -> Sequence[str]:
        names = _locale(self._stated[0]).months["format"][width]
        return [names[number] for number in range(1, 13)]

    def month(self, word: str) -> Month | None:
        if len(word) < 3 or not word.isalpha():
            return None
        for language in (*self._stated, *_COMMON_LANGUAGES):
            if month := _months_of(language).get(word.casefold()):
                return month
        return None

    def weekdays_like(self, word: str) -> Sequence[str] | None:
        """The seven names from Monday on, if the word is one of them."""
        for language in self._stated:
            for names in _lists_of(language, "days"):
                if word.casefold() in map(str.casefold, names):
                    return names
        return None


def _locale(language: str) -> "Locale":
    from babel import Locale  # It is slow to import.

    return Locale(language)


@functools.cache
def _months_of(language: str) -> dict[str, Month]:
    months: dict[str, Month] = {}
    lists = list(_lists_of(language, "months"))
    for length in (None, 3, 4):  # Pages cut names in their own ways: "Sep" and "Sept", "Mär" and "März".
        for names in lists:
            cut = tuple(name[:length] for name in names)
            for number, name in enumerate(cut, 1):
                if cut.count(name) == 1:
                    months.setdefault(name.casefold(), Month(number, cut))
    return months


def _lists_of(language: str, unit: str) -> Iterator[tuple[str, ...]]:
    contexts = getattr(_locale(language), unit)
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            yield tuple(name.rstrip(".") for _, name in sorted(contexts[context][width].items()))
