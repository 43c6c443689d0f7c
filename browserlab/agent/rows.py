"""A task's result as rows: what the model is asked for, what is wrong with what it gave, and what the caller gets."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import pydantic
import pydantic_core

from browserlab.errors import InvalidArgumentError
from browserlab.extract.batches import with_none_for_missing
from browserlab.guard.page_data import warn_of_masks
from browserlab.known_secrets import scrub_json

if TYPE_CHECKING:
    import pandas as pd

_PROBLEMS_SHOWN = 10


class Rows(pydantic.BaseModel):
    """The result: either the name of a table that a tool has read, or rows that you write out."""

    table: str | None = None
    rows: list[dict[str, str | int | float | bool | None]] | None = None


class FrameResult:
    """A DataFrame. With no `columns`, the model chooses them."""

    output_type = Rows

    def __init__(self, frames: "Mapping[str, pd.DataFrame]", columns: Sequence[str]) -> None:
        self._frames, self._columns = frames, list(columns)
        self.request = f"\n\nThe result's columns are: {', '.join(columns)}." if columns else ""

    def problem_with(self, rows: Rows) -> str | None:
        if problem := _unknown_table(rows, self._frames):
            return problem
        if rows.rows == []:
            return None
        missing = [each for each in self._columns if each not in self._frame(rows).columns]
        return f"The columns {missing} are missing. Write the rows out with them." if missing else None

    def read(self, rows: Rows) -> "pd.DataFrame":
        frame = self._frame(rows)
        return frame.reindex(columns=self._columns) if self._columns else frame

    def warn_of_masks(self, rows: Rows) -> None:
        warn_of_masks(self.read(rows).to_numpy().tolist(), made_by_agent=True)

    def _frame(self, rows: Rows) -> "pd.DataFrame":
        import pandas as pd

        return self._frames[rows.table or ""] if rows.rows is None else pd.DataFrame(scrub_json(rows.rows))


class SchemaResult:
    """A list of instances of the caller's pydantic model."""

    request = ""

    def __init__(self, frames: "Mapping[str, pd.DataFrame]", schema: Any) -> None:
        if not (isinstance(schema, type) and issubclass(schema, pydantic.BaseModel)):
            raise InvalidArgumentError(
                f"schema={schema!r:.100} is not a pydantic model. Pass the class of one row, a subclass of BaseModel."
            )
        row: Any = schema
        try:
            self._adapter = pydantic.TypeAdapter(list[row])
            self._adapter.json_schema()
        except pydantic.PydanticUserError as error:
            raise InvalidArgumentError(
                f"schema={schema.__name__} has no JSON schema: {error.message}. Use types that JSON can hold."
            ) from None
        self._frames = frames
        # The model is shown the row's schema, but `read` validates: after masking, and for a named table too.
        unchecked: Any = Annotated[row, pydantic.SkipValidation]
        self.output_type: type[Rows] = pydantic.create_model(
            "Rows", __base__=Rows, __doc__=Rows.__doc__, rows=(list[unchecked] | None, None)
        )

    def problem_with(self, rows: Rows) -> str | None:
        if problem := _unknown_table(rows, self._frames):
            return problem
        try:
            self.read(rows)
        except pydantic.ValidationError as error:
            problems = [f"rows.{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()]
            return f"{'; '.join(problems[:_PROBLEMS_SHOWN])}. Write the rows out so that they fit the schema."
        return None

    def read(self, rows: Rows) -> list[Any]:
        """As JSON, where a strict model too takes a date as text."""
        return self._adapter.validate_json(pydantic_core.to_json(self._records(rows), fallback=str))

    def warn_of_masks(self, rows: Rows) -> None:
        warn_of_masks(self._records(rows), made_by_agent=True)

    def _records(self, rows: Rows) -> Any:
        if rows.rows is not None:
            return scrub_json(rows.rows)
        frame = self._frames[rows.table or ""]
        return with_none_for_missing(frame).to_dict("records")


Result = FrameResult | SchemaResult


def _unknown_table(rows: Rows, frames: "Mapping[str, pd.DataFrame]") -> str | None:
    if rows.rows is None and rows.table not in frames:
        return f"Give rows, or as table one of {list(frames)}."
    return None
