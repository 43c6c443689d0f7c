"""What a model may ask of a table."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import pydantic

Comparison = Literal[
    "=", "!=", "<", "<=", ">", ">=", "in", "not in", "contains", "not contains", "starts with", "ends with",
    "missing", "not missing",
]  # fmt: skip
Function = Literal["count", "count distinct", "sum", "mean", "median", "min", "max"]
Period = Literal["day", "week", "month", "quarter", "year"]
Value = bool | int | float | str

_OTHER_SPELLINGS = {"==": "=", "<>": "!=", "avg": "mean", "average": "mean"}


def _usual_spelling(given: object) -> object:
    words = str(given).lower().replace("_", " ").strip()
    return _OTHER_SPELLINGS.get(words, words)


class _Part(pydantic.BaseModel, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False):
    pass


class Condition(_Part):
    column: str
    op: Annotated[Comparison, pydantic.BeforeValidator(_usual_spelling)] = "="
    value: Value | list[Value] | None = None
    values: list[Value] | None = None

    @property
    def operands(self) -> list[Value]:
        given = self.value if self.values is None else self.values
        if given is None:
            return []
        return given if isinstance(given, list) else [given]

    @pydantic.model_validator(mode="after")
    def _check_operands(self) -> "Condition":
        if self.value is not None and self.values is not None:
            raise ValueError("give value or values, not both")
        if self.op in ("missing", "not missing"):
            if self.operands not in ([], [""], [True]):
                raise ValueError(f'"{self.op}" takes no value')
        elif not self.operands or any(not str(each).strip() for each in self.operands):
            raise ValueError(f'"{self.op}" needs a value. For empty cells, use the op "missing" or "not missing"')
        elif len(self.operands) > 1 and self.op not in ("in", "not in"):
            raise ValueError(f'"{self.op}" takes one value. For several, use "in", or more conditions')
        return self


class Aggregate(_Part):
    op: Annotated[Function, pydantic.BeforeValidator(_usual_spelling)]
    column: str | None = None
    times: str | None = None

    @pydantic.model_validator(mode="after")
    def _check_columns(self) -> "Aggregate":
        if self.column is None and (self.op != "count" or self.times):
            raise ValueError(f'"{self.op}" needs a column')
        return self


@dataclass(frozen=True)
class Query:
    where: list[Condition]
    match: Literal["all", "any"]
    group_by: list[str]
    period: Period | None
    aggregate: list[Aggregate]
    sort: list[str]
    columns: list[str]
    limit: int | None
    locale: str | None


def _objects(model: type[_Part], properties: dict[str, Any], required: list[str]) -> tuple[Any, ...]:
    """A validator, and a schema without references or unions, which not every provider takes."""

    def validate(given: object) -> list[_Part]:
        try:
            return [model.model_validate(each) for each in (given if isinstance(given, list) else [given])]
        except pydantic.ValidationError as error:
            first = error.errors()[0]
        raise ValueError(" ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")]))

    items = {"type": "object", "properties": properties, "required": required}
    return pydantic.PlainValidator(validate), pydantic.WithJsonSchema({"type": "array", "items": items})


_TEXT = {"type": "string"}
_CONDITION = {
    "column": _TEXT,
    "op": _TEXT | {"enum": list(get_args(Comparison))},
    "value": _TEXT,
    "values": {"type": "array", "items": _TEXT},
}
_AGGREGATE = {"op": _TEXT | {"enum": list(get_args(Function))}, "column": _TEXT, "times": _TEXT}

Conditions = Annotated[list[Any], *_objects(Condition, _CONDITION, ["column", "op"])]
"""Objects in the schema, and `Condition`s once validated."""
Aggregates = Annotated[list[Any], *_objects(Aggregate, _AGGREGATE, ["op"])]
