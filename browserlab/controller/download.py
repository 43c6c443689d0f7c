"""A download as users hold it."""

import asyncio
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from browserlab import deadline, display, loop
from browserlab.controller.gate import READ, Call, gate
from browserlab.errors import DeadlineError, NavigationError, StorageError, UnsupportedError
from browserlab.extract.payload import MAX_BYTES, FrameOptions, Response
from browserlab.files import FilePath, load_file
from browserlab.guard.redaction import redact_url
from browserlab.page.downloads import Transfer

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.controller.tab_state import TabState


async def until_ended(transfer: Transfer) -> None:
    """Each sign of progress is a step, so a large file needs no long timeout."""
    size = -1
    while transfer.state == "running":
        if transfer.size > size:
            size = transfer.size
            stalled = DeadlineError(f"{transfer.name} has stalled at {size:,} bytes. Pass a longer timeout=.")
            deadline.current().next_step(stalled)
        await asyncio.sleep(0.01)


@dataclass(frozen=True, repr=False)
class Download:
    """A file that a tab downloads. Asking for its `path` or its contents waits for it.

    >>> tab.click(bl.by(name="Export")).download.to_frame()
    """

    _tab: "TabState" = field(compare=False)
    _transfer: Transfer

    @property
    def name(self) -> str:
        """The name that the site gives it.

        >>> download.name
        """
        return self._transfer.name

    @property
    def url(self) -> str:
        """The address that it comes from.

        >>> download.url
        """
        return self._transfer.url

    @property
    def state(self) -> str:
        """One of "running", "completed" and "failed".

        >>> download.state
        """
        return self._transfer.state

    @property
    def size(self) -> int:
        """Bytes so far.

        >>> download.size
        """
        return self._transfer.size

    @property
    def path(self) -> Path:
        """Where it is, once it is whole.

        >>> download.path.read_text()
        """
        return self.wait()

    @property
    def aio(self) -> "AsyncDownload":
        """Its `wait`, to be awaited.

        >>> await download.aio.wait()
        """
        return AsyncDownload(self._tab, self._transfer)

    def wait(self, *, timeout: float | None = None) -> Path:
        """Wait until it is whole, and return its path. `timeout` is how long it may make no progress.

        >>> download.wait(timeout=60)
        """
        return loop.run(self.aio.wait(timeout=timeout))

    def save(self, path: FilePath) -> Path:
        """Copy it to a file, or into a folder.

        >>> download.save("orders.csv")
        """
        source, target = self.path, Path(path).expanduser()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copyfile(source, target / self.name if target.is_dir() else target))
        except OSError as error:
            raise StorageError(
                f"{target} cannot be written ({error.strerror}). The file is still at {source}."
            ) from None

    def to_frame(self, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
        """A CSV, Excel or JSON file as a DataFrame. It takes the options of `Response.to_frame`.

        >>> download.to_frame(locale="de")
        """
        path, language = self.path, loop.run(self._language())
        frame = Response(path.as_uri(), 200, {}, load_file(path, limit=MAX_BYTES), language).to_frame(**options)
        frame.attrs["url"] = redact_url(self.url)[:2000]
        return frame

    async def _language(self) -> str | None:
        return await asyncio.shield(self._transfer.language) if self._transfer.language else None

    def __repr__(self) -> str:
        return f"Download({self.name!r})"


@dataclass(frozen=True)
class AsyncDownload:
    _tab: "TabState"
    _transfer: Transfer

    @loop.on_core
    async def wait(self, *, timeout: float | None = None) -> Path:
        transfer = self._transfer
        if transfer.state == "running":
            call = Call(
                "download", {"name": transfer.name}, READ, timeout, verb="finish the download", outlives_tab=True
            )
            await gate(self._tab, call, lambda _: until_ended(transfer))
        if transfer.state == "failed":
            raise NavigationError(f"the download of {transfer.name} broke off, or could not be written. Try it again.")
        if transfer.path is None:
            raise UnsupportedError(f"this browser does not say where it put {transfer.name}. Look in its own folder.")
        return transfer.path


class Downloads(list[Download]):
    """A list of downloads that converts to a DataFrame.

    >>> tab.downloads(wait=True)[-1].path
    """

    def to_frame(self) -> "pd.DataFrame":
        """A row for each.

        >>> tab.downloads().to_frame()
        """
        import pandas as pd

        rows = [(each.name, each.state, each.size, each._transfer.path, redact_url(each.url)) for each in self]
        return pd.DataFrame(rows, columns=["name", "state", "size", "path", "url"])

    def _repr_html_(self) -> str:
        return display.text_block("\n".join(f"{each.name}: {each.state}" for each in self) or "No downloads")
