"""Steps in plain words."""

import json
import re
from typing import Any

from browserlab.controller.actions import STEPS
from browserlab.workflows.format import steps as model
from browserlab.workflows.format.variables import as_text

_ROLES = {"textbox": "field", "searchbox": "search field", "spinbutton": "number field", "combobox": "list"}
_ROLES |= {"clickable": "control", "radio": "option"}


def _quoted(value: Any) -> str:
    text = " ".join(as_text(value).split())
    return json.dumps(text if len(text) <= 80 else f"{text[:80]}…", ensure_ascii=False)


def target_words(target: model.Target | None) -> str:
    if target is None:
        return "the page"
    if target.item or target.point:
        return f"the {target.item}" if target.item else f"the point {target.point}"
    said = target.name or target.label or target.text or target.column
    said = said or (None if target.anchor else target.test_id or target.css)
    words = ["the", _ROLES.get(target.role or "", target.role or ("text" if target.text else "element"))]
    words += [_quoted(said)] * bool(said)
    if target.anchor and (target.anchor.position == "beside" or not said):
        words += target.anchor.position, _quoted(target.anchor.text)
    words += [f"(number {target.nth + 1})"] if target.nth is not None and target.nth >= 0 else []
    return " ".join(words) + (f" in {target_words(target.within)}" if target.within else "")


def condition_words(condition: model.Condition) -> str:
    parts = []
    if condition.target:
        facts = {"says": condition.text, "holds": condition.value, "matches this often:": condition.count}
        told = [f"{verb} {_quoted(value)}" for verb, value in facts.items() if value is not None]
        told += [f"is {condition.state or 'shown'}"] * bool(condition.state or not told)
        parts.append(f"{target_words(condition.target)} {' and '.join(told)}")
    elif condition.text:
        parts.append(f"the page shows {_quoted(condition.text)}")
    parts += [f"{target_words(condition.gone)} is gone"] * bool(condition.gone)
    parts += [f"the address has {_quoted(condition.url)}"] * bool(condition.url)
    parts += [f"the script {_quoted(condition.js)} is true"] * bool(condition.js)
    if condition.variable:
        facts = {"is": condition.equals, "contains": condition.contains}  # type: ignore[dict-item]
        facts |= {"is above": condition.above, "is below": condition.below}  # type: ignore[dict-item]
        told = [f"{verb} {_quoted(value)}" for verb, value in facts.items() if value is not None]
        parts.append(f"{condition.variable} {' and '.join(told) or 'is set'}")
    if isinstance(condition, model.Success):
        parts += _write_words(condition)
    return " and ".join(parts)


def _write_words(check: model.Success) -> list[str]:
    parts = []
    if check.request:
        parts.append(f"the site answers {check.request} with {check.status or 'success'}")
    if check.address:
        parts.append(f"it leads to {check.address}")
    if check.message:
        parts.append(f"the message {_quoted(check.message)} appears")
    return parts


def step_words(step: model.Step) -> str:
    match step:
        case model.Navigate():
            return f"Go to {step.url}"
        case model.Act():
            return _action_words(step)
        case model.Extract():
            what = "items" if step.what == "list" else step.what
            return (
                f"Read the {what} of {target_words(step.target)}{', on every page,' * bool(step.next)} as {step.name}"
            )
        case model.Wait():
            parts = [f"{step.seconds:g} s"] if step.seconds else []
            parts += ["for the page to load"] * (step.load or step.network_idle)
            return f"Wait {' and '.join(parts + [f'until {each}' for each in [condition_words(step)] if each])}"
        case model.Assert():
            return f"Check that {condition_words(step)}"
        case model.Ask():
            return f"Ask {_quoted(step.question)} as {step.name}"
        case model.Approve():
            return f"Ask for approval: {step.reason}"
        case model.Loop():
            return f"For each {step.name} {f'in {step.over}' if step.over else f'that is {target_words(step.each)}'}"
        case model.Branch():
            return f"If {condition_words(step.condition)}"
        case model.Subflow():
            return f"Run the workflow {step.workflow}"


def _action_words(step: model.Act) -> str:
    options, target = step.options, target_words(step.target)
    if step.action == "check" and step.value in (None, True, False):
        return f"{'Untick' if step.value is False else 'Tick'} {target}"
    if step.action == "dialog":
        return f"{'Accept' if options.get('accept', True) else 'Dismiss'} the page's dialog"
    if step.action == "login" and step.target:
        words = f"Type the password of the stored login {_quoted(step.value)} into {target}"
    else:
        value = "" if step.value is None else _quoted(step.value)
        words = STEPS[step.action].words.format(target=target, value=value, destination=target_words(step.destination))
    if step.action == "click" and (options.get("count") == 2 or options.get("button") == "right"):
        words = re.sub("^Click", "Double-click" if options.get("count") == 2 else "Right-click", words)
    return words.strip() + ", and press Enter" * bool(options.get("submit"))
