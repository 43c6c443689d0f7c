"""Code editors and rich text."""

from browserlab.cdp.session import Json
from browserlab.interact.entry import Entry
from browserlab.interact.hands import Hands
from browserlab.page.frames import Frame


async def fill(hands: Hands, frame: Frame, field: Json, text: str, *, clear: bool, force: bool) -> str:
    """Replace or add to an editor's text, and return all that it then holds."""
    return await Entry(hands, frame, field, force).fill(text, clear=clear)
