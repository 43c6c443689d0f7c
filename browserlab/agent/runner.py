"""The one way that a tool is run: validate, choose the tab, act as the agent, turn errors into answers, cut to size."""

import difflib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from browserlab import loop
from browserlab.agent import answers
from browserlab.agent.answers import Answer
from browserlab.agent.definition import Reply, Tool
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
from browserlab.progress import no_progress_bars
from browserlab.tab.users_tabs import TAB_ID, join_users_tab

_KEPT_TEXTS = 8


@dataclass(frozen=True)
class _Kept:
    """A text that was cut. Its later pages come from here, so that they join up and nothing is done twice."""

    tab: TabState | None
    url: str
    reply: Reply


class Runner:
    def __init__(self, desk: ToolSession, tools: Callable[[], Mapping[str, Tool]]) -> None:
        self.desk, self._tools = desk, tools
        self._kept: dict[tuple[str, str], _Kept] = {}

    async def run(self, name: object, arguments: object) -> Answer:
        """On the core's loop. Nothing but cancellation is raised."""
        lab, turn, notes = self.desk.lab, ToolCall(self.desk, None, None), []
        with (
            lab.feature(IdleTimer).busy(),
            acting_as("agent"),
            no_progress_bars(),
            loop.collected_warnings() as warnings,
        ):
            try:
                tool, given = self._understand(name, arguments)
                await lab.load_secrets()
                await lab.feature(IdleTimer).settled()
                turn.browser, offset = given.pop("browser"), given.pop("offset", 0)
                if (which := given.pop("tab")) and TAB_ID.fullmatch(which):
                    which = (await join_users_tab(lab, which)).id
                turn.chosen = self.desk.find(which, turn.browser)
                key = self._key(tool, given, offset)
                if not (reply := offset and self._continued(tool, key, turn, offset)):
                    if tool.kind != "lab" and (note := await turn.ready(acts=tool.kind == "acts")):
                        notes.append(note)
                    if turn.chosen and tool.kind != "lab":
                        self.desk.use(turn.chosen)
                    reply = await tool.work(turn, **given)
                    reply.text = scrub(reply.text)
                if offset > len(reply.text):
                    raise InvalidArgumentError(f"offset={offset} is past the end, {len(reply.text)}. Start at 0.")
            except BrowserlabError as error:
                return answers.fitted(_with_news(answers.refusal(error) | await self._whereabouts(turn), turn), None)
            except Exception as error:  # noqa: BLE001 - a model gets an answer, whatever happens.
                log.exception("The tool %r failed", name)
                failure = {"ok": False, "error": "internal", "message": f"The tool failed: {type(error).__name__}."}
                return answers.fitted(failure | await self._whereabouts(turn), None)
            facts = {"ok": True} | await self._whereabouts(turn) | reply.facts | {"untrusted": answers.UNTRUSTED}
        if notes or warnings:
            facts["note"] = " ".join(notes + warnings)
        answer = answers.fitted(_with_news(facts, turn), reply.text, offset, paged=tool.paged)
        answer.image = reply.image
        if answer["next_offset"] and not offset:
            others = [each for each in self._kept.items() if each[0] != key][1 - _KEPT_TEXTS :]
            url = turn.chosen.page.url if turn.chosen and tool.kind != "lab" else "about:blank"
            self._kept = dict(others) | {key: _Kept(turn.chosen, url, reply)}
        return answer

    def _understand(self, name: object, arguments: object) -> tuple[Tool, Json]:
        tools = self._tools()
        try:
            if not isinstance(name, str) or name not in tools:
                near = difflib.get_close_matches(str(name)[:100], tools, 1, 0.75)
                hint = f"Did you mean {tools[near[0]].usage}? " if near else ""
                raise InvalidArgumentError(f"no tool is named {name!r:.100}. {hint}There are {', '.join(tools)}.")
            given = tools[name].validate(_as_object(arguments, tools[name]))
        except InvalidArgumentError:
            with checking(self.desk.lab, Call("tool", {"name": str(name)})):
                raise
        return tools[name], given

    def _key(self, tool: Tool, given: Json, offset: int) -> tuple[str, str]:
        """An offset alone goes on in the tool's latest long answer, whatever its arguments were."""
        is_bare = all(given[each.name] == each.default for each in tool.parameters if each.name in given)
        earlier = [key for key in self._kept if key[0] == tool.name]
        return earlier[-1] if offset and is_bare and earlier else (tool.name, repr(given))

    def _continued(self, tool: Tool, key: tuple[str, str], turn: ToolCall, offset: int) -> Reply | None:
        kept = self._kept.get(key)
        if kept and kept.tab is turn.chosen:
            self.desk.lab.allowed_origins.check(kept.url)
            if tool.kind != "reads" or turn.state.page.url == kept.url:
                return kept.reply
            raise InvalidArgumentError(f"offset={offset} goes on in a page that the tab has left. Start at 0.")
        if tool.kind == "acts":
            raise InvalidArgumentError(f"offset={offset} goes on in an earlier answer, and there is none. Start at 0.")
        return None

    async def _whereabouts(self, turn: ToolCall) -> Json:
        tab = turn.chosen
        facts: Json = {"tab": tab and tab.id, "browser": tab.browser_name if tab else turn.browser or "lab"}
        if tab and not tab.page.is_closed and tab.lab.allowed_origins.allows_unasked(tab.page.url):
            facts |= {"url": redact_url(tab.page.url), "title": await tab.page.window_title()}
            facts["untrusted"] = answers.UNTRUSTED
        return facts


def _with_news(facts: Json, turn: ToolCall) -> Json:
    tab = turn.chosen
    news = tab.pending_events.take() if tab and not tab.lab.vault.why_unmasked(tab.page.url) else []
    untold = [
        f"{kind}: {what}" for kind, what in news if facts.get(kind) != what and what not in facts.get("message", "")
    ]
    return facts | {"events": "\n".join(untold), "untrusted": answers.UNTRUSTED} if untold else facts


def _as_object(arguments: object, tool: Tool) -> Json:
    if isinstance(arguments, str | bytes):
        try:
            arguments = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            raise InvalidArgumentError(f"the arguments are not valid JSON. Call {tool.usage}.") from None
    if not isinstance(arguments, Mapping | None):
        raise InvalidArgumentError(f"the arguments must be an object of names and values. Call {tool.usage}.")
    return {str(name): value for name, value in (arguments or {}).items()}
