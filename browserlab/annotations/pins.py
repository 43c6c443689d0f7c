"""A tab's side of annotating: its mode, the clicks that pin, and the badges that its documents show."""

import asyncio
import contextlib

from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.annotations.elements import address_of, is_on
from browserlab.cdp.session import Json
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError
from browserlab.events import Signal, log
from browserlab.guard.policy import acting_as
from browserlab.loop import spawn
from browserlab.page.frames import Frame
from browserlab.page.shadows_and_listeners import reveal_closed_shadows


class Pins:
    def __init__(self, tab: TabState) -> None:
        self._notes = tab.lab.feature(AsyncAnnotations)
        self.changed: Signal[None] = Signal()
        self._tab = tab
        self._has_drawn = False
        self._numbers: dict[int, int] = {}
        """The number of the latest pin on each element, by the element's id."""
        self._recording_lock = asyncio.Lock()
        tab.page.script_message.connect(self._on_message)
        self._notes.redraws.append(self.redraw)
        tab.page.closed.connect(lambda _: self._notes.redraws.remove(self.redraw))
        tab.page.frames.moved.connect(lambda move: self._on_navigation(move.frame))

    async def set_annotating(self, on: bool) -> None:
        self._tab.is_annotating, self._has_drawn = on, True
        self.changed.emit(None)
        await self.redraw()

    async def redraw(self) -> None:
        if drawing := [spawn(self._draw(frame)) for frame in self._tab.page.frames]:
            await asyncio.wait(drawing, timeout=1)  # A frame that hangs gets its badges when it can.

    def _on_navigation(self, frame: Frame) -> None:
        if self._has_drawn or self._notes.store.folder.exists():
            spawn(self._draw(frame))

    async def _draw(self, frame: Frame) -> None:
        page, document = self._tab.page, frame.document
        with contextlib.suppress(BrowserlabError):  # The page has gone, or the list says what is wrong with the store.
            await page.until(
                lambda: "DOMContentLoaded" in document.milestones or frame.document is not document, at_most=5
            )
            own = [each for each in self._notes.store.all() if await is_on(each, page, frame)]
            if self._has_drawn or own:
                self._has_drawn = True
                if self._tab.is_annotating or any(">>>" in each.selector for each in own):
                    await reveal_closed_shadows(frame)
                await frame.run("setAnnotating", self._tab.is_annotating)
                badges = [
                    address_of(each) | {"number": each.number, "box": each.box, "resolved": each.status == "resolved"}
                    for each in own
                ]
                await frame.run("showBadges", badges)

    def _on_message(self, message: Json) -> None:
        if message["type"] == "badge":
            self._notes.note_presence(message["number"], gone=message["gone"])
        elif message["type"] in ("pin", "note", "unpin"):
            spawn(self._record(message))

    async def _record(self, message: Json) -> None:
        tab, frame = self._tab, self._tab.page.frames.get(message["frame"])
        async with self._recording_lock:
            try:
                with acting_as("person"):
                    if message["type"] == "pin" and frame:
                        self._numbers.pop(message["id"], None)
                        pinned = await self._notes.pin(tab, tab.refs.name(frame, message["id"]))
                        self._numbers[message["id"]] = pinned.number
                    elif number := self._numbers.pop(message["id"], None):
                        if message["type"] == "note":
                            await self._notes.edit(number, message["note"])
                        elif not self._notes.store.get(number).note:  # It may have been written in the list meanwhile.
                            await self._notes.delete(number)
            except BrowserlabError as error:
                log.warning("An annotation was not kept: %s", error)
