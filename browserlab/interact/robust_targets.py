"""The target to write for an element, so that it is found again after the page has changed a little."""

import dataclasses
from collections.abc import AsyncIterator

from browserlab.interact.elements import Node
from browserlab.interact.locate import locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import By
from browserlab.page.page import Page

_LONGEST_WORDS = 80


async def robust_target(page: Page, refs: Refs, node: Node) -> By | str:
    """The first target that finds this element and no other: what a person would call it, and CSS last."""
    fallback: By | str = node.element.ref
    async for target in _candidates(node):
        found = [(each.frame, each.id) for each in await locate_all(page, refs, target)]
        if found == [(node.frame, node.id)]:
            return target
        if isinstance(target, By) and isinstance(fallback, str) and (node.frame, node.id) in found:
            fallback = dataclasses.replace(target, nth=found.index((node.frame, node.id)))
    return fallback


async def _candidates(node: Node) -> AsyncIterator[By | str]:
    element, address = node.element, await node.frame.run("addressOf", node.id)
    if address and address["testId"]:
        yield By(test_id=address["testId"])
    if 0 < len(element.name) <= _LONGEST_WORDS:
        yield By(role=element.role, name=element.name)
    if address:
        css = address["selector"].replace(":not(* *)", "").replace(" >>> ", " ")
        if ":nth-" not in css or not element.name:
            yield By(css=css) if node.frame.parent or ">>>" in address["selector"] else css


def line_of_python(node: Node, target: By | str) -> str:
    element, written = node.element, repr(target)
    if element.role in ("textbox", "searchbox", "spinbutton") or (
        element.role == "combobox" and element.tag == "input"
    ):
        return f'tab.type({written}, "")'
    if element.options:
        return f"tab.select({written}, {element.value or element.options[0]!r})"
    if element.role in ("checkbox", "radio", "switch"):
        return f"tab.check({written})"
    return f"tab.click({written})" if element.is_control else f"tab.text({written})"
