"""Judges from what followed a write whether the site has taken it."""

from collections.abc import Collection, Iterable

from browserlab.errors import InputError
from browserlab.page.data_requests import is_sign_in_address
from browserlab.workflows.format.steps import Condition, Success
from browserlab.workflows.format.variables import pieces
from browserlab.workflows.writes.page_messages import Line, PageView
from browserlab.workflows.writes.patterns import has_words, message_fits, message_pattern, path_fits, path_of
from browserlab.workflows.writes.requests import Write, has_result, is_sign_out, refusal_in, words_of
from browserlab.workflows.writes.watcher import WriteWatcher

_SIGNED_OUT_STATUSES = (401, 419, 440)
_NEVER_SENT = ("CONNECTION_REFUSED", "NAME_NOT_RESOLVED", "INTERNET_DISCONNECTED", "BLOCKED_BY_CLIENT")
_QUOTED_LINES = 3
# A check is about an error message only if it spells out this share of it. "saved" is not about "Not saved".
_SPELLED_OUT = 0.6


class WriteFailed(InputError):
    """The request failed in a way that leaves open whether the site has acted on it."""


class Refused(WriteFailed):
    """The site has not taken it."""


class Unconfirmed(WriteFailed):
    """Nothing tells whether the site has taken it."""


class SignedOut(Refused):
    """The site asks for a login that it had before."""


class SignedOutAfterWrite(Unconfirmed):
    """The login was lost between the write and the page that would confirm it."""


class SignInFailed(Refused):
    """The site has not taken the login."""


class Expected:
    """What a workflow's own checks look for is no failure, as when it tests that a form is refused."""

    def __init__(self, checks: Iterable[Condition], *, judges_itself: bool = False) -> None:
        self.judges_itself = judges_itself
        """Whether the workflow checks or reads the page after its last write."""
        self._checks = [each for each in checks if each.state != "hidden" and each.count not in (0, "0")]

    def has_line(self, line: Line, values: Collection[str]) -> bool:
        return any(self._is_about(each, line, values) for each in self._checks)

    def has_sign_in_page(self, watcher: WriteWatcher) -> bool:
        """Whether the checks expect a sign-in page, as they may after signing up or changing a password."""
        for check in self._checks:
            if isinstance(check, Success) and check.address and path_fits(check.address, path_of(watcher.after.url)):
                return True
            if check.url and is_sign_in_address(check.url):
                return True
        return any(self.has_line(each, watcher.values) for each in watcher.new_lines)

    def has_message(self, watcher: WriteWatcher) -> bool:
        """Whether the page shows the message that followed the recorded write."""
        patterns = [each.message for each in self._checks if isinstance(each, Success) and each.message]
        return any(message_fits(each, line.text, watcher.values) for each in patterns for line in watcher.new_lines)

    @staticmethod
    def _is_about(check: Condition, line: Line, values: Collection[str]) -> bool:
        if isinstance(check, Success) and check.message and message_fits(check.message, line.text, values):
            return True
        css = (check.target and check.target.css) or ""
        if line.is_error and ":not(" not in css and any(each in css.lower() for each in ("error", "invalid", "danger")):
            return True
        parts = [piece.strip() for piece, is_reference in pieces(check.text or "") if not is_reference]
        if not (has_words("".join(parts)) and all(each.casefold() in line.text.casefold() for each in parts)):
            return False
        is_long = len(" ".join(parts).split()) > 1 and line.is_error and not line.is_notice
        own_words = message_pattern(line.text, values)
        return not line.may_be_error(own_words) or is_long or len("".join(parts)) >= _SPELLED_OUT * len(own_words)


def failed_request(watcher: WriteWatcher, expected: Expected) -> WriteFailed | None:
    """The failure of the first write that got an error or no answer."""
    if any(each.is_error and expected.has_line(each, watcher.values) for each in watcher.new_lines):
        return None
    failures = (_failure_of(each, watcher, expected) for each in watcher.writes)
    return next(filter(None, failures), None)


def _failure_of(write: Write, watcher: WriteWatcher, expected: Expected) -> WriteFailed | None:
    status, error = write.answer.status, (write.answer.error or "").removeprefix("net::")
    if status is None:
        if error.removeprefix("ERR_") in _NEVER_SENT:
            return Refused(f"{write.name} did not reach the site ({error}).")
        return Unconfirmed(f"{write.name} got no answer{f' ({error})' if error else ''}.{site_says(watcher)}")
    had_password = watcher.before.is_sign_in or (watcher.before.asks_for_password and not write.redirects)
    if write.sign_in_hop is not None and not (had_password or expected.has_sign_in_page(watcher)):
        kind = SignedOut if write.sign_in_hop == 0 else SignedOutAfterWrite
        return kind(f"the login was lost: {write.name} led to a sign-in page.")
    if status >= 400:
        answered = f"the server answered {status} to {write.name}.{site_says(watcher, words_of(write))}"
        if status in _SIGNED_OUT_STATUSES:
            return SignedOut(f"the login was lost: {answered}")
        return Refused(answered) if status < 500 and status != 408 else WriteFailed(answered)
    if (words := refusal_in(write, watcher.values)) is not None:
        message = f"the answer to {write.name} reports an error.{site_says(watcher, words)}"
        return Unconfirmed(message) if has_result(write) else Refused(message)
    return None


def lost_login(watcher: WriteWatcher, expected: Expected) -> WriteFailed | None:
    """The failure, if a write has led to a sign-in page at whatever address."""
    if watcher.before.is_sign_in or watcher.before.asks_for_password or not watcher.after.is_sign_in:
        return None
    if expected.has_sign_in_page(watcher) or any(is_sign_out(each.url) for each in watcher.exchanges):
        return None
    if not (writes := watcher.writes) or any(each.is_success for each in watcher.new_lines):
        return None
    is_direct = writes[-1].request.type == "document" and len(writes[-1].redirects) <= 1
    kind = SignedOut if is_direct else SignedOutAfterWrite
    return kind(f"the login was lost: {writes[-1].name} led to a sign-in page.")


def shown_error(watcher: WriteWatcher, expected: Expected) -> WriteFailed | None:
    """The failure, if the page answers a write, or an attempt at one, with an error message."""
    before, after, writes = watcher.before, watcher.after, watcher.writes
    is_same_document = after.document is before.document
    is_posted_back = any(each.request.type == "document" and not each.redirects for each in writes)
    is_same_place = path_of(after.url) == path_of(before.url)
    is_form_back = (is_same_place or is_posted_back) and (watcher.holds_values or not is_same_document)
    if not is_same_document and expected.has_message(watcher):
        return None
    lines = _errors(watcher, weak_too=is_same_place or is_posted_back)
    if is_same_document and not watcher.holds_values and watcher.values:
        # A form that is emptied once it is saved may complain of its empty fields.
        lines = [each for each in lines if not (each.is_of_field or (each.is_in_form and not each.is_notice))]
    if is_same_document and watcher.holds_values and not (writes or watcher.used_socket):
        lines += [each for each in after.lines if each.is_of_field]  # It objected while the value was typed.
    if not lines and is_posted_back and watcher.holds_values:
        lines = [each for each in watcher.new_lines if each.is_alert and not each.is_success]
    if not (lines := [each for each in lines if not expected.has_line(each, watcher.values)]):
        return None
    says_saved = any(each.is_success and each.is_notice for each in watcher.new_lines)
    if is_form_back and not says_saved and (not writes or any(each.is_error or each.is_red for each in lines)):
        return Refused(f"the form came back with an error: {_quoted(lines)}")
    return Unconfirmed(f"the site shows an error: {_quoted(lines)}")


def returned_form(watcher: WriteWatcher, unfilled: PageView) -> WriteFailed | None:
    """The failure, if a posted form comes back with its values still in it and with new, unmarked text."""
    was_blank = 2 * len(unfilled.values) < len(watcher.before.values)
    is_posted_back = any(each.request.type == "document" and not each.redirects for each in watcher.writes)
    lines = watcher.new_lines
    if was_blank and is_posted_back and watcher.holds_values and lines and not any(each.is_success for each in lines):
        return Unconfirmed(f"the form came back with its values in it.{site_says(watcher)}")
    return None


def _errors(watcher: WriteWatcher, *, weak_too: bool) -> list[Line]:
    gone_again = [each for each in watcher.appeared.values() if each.is_notice and not each.is_in_form]
    lines = [*watcher.new_lines, *gone_again]
    if errors := [each for each in lines if each.is_error and (weak_too or each.is_notice or each.is_in_form)]:
        return errors
    if any(each.is_success and each.is_notice for each in lines):
        return []
    # On a page that is new throughout, red or a word such as "failed" may be anything.
    is_short = len(watcher.new_lines) <= 2 * _QUOTED_LINES
    suspects = [each for each in lines if each.is_notice or (is_short and (weak_too or not each.is_red))]
    return [each for each in suspects if each.may_be_error(message_pattern(each.text, watcher.values))]


def site_says(watcher: WriteWatcher, answer: str = "") -> str:
    """A sentence with the site's own message, from the page and from a request's answer. It begins with a space."""
    lines = _errors(watcher, weak_too=True) or [each for each in watcher.appeared.values() if each.is_notice]
    lines = lines or [each for each in watcher.new_lines if not each.is_in_list]
    if answer and not any(answer in each.text for each in lines):
        lines = [Line(answer), *lines]
    return f" The site says: {_quoted(lines)}" if lines else ""


def _quoted(lines: list[Line]) -> str:
    return " ".join(f'"{text}"' for text in list(dict.fromkeys(each.text for each in lines))[:_QUOTED_LINES])
