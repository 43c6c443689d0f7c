"""A stretch of the audit log as a workflow. The log knows less of an element than the recorder does."""

import contextlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from browserlab import loop
from browserlab.controller.actions import ACTIONS, STEPS
from browserlab.errors import InvalidArgumentError
from browserlab.interact.targets import parsed_by
from browserlab.known_secrets import REDACTED
from browserlab.workflows.recording.call_steps import NOT_IN_ASSERT_STEPS, Unrecordable, step_options, target_like
from browserlab.workflows.recording.draft import Draft, Json, RecordedStep, action
from browserlab.workflows.recording.parameterize import field_name
from browserlab.workflows.workflow import Workflow

_ELEMENT = re.compile(r'(\w+)(?: (".*"))? \(e\d+\)')
_POINT = re.compile(r"[(\[](-?[\d.]+), (-?[\d.]+)[)\]]")
_ROLES = re.compile(
    "button|link|checkbox|radio|switch|\\w+box|slider|spinbutton|option|tab|\\w+item\\w*|heading|img|table"
)


def workflow_of(records: Iterable[Mapping[str, Any]], name: str) -> Workflow:
    draft, current = Draft(), 1
    tabs: dict[str, int] = {}
    left_out = set()
    for record in records:
        if record["outcome"] != "ok" or record["actor"] == "page" or record["action"] not in ACTIONS:
            continue
        try:
            step = _step(record, draft)
        except Unrecordable:
            words = f"record {record['seq']} ({record['action']}) does not say enough of its element or its text."
            raise InvalidArgumentError(f"{words} Leave it out, or use tab.record().") from None
        if step is None:
            if _writes(record):
                left_out.add(record["action"])
            continue
        if not draft.recorded and step["kind"] != "navigate":
            draft.add(RecordedStep(draft.navigate(record["url_before"])))
        # A tab that begins without going anywhere is a popup.
        is_popup = tabs and step["kind"] != "navigate"
        number = tabs.setdefault(record["tab"], max(tabs.values()) + 1 if is_popup else 1)
        if number != current:
            current = number
            draft.add(RecordedStep(action("switch_tab", value=number)))
        element = record["element"] if isinstance(record["element"], str) else None
        draft.add(RecordedStep(step, record["url_before"], element))
    if left_out:
        loop.warn(f"These calls are not in the workflow: {', '.join(sorted(left_out))}. Add steps if it needs them.")
    return draft.workflow(name)


def _writes(record: Mapping[str, Any]) -> bool:
    """Whether it may have changed something that no other record accounts for."""
    if record["action"] == "fetch":
        return record["arguments"].get("method") not in ("GET", "HEAD")
    rules = ACTIONS[record["action"]]
    return rules.effect.writes and rules.recorded_as != "parts"


def _step(record: Mapping[str, Any], draft: Draft) -> Json | None:
    name, arguments = record["action"], dict(record["arguments"])
    kind, rules = ACTIONS[name].recorded_as, STEPS.get(name)
    if kind == "navigate":
        return draft.navigate(str(arguments["url"]))
    if kind in ("wait", "assert"):
        kept = {key: arguments[key] for key in ("text", "url", "count", "state", "seconds") if key in arguments}
        kept |= {key: _target(arguments[key], None) for key in ("target", "gone") if key in arguments}
        if arguments.keys() & NOT_IN_ASSERT_STEPS or any(str(each).startswith("re.compile(") for each in kept.values()):
            raise Unrecordable
        return {"kind": kind} | draft.escaped(kept) if kept else None
    # The log does not say whether a closed tab was a part of the task, and a run must not close its own.
    if rules is None or not rules.recorded or name == "close":
        return None
    target = None
    if rules.target == "needed" or (rules.target == "optional" and "target" in arguments):
        target = draft.escaped(
            _target(arguments.get("target"), record["element"], is_point_allowed=name == "mouse_move")
        )
    value = None if rules.value == "none" else arguments.get(rules.value_argument)
    if value is None and rules.value == "needed":
        raise Unrecordable
    value = draft.parameter(field_name(target or {})) if value == REDACTED else draft.escaped(value)
    step = action(name, target, value, **step_options(name, arguments))
    if rules.needs_destination:
        step["destination"] = draft.escaped(_target(arguments["destination"], None))
    return step


def _target(written: str | None, element: Any, *, is_point_allowed: bool = False) -> Json:
    """As the code wrote it or, for a ref or a point, as the element was called."""
    if is_point_allowed and (point := _POINT.fullmatch(written or "")):
        return {"point": [float(point[1]), float(point[2])]}
    with contextlib.suppress(ValueError, TypeError, Unrecordable):
        if written and written[0] in "\"'":
            return target_like(json.loads(written) if written[0] == '"' else written[1:-1])
        return target_like(parsed_by(written or ""))
    found = _ELEMENT.fullmatch(element if isinstance(element, str) else written or "")
    if not (found and found[2]) or found[2].endswith('…"'):
        raise Unrecordable
    words = json.loads(found[2])
    return {"role": found[1], "name": words} if _ROLES.fullmatch(found[1]) else {"text": words}
