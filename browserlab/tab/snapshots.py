"""What a page shows: snapshots, single elements and the tab's state."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from browserlab import display
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.guard.secret_text import redact_url
from browserlab.interact import text_search
from browserlab.interact.details import with_details
from browserlab.interact.elements import Element, Elements
from browserlab.interact.frame_owners import focused
from browserlab.interact.locate import locate_all, node_of
from browserlab.interact.outline import take_snapshot
from browserlab.interact.snapshot import Snapshot
from browserlab.interact.targets import By, Target, Words, describe_target
from browserlab.known_secrets import scrub
from browserlab.loop import on_core
from browserlab.page.shadows_and_listeners import discover
from browserlab.tab.methods import TabMethods

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class PageState:
    """A tab's state. The fields that come from the page are None while it cannot answer.

    >>> tab.state().can_go_back
    """

    url: str
    title: str
    loading: bool
    status: int | None
    history: tuple[str, ...]
    """The URLs that back and forward move between."""
    can_go_back: bool
    can_go_forward: bool
    console_errors: int
    """Errors logged or left uncaught, since the tab opened or its console was cleared."""
    network_errors: int
    """Requests that failed or were answered with 400 or above, likewise."""
    dialog: str | None = None
    crashed: bool = False
    viewport: tuple[int, int] | None = None
    scroll: tuple[int, int] | None = None
    size: tuple[int, int] | None = None
    """The width and height of the whole page."""
    focus: Element | None = None

    def _facts(self) -> dict[str, Any]:
        # No address: a port would make every run's output differ.
        return {key: value for key, value in vars(self).items() if key not in ("url", "history") and value is not None}

    def __repr__(self) -> str:
        return scrub(f"PageState({', '.join(f'{key}={value!r}' for key, value in self._facts().items())})")

    def _repr_html_(self) -> str:
        return display.fact_table("Page state", self._facts())

    def to_frame(self) -> "pd.DataFrame":
        """One row, with secrets masked in its addresses.

        >>> tab.state().to_frame()
        """
        import pandas as pd

        return pd.DataFrame(
            [vars(self) | {"url": redact_url(self.url), "history": tuple(map(redact_url, self.history))}]
        )


class SnapshotMethods(TabMethods):
    @on_core
    async def snapshot(
        self, *, viewport: bool = False, within: Target | None = None, timeout: float | None = None
    ) -> Snapshot:
        """An outline of what the page shows, with a ref such as "e12" for everything that can be used.

        Args:
            viewport: Keep to what is on the screen.
            within: Keep to one element.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            DialogOpenError: A dialog holds the page.

        >>> tab.snapshot()
        >>> tab.snapshot(within="form").to_frame()
        """
        tab, verb = self._tab, "take a snapshot" if within is None else "take a snapshot of"
        return await on_tab(
            tab,
            Call("snapshot", {"viewport": viewport}, timeout, within).but(verb=verb),
            lambda call: take_snapshot(tab.page, tab.refs, within=call.found, viewport=viewport),
        )

    @on_core
    async def find(
        self,
        query: Words | By,
        *,
        kind: text_search.Kind = "all",
        within: Target | None = None,
        timeout: float | None = None,
    ) -> Elements:
        """List the elements that match, best first, each with its section and its row or item as `context`.

        Args:
            query: Words in any order and case, of which some may be in the context; a regular expression; or
                `bl.by(...)`.
            kind: "all", "elements" (by name or value), "text", or "links" (by name or address).
            within: Keep to one element.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.find("checkout")
        >>> tab.find(".pdf", kind="links").to_frame()
        """
        tab = self._tab

        async def act(call: Call) -> Elements:
            if isinstance(query, By):
                scoped = dataclasses.replace(query, within=call.found.element) if call.found else query
                return Elements(node.element for node in await locate_all(tab.page, tab.refs, scoped))
            snapshot = await take_snapshot(tab.page, tab.refs, within=call.found, holders=True)
            return await text_search.find(snapshot, tab.refs, query, kind)

        arguments = {"query": describe_target(query), "kind": kind}
        return await on_tab(
            tab, Call("find", arguments, timeout, within).but(verb="search" if within is None else "search in"), act
        )

    @on_core
    async def inspect(self, target: Target, *, details: bool = False, timeout: float | None = None) -> Element:
        """One element's ref, role, name, value, states and box. It may be hidden.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            details: Also read its `attributes`, its `html`, and its layout `styles` with the rule that set each.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: Nothing matches the target.
            AmbiguousTargetError: Several elements match it.

        >>> tab.inspect("#total").name
        >>> tab.inspect("#total", details=True).styles
        """

        async def act(call: Call) -> Element:
            node = call.node
            # A selector alone does not learn of listeners, which may decide the role.
            await discover(self._tab.page, node.frame)
            node = await node_of(self._tab.refs, node.frame, node.id) or node
            return await with_details(self._tab.page, self._tab.refs, node) if details else node.element

        return await on_tab(self._tab, Call("inspect", {}, timeout, target), act)

    @on_core
    async def state(self, *, timeout: float | None = None) -> PageState:
        """The tab's URL, title, history, viewport, scroll position, focus and error counts.

        It answers while the page is loading, has crashed or shows a dialog.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.state().scroll
        """
        page, allowed_origins = self._tab.page, self._tab.lab.allowed_origins

        async def act(_: Call) -> PageState:
            entries, index = await page.navigation.history()
            state = PageState(
                url=page.url,
                title=page.title,
                loading=not page.navigation.reached("load"),
                status=page.frames.main.document.status,
                history=tuple(entry["url"] for entry in entries if allowed_origins.caller_may_know(entry["url"])),
                can_go_back=index > 0,
                can_go_forward=index < len(entries) - 1,
                console_errors=page.console.journal.errors,
                network_errors=page.network.journal.errors,
                dialog=page.dialogs.open.message if page.dialogs.open else None,
                crashed=page.crashed,
            )
            if page.crashed or page.dialogs.open or page.navigation.awaits_server():
                return state
            view = await page.frames.main.run("describeView")
            frame, active = await focused(page)
            node = await node_of(self._tab.refs, frame, active["id"]) if active else None
            return dataclasses.replace(
                state,
                title=await page.frames.main.run("pageTitle"),
                viewport=tuple(view["viewport"]),
                scroll=tuple(view["scroll"]),
                size=tuple(view["size"]),
                focus=node.element if node and "focused" in node.element.states else None,
            )

        return await on_tab(self._tab, Call("state", {}, timeout), act)
