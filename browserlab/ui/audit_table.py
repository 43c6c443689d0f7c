"""The audit log as a live table. The kernel filters it, and a view gets a page at a time."""

import asyncio
import time
import weakref

from browserlab import display
from browserlab.cdp.session import Json
from browserlab.guard.audit import AuditLog
from browserlab.guard.log_reader import LogReader
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet

PAGE = 50
_STILL_COLUMNS = ("actor", "tab", "action", "element", "outcome")

_tables: "weakref.WeakKeyDictionary[AuditLog, AuditTable]" = weakref.WeakKeyDictionary()


class AuditTable(Widget):
    _esm = module("audit-table")
    _css = stylesheet("audit")

    def __init__(self, audit: AuditLog) -> None:
        super().__init__()
        self._audit, self._reader = audit, LogReader(audit.folder)
        self._answered: dict[str, tuple[object, ...]] = {}
        self._version = 0
        self._reading, self._verifying = asyncio.Lock(), asyncio.Lock()
        self._next_check = 0.0

    def still(self) -> Json:
        reader = LogReader(self._audit.folder)
        reader.catch_up()
        rows = [[record.get(name) for name in _STILL_COLUMNS] for record in reader.page({}, "", 0, 10)[0]]
        return {"text/plain": "<The latest records of the audit log>", "text/html": display.table(_STILL_COLUMNS, rows)}

    async def _on_query(self, view: str, message: Json) -> None:
        """A view in sight asks every second, since other kernels write to the log too."""
        fields = {name: value for name in ("actor", "outcome") if (value := message[name])}
        async with self._reading:
            if await asyncio.to_thread(self._reader.catch_up):
                self._version += 1
            query = (fields, message["text"], message["offset"])
            asked = (self._version, query)
            if self._answered.get(view) != asked:
                self._answered[view] = asked
                records, count = await asyncio.to_thread(self._reader.page, *query, PAGE)
                counts = {"count": count, "total": len(self._reader.lines), "offset": message["offset"], "size": PAGE}
                self.send({"type": "records", "records": records, "to": view} | counts)
        if time.monotonic() > self._next_check and not self._verifying.locked():
            await self._on_verify(view, {})

    async def _on_verify(self, _: str, __: Json) -> None:
        async with self._verifying:
            began = time.monotonic()
            result = await asyncio.to_thread(self._audit.verify)
            # A long log is checked less often, so that checking takes a small share of the kernel's time.
            self._next_check = time.monotonic() + max(2, 30 * (time.monotonic() - began))
        self.send({"type": "chain", "ok": result.ok, "text": repr(result), "head": result.head})


def table_of(audit: AuditLog) -> AuditTable:
    return cached_widget(_tables, audit, AuditTable)
