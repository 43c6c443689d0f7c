"""The ways to get a source's DataFrame. Each has the line of Python that does the same."""

import asyncio
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from browserlab.extract.candidates import Reading
from browserlab.interact.targets import By
from browserlab.python_code import call_code, literal

if TYPE_CHECKING:
    import pandas as pd

_FOR_ANY_SOURCE = ("limit", "locale", "raw", "progress")


class Reader(Protocol):
    @property
    def code(self) -> str: ...

    async def read(self, tab: Any, options: dict[str, Any]) -> "pd.DataFrame":
        """`tab` is an AsyncTab, which this package cannot import."""


@dataclass(frozen=True)
class MethodReader:
    reading: Reading

    @property
    def code(self) -> str:
        return call_code(f"tab.{self.reading.method}", self.reading.arguments, self.reading.options)

    async def read(self, tab: Any, options: dict[str, Any]) -> "pd.DataFrame":
        method = getattr(tab, self.reading.method)
        options = self.reading.options | _taken_by(method, options)
        frame: pd.DataFrame = await method(*self.reading.arguments, **options)
        return frame


@dataclass(frozen=True)
class FileReader:
    written: By | str
    """Its address as the code has it, or its link."""
    url: str
    is_link: bool = False
    """The address is not to be written down if it holds a secret, or lasts only as long as the page."""

    @property
    def code(self) -> str:
        url = f"tab.inspect({literal(self.written)}).url" if self.is_link else literal(self.written)
        return f"tab.fetch({url}).to_frame()"

    async def read(self, tab: Any, options: dict[str, Any]) -> "pd.DataFrame":
        own = {name: each for name, each in options.items() if name not in ("limit", "progress", "timeout")}
        response = await tab.fetch(self.url, timeout=options.get("timeout"))
        frame: pd.DataFrame = await asyncio.to_thread(response.to_frame, **own)
        return frame


@dataclass(frozen=True)
class PdfReader:
    position: int

    @property
    def code(self) -> str:
        return f"tab.tables()[{self.position}]"

    async def read(self, tab: Any, options: dict[str, Any]) -> "pd.DataFrame":
        frames: list[pd.DataFrame] = await tab.tables(**_taken_by(tab.tables, options))
        return frames[self.position]


def _taken_by(method: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    """An option that fits any source is left out where it has no meaning, as `raw` has none for a chart."""
    parameters = inspect.signature(method).parameters
    return {name: each for name, each in options.items() if name in parameters or name not in _FOR_ANY_SOURCE}
