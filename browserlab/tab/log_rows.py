"""The entries of a tab's logs as rows: chosen by filters, and with secrets masked."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError
from browserlab.guard.policy import policy_applies
from browserlab.guard.redaction import redact_string
from browserlab.guard.traffic import clean_headers, masked_body
from browserlab.interact.targets import Words
from browserlab.page.console import LEVELS, Message
from browserlab.page.journal import Journal
from browserlab.page.network import Exchange

if TYPE_CHECKING:
    import pandas as pd

# Each frame's columns, with the dtypes that pandas would not infer.
_CONSOLE = {"time": None, "level": None, "source": None, "text": None, "url": None, "line": "Int64"}
_NETWORK = {
    "id": None, "time": None, "method": None, "url": None, "status": "Int64", "type": None, "mime": None,
    "size": "int64", "waited": "float64", "duration": "float64", "error": None,
    "request_headers": None, "response_headers": None, "request_body": None, "body": None,
}  # fmt: skip


def visible_messages(tab: TabState, since: int = 0) -> list[Message]:
    """Those that the caller may see, oldest first."""
    return [each for _, each in tab.page.console.journal.since(since) if _may_see(tab, each.place)]


def visible_exchanges(tab: TabState, since: int = 0) -> list[Exchange]:
    """The requests and WebSocket frames that the caller may see, oldest first."""
    network, origins = tab.page.network, tab.lab.allowed_origins
    entries = sorted(network.journal.since(since) + network.socket_frames.since(since))
    return [
        each
        for _, each in entries
        if _may_see(tab, each.place) and origins.caller_may_see_request(each.url, each.place)
    ]


def _may_see(tab: TabState, place: str) -> bool:
    """A log also holds what earlier pages and other sites' frames did."""
    return not policy_applies() or tab.lab.allowed_origins.allows_unasked(place)


def matching_messages(messages: Iterable[Message], level: str | None, text: Words | None) -> list[Message]:
    least = {"warn": "warning", None: "debug"}.get(level, level)
    if least not in LEVELS:
        raise InvalidArgumentError(f"level={level!r} is unknown. Use one of {', '.join(LEVELS)}.")
    words = text if isinstance(text, re.Pattern) else re.compile(re.escape(str(text or "")), re.I)
    levels = LEVELS[LEVELS.index(least) :]
    return [each for each in messages if each.level in levels and words.search(each.text)]


def matching_exchanges(
    exchanges: Iterable[Exchange],
    url: urls.Pattern | None,
    method: str | None,
    kind: str | None,
    status: int | str | None,
) -> list[Exchange]:
    if status is not None and not re.fullmatch(r"[1-9][\dx]{2}", str(status)):
        raise InvalidArgumentError(f'status={status!r} is not a status. Pass one such as 404, or "4xx".')
    address, code = urls.matcher("" if url is None else url), re.compile(str(status or "").replace("x", r"\d"))
    return [
        each
        for each in exchanges
        if address.search(each.url)
        and code.match(str(each.status))
        and (method is None or each.method == str(method).upper())
        and (kind is None or each.type == str(kind).lower())
    ]


def dropped_note(*journals: Journal[Any], since: int = 0) -> str:
    """A sentence on the rows that had to make room, or nothing if none is from after `since`."""
    dropped = sum(each.dropped for each in journals if each.newest_dropped > since)
    if not dropped:
        return ""
    failures = sum(each.dropped_failures for each in journals)
    return f"The log is full and has dropped {dropped:,} of its older rows (failures among them: {failures:,})."


def message_row(message: Message) -> dict[str, Any]:
    return vars(message) | {"text": redact_string(message.text), "url": masked_url(message.url)}


def exchange_row(exchange: Exchange, secret_headers: Iterable[str]) -> dict[str, Any]:
    return vars(exchange) | {
        "url": masked_url(exchange.url),
        "request_headers": clean_headers(exchange.request_headers, secret_headers),
        "response_headers": clean_headers(exchange.response_headers, secret_headers),
        "request_body": masked_body(exchange.request_body),
        "body": masked_body(exchange.body),
    }


def console_frame(messages: list[Message], dropped: int) -> "pd.DataFrame":
    return _frame([message_row(each) for each in messages], _CONSOLE, dropped)


def network_frame(exchanges: list[Exchange], dropped: int, secret_headers: Iterable[str]) -> "pd.DataFrame":
    return _frame([exchange_row(each, secret_headers) for each in exchanges], _NETWORK, dropped)


def masked_url(url: str | None) -> str | None:
    return url and redact_string(url, url=True)


def _frame(rows: list[dict[str, Any]], columns: dict[str, str | None], dropped: int) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(columns)).astype({name: kind for name, kind in columns.items() if kind})
    frame["time"] = pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms")
    frame.attrs["dropped"] = dropped
    return frame
