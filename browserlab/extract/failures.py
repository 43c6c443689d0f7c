"""Says why a page has no rows, and tells a failed request for rows from a failure that has nothing to do with them."""

import asyncio
import contextlib
import time
from urllib.parse import urlsplit

from browserlab.errors import BrowserlabError, NavigationError, NoRowsError
from browserlab.extract.pdf.viewer import only_a_pdf, shows_pdf
from browserlab.interact.outline import take_snapshot
from browserlab.interact.refs import Refs
from browserlab.page.data_requests import DataRequest, is_sign_in_address
from browserlab.page.frames import Frame
from browserlab.page.page import Page

BLOCKING_STATUSES = (401, 403, 407, 429, 451)

_SIGN_IN_CHECK_SECONDS = 5.0
_LONGEST_LOGIN_PAGE = 2000  # Characters of its snapshot.
_REFUSALS = (401, 403, 419, 440)


def not_loaded(why: str) -> NoRowsError:
    return NoRowsError(f"the page is not loaded: {why}", "not_loaded")


async def obstacle(page: Page, refs: Refs) -> NoRowsError | None:
    """Why a page has no rows, if it is blocked or has not loaded."""
    document = page.frames.main.document
    if document.failure or page.url == "about:blank":
        return not_loaded(f"{document.failure or 'the tab is blank'}. Go to it with tab.goto(url).")
    if await shows_pdf(page):
        return only_a_pdf()
    snapshot = await take_snapshot(page, refs)
    if snapshot.challenge:
        return NoRowsError(f"the page is blocked by a {snapshot.challenge}.", "blocked")
    if document.status in BLOCKING_STATUSES:
        words = f"the page is blocked: the server answered {document.status}. Log in, or try again later."
        return NoRowsError(words, "blocked")
    if (document.status or 0) >= 400:
        return not_loaded(f"the server answered {document.status}. Check the address, or try again later.")
    if broken := broken_document(page, page.frames.main):
        return NoRowsError(f"{broken}. Load it again.", "not_loaded")
    parsed = page.navigation.reached("domcontentloaded")
    if not parsed or page.activity.awaits_data() or await page.frames.main.run("showsSpinner"):
        return not_loaded("it is still waiting for data. Pass a longer timeout=.")
    if len(snapshot.text) < _LONGEST_LOGIN_PAGE and any("secret" in each.states for each in snapshot.elements):
        return NoRowsError("the page is blocked by a login form. Log in first.", "blocked")
    if failed := failed_load(page):
        return not_loaded(f"a request for its data failed ({failed.description}). Load it again.")
    return None


def broken_document(page: Page, frame: Frame) -> str | None:
    """What went wrong, if only a part of the frame's document has arrived."""
    error = page.requests.why_broken_off(frame)
    return error and f"the page broke off while it was loading ({error})"


async def sign_in_wall(page: Page, asked_for: str) -> NoRowsError | None:
    """An error, if the tab shows a sign-in page in place of the address that was asked for."""
    wanted, shown = urlsplit(asked_for), urlsplit(page.url)
    is_there = (shown.path.rstrip("/"), shown.fragment) == (wanted.path.rstrip("/"), wanted.fragment)
    if (is_there and shown.netloc == wanted.netloc) or is_sign_in_address(asked_for):
        return None
    is_below = shown.path.startswith(wanted.path) and wanted.path.strip("/")
    if is_sign_in_address(page.url) or (not is_below and await page.frames.main.run("isSignInPage")):
        return NoRowsError("the page is blocked: the site redirected to a sign-in page. Log in first.", "blocked")
    return None


async def page_fault(page: Page, asked_for: str, *, with_requests: bool) -> BrowserlabError | None:
    """Why the tab does not show the whole of the page that was asked for, if it does not."""
    if broken := broken_document(page, page.frames.main):
        return NavigationError(f"{broken}.")
    if with_requests and (failed := failed_load(page)):
        return request_error(failed, "the page's data", "Load it again.")
    with contextlib.suppress(BrowserlabError, TimeoutError):  # The next call on the page reports what keeps it busy.
        return await asyncio.wait_for(sign_in_wall(page, asked_for), _SIGN_IN_CHECK_SECONDS)
    return None


def failed_update(page: Page) -> DataRequest | None:
    """A failed request that leaves the rows on the page stale or short, as far as can be told.

    It went where data has come from before, or it holds what was typed, or its answer broke off.
    """
    sources = {each.endpoint for each in page.requests.recent() if each.brought_data}
    for request in _serious_failures(page):
        if request.began < page.requests.input_at or request.is_poll or request.is_stream:
            continue
        is_search = request.carries_input and request.asks_for_data and not _is_blocked(request)
        if request.endpoint in sources or request.broke_off or is_search:
            return request
    return None


def failed_load(page: Page) -> DataRequest | None:
    """A failed request for data. Only for a page that has shown nothing which would make it irrelevant."""
    for request in _serious_failures(page):
        if request.broke_off or request.led_to_sign_in:
            return request
        if request.status in _REFUSALS or request.is_poll or _is_blocked(request):
            continue  # Many pages ask who the visitor is, and are refused.
        if request.asks_for_data:
            return request
    return failed_update(page)


def request_error(request: DataRequest, what: str, remedy: str) -> NavigationError:
    status = request.status if (request.status or 0) >= 400 else None
    return NavigationError(f"the request for {what} failed ({request.description}). {remedy}", status)


def _serious_failures(page: Page) -> list[DataRequest]:
    return list(filter(_is_serious, page.requests.unrecovered_failures()))


def _is_blocked(request: DataRequest) -> bool:
    """Whether it failed as a tracker's request does behind a blocker."""
    return request.status is None and not (request.is_same_site or request.names_api)


def _is_serious(request: DataRequest) -> bool:
    """Other statuses, such as 404 and 422, are answers that a page expects."""
    is_expected = 400 <= (request.status or 0) < 500 and request.status not in (*_REFUSALS, 408, 429)
    return not (request.is_report or is_expected)


class RowRequests:
    """Learns from each page of a call which endpoints bring its rows, and which fail without harm."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._step_began = time.monotonic()
        self._has_turned = False
        self._sources: set[str] = set()
        self._lost: dict[int, DataRequest] = {}
        earlier = page.requests.recent()
        self._harmless = {each.endpoint for each in earlier if each.failure}
        self._harmless -= {each.endpoint for each in earlier if each.status and not each.failure}

    def note_rows_came(self) -> None:
        requests = [each for each in self._of_step() if not (each.is_report or each.is_poll)]
        answered = [each for each in requests if each.brought_data]
        largest = max((each.size for each in answered), default=0)
        self._sources |= {each.endpoint for each in answered if each.size >= largest / 10}
        self._harmless |= {each.endpoint for each in requests if each.failure} - self._sources
        self._note_losses()
        self._has_turned, self._step_began = True, time.monotonic()

    def lost(self) -> DataRequest | None:
        """A failed request, to an endpoint that has brought rows, which the page has not made again with success."""
        self._note_losses()
        return next(iter(self._lost.values()), None)

    def failure(self) -> DataRequest | None:
        """The failed request that explains why this step has brought no rows."""
        requests = self._of_step()
        failed = [each for each in self._page.requests.unrecovered_failures() if each in requests]
        if any(each.endpoint in self._sources for each in requests):
            return next((each for each in failed if each.endpoint in self._sources), None)
        known = {each.endpoint for each in self._page.requests.recent() if each.brought_data}
        for request in failed:
            if request.endpoint in self._harmless or request.is_report or request.is_poll:
                continue
            is_likely = request.endpoint in known or request.asks_for_data
            if self._has_turned and request.is_same_site and is_likely:
                return request
            if not self._has_turned and (request.is_same_site or is_likely or request.status):
                return request
        return None

    def _note_losses(self) -> None:
        for request in self._of_step():
            if request.failure and request.endpoint in self._sources and _is_serious(request):
                self._lost[request.signature] = request
            elif request.status and not request.failure:
                self._lost.pop(request.signature, None)

    def _of_step(self) -> list[DataRequest]:
        """The requests that have ended since the last rows came, and those that are still open."""
        return [each for each in self._page.requests.recent() if each.ended is None or each.ended >= self._step_began]
