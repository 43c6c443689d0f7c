"""Gets robots.txt and sitemaps through the browser, so with its proxy and cookies, and the Lab's headers and policy."""

from browserlab import deadline
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import NavigationError
from browserlab.guard.secret_text import redact_url
from browserlab.page.site_file import SiteFile, load_site_file
from browserlab.tab.opening import blank_tab, discard_tab


async def get_file(lab: LabState, url: str, max_bytes: int, session: str | None, timeout: float | None) -> SiteFile:
    """NavigationError if no whole answer came. Redirects are followed, and endless ones give their status."""
    tab = await blank_tab(lab, url, session=session)
    call = Call("fetch", {"url": url, "method": "GET"}, timeout)
    call.intent.destination = url

    async def act(_: Call) -> SiteFile:
        late = NavigationError(f"{redact_url(url)} did not answer in time. Pass a longer timeout=.")
        deadline.current().next_step(late)
        return await load_site_file(tab.page, url, max_bytes)

    try:
        return await on_tab(tab, call, act)
    finally:
        await discard_tab(tab)
