"""The tree of frames in a tab, whichever process each one runs in."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from browserlab import context
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, ProtocolError, TabClosedError
from browserlab.events import Signal
from browserlab.guard.page_data import masked_for_caller
from browserlab.known_secrets import scrub_json
from browserlab.loop import spawn
from browserlab.urls import HIDDEN

# These carry a page's data exactly, to the user's own code. Every other result has the stored secrets masked.
_VERBATIM = frozenset(
    {"browserlabEvaluate", "readStorage", "typingProgress", "startFetch", "readFetched", "browserlabPdfBlock"}
)
# Snapshots and annotations are made for a model, whoever asks for them, so typed secrets are masked there too.
_FOR_MODELS = frozenset({"outlinePage", "describeForNote"})


@dataclass(eq=False)
class Document:
    """One load of one frame. What is only true of that load is keyed by this object."""

    loader_id: str = ""
    milestones: set[str] = field(default_factory=set)
    """Lifecycle events so far, such as "DOMContentLoaded" and "load"."""
    status: int | None = None
    failure: str | None = None
    """Why Chromium shows its error page instead, such as "net::ERR_CONNECTION_REFUSED"."""
    holds_secret: bool = False
    """Whether a stored password has been filled in."""
    is_pdf: bool = False


@dataclass(eq=False)
class Frame:
    id: str
    session: Session
    parent: "Frame | None"
    url: str = "about:blank"
    document: Document = field(default_factory=Document)

    async def run(self, name: str, args: Any = None, nodes: Sequence[int] = ()) -> Any:
        """Call a page script here. DocumentGone if the frame navigates or goes away meanwhile."""
        try:
            result = await self.session.scripts.run_script(self.id, name, args, nodes)
        except TabClosedError as error:
            raise self._explained(error) from None
        if name in _VERBATIM:
            return result
        return scrub_json(result) if name in _FOR_MODELS else masked_for_caller(result)

    def run_in_background(self, name: str, args: Any = None) -> None:
        """Call a page script that tidies up, without waiting and whether or not the page is still there."""

        async def call() -> None:
            with contextlib.suppress(BrowserlabError):
                await self.run(name, args)

        spawn(call())

    async def send(self, method: str, params: Json | None = None) -> Json:
        """Send a command to the process that holds this frame."""
        try:
            return await self.session.send(method, params)
        except TabClosedError as error:
            raise self._explained(error) from None

    async def owner_node(self) -> int:
        """The backend node id of the <iframe> that holds this child frame."""
        assert self.parent
        try:
            return int((await self.parent.send("DOM.getFrameOwner", {"frameId": self.id}))["backendNodeId"])
        except ProtocolError:
            raise DocumentGone(started=False) from None

    async def accessibility_of(self, node: int) -> Json:
        """A node's entry in the browser's accessibility tree."""
        params = {"backendNodeId": node, "fetchRelatives": False}
        return dict((await self.session.send("Accessibility.getPartialAXTree", params))["nodes"][0])

    def lineage(self) -> Iterator["Frame"]:
        """This frame, then its ancestors."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def _explained(self, error: TabClosedError) -> Exception:
        *_, top = self.lineage()
        return error if top.session.end_fault else DocumentGone()


@dataclass(frozen=True)
class Move:
    """A frame has a new URL, a new document, or both."""

    frame: Frame
    url_before: str
    new_document: bool


class Frames:
    def __init__(self, session: Session, main_id: str) -> None:
        self.main = Frame(main_id, session, None)
        self.moved: Signal[Move] = Signal()
        self._frames = {main_id: self.main}

    def __iter__(self) -> Iterator[Frame]:
        return iter(list(self._frames.values()))

    def get(self, frame_id: str | None) -> Frame | None:
        return self._frames.get(frame_id or "")

    def children(self, parent: Frame) -> list[Frame]:
        """Those that the current call may see."""
        children = (each for each in self if each.parent is parent and each.url != HIDDEN)
        return list(filter(context.current().shows_frame, children))

    def follow(self, session: Session) -> None:
        """Track the frames of the tab's own session, or of an out-of-process frame's."""
        session.on("Page.frameAttached", lambda event: self._place(session, event["frameId"], event["parentFrameId"]))
        session.on("Page.frameNavigated", lambda event: self._navigated(session, event))
        session.on("Page.navigatedWithinDocument", self._moved_within)
        session.on("Page.frameDetached", self._detached)
        session.on("Page.lifecycleEvent", self._milestone)
        session.ended.connect(lambda _: self._session_ended(session))

    def adopt(self, session: Session, tree: Json) -> None:
        """Take in a `Page.getFrameTree` reply: frames that were there before we listened."""
        described = tree["frame"]
        known = self.get(described["id"])
        if known is None or known.session is not session or not known.document.loader_id:
            frame = self._place(session, described["id"], described.get("parentId"))
            if frame:
                frame.url = _url(described) if described["url"] not in ("", ":") else frame.url
                frame.document.loader_id = described["loaderId"]
                frame.document.is_pdf = _is_pdf(described)
        for child in tree.get("childFrames", []):
            self.adopt(session, child)

    def _place(self, session: Session, frame_id: str, parent_id: str | None) -> Frame | None:
        if frame := self.get(frame_id):
            frame.session = session
        elif parent := self.get(parent_id):
            frame = self._frames[frame_id] = Frame(frame_id, session, parent)
        return frame

    def _navigated(self, session: Session, event: Json) -> None:
        described = event["frame"]
        frame = self._place(session, described["id"], described.get("parentId"))
        if frame is None:
            return
        self._drop_children(frame)
        before, frame.url = frame.url, _url(described)
        frame.document = Document(described["loaderId"], is_pdf=_is_pdf(described))
        if event.get("type") == "BackForwardCacheRestore":
            frame.document.milestones |= {"DOMContentLoaded", "load"}
        self.moved.emit(Move(frame, before, new_document=True))

    def _moved_within(self, event: Json) -> None:
        if frame := self.get(event["frameId"]):
            before, frame.url = frame.url, event["url"]
            self.moved.emit(Move(frame, before, new_document=False))

    def _milestone(self, event: Json) -> None:
        frame = self.get(event["frameId"])
        if frame and frame.document.loader_id in ("", event["loaderId"]):
            frame.document.milestones.add(event["name"])

    def _detached(self, event: Json) -> None:
        # "swap" means that the frame lives on in another process, whose session may already have reported it.
        if (frame := self.get(event["frameId"])) and event.get("reason") != "swap":
            self._drop(frame)

    def _session_ended(self, session: Session) -> None:
        for frame in self:
            if frame.session is session and frame is not self.main:
                self._drop(frame)

    def _drop(self, frame: Frame) -> None:
        self._drop_children(frame)
        self._frames.pop(frame.id, None)
        frame.document = Document()

    def _drop_children(self, frame: Frame) -> None:
        for child in [each for each in self if each.parent is frame]:
            self._drop(child)


def _is_pdf(described: Json) -> bool:
    return described.get("mimeType") in ("application/pdf", "text/pdf")


def _url(described: Json) -> str:
    return str(described.get("unreachableUrl") or described["url"] + described.get("urlFragment", ""))
