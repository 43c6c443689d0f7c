"""Rows as text, as one reading of a page gives them, and all the readings of a call as one DataFrame."""

import datetime as dt
import numbers
import operator
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab.errors import InvalidArgumentError
from browserlab.extract.counts import StatedCount
from browserlab.guard.secret_text import redact_url
from browserlab.page.frames import Document, Frame

if TYPE_CHECKING:
    import pandas as pd

Row = Sequence[Any]


_TOTAL = re.compile(r"(?i)((grand |sub)?totale?s?|sum|summe|gesamt|insgesamt|итого|[合总總][计計])\W*")


def check_count(name: str, value: Any) -> None:
    if value is not None and (not isinstance(value, numbers.Integral) or int(value) < 0):
        raise InvalidArgumentError(f"{name}={value!r} is not a number of rows. Pass a whole number.")


def with_none_for_missing(frame: "pd.DataFrame") -> "pd.DataFrame":
    """The same values as Python objects, with None in place of NA, NaN and NaT."""
    return frame.astype(object).where(frame.notna(), None)


def is_total_label(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text))


class RowMark(NamedTuple):
    """What tells a row from an equal one in another reading."""

    element_id: int | None
    """None where the element says nothing about the row, as in a grid that recycles its elements."""
    top: int
    """How far down the row lies in what scrolls, in pixels."""


@dataclass(frozen=True)
class DeclaredRows:
    """A grid's aria-rowcount. Some grids count their header rows in it, and some do not."""

    count: int
    header_rows: int
    drawn_rows: int
    """The rows to compare it with: header, data, footer, full-width and empty rows."""


@dataclass
class Batch:
    columns: list[Hashable]
    rows: list[Row]
    marks: list[RowMark] = field(default_factory=list)
    """One for each row. Only paging asks for them."""
    language: str | None = None
    verbatim: set[Hashable] = field(default_factory=set)
    """Columns that are never typed, such as addresses."""
    for_programs: set[Hashable] = field(default_factory=set)
    """Columns that are not written in the page's language, such as data attributes."""
    attrs: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    has_footer: bool = False
    """Its footer was asked for as rows."""
    frame: Frame | None = None
    document: Document | None = None
    element_id: int | None = None
    """The table, or the first item."""
    declared: DeclaredRows | None = None
    stated: list[StatedCount] = field(default_factory=list)
    """What the texts around it say of its size, nearest first."""
    is_later_page: bool = False
    """Whether its pager shows that there are pages before it."""
    has_next_control: bool = False
    is_counted: bool = False
    """Whether one of its `checks` is against a count that the page states."""
    other_entries: int = 0
    """What a stated count may take in besides `rows`: titles of groups, or items that the selector leaves out."""
    skipped: int = 0
    """How many rows were left out because an earlier reading has them."""
    was_swept: bool = False
    """Whether it was scrolled through to its end."""
    checks: list[str] = field(default_factory=list)
    """What it was compared with, and agreed with."""
    mismatch: str | None = None
    """What it does not agree with, so that the call must fail."""

    @property
    def entries(self) -> int:
        return len(self.rows) + self.other_entries


@dataclass
class CollectedRows:
    """The rows of one call, over any number of pages. They are typed together, so every page's evidence counts."""

    url: str
    locale: str | None = None
    raw: bool = False
    limit: int | None = None
    batches: list[Batch] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    began: dt.datetime = field(default_factory=lambda: dt.datetime.now(dt.UTC))
    keep_line_breaks: bool = False
    """In a file they are data. On a page they are layout, and become spaces."""

    @property
    def count(self) -> int:
        return sum(len(batch.rows) for batch in self.batches)

    @property
    def is_full(self) -> bool:
        return self.limit is not None and self.count >= self.limit

    def to_frame(self, *, release_rows: bool = False) -> "tuple[pd.DataFrame, list[str]]":
        """The frame, and what to warn of. `release_rows` empties the batches, which leaves more memory for typing."""
        from browserlab.extract.columns import typed_frame

        batches = list(self.batches) or [Batch([], [])]
        columns: dict[Hashable, list[Any]] = {name: [] for batch in batches for name in batch.columns}
        for batch in batches:
            places = {name: at for at, name in enumerate(batch.columns)}
            for name, values in columns.items():
                if name in places:
                    values += map(operator.itemgetter(places[name]), batch.rows)
                else:
                    values += [None] * len(batch.rows)
        count, total_warning = self.count, _total_warning(batches[-1])
        if release_rows:
            for batch in batches:
                batch.rows.clear()
        frame, doubts = typed_frame(
            columns if self.limit is None else {name: values[: self.limit] for name, values in columns.items()},
            language=batches[0].language,
            locale=self.locale,
            raw=self.raw,
            keep_line_breaks=self.keep_line_breaks,
            verbatim={name for batch in batches for name in batch.verbatim},
            for_programs=batches[0].for_programs,
        )
        frame.attrs |= batches[0].attrs | {"units": batches[0].attrs.get("units", {}) | frame.attrs["units"]}
        if total_warning and len(frame) == count:
            doubts.append(total_warning)
        frame.attrs |= {
            "url": redact_url(self.url),
            "time": self.began.isoformat(timespec="seconds"),
            "pages": len(self.batches),
            "checks": list(dict.fromkeys(check for batch in batches for check in batch.checks)),
        }
        warnings = [each for batch in batches for each in batch.warnings] + self.warnings + doubts
        return frame, list(dict.fromkeys(warnings))


def _total_warning(batch: Batch) -> str | None:
    """A total among the rows would be counted twice in a sum."""
    label = next((str(cell) for cell in batch.rows[-1] if cell), "") if len(batch.rows) > 2 else ""
    is_total = _TOTAL.fullmatch(label) and not batch.has_footer
    return f"The last row is {label!r}, which may sum up the others. Drop it with .iloc[:-1]." if is_total else None
