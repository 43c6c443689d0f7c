"""A row's outputs as a run's file has them."""

import io
import json
from typing import Any

from browserlab.known_secrets import scrub, scrub_json

_TABLE = "$table"
"""The key under which a run's file has a DataFrame."""


def stored(value: Any) -> Any:
    return (
        {_TABLE: value.rename(columns=str).to_json(orient="table", index=False, double_precision=15)}
        if hasattr(value, "columns")
        else value
    )


def restored(value: Any) -> Any:
    import pandas as pd

    return pd.read_json(io.StringIO(value[_TABLE]), orient="table") if is_table(value) else value


def is_table(value: Any) -> bool:
    return isinstance(value, dict) and _TABLE in value


def without_secrets(value: Any) -> Any:
    """A table's column becomes text if a cell equals a secret, since a mask is no number or date."""
    if not is_table(value) or scrub(value[_TABLE]) == value[_TABLE]:
        return scrub_json(value)
    table = json.loads(value[_TABLE])
    fields = table["schema"]["fields"]
    for at, field in enumerate(fields):
        name = field["name"]
        rows = [row for row in table["data"] if row[name] is not None]
        if any(scrub(str(row[name])) != str(row[name]) for row in rows):
            fields[at] = {"name": name, "type": "string"}
            for row in rows:
                row[name] = str(row[name])
    return {_TABLE: json.dumps(scrub_json(table))}
