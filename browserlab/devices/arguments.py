"""What people pass to devices."""

import inspect
import numbers
from typing import Any

from browserlab.errors import InvalidArgumentError


def plain(number: Any) -> Any:
    """An id that is taken from a DataFrame is NumPy's integer, which is no int."""
    return int(number) if type(number) is not int and isinstance(number, numbers.Integral) else number


def check_function(function: object, taker: str) -> None:
    if inspect.iscoroutinefunction(function):
        raise InvalidArgumentError(f"pass {taker} a plain function, not {function!r:.60}. Leave out async.")
    if not callable(function):
        raise InvalidArgumentError(f"{function!r:.60} is not a function. Pass {taker} one.")
