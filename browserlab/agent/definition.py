"""`@tool`, which defines a tool from a typed function."""

import contextlib
import functools
import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args

import pydantic

from browserlab.cdp.session import Json
from browserlab.controller.actions import ACTIONS
from browserlab.errors import InvalidArgumentError
from browserlab.interact import targets

if TYPE_CHECKING:
    from browserlab.agent.session import ToolCall

Work = TypeVar("Work", bound=Callable[..., Awaitable["Reply"]])

TOOLS: dict[str, "Tool"] = {}

ADVANCED = "advanced"
"""The group that also brings the other tools' rarely needed parameters into their schemas."""


@dataclass
class Reply:
    """What a tool has to say. The runner adds the rest, and cuts it to size."""

    text: str = ""
    facts: Json = field(default_factory=dict)
    image: bytes | None = None


@dataclass(frozen=True)
class Tool:
    name: str
    group: str
    work: Callable[..., Awaitable[Reply]]
    kind: Literal["reads", "acts", "lab"]
    """One that `acts` may change a page. One for the `lab` needs no open tab."""
    paged: bool
    """Its text may be long, and `offset` goes on in it."""
    doing: str = ""
    """How a chat's transcript names it."""
    advanced: tuple[str, ...] = ()
    """Parameters that it always takes, but that a model is told of only while the group "advanced" is on."""
    shows_advanced: bool = False

    @functools.cached_property
    def with_advanced(self) -> "Tool":
        return replace(self, shows_advanced=True) if self.advanced else self

    @property
    def unlisted(self) -> tuple[str, ...]:
        """The parameters that its schema leaves out."""
        return () if self.shows_advanced else self.advanced

    @property
    def description(self) -> str:
        """The docstring, whose later paragraphs are about the advanced parameters."""
        words = self.work.__doc__ or ""
        if self.unlisted:
            words = words.partition("\n\n")[0]
        return " ".join(words.split())

    @functools.cached_property
    def parameters(self) -> list[inspect.Parameter]:
        own = list(inspect.signature(self.work).parameters.values())[1:]
        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        if self.paged:
            own.append(keyword("offset", annotation=Count, default=0))
        return own + [keyword(name, annotation=str | None, default=None) for name in ("tab", "browser")]

    @functools.cached_property
    def _model(self) -> type[pydantic.BaseModel]:
        fields: Json = {each.name: (each.annotation, _default(each)) for each in self.parameters}
        config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)
        return pydantic.create_model(self.name, __config__=config, **fields)

    @property
    def schema(self) -> Json:
        """JSON Schema, with nothing that a model does not need."""
        whole = self._model.model_json_schema()
        properties = {name: _lean(each) for name, each in whole["properties"].items() if name not in self.unlisted}
        return {"type": "object", "properties": properties} | {key: whole[key] for key in ["required"] if key in whole}

    @property
    def usage(self) -> str:
        """On one line: browser_type(target, text, submit?: boolean)."""
        schema = self.schema

        def shown(name: str, kind: Json) -> str:
            words = "|".join(map(str, kind["enum"])) if "enum" in kind else kind.get("type", "string")
            label = name if name in schema.get("required", ()) else f"{name}?"
            return label if words == "string" else f"{label}: {words}"

        own = {name: kind for name, kind in schema["properties"].items() if name not in ("tab", "browser")}
        return f"{self.name}({', '.join(shown(*each) for each in own.items())})"

    def validate(self, arguments: Json) -> Json:
        given = {name: value for name, value in arguments.items() if not self._is_left_out(name, value)}
        try:
            return vars(self._model(**given))
        except pydantic.ValidationError as error:
            # Not the values, which may have been meant for a password field.
            problems = {str(each["loc"][0])[:60]: each["msg"] for each in error.errors()[:6]}
        listed = "; ".join(f"{name}: {problem.removeprefix('Value error, ')}" for name, problem in problems.items())
        raise InvalidArgumentError(f"wrong arguments ({listed}). Call {self.usage}. {self.description}")

    def _is_left_out(self, name: str, value: object) -> bool:
        """Models write null for what they leave out. Small ones write an empty value, even where none can be meant."""
        if value not in ("", [], {}) or name in self.schema.get("required", ()):
            return value is None
        annotations = {each.name: each.annotation for each in self.parameters}
        if name not in annotations or name in ("tab", "browser"):
            return True
        try:
            pydantic.TypeAdapter(annotations[name]).validate_python(value)
        except pydantic.ValidationError:
            return True
        return False


def tool(
    group: str,
    kind: Literal["reads", "acts", "lab"] = "reads",
    *,
    paged: bool = False,
    doing: str | None = None,
    advanced: tuple[str, ...] = (),
) -> Callable[[Work], Work]:
    """A tool that has the name of an action takes `doing` from the table of actions."""

    def register(work: Callable[["ToolCall"], Awaitable[Reply]]) -> Any:
        action = work.__name__.rstrip("_")
        name = f"browser_{action}"
        TOOLS[name] = Tool(name, group, work, kind, paged, doing or ACTIONS[action].doing or action, advanced)
        return work

    return register


def _default(parameter: inspect.Parameter) -> object:
    """`...` if it is required. One that may be None never is, even before a required one."""
    if parameter.default is not parameter.empty:
        return parameter.default
    return None if type(None) in get_args(parameter.annotation) else ...


def _lean(schema: Json) -> Json:
    choices = [each for each in schema.get("anyOf", [schema]) if each != {"type": "null"}]
    merged = schema | choices[0]
    limits = ("minimum", "maximum", "exclusiveMinimum", "maxLength", "minLength")
    unneeded = ("title", "anyOf", "additionalProperties", *limits)
    # The default of an enum is its first choice, and that of a count of rows or clicks is of no use to a model.
    is_usual = merged.get("default") in (None, False, "", [], {}, *merged.get("enum", [])[:1])
    is_usual = is_usual or merged.get("type") == "integer"
    return {key: value for key, value in merged.items() if key not in unneeded and not (key == "default" and is_usual)}


def _target(given: object) -> object:
    """Models also write a point as a list, and a description as an object or as the errors suggest it."""
    if isinstance(given, str) and given:
        if point := re.fullmatch(r"\s*[(\[]?\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)\s*[)\]]?\s*", given):
            return float(point[1]), float(point[2])
        if not re.match(r"\s*(bl\.)?by\(", given):
            return given
        with contextlib.suppress(TypeError, ValueError):
            return targets.parsed_by(given)
    match given:
        case [int() | float() as x, int() | float() as y] | {"x": int() | float() as x, "y": int() | float() as y}:
            return x, y
        case dict():
            with contextlib.suppress(TypeError):
                return targets.by(**given)
    raise ValueError('a target is a ref such as "e12", CSS, by(role="button", name="Pay") or a point "x,y"')


def _next_control(given: object) -> object:
    return True if str(given).lower() in ("auto", "true") else _target(given)


Count = Annotated[int, pydantic.Field(ge=0)]
Seconds = Annotated[float, pydantic.Field(ge=0, le=120)]
Target = Annotated[str, pydantic.PlainValidator(_target, json_schema_input_type=str)]
"""Text in the schema, and any of the tab's kinds of target once validated."""
NextControl = Annotated[str, pydantic.PlainValidator(_next_control, json_schema_input_type=str)]
Texts = Annotated[list[str], pydantic.BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
