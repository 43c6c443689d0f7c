"""A page as text."""

import asyncio
import re
import warnings

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import NavigationError, TooLargeError
from browserlab.extract import failures
from browserlab.extract.article import Article
from browserlab.extract.pdf.viewer import main_pdf, pdf_frames
from browserlab.extract.settle import settle
from browserlab.guard.page_data import warn_of_masks
from browserlab.interact.forms import editors
from browserlab.interact.frame_owners import in_shown_frames, owner_id
from browserlab.interact.targets import Target
from browserlab.loop import on_core, warn
from browserlab.page.frames import Frame
from browserlab.page.shadows_and_listeners import reveal_closed_shadows
from browserlab.tab.methods import TabMethods
from browserlab.tab.pdfs import read_pdf, read_shown_pdfs

MAX_MARKUP = 30_000_000
_FRAME_MARK = re.compile(r'<iframe data-id="(\d+)"></iframe>')
_SHORT_TEXT = 400


class TextMethods(TabMethods):
    @on_core
    async def read(self, target: Target | None = None, *, whole: bool = False, timeout: float | None = None) -> Article:
        """The main content of a page or a PDF, as Markdown and text, with its title, author, date, links and outline.

        Args:
            target: An element to read all of.
            whole: Leave out nothing that is shown, for a page that is no article.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            TooLargeError: The page's markup passes 30 million characters.

        >>> tab.read().markdown
        """
        page = self._tab.page

        async def act(call: Call) -> tuple[str, Json] | Article:
            await settle(page, page.frames.main)
            if frame := await main_pdf(page, call.found):
                return await asyncio.to_thread((await read_pdf(page, frame, timeout)).article, frame.url)
            if await pdf_frames(page, call.found):
                warn("A PDF in the page is left out. To read it, pass its element, as in tab.read('embed').")
            if broken := failures.broken_document(page, page.frames.main):
                raise NavigationError(f"{broken}. Load it again.")
            markup = await self._markup(call)
            if len(markup) > MAX_MARKUP:
                raise TooLargeError(
                    f"it passes the limit of {MAX_MARKUP:,} characters. Read a part, or use tab.text()."
                )
            if (
                call.found is None
                and len(re.sub("<[^>]*>", "", markup[:100_000])) < _SHORT_TEXT
                and (why := await failures.obstacle(page, self._tab.refs))
            ):
                warn(str(why))
            return markup, await page.frames.main.run("pageFacts")

        call = Call("read", {"whole": whole}, timeout, target).but(verb="read the page" if target is None else "read")
        content = await on_tab(self._tab, call, act)
        if isinstance(content, Article):
            warn_of_masks(content.text)
            return content
        markup, facts = content
        warn_of_masks(markup)
        return await asyncio.to_thread(_compose, page.url, markup, facts, main_only=target is None and not whole)

    @on_core
    async def text(self, target: Target | None = None, *, timeout: float | None = None) -> str:
        """The visible text of the page or of an element, with a line for each block. Frames and PDFs come last.

        Args:
            target: The element; by default the whole page.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.

        >>> tab.text("#total")
        """
        call = Call("text", {}, timeout, target).but(verb="read the text" if target is None else "read the text of")

        async def read(call: Call) -> str:
            if call.found and (text := await editors.whole_text(self._tab.inputs, call.found)) is not None:
                return text
            own, framed = await self._run_in_frames(call, "visibleText")
            pdfs = await read_shown_pdfs(self._tab.page, call.found, timeout)
            return "\n".join(filter(None, [own, *framed.values(), *(each.text for each in pdfs)]))

        text = await on_tab(self._tab, call, read)
        warn_of_masks(text)
        return text

    async def _markup(self, call: Call) -> str:
        """The markup of the target or the page, with each frame's in the place of its element."""
        own, framed = await self._run_in_frames(call, "shownMarkup")
        by_owner = {str(await owner_id(frame)): markup for frame, markup in framed.items()}

        def with_frames(markup: str) -> str:
            return _FRAME_MARK.sub(lambda mark: with_frames(by_owner.pop(mark[1], "")), markup)

        return with_frames(own)

    async def _run_in_frames(self, call: Call, script: str) -> tuple[str, dict[Frame, str]]:
        """A script's result for the target or the page, and its result for each frame in that."""
        page = self._tab.page
        top, within = (call.found.frame, call.found.id) if call.found else (page.frames.main, None)

        async def read(frame: Frame) -> str:
            await reveal_closed_shadows(frame)
            result = "" if frame.document.failure else await frame.run(script, within if frame is top else None)
            if result is None:
                raise DocumentGone(started=False)
            return str(result)

        return await read(top), dict(await in_shown_frames(page, read, top, within))


def _compose(url: str, markup: str, facts: Json, *, main_only: bool) -> Article:
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # From trafilatura's downloader, which is not used.
    from browserlab.extract.composing import compose  # Its libraries are slow to load, so not on the core's thread.

    return compose(url, markup, facts, main_only=main_only)
