"""A tab, live in a cell."""

import asyncio
import base64
import collections
import contextlib
import time
from collections.abc import Mapping
from typing import Any

from browserlab import loop
from browserlab.annotations.pins import Pins
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.person_input import PersonInput
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import BrowserlabError
from browserlab.events import Unsubscribe
from browserlab.guard.policy import current_actor
from browserlab.guard.secret_text import redact_url
from browserlab.page.capture import capture_jpeg
from browserlab.page.frames import Move
from browserlab.page.screens import PRESETS
from browserlab.tab.outcome import public_tab
from browserlab.ui.device_panel import choose, chooser_of
from browserlab.ui.frame_feed import FrameFeed
from browserlab.ui.toolbar import Toolbar
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet
from browserlab.webhid.device_state import DeviceState

_STILL_SECONDS = 3
# A person who has closed the notebook's page does not hold the tab for ever.
_ABANDONED_SECONDS = 120

# ipywidgets keeps a widget until it is closed, and a view keeps its tab with all its logs.
_ENDED_KEPT = 3

_NO_HISTORY = {"back": False, "forward": False}

_views: dict[TabState, "LiveView"] = {}
_ended: collections.deque["LiveView"] = collections.deque()


class LiveView(Toolbar, Widget):
    """It starts on its own tab, and follows the active one unless that has a view of its own."""

    _esm = module("live-view")
    _css = stylesheet("live-view")

    def __init__(self, tab: TabState, *, follows_all: bool = False) -> None:
        super().__init__()
        self.has_ended = False
        self._follows_all = follows_all
        self._home = self._tab = tab
        self._follows = True
        self._feed = FrameFeed(tab.page, self.send, lambda: loop.spawn_for_lab(self._report_afresh()))
        self._ticker: collections.deque[Json] = collections.deque(maxlen=3)
        self._on_shown_tab: list[Unsubscribe] = []
        self._history = _NO_HISTORY
        self._report_due = False
        self._present_at = time.monotonic()
        loop.core_loop().call_soon_threadsafe(self._start)

    def still(self) -> Json:
        picture = loop.run(self._go_home())
        return {"text/plain": repr(public_tab(self._home))} | ({"image/jpeg": picture} if picture else {})

    async def _go_home(self) -> str | None:
        for view in list(_views.values()):
            if view is self or view._tab is self._home:
                view._switch(view._home)
        with contextlib.suppress(BrowserlabError, NotYet, TimeoutError):
            async with asyncio.timeout(_STILL_SECONDS):
                return base64.b64encode(await capture_jpeg(self._home.page)).decode()
        return None

    def _start(self) -> None:
        lab = self._home.lab
        self._subscriptions += lab.activated.connect(self._activated), lab.audit.appended.connect(self._recorded)
        self._switch(self._home, anew=True)

    def _stop(self) -> None:
        if self.has_ended:
            return
        self.has_ended = True
        _ended.append(self)
        if len(_ended) > _ENDED_KEPT:
            _ended.popleft().close()  # Its cell goes on to show its still.
        if _views.get(self._home) is self:
            del _views[self._home]
        self._feed.close()
        self._subscriptions += self._on_shown_tab
        super()._stop()

    def _bring_up(self, tab: TabState, view: str) -> None:
        """Show a tab that the person has opened or chosen. A view that ended with its tabs starts again."""
        if not self.has_ended:
            self._switch(tab)
        elif self.comm is not None:
            _ended.remove(self)
            self.has_ended, self._home = False, tab
            if not self._follows_all:
                _views.setdefault(tab, self)
            self._start()
            self._on_look(view, {})

    def _switch(self, tab: TabState, *, anew: bool = False) -> None:
        if tab is self._tab and not anew:
            return
        for unsubscribe in self._on_shown_tab:
            unsubscribe()
        # A person who was at work goes on in the tab that is now in front, such as a login's popup.
        earlier, self._tab = self._tab, tab
        ends_hand_over = earlier.page.is_closed and earlier.takeover.reason
        if earlier is not tab and earlier.takeover.is_taken and not ends_hand_over:
            tab.takeover.take()
            if not earlier.takeover.reason:
                earlier.takeover.release()
        if earlier.is_annotating and not tab.is_annotating:
            loop.spawn_for_lab(tab.feature(Pins).set_annotating(True))
        page = self._feed.page = tab.page
        signals: list[Any] = [page.frames.moved, page.dialogs.opened, page.downloads.began]
        signals += [tab.takeover.changed, tab.feature(Pins).changed, tab.lab.feature(DeviceState).changed]
        self._on_shown_tab = [signal.connect(lambda _: self._report_soon()) for signal in signals]
        self._on_shown_tab += tab.agent_acting.connect(self._driven), tab.feature(PersonInput).needs.connect(self.send)
        self._on_shown_tab.append(page.frames.moved.connect(self._moved))
        if earlier is not tab:
            self._history = _NO_HISTORY
            self.send({"type": "left"})
        self._feed.restart()
        self._report()
        self._report_soon()

    def _moved(self, move: Move) -> None:
        """Errors and lists were about the page that has gone. The browser's error page is what an error is about."""
        if move.new_document and move.frame.parent is None and not move.frame.document.failure:
            self.send({"type": "left"})

    def _activated(self, tab: TabState | None) -> None:
        recent = self._home.lab.recent
        if self._tab.page.is_closed and recent:
            self._switch(self._home if self._home in recent else recent[-1])
        elif tab and self._follows and (self._follows_all or _views.get(tab, self) is self):
            self._switch(tab)
        self._report()
        if not recent or (self._home.page.is_closed and not (self._feed.viewers or self._follows_all)):
            self._stop()

    def _recorded(self, record: Mapping[str, Any]) -> None:
        self._ticker.append({name: record[name] for name in ("actor", "action", "element", "outcome")})
        self._report_soon()

    def _driven(self, call: Call) -> None:
        element = call.found.element if call.found else None
        if self._feed.viewers:
            about = {"actor": current_actor(), "action": call.action, "target": element and element.description}
            self.send(
                {"type": "driven", "box": element and element.box, "pointer": self._tab.inputs.mouse.position} | about
            )

    def _report_soon(self) -> None:
        if self._feed.viewers and not self._report_due:
            self._report_due = True
            asyncio.get_running_loop().call_later(0.05, lambda: loop.spawn_for_lab(self._report_afresh()))

    async def _report_afresh(self) -> None:
        await asyncio.gather(self._read_history(), *(page.window_title() for page in self._home.lab.tabs))
        self._report()

    async def _read_history(self) -> None:
        tab = self._tab
        with contextlib.suppress(BrowserlabError, NotYet):
            entries, index = await tab.page.navigation.history()
            if tab is self._tab:
                self._history = {"back": index > 0, "forward": index < len(entries) - 1}

    def _report(self) -> None:
        tab, page, self._report_due = self._tab, self._tab.page, False
        dialog, screen, tabs = page.dialogs.open, page.emulation.screen, tab.lab.tabs.values()
        status = {
            "tab": tab.id,
            "page": page.target_id,
            "tabs": [{"id": each.id, "title": _label_of(each)} for each in tabs],
            "url": redact_url(page.url)[:2000],
            "history": _NO_HISTORY if page.is_closed else self._history,
            "health": self._health(),
            "usersBrowser": page.browser.is_users_browser and ("Operating" if page.browser.takes_input else "Reading"),
            "age": self._feed.age,
            "held": tab.takeover.is_taken,
            "reason": next((each.takeover.reason for each in tabs if each.takeover.reason), None),
            "annotating": tab.is_annotating,
            "dialog": dialog and {"kind": dialog.kind, "message": dialog.message[:2000], "default": dialog.default},
            "devices": chooser_of(tab),
            "downloads": [{"name": each.name, "state": each.state} for each in page.downloads.all],
            "ticker": list(self._ticker),
            "options": {
                "device": screen.device or "",
                "zoom": screen.zoom,
                "rate": self._feed.rate,
                "quality": self._feed.quality,
                "follow": self._follows,
            },
        }
        self.send({"type": "status"} | status)

    def _health(self) -> str:
        page = self._tab.page
        if page.is_closed:
            return "closed"
        if page.crashed:
            return "crashed"
        if page.dialogs.open:
            return "dialog"
        return "stalled" if self._feed.is_stalled else "alive"

    def _on_hello(self, view: str, _: Json) -> None:
        self.send({"type": "presets", "names": list(PRESETS), "to": view})
        self._report()

    def _on_look(self, view: str, _: Json) -> None:
        self._present_at = time.monotonic()
        if self._subscriptions:
            self._feed.look(view)

    def _on_leave(self, view: str, _: Json) -> None:
        self._feed.leave(view)

    def _on_drawn(self, _: str, message: Json) -> None:
        self._feed.acknowledge(message["number"])

    def _on_input(self, _: str, message: Json) -> None:
        self._tab.feature(PersonInput).feed(message)

    async def _on_choose(self, _: str, message: Json) -> None:
        await choose(self._home.lab, message)

    def _on_switch(self, view: str, message: Json) -> None:
        if tab := next((each for each in self._home.lab.recent if each.id == message["tab"]), None):
            self._bring_up(tab, view)
            tab.lab.activate(tab)

    def _on_stream(self, _: str, message: Json) -> None:
        self._feed.rate, self._feed.quality = min(max(1, message["rate"]), 60), min(max(10, message["quality"]), 100)
        self._follows = message["follow"]
        self._feed.restart()

    def _on_hold(self, _: str, message: Json) -> None:
        if message["on"]:
            self._tab.takeover.take()
            self._release_if_abandoned()
        else:
            for tab in self._home.lab.recent:
                if tab is self._tab or tab.takeover.reason:
                    tab.takeover.release()

    def _release_if_abandoned(self) -> None:
        if time.monotonic() - self._present_at > _ABANDONED_SECONDS and not self._tab.takeover.reason:
            self._tab.takeover.release()
        elif self._tab.takeover.is_taken and self._subscriptions:
            asyncio.get_running_loop().call_later(10, self._release_if_abandoned)


def _label_of(tab: TabState) -> str:
    title = tab.page.title[:80] or tab.id
    return f"{tab.session}: {title}" if tab.session else title


def follower(lab: LabState, view: LiveView | None) -> LiveView | None:
    """A view that follows the Lab's active tab: the given one while that lives, or none if there is no tab."""
    if not lab.recent:
        return None
    return view if view and not view.has_ended else LiveView(lab.recent[-1], follows_all=True)


def view_of(tab: TabState) -> LiveView:
    """One widget for each tab, however often it is shown, so that re-running a cell starts no second stream."""
    return cached_widget(_views, tab, LiveView)
