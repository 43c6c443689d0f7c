"""Gets robots.txt and sitemaps through the browser, so with its proxy, its cookies and the policy."""

from typing import NamedTuple

from browserlab import deadline
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import NavigationError
from browserlab.guard.secret_text import redact_url
from browserlab.page.load_failures import load_error
from browserlab.page.resources import close_stream, load_resource, read_stream
from browserlab.tab.opening import blank_tab, discard_tab


class SiteFile(NamedTuple):
    status: int
    data: bytes = b""
    is_cut: bool = False


async def get_file(lab: LabState, url: str, max_bytes: int, timeout: float | None) -> SiteFile:
    """NavigationError if no whole answer came. Redirects are followed, and endless ones give their status."""
    tab = await blank_tab(lab, url)
    call = Call("fetch", {"url": url, "method": "GET"}, timeout)
    call.intent.destination = url

    async def act(_: Call) -> SiteFile:
        late = NavigationError(f"{redact_url(url)} did not answer in time. Pass a longer timeout=.")
        deadline.current().next_step(late)
        resource = await load_resource(tab.page, url)
        status, failure = resource.get("httpStatusCode", 0), resource.get("netErrorName", "net::ERR_FAILED")
        if status >= 300 or failure == "net::ERR_TOO_MANY_REDIRECTS":
            return SiteFile(status or 302)
        if "stream" not in resource:
            raise load_error(url, failure, None)
        data = bytearray()
        try:
            async for piece in read_stream(tab.page, resource["stream"]):
                data += piece
                if len(data) > max_bytes:
                    break
        finally:
            close_stream(tab.page, resource["stream"])
        return SiteFile(status, bytes(data[:max_bytes]), len(data) > max_bytes)

    try:
        return await on_tab(tab, call, act)
    finally:
        await discard_tab(tab)
