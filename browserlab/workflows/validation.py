"""What is wrong with a workflow, said by the step that it is in."""

import difflib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pydantic

from browserlab.workflows.steps import Loop, Part, Step, inner_lists, numbered, references

if TYPE_CHECKING:
    from browserlab.workflows.workflow import Workflow

MAX_STEPS = 1000
MAX_NESTING = 8
_MAX_JSON_DEPTH = 40
_KINDS = "navigate, action, extract, wait, assert, ask, approve, loop, branch or subflow"


def check_depth(content: Any) -> None:
    level = [content]
    for _ in range(_MAX_JSON_DEPTH):
        level = [
            inner
            for each in level
            for inner in (each.values() if isinstance(each, dict) else each if isinstance(each, list) else ())
        ]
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
        known = known if isinstance(step, Loop) else known | own
    return known


def _check_references(part: Part, place: str, known: set[str]) -> None:
    for name in sorted(references(part) - known):
        near = difflib.get_close_matches(name, known, 1)
        remedy = f"Did you mean ${{{near[0]}}}?" if near else "Add it to the parameters, or write $${ for the text ${"
        raise ValueError(f"{place}: ${{{name}}} is no parameter, and no earlier step sets it. {remedy}")


def explained(error: pydantic.ValidationError) -> str:
    """Without the values, one of which may be a password."""
    problems = []
    for each in error.errors()[:5]:
        words = each["msg"].removeprefix("Value error, ").rstrip(".")
        words = {
            "extra_forbidden": "there is no such field",
            "missing": "it is missing",
            "union_tag_invalid": f"its kind must be {_KINDS}",
            "union_tag_not_found": f"it needs a kind: {_KINDS}",
            "string_pattern_mismatch": "a name has 1 to 80 characters, and none of $ { } . /",
        }.get(each["type"], words[:1].lower() + words[1:])
        problems.append(": ".join(filter(None, (_place(each["loc"]), words))))
    return "; ".join(dict.fromkeys(problems))


def _place(location: Iterable[int | str]) -> str:
    parts, number, rest = list(location), "", []
    while parts:
        part = parts.pop(0)
        if not (parts and isinstance(parts[0], int)):
            rest.append(str(part))
        elif part in ("steps", "setup", "then", "else") and not rest:
            joint = "." * bool(number) + {"setup": "setup ", "else": "else."}.get(str(part), "")
            number += f"{joint}{int(parts.pop(0)) + 1}"
            parts = parts[1:]  # The step's kind.
        else:
            rest.append(f"{part} {int(parts.pop(0)) + 1}")
    return ", ".join(filter(None, (number and f"step {number}", ".".join(rest[:4]))))
