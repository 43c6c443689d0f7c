"""What `tab.data()` asks of each kind of source: what it found, and the call that reads it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from browserlab.extract.batches import Batch
from browserlab.page.frames import Frame

Kind = Literal["table", "list", "chart", "response", "embedded", "file"]


@dataclass(frozen=True)
class Reading:
    """A call of one of the tab's methods. A source's code and its `to_frame` are both made from it."""

    method: str
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Candidate:
    kind: Kind
    name: str
    """What the page calls it: a caption, a heading, a link's text or an address's path."""
    reading: Reading
    """Without paging, which `tab.data()` adds."""
    rows: Batch | None = None
    """What the page holds now. None for a file, and for what cannot be read."""
    problem: str | None = None
    """Why it cannot be read."""
    frame: Frame | None = None
    element_id: int | None = None
    """The element that shows it: the table, the box around the items, the chart or the link."""
    is_aside: bool = False
    """It stands beside the main content."""
    is_paged: bool = False
    """More of it comes by a pager or by scrolling."""
    server_has_more: bool = False
    """A response's last answer suggests that more rows follow."""

    def is_same_source(self, other: "Candidate") -> bool:
        """Whether the same call reads both, and they begin with the same row."""
        first, others_first = (each.rows.rows[:1] if each.rows else [] for each in (self, other))
        return self.reading == other.reading and first == others_first
