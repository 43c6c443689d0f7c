"""Why a page is slow: its web vitals, long tasks and requests, and a trace for DevTools."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab import loop
from browserlab.cdp.session import Json
from browserlab.controller.call import Call, Intent
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import UnsupportedError
from browserlab.files import FilePath, check_writable, save_file
from browserlab.guard.redaction import redact_string
from browserlab.guard.traffic import Scrubber
from browserlab.interact.elements import Element
from browserlab.interact.locate import node_of
from browserlab.loop import on_core
from browserlab.page import timings, tracing
from browserlab.page.site_data import cookies_of
from browserlab.tab import log_rows
from browserlab.tab.methods import TabMethods
from browserlab.tab.performance_report import Performance
from browserlab.tab.stoppable import Stoppable

if TYPE_CHECKING:
    import pandas as pd

# Each frame's columns, with the dtypes that pandas would not infer.
_TIMES = {"start": "float64", "duration": "float64"}
_REQUESTS = {"id": None, "url": None, "type": None, "status": "Int64", "size": "int64"} | _TIMES
_REQUESTS |= {"waited": "float64", "blocks_rendering": "bool", "pending": "bool", "error": None}
_SCRIPTS = _TIMES | {"script": None, "function": None, "invoker": None, "forced_layout": "float64"}
_SHIFTS = {"start": "float64", "score": "float64", "element": None}


class PerformanceRecording(Stoppable):
    """A trace that is being recorded. Its file is written by `stop()`, or at the end of a `with` block.

    >>> recording = tab.record_performance("trace.json")
    >>> recording.stop()
    """

    def __init__(self, tab: TabState, path: FilePath) -> None:
        self.path = Path(path).expanduser().resolve()
        self._tab = tab
        self._is_recording = True

    @on_core
    async def astop(self) -> None:
        page = self._tab.page

        async def act(_: Call) -> bool:
            self._is_recording = False
            trace, is_cut = await tracing.stop(page)
            scrubber = Scrubber(page.settings.headers)
            scrubber.add(cookie["value"] for cookie in await cookies_of(page, all_sites=True))
            await asyncio.to_thread(lambda: save_file(self.path, tracing.without_secrets(trace, scrubber)))
            return is_cut

        if self._is_recording and await on_tab(self._tab, Call("save_performance", {"path": self.path}, 120), act):
            loop.warn("The browser's buffer filled up, so the trace lacks its end. Record for a shorter time.")

    def __repr__(self) -> str:
        return f"<PerformanceRecording {self.path.name}>"


class PerformanceMethods(TabMethods):
    @on_core
    async def performance(self, *, timeout: float | None = None) -> Performance:
        """LCP, CLS, INP, long tasks and requests of the page as it has run so far. It does not reload.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            DialogOpenError: A dialog holds the page.
            UnsupportedError: `map` or `crawl` loaded the page without drawing it.

        >>> tab.performance().lcp
        >>> tab.performance().long_tasks
        """
        return await on_tab(self._tab, Call("performance", {}, timeout), lambda _: _measure(self._tab))

    @on_core
    async def record_performance(self, path: FilePath, *, timeout: float | None = None) -> PerformanceRecording:
        """Record a trace from now on, which the Performance panel of Chrome's DevTools opens.

        Args:
            path: The JSON file to write.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            StorageError: The file cannot be written.
            UnsupportedError: The browser is recording already, or is reached through the extension.

        >>> with tab.record_performance("trace.json"):
        ...     tab.reload()
        """

        async def act(_: Call) -> PerformanceRecording:
            check_writable(path)
            await self._tab.page.window.expand()
            await tracing.start(self._tab.page)
            return PerformanceRecording(self._tab, path)

        call = Call("record_performance", {"path": path}, timeout, intent=Intent(files=(Path(path),)))
        return await on_tab(self._tab, call, act)


async def _measure(tab: TabState) -> Performance:
    page = tab.page
    if page.window.missed_paints:
        raise UnsupportedError(
            "a map or crawl did not draw the page, so its paints were not timed. Call tab.reload(hard=True) first."
        )
    measured = await page.frames.main.run("readPerformance")
    may_see = tab.lab.allowed_origins.caller_may_see_request
    measured["resources"] = [each for each in measured["resources"] if may_see(each["url"], page.url)]
    exchanges = timings.of_this_document(page, log_rows.visible_exchanges(tab), measured)
    scripts = await timings.script_rows(page, exchanges, measured)

    paint, interaction = measured["largestPaint"] or {}, measured["interaction"] or {}
    shifts = sorted(measured["shifts"], key=lambda each: -each["score"])
    elements = await _elements(tab, [paint, interaction, *shifts])
    descriptions = {key: element.description for key, element in elements.items()}
    shift_rows = [
        each | {"start": each["start"] / 1000, "element": descriptions.get(each["element"])} for each in shifts
    ]
    has_painted = measured["firstPaint"] is not None

    def report() -> Performance:
        return Performance(
            lcp=_seconds(paint.get("time")),
            cls=round(sum((each["score"] for each in shifts), 0.0), 4) if has_painted else None,
            inp=_seconds(interaction.get("duration")),
            fcp=_seconds(measured["firstPaint"]),
            ttfb=_seconds(measured["firstByte"]),
            lcp_element=elements.get(paint.get("element", 0)),
            cls_element=elements.get(shifts[0]["element"]) if shifts else None,
            inp_element=elements.get(interaction.get("element", 0)),
            requests=_frame(timings.request_rows(exchanges, measured), _REQUESTS, "duration"),
            long_tasks=_frame(timings.task_rows(scripts, measured), _SCRIPTS, "duration"),
            scripts=_frame(scripts, _SCRIPTS, "duration"),
            shifts=_frame(shift_rows, _SHIFTS, "score"),
            notes=notes,
        )

    notes = await _notes(tab, measured)
    return await asyncio.to_thread(report)


async def _elements(tab: TabState, entries: Sequence[Json]) -> dict[int, Element]:
    """Those that are still in the page, by the page script's id."""
    ids = dict.fromkeys(each["element"] for each in entries if each.get("element"))
    nodes = [await node_of(tab.refs, tab.page.frames.main, each) for each in ids]
    return {key: node.element for key, node in zip(ids, nodes, strict=True) if node}


async def _notes(tab: TabState, measured: Json) -> tuple[str, ...]:
    notes = []
    if measured["beganLate"]:
        notes.append(
            "The page was loaded before browserlab joined it. From before then, the browser has kept only the first"
            " 150 shifts, 200 long tasks and 250 requests, and few interactions under 0.104 s. Reload to measure all."
        )
    if await tab.page.emulation.larger_window():
        notes.append(
            "The window is smaller than the viewport, and the browser times what changes outside it late or never."
            " Call tab.resize_window(1280, 880), and reload."
        )
    if measured["droppedTasks"]:
        notes.append(f"{measured['droppedTasks']:,} shorter long tasks are left out.")
    if tab.page.frames.children(tab.page.frames.main):
        notes.append("Paints, shifts and interactions inside frames are not counted.")
    return tuple(notes)


def _seconds(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else round(milliseconds / 1000, 3)


def _frame(rows: Sequence[Json], columns: dict[str, str | None], largest_first: str) -> "pd.DataFrame":
    import pandas as pd

    masked = [{name: _masked(name, row.get(name)) for name in columns} for row in rows]
    frame = pd.DataFrame(masked, columns=list(columns)).astype({name: kind for name, kind in columns.items() if kind})
    return frame.sort_values(largest_first, ascending=False, kind="stable", ignore_index=True).round(4)


def _masked(column: str, value: object) -> object:
    return redact_string(value, url=column in ("url", "script")) if isinstance(value, str) else value
