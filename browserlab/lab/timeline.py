"""Each action of a Lab, with what the page logged, requested and exchanged with devices after it."""

import bisect
import collections
import time
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from browserlab.controller.actions import ACTIONS
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.devices.traffic import Traffic
from browserlab.guard.redaction import redact_string
from browserlab.page.page import Page
from browserlab.webhid.chooser import TabDevices

if TYPE_CHECKING:
    import pandas as pd

MAX_ACTIONS = 10_000
_CLOSED_TABS_KEPT = 10
_COLUMNS = ["step", "time", "tab", "actor", "action", "element", "kind", "detail", "after"]

Event = tuple[float, str, str]
"""Its time, its kind and what it was."""


class Timeline:
    def __init__(self, lab: LabState) -> None:
        lab.audit.appended.connect(self._add_action)
        lab.tab_opened.connect(self._follow)
        self.actions: collections.deque[tuple[float, Mapping[str, Any]]] = collections.deque(maxlen=MAX_ACTIONS)
        self._open: dict[str, tuple[str, Page, Traffic]] = {}
        """By tab: its opener's id, or else its own, and what holds its events."""
        self._closed: collections.deque[tuple[str, str, list[Event]]] = collections.deque(maxlen=_CLOSED_TABS_KEPT)

    def _add_action(self, record: Mapping[str, Any]) -> None:
        self.actions.append((time.time() - record["duration"], record))

    def _follow(self, tab: TabState) -> None:
        tab_id, page, traffic = tab.id, tab.page, tab.feature(TabDevices).bridge.traffic
        opener = next((name for name, each in self._open.items() if each[1] is page.opener), tab_id)
        self._open[tab_id] = opener, page, traffic
        page.closed.connect(lambda _: self._closed.append(_told(tab_id, *self._open.pop(tab_id))))

    def rows(self) -> list[list[Any]]:
        """An event goes to the latest action on its tab that had begun by then, and that could have caused it."""
        rows: list[list[Any]] = []
        causes: dict[str, list[list[Any]]] = collections.defaultdict(list)
        for step, (began, record) in enumerate(sorted(self.actions, key=lambda each: each[0]), 1):
            who = [record[name] for name in ("tab", "actor", "action", "element")]
            rows.append([step, began, *who, "action", record["error"] or record["outcome"], 0.0])
            if record["actor"] != "page" and not ACTIONS[record["action"]].only_looks:
                causes[record["tab"]].append(rows[-1])
        for tab, opener, events in [*self._closed, *(_told(tab, *rest) for tab, rest in self._open.items())]:
            for moment, kind, detail in events:
                # Before anything is done in a popup, its events follow from what opened it.
                for own in (causes[tab], causes[opener]):
                    if at := bisect.bisect(own, moment, key=lambda row: row[1]):
                        step, began, _, *who = own[at - 1][:6]
                        rows.append([step, moment, tab, *who, kind, redact_string(detail), round(moment - began, 3)])
                        break
        return sorted(rows, key=lambda row: row[:2])


def _told(tab_id: str, opener: str, page: Page, traffic: Traffic) -> tuple[str, str, list[Event]]:
    return tab_id, opener, list(_events(page, traffic))


def _events(page: Page, traffic: Traffic) -> Iterator[Event]:
    for _, message in page.console.journal.since():
        yield message.time, "console", f"{message.level}: {message.text}"
    for _, each in page.network.journal.since() + page.network.socket_frames.since():
        yield each.time, "network", f"{each.method} {each.url} {each.error or each.status or ''}".strip()
    for entry in traffic.entries:
        yield entry.report.time, entry.report.api, f"{entry.report.device} {entry.report.summary}"


def timeline_frame(rows: list[list[Any]]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=_COLUMNS)
    return frame.assign(time=pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms"))
