"""Each action of a Lab, with what the page logged, requested and exchanged with devices after it."""

import collections
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.guard.redaction import redact_string
from browserlab.trace.events import Causes, EventReader, may_cause_events, opener_of

if TYPE_CHECKING:
    import pandas as pd

MAX_ACTIONS = 10_000
_CLOSED_TABS_KEPT = 10


class Row(NamedTuple):
    step: int
    time: float
    tab: str | None
    actor: str
    action: str
    element: str | None
    kind: str
    detail: str
    after: float
    """The seconds since its action began."""


class TabEvents(NamedTuple):
    tab: str
    opener: str
    """The tab that opened it, or else its own id."""
    events: list[tuple[float, str, str]]
    """The time, the kind and the summary of each."""


class Timeline:
    """Keeps a Lab's latest actions, and the events of its open and recently closed tabs."""

    def __init__(self, lab: LabState) -> None:
        lab.audit.appended.connect(self._add_action)
        lab.tab_opened.connect(self._follow)
        self.actions: collections.deque[tuple[float, Mapping[str, Any]]] = collections.deque(maxlen=MAX_ACTIONS)
        self._openers: dict[TabState, str] = {}
        self._closed: collections.deque[TabEvents] = collections.deque(maxlen=_CLOSED_TABS_KEPT)

    def rows(self) -> list[Row]:
        """An event goes to the latest action on its tab that had begun by then, and that could have caused it."""
        rows: list[Row] = []
        causes = Causes[Row]()
        for step, (began, record) in enumerate(sorted(self.actions, key=lambda each: each[0]), 1):
            tab, actor, action = record["tab"], record["actor"], record["action"]
            result = record["error"] or record["outcome"]
            rows.append(Row(step, began, tab, actor, action, record["element"], "action", result, 0.0))
            if may_cause_events(record):
                causes.add(tab, began, rows[-1])
        for tab, opener, events in [*self._closed, *map(self._events_of, self._openers)]:
            for moment, kind, detail in events:
                if cause := causes.of(moment, tab, opener):
                    text, after = redact_string(detail), round(moment - cause.time, 3)
                    rows.append(cause._replace(time=moment, tab=tab, kind=kind, detail=text, after=after))
        return sorted(rows, key=lambda row: (row.step, row.time))

    def _add_action(self, record: Mapping[str, Any]) -> None:
        self.actions.append((time.time() - record["duration"], record))

    def _follow(self, tab: TabState) -> None:
        self._openers[tab] = opener_of(tab)
        tab.page.closed.connect(lambda _: self._keep_closed(tab))

    def _keep_closed(self, tab: TabState) -> None:
        self._closed.append(self._events_of(tab))
        del self._openers[tab]

    def _events_of(self, tab: TabState) -> TabEvents:
        events = [(each.time, each.kind, each.summary) for each in EventReader(tab).read()]
        return TabEvents(tab.id, self._openers[tab], events)


def timeline_frame(rows: list[Row]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(Row._fields))
    return frame.assign(time=pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms"))
