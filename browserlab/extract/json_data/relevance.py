"""Tells a page's data from its settings, menus and reports, by their shape and by what the page shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from browserlab.extract.json_data.lists import RecordList
from browserlab.extract.json_data.shown import ShownText, is_own_list, values_of
from browserlab.extract.records import flat_record
from browserlab.page.data_requests import is_report_address
from browserlab.page.page import Page

_SAMPLE = 30
_FEW_LISTS = 6
_MOST_LISTS = 400
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_ABOUT_THE_APP = re.compile(
    r"config(uration)?s?|settings|flags?|toggles|experiments?|i18n|l10n|locales?|translations?|manifest|menus?|nav"
    r"|navigation|breadcrumbs?|routes|icons|consent|dependencies|chunks|layouts?|ads|images?"
)
# The fields of a link, a switch or a message.
_PLAIN_FIELDS = re.compile(
    r"id|key|name|label|title|text|url|href|link|path|to|slug|icon|target|active|children|items|order|type|value"
    r"|enabled|on|variant|variation|default|message|translation|description|src|sizes"
)


class Rating(NamedTuple):
    is_shown: bool
    shown_values: int
    cells: int


@dataclass
class Relevance:
    text: ShownText
    navigation: ShownText
    """The text of the page's menus, header and footer."""

    @classmethod
    async def of(cls, page: Page) -> "Relevance":
        return cls(await ShownText.of(page), ShownText(await page.frames.main.run("navigationText")))

    def rated(self, lists: Sequence[RecordList], url: str) -> list[tuple[Rating, RecordList]]:
        """The real lists of records, best first, and one for each key."""
        best: dict[str, tuple[Rating, RecordList]] = {}
        keys = {each.key for each in lists if each.items and each.parent is None}
        for found in sorted(lists, key=lambda each: -len(each.items))[:_MOST_LISTS]:
            rating = self._rate(found, url)
            # Settings are many short lists, and data a few long ones.
            is_one_of_many = len(keys) > _FEW_LISTS and len(found.items) < _SAMPLE
            is_copy = any(other.key != found.key and other.items == found.items for _, other in best.values())
            if not rating or is_copy or (is_one_of_many and not rating.is_shown):
                continue
            if found.key not in best or rating > best[found.key][0]:
                best[found.key] = rating, found
        return sorted(best.values(), key=lambda pair: pair[0], reverse=True)

    def _rate(self, found: RecordList, url: str) -> Rating | None:
        records = found.records
        if not (records and _is_regular(found) and is_own_list(found, self.text)):
            return None
        values = {value for record in records[:_SAMPLE] for value in values_of(record)}
        shown = [value for value in values if self.text.has(value)]
        in_content = [value for value in shown if not self.navigation.has(value)]
        count = self.text.count(found)
        is_shown = count >= min(2, len(records)) and len(in_content) >= max(len(shown) / 3, 2)
        names = [name.rpartition(".")[2].lower() for name in found.columns]
        is_plain = all(map(_PLAIN_FIELDS.fullmatch, names))
        is_about_the_app = any(map(_ABOUT_THE_APP.fullmatch, _words(f"{urlsplit(url).path} {found.key}")))
        has_values_shown = len(in_content) >= 1.5 * min(count, _SAMPLE)
        if len(records) == 1:
            is_thing = "@type" in names and "headline" not in names  # An article's is about the page itself.
            is_wanted = len(in_content) > 1 and (found.is_named_as_rows or is_thing) and not is_about_the_app
        elif is_shown:
            is_wanted = has_values_shown or not is_about_the_app
        else:
            is_menu = len(shown) > len(records[:_SAMPLE]) / 2 and not in_content
            is_wanted = not (is_plain or is_about_the_app or is_menu or is_report_address(url)) and len(names) > 1
            is_near_top = found.parent is None and len(found.holders) < 4
            is_wanted = is_wanted and (is_near_top or len(records) > 4)
        return Rating(is_shown, len(in_content), len(records) * len(names)) if is_wanted else None


def _is_regular(found: RecordList) -> bool:
    """Whether its records share fields, some of which have plain values."""
    sample = [flat_record(record) for record in found.records[:_SAMPLE]]
    plain = [{name for name, value in each.items() if not isinstance(value, list | dict)} for each in sample]
    common = [name for name in set().union(*plain) if sum(1 for each in plain if name in each) > len(plain) / 2]
    return bool(common) and len(common) >= len(found.columns) / 5


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(text)]
