"""The browser's clipboard, reached from a blank tab.

The page under test then sees no event and gets no permission, and it need not be a secure one.
"""

from browserlab.errors import UnsupportedError
from browserlab.loop import spawn
from browserlab.page.page import Page
from browserlab.page.targets import open_page


async def read_clipboard(page: Page) -> str:
    return await _edit_in_blank_tab(page, "paste", None)


async def write_clipboard(page: Page, text: str) -> None:
    await _edit_in_blank_tab(page, "copy", text)


async def _edit_in_blank_tab(page: Page, command: str, text: str | None) -> str:
    """Returns what was pasted."""
    if page.browser.is_users_browser:
        raise UnsupportedError("the extension gives no access to your clipboard. Use the lab's browser.")
    blank = await open_page(page.browser, page.settings)
    try:
        await blank.frames.main.run("prepareClipboardField", text)
        await blank.session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "commands": [command]})
        return str(await blank.frames.main.run("takePastedText"))
    finally:
        spawn(blank.close())
