"""`Lab`, with the blocking twins of its methods."""

import atexit
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from browserlab import loop, stored
from browserlab.annotations.annotations import Annotations, AsyncAnnotations
from browserlab.annotations.pins import Pins
from browserlab.blocking import blocking
from browserlab.browsers.browser import Browser
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access
from browserlab.controller.questions import Panel
from browserlab.errors import InvalidArgumentError
from browserlab.guard.policy import Policy
from browserlab.lab.async_lab import AsyncLab
from browserlab.lab.audit import Audit
from browserlab.lab.extension import Extension
from browserlab.lab.front_end import NotebookOrTerminal
from browserlab.lab.options import AgentOptions, Options
from browserlab.lab.secrets import AsyncSecrets, Secrets
from browserlab.lab.timeline import Timeline
from browserlab.settings import SettingsStore, resolve_home
from browserlab.tab.cancelled_tabs import CancelledTabs
from browserlab.tab.outcome import public_tab
from browserlab.tab.tab import Tab
from browserlab.webhid.chooser import TabDevices
from browserlab.webhid.device_state import DeviceState
from browserlab.webhid.lab_devices import Devices

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.agent.toolbox import Groups, Tools
    from browserlab.lab.agents import Agent, Chat
    from browserlab.trace.trace import Trace
    from browserlab.workflows.lab_workflows import Workflows


class Lab:
    """A browser, its tabs and their audit log. The browser starts with the first tab.

    An option that is left out comes from a BROWSERLAB_* variable, from settings.toml, or from its default.

    Args:
        home: The state folder; by default BROWSERLAB_HOME, else the user's data folder.
        headless: False shows a window.
        executable: The browser's program, if not the one that is found.
        args: Extra flags for the browser.
        proxy: The address of a proxy server.
        profile: A name, under which logins are kept. None is a temporary profile.
        connect: The DevTools address of a running browser to use.
        viewport: The page's width and height; by default (1280, 720).
        timeout: The seconds that a call may wait; by default 10.
        humanize: True, or a speed, to move the pointer and type as a person does.
        headers: Headers to add to requests.
        http_auth: A user and a password for each origin that asks for them.
        ignore_https_errors: Accept bad certificates.
        search_engines: More engines for `search`, by name.
        search_order: The engines that `search` tries in turn.
        search_cooldown: The seconds for which an engine that has blocked a search is left out.
        search_budget: The seconds that a search may take over all its engines.
        answer_timeout: The seconds to wait for a person; by default 300.
        max_screenshots: How many automatic screenshots to keep; by default 200.
        update_screenshots: Whether `expect_screenshot` replaces its baselines, and passes.
        idle_timeout: The seconds after the last tool call until an agent's tabs close; by default 600.
        user_browser: Which of your own browsers "user" means.
        bridge_port: The first port that the extension looks at.
        policy: What agents and workflows may do.
        approve: A function that is asked for approval in a person's place.
        schedules: Whether it fires the state folder's schedules; by default it does.

    Raises:
        SettingsError: An option is unknown or has a bad value.

    >>> with bl.Lab(profile="work") as lab:
    ...     frame = lab.open("example.com/orders").table()
    """

    def __init__(self, home: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> None:
        folder = resolve_home(home)
        settings = {name: value for name, value in options.items() if name not in ("policy", "approve", "schedules")}
        self._audit = Audit(folder)
        front_end = NotebookOrTerminal(lambda: self._state)
        self._state = LabState(folder, SettingsStore(folder, settings), self._audit, front_end, self._panel)
        self._state.tab_opened.connect(lambda tab: tab.feature(TabDevices))
        self._state.tab_opened.connect(lambda tab: tab.feature(Pins))
        for feature in (DeviceState, AsyncAnnotations, AsyncSecrets, CancelledTabs, Timeline):
            self._state.feature(feature)
        self.aio = AsyncLab(self._state)
        self._state.crawl = self.aio.crawl
        self._configure({name: value for name, value in options.items() if name not in settings})
        self._state.vault.load()
        if self._state.fires_schedules and (folder / "schedules.json").exists():
            loop.call(lambda: loop.spawn(self.aio._keep_schedules()))
        self._owner = os.getpid()
        _labs[:] = [*(lab for lab in _labs if not lab.closed), self]

    @property
    def home(self) -> Path:
        """The state folder: settings, named profiles and the audit log.

        >>> lab.home / "downloads"
        """
        return self._state.home

    @property
    def settings(self) -> SettingsStore:
        """Each setting with where it came from; also saves, exports and imports them.

        >>> lab.settings.save(timeout=30)
        """
        return self._state.settings

    @property
    def audit(self) -> Audit:
        """The record of every call: `lab.audit.to_frame()`, `lab.audit.verify()`.

        >>> lab.audit.to_frame().tail()
        """
        return self._audit

    @property
    def browser(self) -> Browser | None:
        """The browser that new tabs open in, with its `brand`, `version` and `pid`. None before the first tab.

        >>> lab.browser.version
        """
        return self._state.browsers.own

    @property
    def active(self) -> Tab | None:
        """The open tab that was last opened or activated.

        >>> lab.active.snapshot()
        """
        return next((public_tab(tab) for tab in reversed(self._state.recent)), None)

    @property
    def partial(self) -> "pd.DataFrame | None":
        """The rows that `map` or `crawl` had collected when it failed or was interrupted.

        >>> lab.partial.to_csv("so-far.csv")
        """
        return self.aio._unfinished_map() if self.aio._unfinished_map else None

    @property
    def closed(self) -> bool:
        """Whether `close` has been called.

        >>> assert not lab.closed
        """
        return self._state.is_closed

    @property
    def annotations(self) -> Annotations:
        """The notes that are pinned to elements, on every tab.

        >>> lab.annotations.to_frame()
        """
        return Annotations(self._state.feature(AsyncAnnotations))

    @property
    def secrets(self) -> Secrets:
        """Logins that `tab.login` fills by name.

        >>> lab.secrets.add("shop", origin="https://shop.example.com", username="ann")
        """
        return Secrets(self._state.feature(AsyncSecrets))

    @property
    def extension(self) -> Extension:
        """The way into your own browser.

        >>> lab.extension.setup()
        """
        return Extension(self._state)

    @property
    def devices(self) -> Devices:
        """Real and virtual HID devices.

        >>> lab.devices.list()
        """
        return Devices(self._state)

    @property
    def workflows(self) -> "Workflows":
        """The saved workflows, their runs and their schedules.

        >>> lab.workflows.runs()
        """
        from browserlab.workflows.lab_workflows import Workflows

        return Workflows(self._state)

    def tools(self, groups: "Groups" = None, *, session: str | None = None) -> "Tools":
        """Tools for a model.

        Args:
            groups: The names of groups or of single tools; "all" is every one.
            session: The session to work in. The tools then see no tab and no cookie outside it.

        >>> lab.tools(["core", "debug"]).openai()
        """
        from browserlab.agent.toolbox import Tools

        return Tools(self._state, groups, session)

    def agent(self, model: Any, **options: Unpack[AgentOptions]) -> "Agent":
        """An agent that works in this Lab, under its policy.

        Args:
            model: A pydantic-ai model, by name or as an object.
            base_url: The address of a server that speaks OpenAI's protocol. Start the model's name with
                `openai-responses:` to use its Responses API.
            api_key: The key for that server.
            groups: Its tools, as for `tools`.
            session: The session to work in. It then sees no tab and no cookie outside that.
            max_steps: The most tool calls for one task; by default 40.
            max_history: The most characters of earlier steps and messages in one request; by default 120,000, or less
                for a model with a small context.
            instructions: Text to add to its system prompt.

        >>> lab.agent("qwen3", base_url="http://localhost:11434/v1").run("Find the cheapest kettle on example.com")
        """
        from browserlab.agent.conversation import Conversation, Setup
        from browserlab.lab.agents import Agent

        return Agent(Conversation(self._state, Setup(model, **options)))

    def chat(self, model: Any, *, resume: str | None = None, **options: Unpack[AgentOptions]) -> "Chat":
        """A conversation with an agent.

        Args:
            model: A pydantic-ai model, by name or as an object.
            resume: The id of a saved chat to go on with.
            **options: Those of `lab.agent`.

        >>> lab.chat("openai:gpt-6.2-sol")
        """
        from browserlab.agent.conversation import Conversation, Setup
        from browserlab.agent.transcript import Chats
        from browserlab.lab.agents import Chat

        chats = Chats(self.home)
        conversation = Conversation(self._state, Setup(model, **options), chats=chats)
        conversation.start_over(chats.load(resume) if resume else None)
        return Chat(conversation)

    def chats(self) -> "pd.DataFrame":
        """The saved chats, newest first.

        >>> lab.chat(model, resume=lab.chats().id[0])
        """
        import pandas as pd

        from browserlab.agent.transcript import Chats

        rows = [(each.id, each.title, each.site, len(each.entries)) for each in Chats(self.home).all()]
        return pd.DataFrame(rows, columns=["id", "title", "site", "entries"])

    def trace(self, *, every_step: bool = False) -> "Trace":
        """Record every call in a `with` block, with the page before and after it, to look at afterwards.

        It keeps the last 2,000 steps and 50 MiB of pictures.

        Args:
            every_step: Let each step wait for its pictures. Otherwise steps that come very fast share one.

        >>> with lab.trace() as trace:
        ...     tab.click("#pay")
        >>> trace.save("run.html")
        """
        from browserlab.trace.recorder import Limits
        from browserlab.trace.trace import Trace

        return Trace(self._state, Limits(first_waits=math.inf) if every_step else Limits())

    def stored(self) -> "pd.DataFrame":
        """The count and bytes of the stored screenshots, downloads, uploads, annotations, chats, runs and traces.

        >>> lab.stored().set_index("kind").bytes
        """
        import pandas as pd

        return pd.DataFrame(stored.usage(self.home), columns=["kind", "count", "bytes"])

    def configure(self, **options: Unpack[Options]) -> None:
        """Change options from the next call on. Those that need another browser apply to tabs opened afterwards.

        Args:
            **options: Those of `bl.Lab`.

        Raises:
            SettingsError: An option is unknown or has a bad value.

        >>> lab.configure(timeout=30)
        """
        check_access(self._state, Call("configure"))
        self._configure(options)

    def _configure(self, options: Mapping[str, Any]) -> None:
        settings = dict(options)
        policy = settings.pop("policy", self._state.policy) or Policy()
        approve = settings.pop("approve", self._state.approve)
        self._state.fires_schedules = bool(settings.pop("schedules", self._state.fires_schedules))
        if not isinstance(policy, Policy):
            raise InvalidArgumentError(f"policy={policy!r} is not a policy. Make one with bl.Policy(...).")
        if not (approve is None or callable(approve)):
            raise InvalidArgumentError("approve= must be a function that takes a request and returns True or False.")
        if settings:
            self.settings.configure(**settings)
        self._state.policy, self._state.approve = policy, approve
        self._state.refusals.clear()

    def _panel(self, name: str, subject: Any = None) -> Panel:
        from browserlab.ui import annotation_list, device_panel, log_view, source_list, trace_view, workflow_panel

        if name == "logs":
            return log_view.LogView(subject)
        if name == "trace":
            return trace_view.TraceView(subject)
        if name == "sources":
            return source_list.SourceList(subject)
        if name == "annotations":
            return annotation_list.list_of(self._state.feature(AsyncAnnotations))
        return device_panel.panel_of(self._state) if name == "devices" else workflow_panel.panel_of(self._state)

    open = blocking(AsyncLab.open)
    tab = blocking(AsyncLab.tab)
    tabs = blocking(AsyncLab.tabs)
    sessions = blocking(AsyncLab.sessions)
    close_session = blocking(AsyncLab.close_session)
    search = blocking(AsyncLab.search)
    map = blocking(AsyncLab.map)
    crawl = blocking(AsyncLab.crawl)
    run = blocking(AsyncLab.run)
    resume = blocking(AsyncLab.resume)
    schedule = blocking(AsyncLab.schedule)
    confirm = blocking(AsyncLab.confirm)
    ask = blocking(AsyncLab.ask)
    timeline = blocking(AsyncLab.timeline)
    clear_stored = blocking(AsyncLab.clear_stored)
    close = blocking(AsyncLab.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aio.close()

    def __repr__(self) -> str:
        count = len(self._state.tabs)
        return "<Lab closed>" if self.closed else f"<Lab with {count} tab{'' if count == 1 else 's'}>"


_labs: list[Lab] = []


@atexit.register
def _close_all() -> None:
    for lab in _labs:
        if lab.browser and lab._owner == os.getpid():
            lab.close()
