"""One tab's sessions, and the parts that listen to them."""

import asyncio
import contextlib
import weakref
from collections.abc import Callable
from typing import Literal
from urllib.parse import unquote

from browserlab.browsers.browser import Browser
from browserlab.cdp.scripts import DocumentGone
from browserlab.cdp.session import Fault, Json, Session
from browserlab.errors import BrowserGoneError, BrowserlabError, DeniedError, ProtocolError, TabCrashedError
from browserlab.events import Signal
from browserlab.known_secrets import scrub
from browserlab.loop import spawn
from browserlab.page.activity import Activity
from browserlab.page.console import Console
from browserlab.page.data_requests import DataRequests
from browserlab.page.dialogs import Dialogs
from browserlab.page.downloads import Downloads
from browserlab.page.emulation import Emulation
from browserlab.page.frames import Frames
from browserlab.page.init_scripts import InitScripts
from browserlab.page.interception import Interception
from browserlab.page.navigation import Navigation
from browserlab.page.network import Network
from browserlab.page.screencast import Screencast
from browserlab.page.window_collapse import WindowCollapse
from browserlab.settings import Settings

_DOMAINS = ("Page", "Runtime", "Network", "Inspector")
_EARLY_SCRIPTS = (
    "browserlabEvaluate",
    "browserlabTimers",
    "armPointer",
    "disarmKeys",
    "announceDownload",
    "announceTyping",
    "watchSecretFields",
    "readPerformance",
)
# How long a renderer may leave a trivial command unanswered before it counts as stuck.
_STUCK_SECONDS = 0.25
# How long to wait for an answer that comes at once as a rule, where going without it gives a wrong result.
_SLOW_ANSWER_SECONDS = 2.0
# Longer than the half second that Chromium gives a page's unload handlers.
_CLOSE_AGAIN = 0.6


class Page:
    """Each part connects to `session_added` to subscribe and to send its set-up, which a new session inherits none of.

    The tab's own session comes first, then one for each out-of-process frame, each before its document starts.
    """

    def __init__(
        self,
        browser: Browser,
        session: Session,
        target_id: str,
        settings: Settings,
        opener: "Page | None" = None,
        context_id: str | None = None,
    ) -> None:
        self.browser = browser
        self.context_id = context_id
        """Its browser context, or None for the default one."""
        self.session = session
        self.target_id = target_id
        self.settings = settings
        self.opener = opener
        self.title = ""
        self.crashed = False
        self.crashed_at_start = False
        """What a renderer leaves unanswered dies with it, so no reload would mend such a tab, and it is released."""
        self._crashed_frames: weakref.WeakSet[Session] = weakref.WeakSet()
        self.sessions: list[Session] = []
        self.workers: list[Session] = []
        self.session_added: Signal[Session] = Signal()
        self.worker_added: Signal[Session] = Signal()
        self.popup_opened: Signal[Page] = Signal()
        self.script_message: Signal[Json] = Signal()
        """What page scripts have passed to `sendToKernel`, with their frame's id."""
        self.closed = session.ended
        self._block: Fault | None = None
        self._changed = asyncio.Event()

        self.frames = Frames(session, target_id)
        self.window = WindowCollapse(browser, self.frames, target_id)
        self.navigation = Navigation(self)
        self.activity = Activity(self)
        self.requests = DataRequests(self)
        self.console = Console(self)
        self.network = Network(self)
        self.dialogs = Dialogs(self)
        self.downloads = Downloads(self)
        self.emulation = Emulation(self)
        self.init_scripts: InitScripts = InitScripts(
            self.sessions, self.workers, opener.init_scripts if opener else None
        )
        self.worker_added.connect(self.init_scripts.prepare_worker)
        self.interception = Interception(self)
        self.screencast = Screencast(self)

        self.closed.connect(lambda _: self.notify())
        self.ready = spawn(self._prepare(session))
        self.ready.add_done_callback(lambda _: self.notify())

    @property
    def url(self) -> str:
        return self.frames.main.url

    @property
    def in_context(self) -> Json:
        """The parameter without which a `Browser` or `Storage` command applies to the default browser context."""
        return {"browserContextId": self.context_id} if self.context_id else {}

    @property
    def is_closed(self) -> bool:
        return self.session.end_fault is not None

    async def apply(self, settings: Settings) -> None:
        """Take up changed settings."""
        before, self.settings = self.settings, settings
        await self.interception.apply(before)
        await self.emulation.apply(before)

    async def read_title(self) -> str:
        """The title now or, while the page cannot answer, the last one known."""
        if not self.navigation.awaits_server():
            with contextlib.suppress(BrowserlabError, TimeoutError):
                return str(await asyncio.wait_for(self.frames.main.run("pageTitle"), _SLOW_ANSWER_SECONDS))
        return await self.window_title()

    async def window_title(self) -> str:
        """As the browser has it, which costs the page nothing. No event reports a change."""
        with contextlib.suppress(BrowserlabError, TimeoutError):
            asked = self.session.connection.root.send("Target.getTargetInfo", {"targetId": self.target_id})
            self.note_title((await asyncio.wait_for(asked, _SLOW_ANSWER_SECONDS))["targetInfo"])
        return self.title

    def note_title(self, target: Json) -> None:
        """For a page without a title, the browser gives its address."""
        is_address = unquote(target["url"]).rstrip("/").endswith(unquote(target["title"]))
        self.title = "" if is_address and self.url.partition("//")[2][:4] in target["title"] else scrub(target["title"])

    def check(self) -> None:
        """Raise what keeps the page from answering: it is closed, it crashed, or a dialog is open."""
        if fault := self.session.end_fault or self._block:
            raise fault()

    def block(self, fault: Fault | None) -> None:
        self._block = fault
        for session in self.sessions:
            session.block(fault)
        self.notify()

    def set_taken_over(self, is_taken: bool) -> None:
        """Tell the extension, whose input would otherwise raise the tab over the person's live view."""
        if self.browser.is_users_browser:
            self.session.send("Browserlab.setTakenOver", {"on": is_taken}, urgent=True)

    def notify(self) -> None:
        """Make `until` check its condition again."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed(self, at_most: float) -> None:
        """Wait for the next `notify`, whatever state the page is in."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), at_most)

    async def until(self, condition: Callable[[], object], *, at_most: float | None = None) -> bool:
        """Wait for a condition on the page's state, and say whether it came true. A fault of the page ends the wait."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(at_most):
                while not condition():
                    self.check()
                    await self._changed.wait()
        return bool(condition())

    async def stop_stuck_script(self, seconds: float = _STUCK_SECONDS) -> Literal["stopped", "refused"] | None:
        """Stop a script that keeps a renderer from answering, if there is one. The page keeps its state."""
        if self.navigation.awaits_server():
            return None  # Chromium holds commands back until a navigation commits, so silence means nothing.
        probes = {session.probe(): session for session in self.sessions}
        if not probes:
            return None
        _, silent = await asyncio.wait(probes, timeout=seconds)
        if not silent:
            return None
        if self.browser.is_users_browser:
            return "refused"  # Chromium lets no extension stop a script.
        for probe in silent:
            probes[probe].send("Runtime.terminateExecution")
            # If the script has just ended by itself, the next one is stopped instead. Let that be ours.
            probes[probe].probe()
        return "stopped"

    async def catch_up(self) -> None:
        """Wait until a new tab's renderer has dealt with its set-up.

        Chromium sends what is still unanswered to the next document again, but only after that has started.
        """
        await asyncio.wait([self.session.probe()])
        self.check()

    async def rule_out_crash(self) -> None:
        """When a renderer dies, Chromium first aborts its load and only then reports the crash."""
        await asyncio.wait([self.session.probe()], timeout=_SLOW_ANSWER_SECONDS)
        if self.crashed:
            self.check()

    async def bring_to_front(self) -> None:
        await self.session.send("Page.bringToFront", urgent=True)

    async def close(self, *, or_detach: bool = True) -> None:
        """The extension refuses to close a tab that is the user's."""
        try:
            await self._end("Target.closeTarget", {"targetId": self.target_id})
        except DeniedError:
            if not or_detach:
                raise
            await self.detach()

    async def detach(self) -> None:
        await self._end("Target.detachFromTarget", {"sessionId": self.session.id})

    async def release(self) -> None:
        """Close the tab or, in the user's own browser, leave it open and detach."""
        if self.browser.is_users_browser:
            await self.detach()
        else:
            await self.close()

    async def _end(self, method: str, params: Json) -> None:
        # Chromium forgets to close a tab if a navigation commits meanwhile, so it is asked until the tab has gone.
        while not self.is_closed:
            with contextlib.suppress(ProtocolError, BrowserGoneError):  # It is on its way out already.
                await self.session.connection.root.send(method, params)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_AGAIN):
                    while not self.is_closed:
                        await self._changed.wait()

    @property
    def has_crashed_frame(self) -> bool:
        return any(frame.session in self._crashed_frames for frame in self.frames)

    def revive(self) -> None:
        """Let commands through again, since a navigation gives a crashed tab a new renderer."""
        if self.crashed:
            self.crashed = False
            self.block(None)

    async def _prepare(self, session: Session) -> None:
        self.sessions.append(session)
        session.ended.connect(lambda _: self.sessions.remove(session))
        session.on("Inspector.targetCrashed", lambda _: self._crashed(session))
        session.on("Inspector.targetReloadedAfterCrash", lambda _: self._reloaded(session))
        session.on("Target.attachedToTarget", self._child_attached)
        self.frames.follow(session)
        for domain in _DOMAINS:
            session.send(f"{domain}.enable")
        tree = session.send("Page.getFrameTree")
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        session.send("Target.setAutoAttach", {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True})
        session.scripts.listen(lambda frame_id, message: self.script_message.emit(message | {"frame": frame_id}))
        self.session_added.emit(session)
        installed = [session.scripts.install_script(name) for name in _EARLY_SCRIPTS]
        self.init_scripts.install(session, is_new=True)  # After ours, which keep the built-ins that they need.
        # A popup without a renderer answers nothing until it is resumed, so nothing above is awaited first.
        resumed = session.send("Runtime.runIfWaitingForDebugger")
        with contextlib.suppress(BrowserlabError):  # It may be gone already. Calls on it will say so.
            self.frames.adopt(session, (await tree)["frameTree"])
            await asyncio.gather(*installed, resumed)
        if session is self.session and self.crashed_at_start:
            await self.release()

    def _child_attached(self, event: Json) -> None:
        session = self.session.connection.session(event["sessionId"])
        if event["targetInfo"]["type"] == "iframe":
            spawn(self._prepare(session))
        else:
            self.workers.append(session)
            session.ended.connect(lambda _: self.workers.remove(session))
            self.worker_added.emit(session)
            session.send("Runtime.runIfWaitingForDebugger")

    def _crashed(self, session: Session) -> None:
        if session is self.session:
            self.crashed = True
            self.crashed_at_start |= not self.ready.done()
            self.block(lambda: TabCrashedError("the tab crashed. tab.reload() or tab.goto(url) revives it."))
        else:
            self._crashed_frames.add(session)
            session.block(lambda: DocumentGone("the frame crashed. Reload the tab."))

    def _reloaded(self, session: Session) -> None:
        self._crashed_frames.discard(session)
        session.block(None)
        if session is self.session:
            self.revive()
