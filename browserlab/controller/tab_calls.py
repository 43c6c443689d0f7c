"""A call on a tab: the deadline, the target, the policy, the lock and the retries."""

import asyncio
import contextlib
import dataclasses
import functools
from collections.abc import Awaitable, Callable
from typing import TypeVar

from browserlab import context
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import gate, require_audit_log
from browserlab.controller.permission import approval_key, check_page, guarding_navigation, permit_at
from browserlab.controller.tab_state import TabState
from browserlab.deadline import Deadline, NotYet, seconds_of
from browserlab.errors import BrowserlabError, DeadlineError, NavigationError, NotFoundError
from browserlab.guard.policy import current_actor, policy_applies, serves_agent
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import focused
from browserlab.interact.locate import locate, node_of
from browserlab.interact.targets import Point
from browserlab.loop import spawn
from browserlab.page.capture import let_frames_draw

T = TypeVar("T")
Act = Callable[[Call], Awaitable[T]]

_CRASHED_FRAME = " A frame of the page has crashed: tab.reload() revives it."


class Unanswered(DeadlineError):
    """It could not be told whether a condition holds."""


async def on_tab(tab: TabState, call: Call, act: Act[T]) -> T:
    """Pass the gate, and try `act` until it succeeds or the time is up.

    `act` raises NotYet while it has done nothing and is worth another try. The tab's lock is free between tries.
    """
    async with gate(tab.lab, call, tab):
        if not call.rules.outlives_tab:
            tab.check_open()
        settings = tab.lab.settings.current()
        seconds = seconds_of(call.timeout, settings.timeout)
        needs_answer = context.current().needs_answer and call.intent.script is None  # A script may take its time.
        step = max(seconds, settings.timeout) if needs_answer else seconds or settings.timeout
        shows_frame = tab.lab.allowed_origins.may_see_frame if policy_applies() else None
        shows_request = tab.lab.allowed_origins.caller_may_see_request
        time_limit = Deadline(seconds, step=step)
        try:
            async with time_limit:
                with context.changed(shows_frame=shows_frame, shows_request=shows_request):
                    if settings is not tab.page.settings:
                        await tab.page.apply(settings)
                    return await time_limit.retry(lambda: _attempt(tab, call, act, time_limit))
        except asyncio.CancelledError:
            if call.intent.script is not None:
                spawn(tab.page.stop_stuck_script())
            raise
        except BrowserlabError as error:
            _mention_crashed_frame(tab, error)
            raise
        except TimeoutError:
            explained = await _explain_timeout(tab, time_limit)
            if needs_answer:
                explained = Unanswered(f"the page gave no answer within {step:g} s. Try again, or reload it.")
            _mention_crashed_frame(tab, explained)
            raise explained from None


def deciding() -> context.changed:
    """For calls whose failure is taken as "no".

    However short their timeout, each look at the page gets the usual one, and then raises Unanswered.
    """
    return context.changed(needs_answer=True)


async def _attempt(tab: TabState, call: Call, act: Act[T], time_limit: Deadline) -> T:
    is_restricted = policy_applies()
    if is_restricted:
        if tab.takeover.is_busy:
            with time_limit.stopped():
                await tab.takeover.until_free()
        await check_page(tab, call)
    else:
        _note_users_call(tab, call)
    has_element = call.target is not None or call.at_focus or bool(is_restricted and call.intent.keys)
    if has_element:
        call.found = None  # So that an error does not name the element of an earlier attempt.
        call.found = await _find(tab, call)
    permitted = approval_key(tab, call)
    await permit_at(tab, call)
    lock = tab.lock if call.rules.effect.locks and current_actor() != "person" else None
    must_wait = bool(lock and lock.locked())
    if must_wait:
        time_limit.cause = DeadlineError("another call is still using the tab. Wait for it, or use a second tab.")
    async with lock or contextlib.nullcontext():
        if must_wait:
            time_limit.cause = None
        if approval_key(tab, call) != permitted or (is_restricted and tab.takeover.is_busy):
            raise NotYet(DocumentGone())
        may_have_changed = has_element and (must_wait or call.approved)
        if may_have_changed and approval_key(tab, call.at(await _find(tab, call))) != permitted:
            raise NotYet(DocumentGone("the target kept changing. Take a new snapshot."))
        return await _act(tab, call, act)


def _note_users_call(tab: TabState, call: Call) -> None:
    tab.is_used_by_owner = True
    if call.intent.named_url and not context.current().is_inner:
        tab.lab.note_user_origin(call.intent.named_url)
    if call.rules.effect.writes or call.rules.effect.locks:
        tab.navigation_guard.is_on = False


async def _act(tab: TabState, call: Call, act: Act[T]) -> T:
    writes = call.rules.effect.writes
    if writes:
        require_audit_log(tab.lab, call)
    if tab.page.window.is_collapsed and call.rules.effect.locks and call.action != "goto":
        await tab.page.window.expand()
        await let_frames_draw(tab.page)  # The browser routes input to frames by what it last drew.
    if serves_agent() or writes or call.rules.effect.locks:
        await tab.page.emulation.permissions.note_user(is_agent=serves_agent())
    try:
        with tab.page.requests.giving_input(call.intent.texts) if writes else contextlib.nullcontext():
            if not policy_applies():
                return await _act_with_hooks(tab, call, act)
            if call.recorded:
                tab.agent_acting.emit(call)
            with context.changed(permit_input=functools.partial(_permit_input, tab, call)):
                async with guarding_navigation(tab, call):
                    return await _act_with_hooks(tab, call, act)
    except DocumentGone as gone:
        if writes and gone.started:
            raise
        raise NotYet(gone) from None


async def _permit_input(tab: TabState, call: Call, point: Point | None) -> None:
    """Check the policy for what the input would really reach, and again if that changes while a person decides."""
    actual = dataclasses.replace(call, target=point, intent=Intent() if point else call.intent).but(presses=True)
    permitted = None
    while True:
        actual.found = await _find(tab, actual)
        if approval_key(tab, actual) == permitted:
            return
        permitted = approval_key(tab, actual)
        await permit_at(tab, actual)


async def _act_with_hooks(tab: TabState, call: Call, act: Act[T]) -> T:
    if not (tab.hooks and call.recorded):
        return await act(call)
    async with contextlib.AsyncExitStack() as stack:
        for hook in list(tab.hooks):
            await stack.enter_async_context(hook(call))
        result = await act(call)
    return result  # noqa: RET504 (mypy takes an exit stack to swallow errors.)


async def _find(tab: TabState, call: Call) -> Node | None:
    """The target or, for keys without one, what has the focus."""
    try:
        if call.target is not None:
            return await locate(tab.page, tab.refs, call.target, hidden_too=call.rules.finds_hidden)
        frame, active = await focused(tab.page)
        return await node_of(tab.refs, frame, active["id"]) if active else None
    except DocumentGone as gone:
        raise NotYet(gone) from None


def _mention_crashed_frame(tab: TabState, error: BrowserlabError) -> None:
    """Searches pass over such a frame, so what was missed may be in it."""
    if isinstance(error, NotFoundError | DeadlineError) and tab.page.has_crashed_frame:
        error.args = (str(error.args[0]).removesuffix(_CRASHED_FRAME) + _CRASHED_FRAME,)


async def _explain_timeout(tab: TabState, time_limit: Deadline) -> BrowserlabError:
    freed = await tab.page.stop_stuck_script()
    if freed == "stopped":
        return DeadlineError(
            f"a script kept the page busy past {time_limit.seconds:g} s, so it was stopped. "
            "The tab can be used again; pass a longer timeout= if the script needs it."
        )
    if time_limit.cause:
        return time_limit.cause
    if freed == "refused":
        return DeadlineError(
            f"a script keeps the page busy past {time_limit.seconds:g} s, and the browser lets no extension stop it. "
            "If it does not end, close the tab and open the page again."
        )
    if url := tab.page.navigation.pending():
        return NavigationError(f"the tab is still waiting for {redact_url(url)}. Wait longer, or goto another page.")
    return DeadlineError(f"it did not finish within {time_limit.seconds:g} s. Pass a longer timeout=.")
