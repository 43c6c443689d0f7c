"""The requests and long tasks of a tab's document, as rows. Times are seconds since its navigation began."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError
from browserlab.page.exchange import Exchange

if TYPE_CHECKING:
    from browserlab.page.page import Page

_STREAMS = ("websocket", "eventsource")
# Resource Timing names what asked for a resource, and the network log what it is.
_TYPES = {"navigation": "document", "iframe": "document", "img": "image", "xmlhttprequest": "xhr"}


def of_this_document(page: "Page", exchanges: Sequence[Exchange], measured: Json) -> list[Exchange]:
    """Those of the main document and of its frames. The page before it may make requests until the first byte."""
    loader_id = page.frames.main.document.loader_id
    first_byte = (measured["origin"] + (measured["firstByte"] or 0)) / 1000
    return [
        each
        for each in exchanges
        if each.type not in _STREAMS and (each.loader_id == loader_id or each.time >= first_byte)
    ]


def request_rows(exchanges: Sequence[Exchange], measured: Json) -> list[Json]:
    """The network log's requests, and the page's own record of any that the log has missed or dropped."""
    blocking = {each["url"] for each in measured["resources"] if each["blocksRendering"]}
    logged = {each.url for each in exchanges}
    rows = [_logged_row(each, measured) for each in exchanges]
    rows += [_timed_row(each) for each in measured["resources"] if each["url"].partition("#")[0] not in logged]
    return [row | {"blocks_rendering": row["url"] in blocking} for row in rows]


def _logged_row(exchange: Exchange, measured: Json) -> Json:
    start = max(0, exchange.time - measured["origin"] / 1000)
    duration = exchange.duration
    if duration is None and exchange.may_never_end:
        duration = exchange.waited
    return vars(exchange) | {
        "start": start,
        "duration": max(0, measured["now"] / 1000 - start) if duration is None else duration,
        "pending": duration is None,
    }


def _timed_row(resource: Json) -> Json:
    start = resource["start"] / 1000
    return {
        "url": resource["url"],
        "type": _TYPES.get(resource["type"], resource["type"]),
        "status": resource["status"] or None,
        "size": resource["size"],
        "start": start,
        "waited": resource["firstByte"] / 1000 - start if resource["firstByte"] else None,
        "duration": max(0, resource["end"] / 1000 - start),
        "pending": False,
    }


async def script_rows(page: "Page", exchanges: Sequence[Exchange], measured: Json) -> list[Json]:
    """A timer's callback comes with its source text and no address, so the text is looked for in the page's scripts."""
    addresses = await _addresses_of(page, exchanges, {each.get("source") for each in measured["scripts"]} - {None, ""})
    return [
        {
            "start": each["start"] / 1000,
            "duration": each["duration"] / 1000,
            "script": each["url"] or addresses.get(each.get("source")),
            "function": each["function"] or None,
            "invoker": each["invoker"],
            "forced_layout": each["layout"] / 1000,
        }
        for each in measured["scripts"]
    ]


async def _addresses_of(page: "Page", exchanges: Sequence[Exchange], sources: set[str]) -> dict[str, str]:
    """The address of each source text that stands in exactly one file."""
    if not sources:
        return {}
    holders: dict[str, set[str]] = {source: set() for source in sources}
    for exchange in exchanges:
        if exchange.type not in ("script", "document"):
            continue
        with contextlib.suppress(BrowserlabError):  # The extension gives bodies only with "Allow input".
            body = await page.network.available_body(exchange)
            text = body.replace("\r\n", "\n") if isinstance(body, str) else ""
            for source in sources:
                if source.replace("\r\n", "\n") in text:
                    holders[source].add(exchange.url)
    return {source: urls.pop() for source, urls in holders.items() if len(urls) == 1}


def task_rows(scripts: Sequence[Json], measured: Json) -> list[Json]:
    """Each long task, with the script that ran longest in it."""
    rows = []
    for task in measured["tasks"]:
        start, duration = task["start"] / 1000, task["duration"] / 1000
        inside = [each for each in scripts if start <= each["start"] + each["duration"] / 2 <= start + duration]
        longest = max(inside, key=lambda each: each["duration"], default={})
        rows.append(longest | {"start": start, "duration": duration})
    return rows
