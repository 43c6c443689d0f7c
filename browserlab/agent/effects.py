"""The writes, failed requests and errors that a tab has had since an agent's last answer."""

import math
from dataclasses import dataclass, field

from browserlab.controller.tab_state import TabState
from browserlab.page.background import Background, Entry
from browserlab.page.console import Message
from browserlab.page.data_requests import is_report_address
from browserlab.page.exchange import Exchange
from browserlab.page.network import is_own_icon
from browserlab.tab.log_rows import visible_exchanges, visible_messages
from browserlab.workflows.writes.requests import Write, is_for_site, is_same_site, is_sending, with_redirects

_CANCELLED = "net::ERR_ABORTED"


@dataclass
class Effects:
    began: int
    """The serial at which the call began. What is older has followed from an earlier one."""
    writes: list[Write] = field(default_factory=list)
    failed: list[Write] = field(default_factory=list)
    """The failed requests that are not writes."""
    errors: list[Message] = field(default_factory=list)
    waiting: list[Write] = field(default_factory=list)
    """The requests that have no answer yet."""

    @property
    def awaits_server(self) -> bool:
        """For a write, or for data that the page has asked for during the call."""
        requests = (each.request for each in self.waiting)
        return any(each.serial > self.began and each.type in ("document", "xhr", "fetch") for each in requests)


class EffectReader:
    """Gives each effect once, and follows a request until it has an answer."""

    def __init__(self, tab: TabState, since: int) -> None:
        self._tab = tab
        self.since = since
        """The serial of the latest entry that has been read."""
        self._unanswered: set[Exchange] = set()

    def read(self, began: int, *, is_action: bool) -> Effects:
        """For a call that began at that serial. Whatever happens during an action may be its effect."""
        exchanges = visible_exchanges(self._tab)
        errors = [each for each in visible_messages(self._tab) if each.level == "error"]
        entries: list[Entry] = [*exchanges, *errors]
        since, self.since = self.since, max([self.since, *(each.serial for each in entries)])
        if since == self.since and not self._unanswered:
            return Effects(began)

        def is_of_action(entry: Entry) -> bool:
            return is_action and entry.serial > began

        background = Background([each for each in entries if not is_of_action(each)])
        effects = Effects(began, errors=[each for each in errors if each.serial > since and each not in background])
        for sent in with_redirects(exchanges, self._tab.page.requests.input_texts):
            request = sent.request
            may_be_caused = is_of_action(request) or request.input_at is not None or self._is_untouched_popup()
            is_new = request.serial > since and not _is_background(sent, background)
            if request in self._unanswered or (is_new and (may_be_caused or _has_failed(sent))):
                self._add(sent, effects)
        effects.writes = _without_reports(effects.writes)
        effects.waiting = [each for each in effects.waiting if each in effects.writes or not _is_write(each.request)]
        self._unanswered = {each.request for each in effects.waiting}
        return effects

    def _add(self, sent: Write, effects: Effects) -> None:
        request = sent.request
        if is_own_icon(request) or request.type in ("preflight", "ping") or _is_for_tracker(request):
            return
        if _is_write(request):
            effects.writes.append(sent)
        elif _has_failed(sent) and not self._is_shown_page(sent.last):
            effects.failed.append(sent)
        if self._is_waiting(sent):
            effects.waiting.append(sent)

    def _is_untouched_popup(self) -> bool:
        """All that it does follows from the action that opened it."""
        page = self._tab.page
        return page.opener is not None and page.requests.input_at == -math.inf

    def _is_shown_page(self, request: Exchange) -> bool:
        """An answer gives its status already."""
        return request.type == "document" and request.loader_id == self._tab.page.frames.main.document.loader_id

    def _is_waiting(self, sent: Write) -> bool:
        """No more events come for a request once its document has gone."""
        request = sent.request
        if self._tab.page.is_closed:
            return False
        if request.type == "document":
            return sent.is_pending and _is_write(request)
        is_alive = any(request.loader_id == frame.document.loader_id for frame in self._tab.page.frames)
        return sent.is_pending and is_alive


def _is_write(request: Exchange) -> bool:
    return request.method == "SEND" or is_sending(request)


def _has_failed(sent: Write) -> bool:
    """A page cancels requests all the time, as when a search field gets its next letter."""
    return (sent.last.status or 0) >= 400 or sent.last.error not in (None, _CANCELLED)


def _is_background(sent: Write, background: Background) -> bool:
    """A poll is news when it begins to fail, or takes what was just entered to the server."""
    request = sent.request
    if request.type == "document" or (request.input_at is not None and sent.carries_values):
        return False
    return request in background if request.has_failed else background.has_request_like(request)


def _is_for_tracker(request: Exchange) -> bool:
    return request.type != "document" and not is_same_site(request) and is_report_address(request.url)


def _without_reports(writes: list[Write]) -> list[Write]:
    """What looks like analytics is left out beside a plain write. Alone it may be the write, as to /events."""

    def is_plain(write: Write) -> bool:
        request = write.request
        if request.type == "document" or request.method != "POST" or write.carries_values:
            return True
        return is_for_site(write) and not is_report_address(request.url)

    return [each for each in writes if is_plain(each)] or writes
