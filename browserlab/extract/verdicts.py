"""The result of reading a column as numbers or as dates."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Typed:
    values: Collection[Any]
    """One for each text that was given."""
    kind: str
    """"integer", "float", "date" or "boolean"."""
    unit: str | None = None
    proven_decimal: str | None = None
    """The decimal mark, if the values themselves show which it is."""
    assumed_decimal: str | None = None
    """The decimal mark, if only the page's language says."""
    proven_order: str | None = None
    assumed_order: str | None = None


@dataclass(frozen=True)
class Doubt:
    """The column looks typed, but reading it could give wrong values. `words` follow "it stays text: "."""

    words: str
