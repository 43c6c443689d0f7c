"""Opens a PDF with pdfplumber, and says why if it cannot be read."""

import contextlib
import io
import logging
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import pdfplumber
from pdfminer.ascii85 import ascii85decode
from pdfminer.pdfdocument import PDFEncryptionError, PDFPasswordIncorrect
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, LITERALS_FLATE_DECODE, PDFStream, resolve1
from pdfminer.utils import decode_text

from browserlab.errors import BrowserlabError, InvalidArgumentError, TooLargeError
from browserlab.extract.pdf.drawing import Drawing, drawing_of

MAX_PAGES = 1000
MAX_PAGE_BYTES = 32 << 20

_HOW_TO_PASS = "to bl.read_file, or to a response's or download's table(), tables() or read()"
# pdfminer logs every oddity of a font or a colour, which Python would otherwise print.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


class Reader:
    """`numbers` are the pages to read, counted from 1."""

    def __init__(self, data: bytes, password: str | None = None, pages: Iterable[int] | None = None) -> None:
        _check_end(data)
        with _explaining(has_password=bool(password)):
            self._pdf = pdfplumber.open(io.BytesIO(data), password=str(password or ""))
            catalog = self._pdf.doc.catalog
            count = int(resolve1(resolve1(catalog["Pages"])["Count"]))
            self.numbers = _chosen(pages, count)
            if len(self._pdf.pages) < count:
                raise _broken(f"{count - len(self._pdf.pages):,} of its {count:,} pages are missing")
            self.info = {name: value for name, value in self._pdf.metadata.items() if isinstance(value, str)}
            language = resolve1(catalog.get("Lang"))
            self.language = decode_text(language) if isinstance(language, bytes) else None

    def drawing(self, number: int) -> Drawing:
        page = self._pdf.pages[number - 1]
        with _explaining(has_password=False):
            for stream in map(resolve1, page.page_obj.contents):
                _check_stream(stream, number)
            drawing = drawing_of(page.layout, number)
        page.close()
        return drawing


def check_text(drawings: list[Drawing]) -> None:
    """Refuse pages whose content is there for a person, and not as text."""
    has_text = any(each.words for each in drawings)
    scanned = [each.number for each in drawings if each.is_scan or (each.picture_share and not has_text)]
    remedy = "Run it through an OCR program, such as OCRmyPDF"
    if scanned and len(scanned) == len(drawings):
        raise InvalidArgumentError(f"the PDF is a scan: its pages are pictures, with no text. {remedy}.")
    if scanned:
        raise InvalidArgumentError(
            f"the PDF is partly a scan: there is a picture and no text on {_listed(scanned)}. {remedy}, "
            f"or pass the other pages as pages= {_HOW_TO_PASS}."
        )
    if garbled := [each.number for each in drawings if each.is_garbled]:
        raise InvalidArgumentError(
            f"the PDF's fonts do not say which letters they draw on {_listed(garbled)}. {remedy}."
        )
    if not has_text:
        raise InvalidArgumentError(f"the PDF has no text: it is blank, or its letters are drawn as shapes. {remedy}.")


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
    return f"{'pages' if len(numbers) > 1 else 'page'} {', '.join(map(str, numbers[:10]))}{more}"


def _chosen(pages: Iterable[int] | None, count: int) -> list[int]:
    if pages is not None and not isinstance(pages, Iterable):
        raise InvalidArgumentError(f"pages={pages!r} is not a list of pages. Pass one such as pages=[1, 2].")
    numbers: set[int] = set()
    for number in range(1, count + 1) if pages is None else pages:
        if number not in range(1, count + 1):
            raise InvalidArgumentError(f"the PDF has no page {number!r}. Pass pages= from 1 to {count:,}.")
        numbers.add(int(number))
        if len(numbers) > MAX_PAGES:
            raise TooLargeError(
                f"the PDF's {count:,} pages pass the limit of {MAX_PAGES:,}. "
                f"Pass a part, such as pages=range(1, 101), {_HOW_TO_PASS}."
            )
    if not numbers:
        raise InvalidArgumentError("there is no page to read. Check the PDF, and pages= if you passed it.")
    return sorted(numbers)


def _check_end(data: bytes) -> None:
    """pdfminer would read what there is of a file that is cut off. A file has an end mark for each revision."""
    if b"%PDF-" not in data[:1024]:
        raise _broken("it does not begin as a PDF does" if data else "it is empty")
    end = data.rfind(b"%%EOF")
    if end < 0 or re.search(rb"\d+ \d+ obj\b", data[end:]):
        raise _broken("it is truncated")


def _check_stream(stream: Any, number: int) -> None:
    """pdfminer passes over a page's content where that is missing or damaged."""
    damaged = _broken(f"page {number} is damaged")
    if not isinstance(stream, PDFStream):
        raise damaged
    data = stream.rawdata
    if data and stream.decipher:
        data = stream.decipher(stream.objid or 0, stream.genno or 0, data, stream.attrs)
    for name, _ in stream.get_filters():
        if data and name in LITERALS_ASCII85_DECODE:
            data = ascii85decode(data)
        elif data and name in LITERALS_FLATE_DECODE:
            inflater = zlib.decompressobj()
            data = inflater.decompress(data, MAX_PAGE_BYTES)
            if len(data) == MAX_PAGE_BYTES:
                raise TooLargeError(f"page {number} of the PDF passes the limit of {MAX_PAGE_BYTES >> 20} MiB.")
            if not inflater.eof:
                raise damaged
        else:
            break


def _broken(how: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"the PDF is broken: {how}. Get the file again.")


@contextlib.contextmanager
def _explaining(*, has_password: bool) -> Iterator[None]:
    try:
        yield
    except (BrowserlabError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 (A damaged file can make pdfminer raise anything.)
        cause = error.args[0] if error.args and isinstance(error.args[0], Exception) else error
        if isinstance(cause, PDFPasswordIncorrect) or (has_password and isinstance(cause, UnicodeEncodeError)):
            remedy = "That is not its password." if has_password else f"Pass password= {_HOW_TO_PASS}."
            raise InvalidArgumentError(f"the PDF is encrypted. {remedy}") from None
        if isinstance(cause, PDFEncryptionError):
            raise InvalidArgumentError("the PDF is encrypted, and not with a password. Save a plain copy.") from None
        raise _broken("its content is damaged") from None
