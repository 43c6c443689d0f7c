"""Steps in plain words."""

import json
import re
from typing import Any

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
    label = target.name or target.label or target.text or target.column
    label = label or (None if target.anchor else target.test_id or target.css)
    role = target.role or ("text" if target.text else "element")
    words = ["the", _ROLES.get(role, role)]
    if label:
        words.append(_quoted(label))
    if target.anchor and (target.anchor.position == "beside" or not label):
        words += [target.anchor.position, _quoted(target.anchor.text)]
    if target.nth is not None and target.nth >= 0:
        words.append(f"(number {target.nth + 1})")
    if target.within:
        words.append(f"in {target_words(target.within)}")
    return " ".join(words)


def _given(facts: dict[str, Any]) -> list[str]:
    return [f"{verb} {_quoted(value)}" for verb, value in facts.items() if value is not None]


def condition_words(condition: model.Condition) -> str:
    parts = []
    if condition.target:
        facts = _given({"says": condition.text, "holds": condition.value, "matches this often:": condition.count})
        if condition.state or not facts:
            facts.append(f"is {condition.state or 'shown'}")
        parts.append(f"{target_words(condition.target)} {' and '.join(facts)}")
    elif condition.text:
        parts.append(f"the page shows {_quoted(condition.text)}")
    if condition.gone:
        parts.append(f"{target_words(condition.gone)} is gone")
    if condition.url:
        parts.append(f"the address has {_quoted(condition.url)}")
    if condition.js:
        parts.append(f"the script {_quoted(condition.js)} is true")
    if condition.variable:
        facts = _given({"is": condition.equals, "contains": condition.contains})
        facts += _given({"is above": condition.above, "is below": condition.below})
        parts.append(f"{condition.variable} {' and '.join(facts) or 'is set'}")
    if isinstance(condition, model.Success):
        if condition.request:
            parts.append(f"the site answers {condition.request} with {condition.status or 'success'}")
        if condition.address:
            parts.append(f"it leads to {condition.address}")
        if condition.message:
            parts.append(f"the message {_quoted(condition.message)} appears")
    return " and ".join(parts)


def step_words(step: model.Step) -> str:
    match step:
        case model.Navigate():
            return f"Go to {step.url}"
        case model.Act():
            return _action_words(step)
        case model.Extract():
            what = {"list": "items", "embedded": "embedded JSON"}.get(step.what, step.what)
            place = step.url or target_words(step.target)
            paging = ", on every page," if step.next else ""
            return f"Read the {what} of {place}{paging} as {step.name}"
        case model.Wait():
            parts = [f"{step.seconds:g} s"] if step.seconds else []
            if step.load or step.network_idle:
                parts.append("for the page to load")
            if condition := condition_words(step):
                parts.append(f"until {condition}")
            return f"Wait {' and '.join(parts)}"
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
        words = step.rules.words.format(target=target, value=value, destination=target_words(step.destination))
    if step.action == "click" and (options.get("count") == 2 or options.get("button") == "right"):
        words = re.sub("^Click", "Double-click" if options.get("count") == 2 else "Right-click", words)
    return f"{words.strip()}, and press Enter" if options.get("submit") else words.strip()
