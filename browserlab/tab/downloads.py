"""Files and data that come through the tab: downloads and `fetch`."""

import asyncio
import json as json_module
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack
from urllib.parse import urlencode, urljoin

from browserlab import deadline, display, loop, urls
from browserlab.controller.actions import READ, WRITE
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.permission import check_access, permit
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import DeadlineError, InvalidArgumentError, NavigationError, StorageError, UnsupportedError
from browserlab.extract.article import Article
from browserlab.extract.fetching import fetch
from browserlab.extract.payload import MAX_BYTES, FrameOptions, Response
from browserlab.files import FilePath, load_file
from browserlab.guard.policy import serves_agent
from browserlab.guard.secret_text import redact_url
from browserlab.loop import on_core
from browserlab.page.downloads import Transfer
from browserlab.tab.methods import TabMethods

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Download:
    """A file that a tab downloads. Asking for its `path` or its contents waits for it.

    >>> tab.click(bl.by(name="Export")).download.to_frame()
    """

    _tab: TabState = field(compare=False)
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
        """Wait until it is whole, and return its path.

        Args:
            timeout: The seconds for which it may make no progress.

        Raises:
            DeadlineError: It has stalled.
            NavigationError: It broke off.

        >>> download.wait(timeout=60)
        """
        return loop.run(self.aio.wait(timeout=timeout))

    def save(self, path: FilePath) -> Path:
        """Copy it to a file, or into a folder.

        Args:
            path: The file or the folder.

        Raises:
            StorageError: The copy cannot be written.

        >>> download.save("orders.csv")
        """
        check_access(self._tab.lab, Call("save_download"))
        source, target = self.path, Path(path).expanduser()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copyfile(source, target / self.name if target.is_dir() else target))
        except OSError as error:
            raise StorageError(
                f"{target} cannot be written ({error.strerror}). The file is still at {source}."
            ) from None

    def to_frame(self, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
        """A CSV, Excel or JSON file, or the main table of a PDF, as a DataFrame.

        Args:
            **options: Those of `Response.to_frame`.

        >>> download.to_frame(locale="de")
        """
        return self._with_url(self._file().to_frame(**options))

    @property
    def text(self) -> str:
        """The text of a PDF's pages, or of a text file.

        >>> download.text
        """
        return self._file().text

    def table(self, position: int | None = None, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
        """A PDF's main table, or another of its tables.

        Args:
            position: Which table, counted from 0; by default the one with the most cells.
            **options: Those of `Response.to_frame`.

        >>> download.table()
        """
        return self._with_url(self._file().table(position, **options))

    def tables(self, **options: Unpack[FrameOptions]) -> "list[pd.DataFrame]":
        """Every table of a PDF.

        Args:
            **options: Those of `Response.to_frame`.

        >>> download.tables()[1]
        """
        return [self._with_url(frame) for frame in self._file().tables(**options)]

    def read(self, *, pages: Iterable[int] | None = None, password: str | None = None) -> Article:
        """A PDF's headings, paragraphs and tables, as Markdown and as text.

        Args:
            pages: The pages to read, counted from 1.
            password: The password of an encrypted PDF.

        >>> download.read().markdown
        """
        return replace(self._file().read(pages=pages, password=password), url=self.url)

    def _file(self) -> Response:
        path, language = self.path, loop.run(self._language())
        return Response(path.as_uri(), 200, {}, load_file(path, limit=MAX_BYTES), language)

    def _with_url(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs["url"] = redact_url(self.url)[:2000]
        return frame

    async def _language(self) -> str | None:
        return await asyncio.shield(self._transfer.language) if self._transfer.language else None

    def __repr__(self) -> str:
        return f"Download({self.name!r})"


@dataclass(frozen=True)
class AsyncDownload:
    _tab: TabState
    _transfer: Transfer

    @loop.on_core
    async def wait(self, *, timeout: float | None = None) -> Path:
        transfer = self._transfer
        if transfer.state == "running":
            call = Call("download", {"name": transfer.name}, timeout)
            await on_tab(self._tab, call, lambda _: _until_ended(transfer))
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


class DownloadMethods(TabMethods):
    @on_core
    async def downloads(self, *, wait: bool = False, timeout: float | None = None) -> Downloads:
        """The tab's downloads, oldest first.

        Args:
            wait: Wait until there is one and all have ended.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            DeadlineError: With `wait`, none began or one has stalled.

        >>> tab.downloads(wait=True)[-1].path
        """
        page = self._tab.page

        async def act(_: Call) -> Downloads:
            if wait and not page.downloads.all:
                raise NotYet(DeadlineError("no download has begun. Check what should start it, or wait longer."))
            if wait:
                for transfer in page.downloads.all:
                    await _until_ended(transfer)
            return Downloads(Download(self._tab, transfer) for transfer in page.downloads.all)

        return await on_tab(self._tab, Call("downloads", {"wait": wait}, timeout), act)

    @on_core
    async def fetch(
        self,
        url: str,
        *,
        method: str | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        data: str | bytes | Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Response:
        """Request an address with the page's login, without leaving the page.

        Args:
            url: The address, which may be relative to the page.
            method: By default GET or, with `json` or `data`, POST.
            headers: Headers to add.
            json: A value to send as JSON.
            data: A form's fields, or a body.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NavigationError: No answer came. An error status is not raised here: see the response's `status`.

        >>> tab.fetch("/api/orders").to_frame()
        >>> tab.fetch("/export.xlsx").save("orders.xlsx")
        """
        tab = self._tab
        body, type_header = _body(json, data)
        verb = str(method or ("GET" if body is None else "POST")).upper()
        effect = READ if verb in ("GET", "HEAD") else WRITE
        call = Call("fetch", {"url": url, "method": verb}, timeout).but(effect=effect)
        with checking(tab, call):
            address = urljoin(tab.page.url, url.strip()) if isinstance(url, str) else ""
            if urls.origin(address) == "null":
                raise InvalidArgumentError("that is not a web address. Pass a whole one, or go to its site first.")
        call.intent.destination = address
        call.intent.named_url = url.strip()  # A relative one has no origin.
        sent = type_header | {name.lower(): value for name, value in (headers or {}).items()}

        async def act(_: Call) -> Response:
            async with tab.page.interception.confining(sent, address):
                response = await fetch(tab.page, address, verb, sent, body)
            if serves_agent():
                tab.lab.private_origins.note_read(address)
            await permit(tab.lab, call, response.url)  # It may have been redirected.
            return response

        return await on_tab(tab, call, act)


async def _until_ended(transfer: Transfer) -> None:
    """Each sign of progress is a step, so a large file needs no long timeout."""
    size = -1
    while transfer.state == "running":
        if transfer.size > size:
            size = transfer.size
            stalled = DeadlineError(f"{transfer.name} has stalled at {size:,} bytes. Pass a longer timeout=.")
            deadline.current().next_step(stalled)
        await asyncio.sleep(0.01)


def _body(json: Any, data: str | bytes | Mapping[str, str] | None) -> tuple[bytes | None, dict[str, str]]:
    """A request's body, and the header that gives its type."""
    if json is not None:
        return json_module.dumps(json, default=str).encode(), {"content-type": "application/json"}
    if isinstance(data, Mapping):
        return urlencode(data, doseq=True).encode(), {"content-type": "application/x-www-form-urlencoded"}
    return (data.encode() if isinstance(data, str) else data), {}
