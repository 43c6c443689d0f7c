"""What the texts around a table or a list say of its size: "1–50 of 230", "Page 3 of 5", "230 results"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from browserlab.cdp.session import Json

_DIGITS = r"\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d{1,12}"


def _number(name: str) -> str:
    """A whole number that is no part of a price, a time, a date, a share or an estimate."""
    return rf"(?<![\d$€£¥#>~≈])(?<!\d[.,:])(?P<{name}>{_DIGITS})(?!\d|[.,:]\d|[ \t]?[%€$£+°]|[kKM]\b)"


_FIRST, _LAST, _TOTAL = _number("first"), _number("last"), _number("total")
_TO = r"\s*(?:[-‐‑–—−~～〜至到]|to|through|thru|bis|à|a|al|até|tot|t/m|till?|do|по|до|ile|đến|έως|עד|إلى)\s*"
_OF = r"(?:out of|of|von|sur|de|di|van|av|af|z|ze|из|з|din|dari|od|από|מתוך|من أصل|من|trong|/)"
_IN_ALL = r"(?:(?:a total of|total(?: of| de)?|insgesamt|un total de|un totale di|totalt|the)\s+)?"
_WORDS = r"(?:[^\W\d]+\s+){0,2}?"
_COUNTER = r"(?:件|条|條|项|項|筆|个|개|건)"
_ROWS = (
    r"(?:results?|records?|rows?|entries|entry|items?|hits?|matches|products?|ergebnisse|treffer|einträge|datensätze"
    r"|résultats?|éléments|lignes|resultados?|registros?|risultati|resultaten|wyników|результат\w*|запис\w+)"
)
_PAGE = r"(?:page|seite|página|pagina|pág\.|strona|strana|sida|side|sivu|sayfa|halaman|страница|стр\.)"


def _pattern(*alternatives: str) -> list[str]:
    """They are slow to compile, so `re` does that on first use."""
    return [f"(?im){each}" for each in alternatives]


_RANGES = _pattern(
    rf"(?<![\d/-]){_FIRST}{_TO}{_LAST}\s*{_WORDS}\(?{_OF}\s*{_IN_ALL}{_TOTAL}(?![/-]\d)",
    rf"{_FIRST}{_TO}{_LAST}\s*{_COUNTER}?\w{{0,4}}[\s/,，（(]*(?:总共|總共|共|全|총)\s*{_TOTAL}",
    rf"{_TOTAL}\s*{_COUNTER}\s*(?:中|중)\s*{_FIRST}\s*(?:{_TO}|から\s*){_LAST}",
)
_PAGES = _pattern(
    rf"\b{_PAGE}:?\s*{_FIRST}\s*{_OF}\s*{_TOTAL}",
    rf"{_FIRST}\s*[页頁]?\s*(?:/|[/,，]?\s*共)\s*{_TOTAL}\s*(?:[页頁]|ページ|페이지|pages\b)",
)
_SHOWN = _pattern(rf"(?<![\d/-]){_LAST}\s+{_WORDS}{_OF}\s+{_IN_ALL}{_TOTAL}(?![/-]\d)")
_NAMED_TOTALS = _pattern(
    rf"^(?:(?:found|total|showing|all|insgesamt):?\s+)?{_TOTAL}[ \t]+(?:(?:total|matching|search)\s+)?{_ROWS}"
    r"(?:\s+(?:found|total|in total|gefunden|trouvés|encontrados)|\s+(?:for|where|sorted|matching|für|pour)\s.*"
    r"|\s*\(.*)?\.?$",
    rf"^(?:total(?: number of)?\s+{_ROWS}|{_ROWS}(?:\s+found)?):\s*{_TOTAL}$",
    rf"^total\s+{_ROWS}\s+{_TOTAL}$",
    rf"^(?:list[ea]?|lijst|список|列表|(?:search )?results)\s*\({_TOTAL}\)$",
    rf"(?:共|全|총|合計)\s*{_TOTAL}\s*{_COUNTER}",
)
_BARE_TOTALS = _pattern(rf"^(?:total|totale|gesamt|insgesamt|всего|totaal):?\s*{_TOTAL}$")
_COUNTED_THINGS = _pattern(rf"^(?:total\s+)?{_TOTAL}[ \t]+(?!pages\b)[^\W\d]{{3,}}(?: [^\W\d]{{3,}})?$")
_OTHER_BEFORE = re.compile(
    r"(?i)\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?"
    r"|dec(ember)?|steps?|days?|weeks?|ages?|rated?|ratings?|scores?|levels?|parts?|chapters?|pages?|columns?|slides?"
    r"|photos?|images?|open|hours|top|selected)\W{0,3}$"
)
_OTHER_AFTER = re.compile(
    r"(?i)[ \t]*(row\(s\) |rows |items )?"
    r"(stars?|selected|points|pages|days|hours|weeks|months|years|columns|steps|[kmgt]b|or more)\b"
)
_PAGE_NUMBERS = re.compile(r"(?m)^1\s+2$")
_PAGER_WORDS = re.compile(r"(?i)\b(pages?|next|go to|seite|página)\b|[›»]")


class Caption(NamedTuple):
    """Tabs stand where inline elements meet, and line breaks where blocks or controls do."""

    text: str
    is_beside_controls: bool = False
    is_contested: bool = False
    """Another table or list is as near to it."""


@dataclass(frozen=True)
class StatedCount:
    kind: Literal["range", "page", "shown", "total"]
    """Rows `first` to `last` of `total`; page `first` of `total`; `last` of `total` rows; or only `total` rows."""
    words: str
    total: int
    first: int = 1
    last: int = 0
    is_sure: bool = True
    """Whether it can be about nothing else than these rows. Otherwise it can only confirm them."""

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def stated_counts(captions: Iterable[Json]) -> list[StatedCount]:
    """From the captions that a page script gives, in their order."""
    parsed = [Caption(each["text"], each["isBesideControls"], each["isContested"]) for each in captions]
    return [count for caption in parsed for count in _counts_in(caption)]


def _counts_in(caption: Caption) -> Iterator[StatedCount]:
    text, is_sure = caption.text, not caption.is_contested
    for match in _matches(_RANGES, text):
        first, last, total = _values(match, "first", "last", "total")
        if first <= last and first <= total:
            yield StatedCount("range", _words(match), total, max(first, 1), min(last, total), is_sure)
    for match in _matches(_PAGES, text):
        page, total = _values(match, "first", "total")
        if 1 <= page <= total:
            yield StatedCount("page", _words(match), total, page, is_sure=is_sure)
    for pattern in (*_RANGES, *_PAGES):
        text = re.sub(pattern, "\n", text)
    for match in _matches(_SHOWN, text):
        shown, total = _values(match, "last", "total")
        if shown <= total:
            yield StatedCount("shown", _words(match), total, last=shown, is_sure=False)
    has_page_numbers = bool(_PAGE_NUMBERS.search(text))
    is_in_pager = caption.is_beside_controls and (has_page_numbers or bool(_PAGER_WORDS.search(text)))
    is_only_total = sum(len(re.findall(pattern, text)) for pattern in _COUNTED_THINGS) == 1
    for patterns, is_about_rows in (
        (_NAMED_TOTALS, True),
        (_BARE_TOTALS, is_in_pager),
        (_COUNTED_THINGS, has_page_numbers and is_only_total),
    ):
        for match in _matches(patterns, text):
            [total] = _values(match, "total")
            yield StatedCount("total", _words(match), total, is_sure=is_sure and is_about_rows)


def _matches(patterns: list[str], text: str) -> Iterator[re.Match[str]]:
    """Without those that the words beside them show to be about something else."""
    for pattern in patterns:
        for match in re.finditer(pattern, text):
            line_before = text[: match.start()].rpartition("\n")[2]
            if not (_OTHER_BEFORE.search(line_before) or _OTHER_AFTER.match(text, match.end())):
                yield match


def _values(match: re.Match[str], *names: str) -> list[int]:
    return [int(re.sub(r"\D", "", match[name])) for name in names]


def _words(match: re.Match[str]) -> str:
    return " ".join(match[0].split())
