"""Where the keyboard's input goes."""

from browserlab.cdp.session import Json
from browserlab.interact.frame_owners import owner_id
from browserlab.page.frames import Frame
from browserlab.page.page import Page


async def focused(page: Page) -> tuple[Frame, Json | None]:
    """The frame that has the focus, and what `focusedElement` says of the element there."""
    frame = page.frames.main
    while element := await frame.run("focusedElement"):
        inner = [child for child in page.frames.children(frame) if await owner_id(child) == element["id"]]
        if not inner:
            break
        frame = inner[0]
    return frame, element
