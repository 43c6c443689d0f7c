"""One of the workload's places for a tab, and what that tab should be showing."""

import contextlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import browserlab as bl


class Blocking:
    """An object's blocking methods in the shape of its `aio`, so that a step is written once for both."""

    def __init__(self, subject: object) -> None:
        self._subject = subject

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        async def call(*args: Any, **options: Any) -> Any:
            return getattr(self._subject, name)(*args, **options)

        return call


@dataclass(eq=False)
class Seat:
    name: str
    lab: bl.Lab
    sites: list[str]
    chance: random.Random
    tab: bl.Tab | None = None
    number: int | None = None
    """Of the page. None while that is in doubt: during a navigation, and after a failure."""
    earlier: list[int] = field(default_factory=list)
    """The pages that `back` leads to."""
    loaded_at: float = 0
    """When the tab began to load its page. Only a kill since then excuses a failure."""
    awaits: bool = False

    def use(self, subject: Any) -> Any:
        return subject.aio if self.awaits else Blocking(subject)

    @property
    def do(self) -> Any:
        return self.use(self.tab)

    @contextlib.asynccontextmanager
    async def inside(self, block: Any) -> AsyncIterator[Any]:
        """`async with` or `with`, to suit the API in use."""
        async with contextlib.AsyncExitStack() as stack:
            yield await stack.enter_async_context(block) if self.awaits else stack.enter_context(block)

    def pick_page(self, path: str = "/form") -> tuple[int, str]:
        number = self.chance.randrange(10**9)
        return number, f"{self.chance.choice(self.sites)}{path}?{number}"


def same(found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"found {found!r}, wanted {wanted!r}")
