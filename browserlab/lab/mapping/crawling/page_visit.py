"""One page of a crawl: load it, take its links, and only then run the function. It runs off the core's thread."""

import dataclasses
import hashlib
import re
from urllib.parse import urlsplit

from browserlab import context, loop
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, DeadlineError, DialogOpenError, TabCrashedError, TooLargeError
from browserlab.extract.settle import settle
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.lab.mapping.crawling.addresses import (
    host_of,
    is_web_address,
    key_without_end_slash,
    path_of,
    route_of,
    without_anchor,
)
from browserlab.lab.mapping.crawling.redirects import RedirectStop
from browserlab.lab.mapping.crawling.skipped import Reason
from browserlab.lab.mapping.crawling.unsafe_links import danger_in_labels
from browserlab.lab.mapping.visits import Function, Link, Visit, check_page, describe, load, run_function
from browserlab.page.data_requests import is_sign_in_address
from browserlab.page.frames import Frame
from browserlab.page.shadows_and_listeners import reveal_closed_shadows
from browserlab.tab.tab import Tab

MAX_LINKS = 100_000
SIGN_IN = Visit(
    error="NoRowsError: the page is blocked: the site gave a sign-in page in its place. Log in first.", is_sign_in=True
)

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_READABLE_FILE_TYPES = ("application/pdf", "text/plain", "text/markdown")
_HAS_PASSWORD_OF_ITS_OWN = re.compile(r"(?i)sign.?up|regist|join|passw")
_PROMPT_REFRESH_SECONDS = 1
_MOST_DIALOGS = 5


def visit_page(function: Function | None, timeout: float | None, tab: Tab, url: str) -> Visit:
    redirects = loop.call(lambda: tab._state.feature(RedirectStop))
    redirects.begin_load()
    found = _open(tab, url, timeout)
    if redirects.target:
        return Visit(redirect=redirects.target)
    if isinstance(found, Visit):
        return found
    if target := _moved_to(url, tab.url, found["refresh"]):
        return Visit(redirect=target)
    if found["type"] not in (*_PAGE_TYPES, *_READABLE_FILE_TYPES):
        return Visit(skipped=Reason.FILE)
    if found["asksToSignIn"] and not (is_sign_in_address(url) or _HAS_PASSWORD_OF_ITS_OWN.search(urlsplit(url).path)):
        return SIGN_IN
    if failure := check_page(tab, url):
        return failure
    redirects.is_on = function is None
    tab._state.page.downloads.are_refused = function is None
    visit = run_function(tab, function or _title_and_markdown, url)
    redirects.is_on = True
    if visit.error and found["type"] not in _PAGE_TYPES:
        return Visit(error=visit.error, skipped=Reason.UNREADABLE_FILE)
    return dataclasses.replace(visit, links=_links_of(found), fingerprints=_fingerprints(url, found))


def _fingerprints(url: str, found: Json) -> list[str]:
    """Each holds the address too, since many sites name one canonical address on pages that differ."""
    key = key_without_end_slash(url)
    signs = [f"{key} {name} {found[name]}" for name in ("text", "canonical") if found[name].strip()]
    return [hashlib.sha256(sign.encode(errors="replace")).hexdigest()[:16] for sign in signs]


def _title_and_markdown(tab: Tab) -> dict[str, str]:
    article = tab.read()
    return {"title": tab.title or article.title, "markdown": article.markdown}


def _open(tab: Tab, url: str, timeout: float | None) -> Visit | Json:
    """What `pageLinks` finds, or else how the visit has ended."""
    downloads = tab._state.page.downloads
    downloads.are_refused, count = True, len(downloads.all)
    document = tab._state.page.frames.main.document
    # As an inner call, it does not make the origin of a link one that gets the user's secret headers.
    with context.changed(is_inner=True):
        failure = load(tab, url, timeout)
    is_unmoved = tab._state.page.frames.main.document is document or tab.url == "about:blank"
    if len(downloads.all) > count and is_unmoved:
        return Visit(skipped=Reason.FILE)
    try:
        return failure or _read_past_dialogs(tab, timeout)
    except BrowserlabError as error:
        return Visit(error=describe(error), may_retry=isinstance(error, TabCrashedError | DeadlineError))


def _read_past_dialogs(tab: Tab, timeout: float | None) -> Json:
    for _ in range(_MOST_DIALOGS):
        try:
            return loop.run(_read_links(tab._state, timeout))
        except DialogOpenError:
            if dialog := tab.dialog:
                dialog.dismiss()
    return loop.run(_read_links(tab._state, timeout))


async def _read_links(tab: TabState, timeout: float | None) -> Json:
    page = tab.page

    async def read(frame: Frame) -> Json:
        await reveal_closed_shadows(frame)
        found: Json = await frame.run("pageLinks", MAX_LINKS)
        if found["links"] is None:
            raise TooLargeError(f"it passes the limit of {MAX_LINKS:,} links. Read it with lab.map.")
        return found

    async def act(_: Call) -> Json:
        await page.navigation.arrive("domcontentloaded")
        await settle(page, page.frames.main)
        found = await read(page.frames.main)
        if found["type"] in _PAGE_TYPES:
            for _frame, framed in await in_shown_frames(page, read):
                found["links"] += framed["links"]
                found["text"] += framed["text"]
        return found

    return await on_tab(tab, Call("links", {}, timeout), act)


def _moved_to(asked_for: str, shown: str, refresh: Json | None) -> str | None:
    """Where a page has gone without a request, as single-page apps do, or is about to go."""
    if refresh and refresh["seconds"] <= _PROMPT_REFRESH_SECONDS and _is_elsewhere(refresh["url"], asked_for):
        return str(refresh["url"])
    return shown if _is_elsewhere(shown, asked_for) else None


def _is_elsewhere(url: str, asked_for: str) -> bool:
    """Pages keep their state in the query, so a change of that is no move."""

    def place(address: str) -> tuple[str, str, str]:
        return host_of(address), path_of(address).rstrip("/"), route_of(address).partition("%3F")[0]

    return is_web_address(url) and place(url) != place(asked_for)


def _links_of(found: Json) -> list[Link]:
    links = [Link(without_anchor(each["url"]), _why_not_followed(each)) for each in found["links"]]
    if found["refresh"]:
        links.append(Link(without_anchor(found["refresh"]["url"])))
    return [link for link in dict.fromkeys(links) if is_web_address(link.url)]


def _why_not_followed(link: Json) -> Reason | None:
    if link["sends"]:
        return Reason.SENDS
    if link["isDownload"]:
        return Reason.FILE
    return danger_in_labels(link["labels"], link["url"]) if is_web_address(link["url"]) else None
