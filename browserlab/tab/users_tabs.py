"""The tabs that are open already in the user's own browser."""

import re

from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import DeniedError, InvalidArgumentError
from browserlab.guard.policy import policy_applies
from browserlab.known_secrets import scrub
from browserlab.page.targets import join_page
from browserlab.tab.cancelled_tabs import CancelledTabs

TAB_ID = re.compile(r"([a-z]+\d*):(\d{1,10})")


async def list_users_tabs(lab: LabState, browser_name: str) -> list[Json]:
    """A row for each tab. The one that was looked at last comes last."""
    browser = await lab.browsers.users(browser_name)
    rows = []
    for each in await browser.list_tabs(lab.settings.current().timeout):
        allowed = "url" in each and lab.allowed_origins.caller_may_know(each["url"])
        shown = {name: scrub(each[name]) if allowed else None for name in ("url", "title")}
        tab_id = f"{browser.name.removeprefix('user:')}:{each['id']}"
        rows.append({"id": tab_id, "allowed": allowed, "active": each["active"]} | shown)
    return rows


async def join_users_tab(lab: LabState, tab_id: str) -> TabState:
    async with gate(lab, Call("use_tab", {"tab": tab_id})) as call:
        if not (parts := TAB_ID.fullmatch(str(tab_id))):
            raise InvalidArgumentError('that is no id from lab.extension.tabs(), such as "chrome:12".')
        browser, settings = await lab.browsers.users(f"user:{parts[1]}"), lab.settings.current()
        call.browser = browser.name
        await lab.feature(CancelledTabs).settled()
        if policy_applies():
            rows = await list_users_tabs(lab, browser.name)
            if any(row["id"] == tab_id and not row["allowed"] for row in rows):
                raise DeniedError("its site is not allowed, by the extension's popup or by the policy.")
        page = await join_page(browser, settings, browser.use_tab(int(parts[2]), settings.timeout))
        tab = lab.tabs.get(page) or lab.adopt(page)
        tab.was_opened_by_agent = False
        lab.activate(tab)
        return tab
