"""The values in a script's text, which may be an assignment, or JSON that a framework has encoded once more."""

import re
from typing import Any

from browserlab.errors import TooLargeError
from browserlab.extract.records import MAX_JSON_DEPTH, parse_json

_ASSIGNMENT = re.compile(r"""(?:(?:var|let|const)\s+)?[\w$.\[\]"']+\s*=\s*(?=[\[{])""")
_OPENING_MARK = re.compile(r"<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?")
_CLOSING_MARK = re.compile(r"(?:-->|(?://|/\*)?\s*\]\]>(?:\s*\*/)?)$")
_MOST_VALUES = 500_000


def values_in(script: str) -> Any:
    text = script.strip()
    if opening := _OPENING_MARK.match(text):
        text = (text[opening.end() : -20] + _CLOSING_MARK.sub("", text[opening.end() :][-20:])).strip()
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :]
    document = parse_json(text.removesuffix(";"), is_strict=False)
    # A response that a server has saved for the page has its body as a string.
    inner = document.get("body") if isinstance(document, dict) and "status" in document else document
    if isinstance(inner, str) and inner.startswith(("{", "[")):
        return parse_json(inner)
    return _Devalued(document).value_at(0, ()) if _is_devalued(document) else document


def _is_devalued(document: Any) -> bool:
    """Whether it is in the format of devalue, which Nuxt uses: a flat list of values that hold each other's indexes."""
    if not (isinstance(document, list) and len(document) > 2 and document[0]):
        return False
    objects = [each for each in document if isinstance(each, dict)]
    has_plain_value = any(not isinstance(each, dict | list) for each in document)
    indexes = [index for each in objects for index in each.values()]
    return has_plain_value and bool(indexes) and all(type(each) is int and each < len(document) for each in indexes)


class _Devalued:
    def __init__(self, values: list[Any]) -> None:
        self._values = values
        self._count = 0

    def value_at(self, index: Any, around: tuple[int, ...]) -> Any:
        """A negative index stands for undefined or NaN. A value that holds itself is cut there."""
        self._count += 1
        if len(around) > MAX_JSON_DEPTH or self._count > _MOST_VALUES:
            raise TooLargeError(
                f"its JSON unfolds to more than {MAX_JSON_DEPTH} levels or {_MOST_VALUES:,} values. Read it as text."
            )
        if type(index) is not int or not 0 <= index < len(self._values) or index in around:
            return None
        value, around = self._values[index], (*around, index)
        if isinstance(value, dict):
            return {name: self.value_at(each, around) for name, each in value.items()}
        if not isinstance(value, list):
            return value
        if not (value and isinstance(value[0], str)):
            return [self.value_at(each, around) for each in value]
        kind, *members = value
        inner = [each if isinstance(each, str) else self.value_at(each, around) for each in members]
        if kind in ("Map", "null"):
            return dict(zip(map(str, inner[::2]), inner[1::2], strict=False))
        return inner if kind == "Set" else next(iter(inner), None)
