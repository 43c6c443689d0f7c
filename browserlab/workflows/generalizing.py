"""Turns the values of one demonstration into parameters."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from browserlab.errors import InvalidArgumentError
from browserlab.workflows.values import as_text, literal, pieces

Json = dict[str, Any]

_ENTERED = ("type", "select", "upload", "dialog")


def parameterized(content: Json, wanted: Mapping[str, Any]) -> Json:
    parameters = content.setdefault("parameters", [])
    for step in () if wanted else _steps(content["steps"]):
        value = step.get("value")
        if step.get("action") in _ENTERED and isinstance(value, str) and value and "${" not in value:
            name = free_name(field_name(step.get("target") or {}), parameters)
            parameters.append({"name": name, "example": value})
            step["value"] = f"${{{name}}}"
    texts = {name: as_text(value) for name, value in wanted.items()}
    if len(set(texts.values())) < len(texts) or "" in texts.values():
        raise InvalidArgumentError("each parameter needs a value of its own to be told by. Record with distinct ones.")
    for name, text in sorted(texts.items(), key=lambda each: -len(each[1])):
        checks = [*content.get("success", ()), *filter(None, [content.get("done_if")])]
        parts = [*_steps(content.get("setup", [])), *_steps(content["steps"]), *checks]
        if not sum(_replace(part, f"${{{name}}}", text) for part in parts):
            entered = [repr(each["value"]) for each in parts if each.get("action") in _ENTERED and "value" in each]
            raise InvalidArgumentError(
                f"no step has {text!r:.60}. What was entered is: {', '.join(entered) or 'nothing'}."
            )
    parameters += [{"name": name, "example": text} for name, text in texts.items()]
    return content


def field_name(target: Json) -> str:
    said = target.get("label") or target.get("name") or target.get("anchor", {}).get("text") or "value"
    return re.sub(r"\W+", "_", said.lower()).strip("_")[:40] or "value"


def free_name(name: str, parameters: list[Json]) -> str:
    taken = {each["name"] for each in parameters}
    return next(each for at in range(1, len(taken) + 2) if (each := f"{name}_{at}" if at > 1 else name) not in taken)


def _steps(steps: list[Json]) -> Iterator[Json]:
    for step in steps:
        yield step
        yield from filter(None, [step.get("if")])
        for key in ("steps", "then", "else"):
            yield from _steps(step.get(key, []))


def _replace(part: Json, reference: str, text: str) -> bool:
    """An entry or a name must be the value whole. In a message or an address it may be a word among others."""
    before = repr(part)
    if part.get("action") in (*_ENTERED, "login") or "kind" not in part or part["kind"] in ("assert", "wait"):
        part |= {"value": reference} if part.get("value") == literal(text) else {}
    for target in filter(None, map(part.get, ("target", "destination", "gone"))):
        is_field = part.get("action") in ("type", "select", "login")
        named = [] if is_field else [(target, "name"), (target, "text"), (target, "label")]
        for owner, key in [*named, (target.get("anchor", {}), "text")]:
            owner |= {key: reference} if owner.get(key) == literal(text) else {}
    for key in filter(part.get, ("text", "reason", "question")):
        part[key] = _substituted(part[key], rf"(?<!\w){re.escape(text)}(?!\w)", reference)
    for key in filter(part.get, ("url", "navigate")):
        spellings = "|".join(map(re.escape, {quote(text, safe=""), quote_plus(text)}))
        whole = (
            f"^{re.escape(text.rstrip('/'))}" if "://" in text else f"(?<=[^/]/)(?:{spellings})|(?<==)(?:{spellings})"
        )
        part[key] = _substituted(part[key], f"(?:{whole})(?=$|[/?&#])", reference)
    return repr(part) != before


def _substituted(template: str, pattern: str, reference: str) -> str:
    return "".join(
        f"${{{piece}}}" if is_reference else reference.join(map(literal, re.split(pattern, piece)))
        for piece, is_reference in pieces(template)
    )
