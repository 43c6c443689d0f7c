"""The one function that every call on a tab passes."""

import asyncio
import contextlib
import contextvars
import dataclasses
import functools
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.permission import check_place, on_leash, permit_at, standing
from browserlab.deadline import Deadline, NotYet, seconds_of
from browserlab.errors import (
    BrowserlabError,
    DeadlineError,
    DeniedError,
    InvalidArgumentError,
    NavigationError,
    NotFoundError,
    StorageError,
)
from browserlab.guard.policy import current_actor, is_bound, serves_agent
from browserlab.guard.redaction import redact_url
from browserlab.interact.elements import Node
from browserlab.interact.focus import focused
from browserlab.interact.locate import locate, node_of
from browserlab.interact.targets import Target, describe_target
from browserlab.loop import cell_id, spawn
from browserlab.page.frames import frame_filter

if TYPE_CHECKING:
    from browserlab.controller.lab_state import LabState
    from browserlab.controller.tab_state import TabState

T = TypeVar("T")

_CRASHED_FRAME = " A frame of the page has crashed: tab.reload() revives it."
# These end some access or free some space, so they are made even while the audit log cannot be written.
_NEVER_REFUSED = ("close", "detach", "clear_stored", "revoke_device", "remove_device", "unpair", "unschedule")

is_inner_call = contextvars.ContextVar("is_inner_call", default=False)
"""Whether the current call is a part of another, such as turning a table's page, and so no step of a recording."""

_is_deciding = contextvars.ContextVar("is_deciding", default=False)


class Unanswered(DeadlineError):
    """It could not be told whether a condition holds."""


class AuditLogError(StorageError):
    """The audit log cannot be written. `came_after_input` tells whether the call had been made by then."""


@dataclass(frozen=True)
class Effect:
    """What kind of thing a call does."""

    writes: bool
    """It may change something at the site, so it is never repeated once begun, and a read-only policy refuses it."""
    locks: bool
    """It needs the tab to itself."""


READ = Effect(writes=False, locks=False)
STEER = Effect(writes=False, locks=True)  # Navigating, scrolling, taking pictures.
INPUT = Effect(writes=True, locks=True)
WRITE = Effect(writes=True, locks=False)  # Scripts and dialog answers, on which a locked call may be waiting.


@dataclass
class Call:
    action: str
    """The method's name, for the audit log."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """What the audit log gets. It is read when the call ends, so an operation may add what it has found to be safe."""
    effect: Effect = READ
    timeout: float | None = None
    target: Target | None = None
    hidden_too: bool = False
    """Whether the target may be an element that the snapshot leaves out."""
    at_focus: bool = False
    """Whether it acts on what has the focus, in place of a target."""
    verb: str | None = None
    """How an error names the action, if not by `action`: "type into"."""
    destination: str | None = None
    named_url: str | None = None
    """An address whose origin the caller gave. If that is code or a person, it becomes one of the user's origins."""
    script: str | None = None
    keys: str | None = None
    """What it presses, for the policy."""
    texts: tuple[str, ...] = ()
    """What it types, chooses or agrees to, for the policy and for whoever approves."""
    files: tuple[Path, ...] = ()
    owner_only: bool = False
    """It reaches beyond the tab's site, or hands out a login, so no policy allows it."""
    asks: bool = False
    """An agent or a workflow needs approval for it, whatever the policy."""
    subject: str | None = None
    """What it acts on, if not an element, for whoever approves."""
    outlives_tab: bool = False
    recorded: bool = True
    """False for a part of an action that is on record, such as a person's pointer moving."""
    browser: str = "lab"
    """For the record of a call that has no tab."""
    given: dict[str, Any] = field(default_factory=dict)
    """For the recorder, the arguments that the audit log does not get as they are."""
    found: Node | None = None
    approved: object = None

    @property
    def node(self) -> Node:
        """The element that the gate found for `target`."""
        if self.found is None:
            raise InvalidArgumentError('it needs a target: a ref such as "e12", a CSS selector, or bl.by(...).')
        return self.found


async def gate(tab: "TabState", call: Call, act: Callable[[Call], Awaitable[T]]) -> T:
    """Start the deadline, find the target, check the policy, ask, lock, confirm, act and audit.

    `act` raises NotYet while it has done nothing and is worth another try. The lock is free between tries.
    """
    with audited(tab.lab, call, tab) if call.recorded else contextlib.nullcontext():
        if not call.outlives_tab:
            tab.check_open()
        if tab.witnesses and call.recorded and not is_inner_call.get():
            act = functools.partial(_witnessed, tab, act)
        await tab.lab.load_secrets((call.destination or tab.page.url) if serves_agent() else None)
        settings = tab.lab.settings.current()
        seconds = seconds_of(call.timeout, settings.timeout)
        needs_answer = _is_deciding.get() and call.script is None  # A script may take its time on purpose.
        step = max(seconds, settings.timeout) if needs_answer else seconds or settings.timeout
        filtering = frame_filter.set(tab.lab.boundary.shows if is_bound() else None)
        try:
            async with Deadline(seconds, step=step) as time_limit:
                if settings is not tab.page.settings:
                    await tab.page.apply(settings)
                return await time_limit.retry(lambda: _attempt(tab, call, act, time_limit))
        except asyncio.CancelledError:
            if call.script is not None:
                spawn(tab.page.free())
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
        finally:
            frame_filter.reset(filtering)


@contextlib.contextmanager
def deciding() -> Iterator[None]:
    """For calls whose failure is taken as "no". A page that is slow to answer has not said no.

    However short their timeout, each look at the page gets the usual one, and then raises Unanswered.
    """
    token = _is_deciding.set(True)
    try:
        yield
    finally:
        _is_deciding.reset(token)


async def _attempt(tab: "TabState", call: Call, act: Callable[[Call], Awaitable[T]], time_limit: Deadline) -> T:
    bound = is_bound()
    if bound:
        if tab.hold.is_busy:
            with time_limit.stopped():
                await tab.hold.until_free()
        await check_place(tab, call)
    else:
        tab.is_claimed = True
        if call.named_url and not is_inner_call.get():
            tab.lab.note_user_origin(call.named_url)
        tab.leash.is_on &= not (call.effect.writes or call.effect.locks)
    has_element = call.target is not None or call.at_focus or bool(bound and call.keys)
    if has_element:
        call.found = None
        call.found = await _find(tab, call)
    before = standing(tab, call)
    await permit_at(tab, call)
    lock = tab.lock if call.effect.locks and current_actor.get() != "person" else None
    waited = bool(lock and lock.locked())
    if waited:
        time_limit.cause = DeadlineError("another call is still using the tab. Wait for it, or use a second tab.")
    async with lock or contextlib.nullcontext():
        if waited:
            time_limit.cause = None
        if standing(tab, call) != before or (bound and tab.hold.is_busy):
            raise NotYet(DocumentGone())
        if has_element and (waited or call.approved):
            again = dataclasses.replace(call, found=await _find(tab, call))
            if standing(tab, again) != before:
                raise NotYet(DocumentGone("the target kept changing. Take a new snapshot."))
        if call.effect.writes:
            require_audit_log(tab.lab, call)
        try:
            with tab.page.requests.giving_input(call.texts) if call.effect.writes else contextlib.nullcontext():
                if not bound:
                    return await act(call)
                if call.recorded:
                    tab.driven.emit(call)
                async with on_leash(tab, call):
                    return await act(call)
        except DocumentGone as gone:
            if call.effect.writes and gone.started:
                raise
            raise NotYet(gone) from None


async def _witnessed(tab: "TabState", act: Callable[[Call], Awaitable[T]], call: Call) -> T:
    async with contextlib.AsyncExitStack() as stack:
        for witness in list(tab.witnesses):
            await stack.enter_async_context(witness(call))
        result = await act(call)
    return result  # noqa: RET504 (mypy takes an exit stack to swallow errors.)


async def _find(tab: "TabState", call: Call) -> Node | None:
    """The target or, for keys without one, what has the focus."""
    try:
        if call.target is not None:
            return await locate(tab.page, tab.refs, call.target, hidden_too=call.hidden_too)
        frame, active = await focused(tab.page)
        return await node_of(tab.refs, frame, active["id"]) if active else None
    except DocumentGone as gone:
        raise NotYet(gone) from None


@contextlib.contextmanager
def audited(lab: "LabState", call: Call, tab: "TabState | None" = None) -> Iterator[None]:
    """Record a call however it ends, and tell its error what was attempted.

    While earlier records wait to be written, the call is refused.
    """
    began, url_before = time.perf_counter(), tab.page.url if tab else None
    outcome, failure = "ok", None
    try:
        if lab.audit.has_unwritten:
            require_audit_log(lab, call)
        yield
    except BaseException as error:
        if isinstance(error, BrowserlabError) and error.attempt is None:
            error.attempt = _attempted(call)
        outcome = "denied" if isinstance(error, DeniedError) else "error"
        failure = "Interrupted" if isinstance(error, asyncio.CancelledError) else f"{type(error).__name__}: {error}"
        raise
    finally:
        target = {} if call.target is None else {"target": describe_target(call.target)}
        try:
            lab.audit.append(
                actor=current_actor.get(),
                cell=cell_id.get(),
                browser=tab.browser_name if tab else call.browser,
                tab=tab.id if tab else None,
                action=call.action,
                arguments=target | call.arguments,
                element=call.found.element.description if call.found else None,
                url_before=url_before,
                url_after=tab.page.url if tab else None,
                duration=time.perf_counter() - began,
                outcome=outcome,
                error=failure,
            )
        except StorageError as error:
            if outcome == "ok":  # Otherwise the call's own error says more about what was done.
                raise _unrecorded(call, error) from None


def require_audit_log(lab: "LabState", call: Call) -> None:
    """Refuse a call that could not be recorded."""
    if call.action not in _NEVER_REFUSED:
        try:
            lab.audit.ensure_writable()
        except StorageError as error:
            raise AuditLogError(f"nothing was sent, because {error.args[0]}") from None


def _unrecorded(call: Call, cause: StorageError) -> AuditLogError:
    done = "was sent, so do not repeat it" if call.effect.writes else "was made"
    error = AuditLogError(
        f"the call to {_attempted(call)} {done}. Its record waits, and further calls are refused, "
        f"because {cause.args[0]}"
    )
    error.attempt, error.came_after_input = "", True  # Its message must not begin with "Cannot".
    return error


@contextlib.contextmanager
def checking(tab: "TabState", call: Call) -> Iterator[None]:
    """For checks of a call's arguments before it passes the gate: a failure is recorded like any other."""
    try:
        yield
    except BrowserlabError:
        with audited(tab.lab, call, tab):
            raise


def _attempted(call: Call) -> str:
    verb = call.verb or call.action
    if call.found:
        return f"{verb} {call.found.element.description}"
    return verb if call.target is None else f"{verb} {describe_target(call.target)}"


def _mention_crashed_frame(tab: "TabState", error: BrowserlabError) -> None:
    """Searches pass over such a frame, so what was missed may be in it."""
    if isinstance(error, NotFoundError | DeadlineError) and tab.page.has_crashed_frame:
        error.args = (str(error.args[0]).removesuffix(_CRASHED_FRAME) + _CRASHED_FRAME,)


async def _explain_timeout(tab: "TabState", time_limit: Deadline) -> BrowserlabError:
    freed = await tab.page.free()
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
