"""Opening a tab, or reusing the one of that name."""

import asyncio
import collections
import contextlib

from browserlab.controller.call import Call
from browserlab.controller.gate import checking, gate, require_audit_log
from browserlab.controller.lab_state import LabState
from browserlab.controller.sessions import check_session_name
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError
from browserlab.loop import spawn
from browserlab.page.navigation import LoadState
from browserlab.tab.navigation import Address, NavigationMethods, check_destination
from browserlab.tab.outcome import open_dialog

_CLOSING_SECONDS = 3


async def open_tab(
    lab: LabState,
    url: Address = "about:blank",
    *,
    name: str | None = None,
    session: str | None = None,
    browser: str = "lab",
    wait_until: LoadState | None = None,
    timeout: float | None = None,
) -> TabState:
    check_session_name(session)
    async with contextlib.nullcontext() if name is None else lab.feature(_name_locks)[name]:
        tab = await _named_tab(lab, name, lab.browsers.full_name(browser), session)
        is_new = tab is None
        if tab is None:
            tab = await blank_tab(lab, url, name, browser, wait_until, session)
            lab.warn_of_many_tabs()
        elif dialog := open_dialog(tab):
            await dialog.aio.dismiss(timeout=timeout)  # Re-running a cell starts over.
        try:
            if not (is_new and url == "about:blank"):
                await NavigationMethods(tab).goto(url, wait_until=wait_until, timeout=timeout)
        except (BrowserlabError, asyncio.CancelledError):
            if name is None:
                await discard_tab(tab)
            raise
        lab.activate(tab)
        return tab


async def blank_tab(
    lab: LabState,
    for_url: Address = "about:blank",
    name: str | None = None,
    browser: str = "lab",
    wait_until: LoadState | None = None,
    session: str | None = None,
) -> TabState:
    """Open an empty tab, unless the caller may not go to `for_url`."""
    call = Call("open", {"url": for_url, "name": name})
    with checking(lab, call):
        call.intent.destination = check_destination(for_url, wait_until)
        call.browser = lab.browsers.full_name(browser)
        if session := lab.session_for(call.browser, session):
            call.arguments["context"] = session  # The log would take a "session" for a secret.
    async with gate(lab, call):
        require_audit_log(lab, call)
        if call.browser != "lab":  # The site is checked first, or a tab would flash by in the user's window.
            users_browser = await lab.browsers.users(call.browser)
            await users_browser.check_site(call.intent.destination, lab.settings.current().timeout)
        tab = await lab.new_tab(call.browser, session)
        tab.name = name
        call.arguments["tab"] = tab.id
        return tab


async def discard_tab(tab: TabState) -> None:
    """Close a tab that the caller never gets. The closing goes on if it is slow, or the call is interrupted."""
    await asyncio.wait([spawn(tab.page.close())], timeout=_CLOSING_SECONDS)


def _name_locks(_: LabState) -> dict[str, asyncio.Lock]:
    """A lock for each name, so that two calls with one name share a tab."""
    return collections.defaultdict(asyncio.Lock)


async def _named_tab(lab: LabState, name: str | None, browser: str, session: str | None) -> TabState | None:
    """The session's tab of that name, unless it is in another browser or in one launched with other options."""
    if name is None:
        return None
    session = lab.session_for(browser, session)
    lab.sessions.check_settings(session)
    tab = next((tab for tab in lab.tabs.values() if tab.name == name and tab.session == session), None)
    if tab and tab.browser_name != browser:
        tab.name = None
        return None
    if tab and browser == "lab" and tab.page.browser.options != lab.browsers.launch_options():
        await NavigationMethods(tab).close()
        return None
    return tab
