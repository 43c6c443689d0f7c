"""Screenshots and PDFs."""

import asyncio

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, InvalidArgumentError, NotActionableError
from browserlab.guard.policy import policy_applies
from browserlab.interact.actionability import run_checked
from browserlab.interact.elements import Box, Node
from browserlab.interact.locate import node_of
from browserlab.interact.outline import take_snapshot
from browserlab.interact.snapshot import Snapshot
from browserlab.interact.targets import Target
from browserlab.interact.waits import is_visible
from browserlab.known_secrets import REDACTED, any_known
from browserlab.loop import on_core
from browserlab.page.capture import capture, print_to_pdf
from browserlab.page.pictures import Pdf, Screenshot, with_blanks, with_labels
from browserlab.tab.methods import TabMethods


class ScreenshotMethods(TabMethods):
    @on_core
    async def screenshot(
        self, target: Target | None = None, *, full_page: bool = False, refs: bool = False, timeout: float | None = None
    ) -> Screenshot:
        """A picture of the viewport, of one element or of the whole page.

        Args:
            target: The element to picture.
            full_page: Picture the whole page.
            refs: Draw each control's ref on it.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            TooLargeError: The page is too large for one picture.

        >>> tab.screenshot("#chart").save("chart.png")
        """
        tab = self._tab

        async def act(call: Call) -> Screenshot:
            picture = await self._picture(call, full_page)
            if not (refs or policy_applies()):
                return picture
            snapshot = await take_snapshot(tab.page, tab.refs, viewport=not (call.found or full_page))
            if policy_applies():
                picture = await asyncio.to_thread(with_blanks, picture, _boxes_to_blank(snapshot))
            if not refs:
                return picture
            labels = [(each.ref, each.box) for each in snapshot.elements if each.is_control and each.box]
            return await asyncio.to_thread(with_labels, picture, labels)

        verb = "take a screenshot" if target is None else "take a screenshot of"
        return await on_tab(tab, Call("screenshot", {"full_page": full_page}, timeout, target).but(verb=verb), act)

    @on_core
    async def pdf(
        self, *, paper: str = "A4", landscape: bool = False, background: bool = True, timeout: float | None = None
    ) -> Pdf:
        """The page as it prints.

        Args:
            paper: "A3", "A4", "A5", "Letter" or "Legal".
            landscape: Turn the paper on its side.
            background: Print background colours and images.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.pdf(landscape=True).save("report.pdf")
        """
        call = Call("pdf", {"paper": paper, "landscape": landscape}, timeout)
        return await on_tab(
            self._tab, call, lambda _: print_to_pdf(self._tab.page, paper, landscape=landscape, background=background)
        )

    async def _picture(self, call: Call, full_page: bool) -> Screenshot:
        if full_page and call.found:
            raise InvalidArgumentError("full_page=True takes no target. Pass one or the other.")
        box = await self._scroll_into_view(call.found) if call.found else None
        picture, _ = await capture(self._tab.page, box, full_page=full_page)
        return picture

    async def _scroll_into_view(self, node: Node) -> Box:
        await run_checked(self._tab.inputs, node.frame, "bringIntoView", {"id": node.id, "ifNeeded": True})
        if node.frame.parent:
            await node.frame.run("scrollingSettled")  # Frames in other processes scroll a moment later.
        now = await node_of(self._tab.refs, node.frame, node.id)
        if not (now and now.element.box and is_visible(now)):
            raise NotYet(NotActionableError("it has no size. Name an element around it.", "hidden"))
        return now.element.box


def _boxes_to_blank(snapshot: Snapshot) -> list[Box]:
    """Filled secret fields, which the page may have unmasked, and frames that the snapshot could not enter."""
    if any_known() and REDACTED in snapshot.text:
        raise DeniedError("the page shows a stored secret. Take a snapshot, which masks it.")
    closed = (
        each for each in snapshot.elements if "unreadable" in each.states or {"secret", "filled"} <= {*each.states}
    )
    return [each.box for each in closed if each.box]
