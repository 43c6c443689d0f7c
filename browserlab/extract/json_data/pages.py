"""The pager's decisions and the final checks where the rows come from answers."""

import dataclasses
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from browserlab.extract import checks
from browserlab.extract.batches import Batch, CollectedRows, Row
from browserlab.extract.counts import StatedCount
from browserlab.extract.json_data.joining import Part, first_gap, in_order, join
from browserlab.extract.json_data.lists import Record
from browserlab.extract.json_data.masking import batch_of
from browserlab.extract.json_data.reading import AnswerReader, failure_of
from browserlab.extract.paging_rules import Pages
from browserlab.guard.page_data import warn_of_masks

if TYPE_CHECKING:
    import pandas as pd

_MOST_EQUAL_ANSWERS = 3


@dataclass
class CollectedAnswers(CollectedRows):
    """Its batches only count the rows. The frame is made from the answers, once it is known how they fit together."""

    reader: AnswerReader = field(kw_only=True)

    @property
    def parts(self) -> list[Part]:
        return in_order(self.reader.series.parts) if self.reader.series else []

    def total(self) -> StatedCount | None:
        """What the last answer states, or else the page. Past the last page some servers state 0."""
        stated = [each.claims.total for each in self.parts if each.records and each.claims.total]
        stated = [each for each in stated if each.is_sure]
        if stated:
            return min(stated[0], stated[-1], key=lambda each: each.total)
        first, last = ([each for each in self.batches[at].stated if each.kind != "page"] for at in (0, -1))
        lasting = {each.total for each in last}
        return next((each for each in first if each.is_sure and each.total in lasting), None)

    def records(self) -> list[Record]:
        total = self.total() if self.batches else None
        return join(self.parts, total.total if total else None)

    def to_frame(self, *, release_rows: bool = False) -> "tuple[pd.DataFrame, list[str]]":
        batch = batch_of(self.records()[: self.limit])
        batch.checks = [check for each in self.batches for check in each.checks]
        batch.warnings = [warning for each in self.batches for warning in each.warnings]
        whole = CollectedRows(self.url, self.locale, self.raw, None, [batch], self.warnings, self.began, True)
        frame, warnings = whole.to_frame()
        frame.attrs["pages"] = sum(1 for each in self.parts if each.records) or 1
        if self.reader.series:
            frame.attrs["key"] = self.reader.series.model.key
        warn_of_masks(batch.rows)
        return frame, warnings


@dataclass
class AnswerPages(Pages):
    collected: CollectedAnswers

    def compare_page(self, reading: Batch) -> None:
        """An answer need not have as many rows as the page shows at a time."""

    def lacks_rows(self) -> bool:
        total = self.collected.total()
        return total is not None and self.collected.count < total.total

    def has_all_rows(self) -> bool:
        parts = self.collected.parts
        is_stated_by_server = any(each.claims.total and each.claims.total.is_sure for each in parts)
        return is_stated_by_server and not self.lacks_rows() and not parts[-1].claims.more

    def is_whole(self) -> bool:
        parts = self.collected.parts
        return self.has_all_rows() or bool(parts and parts[-1].claims.is_last)

    def add(self, reading: Batch, rows: list[Row]) -> None:
        self.collected.batches.append(dataclasses.replace(reading, rows=rows, marks=[]))
        self.last, self.is_appending = reading, True
        self.collected.reader.has_moved_on = False

    def moves_within_rows(self, reading: Batch) -> bool:
        if not self.collected.reader.has_moved_on or self.has_all_rows() or len(reading.rows) > len(self.last.rows):
            return False
        if self._is_past_last_page():
            return False
        self.add(reading, [])
        return True

    def add_page(self, reading: Batch, rows: list[Row], fingerprint: int | None) -> bool:
        self.add(reading, rows)
        return not self._is_past_last_page()

    def _is_past_last_page(self) -> bool:
        """A control that is never disabled leads on to empty answers, or to the last one again and again."""
        series, parts = self.collected.reader.series, self.collected.parts
        if series is None or len(parts) < 2:
            return False
        if not parts[-1].records:
            return not parts[-1].claims.more
        last = parts[-_MOST_EQUAL_ANSWERS:]
        if len(last) < _MOST_EQUAL_ANSWERS or any(each.records != last[0].records for each in last):
            return False
        if self.lacks_rows() and not last[0].id_field and len(set(map(repr, last[0].records))) == 1:
            return False  # The rows are all alike, and the total will end it.
        series.parts = [each for each in series.parts if each not in last[1:]]
        if not last[0].id_field:
            self.collected.warnings.append(
                "Paging stopped because the site kept giving the same page. It is kept once."
            )
        self.collected.reader.has_moved_on = False
        return True

    def check_end(self, *, has_next: bool) -> None:
        if self.why_stopped:
            self.collected.warnings.append(self.why_stopped)

    def check_whole(self, *, has_paged: bool) -> None:
        """Raise what has failed, and note in the last batch what the rows agree or disagree with."""
        collected, last = self.collected, self.collected.batches[-1]
        series = collected.reader.series
        if series and series.failures and not (collected.is_full and not first_gap(collected.parts)):
            raise failure_of(next(iter(series.failures.values())))
        comparison = self._compare(has_paged=has_paged)
        if comparison and comparison.proves_whole:
            checks.record(last, comparison)
        elif gap := first_gap(collected.parts):
            last.mismatch = f"the page has not fetched {gap}, and must be paged from its start"
        elif collected.reader.lacks_first_page and checks.LATER_ADDRESS.search(collected.url):
            collected.warnings.append("The page was opened past its first page, so the earlier rows are left out.")
        elif collected.reader.lacks_first_page:
            last.mismatch = "the page never fetched its first rows, so use tab.table or tab.scrape, which read them"
        elif not collected.is_full:
            checks.record(last, comparison)

    def _compare(self, *, has_paged: bool) -> checks.Comparison | None:
        parts, total, count = self.collected.parts, self.collected.total(), len(self.collected.records())
        claims = parts[-1].claims
        if total is None and len(parts) == 1 and claims.total and claims.total.total == count and not claims.more:
            return checks.Comparison(f'The {count:,} rows agree with "{claims.total.words}".')
        if total and count == total.total:
            return checks.Comparison(f'The {count:,} rows agree with "{total.words}".', proves_whole=True)
        shortfall = self._shortfall(total, count)
        if shortfall and has_paged:
            return checks.Comparison(shortfall, is_mismatch=True)
        if shortfall:
            return checks.Comparison(f"Only the answers so far were read: {shortfall}.")
        if total:
            words = f'The {count:,} rows are more than "{total.words}" accounts for.'
            self.collected.warnings.append(f"{words} Some may have come twice.")
            return checks.Comparison(words)
        return checks.Comparison("The last answer says that no more rows follow.") if claims.is_last else None

    def _shortfall(self, total: StatedCount | None, count: int) -> str | None:
        parts = self.collected.parts
        claims = parts[-1].claims
        if total and count < total.total:
            return f'the site says "{total.words}", and {count:,} of {total.total:,} rows were read'
        if claims.more and parts[-1].records:
            return f'the last answer says "{claims.more}"'
        pages = claims.pages or next((each for each in self.collected.batches[-1].stated if each.kind == "page"), None)
        turned = len(parts) if claims.pages else max(len(parts), pages.first if pages else 0)
        if pages and pages.is_sure and not total and turned < pages.total and count:
            return f'the site says "{pages.words}", and {turned} pages were read'
        return None
