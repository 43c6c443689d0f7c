"""Reads the PDFs that a tab shows."""

import asyncio
import weakref
from typing import TYPE_CHECKING

from browserlab import deadline
from browserlab.errors import DeadlineError, InvalidArgumentError, TooLargeError
from browserlab.extract.batches import Batch
from browserlab.extract.pdf.viewer import main_pdf, pdf_frames, shown_bytes
from browserlab.extract.tables import TableOptions
from browserlab.guard.page_data import masked_for_caller
from browserlab.interact.elements import Node
from browserlab.loop import warn
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page

if TYPE_CHECKING:
    from browserlab.extract.pdf.document import Parser, PdfDocument

_parsed: "weakref.WeakKeyDictionary[Document, PdfDocument]" = weakref.WeakKeyDictionary()


async def read_pdf(page: Page, frame: Frame, timeout: float | None) -> "PdfDocument":
    """The Lab's timeout is for each of its pages. One that the call was given is for them all."""
    shown, time_limit = frame.document, deadline.current()
    if shown not in _parsed:
        data = await shown_bytes(page, frame)
        time_limit.cause = DeadlineError("the PDF was not read in time. Pass a longer timeout=.")
        parser = await asyncio.to_thread(_parser, data)
        for number in parser.numbers:
            if timeout is None:
                time_limit.next_step(time_limit.cause)
            await asyncio.to_thread(parser.read_page, number)
        _parsed[shown] = await asyncio.to_thread(parser.document)
    return await asyncio.to_thread(_parsed[shown].masked, masked_for_caller)


async def read_shown_pdfs(page: Page, within: Node | None, timeout: float | None) -> "list[PdfDocument]":
    """One that cannot be read is an error if it is the content, and a warning if it is only a part of the page."""
    documents = []
    for frame in await pdf_frames(page, within):
        try:
            documents.append(await read_pdf(page, frame, timeout))
        except (InvalidArgumentError, TooLargeError) as error:
            if frame is await main_pdf(page, within):
                raise
            warn(f"A PDF in the page is left out: {error.args[0]}")
    return documents


async def pdf_tables(documents: "list[PdfDocument]", options: TableOptions) -> list[Batch]:
    def arranged() -> list[Batch]:
        given = {"footer": options.footer, "sections": options.sections}
        return [batch for each in documents for batch in each.tables(header=options.header, **given)]

    batches = await asyncio.to_thread(arranged)
    for batch in batches if options.links else ():
        batch.warnings.append("The links in a PDF are not read, so links=True adds no column.")
    return batches


def _parser(data: bytes) -> "Parser":
    from browserlab.extract.pdf.document import Parser  # Its libraries are slow to load, so not on the core's thread.

    return Parser(data)
