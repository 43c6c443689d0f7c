"""Steps as they were seen, made into a workflow that reads as if it had been written."""

import re
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from browserlab.errors import InvalidArgumentError
from browserlab.guard.secret_text import redact_url
from browserlab.known_secrets import REDACTED, scrub_json
from browserlab.workflows.format.variables import literal
from browserlab.workflows.recording.parameterize import free_name
from browserlab.workflows.workflow import Workflow
from browserlab.workflows.writes.patterns import path_of
from browserlab.workflows.writes.success import recorded_checks
from browserlab.workflows.writes.watcher import WriteWatcher

Json = dict[str, Any]

_LOGIN_FORM_SECONDS = 3
_HIDDEN = re.compile(f"{re.escape(REDACTED)}|{quote(REDACTED)}")


@dataclass
class RecordedStep:
    step: Json
    url: str = ""
    """Where the tab was before it."""
    element: object = None
    """Equal for two takes on one element."""
    is_login: bool = False
    time: float = field(default_factory=time.monotonic)
    watcher: WriteWatcher | None = None
    """What followed it, if it may write."""

    def is_a(self, *actions: str) -> bool:
        return self.step.get("action") in actions

    @property
    def sends(self) -> bool:
        return self.is_a("click", "press") or bool(self.step.get("options", {}).get("submit"))


def action(name: str, target: Json | None = None, value: Any = None, **options: Any) -> Json:
    step = {"kind": "action", "action": name, "target": target, "value": value, "options": options or None}
    return {key: each for key, each in step.items() if each is not None}


class Draft:
    def __init__(self) -> None:
        self.takes: list[RecordedStep] = []
        self.parameters: list[Json] = []

    def parameter(self, name: str, **facts: Any) -> str:
        self.parameters.append({"name": (name := free_name(name, self.parameters))} | facts)
        return f"${{{name}}}"

    def said(self, value: Any) -> Any:
        """What a page or a person said, as a workflow's text. What is masked in it becomes a parameter."""
        if isinstance(value, dict):
            return {key: self.said(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.said(each) for each in value]
        return (
            _HIDDEN.sub(lambda _: self.parameter("token"), literal(scrub_json(value)))
            if isinstance(value, str)
            else value
        )

    def navigate(self, url: str, *, follows_login: bool = False) -> Json:
        """A login may pass its password on under any name. Elsewhere "?q=admin" equals one only by chance."""
        return {"kind": "navigate", "url": self.said(redact_url(url, under_any_name=follows_login))}

    def add(self, take: RecordedStep) -> None:
        """Keystrokes become one entry, which takes in the click before them and the Enter after."""
        while self.takes and take.element is not None and (last := self.takes[-1]).element == take.element:
            options = last.step.get("options", {})
            is_enter = take.is_a("press") and take.step["value"] == "Enter"
            if is_enter and last.is_a("type", "login") and not options.get("submit"):
                last.step["options"], last.time = options | {"submit": True}, take.time
                last.watcher = take.watcher
                return
            replaces = take.is_a("type", "login", "select") and take.step.get("options", {}).get("clear", True)
            if not (replaces and last.is_a("click", take.step["action"]) and not options.get("submit")):
                break
            self.takes.pop()
        if take.step["kind"] == "navigate" and len(self.takes) == 1 and self.takes[0].step["kind"] == "navigate":
            self.takes.pop()  # Where the tab happened to be.
        self.takes.append(take)

    def drop_failed_sign_in(self, target: Json, url: str) -> list[RecordedStep]:
        """Before a password is entered. If that form was just sent with another, takes that try out and returns it."""
        takes = self.takes
        at = next((at for at in reversed(range(len(takes))) if takes[at].is_login), None)
        if at is None or not _is_same_field(takes[at].step.get("target"), target):
            return []
        sent = next((n for n in range(at, len(takes)) if takes[n].sends and _has_sent_form(takes[n])), None)
        first = max((n + 1 for n in range(at) if takes[n].step["kind"] == "navigate"), default=0)
        fields = [each.step.get("target") for each in takes[first : (sent or at) + 1]]
        again = takes[(sent or at) + 1 :]
        if sent is None or not all(_is_among(each, fields) or _is_reload(each, url) for each in again):
            return []
        if at > first and takes[at - 1].step["kind"] == "ask":
            at -= 1
        retyped = [each for each in again if each.is_a("type", "check", "select")]
        targets = [each.step["target"] for each in retyped]
        kept = [each for each in takes[first:at] if not _is_among(each, targets)]
        dropped = takes[at : sent + 1]
        takes[first:] = [*kept, *retyped]
        return dropped

    def workflow(self, name: str, **fields: Any) -> Workflow:
        if not self.takes:
            raise InvalidArgumentError("nothing has been recorded. Act on the page while it records.")
        setup, steps = self._login_apart()
        if "success" not in fields:
            fields["success"] = self._success(steps)
        used = repr([setup, steps, fields])
        parameters = [each for each in self.parameters if f"${{{each['name']}}}" in used]
        return Workflow.from_dict({"name": name, "parameters": parameters, "setup": setup, "steps": steps} | fields)

    def _success(self, steps: list[Json]) -> list[Json]:
        """From the last step that sent something or, if none did, the last one that may have."""
        own = [each for each in self.takes if any(each.step is step for step in steps)]
        watched = [(at, each.watcher) for at, each in enumerate(own) if each.watcher]
        sending = [(at, watcher) for at, watcher in watched if watcher.writes]
        if not sending:
            # Without a request, only a button that follows some entry is taken for a write.
            is_entered = any(each.is_a("type", "select") for each in own)
            sending = [(at, each) for at, each in watched[-1:] if is_entered and not _is_link(own[at])]
        if not sending:
            return []
        at, watcher = sending[-1]
        return recorded_checks(watcher, is_lookup=any(each.step["kind"] == "extract" for each in own[at:]))

    def _login_apart(self) -> tuple[list[Json], list[Json]]:
        """A login is needed once, and only if its form is there. Each row then begins where it led."""
        takes, steps = self.takes, [each.step for each in self.takes]
        at = next((at for at, each in enumerate(takes) if each.is_login), len(takes))
        sent = (n for n in range(at, len(takes)) if takes[n].sends)
        end = next(sent, len(takes)) + 1
        start = max((n + 1 for n in range(min(at, len(takes))) if steps[n]["kind"] == "navigate"), default=0)
        if end >= len(takes) or start != 1 or any(each.is_a("switch_tab") for each in takes[: end + 1]):
            return [], steps
        sign = steps[start].get("target") or {"css": "input[type=password]"}
        branch = {"kind": "branch", "if": {"target": sign, "timeout": _LOGIN_FORM_SECONDS}, "then": steps[start:end]}
        arrival = [] if steps[end]["kind"] == "navigate" else [self.navigate(takes[end].url, follows_login=True)]
        return [*steps[:start], branch], [*arrival, *steps[end:]]


def _is_link(take: RecordedStep) -> bool:
    return bool(take.step.get("target", {}).get("role") == "link")


def _has_sent_form(take: RecordedStep) -> bool:
    """A click on "Show password" has not."""
    watcher = take.watcher
    return not take.is_a("click") or bool(watcher and (watcher.writes or watcher.appeared))


def _is_same_field(first: Json | None, second: Json | None) -> bool:
    """A form that comes back with an error may have other text around a field, and so other anchors."""
    if not (first and second):
        return False
    return any(first.get(key) and first.get(key) == second.get(key) for key in ("name", "label", "css"))


def _is_among(take: RecordedStep, targets: list[Json | None]) -> bool:
    return any(_is_same_field(take.step.get("target"), each) for each in targets)


def _is_reload(take: RecordedStep, url: str) -> bool:
    """Or a look at the message."""
    if take.step["kind"] == "navigate":
        return path_of(take.step["url"]) == path_of(url)
    return take.step["kind"] in ("wait", "assert") or take.is_a("reload", "back")
