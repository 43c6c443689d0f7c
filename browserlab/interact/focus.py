"""Where the keyboard's input goes."""

from browserlab.cdp.session import Json
from browserlab.interact.frame_owners import frame_in
from browserlab.page.frames import Frame
from browserlab.page.page import Page


async def focused(page: Page) -> tuple[Frame, Json | None]:
    """The frame that has the focus, and the result of `focusedElement` in it."""
    frame = page.frames.main
    while element := await frame.run("focusedElement"):
        inner = await frame_in(page, frame, element["id"])
        if not inner:
            break
        frame = inner
    return frame, element
