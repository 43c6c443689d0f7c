"""What an answer says about the rows beyond it: their total, and whether more follow."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from browserlab.extract.counts import StatedCount
from browserlab.extract.json_data.lists import RecordList

# The most telling first: a grid's "recordsFiltered" counts these rows, and its "recordsTotal" all that there are.
_TOTALS = [
    re.compile(each)
    for each in (
        r"recordsfiltered|itotaldisplayrecords|filtered\w*count",
        r"x?total(count|items|results|records|rows|elements|entries|hits|size|docs)|odatacount|numfound|nbhits",
        r"recordstotal|total|totalvalue|(row|record|result)count|lastrow",
        r"count",
    )
]
_HAS_MORE = re.compile(r"has(more|next)(page|pages|items|results)?|more")
_NEXT = re.compile(r"(odata)?next(link|url|page|pageurl)?")
_CURSOR = re.compile(r"(next|end)?cursor|next(page)?(token|offset|id)?|after|continuation(token)?")
_PAGE_COUNT = re.compile(r"totalpages|pagecount|lastpage|nbpages|numpages")
_ABOUT_PAGING = re.compile(r"(?i)_?(meta(data)?|pag(e|es|ing|ination|e_?info|er)|links|info|total|cursor)")


class Claims(NamedTuple):
    total: StatedCount | None = None
    pages: StatedCount | None = None
    more: str | None = None
    """The words by which it says that more rows follow."""
    is_last: bool = False
    is_later: bool = False
    """It says that rows come before it."""
    has_cursor: bool = False
    """It says where further rows would begin. Some servers do so in their last answer too."""

    def suggests_more_than(self, count: int) -> bool:
        if self.total and self.total.is_sure:
            return count < self.total.total
        return not self.is_last and bool(self.more or self.has_cursor)


def claims_of(found: RecordList, headers: Mapping[str, str]) -> Claims:
    facts = list(_facts(found))
    for name, value in headers.items():
        if name.lower() == "content-range" and (total := re.search(r"/(\d+)$", value)):
            facts.append(("totalcount", name, total[1]))
        elif name.lower() in ("x-total-count", "x-total", "x-wp-total", "total-count"):
            facts.append(("totalcount", name, value))
    flags = [(name, value) for word, name, value in facts if _HAS_MORE.fullmatch(word) and value in (True, False)]
    links = [name for word, name, value in facts if _NEXT.fullmatch(word) and isinstance(value, str) and "?" in value]
    more = [f"{name}: true" for name, value in flags[:1] if value] if flags else [f"{name}: …" for name in links]
    pages = next(
        filter(None, (_count(name, value) for word, name, value in facts if _PAGE_COUNT.fullmatch(word))), None
    )
    is_later = any(_leads_back(word, value) for word, _, value in facts)
    has_cursor = any(_CURSOR.fullmatch(word) and value for word, _, value in facts)
    return Claims(_total(found, facts), pages, next(iter(more), None), bool(flags) and not more, is_later, has_cursor)


def _leads_back(word: str, value: Any) -> bool:
    is_link = word in ("previous", "prev") and isinstance(value, str) and "/" in value
    return is_link or (word == "haspreviouspage" and value is True)


def _is_sum_of_column(found: RecordList, number: int) -> bool:
    columns: list[list[Any]] = [[record.get(name) for record in found.records] for name in found.columns]
    numeric = [column for column in columns if all(type(each) is int for each in column)]
    # The ids 1 to 10 add up to 55 by chance.
    return any(sum(column) == number and column != sorted(column) for column in numeric)


def _total(found: RecordList, facts: list[tuple[str, str, Any]]) -> StatedCount | None:
    if any(word == "relation" and value == "gte" for word, _, value in facts):  # Elasticsearch has stopped counting.
        return None
    for pattern in _TOTALS:
        for word, name, value in facts:
            count = _count(name, value) if pattern.fullmatch(word) else None
            if count is None or (word == "total" and _is_sum_of_column(found, count.total)):
                continue
            # A bare "count" or "total" may be that of this answer alone.
            is_sure = word not in ("count", "total", "rowcount") or count.total > len(found.items)
            return dataclasses.replace(count, is_sure=is_sure)
    return None


def _count(name: str, value: Any) -> StatedCount | None:
    is_whole_number = type(value) in (int, str) and re.fullmatch(r"[0-9]{1,15}", str(value))
    return StatedCount("total", f"{name}: {value}", int(value)) if is_whole_number else None


def _facts(found: RecordList) -> Iterator[tuple[str, str, Any]]:
    """The plain values around a list, nearest first: each one's name in bare letters, its name, and itself."""
    for holder in found.holders[:3]:
        yield from _facts_in(holder, "")


def _facts_in(holder: Mapping[str, Any], outer: str) -> Iterator[tuple[str, str, Any]]:
    for name, value in holder.items():
        if not isinstance(value, dict | list):
            word = re.sub(r"[\W_]", "", name).lower()
            yield "totalvalue" if (outer, word) == ("total", "value") else word, name, value
    for name, value in holder.items():
        if isinstance(value, dict) and _ABOUT_PAGING.fullmatch(name):
            yield from _facts_in(value, name)
