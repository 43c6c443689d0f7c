"""Steps as they were seen, made into a workflow that reads as if it had been written."""

import re
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from browserlab.errors import InvalidArgumentError
from browserlab.guard.redaction import redact_url
from browserlab.known_secrets import REDACTED, scrub_json
from browserlab.workflows.generalizing import free_name
from browserlab.workflows.values import literal
from browserlab.workflows.workflow import Workflow

Json = dict[str, Any]

_LOGIN_FORM_SECONDS = 3
_HIDDEN = re.compile(f"{re.escape(REDACTED)}|{quote(REDACTED)}")


@dataclass
class Take:
    step: Json
    url: str = ""
    """Where the tab was before it."""
    element: object = None
    """Equal for two takes on one element."""
    is_login: bool = False
    time: float = field(default_factory=time.monotonic)

    def is_a(self, *actions: str) -> bool:
        return self.step.get("action") in actions


def action(name: str, target: Json | None = None, value: Any = None, **options: Any) -> Json:
    step = {"kind": "action", "action": name, "target": target, "value": value, "options": options or None}
    return {key: each for key, each in step.items() if each is not None}


class Draft:
    def __init__(self) -> None:
        self.takes: list[Take] = []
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

    def add(self, take: Take) -> None:
        """Keystrokes become one entry, which takes in the click before them and the Enter after."""
        while self.takes and take.element is not None and (last := self.takes[-1]).element == take.element:
            options = last.step.get("options", {})
            is_enter = take.is_a("press") and take.step["value"] == "Enter"
            if is_enter and last.is_a("type", "login") and not options.get("submit"):
                last.step["options"], last.time = options | {"submit": True}, take.time
                return
            replaces = take.is_a("type", "login", "select") and take.step.get("options", {}).get("clear", True)
            if not (replaces and last.is_a("click", take.step["action"]) and not options.get("submit")):
                break
            self.takes.pop()
        if take.step["kind"] == "navigate" and len(self.takes) == 1 and self.takes[0].step["kind"] == "navigate":
            self.takes.pop()  # Where the tab happened to be.
        self.takes.append(take)

    def workflow(self, name: str, **fields: Any) -> Workflow:
        if not self.takes:
            raise InvalidArgumentError("nothing has been recorded. Act on the page while it records.")
        setup, steps = self._login_apart()
        used = repr([setup, steps, fields])
        parameters = [each for each in self.parameters if f"${{{each['name']}}}" in used]
        return Workflow.from_dict({"name": name, "parameters": parameters, "setup": setup, "steps": steps} | fields)

    def _login_apart(self) -> tuple[list[Json], list[Json]]:
        """A login is needed once, and only if its form is there. Each row then begins where it led."""
        takes, steps = self.takes, [each.step for each in self.takes]
        at = next((at for at, each in enumerate(takes) if each.is_login), len(takes))
        sent = (
            n
            for n in range(at, len(takes))
            if takes[n].is_a("click", "press") or steps[n].get("options", {}).get("submit")
        )
        end = next(sent, len(takes)) + 1
        start = max((n + 1 for n in range(min(at, len(takes))) if steps[n]["kind"] == "navigate"), default=0)
        if end >= len(takes) or start != 1 or any(each.is_a("switch_tab") for each in takes[: end + 1]):
            return [], steps
        sign = steps[start].get("target") or {"css": "input[type=password]"}
        branch = {"kind": "branch", "if": {"target": sign, "timeout": _LOGIN_FORM_SECONDS}, "then": steps[start:end]}
        arrival = [] if steps[end]["kind"] == "navigate" else [self.navigate(takes[end].url, follows_login=True)]
        return [*steps[:start], branch], [*arrival, *steps[end:]]
