"""A tab's requests and console messages as live tables. The kernel filters and masks them."""

import asyncio
import contextlib
import json
import re
from collections import defaultdict

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError
from browserlab.guard.redaction import CUT, redact_string
from browserlab.guard.traffic import masked_body
from browserlab.page.console import Message
from browserlab.page.network import Exchange
from browserlab.tab import log_rows
from browserlab.ui import record_table
from browserlab.ui.record_table import Moment, span
from browserlab.ui.widget import Widget, module, stylesheet

_STILL_ROWS = 10
_CELL_LENGTH = 300
_SHOWN_BYTES = 256
_LARGEST_FETCHED = 1 << 20
_BODY_SECONDS = 2
_TONES = {"error": "bad", "warning": "warn"}


class LogView(Widget):
    _esm = module("log-view")
    _css = stylesheet("record-table", "logs")

    def __init__(self, tab: TabState) -> None:
        super().__init__()
        self._tab = tab
        self._last_sent: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        """For each view, the latest message of each kind."""
        self._last_still: Json = {}

    def still(self) -> Json:
        return loop.call(self._summary)

    def _summary(self) -> Json:
        """The latest failures, and as many of the latest other rows as there is room for."""
        exchanges, messages = log_rows.visible_exchanges(self._tab), log_rows.visible_messages(self._tab)
        failures = [each for each in exchanges if each.has_failed]
        errors = [each for each in messages if each.level == "error"]
        requests = (failures[::-1] + [each for each in exchanges[::-1] if not each.has_failed])[:_STILL_ROWS]
        logged = (errors[::-1] + [each for each in messages[::-1] if each.level != "error"])[:_STILL_ROWS]
        network = f"Requests: {len(exchanges):,}, failed: {len(failures):,}. {self._dropped_note('network')}".strip()
        console = f"Messages: {len(messages):,}, errors: {len(errors):,}. {self._dropped_note('console')}".strip()
        request_rows = [(_status(each), each.method, each.type, _address(each)) for each in requests]
        message_rows = [(each.level, _headline(each)) for each in logged]
        lines = [network, *map("  ".join, request_rows), console, *map("  ".join, message_rows)]
        parts = [
            display.fact_line(network, {}),
            display.table(("Status", "Method", "Type", "Address"), request_rows),
            display.fact_line(console, {}),
            display.table(("Level", "Message"), message_rows),
        ]
        return {"text/plain": "\n".join(lines), "text/html": "".join(parts)}

    def _dropped_note(self, log: str) -> str:
        page = self._tab.page
        if log == "console":
            return log_rows.dropped_note(page.console.journal)
        return log_rows.dropped_note(page.network.journal, page.network.socket_frames)

    def _on_hello(self, view: str, _: Json) -> None:
        self._last_sent.pop(view, None)

    def _on_query(self, view: str, query: Json) -> None:
        """A view in sight asks twice a second, since a row changes as its request goes on."""
        exchanges, messages = log_rows.visible_exchanges(self._tab), log_rows.visible_messages(self._tab)
        words = query["text"].casefold().split()
        if query["log"] == "network":
            requests = log_rows.matching_exchanges(
                exchanges, None, None, query["kind"] or None, query["status"] or None
            )
            requests = [each for each in requests if each.has_failed or not query["failed"]]
            requests = [each for each in requests if _has_all(f"{each.method} {_status(each)} {each.url}", words)]
            page = record_table.page(requests, query["offset"], len(exchanges), _request_row)
        else:
            logged = log_rows.matching_messages(messages, query["level"] or None, None)
            logged = [each for each in logged if _has_all(each.text, words)]
            page = record_table.page(logged, query["offset"], len(messages), _message_row)
        self._send_if_new(view, page | {"log": query["log"]})
        summary = {
            "type": "summary",
            "failures": sum(1 for each in exchanges if each.has_failed),
            "errors": sum(1 for each in messages if each.level == "error"),
            "dropped": self._dropped_note(query["log"]),
            "isClosed": self._tab.page.is_closed,
        }
        self._send_if_new(view, summary)
        if (still := self._summary()) != self._last_still:
            self._last_still = still
            self._refresh_still()

    async def _on_detail(self, view: str, message: Json) -> None:
        key, content = message["key"], None
        for exchange in log_rows.visible_exchanges(self._tab):
            if exchange.id == key:
                content = await self._request_detail(exchange)
        for each in log_rows.visible_messages(self._tab):
            if _key_of(each) == key:
                content = _message_detail(each)
        self._send_if_new(view, record_table.detail(key, content) | {"opening": message["opening"]})

    def _send_if_new(self, view: str, message: Json) -> None:
        if self._last_sent[view].get(message["type"]) != message:
            self._last_sent[view][message["type"]] = message
            self.send(message | {"to": view})

    async def _request_detail(self, exchange: Exchange) -> Json:
        body = await self._body_text(exchange)
        row = log_rows.exchange_row(exchange, self._tab.page.settings.headers)
        facts = {
            "Address": row["url"],
            "Status": _status(exchange) or None,
            "Error": exchange.error if exchange.status else None,
            "Type": ", ".join(filter(None, (exchange.type, exchange.mime))),
            "Time": Moment(exchange.time),
            "Waited": span(exchange.waited) or None,
            "Took": span(exchange.duration) or None,
            "Size": _size(exchange.size),
        }
        sections = {
            "": facts,
            "Message" if _is_socket_frame(exchange) else "Response body": body,
            "Request body": _readable(row["request_body"] or ""),
            "Response headers": row["response_headers"],
            "Request headers": row["request_headers"],
        }
        return {"title": f"{exchange.method} request {exchange.id}", "sections": sections}

    async def _body_text(self, exchange: Exchange) -> str:
        if not exchange.size:
            return ""
        if exchange.body is None and exchange.size > _LARGEST_FETCHED:
            return f'It is too large to show. tab.response("{exchange.id}") gives it.'
        body = None
        with contextlib.suppress(BrowserlabError, TimeoutError):
            body = await asyncio.wait_for(self._tab.page.network.available_body(exchange), _BODY_SECONDS)
        if body is None:
            return "It has not ended." if exchange.duration is None else "The browser does not give it any more."
        masked = masked_body(body) or ""
        if isinstance(masked, bytes):
            return masked[:_SHOWN_BYTES].hex(" ") + (" …" if len(body) > _SHOWN_BYTES else "")
        if masked.endswith(CUT) and not _is_socket_frame(exchange):
            return f'{masked}\n\ntab.response("{exchange.id}") gives all of it.'
        return _readable(masked)


def _has_all(text: str, words: list[str]) -> bool:
    return all(word in text.casefold() for word in words)


def _is_socket_frame(exchange: Exchange) -> bool:
    return exchange.method in ("SEND", "RECEIVE")


def _status(exchange: Exchange) -> str:
    if _is_socket_frame(exchange):
        return ""
    error = (exchange.error or "").removeprefix("net::")
    if exchange.status is None:
        return error or ("pending" if exchange.duration is None else "ended")
    return f"{exchange.status} {error}".strip()


def _address(exchange: Exchange) -> str:
    return _shortened(redact_string(exchange.url, url=True))


def _headline(message: Message) -> str:
    return _shortened(redact_string(message.text).strip().partition("\n")[0])


def _shortened(text: str) -> str:
    return text if len(text) <= _CELL_LENGTH else f"{text[:_CELL_LENGTH]}…"


def _size(count: int) -> str:
    return f"{count} B" if count < 1000 else f"{count / 1000:,.1f} kB"


def _readable(body: str) -> str:
    """JSON on several lines, unless writing it anew would change a value."""
    with contextlib.suppress(ValueError, RecursionError):
        indented = json.dumps(json.loads(body), indent=2, ensure_ascii=False)
        if re.sub(r"\s", "", indented) == re.sub(r"\s", "", body):
            return indented
    return body


def _request_row(exchange: Exchange) -> Json:
    cells = [_status(exchange), exchange.method, _address(exchange), exchange.type]
    cells += [_size(exchange.size), span(exchange.duration)]
    return record_table.row(exchange.id, [Moment(exchange.time), *cells], "bad" if exchange.has_failed else "")


def _key_of(message: Message) -> str:
    return f"m{message.serial}"


def _place(message: Message) -> str | None:
    url = log_rows.masked_url(message.url)
    return f"{url}:{message.line}" if url and message.line else url


def _message_row(message: Message) -> Json:
    file = (_place(message) or "").rpartition("/")[2]
    cells = [Moment(message.time), message.level, _headline(message), _shortened(file)]
    return record_table.row(_key_of(message), cells, _TONES.get(message.level, ""))


def _message_detail(message: Message) -> Json:
    facts = {"Time": Moment(message.time), "Source": message.source, "Place": _place(message)}
    return {"title": f"Console {message.level}", "sections": {"Message": redact_string(message.text), "": facts}}
