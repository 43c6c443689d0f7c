"""What a grid or a list shows at one moment. Places are in pixels on the screen.

The port is the area through which scrolled content shows, and the room is the length kept for all of that content.
"""

import collections
import functools
import itertools
import math
import re
import statistics
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from browserlab.cdp.session import Json

Axis = Literal["down", "across"]


class ColumnKey(NamedTuple):
    heading: str
    repeat: int
    """How many columns before it have the same heading."""


LOADING_WORDS = "loading|please wait|fetching|lädt|wird geladen|chargement|cargando|加载中|正在加载|読み込み中"
MOST_OF_A_ROW = 0.9  # A gap of this share of a row's height is a missing row.

_PLACEHOLDER = re.compile(rf"(?i)\W*({LOADING_WORDS})\W*|\.\.\.|…")
_WIDEST_SCROLL_BAR = 20
_WIDEST_BLANK_COLUMN = 150
# What a grid may have above its first row that is neither a heading nor a row.
_TOP_MARGIN = 150


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def meets(self, other: "Span") -> bool:
        return min(self.end, other.end) - max(self.start, other.start) > 1


@dataclass(frozen=True)
class Track:
    """How a grid scrolls along one axis. extract/scrolling.js explains the kinds."""

    kind: Literal["own", "bar", "wheel", "outer"]
    port: Span
    room: Span | None
    """The length that is kept for all rows or columns. It is unknown where a script follows the wheel."""
    position: float | None

    @classmethod
    def parse(cls, reply: Json | None) -> Self | None:
        if reply is None:
            return None
        room = Span(*reply["room"]) if reply["room"] else None
        return cls(reply["kind"], Span(*reply["port"]), room, reply["position"])

    @property
    def is_at_start(self) -> bool:
        return self.room is not None and self.room.start >= self.port.start - 1

    @property
    def is_at_end(self) -> bool:
        return self.room is not None and self.room.end <= self.port.end + 1


@dataclass(frozen=True)
class Column:
    key: ColumnKey
    names: tuple[str, ...]
    """Those of its groups, then its own."""
    span: Span


@dataclass
class Line:
    """A row as it is drawn. A cell that is not drawn has no entry."""

    span: Span
    texts: dict[ColumnKey, str]
    links: dict[ColumnKey, str] = field(default_factory=dict)
    items: list[list[Any]] = field(default_factory=list)
    """In a list that is scraped, the fields of the items in this row."""
    kind: str = "b"
    element_id: int = 0
    index: int | None = None

    @property
    def filled(self) -> int:
        """How many of its cells have a value. A row that only says that it is loading has none."""
        values = [text for text in self.texts.values() if text]
        return 0 if all(map(_PLACEHOLDER.fullmatch, values)) else len(values)


@dataclass(frozen=True)
class View:
    columns: list[Column]
    body: list[Line]
    above: list[Line] = field(default_factory=list)
    """Rows that stay above the body while it scrolls."""
    below: list[Line] = field(default_factory=list)
    down: Track | None = None
    across: Track | None = None
    header_bottom: float | None = None
    header_rows: int = 0
    is_busy: bool = False
    is_by_markup: bool = False
    """Whether its columns have only an order, and no true places."""

    @classmethod
    def parse(cls, reply: Json, *, only_in_port: bool = False) -> Self:
        """`only_in_port` leaves out the columns that are scrolled out of sight, which a grid need not draw."""
        across = Track.parse(reply["across"])
        columns = _parse_columns(reply, across if only_in_port else None)

        def lines(zone: str) -> list[Line]:
            return [_parse_line(line, columns) for line in reply[zone]]

        return cls(
            list(columns.values()),
            lines("body"),
            lines("above"),
            lines("below"),
            Track.parse(reply["down"]),
            across,
            reply["headerBottom"],
            reply["headerRows"],
            reply["busy"],
            any(column.get("isNominal") for column in reply["columns"]),
        )

    def track(self, axis: Axis) -> Track | None:
        return self.down if axis == "down" else self.across

    @functools.cached_property
    def row_height(self) -> float:
        written = [line for line in self.body if line.filled] or self.body
        return statistics.median(line.span.length for line in written) if written else 0

    @functools.cached_property
    def row_gap(self) -> float:
        gaps = [lower.span.start - upper.span.end for upper, lower in itertools.pairwise(self.body)]
        return max(0, statistics.median_low(gaps)) if gaps else 0

    @functools.cached_property
    def port(self) -> Span:
        """Where the body's rows show, between whatever stays above and below them."""
        if self.down is None:
            return Span(self.body[0].span.start, self.body[-1].span.end) if self.body else Span(0, 0)
        whole, room = self.down.port, self.down.room or self.down.port
        middle = (whole.start + whole.end) / 2
        bottoms = [self.header_bottom or whole.start, *(line.span.end for line in self.above)]
        tops = [line.span.start for line in self.below]
        start = max(whole.start, room.start, *(bottom for bottom in bottoms if bottom < middle))
        end = min(whole.end, room.end, *(top for top in tops if top > middle))
        return Span(start, end)

    @functools.cached_property
    def runs(self) -> list[list[Line]]:
        """The rows in the port and those that follow on from them, parted wherever a row is missing.

        A row that has the focus stays drawn far from the rest, and a spacer is a tall row with nothing in it.
        """
        runs: list[list[Line]] = []
        for line in self.body:
            if not line.filled and line.span.length > 1.5 * self.row_height:
                continue
            if runs and line.span.start - runs[-1][-1].span.end < self.row_gap + MOST_OF_A_ROW * self.row_height:
                runs[-1].append(line)
            else:
                runs.append([line])
        return [run for run in runs if Span(run[0].span.start, run[-1].span.end).meets(self.port)]

    @functools.cached_property
    def lines(self) -> list[Line]:
        """The rows that may be taken. Beyond the port they end at the first that may still be waiting for its cells."""
        lines = [line for run in self.runs for line in run]
        fewest = max(1, min((line.filled for line in self.lines_in_port), default=1))
        return list(
            itertools.takewhile(lambda line: line.span.start < self.port.end - 1 or line.filled >= fewest, lines)
        )

    @functools.cached_property
    def lines_in_port(self) -> list[Line]:
        return [line for run in self.runs for line in run if line.span.meets(self.port)]

    @property
    def rows_lacking_above(self) -> float:
        """How many rows would fit between the top of the port and the first row."""
        margin = _TOP_MARGIN if self.down and self.down.is_at_start else 0
        return (self.runs[0][0].span.start - self.port.start - self.row_gap - margin) / self.row_height

    @property
    def rows_lacking_below(self) -> float:
        return (self.port.end - self.runs[-1][-1].span.end - self.row_gap) / self.row_height

    @property
    def has_blank_row(self) -> bool:
        return any(not line.filled for line in self.lines_in_port)

    @property
    def has_gap_between_columns(self) -> bool:
        """Whether there is room for a further column between two that are drawn, or after them."""
        spans = [column.span for column in self.columns]
        if self.across and self.across.kind == "own" and self.across.position and not self.is_by_markup:
            spans.append(Span(self.across.port.end, math.inf))
        reached = itertools.accumulate((span.end for span in spans), max)
        widest_gap = max((span.start - end for end, span in zip(reached, spans[1:], strict=False)), default=0)
        return widest_gap > max(_WIDEST_BLANK_COLUMN, min((span.length for span in spans), default=0))

    def shows_same_as(self, other: "View") -> bool:
        return (self.columns, self.body) == (other.columns, other.body)


def _parse_columns(reply: Json, across: Track | None) -> dict[int, Column]:
    """By their index in the reply. Spacers are left out and, with `across`, so is what is scrolled out of sight."""
    spans = [Span(column["left"], column["right"]) for column in reply["columns"]]
    in_sight = None
    if across:  # Pinned columns may be outside of the pane that scrolls.
        left, right = reply["sides"]
        in_sight = Span(min(across.port.start, left), max(across.port.end, right))
    seen: collections.Counter[str] = collections.Counter()
    columns = {}
    for at, (column, span) in enumerate(zip(reply["columns"], spans, strict=True)):
        names = tuple(column["names"])
        if in_sight and not column.get("isNominal") and not span.meets(in_sight):
            continue
        is_blank = not names and not any(line["texts"][at] for line in reply["body"])
        is_spacer = not _WIDEST_SCROLL_BAR < span.length <= _WIDEST_BLANK_COLUMN
        if is_blank and (is_spacer or sum(map(span.meets, spans)) > 1):
            continue
        name = names[-1] if names else ""
        columns[at] = Column(ColumnKey(name, seen[name]), names, span)
        seen[name] += 1
    return columns


def _parse_line(reply: Json, columns: dict[int, Column]) -> Line:
    texts, links = reply["texts"], reply.get("links")
    return Line(
        Span(reply["top"], reply["bottom"]),
        {column.key: texts[at] for at, column in columns.items() if texts[at] is not None},
        {column.key: links[at] for at, column in columns.items() if links and links[at]},
        reply.get("items", []),
        reply["kind"],
        reply["id"],
        reply["index"],
    )
