"""The elements of a list in turn, though acting on one may reload the page or take it off the list."""

from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import deciding, on_tab
from browserlab.deadline import NotYet
from browserlab.errors import NotFoundError, StaleRefError, TooLargeError
from browserlab.interact.elements import Element, Node
from browserlab.workflows.format.steps import Loop, items_in, numbered
from browserlab.workflows.running.finder import Finder

if TYPE_CHECKING:
    from browserlab.workflows.running.run_tabs import RunTabs

Known = tuple[str, str | None]
"""What an item is known again by: its text, and where it leads."""

_APPEARING_SECONDS = 2


async def elements_in_turn(
    stage: "RunTabs", finder: Callable[[], Finder], step: Loop
) -> AsyncIterator[tuple[Element, dict[str, Any]]]:
    """Those that match when it begins, each once, with its text, url and number."""
    target = step.each
    assert target

    async def look(_: Call) -> list[tuple[Node, Known]]:
        nodes = await finder().every(target)
        if len(nodes) > step.limit:
            raise TooLargeError(f"{len(nodes):,} elements match, and the loop's limit is {step.limit:,}.")
        return [
            (each, (await each.frame.run("visibleText", each.id) or each.element.name, each.element.url))
            for each in nodes
        ]

    async def appear(call: Call) -> list[tuple[Node, Known]]:
        if found := await look(call):
            return found
        raise NotYet(NotFoundError("the list is empty."))

    try:
        with deciding():
            call = Call("find", timeout=step.timeout or _APPEARING_SECONDS, recorded=False)
            first = await on_tab(stage.tab, call, appear)
    except NotFoundError:
        return
    identities = [known for _, known in first]
    # Steps that use only an item's text or address may leave the list for good.
    is_needed = any(step.name in items_in(each) for _, _, each in numbered(step.steps))
    for at, (node, known) in enumerate(first):

        async def again(call: Call, at: int = at, node: Node = node, known: Known = known) -> Element:
            if await _is_unchanged(stage, node, known):
                return node.element
            twins = [each for each, own in await look(call) if own == known]
            # Of twins, as many as have gone or changed were the earlier ones.
            place = identities[:at].count(known) - (identities.count(known) - len(twins))
            if not 0 <= place < len(twins) or len(twins) > identities.count(known):
                raise NotYet(
                    NotFoundError(
                        f"item {at + 1}, {known[0]!r:.80}, is no longer on the page. End each turn on the list."
                    )
                )
            return twins[place].element

        call = Call("find", timeout=step.timeout, recorded=False)
        element = await on_tab(stage.tab, call, again) if is_needed else node.element
        yield element, {"text": known[0], "url": known[1], "number": at + 1}


async def _is_unchanged(stage: "RunTabs", node: Node, known: Known) -> bool:
    """A framework may give a row's element to the next row."""
    try:
        frame, element_id = stage.tab.refs.resolve(node.element.ref)
    except StaleRefError:
        return False
    text = await frame.run("visibleText", element_id)
    return text is not None and (text or node.element.name) == known[0]
