"""Masks what a site keeps secret in the text of its logs and scripts, and in the addresses of its tables."""

import contextlib
import re
from typing import TYPE_CHECKING, get_args

from browserlab.agent.session import ToolCall
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import BrowserlabError
from browserlab.guard.secret_names import looks_secret
from browserlab.guard.secret_text import redact_url
from browserlab.guard.traffic import Scrubber
from browserlab.page import site_data

if TYPE_CHECKING:
    import pandas as pd

# A long run of letters and digits is a token, whatever it is called.
TOKEN = re.compile(r"(?<![\w+-])(?=[\w+-]{0,200}\d)(?=[\w+-]{0,200}[A-Za-z])[\w+-]{20,}={0,2}", re.A)
_ADDRESS = re.compile(r"""(?:\b(?:https?|wss?|ftp)://|(?<![^\s"'(])/)[^\s"<>]+""", re.I)


def mask_addresses(text: str) -> str:
    """Without the logins and tokens of the addresses in it, which may lack their origin."""
    return _ADDRESS.sub(lambda address: redact_url(address[0]), text)


def with_masked_addresses(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Cell by cell, since in CSV a comma may either end an address or be a part of it."""
    import pandas as pd

    def masked_cell(cell: object) -> object:
        return mask_addresses(str(cell)) if isinstance(cell, str | list | dict) else cell

    frame = frame.copy()
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "O":
            frame.isetitem(position, pd.array([masked_cell(cell) for cell in column], dtype=object))
    return frame


def masked_csv(frame: "pd.DataFrame") -> str:
    """A table as a model reads it."""
    return with_masked_addresses(frame).to_csv(index=False, lineterminator="\n")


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
