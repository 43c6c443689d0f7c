"""A workflow's parameters, and the values that are given for them."""

import datetime as dt
import difflib
import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from browserlab.errors import InvalidArgumentError
from browserlab.guard.secret_names import looks_secret
from browserlab.workflows.format.steps import Name, Part
from browserlab.workflows.format.variables import as_text

_TRUTHS = dict.fromkeys(("true", "yes", "y", "1", "x", "on"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "off", ""), False
)
_EXPECTED = {
    "number": "a number such as 19.9", "integer": "a whole number", "boolean": "yes or no",
    "date": "a date such as 2026-12-31", "list": 'a list such as ["a", "b"]', "secret": "the name of a stored login",
}  # fmt: skip


class Parameter(Part):
    """Without a default it is required."""

    name: Name
    type: Literal["text", "number", "integer", "boolean", "date", "list", "secret"] = Field(
        "text", description="The value of a secret is the name of a stored login."
    )
    description: str = ""
    default: JsonValue = None
    example: JsonValue = Field(default=None, description="What was typed when it was recorded. A run never uses it.")
    choices: list[str] | None = None

    @model_validator(mode="after")
    def _has_a_good_default(self) -> Self:
        if self.is_confidential and (self.default or self.example):
            raise ValueError('a workflow holds no secret. Use "type": "secret", whose value names a stored login')
        if self.default is not None:
            self.taken(self.default)
        return self

    @property
    def is_confidential(self) -> bool:
        """Whether its values are kept out of files."""
        return self.type == "text" and looks_secret(self.name)

    def taken(self, given: Any) -> Any:
        """The given value, converted to the parameter's type and then to JSON's types."""
        text = as_text(given)
        if self.default == "" and not text.strip() and self.type in ("text", "number", "integer", "date"):
            return text if self.type == "text" else ""
        try:
            value = self._converted(given, text.strip()) if self.type != "text" else text
        except (ValueError, KeyError, OverflowError):
            is_blank = not text.strip() and self.type != "secret"
            given = 'empty, unless it has "default": ""' if is_blank else f"{text!r:.60}"
            raise InvalidArgumentError(f"{self.name} must be {_EXPECTED[self.type]}, not {given}") from None
        if not self.choices or as_text(value) in self.choices:
            return value
        alike = [each for each in self.choices if each.casefold() == text.strip().casefold()]
        if self.type != "text" or len(alike) != 1:
            raise InvalidArgumentError(f"{self.name} must be one of {', '.join(self.choices)}, not {text!r:.60}")
        return alike[0]

    def refuse_empty(self, value: Any) -> None:
        if self.type == "text" and self.default is None and not value.strip():
            raise InvalidArgumentError(
                f"{self.name} is empty, but required. If it may be, use workflow.with_defaults({{{self.name!r}: ''}})"
            )

    def _converted(self, given: Any, text: str) -> Any:
        match self.type:
            case "boolean":
                return _TRUTHS[text.lower()]
            case "date":
                return dt.datetime.fromisoformat(text).date().isoformat()
            case "list":
                return listed(given, text)
            case "secret" if text:
                return text
            case "integer" | "number" if re.fullmatch(r"[-+]?\d+", text):
                return int(text)
            case "integer" if float(text).is_integer():
                return int(float(text))
            case "number" if math.isfinite(float(text)):
                return float(text)
        raise ValueError(text)


def listed(given: Any, text: str) -> list[Any]:
    """Text is JSON, or an item to a line."""
    if isinstance(given, str):
        return list(json.loads(text)) if text.startswith("[") else [*filter(None, map(str.strip, text.splitlines()))]
    if given is None or (isinstance(given, float) and math.isnan(given)):
        return []
    if isinstance(given, Mapping) or not hasattr(given, "__iter__"):
        raise ValueError(text)
    items = given.to_dict("records") if hasattr(given, "columns") else list(given)
    return list(json.loads(json.dumps(items, default=as_text), parse_constant=lambda _: None))


def folded_name(name: object) -> str:
    """The form in which a parameter's name is compared with a column's heading."""
    return re.sub(r"[\s_-]+|[\s:*?]+$", "", unicodedata.normalize("NFKC", str(name))).casefold()


def given_values(parameters: Sequence[Parameter], given: Mapping[str, Any] | None) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise InvalidArgumentError(
            'params= takes a dict, such as {"site": "https://example.com"}. A table or a file goes in rows=.'
        )
    values = {}
    for name, value in (given or {}).items():
        parameter = parameter_named(parameters, name)
        values[parameter.name] = parameter.taken(value)
    return values


def parameter_named(parameters: Sequence[Parameter], name: str) -> Parameter:
    by_name = {folded_name(each.name): each for each in parameters}
    if parameter := by_name.get(folded_name(name)):
        return parameter
    names = [each.name for each in parameters]
    near = difflib.get_close_matches(str(name), names, 1)
    remedy = f"Did you mean {near[0]!r}?" if near else f"It has: {', '.join(names) or 'none'}."
    raise InvalidArgumentError(f"it has no parameter {name!r:.60}. {remedy}")


def completed(parameters: Sequence[Parameter], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values with the defaults filled in. A missing one is an error."""
    if missing := [each.name for each in parameters if each.name not in values and each.default is None]:
        raise InvalidArgumentError(
            f"it needs {', '.join(missing)}. Give each in params= (-p in a terminal), or as a column of the rows."
        )
    return {each.name: values[each.name] if each.name in values else each.taken(each.default) for each in parameters}
