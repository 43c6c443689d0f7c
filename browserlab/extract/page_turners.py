"""The two ways in which paging gets each page's control: by the caller's target, or by finding it."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from browserlab.errors import AmbiguousTargetError, InvalidArgumentError, StaleRefError
from browserlab.extract import next_controls
from browserlab.extract.next_controls import NextControl
from browserlab.extract.paging_rules import Pages
from browserlab.interact.elements import Node
from browserlab.interact.locate import explain_miss, locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import By, Target, describe_target
from browserlab.interact.waits import is_visible
from browserlab.page.page import Page


@dataclass
class FoundControl:
    """The pager of the rows that were read last."""

    page: Page
    refs: Refs
    pages: Pages
    description = "its pager"
    latest: NextControl | None = field(default=None, init=False)

    async def usable(self) -> Node | None:
        self.latest = await _pager_of(self.page, self.refs, self.pages)
        return self.latest.node if self.latest and self.latest.is_usable else None

    async def is_present(self) -> bool:
        return await self.usable() is not None

    def has_sent_form(self, url_before: str) -> bool:
        """Whether the press of a bare control has posted to another address. A pager's postback stays at its own."""
        if not (self.latest and self.latest.is_bare):
            return False
        node = self.latest.node
        loads = [
            each for _, each in self.page.network.journal.since() if each.request_id == node.frame.document.loader_id
        ]
        is_elsewhere = any(urlsplit(each.url).path != urlsplit(url_before).path for each in loads)
        return is_elsewhere and any(each.method == "POST" for each in loads)

    async def explain_end(self) -> None:
        if self.latest and self.latest.is_doubtful and not (self.latest.is_disabled or self.pages.is_whole()):
            self.pages.why_stopped = (
                f"Paging stopped at {self.latest.node.element.description}, which may send a form. "
                "If it only turns the page, pass it as next=."
            )


@dataclass
class NamedControl:
    page: Page
    refs: Refs
    pages: Pages
    target: Target
    _is_numbered: bool = False
    """Whether the control for the next page is that page's number."""
    _is_disabled: bool = False

    @property
    def description(self) -> str:
        return describe_target(self.target)

    async def usable(self) -> Node | None:
        shown = await self._shown()
        usable = [node for node in shown if not await node.frame.run("isPagerDisabled", node.id)]
        self._is_disabled = bool(shown) and not usable
        if not usable:
            return None
        # The same control above and below the rows is one control.
        if len({(node.element.name, node.element.text, node.element.url) for node in usable}) > 1:
            listed = ", ".join(node.element.description for node in usable[:8])
            raise AmbiguousTargetError(
                f"{len(usable)} different elements match: {listed}. Name only the one for the next page."
            )
        control, url = usable[0], usable[0].element.url or ""
        if url in self.pages.visited and url != control.frame.url and "#" not in url:
            return None
        if url and (skipped := await control.frame.run("pageSkippedBy", control.id)):
            raise InvalidArgumentError(
                f"{control.element.description} leads past page {skipped}. Name the control for the next page."
            )
        await self._rename_for_next_page(control)
        return control

    async def is_present(self) -> bool:
        return bool(await locate_all(self.page, self.refs, self.target))

    async def explain_end(self) -> None:
        """Say why only one page was read, unless nothing suggests that there are more."""
        if len(self.pages.collected.batches) > 1:
            return
        found = await _pager_of(self.page, self.refs, self.pages)
        hint = f" The page has {found.node.element.description}." if found and not found.is_disabled else ""
        if self._is_disabled and hint:
            self.pages.why_stopped = f"Only one page was read, since the control for next= is disabled.{hint}"
        elif not self._is_disabled:
            why = await explain_miss(self.page, self.refs, self.target)
            if why.has_near_match or hint:
                self.pages.why_stopped = f"Only one page was read, since for next= {why.text}{hint}"

    async def _shown(self) -> list[Node]:
        try:
            nodes = [node for node in await locate_all(self.page, self.refs, self.target) if is_visible(node)]
        except StaleRefError:
            if len(self.pages.collected.batches) == 1:
                raise
            return []
        if self._is_numbered:
            return await next_controls.page_numbers(nodes)
        if len(nodes) > 1 and next_controls.spells_number(self.target):
            return await next_controls.page_numbers(nodes) or nodes
        return nodes

    async def _rename_for_next_page(self, control: Node) -> None:
        """A ref or a page's number names the control on this page only."""
        target = self.target
        is_ref = not isinstance(target, By) and str(getattr(target, "ref", target)) == control.element.ref
        if is_ref or next_controls.spells_number(target):
            is_number = bool(await next_controls.page_numbers([control]))
            self._is_numbered = self._is_numbered or is_number
            if is_number or is_ref:
                self.target = next_controls.on_next_page(control.element, counts_on=is_number)


async def _pager_of(page: Page, refs: Refs, pages: Pages) -> NextControl | None:
    reading = pages.last
    last_row = reading.marks[-1].element_id if reading.marks else None
    return await next_controls.find_next_control(
        page,
        refs,
        reading.frame,
        reading.element_id,
        last_row,
        visited=pages.visited,
        pages_read=len(pages.collected.batches),
    )
