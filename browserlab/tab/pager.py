"""The way to a page's next page."""

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.extract.next_controls import find_next_control
from browserlab.extract.settle import settle
from browserlab.interact.elements import Element
from browserlab.interact.targets import Target
from browserlab.loop import on_core
from browserlab.tab.methods import TabMethods


class PagerMethods(TabMethods):
    @on_core
    async def pager(self, target: Target | None = None, *, timeout: float | None = None) -> Element | None:
        """The link or button that leads to the next page, or None on the last or only page. Nothing is pressed.

        Args:
            target: The table or list whose pager is meant, if the page has several.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.

        >>> tab.pager("#orders")
        """
        page, refs = self._tab.page, self._tab.refs

        async def act(call: Call) -> Element | None:
            await settle(page, page.frames.main)
            rows = call.found
            frame, element_id = (rows.frame, rows.id) if rows else (None, None)
            control = await find_next_control(page, refs, frame, element_id, as_marked=True)
            return control.node.element if control and control.is_usable else None

        return await on_tab(self._tab, Call("pager", {}, timeout, target), act)
