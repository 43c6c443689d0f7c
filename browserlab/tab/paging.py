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
from browserlab.errors import AmbiguousTargetError, DeadlineError, InvalidArgumentError, NavigationError, StaleRefError
from browserlab.extract import failures, next_controls
from browserlab.extract.batches import Batch, RowMark
from browserlab.extract.new_rows import continues, is_redrawn, is_same_page, new_rows, skip_request, with_skipped_rows
from browserlab.extract.paging_rules import QUIET_SECONDS, SCROLLING_SECONDS, Awaited, Evidence, Pages, keeps_waiting
from browserlab.extract.settle import Signs, awaits_answer, expects_more, is_last_try, read_settled, settle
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
# A page that takes longer over one look was busy, and has not been quiet for that long.
_LONGEST_LOOK = 0.4
_SCROLL_INTERVAL = 0.3


@dataclass
class Pager:
    tab: TabState
    pages: Pages
    read: Reader
    next: Target | bool | None
    """True to find the way on each page."""
    timeout: float | None
    _visited: set[str] = field(default_factory=set)
    _is_numbered: bool = False
    """Whether the control for the next page is that page's number."""
    _active_at: float = 0
    _requests: failures.RowRequests = field(init=False)

    def __post_init__(self) -> None:
        if self.next is False:
            self.next = None

    async def collect(self, first: Batch, *, progress: bool) -> None:
        """Go on from the first reading until the rows end or the limit is reached, and check that none is missing."""
        pages, collected = self.pages, self.pages.collected
        pages.last, self._requests = first, failures.RowRequests(self.tab.page)
        with Progress("rows", collected.limit, shown=progress) as bar:
            while not (collected.is_full or collected.batches[-1].mismatch):
                bar.show(collected.count)
                if not (await self._scroll() or await self._turn_page()):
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

    async def _turn_page(self) -> bool:
        """Whether there was another page."""
        if (target := self.next) is None:
            return False
        described, since = "its pager" if target is True else describe_target(target), time.monotonic()
        look = Call("find", {"query": described}, self.timeout).but(verb=f"turn the page with {described}")
        control = await on_tab(self.tab, look, lambda _: self._find_control(target, since))
        if control is None:
            return False
        url, collected = self.tab.page.url, self.pages.collected
        outcome = await PointerMethods(self.tab).click(control.element, timeout=self.timeout)
        self._active_at = time.monotonic()
        call = Call("next_page", {"rows_so_far": collected.count}, self.timeout)
        call.but(verb=f"read page {len(collected.batches) + 1}")
        return await on_tab(self.tab, call, lambda _: self._read_turned_page(url, outcome.status))

    async def _find_control(self, target: Target | bool, since: float) -> Node | None:
        self._visited.add(self._frame.url)
        if not self.pages.is_appending:
            self.pages.fingerprints.add(await self._fingerprint(self.pages.last))
        if isinstance(target, bool):
            return await next_controls.find_pager(self.tab.page, self.tab.refs, self._frame, self.pages.last.element_id)
        shown = await self._shown_controls(target)
        usable = await _usable(shown)
        if not usable:
            if keeps_waiting(Awaited.CONTROL, await self._evidence(time.monotonic() - since, self._frame)):
                raise NotYet(DeadlineError("the page is still loading. Pass a longer timeout=."))
            if len(self.pages.collected.batches) == 1:
                await self._explain_one_page(target, is_disabled=bool(shown))
            return None
        # The same control above and below the rows is one control.
        if len({(node.element.name, node.element.text, node.element.url) for node in usable}) > 1:
            listed = ", ".join(node.element.description for node in usable[:8])
            raise AmbiguousTargetError(
                f"{len(usable)} different elements match: {listed}. Name only the one for the next page."
            )
        control = usable[0]
        await self._rename_for_next_page(target, control)
        url = control.element.url or ""
        leads_back = url in self._visited and url != control.frame.url and "#" not in url
        if leads_back:
            return None
        if url and (skipped := await control.frame.run("pageSkippedBy", control.id)):
            raise InvalidArgumentError(
                f"{control.element.description} leads past page {skipped}. Name the control for the next page."
            )
        return control

    async def _shown_controls(self, target: Target) -> list[Node]:
        try:
            nodes = [node for node in await locate_all(self.tab.page, self.tab.refs, target) if is_visible(node)]
        except StaleRefError:
            if len(self.pages.collected.batches) == 1:
                raise
            return []
        if self._is_numbered:
            return await next_controls.page_numbers(nodes)
        if len(nodes) > 1 and next_controls.spells_number(target):
            return await next_controls.page_numbers(nodes) or nodes
        return nodes

    async def _explain_one_page(self, target: Target, *, is_disabled: bool) -> None:
        """Unless nothing suggests that there are more pages."""
        page, refs = self.tab.page, self.tab.refs
        onward = await next_controls.find_pager(page, refs, self._frame, self.pages.last.element_id)
        hint = f" The page has {onward.element.description}." if onward else ""
        if is_disabled and onward:
            self.pages.why_one_page = f"Only one page was read, since the control for next= is disabled.{hint}"
        elif not is_disabled and ((why := await explain_miss(page, refs, target)).has_near_match or onward):
            self.pages.why_one_page = f"Only one page was read, since for next= {why.text}{hint}"

    async def _rename_for_next_page(self, target: Target, control: Node) -> None:
        """A ref or a page's number names the control on this page only."""
        is_ref = not isinstance(target, By) and str(getattr(target, "ref", target)) == control.element.ref
        if is_ref or next_controls.spells_number(target):
            is_number = bool(await next_controls.page_numbers([control]))
            self._is_numbered = self._is_numbered or is_number
            if is_number or is_ref:
                self.next = next_controls.on_next_page(control.element, counts_on=is_number)

    async def _read_turned_page(self, url_before: str, status: int | None) -> bool:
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
        if now and now.rows and not (self._requests.lost() or is_same_page(before, now)):
            rows = new_rows(before, now, scrolling=False)
            is_repeated = not rows and is_redrawn(before, now) and not self._requests.failure()
            if rows or (is_repeated and not awaits_answer(page, await Signs.of(frame))):
                fingerprint = None if continues(before, now) else await self._fingerprint(now)
                return self.pages.add_page(now, rows, fingerprint)
        if await expects_more(page, frame):
            self._active_at = time.monotonic()
        evidence = await self._evidence(time.monotonic() - self._active_at, frame)
        if self.next not in (None, True) and evidence.quiet_seconds >= QUIET_SECONDS:
            evidence = evidence._replace(has_control=bool(await locate_all(page, self.tab.refs, self.next)))
        if keeps_waiting(Awaited.PAGE, evidence):
            raise NotYet(DeadlineError("the next page did not come. Pass a longer timeout=."))
        await self._raise_obstacle(frame, has_rows=bool(now and now.rows))
        if now is None:
            number = len(self.pages.collected.batches) + 1
            self.pages.collected.warnings.append(f"Paging stopped at page {number}, which has no rows.")
        return False

    async def _scroll(self) -> bool:
        """Whether scrolling has brought more rows."""
        if not self.pages.is_endless or self.pages.last.was_swept:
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
            evidence = await self._evidence(quiet_seconds, frame)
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
        with self.tab.page.requests.giving_input():
            return bool(await self._frame.run("scrollForMore", {"id": last_row, "beyond": beyond}))

    async def _evidence(self, quiet_seconds: float, frame: Frame) -> Evidence:
        return Evidence(
            quiet_seconds,
            is_time_up=is_last_try(),
            has_all_rows=self.pages.has_all_rows(),
            lacks_rows=self.pages.lacks_rows(),
            awaits_answer=awaits_answer(self.tab.page, await Signs.of(frame)),
            shows_spinner=await frame.run("showsSpinner"),
            request_failed=bool(self._requests.failure()),
        )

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


async def _usable(controls: list[Node]) -> list[Node]:
    return [node for node in controls if not await node.frame.run("isPagerDisabled", node.id)]
