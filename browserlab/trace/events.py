"""What a page logs, requests and exchanges with devices, and the action that each of those follows from."""

import bisect
import collections
import itertools
from collections.abc import Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from browserlab.controller.actions import ACTIONS
from browserlab.controller.tab_state import TabState
from browserlab.devices.traffic import Entry, Traffic
from browserlab.page.console import Message
from browserlab.page.exchange import Exchange
from browserlab.page.journal import next_serial
from browserlab.webhid.chooser import TabDevices

T = TypeVar("T")


class Event(NamedTuple):
    time: float
    kind: str
    """"console", "network", or the API of a device."""
    source: Message | Exchange | Entry

    @property
    def summary(self) -> str:
        """One line, which is not masked yet."""
        source = self.source
        if isinstance(source, Message):
            return f"{source.level}: {source.text}"
        if isinstance(source, Exchange):
            return f"{source.method} {source.url} {source.error or source.status or ''}".strip()
        return f"{source.report.device} {source.report.summary}"


class EventReader:
    """Gives each event of a tab once."""

    def __init__(self, tab: TabState) -> None:
        self._page, self._traffic = tab.page, tab.feature(TabDevices).bridge.traffic
        self._serial = self._report_number = 0

    def read(self) -> list[Event]:
        console, network, since = self._page.console, self._page.network, self._serial
        events = [Event(message.time, "console", message) for _, message in console.journal.since(since)]
        for _, exchange in network.journal.since(since) + network.socket_frames.since(since):
            events.append(Event(exchange.time, "network", exchange))
        for entry in reversed(list(_reports_after(self._traffic, self._report_number))):
            events.append(Event(entry.report.time, entry.report.api, entry))
            self._report_number = entry.seq
        self._serial = next_serial()
        return events


def _reports_after(traffic: Traffic, number: int) -> Iterator[Entry]:
    """The newest first."""
    return itertools.takewhile(lambda entry: entry.seq > number, reversed(traffic.entries))


def opener_of(tab: TabState) -> str:
    """The id of the tab that opened it, or else its own."""
    return next((each.id for page, each in tab.lab.tabs.items() if page is tab.page.opener), tab.id)


def may_cause_events(record: Mapping[str, Any]) -> bool:
    return record["actor"] != "page" and not ACTIONS[record["action"]].only_looks


class Causes(Generic[T]):
    """An event goes to the latest action on its tab that had begun by then."""

    def __init__(self) -> None:
        self._by_tab: dict[str | None, list[tuple[float, T]]] = collections.defaultdict(list)

    def add(self, tab: str | None, began: float, action: T) -> None:
        """Add actions in the order in which they began."""
        self._by_tab[tab].append((began, action))

    def of(self, moment: float, tab: str, opener: str) -> T | None:
        """Before anything is done in a popup, its events follow from what opened it."""
        for actions in (self._by_tab[tab], self._by_tab[opener]):
            if count := bisect.bisect(actions, moment, key=lambda each: each[0]):
                return actions[count - 1][1]
        return None
