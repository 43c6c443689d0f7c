"""Requests made with a page's login."""

import base64
from collections.abc import AsyncIterator, Mapping

from browserlab import deadline
from browserlab.errors import InvalidArgumentError, NavigationError, ProtocolError, TooLargeError
from browserlab.extract.payload import MAX_BYTES, Response
from browserlab.guard.secret_text import redact_url
from browserlab.guard.traffic import clean_headers
from browserlab.loop import warn
from browserlab.page.load_failures import load_error
from browserlab.page.page import Page
from browserlab.page.resources import close_stream, load_resource, read_stream


async def fetch(page: Page, url: str, method: str, headers: Mapping[str, str], body: bytes | None) -> Response:
    """From inside the page. A plain GET that the page's own rules forbid is made by the browser instead."""
    request = {"url": url, "method": method, "headers": dict(headers)}
    request["body"] = base64.b64encode(body or b"").decode()
    deadline.current().next_step(NavigationError(f"{redact_url(url)} did not answer in time. Pass a longer timeout=."))
    reply = await page.frames.main.run("startFetch", request)
    if "malformed" in reply:
        raise InvalidArgumentError("a browser cannot make that request. Check its method, headers and body.")
    if "id" in reply:
        try:
            data = await _joined(_pieces_from_page(page, reply["id"]), reply["headers"])
        finally:
            page.frames.main.run_in_background("dropFetched", reply["id"])
        return Response(reply["url"] or url, reply["status"], clean_headers(reply["headers"]), data, reply["language"])
    if method != "GET" or headers or page.interception.rules:
        raise _unreachable(url)
    response = await _load(page, url, reply["language"])
    if missing := page.interception.header_names_for(url):
        warn(
            f"This page may not ask for {redact_url(url)} (CORS or CSP), so the browser did, without your headers "
            f"({', '.join(missing)}). To send them, open that site in a tab and fetch from there."
        )
    return response


async def _load(page: Page, url: str, language: str | None) -> Response:
    try:
        resource = await load_resource(page, url)
    except ProtocolError:
        raise _unreachable(url) from None
    if not resource.get("httpStatusCode"):
        raise load_error(url, resource.get("netErrorName", "net::ERR_FAILED"), None)
    headers, data = clean_headers(resource.get("headers", {})), b""
    if "stream" in resource:
        try:
            data = await _joined(read_stream(page, resource["stream"]), headers)
        finally:
            close_stream(page, resource["stream"])
    return Response(url, resource["httpStatusCode"], headers, data, language)


async def _pieces_from_page(page: Page, number: int) -> AsyncIterator[bytes]:
    while piece := await page.frames.main.run("readFetched", number):
        yield base64.b64decode(piece)
    if piece is None:
        raise NavigationError("the connection broke before the end. Try again.")


async def _joined(pieces: AsyncIterator[bytes], headers: Mapping[str, str]) -> bytes:
    data, length = bytearray(), headers.get("content-length", "")
    if not (length.isdecimal() and int(length) > MAX_BYTES):
        async for piece in pieces:
            deadline.current().next_step(deadline.current().cause)
            data += piece
            if len(data) > MAX_BYTES:
                break
        else:
            return bytes(data)
    raise TooLargeError(f"it passes the limit of {MAX_BYTES >> 20} MiB. Download it with tab.goto(url).")


def _unreachable(url: str) -> NavigationError:
    return NavigationError(
        f"{redact_url(url)} cannot be reached, or this page may not ask for it (CORS, CSP or a route). "
        "Check the address, or go to that site first."
    )
