"""The element that holds each frame."""

import weakref

from browserlab.cdp.scripts import DocumentGone
from browserlab.errors import ProtocolError
from browserlab.page.frames import Frame

_owner_ids: weakref.WeakKeyDictionary[Frame, int] = weakref.WeakKeyDictionary()


async def owner_id(frame: Frame) -> int:
    """The id of a child frame's <iframe>, for the page scripts of its parent."""
    if frame not in _owner_ids:
        assert frame.parent
        try:
            owner = await frame.parent.send("DOM.getFrameOwner", {"frameId": frame.id})
        except ProtocolError:
            raise DocumentGone(started=False) from None
        found = await frame.parent.run("idOfNode", None, [owner["backendNodeId"]])
        if found is None:
            raise DocumentGone(started=False)
        _owner_ids[frame] = found
    return _owner_ids[frame]
