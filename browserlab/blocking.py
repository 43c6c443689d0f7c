"""Blocking twins of the controller's coroutines."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar

from browserlab import loop
from browserlab.errors import BrowserlabError

P = ParamSpec("P")
T = TypeVar("T")


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    """A method that runs the same method of `self.aio` and waits for it, with its signature and docstring."""

    @functools.wraps(method)
    def twin(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return loop.run(method(self.aio, *args, **kwargs))
        except BrowserlabError as error:
            # The message says it all. Twenty frames of the core would push it off the screen.
            raise error.with_traceback(None) from error.__cause__

    return twin
