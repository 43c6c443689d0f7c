"""The one way that a tool is run: validate, choose the tab, act as the agent, turn errors into answers, cut to size."""

import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from browserlab import context, loop
from browserlab.agent import answers, reports
from browserlab.agent.answers import Answer
from browserlab.agent.definition import TOOLS, Reply, Tool
from browserlab.agent.effect_tracker import LISTS, EffectTracker
from browserlab.agent.hints import hint_for
from browserlab.agent.idle import IdleTimer
from browserlab.agent.session import ToolCall, ToolSession
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.events import log
from browserlab.guard.policy import acting_as
from browserlab.guard.secret_text import redact_url
from browserlab.known_secrets import scrub
from browserlab.page.journal import next_serial
from browserlab.progress import no_progress_bars
from browserlab.tab.cancelled_tabs import CancelledTabs
from browserlab.tab.users_tabs import TAB_ID, join_users_tab

_PAGED_TEXTS_KEPT = 8
# These set a page going, though a read-only agent may use them.
_STEERING = ("browser_open", "browser_navigate", "browser_history", "browser_scroll")


@dataclass(frozen=True)
class _PagedText:
    """A text that was cut. Its later pages come from here, so that they join up and nothing is done twice."""

    tab: TabState | None
    url: str
    reply: Reply


class ToolRunner:
    def __init__(self, session: ToolSession, tools: Callable[[], Mapping[str, Tool]]) -> None:
        self.session, self._tools = session, tools
        self._kept: dict[tuple[str, str], _PagedText] = {}
        self._effects = EffectTracker(session.lab)
        self._last_place: Json = {}

    async def run(self, name: object, arguments: object) -> Answer:
        """On the core's loop. Nothing but cancellation is raised."""
        lab, call, notes = self.session.lab, ToolCall(self.session, None, None), []
        began, is_action = next_serial(), False
        with (
            lab.feature(IdleTimer).busy(),
            acting_as("agent"),
            context.changed(session=self.session.browser_session),
            self._effects.during_call(began),
            no_progress_bars(),
            loop.collected_warnings() as warnings,
        ):
            try:
                tool, given = self._parse(name, arguments)
                await lab.load_secrets()
                await lab.feature(IdleTimer).settled()
                await lab.feature(CancelledTabs).settled()
                call.browser, offset = given.pop("browser"), given.pop("offset", 0)
                if (which := given.pop("tab")) and TAB_ID.fullmatch(which):
                    which = (await join_users_tab(lab, which)).id
                call.chosen = self.session.find(which, call.browser)
                key = self._key(tool, given, offset)
                reply = self._continued(tool, key, call, offset) if offset else None
                if reply is None:
                    if tool.kind != "lab" and (note := await call.ready(acts=tool.kind == "acts")):
                        notes.append(note)
                    if call.chosen and tool.kind != "lab":
                        self.session.use(call.chosen)
                    is_action = tool.kind == "acts" or tool.name in _STEERING
                    reply = await tool.work(call, **given)
                    reply.text = scrub(reply.text)
                if offset > len(reply.text):
                    raise InvalidArgumentError(f"offset={offset} is past the end, {len(reply.text)}. Start at 0.")
            except BrowserlabError as error:
                refusal = answers.refusal(error) | await self._tab_facts(call)
                refusal |= await self._effects.facts(call, began, is_action=is_action)
                return answers.fitted(_with_events(refusal, call), None)
            except Exception as error:  # noqa: BLE001 - a model gets an answer, whatever happens.
                log.exception("The tool %r failed", name)
                failure = {"ok": False, "error": "internal", "message": f"The tool failed: {type(error).__name__}."}
                return answers.fitted(failure | await self._tab_facts(call), None)
            effects = await self._effects.facts(call, began, is_action=is_action)
            if is_action and (effects.keys() & LISTS or reply.facts.keys() & {"popup", "download"}):
                reply.text = reports.beside_effects(reply.text)
            place = await self._tab_facts(call, only_news=tool.kind == "acts")
            facts = {"ok": True} | place | reply.facts | effects | {"untrusted": answers.UNTRUSTED}
        if notes or warnings:
            facts["note"] = " ".join(notes + warnings)
        facts = _with_events(facts, call)
        answer = answers.fitted(facts, reply.text, offset, paged=tool.paged)
        if hint := hint_for(answer, tool, self.session):
            answer = answers.fitted(facts | {"hint": hint}, reply.text, offset, paged=tool.paged)
        answer.image = reply.image
        if answer.get("next_offset") and not offset:
            others = [(other, kept) for other, kept in self._kept.items() if other != key][1 - _PAGED_TEXTS_KEPT :]
            url = call.chosen.page.url if call.chosen and tool.kind != "lab" else "about:blank"
            self._kept = dict(others) | {key: _PagedText(call.chosen, url, reply)}
        return answer

    def _parse(self, name: object, arguments: object) -> tuple[Tool, Json]:
        tools = self._tools()
        try:
            if isinstance(name, str) and name in TOOLS and name not in tools and "browser_tools" in tools:
                raise InvalidArgumentError(f'{name} is off. Call browser_tools(group="{TOOLS[name].group}") first.')
            if not isinstance(name, str) or name not in tools:
                near = difflib.get_close_matches(str(name)[:100], tools, 1, 0.75)
                hint = f"Did you mean {tools[near[0]].usage}? " if near else ""
                raise InvalidArgumentError(f"no tool is named {name!r:.100}. {hint}There are {', '.join(tools)}.")
            given = tools[name].validate(_as_object(arguments, tools[name]))
        except InvalidArgumentError:
            with checking(self.session.lab, Call("tool", {"name": str(name)})):
                raise
        return tools[name], given

    def _key(self, tool: Tool, given: Json, offset: int) -> tuple[str, str]:
        """An offset alone goes on in the tool's latest long answer, whatever its arguments were."""
        is_bare = all(given[each.name] == each.default for each in tool.parameters if each.name in given)
        earlier = [key for key in self._kept if key[0] == tool.name]
        return earlier[-1] if offset and is_bare and earlier else (tool.name, repr(given))

    def _continued(self, tool: Tool, key: tuple[str, str], call: ToolCall, offset: int) -> Reply | None:
        kept = self._kept.get(key)
        if kept and kept.tab is call.chosen:
            self.session.lab.allowed_origins.check(kept.url)
            if tool.kind != "reads" or call.state.page.url == kept.url:
                return kept.reply
            raise InvalidArgumentError(f"offset={offset} goes on in a page that the tab has left. Start at 0.")
        if tool.kind == "acts":
            raise InvalidArgumentError(f"offset={offset} goes on in an earlier answer, and there is none. Start at 0.")
        return None

    async def _tab_facts(self, call: ToolCall, *, only_news: bool = False) -> Json:
        """With `only_news`, the address and title are left out if the last answer had the same."""
        tab = call.chosen
        facts: Json = {"tab": tab and tab.id, "browser": tab.browser_name if tab else call.browser or "lab"}
        if tab and not tab.page.is_closed and tab.lab.allowed_origins.allows_unasked(tab.page.url):
            place = facts | {"url": redact_url(tab.page.url), "title": await tab.page.window_title()}
            if not only_news or place != self._last_place:
                facts = place | {"untrusted": answers.UNTRUSTED}
            self._last_place = place
        return facts


def _with_events(facts: Json, call: ToolCall) -> Json:
    tab = call.chosen
    events = tab.pending_events.take() if tab and not tab.lab.vault.why_unmasked(tab.page.url) else []
    unreported = [
        f"{kind}: {what}" for kind, what in events if facts.get(kind) != what and what not in facts.get("message", "")
    ]
    return facts | {"events": "\n".join(unreported), "untrusted": answers.UNTRUSTED} if unreported else facts


def _as_object(arguments: object, tool: Tool) -> Json:
    if isinstance(arguments, str | bytes):
        try:
            arguments = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            raise InvalidArgumentError(f"the arguments are not valid JSON. Call {tool.usage}.") from None
    if not isinstance(arguments, Mapping | None):
        raise InvalidArgumentError(f"the arguments must be an object of names and values. Call {tool.usage}.")
    return {str(name): value for name, value in (arguments or {}).items()}
