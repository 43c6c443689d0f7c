"""The pager's decisions. Nothing here reads the page or the clock: `tab/paging.py` brings the evidence."""

import dataclasses
import enum
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from browserlab.extract import checks
from browserlab.extract.batches import Batch, CollectedRows, Row
from browserlab.extract.new_rows import continues

# How long a page that shows no sign of work gets to bring more rows, or a control that leads to them.
QUIET_SECONDS = 2.0
# Scrolling on stops before that, since a page at its end may answer each scroll with a request that brings nothing.
SCROLLING_SECONDS = 1.5
# How long a page gets after a click on a control that is still there, and how long a spinner stands for one.
SLOW_SECONDS = 5.0
# A server that answers every page number with its last page would never end.
_MOST_EQUAL_PAGES = 3


class Awaited(enum.Enum):
    CONTROL = enum.auto()
    """The control for the next page. It may be drawn after the rows, or be disabled while they load."""
    PAGE = enum.auto()
    """The rows after a click on that control."""
    SCROLLED_ROWS = enum.auto()


class Evidence(NamedTuple):
    quiet_seconds: float
    """How long the page has shown no sign of bringing it."""
    is_time_up: bool = False
    has_all_rows: bool = False
    """The rows have reached the count that the page states."""
    lacks_rows: bool = False
    """They are fewer than that count."""
    awaits_answer: bool = False
    shows_spinner: bool = False
    request_failed: bool = False
    has_control: bool = False


def keeps_waiting(awaited: Awaited, evidence: Evidence) -> bool:
    """Whether what has not come yet may still come."""
    quiet = evidence.quiet_seconds
    if evidence.is_time_up:
        return False
    if awaited is Awaited.SCROLLED_ROWS:
        if evidence.awaits_answer:
            return True
        is_loading = evidence.shows_spinner and not evidence.request_failed
        return not evidence.has_all_rows and (quiet <= QUIET_SECONDS or is_loading)
    if evidence.has_all_rows:
        return False
    if awaited is Awaited.CONTROL:
        is_loading = evidence.awaits_answer or evidence.shows_spinner
        return (evidence.lacks_rows and quiet < QUIET_SECONDS) or (is_loading and quiet < SLOW_SECONDS)
    is_slow = evidence.has_control and not evidence.request_failed
    return quiet < QUIET_SECONDS or (is_slow and quiet <= SLOW_SECONDS)


def depends_on(awaited: Awaited, evidence: Evidence, sign: Literal["awaits_answer", "shows_spinner"]) -> bool:
    """Whether a sign that has not been looked for yet would change the decision."""
    with_sign = (
        evidence._replace(awaits_answer=True) if sign == "awaits_answer" else evidence._replace(shows_spinner=True)
    )
    return keeps_waiting(awaited, with_sign) != keeps_waiting(awaited, evidence)


@dataclass
class Pages:
    """The readings so far, and what they say about whether the rows are complete."""

    collected: CollectedRows
    is_endless: bool
    """Whether more rows come by scrolling."""
    last: Batch = field(init=False)
    is_appending: bool = False
    """Whether new rows have been seen to be added below the earlier ones."""
    fingerprints: set[int] = field(default_factory=set)
    visited: set[str] = field(default_factory=set)
    """The addresses of the pages."""
    why_stopped: str = ""
    _equal_pages: int = 0

    def compare_page(self, reading: Batch) -> checks.Comparison | None:
        """None if only a part of the page's rows is meant to be there."""
        limit = self.collected.limit
        is_cut = limit is not None and self.collected.count + len(reading.rows) >= limit
        return None if is_cut or (self.is_endless and not reading.was_swept) else checks.compare_page(reading)

    def is_short(self, reading: Batch) -> bool:
        comparison = self.compare_page(reading)
        return comparison is not None and comparison.is_mismatch

    def lacks_rows(self) -> bool:
        comparison = self._compare_all()
        return comparison is not None and comparison.is_mismatch

    def has_all_rows(self) -> bool:
        """Whether they have reached a count that the first page stated too, and so is not of those loaded so far."""
        first, comparison = self.collected.batches[0], self._compare_all()
        is_lasting = any(old.total == new.total for old in first.stated for new in self.last.stated)
        return len(self.collected.batches) > 1 and is_lasting and comparison is not None and comparison.proves_whole

    def is_whole(self) -> bool:
        """Like `has_all_rows`, but one page is enough if it says "1–7 of 7". "7 results" may be those loaded so far."""
        comparison = self._compare_all()
        states_part = any(each.kind != "total" for each in self.last.stated)
        return self.has_all_rows() or (states_part and comparison is not None and comparison.proves_whole)

    def add(self, reading: Batch, rows: list[Row]) -> None:
        """`rows` are those of the reading that are new."""
        self.is_appending = continues(self.last, reading)
        others = reading.other_entries
        if len(rows) < len(reading.rows):  # The earlier rows are still shown.
            others = max(0, others - self.last.other_entries)
        batch = dataclasses.replace(reading, rows=rows, marks=[], other_entries=others)
        if (comparison := self.compare_page(reading)) and comparison.is_mismatch:
            checks.record(batch, comparison)
        self.collected.batches.append(batch)
        self.last = reading

    def moves_within_rows(self, reading: Batch) -> bool:
        """Whether the page has turned to rows that were collected before it showed them, as fetched ones may be."""
        return False

    def add_page(self, reading: Batch, rows: list[Row], fingerprint: int | None) -> bool:
        """False if paging ends here. With no new `rows`, it is a page just like the one before."""
        if fingerprint in self.fingerprints:
            return False  # The site is back at an earlier page, or has drawn its last page again.
        self._equal_pages = 0 if rows else self._equal_pages + 1
        if self._equal_pages >= _MOST_EQUAL_PAGES:
            del self.collected.batches[1 - _MOST_EQUAL_PAGES :]
            warning = "Paging stopped because the site kept giving the same page. It is kept once."
            self.collected.warnings.append(warning)
            return False
        self.add(reading, rows or reading.rows)
        return True

    def check_end(self, *, has_next: bool) -> None:
        """Compare all rows with the page's count. `has_next` says whether the caller passed next=."""
        batches, comparison = self.collected.batches, self._compare_all()
        shows_pager = self.last.has_next_control or (len(batches) == 1 and checks.has_pager(self.last))
        if comparison and comparison.is_mismatch and shows_pager and not has_next:
            self.collected.warnings.append(
                f"Scrolling brought no more rows, though {comparison.words}. Pass next=True."
            )
        elif comparison and comparison.is_mismatch and self.why_stopped:
            batches[-1].mismatch = f"{comparison.words}. {self.why_stopped.removesuffix('.')}"
        else:
            checks.record(batches[-1], comparison)
        if self.why_stopped:
            self.collected.warnings.append(self.why_stopped)

    def _compare_all(self) -> checks.Comparison | None:
        return checks.compare_all(self.collected.batches, self.last, self.collected.url)
