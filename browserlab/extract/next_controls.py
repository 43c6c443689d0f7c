"""The control that turns a page: which one it may be, and how to name it on the page after."""

import re

from browserlab.interact.elements import Element, Node
from browserlab.interact.locate import locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import By, Target
from browserlab.page.page import Page

_ONWARD = By(name=re.compile(r"(?i)^\W*(next|older|(load|show) more|weiter|suivant|siguiente|下一页|次へ)\b|^[>›→]$"))
# Beside one of those, this leads to the last page.
_DOUBLE_ARROW = By(name=re.compile(r"^(»|>>)$"))
_SECOND = By(name=re.compile(r"^\D*2\D*$"))


async def likely(page: Page, refs: Refs) -> list[Node]:
    """What seems to lead on from a first page."""
    found = await locate_all(page, refs, _ONWARD) or await locate_all(page, refs, _DOUBLE_ARROW)
    found = found or await page_numbers(await locate_all(page, refs, _SECOND))
    return [node for node in found if node.element.role != "heading"]


async def page_numbers(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if await node.frame.run("isPageNumber", node.id)]


def spells_number(target: Target) -> bool:
    """Such a target cannot mean the next page on every page."""
    words = (target.name, target.text) if isinstance(target, By) else ()
    return any(isinstance(each, str) and re.search(r"\d", each) for each in words)


def on_next_page(control: Element, *, counts_on: bool) -> By:
    """A ref dies with its page, and the control's words do not. With `counts_on`, their number goes up by one."""
    words = control.name or control.text or ""
    if counts_on:
        words = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), words, count=1)
    return By(role=control.role, name=words) if control.name else By(text=words)
