"""Requests that the browser makes for a page, free of the page's CORS and content security policy."""

import base64
from collections.abc import AsyncIterator

from browserlab.cdp.session import Json
from browserlab.page.page import Page


async def load_resource(page: Page, url: str) -> Json:
    """A GET with the page's cookies. If the answer has a `stream`, read that and then close it."""
    params = {"frameId": page.frames.main.id, "url": url, "options": {"disableCache": True, "includeCredentials": True}}
    return dict((await page.session.send("Network.loadNetworkResource", params))["resource"])


async def read_stream(page: Page, stream: str) -> AsyncIterator[bytes]:
    piece: Json = {"eof": False}
    while not piece["eof"]:
        piece = await page.session.send("IO.read", {"handle": stream, "size": 4 << 20})
        yield base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()


def close_stream(page: Page, stream: str) -> None:
    page.session.send("IO.close", {"handle": stream})
