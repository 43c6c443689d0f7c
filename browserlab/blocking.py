"""Blocking twins of coroutines."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from browserlab import loop
from browserlab.errors import BrowserlabError, without_frames

P = ParamSpec("P")
T = TypeVar("T")


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """A method that runs the same method of `self.aio` and waits for it, with its signature and docstring."""
    return cast(Callable[Concatenate[Any, P], T], _Twin(method))


class _Twin:
    """It puts the blocking function in its place as the class is made, which is when the class's name is known."""

    def __init__(self, method: Callable[..., Coroutine[Any, Any, Any]]) -> None:
        self._method = method

    def __set_name__(self, owner: type, name: str) -> None:
        method = self._method
        # A TypeError for wrong arguments shows this name.
        method.__qualname__ = inspect.unwrap(method).__qualname__ = f"{owner.__name__}.{name}"

        @functools.wraps(method)
        def twin(self: Any, /, *args: Any, **kwargs: Any) -> Any:
            try:
                return loop.run(method(self.aio, *args, **kwargs))
            except BrowserlabError as error:
                raise without_frames(error) from error.__cause__

        setattr(owner, name, twin)
