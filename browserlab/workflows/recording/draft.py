"""Steps as they were seen, made into a workflow that reads as if it had been written."""

import re
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from browserlab.controller.actions import STEPS, Step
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
_NOT_AN_ACTION = Step("")
_HIDDEN = re.compile(f"{re.escape(REDACTED)}|{quote(REDACTED)}")


@dataclass
class RecordedStep:
    step: Json
    url: str = ""
    """Where the tab was before it."""
    element: object = None
    """It is equal for two steps on the same element."""
    is_login: bool = False
    time: float = field(default_factory=time.monotonic)
    watcher: WriteWatcher | None = None
    """What followed it, if it may write."""

    @property
    def kind(self) -> str:
        return str(self.step["kind"])

    @property
    def action(self) -> str:
        return str(self.step.get("action", ""))

    @property
    def rules(self) -> Step:
        return STEPS.get(self.action, _NOT_AN_ACTION)

    @property
    def options(self) -> Json:
        return dict(self.step.get("options", {}))

    @property
    def sends(self) -> bool:
        """Whether it may send a form."""
        return self.rules.may_submit or bool(self.options.get("submit"))


def action(name: str, target: Json | None = None, value: Any = None, **options: Any) -> Json:
    step = {"kind": "action", "action": name, "target": target, "value": value, "options": options or None}
    return {key: each for key, each in step.items() if each is not None}


class Draft:
    """The steps that have been recorded so far, as the dicts of a workflow's file."""

    def __init__(self) -> None:
        self.recorded: list[RecordedStep] = []
        self.parameters: list[Json] = []

    def parameter(self, name: str, **facts: Any) -> str:
        self.parameters.append({"name": (name := free_name(name, self.parameters))} | facts)
        return f"${{{name}}}"

    def escaped(self, value: Any) -> Any:
        """The value with each `${` escaped, and with a new parameter in place of each masked secret."""
        if isinstance(value, dict):
            return {key: self.escaped(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.escaped(each) for each in value]
        if isinstance(value, str):
            return _HIDDEN.sub(lambda _: self.parameter("token"), literal(scrub_json(value)))
        return value

    def navigate(self, url: str, *, follows_login: bool = False) -> Json:
        """A login may pass its password on under any name. Elsewhere "?q=admin" equals one only by chance."""
        return {"kind": "navigate", "url": self.escaped(redact_url(url, under_any_name=follows_login))}

    def add(self, new: RecordedStep) -> None:
        """Keystrokes in one field merge into one step, together with the click before them and the Enter after."""
        replaces_value = new.rules.sets_field and new.action != "check" and new.options.get("clear", True)
        is_enter = new.action == "press" and new.step["value"] == "Enter"
        while self.recorded and new.element is not None:
            last = self.recorded[-1]
            if last.element != new.element or last.options.get("submit"):
                break
            if is_enter and last.rules.takes("submit"):
                last.step["options"] = last.options | {"submit": True}
                last.time, last.watcher = new.time, new.watcher
                return
            if not (replaces_value and last.action in ("click", new.action)):
                break
            self.recorded.pop()
        if new.kind == "navigate" and len(self.recorded) == 1 and self.recorded[0].kind == "navigate":
            self.recorded.pop()  # The first step was only where the tab happened to be.
        self.recorded.append(new)

    def drop_failed_sign_in(self, target: Json, url: str) -> list[RecordedStep]:
        """If this password field was just sent with another password, remove that attempt's steps and return them."""
        recorded = self.recorded
        at = next((at for at in reversed(range(len(recorded))) if recorded[at].is_login), None)
        if at is None or not _is_same_field(recorded[at].step.get("target"), target):
            return []
        sent = next((n for n in range(at, len(recorded)) if recorded[n].sends and _has_sent_form(recorded[n])), None)
        first = max((n + 1 for n in range(at) if recorded[n].kind == "navigate"), default=0)
        fields = [each.step.get("target") for each in recorded[first : (sent or at) + 1]]
        again = recorded[(sent or at) + 1 :]
        if sent is None or not all(_is_among(each, fields) or _is_reload(each, url) for each in again):
            return []
        if at > first and recorded[at - 1].kind == "ask":
            at -= 1
        retyped = [each for each in again if each.rules.sets_field]
        targets = [each.step["target"] for each in retyped]
        kept = [each for each in recorded[first:at] if not _is_among(each, targets)]
        dropped = recorded[at : sent + 1]
        recorded[first:] = [*kept, *retyped]
        return dropped

    def workflow(self, name: str, **fields: Any) -> Workflow:
        if not self.recorded:
            raise InvalidArgumentError("nothing has been recorded. Act on the page while it records.")
        setup, steps = self._split_off_login()
        if "success" not in fields:
            fields["success"] = self._success(steps)
        used = repr([setup, steps, fields])
        parameters = [each for each in self.parameters if f"${{{each['name']}}}" in used]
        return Workflow.from_dict({"name": name, "parameters": parameters, "setup": setup, "steps": steps} | fields)

    def _success(self, steps: list[Json]) -> list[Json]:
        """Checks made from the last step that sent something or, if none did, the last one that may have."""
        own = [each for each in self.recorded if any(each.step is step for step in steps)]
        watched = [(at, each.watcher) for at, each in enumerate(own) if each.watcher]
        sending = [(at, watcher) for at, watcher in watched if watcher.writes]
        if not sending:
            # Without a request, only a button that follows some entry is taken for a write.
            is_entered = any(each.rules.sets_field and each.rules.enters for each in own)
            sending = [(at, each) for at, each in watched[-1:] if is_entered and not _is_link(own[at])]
        if not sending:
            return []
        at, watcher = sending[-1]
        return recorded_checks(watcher, is_lookup=any(each.kind == "extract" for each in own[at:]))

    def _split_off_login(self) -> tuple[list[Json], list[Json]]:
        """Splits the steps into setup and the rest. A login runs once, and only if its form is there."""
        recorded, steps = self.recorded, [each.step for each in self.recorded]
        login = next((at for at, each in enumerate(recorded) if each.is_login), len(recorded))
        end = next((at for at in range(login, len(recorded)) if recorded[at].sends), len(recorded)) + 1
        start = max((at + 1 for at in range(login) if recorded[at].kind == "navigate"), default=0)
        if end >= len(recorded) or start != 1 or any(each.action == "switch_tab" for each in recorded[: end + 1]):
            return [], steps
        sign = steps[start].get("target") or {"css": "input[type=password]"}
        branch = {"kind": "branch", "if": {"target": sign, "timeout": _LOGIN_FORM_SECONDS}, "then": steps[start:end]}
        arrival = [] if steps[end]["kind"] == "navigate" else [self.navigate(recorded[end].url, follows_login=True)]
        return [*steps[:start], branch], [*arrival, *steps[end:]]


def _is_link(recorded_step: RecordedStep) -> bool:
    return bool(recorded_step.step.get("target", {}).get("role") == "link")


def _has_sent_form(recorded_step: RecordedStep) -> bool:
    """A click on "Show password" has not."""
    watcher = recorded_step.watcher
    return recorded_step.action != "click" or bool(watcher and (watcher.writes or watcher.appeared))


def _is_same_field(first: Json | None, second: Json | None) -> bool:
    """A form that comes back with an error may have other text around a field, and so other anchors."""
    if not (first and second):
        return False
    return any(first.get(key) and first.get(key) == second.get(key) for key in ("name", "label", "css"))


def _is_among(recorded_step: RecordedStep, targets: list[Json | None]) -> bool:
    return any(_is_same_field(recorded_step.step.get("target"), each) for each in targets)


def _is_reload(recorded_step: RecordedStep, url: str) -> bool:
    """Whether it only loads the sign-in page again, or checks its message."""
    if recorded_step.kind == "navigate":
        return path_of(recorded_step.step["url"]) == path_of(url)
    return recorded_step.kind in ("wait", "assert") or recorded_step.rules.leaves_page
