"""Checks a workflow as a whole, and words pydantic's errors by the step that they are in."""

import difflib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, get_args

import pydantic

from browserlab.controller.actions import STEPS
from browserlab.workflows.format import steps as model
from browserlab.workflows.format.parameters import Parameter
from browserlab.workflows.format.steps import Part, Step, inner_lists, numbered, references
from browserlab.workflows.format.variables import children_of

if TYPE_CHECKING:
    from browserlab.workflows.workflow import Workflow

MAX_STEPS = 1000
MAX_NESTING = 8
_MAX_JSON_DEPTH = 40
_KINDS = "navigate, action, extract, wait, assert, ask, approve, loop, branch or subflow"
_STEPS: dict[str, type[Part]] = {
    get_args(each.model_fields["kind"].annotation)[0]: each for each in get_args(get_args(Step)[0])
}
_OTHER_WORDS = {
    "goto": "navigate", "open": "navigate", "fill": "type", "expect": "assert", "if": "branch", "foreach": "loop",
    "selector": "target css", "comment": "note description", "description": "note", "text": "value",
    "params": "parameters", "message": "reason question",
}  # fmt: skip


def check_depth(content: Any) -> None:
    level = [content]
    for _ in range(_MAX_JSON_DEPTH):
        level = [inner for each in level for inner in children_of(each)]
    if level:
        raise ValueError(f"it is nested too deeply. Steps may be {MAX_NESTING} deep; put the rest in a subflow")


def check_whole(workflow: "Workflow") -> None:
    every = [*numbered(workflow.setup, "setup "), *numbered(workflow.steps)]
    if len(every) > MAX_STEPS:
        raise ValueError(f"it passes the limit of {MAX_STEPS:,} steps. Use a loop, or rows")
    for number, depth, _ in every:
        if depth >= MAX_NESTING:
            raise ValueError(f"step {number}: steps may be {MAX_NESTING} deep. Put the rest in a subflow")
    names = [each.name for each in workflow.parameters]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"the parameter {twice[0]!r} is there twice")
    known = _check_names(workflow.setup, "setup ", set(names))
    if workflow.done_if:
        _check_references(workflow.done_if, "done_if", known)
    known = _check_names(workflow.steps, "", known)
    for at, condition in enumerate(workflow.success, 1):
        _check_references(condition, f"success {at}", known)


def _check_names(steps: list[Step], prefix: str, known: set[str]) -> set[str]:
    for at, step in enumerate(steps, 1):
        _check_references(step, f"step {prefix}{at}", known)
        own = {name} if (name := getattr(step, "name", None)) else set()
        for joint, inner in inner_lists(step).items():
            known = known | (_check_names(inner, f"{prefix}{at}{joint}", known | own) - own)
        known = known if isinstance(step, model.Loop) else known | own
    return known


def _check_references(part: Part, place: str, known: set[str]) -> None:
    for name in sorted(references(part) - known):
        near = difflib.get_close_matches(name, known, 1)
        remedy = f"Did you mean ${{{near[0]}}}?" if near else "Add it to the parameters, or write $${ for the text ${"
        raise ValueError(f"{place}: ${{{name}}} is no parameter, and no earlier step sets it. {remedy}")


def explained(error: pydantic.ValidationError) -> str:
    """The first problems in plain words. It quotes no values, one of which may be a password."""
    problems = []
    for each in error.errors()[:5]:
        words = each["msg"].removeprefix("Value error, ").rstrip(".")
        words = {
            "extra_forbidden": "there is no such field",
            "missing": "it is missing",
            "union_tag_invalid": f"its kind must be {_KINDS}",
            "union_tag_not_found": f"it needs a kind: {_KINDS}",
            "model_attributes_type": "it must be an object, in braces",
            "model_type": "it must be an object, in braces",
            "string_pattern_mismatch": "a name is one line of 1 to 80 characters, with no space first and none of "
            + ("/ and \\ in it" if each["loc"] == ("name",) else "$, {, } and . in it"),
        }.get(each["type"], words[:1].lower() + words[1:])
        if each["type"] == "string_pattern_mismatch" and each["loc"][-1] == "request":
            words = 'it must be a method and a path, such as "POST /orders"'
        if remedy := _remedy(each["type"], each["loc"], each["input"]):
            words += f". {remedy}"
        problems.append(": ".join(filter(None, (_place(each["loc"]), words))))
    return "; ".join(dict.fromkeys(problems))


def _remedy(problem: str, location: tuple[int | str, ...], given: Any) -> str | None:
    """What to write in place of a typo, or of the word that another tool uses."""
    field = str(location[-1]) if location else ""
    if problem == "extra_forbidden":
        fields = _fields_at(location[:-1])
        usual = [each for each in _OTHER_WORDS.get(field.lower(), "").split() if each in fields]
        near = usual or difflib.get_close_matches(field.lower(), fields, 1)
        if near:
            return f"Write {near[0]}"
        return f"There are: {', '.join(fields)}" if fields else None
    is_kind = problem == "union_tag_invalid"
    if is_kind or (problem == "literal_error" and field == "action"):
        word = str(given.get("kind") if is_kind else given).lower()
        word = _OTHER_WORDS.get(word, word)
        if word in STEPS:
            return f'Write "kind": "action", "action": "{word}"'
        return f'Write "kind": "{word}"' if word in _STEPS else None
    if problem == "string_type" and field == "over":
        return 'Give it as ${name}, and put the items in a parameter with "type": "list"'
    return None


def _fields_at(location: tuple[int | str, ...]) -> list[str]:
    from browserlab.workflows.workflow import Approval, DoneIf, Workflow

    parts: dict[str, type[Part]] = {"parameters": Parameter, "anchor": model.Anchor}
    parts |= {"approval": Approval, "done_if": DoneIf}
    parts |= _STEPS | dict.fromkeys(("if", "success"), model.Condition)
    parts |= dict.fromkeys(("target", "destination", "gone", "within", "each", "next"), model.Target)
    last = next((each for each in reversed(location) if isinstance(each, str)), None)
    part = parts.get(last) if last else Workflow
    return [field.alias or name for name, field in part.model_fields.items()] if part else []


def _place(location: Iterable[int | str]) -> str:
    parts, number, rest = list(location), "", []
    while parts:
        part = parts.pop(0)
        if not (parts and isinstance(parts[0], int)):
            rest.append(str(part))
        elif part in ("steps", "setup", "then", "else") and not rest:
            if number:
                number += "."
            number += {"setup": "setup ", "else": "else."}.get(str(part), "") + f"{int(parts.pop(0)) + 1}"
            parts = parts[1:]  # The step's kind.
        else:
            rest.append(f"{part} {int(parts.pop(0)) + 1}")
    return ", ".join(filter(None, (number and f"step {number}", ".".join(rest[:4]))))
