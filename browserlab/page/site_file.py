"""Loads a file such as robots.txt by a navigation, and reads its answer without showing it."""

import asyncio
from typing import NamedTuple

from browserlab.cdp.session import Json
from browserlab.errors import NavigationError, ProtocolError
from browserlab.guard.secret_text import redact_url
from browserlab.page.load_failures import load_error
from browserlab.page.page import Page
from browserlab.page.resources import close_stream, read_stream

_REDIRECTS = (301, 302, 303, 307, 308)


class SiteFile(NamedTuple):
    status: int
    data: bytes = b""
    is_cut: bool = False


async def load_site_file(page: Page, url: str, max_bytes: int) -> SiteFile:
    """Only a navigation has the Lab's headers past every redirect. Its answer is read before the tab can show it."""
    answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()

    def take(response: Json) -> bool:
        if answer.done() or (response["responseStatusCode"] in _REDIRECTS and "location" in _headers_of(response)):
            return False
        answer.set_result(response)
        return True

    page.interception.takes_response = take
    await page.interception.refresh()
    navigation = page.session.send("Page.navigate", {"url": url})
    await asyncio.wait([answer, navigation], return_when=asyncio.FIRST_COMPLETED)
    if not answer.done():
        failure = navigation.result().get("errorText", "net::ERR_FAILED")
        if failure == "net::ERR_TOO_MANY_REDIRECTS":
            return SiteFile(302)
        raise load_error(url, failure, None)
    status, request = answer.result()["responseStatusCode"], {"requestId": answer.result()["requestId"]}
    broken = NavigationError(f"{redact_url(url)} broke off before its end. Try again.")
    try:
        if status >= 300:
            return SiteFile(status)
        data = await _read_body(page, request, max_bytes)
    except ProtocolError:
        raise broken from None
    finally:
        page.session.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
    if len(data) < min(_stated_length(answer.result()), max_bytes):  # The stream ends as if all were well.
        raise broken
    return SiteFile(status, data[:max_bytes], len(data) > max_bytes)


def _headers_of(response: Json) -> dict[str, str]:
    return {each["name"].lower(): each["value"] for each in response.get("responseHeaders", ())}


def _stated_length(response: Json) -> int:
    """0 if the length of the decoded body is unknown."""
    headers = _headers_of(response)
    length = headers.get("content-length", "")
    return int(length) if length.isdecimal() and "content-encoding" not in headers else 0


async def _read_body(page: Page, request: Json, max_bytes: int) -> bytes:
    """It stops once it has more than `max_bytes`."""
    stream = (await page.session.send("Fetch.takeResponseBodyAsStream", request))["stream"]
    data = bytearray()
    try:
        async for piece in read_stream(page, stream):
            data += piece
            if len(data) > max_bytes:
                break
    finally:
        close_stream(page, stream)
    return bytes(data)
