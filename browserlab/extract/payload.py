"""A response or a file as a value: its bytes, its text, its JSON and its DataFrame."""

import contextlib
import email.message
import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack
from urllib.parse import urlsplit

from browserlab import display
from browserlab.errors import BrowserlabError, InvalidArgumentError, NavigationError, TooLargeError, without_frames
from browserlab.extract.article import Article
from browserlab.extract.batches import Batch, CollectedRows, check_count
from browserlab.extract.pdf.files import chosen_table, is_pdf
from browserlab.extract.records import json_rows, parse_json
from browserlab.extract.sheets import Lines, arrange_sheet, csv_rows
from browserlab.extract.workbooks import excel_rows
from browserlab.files import FilePath, load_file, save_file
from browserlab.guard.secret_text import redact_url
from browserlab.loop import warn

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.extract.pdf.document import PdfDocument

MAX_BYTES = 256 << 20

_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "it is an old or encrypted Excel file. Save it as .xlsx, or use pd.read_excel.",
    b"%PDF-": "it is a PDF. Use .table() or .text.",
    b"\x1f\x8b": "it is compressed. Use .save(path), and unpack it.",
}
_PDF_OPTIONS = ("table", "footer", "pages", "password")


class FrameOptions(TypedDict, total=False):
    locale: str | None
    raw: bool
    header: int | None
    delimiter: str | None
    encoding: str | None
    sheet: str | int | None
    key: str | None
    table: int | None
    footer: bool
    pages: Iterable[int] | None
    password: str | None


@dataclass(frozen=True, repr=False)
class Response:
    """What a server answered.

    >>> tab.fetch("/orders.csv").to_frame()
    """

    url: str
    status: int
    headers: dict[str, str]
    """By lower-case name, with secret values masked."""
    data: bytes
    _language: str | None = field(default=None, compare=False)

    @property
    def ok(self) -> bool:
        """Whether the status is below 400.

        >>> assert tab.fetch("/api/stock").ok
        """
        return self.status < 400

    @property
    def text(self) -> str:
        """The body, in the encoding that it states, or else in UTF-8. Of a PDF, the text of its pages.

        >>> tab.fetch("/robots.txt").text
        """
        if not self._is_pdf:
            return self._decoded(None)
        with self._attempting("read the text of"):
            return self._pdf(None, None).text

    def json(self) -> Any:
        """The body as JSON values.

        >>> tab.fetch("/api/stock").json()["left"]
        """
        self._refuse_page()
        return parse_json(self._decoded(None))

    def save(self, path: FilePath) -> Path:
        """Write the body to a file.

        Args:
            path: The file to write.

        Raises:
            NavigationError: The server answered with an error status.
            StorageError: The file cannot be written.

        >>> tab.fetch("/invoice.pdf").save("invoice.pdf")
        """
        self._refuse_failure()
        return save_file(path, self.data)

    def to_frame(self, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
        """CSV, Excel, JSON or the main table of a PDF as a DataFrame, typed as `tab.table` types it.

        Args:
            locale: How numbers and dates are written, such as "de" or "en_GB".
            raw: Keep every cell as text.
            header: How many rows are the header; 0 for none.
            delimiter: The separator of a CSV file.
            encoding: The encoding of a CSV file.
            sheet: The sheet of a workbook, by name or position.
            key: The path to the rows in JSON, such as "data.items".
            table: Another of a PDF's tables, by its position from 0.
            footer: Keep the totals under a PDF's table. Otherwise they are in `.attrs["footer"]`.
            pages: The pages of a PDF to read, counted from 1.
            password: The password of an encrypted PDF.

        Raises:
            NavigationError: The server answered with an error status.

        >>> tab.fetch("/api/orders").to_frame(key="data.items")
        """
        with self._attempting("make a DataFrame of"):
            self._check(options)
            return self._frame(options)

    def table(self, position: int | None = None, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
        """A PDF's main table, or another of its tables. Of any other file, the same as `to_frame`.

        Args:
            position: Which table, counted from 0; by default the one with the most cells.
            **options: Those of `to_frame`.

        Raises:
            NoRowsError: The PDF has no such table.
            InvalidArgumentError: The PDF is a scan, encrypted or broken.

        >>> tab.fetch("/statement.pdf").table()
        """
        return self.to_frame(**options if position is None else options | {"table": position})

    def tables(self, **options: Unpack[FrameOptions]) -> "list[pd.DataFrame]":
        """Every table of a PDF. One that runs over pages is one table.

        Args:
            **options: Those of `to_frame`.

        Raises:
            InvalidArgumentError: It is no PDF, or is a scan, encrypted or broken.

        >>> [frame.attrs.get("title") for frame in tab.fetch("/report.pdf").tables()]
        """
        with self._attempting("read the tables of"):
            self._check(options)
            return [self._frame(options, each) for each in self._pdf_tables(options)]

    def read(self, *, pages: Iterable[int] | None = None, password: str | None = None) -> Article:
        """A PDF's headings, paragraphs and tables, as Markdown and as text.

        Args:
            pages: The pages to read, counted from 1.
            password: The password of an encrypted PDF.

        Raises:
            InvalidArgumentError: It is no PDF, or is a scan, encrypted or broken.

        >>> tab.fetch("/report.pdf").read().markdown
        """
        with self._attempting("read"):
            self._refuse_failure()
            return self._pdf(pages, password).article(self.url)

    @contextlib.contextmanager
    def _attempting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except BrowserlabError as error:
            error.attempt = f"{verb} {self._name}"
            raise without_frames(error) from None

    def _check(self, options: FrameOptions) -> None:
        if unknown := options.keys() - FrameOptions.__annotations__.keys():
            known = ", ".join(FrameOptions.__annotations__)
            raise InvalidArgumentError(f"{min(unknown)}= is not an option. The options are {known}.")
        self._refuse_failure()
        check_count("header", options.get("header"))
        if not self._is_pdf and (given := [name for name in _PDF_OPTIONS if options.get(name)]):
            self._refuse_page()
            raise InvalidArgumentError(f"it is not a PDF, so {given[0]}= does not apply. Leave it out.")

    def _frame(self, options: FrameOptions, rows: Batch | None = None) -> "pd.DataFrame":
        frame, warnings = self._typed_rows(options, rows)
        for warning in warnings:
            warn(warning)
        return frame

    def _typed_rows(self, options: FrameOptions, rows: Batch | None) -> "tuple[pd.DataFrame, list[str]]":
        locale, raw = options.get("locale"), options.get("raw", False)
        # The error is raised outside, since a traceback would hold on to the rows.
        with contextlib.suppress(MemoryError):
            batches = [rows or self._rows(options)]
            return CollectedRows(self.url, locale, raw, batches=batches, keep_line_breaks=True).to_frame(
                release_rows=True
            )
        raise TooLargeError("it needs more memory than this process may have. Split the file, or read it with pandas.")

    @property
    def _is_pdf(self) -> bool:
        return self.ok and is_pdf(self.data, self.headers.get("content-type", ""), self._name)

    def _pdf(self, pages: Iterable[int] | None, password: str | None) -> "PdfDocument":
        if not self._is_pdf:
            self._refuse_page()
            raise InvalidArgumentError("it is not a PDF. Use .to_frame() or .text.")
        return self._whole_pdf if pages is None and password is None else _parse_pdf(self.data, password, pages)

    @functools.cached_property
    def _whole_pdf(self) -> "PdfDocument":
        return _parse_pdf(self.data, None, None)

    def _pdf_tables(self, options: FrameOptions) -> list[Batch]:
        document = self._pdf(options.get("pages"), options.get("password"))
        return document.tables(header=options.get("header"), footer=options.get("footer", False))

    def _rows(self, options: FrameOptions) -> Batch:
        if self._is_pdf:
            return chosen_table(self._pdf_tables(options), options.get("table"))
        if self._is_workbook():
            lines = excel_rows(self.data, options.get("sheet"))
            batch = arrange_sheet(lines, options.get("header"))
            if lines.unsaved_formulas:
                batch.warnings.append(
                    f"Formulas such as {min(lines.unsaved_formulas)[:60]!r} have no saved value, so their cells hold "
                    "their text. Open the workbook in Excel or LibreOffice, and save it."
                )
            return batch
        text = self._sheet_text(options.get("encoding"))
        type_and_name = f"{self.headers.get('content-type', '')} {self._name}".lower()
        looks_like_json = re.match(r'\s*(\{|\[\s*[][{"\d])', text)
        if "json" in type_and_name or (looks_like_json and not re.search(r"[ct]sv", type_and_name)):
            return json_rows(parse_json(text), options.get("key"))
        lines, delimiter = csv_rows(text, options.get("delimiter"))
        del text  # It may take as much memory as the rows.
        batch = arrange_sheet(lines, options.get("header"))
        batch.language = _language_of_file(self._language, delimiter)
        return batch

    def _is_workbook(self) -> bool:
        for start, words in _OTHER_FILES.items():
            if self.data.startswith(start):
                raise InvalidArgumentError(words)
        return self.data.startswith(b"PK\x03\x04")

    def _sheet_text(self, encoding: str | None) -> str:
        self._refuse_page()
        text = self._decoded(encoding)
        if not text.strip():
            raise InvalidArgumentError("it is empty. Check the address, and that the tab is logged in.")
        if "\0" in text:
            raise InvalidArgumentError('it is not text. If it is UTF-16, pass encoding="utf-16-le".')
        return text

    def _decoded(self, encoding: str | None) -> str:
        import webencodings

        declared = email.message.Message()
        declared["content-type"] = self.headers.get("content-type", "text/plain")
        name = encoding or declared.get_content_charset("utf-8")
        try:
            return self.data.decode(name) if encoding else webencodings.decode(self.data, name, errors="strict")[0]
        except (UnicodeError, LookupError):
            raise InvalidArgumentError(
                f'it is not {name} text. Pass its encoding to to_frame, such as encoding="cp1252", or use .data.'
            ) from None

    def _refuse_failure(self) -> None:
        if not self.ok:
            raise NavigationError(f"the server answered {self.status}. Its .text may say why.", self.status)

    def _refuse_page(self) -> None:
        if re.match(rb"(\xef\xbb\xbf)?\s*<[!?a-z]", self.data[:500], re.I):
            raise InvalidArgumentError(
                "it is a web page or XML. If it is a login form, log in first; for a page's table use tab.table()."
            )

    @property
    def _name(self) -> str:
        return urlsplit(redact_url(self.url)).path[-80:]

    def _facts(self) -> dict[str, object]:
        return {"status": self.status, "type": self.headers.get("content-type", "").partition(";")[0]}

    def __repr__(self) -> str:
        return f"<Response {self.status} {self._name}>"

    def _repr_html_(self) -> str:
        return display.fact_line(f"Response from {self._name}", self._facts())


def _parse_pdf(data: bytes, password: str | None, pages: Iterable[int] | None) -> "PdfDocument":
    from browserlab.extract.pdf.document import parse  # Its libraries are slow to load.

    return parse(data, password, pages)


def _language_of_file(language: str | None, delimiter: str) -> str | None:
    """A German page may well offer a file written for programs. Its delimiter shows whether it follows the page."""
    from browserlab.extract.locales import conventions_of

    return language if delimiter == {",": ";", ".": ","}.get(conventions_of(language).decimal or "") else None


def read_lines(path: FilePath, max_rows: int) -> Lines:
    """A CSV or Excel file's lines as they stand. Reading stops soon after `max_rows`, with TooLargeError."""
    file = Response("", 200, {}, load_file(path, limit=MAX_BYTES))
    try:
        if file._is_workbook():
            lines = excel_rows(file.data, None, max_rows)
            for each in lines.warnings:
                warn(each.replace("Pass sheet=", "Pass bl.read_file(path, sheet=...)"))
            return lines
        return csv_rows(file._sheet_text(None), None, max_rows)[0] if file.data.strip() else Lines()
    except InvalidArgumentError as error:
        remedy = "Save it as CSV in UTF-8, or pass bl.read_file(path, raw=True, encoding=...)."
        raise InvalidArgumentError(f"{path} cannot be read: {error.args[0].partition('. ')[0]}. {remedy}") from None


def read_file(path: FilePath, **options: Unpack[FrameOptions]) -> "pd.DataFrame":
    """A CSV, Excel or JSON file, or the main table of a PDF, as a DataFrame, typed as `tab.table` types it.

    Args:
        path: The file to read.
        **options: Those of `Response.to_frame`.

    Raises:
        StorageError: The file cannot be read.

    >>> bl.read_file("orders.csv", locale="de")
    >>> bl.read_file("report.pdf", table=1)
    """
    return Response(Path(path).resolve().as_uri(), 200, {}, load_file(path, limit=MAX_BYTES)).to_frame(**options)
