"""Collects rows over pages. Each reading, click and scroll passes the gate by itself, so none holds the tab long."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.controller.gate import READ, STEER, Call, gate
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import (
    AmbiguousTargetError,
    DeadlineError,
    NavigationError,
    StaleRefError,
)
from browserlab.extract import next_controls, rest
from browserlab.extract.batches import Batch, Harvest
from browserlab.extract.turnover import is_redrawn, new_rows
from browserlab.interact.elements import Node
from browserlab.interact.locate import explain_miss, locate_all
from browserlab.interact.targets import By, Target, describe_target
from browserlab.interact.waits import is_visible
from browserlab.progress import Progress

Reader = Callable[[], Awaitable[Batch]]
"""Reads the page as it is now. NotYet if what holds the rows is not there."""

# How long a page that is waiting for nothing gets to show a next control, or more rows after a scroll.
_NEXT_SECONDS = 0.5
_SCROLL_SECONDS = 2.0
_FILLING_SECONDS = 0.6
# A page that takes longer over one look was busy, and has not been quiet for that long.
_LOOK_SECONDS = 0.4
# A server that answers every page number with its last page would never end.
_MOST_EQUAL_PAGES = 3


@dataclass
class Pager:
    tab: TabState
    harvest: Harvest
    read: Reader
    next: Target | None
    scroll: bool
    timeout: float | None
    _visited: set[str] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)
    _equal_pages: int = 0
    _numbered: bool = False
    _filling: tuple[int, float] = (0, 0)

    async def collect(self, reading: Batch, *, progress: bool) -> None:
        """Go on from the first reading until the rows end or the limit is reached."""
        with Progress("rows", self.harvest.limit, shown=progress) as bar:
            while not self.harvest.is_full:
                bar.show(self.harvest.count)
                later = await self._scroll(reading) if self.scroll and not reading.was_swept else None
                if later is None and self.next is not None:
                    later = await self._turn(reading, self.next)
                if later is None:
                    return
                reading = later

    async def _turn(self, before: Batch, target: Target) -> Batch | None:
        page = self.tab.page
        look = Call(
            "find",
            {"query": describe_target(target)},
            READ,
            self.timeout,
            verb=f"turn the page with {describe_target(target)}",
        )
        since = time.monotonic()
        control = await gate(self.tab, look, lambda _: self._find_next(before, target, since))
        if control is None:
            return None
        failures = page.activity.failures
        outcome = await self.tab.public.aio.click(control.element, timeout=self.timeout)
        call = Call(
            "next_page",
            {"rows_so_far": self.harvest.count},
            READ,
            self.timeout,
            verb=f"read page {len(self.harvest.batches) + 1}",
        )

        async def act(_: Call) -> Batch | None:
            if (outcome.status or 0) >= 400:
                raise NavigationError(
                    f"the server answered {outcome.status}. The rows so far are in the error's .partial.",
                    outcome.status,
                )
            return await self._await_turned(before, failures)

        return await gate(self.tab, call, act)

    async def _find_next(self, reading: Batch, target: Target, since: float) -> Node | None:
        page, refs = self.tab.page, self.tab.refs
        self._visited.add((reading.frame or page.frames.main).url)
        self._seen.add(await self._fingerprint(reading))
        try:
            nodes = [node for node in await locate_all(page, refs, target) if is_visible(node)]
        except StaleRefError:
            if len(self.harvest.batches) == 1:
                raise
            nodes = []
        if self._numbered or (len(nodes) > 1 and next_controls.spells_number(target)):
            numbers = await next_controls.page_numbers(nodes)
            nodes = numbers if numbers or self._numbered else nodes
        live = [node for node in nodes if not await node.frame.run("isSpent", node.id)]
        if not live:
            # It may be drawn after the rows, or be disabled while they load.
            expecting = page.activity.awaits_data(5) or await page.frames.main.run("showsSpinner")
            if (expecting or time.monotonic() - since < _NEXT_SECONDS) and not rest.is_last_try():
                raise NotYet(DeadlineError("the page is still loading. Pass a longer timeout=."))
            if not nodes and len(self.harvest.batches) == 1:
                why, onward = await explain_miss(page, refs, target), await next_controls.likely(page, refs)
                if "Did you mean" in why or onward:
                    hint = f" The page has {onward[0].element.description}." if onward else ""
                    self.harvest.warnings.append(f"Only one page was read, since for next= {why}{hint}")
            return None
        # The same control above and below the rows is one control.
        if len({(node.element.name, node.element.text, node.element.url) for node in live}) > 1:
            listed = ", ".join(node.element.description for node in live[:8])
            raise AmbiguousTargetError(
                f"{len(live)} different elements match: {listed}. Name only the one for the next page."
            )
        element = live[0].element
        is_ref = not isinstance(target, By) and str(getattr(target, "ref", target)) == element.ref
        if is_ref or next_controls.spells_number(target):
            counts_on = bool(await next_controls.page_numbers(live[:1]))
            self._numbered |= counts_on
            if counts_on or is_ref:
                self.next = next_controls.on_next_page(element, counts_on=counts_on)
        leads_back = (
            element.url in self._visited and element.url != live[0].frame.url and "#" not in (element.url or "")
        )
        return None if leads_back else live[0]

    async def _await_turned(self, before: Batch, failures: int) -> Batch | None:
        page = self.tab.page
        now = None
        with contextlib.suppress(NotYet):
            now = await rest.read_at_rest(page, self.read)
        if now and now.rows:
            fingerprint = await self._fingerprint(now)
            rows = new_rows(before, now, scrolling=False)
            again = not rows and is_redrawn(before, now) and not page.activity.awaits_data()
            if (rows or again) and fingerprint in self._seen:
                return None  # It has come round, or has drawn its last page again.
            self._equal_pages = self._equal_pages + 1 if again else 0 if rows else self._equal_pages
            if self._equal_pages >= _MOST_EQUAL_PAGES:
                del self.harvest.batches[1 - _MOST_EQUAL_PAGES :]
                self.harvest.warnings.append(
                    "Paging stopped because the site kept giving the same page. It is kept once."
                )
                return None
            if rows and len(rows) < len(self.harvest.batches[0].rows) and self._is_still_filling(len(rows)):
                raise NotYet(DeadlineError("the next page is still being drawn. Pass a longer timeout=."))
            if rows or again:
                self._filling = (0, 0)
                self.harvest.batches.append(dataclasses.replace(now, rows=rows or now.rows))
                return now
        failed = page.activity.failures > failures and page.activity.quiet_seconds() > _SCROLL_SECONDS
        if not (failed or rest.is_last_try() or await self._shows_the_end(now)):
            raise NotYet(DeadlineError("the next page did not come. Pass a longer timeout=."))
        await self._raise_obstacle(failures)
        if now is None:
            self.harvest.warnings.append(f"Paging stopped at page {len(self.harvest.batches) + 1}, which has no rows.")
        return None

    def _is_still_filling(self, count: int) -> bool:
        """A page with fewer rows than the first is the last one, or has not been drawn to its end."""
        if count != self._filling[0]:
            self._filling = (count, time.monotonic())
        return time.monotonic() - self._filling[1] < _FILLING_SECONDS and not rest.is_last_try()

    async def _shows_the_end(self, now: Batch | None) -> bool:
        """Whether the click has led to no rows and has used up the control, with nothing still on its way."""
        page = self.tab.page
        if (
            self.next is None
            or page.activity.quiet_seconds() < _SCROLL_SECONDS
            or await page.frames.main.run("showsSpinner")
        ):
            return False
        waited = deadline.current().seconds - deadline.current().remaining
        return (
            waited > _SCROLL_SECONDS
            and now is not None
            and bool(now.rows)
            and not await locate_all(page, self.tab.refs, self.next)
        )

    async def _raise_obstacle(self, failures: int) -> None:
        page = self.tab.page
        deadline.current().next_step()
        if page.activity.failures > failures:
            raise NavigationError(
                f"the request for more rows failed ({page.activity.last_failure}). "
                "The rows so far are in the error's .partial."
            )
        if why := await rest.obstacle(page, self.tab.refs):
            raise why

    async def _scroll(self, before: Batch) -> Batch | None:
        page, failures = self.tab.page, self.tab.page.activity.failures
        frame, last = before.frame or page.frames.main, max(before.marks, key=lambda mark: mark[1], default=[0])[0]

        async def act(_: Call) -> Batch | None:
            nonlocal before
            time_limit = deadline.current()
            await frame.run("scrollForMore", {"id": last, "beyond": False})
            quiet, stirred = 0.0, time.monotonic()
            while True:
                time_limit.next_step()
                began = time.monotonic()
                await asyncio.sleep(0.05 if quiet else 0)
                now = await self.read()
                if new_rows(before, now, scrolling=True):
                    await rest.come_to_rest(page, frame)  # Cards may be filled in after they are placed.
                    now = await self.read()
                    self.harvest.batches.append(dataclasses.replace(now, rows=new_rows(before, now, scrolling=True)))
                    return now
                if page.activity.awaits_data(time_limit.seconds + 1):
                    quiet = 0
                elif time.monotonic() - stirred > 0.3:
                    stirred = time.monotonic()
                    if await frame.run("scrollForMore", {"id": last, "beyond": True}):
                        quiet = 0
                spinning = await frame.run("showsSpinner")
                quiet += min(time.monotonic() - began, _LOOK_SECONDS)
                if time_limit.remaining <= 0 or (quiet > _SCROLL_SECONDS and not spinning):
                    if page.activity.failures > failures or page.activity.awaits_data(time_limit.seconds + 1):
                        await self._raise_obstacle(failures)
                    return None

        arguments = {"rows_so_far": self.harvest.count}
        return await gate(self.tab, Call("scroll", arguments, STEER, self.timeout, verb="scroll for more rows"), act)

    async def _fingerprint(self, reading: Batch) -> int:
        """Equal rows are another page only if something else on it differs, such as its number."""
        text = await (reading.frame or self.tab.page.frames.main).run("visibleText")
        return hash((text, repr(reading.rows)))
