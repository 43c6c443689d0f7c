"""Copying or cutting a page's selection, and learning the text."""

from collections.abc import Awaitable, Callable

from browserlab.interact.frame_owners import focused
from browserlab.page.page import Page


async def copied_by(page: Page, press_key: Callable[[], Awaitable[object]]) -> str | None:
    """The text that a key copies or cuts. None in a secret field, where the key is not pressed."""
    frame, _ = await focused(page)
    if (await frame.run("watchCopy"))["secret"]:
        return None
    await press_key()
    return str(await frame.run("takeCopiedText"))
