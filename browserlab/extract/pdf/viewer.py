"""Finds the PDFs that a tab shows, and takes their bytes from the browser's viewer."""

import base64

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import NavigationError, NoRowsError, TooLargeError, UnsupportedError
from browserlab.extract.payload import MAX_BYTES
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.page.frames import Frame
from browserlab.page.page import Page

_VIEWER = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"
_USE_FETCH = "tab.fetch(url) also reads a PDF."
# The most characters that a page may have around a PDF which is its content: any PDF, and one that fills half the tab.
_AROUND_ANY, _AROUND_LARGE = 400, 3000


def only_a_pdf() -> NoRowsError:
    return NoRowsError("the tab shows a PDF. Use tab.table(), tab.tables(), tab.read() or tab.text().")


async def shows_pdf(page: Page) -> bool:
    """Whether the tab shows a PDF, or a page whose content is an embedded one."""
    return await main_pdf(page) is not None


async def pdf_frames(page: Page, within: Node | None = None) -> list[Frame]:
    """The frames with a PDF that are drawn in the page or in an element."""
    if page.frames.main.document.is_pdf:
        return [page.frames.main]
    if not any(frame.document.is_pdf for frame in page.frames):
        return []

    async def is_pdf(frame: Frame) -> bool:
        return frame.document.is_pdf

    top, scope = (within.frame, within.id) if within else (None, None)
    return [frame for frame, has_pdf in await in_shown_frames(page, is_pdf, top, scope) if has_pdf]


async def main_pdf(page: Page, within: Node | None = None) -> Frame | None:
    """The frame whose PDF is the content of the page, or of an element."""
    frames = await pdf_frames(page, within)
    if len(frames) != 1:
        return None
    if frames[0] is page.frames.main:
        return frames[0]
    around = await (within.frame if within else page.frames.main).run("visibleText", within.id if within else None)
    is_large = await frames[0].run("viewportArea") >= await page.frames.main.run("viewportArea") / 2
    return frames[0] if len(around or "") < (_AROUND_LARGE if is_large else _AROUND_ANY) else None


async def shown_bytes(page: Page, frame: Frame) -> bytes:
    """The very file that is shown. A second request might repeat a POST, or find that its link has expired."""
    viewer, first = await _first_block(page, frame)
    if "isUnsupported" in first:
        raise UnsupportedError(f"this browser's viewer does not hand over its PDF. Update the browser. {_USE_FETCH}")
    if first["total"] > MAX_BYTES:
        raise TooLargeError(f"the PDF passes the limit of {MAX_BYTES >> 20} MiB. Split it.")
    data = bytearray(base64.b64decode(first["data"]))
    block_size = len(data)
    while len(data) < first["total"]:
        deadline.current().next_step()
        block = {"offset": len(data), "size": min(block_size, first["total"] - len(data))}
        data += base64.b64decode((await viewer.run("browserlabPdfBlock", block))["data"])
    return bytes(data)


async def _first_block(page: Page, frame: Frame) -> tuple[Frame, Json]:
    shown = frame.document
    deadline.current().next_step(NavigationError(f"the PDF has not loaded. Pass a longer timeout=. {_USE_FETCH}"))
    while frame.document is shown:
        viewer = next((each for each in page.frames if each.parent is frame and each.url.startswith(_VIEWER)), None)
        if viewer and (block := await viewer.run("browserlabPdfBlock", {"offset": 0, "size": 0})):
            return viewer, block
        await page.changed(at_most=0.05)
    raise DocumentGone(started=False)
