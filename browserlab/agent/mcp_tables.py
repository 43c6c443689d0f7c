"""The tables that tools have read, as files for the person and as resources for an MCP client."""

import asyncio
import datetime as dt
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from mcp import MCPError, types

from browserlab.agent.masking import with_masked_addresses
from browserlab.errors import StorageError
from browserlab.files import save_file
from browserlab.known_secrets import scrub

if TYPE_CHECKING:
    import pandas as pd

CsvWriter = Callable[["pd.DataFrame"], str]


class Tables:
    def __init__(self, frames: "Mapping[str, pd.DataFrame]", home: Path, as_csv: CsvWriter) -> None:
        self._frames, self._folder, self._as_csv = frames, home / "downloads", as_csv
        self._names: list[str] = []

    def take_new(self) -> list[str]:
        """The names of the tables that were read since the last time."""
        new = [name for name in list(self._frames) if name not in self._names]
        self._names += new
        return new

    async def save(self, name: str) -> str:
        """Write the table to a file, and return a sentence that says where."""
        path = self._folder / f"{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}-{name}.csv"

        def write() -> None:
            save_file(path, scrub(self._as_csv(self._frames[name])).encode(errors="replace"), private=True)

        try:
            await asyncio.to_thread(write)
        except StorageError as error:
            return f"{name} could not be saved for the person: {error}"
        return f"Tell the person that {name} is saved whole at {path}"

    def link(self, name: str) -> types.ResourceLink:
        return types.ResourceLink(name=f"{name}.csv", uri=_uri(name), mime_type="text/csv")

    def resources(self) -> list[types.Resource]:
        return [
            types.Resource(
                name=f"{name}.csv",
                uri=_uri(name),
                mime_type="text/csv",
                description=f"{len(self._frames[name]):,} rows",
            )
            for name in self._names
        ]

    async def read(self, uri: str) -> types.TextResourceContents:
        """A model may get it, so the tokens in its addresses are masked."""
        for name in self._names:
            if _uri(name) == uri:
                text = await asyncio.to_thread(self._masked_csv, name)
                return types.TextResourceContents(uri=uri, mime_type="text/csv", text=text)
        raise MCPError(types.INVALID_PARAMS, f"There is no resource {uri!r:.200}. resources/list has the tables.")

    def _masked_csv(self, name: str) -> str:
        text = self._as_csv(with_masked_addresses(self._frames[name]))
        return scrub(text).encode(errors="replace").decode()


def _uri(name: str) -> str:
    return f"browserlab://tables/{name}.csv"
