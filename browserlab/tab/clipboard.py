"""The clipboard, for tests of copying and pasting."""

from browserlab.blocking import blocking
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import InvalidArgumentError
from browserlab.loop import on_core
from browserlab.page.clipboard import read_clipboard, write_clipboard
from browserlab.tab.methods import TabMethods


class AsyncClipboard(TabMethods):
    """The clipboard's methods, to be awaited.

    >>> await tab.aio.clipboard.read()
    """

    @on_core
    async def read(self, *, timeout: float | None = None) -> str:
        """The text on the clipboard, which is empty if it holds none.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The tab is in your everyday browser.

        >>> assert tab.clipboard.read() == "SAVE10"
        """
        return await on_tab(self._tab, Call("clipboard_read", {}, timeout), lambda _: read_clipboard(self._tab.page))

    @on_core
    async def write(self, text: str, *, timeout: float | None = None) -> None:
        """Put text on the clipboard, for the page to paste.

        Args:
            text: The text.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The tab is in your everyday browser.

        >>> tab.clipboard.write("SAVE10")
        >>> tab.press("Control+v", target="#coupon")
        """

        async def act(_: Call) -> None:
            if not isinstance(text, str):
                raise InvalidArgumentError(f"it takes text, not {type(text).__name__}. Pass str(value).")
            await write_clipboard(self._tab.page, text)

        await on_tab(self._tab, Call("clipboard_write", {}, timeout), act)  # The text may be a secret.


class Clipboard:
    """The browser's clipboard, which all its tabs share. With a window, it is your computer's.

    >>> tab.clipboard.write("SAVE10")
    """

    def __init__(self, aio: AsyncClipboard) -> None:
        self.aio = aio

    read = blocking(AsyncClipboard.read)
    write = blocking(AsyncClipboard.write)

    def __repr__(self) -> str:
        return "<Clipboard>"
