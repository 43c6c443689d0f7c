"""The success checks about a write: making them from a recorded write, and testing a row's writes against them."""

from collections.abc import Collection, Sequence
from typing import Any

from browserlab.workflows.format.steps import Success
from browserlab.workflows.format.variables import literal
from browserlab.workflows.writes import patterns
from browserlab.workflows.writes.failures import Expected, Refused, Unconfirmed, WriteFailed, failed_request, site_says
from browserlab.workflows.writes.page_messages import Line
from browserlab.workflows.writes.requests import Write
from browserlab.workflows.writes.watcher import WriteWatcher

Json = dict[str, Any]

# With more new lines than this, a plain one is taken for a part of the next page.
_FEW_LINES = 3


def recorded_checks(watcher: WriteWatcher, *, is_lookup: bool) -> list[Json]:
    """With `is_lookup` the page is read afterwards, so what it says is the row's result and no confirmation."""
    values, writes, checks = watcher.values, watcher.writes, []
    if failed_request(watcher, Expected([])):
        return []
    if writes:
        main = next((each for each in writes if each.carries_values), writes[-1])
        path = patterns.path_pattern(patterns.path_of(main.request.url), values)
        checks.append({"request": literal(f"{main.request.method} {path}"), "status": main.answer.status})
    if is_lookup:
        return checks
    address = patterns.path_of(watcher.after.url)
    if address != patterns.path_of(watcher.before.url) and patterns.has_words(
        pattern := patterns.path_pattern(address, values)
    ):
        checks.append({"address": literal(pattern)})
    if message := _confirmation(watcher, may_be_plain=bool(writes) or not watcher.sent_values_by_get):
        checks.append({"message": literal(message)})
    return checks


def _confirmation(watcher: WriteWatcher, *, may_be_plain: bool) -> str | None:
    lines = [
        each for each in watcher.lasting if patterns.has_words(patterns.message_pattern(each.text, watcher.values))
    ]
    plain = [each for each in lines if not each.is_in_list]
    candidates = [each for each in lines if each.is_notice]
    if not candidates and may_be_plain and len(plain) <= _FEW_LINES:
        candidates = plain
    if not candidates:
        return None
    best = min(candidates, key=lambda each: (not each.is_success, each.is_error, -len(each.text)))
    return patterns.message_pattern(best.text, watcher.values)


def unmet(check: Success, watchers: Sequence[WriteWatcher], values: Collection[str]) -> WriteFailed | None:
    """Why the row's writes do not pass a check whose variables are filled in, if they do not."""
    says = site_says(watchers[-1]) if watchers else ""
    if check.request:
        method, _, path = check.request.partition(" ")
        sent = [(each, write) for each in watchers for write in each.sent(method) if _goes_to(write, path)]
        if not sent:
            kind = Unconfirmed if any(each.writes for each in watchers) else Refused
            return kind(f"the page did not send {check.request}.{says}")
        watcher, write = ([(each, write) for each, write in sent if write.carries_values] or sent)[-1]
        if failure := _wrong_answer(check, write, watcher):
            return failure
    if check.address and not any(
        patterns.path_fits(check.address, patterns.path_of(each.after.url)) for each in watchers
    ):
        reached = f"is at {patterns.path_of(watchers[-1].after.url)}, not" if watchers else "is not"
        return Unconfirmed(f"the page {reached} at {check.address}.{says}")
    if check.message and not any(_shows(each, check.message, values) for each in watchers):
        return Unconfirmed(f'the message "{check.message}" did not appear.{says}')
    return None


def _goes_to(write: Write, pattern: str) -> bool:
    return patterns.path_fits(pattern, patterns.path_of(write.request.url))


def _wrong_answer(check: Success, write: Write, watcher: WriteWatcher) -> WriteFailed | None:
    status = write.answer.status
    if status is None:
        return Unconfirmed(f"{write.name} got no answer.")
    is_as_expected = status // 100 == check.status // 100 if check.status else status < 400
    if is_as_expected:
        return None
    words = f"the server answered {status} to {write.name}, not {check.status or 'with success'}.{site_says(watcher)}"
    is_form_back = status == 200 and write.request.type == "document" and watcher.after.field_count > 0
    return Refused(words) if is_form_back or 400 <= status < 500 else Unconfirmed(words)


def _shows(watcher: WriteWatcher, pattern: str, values: Collection[str]) -> bool:
    """A message that is left over from the row before counts only if the page has shown nothing new."""
    lines: list[Line] = list(watcher.appeared.values())
    if all(each.is_in_list for each in watcher.new_lines):
        lines += watcher.after.lines
    return any(patterns.message_fits(pattern, each.text, values) for each in lines)
