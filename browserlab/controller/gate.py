"""The gate that every call passes, with or without a tab: who may make it, and its record in the audit log."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Iterator

from browserlab import context
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access, permit
from browserlab.controller.tab_state import TabState
from browserlab.errors import BrowserlabError, DeniedError, StorageError
from browserlab.guard.policy import serves_agent
from browserlab.interact.targets import describe_target


class AuditLogError(StorageError):
    """The audit log cannot be written. `came_after_input` tells whether the call had been made by then."""


@contextlib.asynccontextmanager
async def gate(lab: LabState, call: Call, tab: TabState | None = None) -> AsyncIterator[Call]:
    """Refuse a call that its actor may not make, and record it however it ends.

    On a tab, the policy also depends on the page and the element. `on_tab` checks that at each attempt.
    """
    with _audited(lab, call, tab) if call.recorded else contextlib.nullcontext():
        check_access(lab, call)
        if tab and not tab.is_reachable:
            raise DeniedError("the tab is outside this agent's session. Open the page in a new tab.")
        url = call.intent.destination or (tab.page.url if tab else "about:blank")
        await lab.load_secrets(url if serves_agent() else None)
        if tab is None:
            await permit(lab, call, url)
            if call.rules.effect.writes:
                require_audit_log(lab, call)
        yield call


@contextlib.contextmanager
def checking(owner: LabState | TabState, call: Call) -> Iterator[None]:
    """For checks of a call's arguments before it passes the gate: a failure is recorded like any other."""
    lab, tab = (owner.lab, owner) if isinstance(owner, TabState) else (owner, None)
    try:
        check_access(lab, call)
        yield
    except BrowserlabError:
        with _audited(lab, call, tab):
            raise


def require_audit_log(lab: LabState, call: Call) -> None:
    """Refuse a call that could not be recorded."""
    if not call.rules.needs_no_log:
        try:
            lab.audit.ensure_writable()
        except StorageError as error:
            raise AuditLogError(f"nothing was sent, because {error.args[0]}") from None


@contextlib.contextmanager
def _audited(lab: LabState, call: Call, tab: TabState | None) -> Iterator[None]:
    """It also tells an error what was attempted. While earlier records wait to be written, the call is refused."""
    began, url_before = time.perf_counter(), tab.page.url if tab else None
    outcome, failure = "ok", None
    lab.call_began.emit(tab)
    try:
        if lab.audit.has_unwritten:
            require_audit_log(lab, call)
        yield
    except BaseException as error:
        if isinstance(error, BrowserlabError) and error.attempt is None:
            error.attempt = call.attempt
        outcome = "denied" if isinstance(error, DeniedError) else "error"
        failure = "Interrupted" if isinstance(error, asyncio.CancelledError) else f"{type(error).__name__}: {error}"
        raise
    finally:
        target = {} if call.target is None else {"target": describe_target(call.target)}
        caller = context.current()
        lab.call_ended.emit(call)
        try:
            lab.audit.append(
                actor=caller.actor,
                cell=caller.cell_id,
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


def _unrecorded(call: Call, cause: StorageError) -> AuditLogError:
    done = "was sent, so do not repeat it" if call.rules.effect.writes else "was made"
    error = AuditLogError(
        f"the call to {call.attempt} {done}. Its record waits, and further calls are refused, because {cause.args[0]}"
    )
    error.attempt, error.came_after_input = "", True  # Its message must not begin with "Cannot".
    return error
