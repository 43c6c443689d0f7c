"""Values as Python source, for the code that users are given to keep. A page's text stays a string in it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any


def literal(value: object) -> str:
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False) if value.isprintable() and '"' not in value else repr(value)
        case dict():
            return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
        case list():
            return f"[{', '.join(map(literal, value))}]"
    return repr(value)


def call_code(function: str, arguments: Sequence[object], options: Mapping[str, Any]) -> str:
    written = [*map(literal, arguments), *(f"{name}={literal(value)}" for name, value in options.items())]
    return f"{function}({', '.join(written)})"
