"""What a script inside a page cannot find out for itself: closed shadow roots, and who listens for clicks."""

import asyncio
import collections
import contextlib
import weakref
from dataclasses import dataclass, field

from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json
from browserlab.errors import ProtocolError
from browserlab.page.frames import Document, Frame
from browserlab.page.page import Page

_PRESSES = frozenset({"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"})
# A framework's root listens for every kind of event, on behalf of all that is in it.
_KINDS_OF_A_ROOT = 20
_MAX_NEW_LISTENERS = 5000
# Chromium refuses to send a reply that is nested much deeper.
_TREE_DEPTH = 40


@dataclass
class _Known:
    node: int
    handle: str | None = None
    listeners: set[int] = field(default_factory=set)


_known: weakref.WeakKeyDictionary[Document, _Known] = weakref.WeakKeyDictionary()


def is_discovered(frame: Frame) -> bool:
    return frame.document in _known


async def discover(page: Page, frame: Frame) -> bool:
    """Tell a frame's page scripts of its closed shadow roots and of the elements that only a listener makes usable.

    True if any of that was new to them.
    """
    await _state_of(frame)
    # The listeners go first, since they take several short round trips, which would queue behind the page's HTML.
    results = await asyncio.gather(_reveal_listeners(page, frame), reveal_closed_shadows(frame), return_exceptions=True)
    for failure in results:
        if isinstance(failure, BaseException):
            raise failure
    return any(results)


async def reveal_closed_shadows(frame: Frame) -> bool:
    node = (await _state_of(frame)).node
    html = await _send(frame, "DOM.getOuterHTML", {"backendNodeId": node, "includeShadowDOM": True})
    count = html["outerHTML"].count('<template shadowrootmode="closed"')
    if are_new := bool(count) and count != await frame.run("countClosedShadows"):
        await frame.run("adoptShadows", None, await _closed_roots(frame, node))
    return are_new


async def _closed_roots(frame: Frame, document: int) -> list[int]:
    roots, unopened = [], [document]
    while unopened:
        reply = await _send(
            frame, "DOM.describeNode", {"backendNodeId": unopened.pop(), "depth": _TREE_DEPTH, "pierce": True}
        )
        nodes = [reply["node"]]
        while nodes:
            node = nodes.pop()
            if node.get("shadowRootType") == "user-agent":
                continue
            if node.get("shadowRootType") == "closed":
                roots.append(node["backendNodeId"])
            if node.get("childNodeCount") and "children" not in node and node is not reply["node"]:
                unopened.append(node["backendNodeId"])
            else:
                nodes += node.get("children", []) + node.get("shadowRoots", [])
    return roots


async def _reveal_listeners(page: Page, frame: Frame) -> bool:
    known = await _state_of(frame)
    new = await _listening(frame) - known.listeners - {known.node}
    # The answer takes in the frames of the same process. A node that is first handed to another frame's scripts
    # keeps that frame's prototypes for good, and `instanceof` fails on it in its own.
    for child in page.frames.children(frame):
        if new and child.session is frame.session:
            with contextlib.suppress(DocumentGone):
                foreign = await _listening(child)
                known.listeners |= foreign
                new -= foreign
    if nodes := sorted(new)[:_MAX_NEW_LISTENERS]:
        await frame.run("adoptListeners", None, nodes)
        known.listeners.update(nodes)
    return bool(nodes)


async def _listening(frame: Frame) -> set[int]:
    known = await _state_of(frame)
    if known.handle is None:  # It goes with its document.
        known.handle = (await _send(frame, "DOM.resolveNode", {"backendNodeId": known.node}))["object"]["objectId"]
    reply = await _send(frame, "DOMDebugger.getEventListeners", {"objectId": known.handle, "depth": -1, "pierce": True})
    kinds = collections.defaultdict(set)
    for listener in reply["listeners"]:
        kinds[listener.get("backendNodeId")].add(listener["type"])
    return {node for node, events in kinds.items() if node and events & _PRESSES and len(events) < _KINDS_OF_A_ROOT}


async def _state_of(frame: Frame) -> _Known:
    document = frame.document
    if document not in _known:
        _known[document] = _Known(await frame.run("documentNode"))
    return _known[document]


async def _send(frame: Frame, method: str, params: Json) -> Json:
    document = frame.document
    try:
        return await frame.send(method, params)
    except ProtocolError:
        _known.pop(document, None)
        raise DocumentGone(started=False) from None
