"""The fields of an answer that tell what an action has caused out of sight."""

import asyncio
import collections
import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from browserlab.agent.effects import Effects
from browserlab.agent.masking import scrubber_for
from browserlab.agent.session import ToolCall
from browserlab.cdp.session import Json
from browserlab.guard.redaction import redact_string
from browserlab.guard.traffic import Scrubber, clean_body
from browserlab.page.console import Message
from browserlab.page.page import Page
from browserlab.workflows.writes.requests import Write, refusal_in, words_of

_PENDING = "The page is still waiting for a server. Use browser_wait before you judge the result."
_WITHHELD = "Left out, since the page did not answer. See browser_network and browser_console."
_MOST_LINES = 5
_LONGEST_PART = 160
_LONGEST_BODY = 20_000
_READING_SECONDS = 3
_CATCH_UP_SECONDS = 1
_NOT_HOST_OR_PATH = re.compile(r"^[\w-]+://([^/]*@)?|[?#].*")


async def facts_of(call: ToolCall, effects: Effects) -> Json:
    waits = {"pending": _PENDING} if effects.awaits_server else {}
    found = {"writes": effects.writes, "failed_requests": effects.failed, "page_errors": effects.errors}
    if not any(found.values()):
        return waits
    try:
        async with asyncio.timeout(_READING_SECONDS):
            scrubber = await scrubber_for(call)
    except TimeoutError:
        return {name: _WITHHELD for name, entries in found.items() if entries} | waits
    page = call.state.page
    await page.network.catch_up(_CATCH_UP_SECONDS)
    await page.console.catch_up(_CATCH_UP_SECONDS)
    for sent in effects.writes + effects.failed:
        scrubber.learn(sent.request.url, (), (sent.request.request_body or "").encode(errors="replace"), b"")
    lines = _Lines(effects, scrubber, page)
    # The failures go first, so that they are not the ones left out.
    writes = sorted(effects.writes, key=lambda each: not each.last.has_failed)
    facts = {
        "writes": _listed(map(lines.of_request, writes), "browser_network"),
        "failed_requests": _listed(map(lines.of_request, effects.failed), "browser_network"),
        "page_errors": _listed(map(lines.of_error, effects.errors), "browser_console"),
    }
    return {name: text for name, text in facts.items() if text} | waits


class _Lines:
    def __init__(self, effects: Effects, scrubber: Scrubber, page: Page) -> None:
        self._effects, self._scrubber, self._host = effects, scrubber, urlsplit(page.url).netloc
        self._mocked = page.interception.mocked

    def of_request(self, sent: Write) -> str:
        request = sent.request
        if request.method == "SEND":
            return self._dated(f"WebSocket message to {self._place(request.url)}", request.serial)
        mocked = " (mocked)" if request.request_id in self._mocked else ""
        return self._dated(f"{request.method} {self._place(request.url)}{mocked} {self._result(sent)}", request.serial)

    def of_error(self, error: Message) -> str:
        """Without the stack, of which the first place is enough."""
        words = self._short(error.text.partition("\n    at ")[0])
        place = f" ({self._place(error.url)}:{error.line})" if error.url and error.line else ""
        return self._dated(f"{error.source}: {words}{place}", error.serial)

    def _result(self, sent: Write) -> str:
        answer, last = sent.answer, sent.last
        if answer is not last:
            return f"{answer.status} to {self._place(last.url)} {self._last_result(sent)}"
        return self._last_result(sent)

    def _last_result(self, sent: Write) -> str:
        last = sent.last
        if sent.is_pending:
            return "pending" if sent in self._effects.waiting else "got no answer before its page went"
        if last.status is None:
            return f"got no answer: {self._short((last.error or '').removeprefix('net::'))}"
        body = last.body if isinstance(last.body, str) and len(last.body) <= _LONGEST_BODY else ""
        masked = Write(replace(last, body=self._scrubber.text(clean_body(body))), [], sent.carries_values)
        if last.status >= 400:
            words = words_of(masked)
            return f"{last.status}: {self._short(words)}" if words else str(last.status)
        refusal = refusal_in(masked, ())
        return str(last.status) if refusal is None else f"{last.status}, but it says: {self._short(refusal or 'no')}"

    def _place(self, url: str) -> str:
        """The path, with the host if that is not the page's. A script may name itself by any text."""
        address = _NOT_HOST_OR_PATH.sub("", redact_string(self._scrubber.text(url), url=True))
        return self._short(address.removeprefix(self._host) if address.startswith(f"{self._host}/") else address)

    def _short(self, text: str) -> str:
        """Masked before it is cut, or a half of a secret could stay."""
        words = " ".join(redact_string(self._scrubber.text(text)).split())
        return words if len(words) <= _LONGEST_PART else f"{words[:_LONGEST_PART]}…"

    def _dated(self, line: str, serial: int) -> str:
        return line if serial > self._effects.began else f"earlier: {line}"


def _listed(lines: Iterable[str], tool: str) -> str:
    counted = [f"{line} ({times} times)" if times > 1 else line for line, times in collections.Counter(lines).items()]
    if len(counted) > _MOST_LINES:
        counted[_MOST_LINES:] = [f"… {len(counted) - _MOST_LINES} more: call {tool}"]
    return "\n".join(counted)
