"""Collects rows over pages. Each reading, click and scroll passes the gate by itself, so none holds the tab long."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import AmbiguousTargetError, DeadlineError, NavigationError, StaleRefError
from browserlab.extract import checks, failures, next_controls, rest
from browserlab.extract.batches import Batch, CollectedRows, Row
from browserlab.extract.settle import Signs, awaits_answer, expects_more, is_last_try, settle
from browserlab.extract.turnover import continues, is_redrawn, is_same_page, new_rows, skip_request, with_skipped_rows
from browserlab.interact.elements import Node
from browserlab.interact.locate import explain_miss, locate_all
from browserlab.interact.targets import By, Target, describe_target
from browserlab.interact.waits import is_visible
from browserlab.page.frames import Frame
from browserlab.progress import Progress
from browserlab.tab.pointer import PointerMethods

Reader = Callable[[Json | None], Awaitable[Batch]]
"""Reads the page as it is now, and may leave out the rows of a skip request. NotYet if what holds them is not there."""

_SO_FAR = "The rows so far are in the error's .partial."
# How long a page that shows no sign of work gets to bring what it owes: more rows, or a control that leads to them.
_OWED_SECONDS = 2.0
# Scrolling on stops before that, since a page at its end may answer each scroll with a request that brings nothing.
_STIRRING_SECONDS = 1.5
# How long a page gets after a click on a control that is still there, and how long a spinner stands for one.
_SLOW_SECONDS = 5.0
# A page that takes longer over one look was busy, and has not been quiet for that long.
_LOOK_SECONDS = 0.4
# A server that answers every page number with its last page would never end.
_MOST_EQUAL_PAGES = 3


@dataclass
class Pager:
    tab: TabState
    collected: CollectedRows
    read: Reader
    next: Target | None
    scroll: bool
    timeout: float | None
    _visited: set[str] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)
    _equal_pages: int = 0
    _numbered: bool = False
    _is_appending: bool = False
    _why_one_page: str = ""
    _active_at: float = 0
    _last: Batch = field(init=False)
    _requests: failures.RowRequests = field(init=False)

    async def collect(self, reading: Batch, *, progress: bool) -> None:
        """Go on from the first reading until the rows end or the limit is reached, and check that none is missing."""
        self._last, self._requests = reading, failures.RowRequests(self.tab.page)
        with Progress("rows", self.collected.limit, shown=progress) as bar:
            while not (self.collected.is_full or self.collected.batches[-1].mismatch):
                bar.show(self.collected.count)
                has_more = self.scroll and not self._last.was_swept and await self._scroll(self._last)
                if not has_more and self.next is not None:
                    has_more = await self._turn(self._last, self.next)
                if not has_more:
                    self._check_end()
                    return

    def compare_page(self, reading: Batch) -> checks.Comparison | None:
        """Unless only a part of the page's rows is meant to be there."""
        limit = self.collected.limit
        is_cut = limit is not None and self.collected.count + len(reading.rows) >= limit
        return None if is_cut or (self.scroll and not reading.was_swept) else checks.compare_page(reading)

    def is_short(self, reading: Batch) -> bool:
        comparison = self.compare_page(reading)
        return comparison is not None and comparison.is_mismatch

    def _compare_all(self) -> checks.Comparison | None:
        return checks.compare_all(self.collected.batches, self._last, self.collected.url)

    def _has_all_rows(self) -> bool:
        """Whether they have reached a count that the first page stated too, and so is not of those loaded so far."""
        first, comparison = self.collected.batches[0], self._compare_all()
        is_lasting = any(old.total == new.total for old in first.stated for new in self._last.stated)
        return len(self.collected.batches) > 1 and is_lasting and comparison is not None and comparison.proves_whole

    def _check_end(self) -> None:
        batches, comparison = self.collected.batches, self._compare_all()
        if (lost := self._requests.lost()) and not self._has_all_rows():
            raise failures.request_error(lost, "more rows", _SO_FAR)
        has_pager = self._last.has_next_control or (len(batches) == 1 and checks.has_pager(self._last))
        is_one_page = self.next is None and has_pager
        if comparison and comparison.is_mismatch and is_one_page:
            self.collected.warnings.append(f"Scrolling brought no more rows, though {comparison.words}. Pass next=.")
        elif comparison and comparison.is_mismatch and self._why_one_page:
            batches[-1].mismatch = f"{comparison.words}. {self._why_one_page.removesuffix('.')}"
        else:
            checks.record(batches[-1], comparison)
        if self._why_one_page:
            self.collected.warnings.append(self._why_one_page)

    def _add(self, now: Batch, rows: list[Row]) -> None:
        self._is_appending = continues(self._last, now)
        keeps_earlier = len(rows) < len(now.rows)
        others = max(0, now.other_entries - self._last.other_entries) if keeps_earlier else now.other_entries
        batch = dataclasses.replace(now, rows=rows, marks=[], other_entries=others)
        if (comparison := self.compare_page(now)) and comparison.is_mismatch:
            checks.record(batch, comparison)
        self.collected.batches.append(batch)
        self._last = now
        self._requests.note_rows_came()

    async def _read_on(self) -> Batch:
        """Once rows are seen to be added below the earlier ones, those are not read again."""
        skip = skip_request(self._last) if self._is_appending else None
        return with_skipped_rows(self._last, await self.read(skip)) or await self.read(None)

    async def _turn(self, before: Batch, target: Target) -> bool:
        page = self.tab.page
        look = Call("find", {"query": describe_target(target)}, self.timeout).but(
            verb=f"turn the page with {describe_target(target)}"
        )
        since = time.monotonic()
        control = await on_tab(self.tab, look, lambda _: self._find_next(before, target, since))
        if control is None:
            return False
        url = page.url
        outcome = await PointerMethods(self.tab).click(control.element, timeout=self.timeout)
        self._active_at = time.monotonic()
        call = Call("next_page", {"rows_so_far": self.collected.count}, self.timeout).but(
            verb=f"read page {len(self.collected.batches) + 1}"
        )

        async def act(_: Call) -> bool:
            if (outcome.status or 0) >= 400:
                raise NavigationError(f"the server answered {outcome.status}. {_SO_FAR}", outcome.status)
            return await self._await_turned(before, url)

        return await on_tab(self.tab, call, act)

    async def _find_next(self, reading: Batch, target: Target, since: float) -> Node | None:
        page, refs = self.tab.page, self.tab.refs
        self._visited.add((reading.frame or page.frames.main).url)
        if not self._is_appending:
            self._seen.add(await self._fingerprint(reading))
        try:
            nodes = [node for node in await locate_all(page, refs, target) if is_visible(node)]
        except StaleRefError:
            if len(self.collected.batches) == 1:
                raise
            nodes = []
        if self._numbered or (len(nodes) > 1 and next_controls.spells_number(target)):
            numbers = await next_controls.page_numbers(nodes)
            nodes = numbers if numbers or self._numbered else nodes
        live = [node for node in nodes if not await node.frame.run("isSpent", node.id)]
        if not live:
            if await self._may_control_come(time.monotonic() - since) and not is_last_try():
                raise NotYet(DeadlineError("the page is still loading. Pass a longer timeout=."))
            if not nodes and len(self.collected.batches) == 1:
                why, onward = await explain_miss(page, refs, target), await next_controls.likely(page, refs)
                if "Did you mean" in why or onward:
                    hint = f" The page has {onward[0].element.description}." if onward else ""
                    self._why_one_page = f"Only one page was read, since for next= {why}{hint}"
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

    async def _may_control_come(self, waited: float) -> bool:
        """It may be drawn after the rows, or be disabled while they load."""
        page, comparison = self.tab.page, self._compare_all()
        if self._has_all_rows():
            return False
        if comparison and comparison.is_mismatch and waited < _OWED_SECONDS:
            return True
        frame = self._last.frame or page.frames.main
        signs = await Signs.of(frame)
        return waited < _SLOW_SECONDS and (awaits_answer(page, signs) or await frame.run("showsSpinner"))

    async def _await_turned(self, before: Batch, url: str) -> bool:
        """Whether the click has brought more rows. NotYet while it still may."""
        page = self.tab.page
        now = None
        with contextlib.suppress(NotYet):
            now = await rest.read_at_rest(page, self._read_on, self.is_short, is_paging=True)
        frame = (now and now.frame) or page.frames.main
        if broken := failures.broken_document(page, frame):
            raise NavigationError(f"{broken}. {_SO_FAR}")
        if wall := await failures.sign_in_wall(page, url):
            raise wall
        if now and now.rows and not (self._requests.lost() or is_same_page(before, now)):
            rows = new_rows(before, now, scrolling=False)
            again = not rows and is_redrawn(before, now) and not self._requests.failure()
            if rows or (again and not awaits_answer(page, await Signs.of(frame))):
                return await self._take_page(before, now, rows)
        if await expects_more(page, frame):
            self._active_at = time.monotonic()
        if not (is_last_try() or self._has_all_rows() or await self._has_waited_enough()):
            raise NotYet(DeadlineError("the next page did not come. Pass a longer timeout=."))
        await self._raise_obstacle(frame, has_rows=bool(now and now.rows))
        if now is None:
            self.collected.warnings.append(
                f"Paging stopped at page {len(self.collected.batches) + 1}, which has no rows."
            )
        return False

    async def _take_page(self, before: Batch, now: Batch, rows: list[Row]) -> bool:
        """With no new `rows`, it is a page just like the one before."""
        if not continues(before, now) and await self._fingerprint(now) in self._seen:
            return False  # It has come round, or has drawn its last page again.
        self._equal_pages = 0 if rows else self._equal_pages + 1
        if self._equal_pages >= _MOST_EQUAL_PAGES:
            del self.collected.batches[1 - _MOST_EQUAL_PAGES :]
            self.collected.warnings.append(
                "Paging stopped because the site kept giving the same page. It is kept once."
            )
            return False
        self._add(now, rows or now.rows)
        return True

    async def _has_waited_enough(self) -> bool:
        quiet = time.monotonic() - self._active_at
        if quiet < _OWED_SECONDS:
            return False
        if quiet > _SLOW_SECONDS or self._requests.failure() or self.next is None:
            return True
        return not await locate_all(self.tab.page, self.tab.refs, self.next)

    async def _raise_obstacle(self, frame: Frame, *, has_rows: bool) -> None:
        """Raise what has kept more rows from coming, if anything has."""
        deadline.current().next_step()
        if self._has_all_rows():
            return
        if failed := self._requests.lost() or self._requests.failure():
            raise failures.request_error(failed, "more rows", _SO_FAR)
        page = self.tab.page
        if awaits_answer(page, await Signs.of(frame), only_owed=True):
            raise rest.not_loaded("it is still waiting for more rows. Pass a longer timeout=.")
        if not has_rows and (why := await rest.obstacle(page, self.tab.refs)):
            raise why

    async def _scroll(self, before: Batch) -> bool:
        page, url = self.tab.page, self.tab.page.url
        frame, last = before.frame or page.frames.main, max(before.marks, key=lambda mark: mark[1], default=[0])[0]

        async def scroll(*, beyond: bool) -> bool:
            with page.requests.giving_input():
                return bool(await frame.run("scrollForMore", {"id": last, "beyond": beyond}))

        async def act(_: Call) -> bool:
            time_limit = deadline.current()
            if wall := await failures.sign_in_wall(page, url):
                raise wall
            await scroll(beyond=False)
            quiet, stirred = 0.0, time.monotonic()
            while True:
                time_limit.next_step()
                began = time.monotonic()
                await asyncio.sleep(0.05 if quiet else 0)
                if new_rows(before, await self._read_on(), scrolling=True):
                    await settle(page, frame, is_paging=True)  # Cards may be filled in after they are placed.
                    now = await self._read_on()
                    if wall := await failures.sign_in_wall(page, url):
                        raise wall
                    self._add(now, new_rows(before, now, scrolling=True))
                    return True
                is_waiting = awaits_answer(page, await Signs.of(frame))
                if is_waiting:
                    quiet = min(quiet, _STIRRING_SECONDS)
                elif self._has_all_rows():
                    return False
                elif time.monotonic() - stirred > 0.3 and quiet < _STIRRING_SECONDS:
                    stirred = time.monotonic()
                    if await scroll(beyond=True):
                        quiet = 0
                spinning = await frame.run("showsSpinner") and not self._requests.failure()
                quiet += min(time.monotonic() - began, _LOOK_SECONDS)
                if time_limit.remaining <= 0 or (quiet > _OWED_SECONDS and not spinning):
                    await self._raise_obstacle(frame, has_rows=True)
                    return False

        arguments = {"rows_so_far": self.collected.count}
        return await on_tab(self.tab, Call("scroll", arguments, self.timeout).but(verb="scroll for more rows"), act)

    async def _fingerprint(self, reading: Batch) -> int:
        """Equal rows are another page only if something else on it differs, such as its number."""
        text = await (reading.frame or self.tab.page.frames.main).run("visibleText")
        return hash((text, repr(reading.rows)))
