"""Chromium's own trace of a tab, in the format that the Performance panel of DevTools opens."""

import asyncio
import json
from typing import Any

from browserlab.cdp.session import Json
from browserlab.errors import ProtocolError, UnsupportedError
from browserlab.guard.secret_text import redact_text
from browserlab.guard.traffic import Scrubber, clean_headers
from browserlab.page.page import Page
from browserlab.page.resources import close_stream, read_stream

# Screenshots and the scripts' sources are left out, since secrets in them could not be masked.
_CATEGORIES = (
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-v8.cpu_profiler",
    "latencyInfo",
    "loading",
    "v8.execute",
)


async def start(page: Page) -> None:
    if page.browser.is_users_browser:
        raise UnsupportedError("the extension records no traces. Use tab.continue_in_lab(), or DevTools itself.")
    config = {"includedCategories": _CATEGORIES, "excludedCategories": ["*"]}
    try:
        await page.session.send("Tracing.start", {"traceConfig": config, "transferMode": "ReturnAsStream"})
    except ProtocolError as error:
        raise UnsupportedError(f"{error} A browser records one trace at a time, so stop the other first.") from None


async def stop(page: Page) -> tuple[bytes, bool]:
    """The trace, and whether the browser's buffer was too small for all of it."""
    completions: asyncio.Queue[Json] = asyncio.Queue()
    unsubscribe = page.session.on("Tracing.tracingComplete", completions.put_nowait)
    try:
        await page.session.send("Tracing.end", urgent=True)
        completion = await completions.get()
    finally:
        unsubscribe()
    try:
        pieces = [piece async for piece in read_stream(page, completion["stream"])]
    finally:
        close_stream(page, completion["stream"])
    return b"".join(pieces), completion["dataLossOccurred"]


def without_secrets(trace: bytes, scrubber: Scrubber) -> bytes:
    def masked(value: Any) -> Any:
        match value:
            case {"name": str(name), "value": str(text)}:  # A header.
                return value | {"value": scrubber.text(clean_headers({name: text}, scrubber.headers)[name.lower()])}
            case dict():
                return {key: masked(each) for key, each in value.items()}
            case list():
                return [masked(each) for each in value]
            case str():
                return scrubber.text(redact_text(value) if "=" in value or "@" in value else value)
        return value

    content = json.loads(trace.decode(errors="replace"))
    events = [masked(each) for each in content["traceEvents"]]
    return json.dumps({"traceEvents": events}, separators=(",", ":")).encode()
