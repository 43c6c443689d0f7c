"""The kernel's end of the extension's side panel: a chat for each site, and the workflows."""

import asyncio
import dataclasses
from dataclasses import dataclass

from browserlab import loop
from browserlab.agent.conversation import Conversation, Setup
from browserlab.agent.transcript import Chats, Transcript
from browserlab.annotations.annotations import AsyncAnnotations
from browserlab.browsers.bridge import UsersBrowser
from browserlab.cdp.session import Json
from browserlab.controller.lab_state import LabState
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, DeniedError
from browserlab.events import Unsubscribe
from browserlab.guard.policy import acting_as
from browserlab.tab.tab import AsyncTab
from browserlab.tab.users_tabs import join_users_tab
from browserlab.ui.chat import ChatPanel
from browserlab.ui.workflow_panel import panel_of

_PLACE = "The tab in use is the one that the person is looking at, in their own browser. Look at it first."


@dataclass(frozen=True)
class _Panel:
    browser: UsersBrowser
    id: str

    def send(self, kind: str, **fields: object) -> None:
        self.browser.send_to_panel({"panel": self.id, "kind": kind} | fields)


_watching: dict[_Panel, Unsubscribe] = {}
"""The panels that show the workflows. They go on doing so when the agent is replaced."""


def _tab_id(panel: _Panel, event: Json) -> str:
    return f"{panel.browser.name.removeprefix('user:')}:{event['tabId']}"


class SidePanels:
    def __init__(self, lab: LabState, setup: Setup | None) -> None:
        """Call it off the core's loop. A model that cannot be used fails here. Without one there is no chat."""
        self._lab = lab
        self._setup = setup and dataclasses.replace(setup, instructions=f"{_PLACE}\n\n{setup.instructions}")
        if setup:
            self._conversation()
        self._chats: dict[tuple[str, str], ChatPanel] = {}
        self._showing: dict[_Panel, ChatPanel] = {}
        self._in_order = asyncio.Lock()

    @loop.on_core
    async def start(self) -> None:
        """It takes the place of an earlier one."""
        bridge = self._lab.browsers.bridge
        bridge.on_panel = lambda browser, event: loop.spawn_for_lab(
            self._receive(_Panel(browser, event["panel"]), event)
        )
        await self._lab.browsers.start_bridge()
        for browser in bridge.browsers.values():
            browser.send_to_panel({"kind": "ready"})

    def _conversation(self) -> Conversation:
        assert self._setup
        return Conversation(self._lab, self._setup, chats=Chats(self._lab.home))

    async def _receive(self, panel: _Panel, event: Json) -> None:
        self._receive_for_workflows(panel, event)
        if not self._setup or event["kind"] in ("watch", "workflows"):
            return
        try:
            with acting_as("person"):
                if event["kind"] == "continue":
                    moved = await AsyncTab(await self._tab(panel, event)).continue_in_lab()
                    await self._chat_in(panel, moved._state)
                    return
                async with self._in_order:
                    await self._handle(panel, event)
        except BrowserlabError as error:
            panel.send("notice", text=str(error))
            if event.get("message", {}).get("type") == "say":
                panel.send("chat", chat=event.get("chat"), message=event["message"] | {"type": "unsent"})

    def _receive_for_workflows(self, panel: _Panel, event: Json) -> None:
        match event:
            case {"kind": "closed"} if panel in _watching:
                _watching.pop(panel)()
            case {"kind": "watch"}:
                if is_new := panel not in _watching:
                    sent = panel_of(self._lab, panel.browser.name).sent
                    _watching[panel] = sent.connect(lambda each: panel.send("workflows", message=each[0]))
                    panel.browser.connection.closed.connect(
                        lambda _: self._receive_for_workflows(panel, {"kind": "closed"})
                    )
                panel.send("watching", chats=bool(self._setup), anew=is_new)
            case {"kind": "workflows", "message": dict(message)}:
                beside = _tab_id(panel, event) if "tabId" in event else None
                panel_of(self._lab, panel.browser.name).receive(message | {"tab": beside})

    async def _handle(self, panel: _Panel, event: Json) -> None:
        chat = self._showing.get(panel)
        match event:
            case {"kind": "closed"}:
                self._showing.pop(panel, None)
            case {"kind": "follow"} if chat and chat.conversation.is_busy:
                panel.send("show", chat=chat.model_id)  # Its Stop button stays within reach.
            case {"kind": "follow", "site": str(site)}:
                chat = self._showing[panel] = await self._chat_about(panel.browser, site)
                panel.send("show", chat=chat.model_id)
            case {"kind": "follow"}:
                self._showing.pop(panel, None)
                panel.send("hide")
            case {"kind": "annotate", "on": bool(on)}:
                await AsyncTab(await self._tab(panel, event)).annotate(on)
                if not on:
                    await self._submit_notes(event["site"])
                panel.send("annotating", on=on)
            case {"kind": "chat", "message": dict(message)} if chat and event.get("chat") == chat.model_id:
                session = chat.conversation.tools._runner.session
                has_moved = (
                    session.used and session.used[-1].browser_name == "lab" and not session.used[-1].page.is_closed
                )
                if message.get("type") == "say" and not (has_moved or chat.conversation.is_busy):
                    session.use(await self._tab(panel, event))
                    panel.send("notice", text="")
                elif message.get("type") == "resume" and not chat.conversation.is_busy:
                    session.used = []
                chat.receive(message)

    async def _tab(self, panel: _Panel, event: Json) -> TabState:
        if event.get("paused"):
            raise DeniedError("You cancelled the debugging bar. Press Resume.")
        if "tabId" not in event:
            raise DeniedError('The site is not allowed. Press "Allow this site".')
        return await join_users_tab(self._lab, _tab_id(panel, event))

    async def _chat_in(self, panel: _Panel, tab: TabState) -> None:
        if chat := self._showing.get(panel):
            chat.conversation.tools._runner.session.use(tab)
        panel.send("notice", text="This chat now works in the lab's browser. A new chat comes back here.")

    async def _submit_notes(self, site: str) -> None:
        """The panel has no list to submit them from."""
        notes = self._lab.feature(AsyncAnnotations)
        for each in notes.store.all():
            if each.status == "draft" and each.url.startswith(f"{site}/"):
                await notes.submit(each.number)

    async def _chat_about(self, browser: UsersBrowser, site: str) -> ChatPanel:
        if (key := (browser.name, site)) not in self._chats:
            conversation = await asyncio.to_thread(self._conversation)
            conversation.start_over(Transcript(site=site))
            chat = self._chats[key] = ChatPanel(conversation)
            chat.sent.connect(lambda sent: self._forward(chat, sent[0]))
        return self._chats[key]

    def _forward(self, chat: ChatPanel, message: Json) -> None:
        for panel in [each for each, shown in self._showing.items() if shown is chat]:
            panel.send("chat", chat=chat.model_id, message=message)
