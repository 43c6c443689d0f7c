"""A table's columns as a query sees them: by name, by kind, and without secrets."""

import re
from collections.abc import Hashable
from typing import Any, Literal, TypeAlias

import pandas as pd

from browserlab.agent.masking import mask_addresses
from browserlab.errors import InvalidArgumentError
from browserlab.extract.columns import typed_frame
from browserlab.interact.words import without_accents
from browserlab.known_secrets import any_known, scrub_json
from browserlab.loop import warn

Column: TypeAlias = "pd.Series[Any]"
Kind = Literal["number", "date", "boolean", "text"]

_NAMES_SHOWN = 60
_VALUES_SHOWN = 8


def kind_of(column: Column) -> Kind:
    if pd.api.types.is_bool_dtype(column):
        return "boolean"
    if pd.api.types.is_numeric_dtype(column):
        return "number"
    return "date" if pd.api.types.is_datetime64_any_dtype(column) else "text"


def as_text(column: Column) -> Column:
    return column.astype(object).map(str, na_action="ignore").astype("string")


def folded_text(column: Column) -> Column:
    text = as_text(column)
    return text.map({each: without_accents(each) for each in text.dropna().unique()}).astype("string")


def masked(frame: pd.DataFrame) -> pd.DataFrame:
    """A column with a secret in it becomes text, so that no condition or sum can tell what the secret is."""
    if not any_known():
        return frame
    frame = frame.copy()
    for name in frame.columns:
        text = as_text(frame[name])
        values = text.dropna().unique().tolist()
        if (scrubbed := scrub_json(values)) != values:
            frame[name] = text.map(dict(zip(values, scrubbed, strict=True))).astype("string")
            warn(f"{name!r} has [redacted] where a cell equals a secret, so it is not the true data.")
    return frame.set_axis([scrub_json(name) if isinstance(name, str) else name for name in frame.columns], axis=1)


def flat_name(name: Hashable) -> str:
    """A column under several rows of headings has all of them."""
    parts = name if isinstance(name, tuple) else (name,)
    return " / ".join(dict.fromkeys(str(each) for each in parts if each != ""))


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With a name of its own for each column, and with whatever is no number, date or boolean as text."""
    columns = {}
    for name, given in frame.reset_index(drop=True).items():
        column = given.infer_objects()
        unique = flat_name(name)
        while unique in columns:
            unique += "'"
        columns[unique] = as_text(column).replace("", pd.NA) if kind_of(column) == "text" else column
    return pd.DataFrame(columns)


def names_matching(frame: pd.DataFrame, wanted: str) -> list[str]:
    if wanted in frame.columns:
        return [wanted]
    return [name for name in frame.columns if without_accents(name) == without_accents(wanted)]


def column_named(frame: pd.DataFrame, wanted: str) -> Column:
    found = names_matching(frame, wanted)
    if len(found) != 1:
        listed = ", ".join(f"{name!r:.80} ({kind_of(frame[name])})" for name in frame.columns[:_NAMES_SHOWN])
        raise InvalidArgumentError(f"no column is named {wanted!r:.80}. There are {listed}.")
    return frame[found[0]]


def retyped(column: Column, locale: str | None) -> Column:
    """A column of text may be one of numbers or dates in the rows that are left, or in a locale."""
    if kind_of(column) != "text":
        return column
    if column.isna().all():
        return pd.Series(float("nan"), index=column.index, name=column.name)
    frame, _ = typed_frame({column.name: column.fillna("").tolist()}, locale=locale)
    typed = frame[column.name].set_axis(column.index)
    if kind_of(typed) not in ("number", "date"):
        return column
    at = typed.first_valid_index()
    warn(f"{column.name!r} is text, which was read as {kind_of(typed)}s: {column[at]!r:.40} as {typed[at]}.")
    return typed


def refusal_of_text(column: Column, attempt: str, locale: str | None) -> InvalidArgumentError:
    values = column.dropna().unique().tolist()
    _, doubts = typed_frame({column.name: column.fillna("").tolist()}, locale=locale)
    cause = doubts[0] if doubts else f"Column {column.name!r} is text."
    without_digits = [each for each in values if not re.search(r"\d", each)]
    return InvalidArgumentError(
        f"{attempt} needs numbers or dates. {cause} It has {listed_values(without_digits or values)}. "
        "If only some rows are in the way, leave them out with a condition in where."
    )


def listed_values(values: list[Any]) -> str:
    shown = [mask_addresses(each) if isinstance(each, str) else each for each in values[:_VALUES_SHOWN]]
    listed = ", ".join(f"{each!r:.40}" for each in shown)
    return listed if len(values) <= _VALUES_SHOWN else f"{listed} and {len(values) - _VALUES_SHOWN:,} more"
