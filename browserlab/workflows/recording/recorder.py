"""Records a tab and its popups: calls as the gate sees them, and a person's input as the page does."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

from browserlab import loop, urls
from browserlab.controller.actions import STEPS
from browserlab.controller.allowed_origins import effective_url
from browserlab.controller.call import Call
from browserlab.controller.tab_state import TabState
from browserlab.deadline import Deadline
from browserlab.errors import BrowserlabError
from browserlab.events import Unsubscribe
from browserlab.interact.typed_secrets import is_confidential
from browserlab.page.frames import Frame, Move
from browserlab.page.page import Page
from browserlab.workflows.format.variables import names_in, resolved
from browserlab.workflows.recording import call_steps
from browserlab.workflows.recording.draft import Draft, Json, RecordedStep, action
from browserlab.workflows.recording.parameterize import field_name
from browserlab.workflows.recording.secret_steps import SecretSteps
from browserlab.workflows.state import WorkflowState
from browserlab.workflows.writes.page_messages import PageView
from browserlab.workflows.writes.watcher import BETWEEN_LOOKS, WriteWatcher, current_view

# A navigation or a popup this soon after some input is taken for its effect.
_EFFECT_SECONDS = 5
_SWITCHING_SECONDS = 5
_NOT_STEPS = ("eval", "fetch")
_WATCHED_SECONDS = 30
_LAST_ANSWER_SECONDS = 10


class Recorder:
    def __init__(self, state: WorkflowState, tab: TabState) -> None:
        self.draft, self.tab = Draft(), tab
        self.left_out: set[str] = set()
        self._state, self._secrets = state, SecretSteps(tab.lab.vault)
        self._tabs: list[TabState] = []
        self._stops: list[Unsubscribe] = []
        self._calls = 0
        self._asked_by_page: set[TabState] = set()
        self._bound_for: dict[TabState, str] = {}
        self._dialog: str | None = None
        self._writes = RecordedWrites()
        self._is_on = False

    async def start(self) -> None:
        self.tab.check_open()
        self._secrets.known = await asyncio.to_thread(self.tab.lab.vault.all)
        if urls.origin(self.tab.page.url) != "null":
            self.draft.add(RecordedStep(self.draft.navigate(self.tab.page.url)))
        self._is_on = True
        self._follow(self.tab)
        self._state.recorders.append(self)
        self._state.changed.emit(None)
        await self._switch_frames()

    async def stop(self) -> None:
        if not self._is_on:
            return
        self._is_on = False
        await self._switch_frames()  # What the page has told before it answers is heard first.
        await self._writes.finish()
        while self._stops:
            self._stops.pop()()
        self._state.recorders.remove(self)
        self._state.changed.emit(None)
        await asyncio.to_thread(self._secrets.keep)
        if self.left_out:
            loop.warn(
                f"These calls are not in the recording: {', '.join(sorted(self.left_out))}. Add steps if it needs them."
            )
        for name in sorted(self._secrets.unsaved):
            remedy = f"Keep it with lab.secrets.add({name!r}, origin=...)."
            loop.warn(f"The workflow has a password by its name only. {remedy}")

    def add(self, tab: TabState, step: Json, element: object = None, *, is_login: bool = False, url: str = "") -> None:
        if tab is not self.tab and tab in self._tabs:
            self.tab = tab
            self.draft.add(RecordedStep(action("switch_tab", value=self._tabs.index(tab) + 1)))
        take = RecordedStep(step, url or tab.page.url, element, is_login)
        if take.sends or take.is_a("dialog", "drag", "upload"):
            take.watcher = self._writes.watcher
        elif step["kind"] in ("action", "navigate"):
            self._writes.end()
        self.draft.add(take)
        self._writes.entered[:] = _entered(self.draft)
        self._state.stepped.emit(None)

    def _follow(self, tab: TabState) -> None:
        page = tab.page
        self._tabs.append(tab)

        def witness(call: Call) -> contextlib.AbstractAsyncContextManager[None]:
            return self._witness(tab, call)

        tab.hooks.append(witness)
        self._stops += [
            lambda: tab.hooks.remove(witness),
            page.told.connect(lambda told: self._told(tab, told) if told["type"] == "step" else None),
            page.frames.moved.connect(lambda move: self._moved(tab, move)),
            page.popup_opened.connect(lambda popup: self._opened(tab.lab.tabs[popup])),
            page.downloads.began.connect(lambda _: self._expect("download")),
            page.session.on("Page.frameRequestedNavigation", lambda event: self._leaving(tab, event, by_page=True)),
            page.session.on("Page.frameStartedNavigating", lambda event: self._leaving(tab, event, by_page=False)),
            page.session.on("Page.javascriptDialogClosed", lambda event: self._dialog_closed(tab, event)),
            page.dialogs.opened.connect(lambda dialog: setattr(self, "_dialog", dialog.kind)),
        ]

    async def _switch_frames(self) -> None:
        await asyncio.gather(*(self._switch(frame) for tab in self._tabs for frame in tab.page.frames))

    async def _switch(self, frame: Frame) -> None:
        with contextlib.suppress(BrowserlabError, TimeoutError):
            async with Deadline(_SWITCHING_SECONDS, step=_SWITCHING_SECONDS):
                await frame.run("setRecording", self._is_on)

    def _opened(self, popup: TabState) -> None:
        self._expect("popup")
        self._follow(popup)
        self._asked_by_page.add(popup)
        loop.spawn(self._switch(popup.page.frames.main))

    def _leaving(self, tab: TabState, event: Json, *, by_page: bool) -> None:
        if event["frameId"] == tab.page.frames.main.id and event.get("disposition", "currentTab") == "currentTab":
            self._asked_by_page.add(tab) if by_page else self._bound_for.setdefault(tab, event["url"])

    def _moved(self, tab: TabState, move: Move) -> None:
        if move.new_document:
            loop.spawn(self._switch(move.frame))
        if move.frame.parent or not move.new_document:
            return
        url, by_page = self._bound_for.pop(tab, move.frame.url), tab in self._asked_by_page
        self._asked_by_page.discard(tab)
        if by_page and move.url_before != "about:blank":
            self._expect("navigation")
        elif not (by_page or self._calls) and urls.origin(url) != "null":
            self.add(tab, self.draft.navigate(url))  # The address bar, or a button of the browser's.

    def _expect(self, what: str) -> None:
        """A replay waits for it, however late it comes."""
        last = self.draft.takes[-1] if self.draft.takes and not self._calls else None
        if last and time.monotonic() - last.time < _EFFECT_SECONDS and last.step["kind"] == "action":
            options = last.step.get("options", {})
            if STEPS[last.step["action"]].takes("expect") and (not last.is_a("type") or options.get("submit")):
                last.step["options"] = options | {"expect": what if what == "download" else options.get("expect", what)}

    def _dialog_closed(self, tab: TabState, event: Json) -> None:
        if self._dialog in ("confirm", "prompt") and "result" in event and not self._calls:
            text = self.draft.said(event.get("userInput") or None)
            self.add(tab, action("dialog", None, text, **({} if event["result"] else {"accept": False})))

    def _told(self, tab: TabState, told: Json) -> None:
        frame, takes, name = tab.page.frames.get(told["frame"]), self.draft.takes, told["action"]
        if self._calls or frame is None:
            return
        if name == "double":
            if (
                len(takes) > 1
                and takes[-1].is_a("click")
                and takes[-2].is_a("click")
                and takes[-1].element == takes[-2].element
            ):
                takes.pop()
                takes[-1].step["options"] = takes[-1].step.get("options", {}) | {"count": 2}
            return
        place = {"frame": urlsplit(frame.url).path} if frame.parent else {}
        target = self.draft.said(told["ways"] | place) if told.get("ways") else None
        element = (frame.document, told["id"]) if target else None
        if told.get("before"):
            self._writes.begin(tab.page, frame, PageView.of(frame, told["before"]))
        if target is None and name != "press":
            self.left_out.add(name)
        elif target and name == "type" and is_confidential(told["field"]):
            self._add_secret(tab, frame, target, told["field"], element, None)
        elif target and name == "upload":
            self.add(
                tab,
                action(name, target, self.draft.parameter(field_name(target), description="A file's path")),
                element,
            )
        else:
            options = {key: value for key, value in told.get("options", {}).items() if value}
            step = action(name, target, self.draft.said(told.get("value")), **options)
            self.add(
                tab, step | ({"destination": self.draft.said(told["destination"])} if name == "drag" else {}), element
            )

    def _add_secret(
        self,
        tab: TabState,
        frame: Frame,
        target: Json,
        field: Json,
        element: object,
        typed: str | None,
        url: str = "",
        **options: Any,
    ) -> None:
        takes = self.draft.takes
        is_same_entry = takes and takes[-1].element == element and takes[-1].is_a("login", "type")
        if typed is None and is_same_entry and not takes[-1].sends:
            return
        if field["isLogin"]:
            for dropped in self.draft.drop_failed_sign_in(target, url or effective_url(frame)):
                self._secrets.discard(dropped.step.get("value"))
        username = next((each.step["value"] for each in reversed(takes[-3:]) if each.is_a("type")), None)
        *questions, step = self._secrets.steps(target, field, url or effective_url(frame), typed, username)
        if takes and takes[-1].element == element and takes[-1].is_a("click"):
            takes.pop()
        for each in questions:
            self.add(tab, each)
        options = {key: value for key, value in options.items() if STEPS[step["action"]].takes(key)}
        self.add(tab, step | ({"options": options} if options else {}), element, is_login=field["isLogin"], url=url)

    @contextlib.asynccontextmanager
    async def _witness(self, tab: TabState, call: Call) -> AsyncIterator[None]:
        """Only a call that succeeds is a step. A person's keys and presses pass the gate without a target."""
        name, node, url = call.action, call.found, tab.page.url
        is_persons = (
            name in STEPS
            and call.target is None
            and not call.at_focus
            and (STEPS[name].target == "needed" or (name == "press" and not call.intent.keys))
        )
        if name in _NOT_STEPS and call.rules.effect.writes:
            self.left_out.add(name)
        if call.rules.recorded_as != "input" or is_persons:
            yield
            if call.rules.recorded_as == "reading":
                await self._add_reading(tab, call)
            return
        field = await node.frame.run("secrecyOfField", node.id) if node and name == "type" else None
        is_secret, step = bool(field and is_confidential(field)), None
        with contextlib.suppress(call_steps.Unrecordable):
            step = await call_steps.input_step(
                tab, dataclasses.replace(call, given={"text": ""}) if is_secret else call, self.draft
            )
        element, place = node and (node.frame.document, node.id), node and effective_url(node.frame)
        if name != "dialog":
            await self._writes.look_and_end()
        if name in ("click", "press", "drag", "upload") or call.arguments.get("submit"):
            frame = node.frame if node else None
            self._writes.begin(tab.page, frame, await current_view(tab.page, frame))
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
        if step is None:
            self.left_out.add(name)
        elif is_secret and node and field:
            self._add_secret(
                tab,
                node.frame,
                step["target"],
                field,
                element,
                call.given["text"],
                place or url,
                **step.get("options", {}),
            )
        else:
            self.add(tab, step, element, is_login=name == "login", url=url)

    async def _add_reading(self, tab: TabState, call: Call) -> None:
        name = f"rows{sum(each.step['kind'] == 'extract' for each in self.draft.takes) + 1}"
        try:
            self.add(tab, await call_steps.reading_step(tab, call, self.draft, name))
        except (call_steps.Unrecordable, BrowserlabError):
            self.left_out.add(call.action)


def _entered(draft: Draft) -> list[str]:
    """Without the user's name before a password, which is no value of a row."""
    takes = draft.takes
    own = [each for at, each in enumerate(takes, 1) if at == len(takes) or not takes[at].is_login]
    values = [each.step.get("value") for each in own if each.is_a("type", "select", "dialog")]
    texts = [text for each in values for text in (each if isinstance(each, list) else [each])]
    return [resolved(each, {}) for each in texts if isinstance(each, str) and not names_in(each)]


class RecordedWrites:
    def __init__(self) -> None:
        self.entered: list[str] = []
        self.watcher: WriteWatcher | None = None
        self._looking: asyncio.Task[None] | None = None

    def begin(self, page: Page, frame: Frame | None, before: PageView | None) -> WriteWatcher:
        self.end()
        self.watcher = WriteWatcher(page, frame, before, self.entered)
        self._looking = loop.spawn(_keep_looking(self.watcher))
        return self.watcher

    def end(self) -> None:
        if self.watcher and self._looking:
            self.watcher.close()
            self._looking.cancel()
        self.watcher = None

    async def look_and_end(self) -> None:
        """Before a call of code, which may come at once."""
        if self.watcher:
            await self.watcher.look(is_settled=True)
        self.end()

    async def finish(self) -> None:
        if self.watcher:
            await self.watcher.wait(_LAST_ANSWER_SECONDS)
        self.end()


async def _keep_looking(watcher: WriteWatcher) -> None:
    end = time.monotonic() + _WATCHED_SECONDS
    while time.monotonic() < end and not watcher.page.is_closed:
        await asyncio.sleep(BETWEEN_LOOKS)
        await watcher.look()
