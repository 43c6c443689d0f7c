"""Pages, changes and tables in a model's terms."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from browserlab.agent import budget
from browserlab.agent.answers import CHALLENGE
from browserlab.agent.definition import Reply
from browserlab.agent.masking import masked_csv
from browserlab.agent.session import ToolCall
from browserlab.cdp.session import Json
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import BrowserlabError
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import Element, quoted
from browserlab.interact.outline import take_snapshot
from browserlab.interact.snapshot import Snapshot
from browserlab.page.page import Page
from browserlab.tab.outcome import Outcome

if TYPE_CHECKING:
    import pandas as pd

UNCHANGED = "Nothing on the page has changed."

_SHORT = 4000
_SNAPSHOT_SECONDS = 3
_SETTLING_SECONDS = 1.0
# A dialog may open only when its backdrop has faded in.
_FADE_MILLISECONDS = 500
_LOST_FOCUS = re.compile(r"^~ .* only lost the focus$\n?", re.M)
_ONLY_FOCUS = re.compile(r"^(~ .*) only ((got|lost) the focus)$", re.M)


def of_snapshot(snapshot: Snapshot) -> Reply:
    return Reply(snapshot.text or "(nothing is shown)", {"challenge": CHALLENGE} if snapshot.challenge else {})


async def try_snapshot(call: ToolCall, *, viewport: bool = False, settle: bool = False) -> Snapshot | None:
    """A snapshot to go with an action's answer. If it cannot be taken, the action has still succeeded."""
    tab = call.state

    async def act(_: Call) -> Snapshot:
        if settle:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_SETTLING_SECONDS):
                    await _settle(tab.page)
        return await take_snapshot(tab.page, tab.refs, viewport=viewport)

    with contextlib.suppress(BrowserlabError):
        return await on_tab(tab, Call("snapshot", timeout=_SNAPSHOT_SECONDS, recorded=False), act)
    return None


async def _settle(page: Page) -> None:
    """The page draws an answer only after it has the whole of it, and may then ask for more."""

    def is_busy() -> bool:
        return page.activity.awaits_data(_SETTLING_SECONDS) or page.activity.awaits_body()

    while True:
        await page.frames.main.run("afterFades", _FADE_MILLISECONDS)
        if not is_busy():
            return
        while is_busy():
            await asyncio.sleep(0.02)


async def _settle_popup(popup: Page) -> None:
    """What a popup sends as it loads belongs to the action that opened it."""
    with contextlib.suppress(TimeoutError, BrowserlabError):
        async with asyncio.timeout(_SETTLING_SECONDS):
            await _settle(popup)


async def of_viewport(call: ToolCall, facts: Json) -> Reply:
    """A reply that shows what is in the viewport, once the page has settled."""
    snapshot = await try_snapshot(call, viewport=True, settle=True)
    reply = of_snapshot(snapshot) if snapshot else Reply()
    return Reply(_short(reply.text), facts | reply.facts)


async def of_action(call: ToolCall, act: Callable[[], Awaitable[Outcome]]) -> Reply:
    """Do something, and say what it changed."""
    page = call.state.page
    before, document = await try_snapshot(call), page.frames.main.document
    facts = of_outcome(await act())
    for popup in [each for each in call.lab.tabs.values() if each.id == facts.get("popup")]:
        await _settle_popup(popup.page)
    if not page.is_closed and not page.dialogs.open and (before is None or page.frames.main.document is not document):
        return await of_viewport(call, facts)
    after = await try_snapshot(call, settle=True)
    if page.is_closed:
        return Reply(f"The tab has closed. {call.session.leave(call.state)}", facts)
    if dialog := page.dialogs.open:
        return Reply("Answer the dialog with browser_dialog.", facts | {"dialog": f"{dialog.kind}: {dialog.message}"})
    if after is None or before is None:
        return Reply("It was done, but the page could not be read afterwards. Take a snapshot.", facts)
    changes = after.diff(before).text
    changes = _LOST_FOCUS.sub("", changes).strip() or changes
    return Reply(_short(changes or UNCHANGED), facts | of_snapshot(after).facts)


def beside_effects(text: str) -> str:
    """An action's text, if the action has also sent or opened something, or caused an error."""
    return _ONLY_FOCUS.sub(r"\1 \2", text)


def of_outcome(outcome: Outcome) -> Json:
    facts = {
        "navigated": outcome.navigated or None,
        "status": outcome.status,
        "popup": outcome.popup and outcome.popup.id,
        "dialog": outcome.dialog and f"{outcome.dialog.kind}: {outcome.dialog.message}",
        "download": outcome.download and outcome.download.name,
        "value": outcome.value,
    }
    return {name: fact for name, fact in facts.items() if fact is not None}


def line_of(element: Element) -> str:
    facts = {"value": element.value, "context": element.context, "url": element.url and redact_url(element.url)}
    words = element.name or element.text
    details = [f"{name}={quoted(each, 500)}" for name, each in facts.items() if each]
    return " ".join([element.role, *([quoted(words)] if words else []), f"[{element.ref}]", *element.states, *details])


async def of_frame(call: ToolCall, frame: "pd.DataFrame") -> Reply:
    """A table as CSV. The whole DataFrame is kept in the session, for the person."""
    text = await asyncio.to_thread(masked_csv, frame)
    return Reply(text, {"table": call.session.keep(frame), "rows": len(frame)})


def _short(text: str) -> str:
    end = budget.cut(text, 0, 2 * _SHORT, _SHORT)
    more = len(text[end:].splitlines())
    return f"{text[:end]}… {more} more lines: call browser_snapshot" if more else text
