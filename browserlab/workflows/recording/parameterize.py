"""Turns the values of one demonstration into parameters."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from browserlab.controller.actions import ACTIONS, STEPS
from browserlab.errors import InvalidArgumentError
from browserlab.workflows.format.variables import as_text, literal, names_in, pieces, resolved
from browserlab.workflows.writes.patterns import message_pattern, path_pattern

Json = dict[str, Any]

_LONGEST_NAME = 40
_PRESET = "A field that keeps its preset value is not recorded."
_DISTINCTIVE = re.compile(r"[^\W\d].{2}|.{5}", re.S)


def parameterized(content: Json, wanted: Mapping[str, Any]) -> Json:
    parameters = content.setdefault("parameters", [])
    if not wanted:
        _name_all(content)
    texts = {name: as_text(value) for name, value in wanted.items()}
    others = [text for text in texts.values() if text not in ("true", "false")]
    if len(set(others)) < len(others) or "" in others:
        raise InvalidArgumentError("each parameter needs a value of its own to be told by. Record with distinct ones.")
    entered = filter(_enters_data, _steps([*content.get("setup", []), *content["steps"]]))
    shown = ", ".join(repr(each["value"]).replace("$${", "${") for each in entered if "value" in each) or "nothing"
    facts: dict[str, Json] = {name: {"example": text} for name, text in texts.items()}
    for name, text in sorted(texts.items(), key=lambda each: -len(each[1])):
        parts = [*_steps(content.get("setup", [])), *_steps(content["steps"]), *_checks(content)]
        changed = [_replace(part, f"${{{name}}}", text) for part in parts]
        if any(changed):
            continue
        if not (checkbox_step := _checkbox_step_for(name, text, parts)):
            raise InvalidArgumentError(f"no step has {text!r:.60}. What was entered is: {shown}. {_PRESET}")
        checkbox_step["value"], facts[name] = f"${{{name}}}", {"type": "boolean", "example": text == "true"}
    parameters += [{"name": name} | each for name, each in facts.items()]
    for check in content.get("success", ()):
        _generalize(check, others)
    return content


def _enters_data(step: Json) -> bool:
    return "action" in step and bool(STEPS[step["action"]].enters)


def _generalize(check: Json, values: list[str]) -> None:
    """The recorder knew only of the values that were entered, not of one that was clicked or visited."""
    if "request" in check:
        method, _, path = check["request"].partition(" ")
        check["request"] = f"{method} {path_pattern(path, values)}"
    if "address" in check:
        check["address"] = path_pattern(check["address"], values)
    if "message" in check and not names_in(check["message"]):
        check["message"] = message_pattern(check["message"], values)


def _checkbox_step_for(name: str, text: str, parts: list[Json]) -> Json | None:
    """The step that sets a checkbox so: the only one, or the one that is labelled as the parameter is named."""
    boxes = [each for each in parts if each.get("action") == "check" and each["target"].get("role") != "radio"]
    boxes = [each for each in boxes if as_text(each.get("value", True)) == text]
    named = [each for each in boxes if field_name(each["target"]) == _as_name(name)]
    if len(named or boxes) > 1:
        names = ", ".join(field_name(each["target"]) for each in boxes)
        raise InvalidArgumentError(f"{name} could be any of several checkboxes. Name it as one of them: {names}.")
    return next(iter(named or boxes), None)


def _name_all(content: Json) -> None:
    """A tick or an option keeps what was recorded as its default. What was typed must be given."""
    parameters, steps = content["parameters"], list(_steps(content["steps"]))
    entered = [each.get("value") for each in steps if _enters_data(each)]

    def reference(name: str, **facts: Any) -> str:
        parameters.append({"name": (name := free_name(name, parameters))} | facts)
        return f"${{{name}}}"

    for at, step in enumerate(steps):
        action, target, value = step.get("action"), step.get("target") or {}, step.get("value")
        if names_in(value):
            continue
        if target.get("role") == "radio" and action and ACTIONS[action].presses and not _enters_data(step):
            if target.get("name") and not names_in(target) and "nth" not in target:
                option = resolved(target["name"], {})
                _replace(step, reference(_group_name(target), default=option), option)
        elif action == "check":
            step["value"] = reference(field_name(target), type="boolean", default=True if value is None else value)
        elif action == "select" and isinstance(value, list):
            step["value"] = reference(field_name(target), type="list", default=resolved(value, {}))
        elif _enters_data(step) and isinstance(value, str) and value:
            text = resolved(value, {})
            step["value"] = reference(field_name(target), example=text)
            # A figure or a short word may stand in a later step by chance.
            if action == "type" and entered.count(value) == 1 and _DISTINCTIVE.search(text):
                for later in (*steps[at + 1 :], *_checks(content)):
                    if later.get("action") != "login":
                        _replace(later, step["value"], text, in_paths=False)


def _checks(content: Json) -> list[Json]:
    return [*content.get("success", ()), *filter(None, [content.get("done_if")])]


def _group_name(radio: Json) -> str:
    anchor = radio.get("anchor", {})
    return _as_name(anchor["text"] if anchor.get("position") == "beside" else _sent_as(radio) or "option")


def _sent_as(target: Json) -> str | None:
    return found[1] if (found := re.search(r'\[name="([^"]+)"\]', target.get("css", ""))) else None


def field_name(target: Json) -> str:
    anchor = target.get("anchor", {}).get("text")
    label = target.get("label") or target.get("name") or target.get("column")
    return _as_name(label or anchor or _sent_as(target) or "value")


def _as_name(label: str) -> str:
    """A label that goes on to explain itself gives its first sentence, in whole words."""
    words = _joined(label)
    if len(words) > _LONGEST_NAME:
        first = _joined(re.split(r"[.:?(]\s", label)[0]) or words
        words = first if len(first) <= _LONGEST_NAME else first[: _LONGEST_NAME + 1].rsplit("_", 1)[0]
    return words[:_LONGEST_NAME] or "value"


def _joined(label: str) -> str:
    return re.sub(r"\W+", "_", label.lower()).strip("_")


def free_name(name: str, parameters: list[Json]) -> str:
    taken = {each["name"] for each in parameters}
    return next(each for at in range(1, len(taken) + 2) if (each := f"{name}_{at}" if at > 1 else name) not in taken)


def _steps(steps: list[Json]) -> Iterator[Json]:
    for step in steps:
        yield step
        yield from filter(None, [step.get("if")])
        for key in ("steps", "then", "else"):
            yield from _steps(step.get(key, []))


def _replace(part: Json, reference: str, text: str, *, in_paths: bool = True) -> bool:
    """Put the reference in place of the text, in a step or a check, and say whether that changed it.

    A value or a name must equal the text. In a message or an address, the text may be a word among others.
    """
    before, action = repr(part), part.get("action")
    is_check = part.get("kind") in (None, "assert", "wait")
    if (_enters_data(part) or action == "login" or is_check) and part.get("value") == literal(text):
        part["value"] = reference
    if action == "select" and isinstance(part["value"], list):
        part["value"] = [reference if each == literal(text) else each for each in part["value"]]
    # A field's label is never the row's data, but the label of a checkbox or a radio button may be.
    is_field = action and STEPS[action].sets_field and action != "check"
    for target in filter(None, map(part.get, ("target", "destination", "gone"))):
        named = [] if is_field else [(target, "name"), (target, "text"), (target, "label")]
        for owner, key in [*named, (target.get("anchor", {}), "text")]:
            if owner.get(key) == literal(text):
                owner[key] = reference
    for key in filter(part.get, ("text", "reason", "question")):
        part[key] = _substituted(part[key], rf"(?<!\w){re.escape(text)}(?!\w)", reference)
    for key in filter(part.get, ("url", "navigate")):
        spellings = "|".join(map(re.escape, {quote(text, safe=""), quote_plus(text)}))
        if not in_paths:
            whole = f"(?<==)(?:{spellings})"
        elif "://" in text:
            whole = f"^{re.escape(text.rstrip('/'))}"
        else:
            whole = f"(?<=[^/]/)(?:{spellings})|(?<==)(?:{spellings})"
        part[key] = _substituted(part[key], f"(?:{whole})(?=$|[/?&#])", reference)
    return repr(part) != before


def _substituted(template: str, pattern: str, reference: str) -> str:
    return "".join(
        f"${{{piece}}}" if is_reference else reference.join(map(literal, re.split(pattern, piece)))
        for piece, is_reference in pieces(template)
    )
