"""A source's size and first rows, as short texts without secrets."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from browserlab.extract.candidates import Candidate
from browserlab.extract.discovery import PREVIEW_ROWS
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_text
from browserlab.known_secrets import REDACTED, scrub

_COLUMNS = 12
_LONGEST_CELL = 60


@dataclass(frozen=True)
class Preview:
    size: str
    """Such as "10 rows on this page × 6 columns", or why that is not known."""
    columns: list[str]
    rows: list[list[str]]


def preview_of(source: Candidate) -> Preview:
    if source.problem or source.rows is None:
        return Preview(f"cannot be read: {source.problem}" if source.problem else "not fetched yet", [], [])
    return Preview(_size(source), *first_rows(source.rows.columns, source.rows.rows))


def first_rows(columns: Sequence[Hashable], rows: Sequence[Sequence[object]]) -> tuple[list[str], list[list[str]]]:
    names = [str(name) for name in columns[:_COLUMNS]]
    texts = [[_cell(name, cell) for name, cell in zip(names, row, strict=False)] for row in rows[:PREVIEW_ROWS]]
    return [_short(name) for name in names], texts


def _size(source: Candidate) -> str:
    assert source.rows
    columns, rows = _counted(len(source.rows.columns), "column"), _counted(len(source.rows.rows), "row")
    if source.rows.was_swept:
        return f"{columns}, and rows that are drawn as it scrolls"
    if source.rows.is_later_page:
        return f"{columns}, {rows} on a page past the first"
    return f"{columns}, {rows} and more pages" if source.is_paged else f"{columns}, {rows}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _cell(column: str, value: object) -> str:
    if value is None or value == "":
        return ""
    return REDACTED if looks_secret(column.rpartition(".")[2]) else _short(str(value))


def _short(text: str) -> str:
    line = " ".join(scrub(redact_text(text[:5000])).split()).encode(errors="replace").decode()
    return line if len(line) <= _LONGEST_CELL else f"{line[: _LONGEST_CELL - 1]}…"
