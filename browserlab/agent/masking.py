"""Masks what a site keeps secret in the text of its logs and scripts."""

import contextlib
import re
from typing import get_args

from browserlab.agent.session import ToolCall
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import BrowserlabError
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.traffic import Scrubber
from browserlab.page import site_data

# A long run of letters and digits is a token, whatever it is called.
TOKEN = re.compile(r"(?<![\w+-])(?=[\w+-]{0,200}\d)(?=[\w+-]{0,200}[A-Za-z])[\w+-]{20,}={0,2}", re.A)


async def masked(call: ToolCall, text: str) -> str:
    """Without the site's cookies and stored tokens, wherever the page has repeated them."""
    return (await scrubber_for(call)).text(text)


async def scrubber_for(call: ToolCall) -> Scrubber:
    page = call.state.page
    scrubber = Scrubber(page.settings.headers)

    async def learn_storage(_: Call) -> None:
        for area in get_args(site_data.Area):
            for key, value in (await site_data.read_storage(page, area)).items():
                scrubber.add([value] if looks_secret(key) else TOKEN.findall(value)[:100])

    with contextlib.suppress(BrowserlabError):
        scrubber.add(each["value"] for each in await site_data.cookies_of(page, all_sites=False))
    with contextlib.suppress(BrowserlabError):
        await on_tab(call.state, Call("storage_get", recorded=False), learn_storage)
    for _, exchange in page.network.journal.since():
        scrubber.learn("", [(name.lower(), value) for name, value in exchange.request_headers.items()], b"", b"")
    return scrubber
