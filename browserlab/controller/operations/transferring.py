"""Files and data that come through the tab."""

import json as json_module
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urljoin

from browserlab import urls
from browserlab.controller.download import Download, Downloads, until_ended
from browserlab.controller.gate import READ, WRITE, Call, checking, gate
from browserlab.controller.operations import Operations
from browserlab.controller.permission import permit
from browserlab.deadline import NotYet
from browserlab.errors import DeadlineError, InvalidArgumentError
from browserlab.extract.fetching import fetch
from browserlab.extract.payload import Response
from browserlab.guard.policy import serves_agent
from browserlab.loop import on_core


class Transferring(Operations):
    @on_core
    async def downloads(self, *, wait: bool = False, timeout: float | None = None) -> Downloads:
        """The tab's downloads, oldest first. With `wait=True`, once there is one and all have ended.

        >>> tab.downloads(wait=True)[-1].path
        """
        page = self._tab.page

        async def act(_: Call) -> Downloads:
            if wait and not page.downloads.all:
                raise NotYet(DeadlineError("no download has begun. Check what should start it, or wait longer."))
            for transfer in page.downloads.all if wait else ():
                await until_ended(transfer)
            return Downloads(Download(self._tab, transfer) for transfer in page.downloads.all)

        return await gate(self._tab, Call("downloads", {"wait": wait}, READ, timeout, verb="list the downloads"), act)

    @on_core
    async def fetch(
        self,
        url: str,
        *,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        data: str | bytes | Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Response:
        """Request an address with the page's login, without leaving the page. It may be relative to the page.

        With `json` or `data` (a form's fields, or a body) the request is a POST.

        >>> tab.fetch("/api/orders").to_frame()
        >>> tab.fetch("/export.xlsx").save("orders.xlsx")
        """
        tab = self._tab
        body, kind = _body(json, data)
        verb = str(method or ("GET" if body is None else "POST")).upper()
        call = Call("fetch", {"url": url, "method": verb}, READ if verb in ("GET", "HEAD") else WRITE, timeout)
        with checking(tab, call):
            address = urljoin(tab.page.url, url.strip()) if isinstance(url, str) else ""
            if urls.origin(address) == "null":
                raise InvalidArgumentError("that is not a web address. Pass a whole one, or go to its site first.")
        call.destination, call.verb = address, "fetch the address"
        call.named_url = url.strip()  # A relative one has no origin.
        sent = kind | {name.lower(): value for name, value in (headers or {}).items()}

        async def act(_: Call) -> Response:
            async with tab.page.interception.confining(sent, address):
                response = await fetch(tab.page, address, verb, sent, body)
            if serves_agent():
                tab.lab.private_origins.note_read(address)
            await permit(tab.lab, call, response.url)  # It may have been redirected.
            return response

        return await gate(tab, call, act)


def _body(json: Any, data: str | bytes | Mapping[str, str] | None) -> tuple[bytes | None, dict[str, str]]:
    if json is not None:
        return json_module.dumps(json, default=str).encode(), {"content-type": "application/json"}
    if isinstance(data, Mapping):
        return urlencode(data, doseq=True).encode(), {"content-type": "application/x-www-form-urlencoded"}
    return data.encode() if isinstance(data, str) else data, {}
