"""Records a tab and its popups: calls as the gate sees them, and a person's input as the page does."""

import asyncio
import contextlib
import dataclasses
import functools
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urlsplit

from browserlab import context, loop, urls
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
from browserlab.workflows.writes.watcher import POLL_SECONDS, WriteWatcher, current_view

# A navigation or a popup this soon after some input is taken for its effect.
_EFFECT_SECONDS = 5
_SWITCHING_SECONDS = 5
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
        self._navigated_by_page: set[TabState] = set()
        self._navigating_to: dict[TabState, str] = {}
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
        await self._switch_frames()  # Steps that the page has reported arrive before its answer does.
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
        recorded_step = RecordedStep(step, url or tab.page.url, element, is_login)
        if recorded_step.sends or recorded_step.rules.writes:
            recorded_step.watcher = self._writes.watcher
        elif step["kind"] in ("action", "navigate"):
            self._writes.end()
        self.draft.add(recorded_step)
        self._writes.entered[:] = _entered(self.draft)
        self._state.stepped.emit(None)

    def _follow(self, tab: TabState) -> None:
        page = tab.page
        self._tabs.append(tab)

        hook = functools.partial(self._record_call, tab)
        tab.hooks.append(hook)
        self._stops += [
            lambda: tab.hooks.remove(hook),
            page.script_message.connect(lambda message: self._record_persons_input(tab, message)),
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
        self._navigated_by_page.add(popup)
        loop.spawn(self._switch(popup.page.frames.main))

    def _leaving(self, tab: TabState, event: Json, *, by_page: bool) -> None:
        if event["frameId"] != tab.page.frames.main.id or event.get("disposition", "currentTab") != "currentTab":
            return
        if by_page:
            self._navigated_by_page.add(tab)
        else:
            self._navigating_to.setdefault(tab, event["url"])

    def _moved(self, tab: TabState, move: Move) -> None:
        if move.new_document:
            loop.spawn(self._switch(move.frame))
        if move.frame.parent or not move.new_document:
            return
        url, by_page = self._navigating_to.pop(tab, move.frame.url), tab in self._navigated_by_page
        self._navigated_by_page.discard(tab)
        if by_page and move.url_before != "about:blank":
            self._expect("navigation")
        elif not (by_page or self._calls) and urls.origin(url) != "null":
            self.add(tab, self.draft.navigate(url))  # The person used the address bar, or a button beside it.

    def _expect(self, what: str) -> None:
        """Note on the latest step that a navigation, popup or download followed it, so that a replay waits for that."""
        if self._calls or not self.draft.recorded:
            return
        last = self.draft.recorded[-1]
        is_only_typing = last.action == "type" and not last.sends
        if time.monotonic() - last.time < _EFFECT_SECONDS and last.rules.takes("expect") and not is_only_typing:
            expected = what if what == "download" else last.options.get("expect", what)
            last.step["options"] = last.options | {"expect": expected}

    def _dialog_closed(self, tab: TabState, event: Json) -> None:
        if self._dialog in ("confirm", "prompt") and "result" in event and not self._calls:
            text = self.draft.escaped(event.get("userInput") or None)
            self.add(tab, action("dialog", None, text, **({} if event["result"] else {"accept": False})))

    def _record_persons_input(self, tab: TabState, message: Json) -> None:
        """Takes a message from the page's recording script. While a call is acting, the input is that call's."""
        if message["type"] != "step" or self._calls or (frame := tab.page.frames.get(message["frame"])) is None:
            return
        recorded, name = self.draft.recorded, message["action"]
        if name == "double":
            if [each.action for each in recorded[-2:]] == ["click", "click"] and recorded[-1].element == recorded[
                -2
            ].element:
                recorded.pop()
                recorded[-1].step["options"] = recorded[-1].options | {"count": 2}
            return
        place = {"frame": urlsplit(frame.url).path} if frame.parent else {}
        target = self.draft.escaped(message["ways"] | place) if message.get("ways") else None
        element = (frame.document, message["id"]) if target else None
        if message.get("before"):
            self._writes.begin(tab.page, frame, PageView.of(frame, message["before"]))
        if target is None and name != "press":
            self.left_out.add(name)
        elif target and name == "type" and is_confidential(message["field"]):
            self._add_secret(tab, frame, target, message["field"], element, None)
        elif target and name == "upload":
            path = self.draft.parameter(field_name(target), description="A file's path")
            self.add(tab, action(name, target, path), element)
        else:
            options = {key: value for key, value in message.get("options", {}).items() if value}
            step = action(name, target, self.draft.escaped(message.get("value")), **options)
            if STEPS[name].needs_destination:
                step["destination"] = self.draft.escaped(message["destination"])
            self.add(tab, step, element)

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
        recorded = self.draft.recorded
        is_same_entry = recorded and recorded[-1].element == element and recorded[-1].rules.takes("submit")
        if typed is None and is_same_entry and not recorded[-1].sends:
            return
        if field["isLogin"]:
            for dropped in self.draft.drop_failed_sign_in(target, url or effective_url(frame)):
                self._secrets.discard(dropped.step.get("value"))
        username = next((each.step["value"] for each in reversed(recorded[-3:]) if each.action == "type"), None)
        *questions, step = self._secrets.steps(target, field, url or effective_url(frame), typed, username)
        if recorded and recorded[-1].element == element and recorded[-1].action == "click":
            recorded.pop()
        for each in questions:
            self.add(tab, each)
        options = {key: value for key, value in options.items() if STEPS[step["action"]].takes(key)}
        self.add(tab, step | ({"options": options} if options else {}), element, is_login=field["isLogin"], url=url)

    @contextlib.asynccontextmanager
    async def _record_call(self, tab: TabState, call: Call) -> AsyncIterator[None]:
        """The gate's hook around each call. Only a call that succeeds becomes a step."""
        name, node, url = call.action, call.found, tab.page.url
        rules, kind = call.rules.step, call.rules.recorded_as
        if context.current().is_inner:
            # It is no step, and the page must not report its click on a pager as a person's.
            with self._acting() if name == "click" else contextlib.nullcontext():
                yield
            return
        if _is_from_live_view(call) or kind == "parts":
            yield
            return
        if not (kind == "navigate" or (rules and rules.recorded)):
            if call.rules.effect.writes:
                self.left_out.add(name)
            yield
            if kind:
                await self._add_reading(tab, call)
            return
        field = await node.frame.run("secrecyOfField", node.id) if node and name == "type" else None
        is_secret, step = bool(field and is_confidential(field)), None
        with contextlib.suppress(call_steps.Unrecordable):
            without_secret = dataclasses.replace(call, given={"text": ""}) if is_secret else call
            step = await call_steps.input_step(tab, without_secret, self.draft)
        element, place = node and (node.frame.document, node.id), node and effective_url(node.frame)
        if name != "dialog":  # An open dialog blocks the page, and its answer continues the step that opened it.
            await self._writes.look_and_end()
            if (rules and rules.writes) or call.arguments.get("submit"):
                frame = node.frame if node else None
                self._writes.begin(tab.page, frame, await current_view(tab.page, frame))
        with self._acting():
            yield
        if step is None:
            self.left_out.add(name)
        elif is_secret and node and field:
            typed, options = call.given["text"], step.get("options", {})
            self._add_secret(tab, node.frame, step["target"], field, element, typed, place or url, **options)
        else:
            self.add(tab, step, element, is_login=name == "login", url=url)

    @contextlib.contextmanager
    def _acting(self) -> Iterator[None]:
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1

    async def _add_reading(self, tab: TabState, call: Call) -> None:
        name = f"rows{sum(each.kind == 'extract' for each in self.draft.recorded) + 1}"
        try:
            step = await call_steps.reading_step(tab, call, self.draft, name)
        except (call_steps.Unrecordable, BrowserlabError):
            self.left_out.add(call.action)
            return

        async def revise() -> None:
            step.update(await call_steps.reading_step(tab, call, self.draft, name))
            self._state.stepped.emit(None)

        self.add(tab, step)
        call.on_revised.append(revise)


def _is_from_live_view(call: Call) -> bool:
    """A person's keys and clicks pass the gate without a target. The page's script records them."""
    if call.rules.step is None or call.target is not None or call.at_focus:
        return False
    return call.rules.step.target == "needed" or (call.action == "press" and not call.intent.keys)


def _entered(draft: Draft) -> list[str]:
    """The texts that the steps enter, without the user's name before a password, which is no value of a row."""
    recorded = draft.recorded
    own = [each for at, each in enumerate(recorded, 1) if at == len(recorded) or not recorded[at].is_login]
    values = [each.step.get("value") for each in own if each.rules.enters == "text"]
    texts = [text for each in values for text in (each if isinstance(each, list) else [each])]
    return [resolved(each, {}) for each in texts if isinstance(each, str) and not names_in(each)]


class RecordedWrites:
    """Watches what follows each recorded step that may write, until the next input."""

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
        await asyncio.sleep(POLL_SECONDS)
        await watcher.look()
