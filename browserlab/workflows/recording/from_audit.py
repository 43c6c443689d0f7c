"""A stretch of the audit log as a workflow. The log knows less of an element than the recorder does."""

import contextlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from browserlab.controller.actions import ACTIONS, STEPS
from browserlab.errors import InvalidArgumentError
from browserlab.interact.targets import parsed_by
from browserlab.known_secrets import REDACTED
from browserlab.workflows.recording.call_steps import Unrecordable, own_options, target_like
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
    for record in (each for each in records if each["outcome"] == "ok" and each["actor"] != "page"):
        try:
            step = _step(record, draft)
        except Unrecordable:
            words = f"record {record['seq']} ({record['action']}) does not say enough of its element or its text."
            raise InvalidArgumentError(f"{words} Leave it out, or use tab.record().") from None
        if step is None:
            continue
        if not draft.takes and step["kind"] != "navigate":
            draft.add(RecordedStep(draft.navigate(record["url_before"])))
        # A tab that begins without going anywhere is a popup.
        is_popup = tabs and step["kind"] != "navigate"
        if (number := tabs.setdefault(record["tab"], max(tabs.values()) + 1 if is_popup else 1)) != current:
            draft.add(RecordedStep(action("switch_tab", value=(current := number))))
        element = record["element"] if isinstance(record["element"], str) else None
        draft.add(RecordedStep(step, record["url_before"], element))
    return draft.workflow(name)


def _step(record: Mapping[str, Any], draft: Draft) -> Json | None:
    name, arguments = record["action"], dict(record["arguments"])
    if name == "goto":
        return draft.navigate(str(arguments["url"]))
    if name in ("wait", "expect"):
        kept = {key: arguments[key] for key in ("text", "url", "count", "state", "seconds") if key in arguments}
        kept |= {key: _target(arguments[key], None) for key in ("target", "gone") if key in arguments}
        if any(str(each).startswith("re.compile(") for each in kept.values()):
            raise Unrecordable
        return {"kind": "wait" if name == "wait" else "assert"} | draft.said(kept) if kept else None
    if name not in STEPS or ACTIONS[name].recorded_as != "input" or name == "close":
        return None
    is_aimed = ("target" in arguments and STEPS[name].target != "none") or STEPS[name].target == "needed"
    target = None
    if is_aimed:
        target = draft.said(_target(arguments.get("target"), record["element"], is_point_allowed=name == "mouse_move"))
    value = arguments.get(STEPS[name].logged_value)
    value = draft.parameter(field_name(target or {})) if value == REDACTED else draft.said(value)
    step = action(
        name, target, value, **own_options(name, arguments | {"accept": arguments.get("answer") != "dismiss"})
    )
    return step | ({"destination": draft.said(_target(arguments["destination"], None))} if name == "drag" else {})


def _target(written: str | None, element: Any, *, is_point_allowed: bool = False) -> Json:
    """As the code wrote it or, for a ref or a point, as the element was called."""
    if point := _POINT.fullmatch(written or "") if is_point_allowed else None:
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
