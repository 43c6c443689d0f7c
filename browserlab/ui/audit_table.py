"""The audit log as a live table. The kernel filters it, and a view gets a page at a time."""

import asyncio
import time
import weakref
from typing import Any

from browserlab import display
from browserlab.cdp.session import Json
from browserlab.guard.audit import AuditLog
from browserlab.guard.log_reader import Entry, LogReader, leaves
from browserlab.ui import record_table
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet

_STILL_COLUMNS = ("actor", "tab", "action", "element", "outcome")
_LABELS = {
    "actor": "Actor",
    "element": "Element",
    "url_before": "Address before",
    "url_after": "Address after",
    "tab": "Tab",
    "browser": "Browser",
    "cell": "Cell",
}

_tables: "weakref.WeakKeyDictionary[AuditLog, AuditTable]" = weakref.WeakKeyDictionary()


class AuditTable(Widget):
    _esm = module("audit-table")
    _css = stylesheet("record-table", "audit")

    def __init__(self, audit: AuditLog) -> None:
        super().__init__()
        self._audit, self._reader = audit, LogReader(audit.folder)
        self._answered: dict[str, tuple[object, ...]] = {}
        self._detailed: dict[str, tuple[object, ...]] = {}
        self._shown_changes = self._checked_rewrites = 0
        self._reading, self._verifying = asyncio.Lock(), asyncio.Lock()
        self._next_check = 0.0

    def still(self) -> Json:
        self._reader.catch_up()
        latest = self._reader.matching({}, "")[-10:]
        rows = [[record.get(name) for name in _STILL_COLUMNS] for record in (each.record for each in reversed(latest))]
        return {"text/plain": "<The latest records of the audit log>", "text/html": display.table(_STILL_COLUMNS, rows)}

    def _on_hello(self, view: str, _: Json) -> None:
        self._answered.pop(view, None)

    async def _on_query(self, view: str, message: Json) -> None:
        """A view in sight asks every second, since other kernels write to the log too."""
        fields = {name: value for name in ("actor", "outcome") if (value := message[name])}
        async with self._reading:
            await asyncio.to_thread(self._reader.catch_up)
            changes, rewrites = self._reader.changes, self._reader.rewrites
            asked = (changes, fields, message["text"], message["offset"])
            if self._answered.get(view) != asked:
                self._answered[view] = asked
                found = await asyncio.to_thread(self._reader.matching, fields, message["text"])
                page = record_table.page(found, message["offset"], self._reader.count, _row)
                self.send(page | {"to": view})
            if changes != self._shown_changes:
                self._shown_changes = changes
                self._refresh_still()
        is_due = time.monotonic() > self._next_check or rewrites != self._checked_rewrites
        if is_due and not self._verifying.locked():
            self._checked_rewrites = rewrites
            await self._on_verify(view, {})

    async def _on_detail(self, view: str, message: Json) -> None:
        async with self._reading:
            asked = (self._reader.changes, message["key"], message["opening"])
            if self._detailed.get(view) != asked:
                self._detailed[view] = asked
                entry = await asyncio.to_thread(self._reader.find, message["key"])
                self.send(record_table.detail(message["key"], entry and _detail(entry.record)) | {"to": view})

    async def _on_verify(self, _: str, __: Json) -> None:
        async with self._verifying:
            began = time.monotonic()
            result = await asyncio.to_thread(self._audit.verify)
            # A long log is checked less often, so that checking takes a small share of the kernel's time.
            self._next_check = time.monotonic() + max(2, 30 * (time.monotonic() - began))
        self.send({"type": "chain", "ok": result.ok, "text": repr(result), "head": result.head})


def _row(entry: Entry) -> Json:
    record = entry.record
    cells = [record["seq"], record_table.moment(record.get("time")), *map(record.get, ("actor", "tab", "action"))]
    cells += [record.get("element") or record.get("url_after"), record.get("outcome")]
    return record_table.row(entry.key, cells, "bad" if entry.outcome in ("error", "denied") else "")


def _detail(record: dict[str, Any]) -> Json:
    duration = record.get("duration")
    facts = {
        "Outcome": record.get("outcome"),
        "Error": record.get("error"),
        "Time": record_table.moment(record.get("time")),
        "Took": record_table.span(duration) if isinstance(duration, int | float) else None,
    }
    facts |= {label: record.get(name) for name, label in _LABELS.items()}
    sections = {
        "": facts,
        "Arguments": dict(leaves(record.get("arguments"))),
        "Chain": {"Hash": record["hash"], "Previous hash": record.get("prev")},
    }
    return {"title": f"Record {record['seq']}: {record.get('action')}", "sections": sections}


def table_of(audit: AuditLog) -> AuditTable:
    return cached_widget(_tables, audit, AuditTable)
