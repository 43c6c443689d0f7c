"""A person's input from a live view. It passes the gate in the order that it came, and what is typed is not logged."""

import asyncio
import base64
import collections
import contextlib
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

from browserlab.cdp.session import Json, Session
from browserlab.controller.call import Call, Intent
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError, TooLargeError
from browserlab.events import Signal
from browserlab.files import save_file
from browserlab.guard.policy import acting_as
from browserlab.interact.copying import copied_by
from browserlab.interact.elements import Element, Node
from browserlab.interact.frame_owners import focused
from browserlab.interact.keys import Key
from browserlab.interact.lists import native_select
from browserlab.interact.locate import locate, node_of
from browserlab.interact.mouse import Button
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON
from browserlab.known_secrets import REDACTED
from browserlab.loop import spawn
from browserlab.page.upload_files import intercept_file_chooser, readable_by_browser

MAX_UPLOAD_BYTES = 100 << 20

_LOGGED_KEYS = ("Enter", "Tab", "Escape")
_KEYS_THAT_OPEN_LISTS = (" ", "Enter", "F4", "ArrowDown", "ArrowUp")
_TEXT_OF_KEYS = {"Enter": "\r"}
_BUTTONS: tuple[Button, ...] = ("left", "middle", "right")


class PersonInput:
    """`needs` tells of what a screencast cannot show: a select list, a file chooser, copied text, or an error."""

    def __init__(self, tab: TabState) -> None:
        self.needs: Signal[Json] = Signal()
        self._tab = tab
        self._events: collections.deque[Json] = collections.deque()
        self._sending: asyncio.Task[None] | None = None
        self._typing = False
        self._drag: Json | None = None
        self._chooser: tuple[Session, str, int] | None = None
        self._files: dict[str, bytearray] = {}
        self._list: Element | None = None
        self._offered: list[Json] = []
        self._copied: str | None = None
        self._view: str | None = None
        """The view that the latest input came from. A tab may be shown in several."""
        tab.takeover.changed.connect(lambda _: self._takeover_changed())
        tab.page.session_added.connect(self._follow)
        tab.page.session.on("Input.dragIntercepted", lambda event: setattr(self, "_drag", event["data"]))
        for session in tab.page.sessions:
            self._follow(session)
        self._takeover_changed()

    def feed(self, event: Json) -> None:
        """It is dropped unless the person has the tab."""
        if not self._tab.takeover.is_taken:
            return
        if self._events and event["kind"] == self._events[-1]["kind"] == "move":
            self._events.pop()
        self._events.append(event)
        if self._sending is None or self._sending.done():
            self._sending = spawn(self._send_all())

    def _tell_view(self, message: Json) -> None:
        self.needs.emit(message | {"to": self._view})

    def _follow(self, session: Session) -> None:
        session.on("Page.fileChooserOpened", lambda event: self._chooser_opened(session, event))
        if self._tab.takeover.is_taken:
            intercept_file_chooser(session, enabled=True)

    def _takeover_changed(self) -> None:
        page, taken = self._tab.page, self._tab.takeover.is_taken
        self._typing, self._drag, self._copied, self._view = False, None, None, None
        self._tab.inputs.mouse.intercept_drags(enabled=taken)
        for session in page.sessions:
            intercept_file_chooser(session, enabled=taken)
        if not taken:
            self._tab.inputs.release_all()

    def _chooser_opened(self, session: Session, event: Json) -> None:
        if self._tab.takeover.is_taken and "backendNodeId" in event:
            self._chooser, self._files = (session, event["frameId"], event["backendNodeId"]), {}
            multiple = event["mode"] == "selectMultiple"
            self._tell_view({"type": "chooser", "multiple": multiple, "limit": MAX_UPLOAD_BYTES})

    async def _send_all(self) -> None:
        with acting_as("person"):
            while self._events:
                event = self._events.popleft()
                self._view = event.get("view")
                handle: Callable[[Json], Awaitable[None]] | None = getattr(self, f"_on_{event['kind']}", None)
                try:
                    with contextlib.suppress(*PAGE_MOVED_ON):
                        if handle:
                            await handle(event)
                except BrowserlabError as error:
                    self._tell_view({"type": "problem", "text": str(error)})

    async def _perform(self, call: Call, send: Callable[[Call], Awaitable[object]]) -> None:
        async def act(call: Call) -> None:
            with contextlib.suppress(*PAGE_MOVED_ON):
                await send(call)

        await on_tab(self._tab, call, act)

    async def _perform_unrecorded(self, send: Callable[[], Awaitable[object]]) -> None:
        """For what is only a part of an action that is on record."""
        await self._perform(Call("input", recorded=False), lambda _: send())

    def _place_pointer(self, event: Json) -> None:
        inputs = self._tab.inputs
        inputs.mouse.position = (float(event["x"]), float(event["y"]))
        inputs.keyboard.modifiers = int(event["modifiers"])

    async def _on_move(self, event: Json) -> None:
        mouse = self._tab.inputs.mouse
        self._place_pointer(event)
        if data := self._drag:
            await self._perform_unrecorded(
                lambda: asyncio.gather(mouse.drag("dragEnter", data), mouse.drag("dragOver", data))
            )
        else:
            await self._perform_unrecorded(lambda: mouse.move(mouse.position))

    async def _on_down(self, event: Json) -> None:
        tab, button = self._tab, _BUTTONS[event["button"]]
        self._place_pointer(event)
        self._typing = False

        async def press(call: Call) -> None:
            with contextlib.suppress(BrowserlabError, NotYet):  # A scroll bar is no element.
                call.found = await locate(tab.page, tab.refs, tab.inputs.mouse.position)
            if not (button == "left" and await self._offers_list(call.found)):
                await tab.inputs.mouse.down(button, event["count"])

        await self._perform(Call("click", {"button": button}), press)

    async def _on_up(self, event: Json) -> None:
        mouse, button = self._tab.inputs.mouse, _BUTTONS[event["button"]]
        self._place_pointer(event)
        if data := self._drag:
            self._drag = None
            await self._perform_unrecorded(
                lambda: asyncio.gather(*(mouse.drag(kind, data) for kind in ("dragEnter", "dragOver", "drop")))
            )
        if mouse.is_held(button):
            await self._perform_unrecorded(lambda: mouse.up(button, event["count"]))

    async def _on_wheel(self, event: Json) -> None:
        self._place_pointer(event)
        self._tab.inputs.mouse.wheel(float(event["dx"]), float(event["dy"]))  # Its answer waits for the scrolling.

    async def _on_key(self, event: Json) -> None:
        keyboard, name = self._tab.inputs.keyboard, str(event["key"])
        text = name if len(name) == 1 else _TEXT_OF_KEYS.get(name, "")
        key = Key(name, str(event["code"]), int(event["number"]), text)
        keyboard.modifiers = int(event["modifiers"])
        if not event["down"]:
            await self._perform_unrecorded(lambda: keyboard.up(key))
        elif event.get("copies"):
            await self._copy(key)
        elif name in _KEYS_THAT_OPEN_LISTS and await self._offers_list(await self._focus()):
            return
        elif name in _LOGGED_KEYS:
            self._typing = False
            await self._perform(Call("press", {"keys": name}), lambda _: keyboard.down(key))
        elif key.text:
            await self._type(lambda: keyboard.down(key))
        else:
            await self._perform_unrecorded(lambda: keyboard.down(key))

    async def _copy(self, key: Key) -> None:
        """The view gets an answer whatever happens, since it counts the copies that are under way."""
        tab, self._copied = self._tab, ""

        async def copy() -> None:
            self._copied = await copied_by(tab.page, lambda: tab.inputs.keyboard.down(key))

        try:
            await self._perform_unrecorded(copy)
        finally:
            self._tell_view({"type": "copied", "text": self._copied or "", "secret": self._copied is None})

    async def _on_text(self, event: Json) -> None:
        text = str(event["text"])
        if event.get("overtakesCopy") and self._copied:  # It was pasted before the copy reached the clipboard.
            text = self._copied
        await self._type(lambda: self._tab.inputs.keyboard.insert(text))

    async def _on_composing(self, event: Json) -> None:
        await self._type(lambda: self._tab.inputs.keyboard.compose(str(event["text"])))

    async def _type(self, send: Callable[[], Awaitable[object]]) -> None:
        """A run of keys is one record, which names the field and nothing of the text."""
        began, self._typing = not self._typing, True
        found = await self._focus() if began else None
        await self._perform(Call("type", {"text": REDACTED}, found=found, recorded=began), lambda _: send())

    async def _focus(self) -> Node | None:
        async def find(_: Call) -> Node | None:
            frame, active = await focused(self._tab.page)
            return await node_of(self._tab.refs, frame, active["id"]) if active else None

        return await on_tab(self._tab, Call("find", recorded=False), find)

    async def _offers_list(self, node: Node | None) -> bool:
        if node is None or self._tab.is_annotating:
            return False
        element = node.element
        if (element.tag, element.role) != ("select", "combobox") or "disabled" in element.states:
            return False
        self._list, self._offered = element, await node.frame.run("optionsInPopup", node.id)
        self._tell_view({"type": "list", "name": element.name, "options": self._offered})
        return True

    async def _on_choice(self, event: Json) -> None:
        if option := next((each for each in self._offered if each["index"] == event["index"]), None):
            name = native_select.name_of_option(self._offered, option)
            call = Call("select", {"option": name}, target=self._list, intent=Intent(texts=(name,)))
            await self._perform(call, lambda call: native_select.choose_offered(self._tab.inputs, call.node, option))

    async def _on_file(self, event: Json) -> None:
        """A piece of a file that the person has chosen."""
        self._files.setdefault(str(event["name"]), bytearray()).extend(base64.b64decode(event["data"]))
        if sum(map(len, self._files.values())) > MAX_UPLOAD_BYTES:
            self._chooser, self._files = None, {}
            raise TooLargeError(f"the files pass the limit of {MAX_UPLOAD_BYTES >> 20} MiB. Use tab.upload.")

    async def _on_files(self, _: Json) -> None:
        chooser, files, self._chooser, self._files = self._chooser, self._files, None, {}
        if chooser:
            session, frame_id, node_id = chooser
            folder = self._tab.lab.home / "uploads" / secrets.token_hex(6)
            paths = [save_file(folder / Path(name).name, bytes(data), private=True) for name, data in files.items()]
            call = Call("upload", {"path": [path.name for path in paths]})
            readable = await readable_by_browser(self._tab.page, paths)
            await self._perform(call, lambda _: session.scripts.give_files(frame_id, node_id, readable))
