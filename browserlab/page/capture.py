"""Asks the browser for a picture or a PDF of a page."""

import asyncio
import base64
import contextlib
import math
from typing import TYPE_CHECKING

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import BrowserlabError, InvalidArgumentError, ProtocolError, TooLargeError
from browserlab.page.frames import Frame, Move
from browserlab.page.pictures import Pdf, Rectangle, Screenshot

if TYPE_CHECKING:
    from browserlab.page.page import Page

MAX_PIXELS = 120_000_000
_UNDRAWN_SECONDS = 0.25
_FRAMES_SECONDS = 3
_RETAKES = 2
_PNG: Json = {"format": "png", "optimizeForSpeed": True}
_PAPERS = {"a3": (11.69, 16.54), "a4": (8.27, 11.69), "a5": (5.83, 8.27), "letter": (8.5, 11), "legal": (8.5, 14)}


async def capture(
    page: "Page", box: Rectangle | None = None, *, full_page: bool = False
) -> tuple[Screenshot, Rectangle]:
    """The viewport, a box in it or the whole page; and what the picture covers, in the viewport's coordinates."""
    await let_frames_draw(page)
    describing = page.frames.main.run("describeScreen")
    if box or full_page:
        area, params = _clipped(await describing, box)
        data = await _screenshot(page, params)
    else:
        params = _PNG
        data, view = await asyncio.gather(_screenshot(page, params), describing)
        area = (view["offset"][0], view["offset"][1], view["width"], view["height"])
    # A frame that has just been scrolled into sight may still be painting, and no event says when it is done.
    for _ in range(_RETAKES if box and len(page.sessions) > 1 else 0):
        before, data = data, await _screenshot(page, params)
        if data == before:
            break
    picture = Screenshot(base64.b64decode(data))
    return Screenshot(picture.data, picture.size[0] / area[2], area[:2]), area


def _clipped(view: Json, box: Rectangle | None) -> tuple[Rectangle, Json]:
    """A box, or else the whole page, in whole pixels; and how to ask for it."""
    x, y, width, height = box or (-view["left"], -view["top"], view["pageWidth"], view["pageHeight"])
    left, top = max(0, math.floor(x + view["left"])), max(0, math.floor(y + view["top"]))
    width = max(1, math.ceil(x + view["left"] + width) - left)
    height = max(1, math.ceil(y + view["top"] + height) - top)
    if width * height * view["ratio"] ** 2 > MAX_PIXELS:
        raise TooLargeError(
            f"{width}×{height} passes the limit of {MAX_PIXELS // 10**6} megapixels. Take a part, or use tab.pdf()."
        )
    area, (across, down) = (left - view["left"], top - view["top"], width, height), view["offset"]
    fits = 0 <= area[0] - across <= view["width"] - width and 0 <= area[1] - down <= view["height"] - height
    clip = {"x": left, "y": top, "width": width, "height": height, "scale": 1}
    return area, _PNG | {"clip": clip, "captureBeyondViewport": not fits}


async def capture_jpeg(page: "Page") -> bytes:
    """A small JPEG of the viewport."""
    return base64.b64decode(await _screenshot(page, {"format": "jpeg", "quality": 70}))


async def restore_mouse(page: "Page") -> None:
    """Gives a headless page the mouse of `--blink-settings` again, as a picture beyond the viewport does."""
    pixel = {"x": 0, "y": 0, "width": 1, "height": 1, "scale": 1}
    with contextlib.suppress(DocumentGone, deadline.NotYet):  # The picture itself is not needed.
        await _screenshot(page, _PNG | {"clip": pixel, "captureBeyondViewport": True})
        await page.frames.main.run("nextFrame")


async def let_frames_draw(page: "Page") -> None:
    """A picture waits for the tab's own process to draw, and shows whatever frames in other processes drew last."""

    async def outside_in(root: Frame) -> None:
        with contextlib.suppress(BrowserlabError):
            await root.run("drawnIfInView")
        inner = [each for each in page.frames if each.parent and each.parent.session is root.session]
        await asyncio.gather(*(outside_in(each) for each in inner if each.session is not root.session))

    if len(page.sessions) > 1:
        with contextlib.suppress(TimeoutError):  # A frame that hangs is shown as it is.
            await asyncio.wait_for(outside_in(page.frames.main), _FRAMES_SECONDS)


async def _screenshot(page: "Page", params: Json) -> str:
    shot = page.session.send("Page.captureScreenshot", params)

    def give_up(move: Move) -> None:
        # A picture that was asked of a document that is then replaced never comes.
        if move.new_document and not move.frame.parent and not shot.done():
            shot.set_exception(DocumentGone())

    stops = [page.frames.moved.connect(give_up)]
    if params.get("captureBeyondViewport"):
        # Before and after such a picture Chromium applies `--blink-settings` again, whose mouse replaces touch.
        page.emulation.renew_touch()
        stops.append(page.emulation.renew_touch)
    try:
        clip = params.get("clip")
        with page.screencast.clipped(clip["width"], clip["height"]) if clip else contextlib.nullcontext():
            # A tab behind its own popup draws nothing, and so gives no picture, unless it is being watched.
            await asyncio.wait([shot], timeout=_UNDRAWN_SECONDS)
            if not shot.done() and not page.screencast.is_running:
                stops.append(page.screencast.watch(lambda _: None, rate=1, quality=1))
            return str((await shot)["data"])
    except ProtocolError as error:
        raise deadline.NotYet(error) from None
    finally:
        for stop in stops:
            stop()


async def print_to_pdf(page: "Page", paper: str, *, landscape: bool, background: bool) -> Pdf:
    if str(paper).lower() not in _PAPERS:
        raise InvalidArgumentError(f"paper={paper!r} is unknown. Use A3, A4, A5, Letter or Legal.")
    width, height = _PAPERS[paper.lower()]
    params = {"paperWidth": width, "paperHeight": height, "landscape": landscape, "printBackground": background}
    return Pdf(base64.b64decode((await page.session.send("Page.printToPDF", params))["data"]))
