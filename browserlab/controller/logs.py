"""The console's and the network's journals as DataFrames, with secrets masked."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.errors import InvalidArgumentError
from browserlab.guard.redaction import redact_string
from browserlab.guard.traffic import clean_body, clean_headers
from browserlab.known_secrets import scrub
from browserlab.page.console import Message
from browserlab.page.network import Exchange

if TYPE_CHECKING:
    import pandas as pd

_CONSOLE = {"time": None, "level": None, "source": None, "text": None, "url": None, "line": "Int64"}
_NETWORK = dict.fromkeys(["id", "time", "method", "url"]) | {"status": "Int64", "type": None, "mime": None}
_NETWORK |= {"size": "int64", "waited": "float64", "duration": "float64", "error": None}
_NETWORK |= dict.fromkeys(["request_headers", "response_headers", "request_body", "body"])
_SHOWN_BODY = 4000


def matching(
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


def console_frame(messages: list[Message], dropped: int) -> "pd.DataFrame":
    rows = [vars(each) | {"text": redact_string(each.text), "url": _url(each.url)} for each in messages]
    return _frame(rows, _CONSOLE, dropped)


def network_frame(exchanges: list[Exchange], dropped: int, secret_headers: Iterable[str]) -> "pd.DataFrame":
    rows = [
        vars(each)
        | {side: clean_headers(getattr(each, side), secret_headers) for side in ("request_headers", "response_headers")}
        | {"url": _url(each.url), "request_body": _body(each.request_body), "body": _body(each.body)}
        for each in exchanges
    ]
    return _frame(rows, _NETWORK, dropped)


def _url(url: str | None) -> str | None:
    return url and redact_string(url, url=True)


def _body(body: str | bytes | None) -> str | bytes | None:
    if isinstance(body, bytes):
        body = scrub(body[: 2 * _SHOWN_BODY].decode(errors="surrogateescape")).encode(errors="surrogateescape")
    elif body:
        body = scrub(body[: 2 * _SHOWN_BODY])
    # The quote closes a secret that the cut has left open.
    if isinstance(body, str) and len(body) > _SHOWN_BODY:
        body = body[:_SHOWN_BODY] + '"'
    return redact_string(clean_body(body)) if isinstance(body, str) else body and body[:_SHOWN_BODY]


def _frame(rows: list[dict[str, Any]], columns: dict[str, str | None], dropped: int) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(columns)).astype({name: kind for name, kind in columns.items() if kind})
    frame["time"] = pd.to_datetime(frame["time"].astype("float64"), unit="s", utc=True).dt.round("ms")
    frame.attrs["dropped"] = dropped
    return frame
