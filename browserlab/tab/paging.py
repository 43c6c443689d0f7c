"""Collects rows over pages. Each reading, click and scroll passes the gate by itself, so none holds the tab long."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from browserlab import deadline
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import DeadlineError, NavigationError
from browserlab.extract import checks, failures
from browserlab.extract.batches import Batch, RowMark
from browserlab.extract.new_rows import (
    continues,
    is_other_table,
    is_redrawn,
    is_same_page,
    new_rows,
    skip_request,
    with_skipped_rows,
)
from browserlab.extract.page_turners import FoundControl, NamedControl
from browserlab.extract.paging_rules import (
    QUIET_SECONDS,
    SCROLLING_SECONDS,
    Awaited,
    Evidence,
    Pages,
    depends_on,
    keeps_waiting,
)
from browserlab.extract.settle import (
    Signs,
    awaits_answer,
    expects_more,
    is_last_try,
    may_answer_scroll,
    read_settled,
    settle,
)
from browserlab.interact import pointing
from browserlab.interact.elements import Node
from browserlab.interact.targets import Target
from browserlab.page.frames import Frame
from browserlab.progress import Progress
from browserlab.tab.watched_input import send_and_watch

Reader = Callable[[Json | None], Awaitable[Batch]]
"""Reads the page as it is now, and may leave out the rows of a skip request. NotYet if what holds them is not there."""
Turner = FoundControl | NamedControl

_SO_FAR = "The rows so far are in the error's .partial."
# A page that takes longer over one look was busy, and has not been quiet for that long.
_LONGEST_LOOK = 0.4
_SCROLL_INTERVAL = 0.3
# Some pages load more only at their very end, below a footer.
_SCREENS_PAST_ROWS = 4


@dataclass
class Pager:
    tab: TabState
    pages: Pages
    read: Reader
    next: Target | bool | None
    """True to find the way on each page."""
    timeout: float | None
    _active_at: float = 0
    _requests: failures.RowRequests = field(init=False)

    def __post_init__(self) -> None:
        if self.next is False:
            self.next = None

    async def collect(self, first: Batch, *, progress: bool) -> None:
        """Go on from the first reading until the rows end or the limit is reached, and check that none is missing."""
        pages, collected = self.pages, self.pages.collected
        pages.last, self._requests = first, failures.RowRequests(self.tab.page)
        turner, scrolls = self._turner(), pages.is_endless
        with Progress("rows", collected.limit, shown=progress) as bar:
            while not (collected.is_full or collected.batches[-1].mismatch):
                bar.show(collected.count)
                if not await self._go_on(turner, scrolls=scrolls):
                    if (lost := self._requests.lost()) and not pages.has_all_rows():
                        raise failures.request_error(lost, "more rows", _SO_FAR)
                    pages.check_end(has_next=self.next is not None)
                    return
                self._requests.note_rows_came()

    @property
    def _frame(self) -> Frame:
        return self.pages.last.frame or self.tab.page.frames.main

    async def _read_again(self) -> Batch:
        """Once rows are seen to be added below the earlier ones, those are not read again."""
        skip = skip_request(self.pages.last) if self.pages.is_appending else None
        return with_skipped_rows(self.pages.last, await self.read(skip)) or await self.read(None)

    def _turner(self) -> Turner | None:
        page, refs = self.tab.page, self.tab.refs
        if isinstance(self.next, bool):
            return FoundControl(page, refs, self.pages)
        return None if self.next is None else NamedControl(page, refs, self.pages, self.next)

    async def _go_on(self, turner: Turner | None, *, scrolls: bool) -> bool:
        """Whether more rows have come. `scrolls` says whether the caller asked for scrolling."""
        if scrolls and await self._scroll():
            return True
        if turner is None:
            return False
        control = None
        if isinstance(turner, FoundControl) and not scrolls:
            control = await self._look_for_control(turner, waits=False)
            if turner.latest is None and await self._try_scrolling():
                return True
        control = control or await self._look_for_control(turner, waits=True)
        return control is not None and await self._turn_page(turner, control)

    async def _look_for_control(self, turner: Turner, *, waits: bool) -> Node | None:
        since = time.monotonic()

        async def find(_: Call) -> Node | None:
            self.pages.visited.add(self._frame.url)
            if control := await turner.usable():
                if not self.pages.is_appending:
                    self.pages.fingerprints.add(await self._fingerprint(self.pages.last))
                return control
            if not waits:
                return None
            evidence = await self._evidence(Awaited.CONTROL, time.monotonic() - since, self._frame)
            if keeps_waiting(Awaited.CONTROL, evidence):
                raise NotYet(DeadlineError("the page is still loading. Pass a longer timeout=."))
            await turner.explain_end()
            return None

        look = Call("find", {"query": turner.description}, self.timeout)
        return await on_tab(self.tab, look.but(verb=f"turn the page with {turner.description}"), find)

    async def _turn_page(self, turner: Turner, control: Node) -> bool:
        """Whether there was another page."""
        url, collected = self.tab.page.url, self.pages.collected
        frame_url, document = control.frame.url, control.frame.document
        status = await self._press(control)
        has_loaded = control.frame.document is not document and (status or 0) < 400
        if has_loaded and isinstance(turner, FoundControl) and turner.has_sent_form(frame_url):
            await self._raise_if_signed_out(url)
            self.pages.why_stopped = (
                f"Paging stopped, since {control.element.description} has sent a form to another address. "
                "Check what that did. If it only turns the page, pass it as next=."
            )
            return False
        self._active_at = time.monotonic()
        call = Call("next_page", {"rows_so_far": collected.count}, self.timeout)
        call.but(verb=f"read page {len(collected.batches) + 1}")
        return await on_tab(self.tab, call, lambda _: self._read_turned_page(turner, url, status))

    async def _press(self, control: Node) -> int | None:
        """The status of the document that the click has loaded, if it loaded one."""
        tab = self.tab

        async def click(call: Call) -> None:
            await pointing.click(tab.inputs, call.node, pointing.Clicks())

        call = Call("click", {"button": "left", "count": 1}, self.timeout, control.element)
        watcher = await send_and_watch(tab, call, click, lambda watcher, _: watcher, task_passed=True)
        return tab.page.frames.main.document.status if watcher.navigated else None

    async def _read_turned_page(self, turner: Turner, url_before: str, status: int | None) -> bool:
        """Whether the click has brought more rows. NotYet while it still may."""
        if (status or 0) >= 400:
            raise NavigationError(f"the server answered {status}. {_SO_FAR}", status)
        page, before, now = self.tab.page, self.pages.last, None
        with contextlib.suppress(NotYet):
            now = await read_settled(page, self._read_again, self.pages.is_short, is_paging=True)
        frame = (now and now.frame) or page.frames.main
        if broken := failures.broken_document(page, frame):
            raise NavigationError(f"{broken}. {_SO_FAR}")
        await self._raise_if_signed_out(url_before)
        if now and not self._requests.lost() and self.pages.moves_within_rows(now):
            return True
        if self.next is True and now and now.rows and is_other_table(before, now):
            words = "Paging stopped, since what seemed to be the next page has a table with other columns."
            self.pages.collected.warnings.append(words)
            return False
        if now and now.rows and not (self._requests.lost() or is_same_page(before, now)):
            rows = new_rows(before, now, scrolling=False)
            is_repeated = not rows and is_redrawn(before, now) and not self._requests.failure()
            if rows or (is_repeated and not awaits_answer(page, await Signs.of(frame))):
                fingerprint = None if continues(before, now) else await self._fingerprint(now)
                return self.pages.add_page(now, rows, fingerprint)
        if await expects_more(page, frame):
            self._active_at = time.monotonic()
        evidence = await self._evidence(Awaited.PAGE, time.monotonic() - self._active_at, frame)
        if evidence.quiet_seconds >= QUIET_SECONDS:
            evidence = evidence._replace(has_control=await turner.is_present())
        if keeps_waiting(Awaited.PAGE, evidence):
            raise NotYet(DeadlineError("the next page did not come. Pass a longer timeout=."))
        await self._raise_obstacle(frame, has_rows=bool(now and now.rows))
        if now is None:
            number = len(self.pages.collected.batches) + 1
            self.pages.collected.warnings.append(f"Paging stopped at page {number}, which has no rows.")
        return False

    async def _try_scrolling(self) -> bool:
        """Whether rows that have no pager have turned out to go on as they are scrolled."""
        pages = self.pages
        has_turned = len(pages.collected.batches) > 1 and not (pages.is_appending or pages.is_endless)
        if has_turned or pages.is_whole():
            return False
        if pages.is_endless:
            return await self._scroll()
        call = Call("scroll", {"rows_so_far": pages.collected.count}, self.timeout).but(verb="scroll for more rows")
        if pages.last.was_swept:
            return await on_tab(self.tab, call, lambda _: self._start_again_as_endless())
        url = self.tab.page.url
        pages.is_endless = await on_tab(self.tab, call, lambda _: self._answers_scrolling(url))
        return pages.is_endless and await self._scroll()

    async def _start_again_as_endless(self) -> bool:
        """A sweep through a virtual list waits at its end only if the list is known to be endless."""
        self.pages.is_endless = True
        reading = await self.read(None)
        self.pages.collected.batches[:], self.pages.last = [reading], reading
        checks.record(reading, self.pages.compare_page(reading))
        return True

    async def _answers_scrolling(self, url_before: str) -> bool:
        """Scroll past the last row, and wait for new rows only while the page is seen to be at work."""
        page, before, frame = self.tab.page, self.pages.last, self._frame
        if not await frame.run("runsScripts"):
            return False
        await self._scroll_once(beyond=False)
        for _ in range(_SCREENS_PAST_ROWS):
            if not await self._scroll_once(beyond=True):
                break
        began = time.monotonic()
        while not new_rows(before, await self._read_again(), scrolling=True):
            deadline.current().next_step()
            if is_last_try() or not may_answer_scroll(page, await Signs.of(frame), time.monotonic() - began):
                await self._raise_if_signed_out(url_before)
                await self._raise_obstacle(frame, has_rows=True)
                return False
            await asyncio.sleep(0.05)
        return True

    async def _scroll(self) -> bool:
        """Whether scrolling has brought more rows."""
        if self.pages.last.was_swept:
            return False
        call = Call("scroll", {"rows_so_far": self.pages.collected.count}, self.timeout)
        url = self.tab.page.url
        return await on_tab(self.tab, call.but(verb="scroll for more rows"), lambda _: self._scroll_for_rows(url))

    async def _scroll_for_rows(self, url_before: str) -> bool:
        before, frame, time_limit = self.pages.last, self._frame, deadline.current()
        await self._raise_if_signed_out(url_before)
        await self._scroll_once(beyond=False)
        quiet_seconds, scrolled_at = 0.0, time.monotonic()
        while True:
            time_limit.next_step()
            began = time.monotonic()
            await asyncio.sleep(0.05 if quiet_seconds else 0)
            if new_rows(before, await self._read_again(), scrolling=True):
                await settle(self.tab.page, frame, is_paging=True)  # Cards may be filled in after they are placed.
                now = await self._read_again()
                await self._raise_if_signed_out(url_before)
                self.pages.add(now, new_rows(before, now, scrolling=True))
                return True
            evidence = await self._evidence(Awaited.SCROLLED_ROWS, quiet_seconds, frame)
            if not keeps_waiting(Awaited.SCROLLED_ROWS, evidence._replace(is_time_up=time_limit.remaining <= 0)):
                await self._raise_obstacle(frame, has_rows=True)
                return False
            if evidence.awaits_answer:
                quiet_seconds = min(quiet_seconds, SCROLLING_SECONDS)
            elif time.monotonic() - scrolled_at > _SCROLL_INTERVAL and quiet_seconds < SCROLLING_SECONDS:
                scrolled_at = time.monotonic()
                if await self._scroll_once(beyond=True):
                    quiet_seconds = 0
            quiet_seconds += min(time.monotonic() - began, _LONGEST_LOOK)

    async def _scroll_once(self, *, beyond: bool) -> bool:
        """To the last row or beyond it. Whether anything has moved."""
        last_row = max(self.pages.last.marks, key=lambda mark: mark.top, default=RowMark(0, 0)).element_id
        request = {"id": last_row, "within": self.pages.last.element_id, "beyond": beyond}
        with self.tab.page.requests.giving_input():
            return bool(await self._frame.run("scrollForMore", request))

    async def _evidence(self, awaited: Awaited, quiet_seconds: float, frame: Frame) -> Evidence:
        """The page is asked only for what the decision depends on."""
        evidence = Evidence(
            quiet_seconds,
            is_time_up=is_last_try(),
            has_all_rows=self.pages.has_all_rows(),
            lacks_rows=self.pages.lacks_rows(),
            request_failed=bool(self._requests.failure()),
        )
        if awaited is Awaited.SCROLLED_ROWS or depends_on(awaited, evidence, "awaits_answer"):
            evidence = evidence._replace(awaits_answer=awaits_answer(self.tab.page, await Signs.of(frame)))
        if depends_on(awaited, evidence._replace(is_time_up=False), "shows_spinner"):
            evidence = evidence._replace(shows_spinner=await frame.run("showsSpinner"))
        return evidence

    async def _raise_if_signed_out(self, url_before: str) -> None:
        if error := await failures.sign_in_wall(self.tab.page, url_before):
            raise error

    async def _raise_obstacle(self, frame: Frame, *, has_rows: bool) -> None:
        """Raise what has kept more rows from coming, if anything has."""
        deadline.current().next_step()
        if self.pages.has_all_rows():
            return
        if failed := self._requests.lost() or self._requests.failure():
            raise failures.request_error(failed, "more rows", _SO_FAR)
        page = self.tab.page
        if awaits_answer(page, await Signs.of(frame), only_owed=True):
            raise failures.not_loaded("it is still waiting for more rows. Pass a longer timeout=.")
        if not has_rows and (why := await failures.obstacle(page, self.tab.refs)):
            raise why

    async def _fingerprint(self, reading: Batch) -> int:
        """Equal rows are another page only if something else on it differs, such as its number."""
        text = await (reading.frame or self.tab.page.frames.main).run("visibleText")
        return hash((text, repr(reading.rows)))
