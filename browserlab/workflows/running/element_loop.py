"""Loops over a page's elements. Acting on one may reload the page, or remove the element from the list."""

from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import deciding, on_tab
from browserlab.deadline import NotYet
from browserlab.errors import NotFoundError, StaleRefError, TooLargeError
from browserlab.interact.elements import Element, Node
from browserlab.workflows.format.steps import Loop, items_in, numbered
from browserlab.workflows.running.finder import Finder
from browserlab.workflows.running.run_tabs import RunTabs

_APPEARING_SECONDS = 2


class Identity(NamedTuple):
    """What an item is recognised by after the page has changed."""

    text: str
    url: str | None


async def each_element(
    tabs: RunTabs, finder: Callable[[], Finder], step: Loop
) -> AsyncIterator[tuple[Element, dict[str, Any]]]:
    """Yields each element that matches when the loop begins, with its text, url and number."""
    target = step.each
    assert target

    async def look(_: Call) -> list[tuple[Node, Identity]]:
        nodes = await finder().every(target)
        if len(nodes) > step.limit:
            raise TooLargeError(f"{len(nodes):,} elements match, and the loop's limit is {step.limit:,}.")
        return [
            (each, Identity(await each.frame.run("visibleText", each.id) or each.element.name, each.element.url))
            for each in nodes
        ]

    async def appear(call: Call) -> list[tuple[Node, Identity]]:
        if found := await look(call):
            return found
        raise NotYet(NotFoundError("the list is empty."))

    try:
        with deciding():
            call = Call("find", timeout=step.timeout or _APPEARING_SECONDS, recorded=False)
            first = await on_tab(tabs.current, call, appear)
    except NotFoundError:
        return
    identities = [identity for _, identity in first]
    # Steps that use only an item's text or address may leave the list for good.
    is_needed = any(step.name in items_in(each) for _, _, each in numbered(step.steps))
    for at, (node, identity) in enumerate(first):

        async def again(call: Call, at: int = at, node: Node = node, identity: Identity = identity) -> Element:
            if await _is_unchanged(tabs, node, identity):
                return node.element
            duplicates = [each for each, own in await look(call) if own == identity]
            # Of identical items, those that have gone or changed are taken to be the earlier ones.
            place = identities[:at].count(identity) - (identities.count(identity) - len(duplicates))
            if not 0 <= place < len(duplicates) or len(duplicates) > identities.count(identity):
                item = f"item {at + 1}, {identity.text!r:.80},"
                raise NotYet(NotFoundError(f"{item} is no longer on the page. End each turn on the list."))
            return duplicates[place].element

        call = Call("find", timeout=step.timeout, recorded=False)
        element = await on_tab(tabs.current, call, again) if is_needed else node.element
        yield element, {"text": identity.text, "url": identity.url, "number": at + 1}


async def _is_unchanged(tabs: RunTabs, node: Node, identity: Identity) -> bool:
    """A framework may give a row's element to the next row."""
    try:
        frame, element_id = tabs.current.refs.resolve(node.element.ref)
    except StaleRefError:
        return False
    text = await frame.run("visibleText", element_id)
    return text is not None and (text or node.element.name) == identity.text
