"""The gate's checks on agents and workflows."""

import contextlib
from collections.abc import AsyncIterator

from browserlab import urls
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.actions import NEVER, UNLESS_READ_ONLY, WITH_APPROVAL
from browserlab.controller.allowed_origins import effective_url
from browserlab.controller.approval import obtain_approval
from browserlab.controller.call import Call
from browserlab.controller.lab_state import LabState
from browserlab.controller.navigation_guard import Stop
from browserlab.controller.tab_state import TabState
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, NavigationError
from browserlab.guard.policy import READ_ONLY_REFUSAL, Request, current_actor, policy_applies, serves_agent
from browserlab.guard.secret_names import looks_secret
from browserlab.interact.frame_owners import unless_stuck
from browserlab.interact.keys import combination
from browserlab.known_secrets import scrub


def check_access(lab: LabState, call: Call) -> None:
    """Refuse what the table of actions does not allow agents and workflows."""
    if not policy_applies():
        return
    if call.rules.access is NEVER:
        raise DeniedError("agents and workflows may not do that. The Lab's owner can, in code.")
    if lab.policy.read_only and (call.rules.access is UNLESS_READ_ONLY or call.rules.effect.writes):
        raise DeniedError(READ_ONLY_REFUSAL)


def approval_key(tab: TabState, call: Call) -> object:
    """What an approval is given for: this element, under this name, in this document, and so at this origin."""
    node = call.found
    return (node.frame.document, node.id, node.element.name) if node else tab.page.frames.main.document


async def check_page(tab: TabState, call: Call) -> None:
    """Before anything of the page is looked at, since even a miss tells what is on it."""
    if call.intent.destination is None:
        await tab.lab.allowed_origins.examine(tab.page)
        tab.lab.allowed_origins.check(tab.page.url)
        await _check_page_for_agent(tab, call)


async def _check_page_for_agent(tab: TabState, call: Call) -> None:
    if serves_agent():
        await tab.lab.private_origins.check(tab.page.url, call.action)
        tab.lab.private_origins.note_page(tab.page)


async def permit_at(tab: TabState, call: Call) -> None:
    """Check the policy for a call on its target, in the tab as it stands."""
    if not policy_applies():
        return
    frame = call.found.frame if call.found else tab.page.frames.main
    if call.intent.destination is None:
        for each in frame.lineage():
            tab.lab.allowed_origins.check(effective_url(each))
    if call.rules.effect.writes and call.found and call.found.element.tag in ("iframe", "frame", "object", "embed"):
        raise DeniedError("it is a frame. Name an element in it; if the snapshot shows none, the policy closes it.")
    if serves_agent() and _pastes_persons_clipboard(tab, call):
        call.but(access=WITH_APPROVAL)
    try:
        if call.intent.script is not None:
            await _check_no_secret(tab, effective_url(frame))
        controls = await _controls_set_off(tab, call)
    except DocumentGone as gone:
        raise NotYet(gone) from None
    await permit(tab.lab, call, call.intent.destination or effective_url(frame), approval_key(tab, call), tab, controls)


async def permit(
    lab: LabState,
    call: Call,
    url: str,
    key: object = True,
    tab: TabState | None = None,
    controls: tuple[str, ...] = (),
) -> None:
    """Check the policy, and ask for approval unless it was given under the same `approval_key`."""
    if not policy_applies():
        return
    lab.allowed_origins.check(url)
    element = call.found.element if call.found else None
    is_secret = element and ("secret" in element.states or looks_secret(element.name))
    request = Request(
        actor=current_actor(),
        action=call.action,
        url=url,
        writes=call.rules.effect.writes,
        target=element.description if element else call.intent.subject,
        name=element.name if element else None,
        script=call.intent.script,
        files=call.intent.files,
        controls=controls,
        text=None if is_secret else scrub(", ".join(call.intent.texts)) or None,
    )
    needs_approval = lab.policy.needs_approval(request) and not call.rules.only_points
    if serves_agent():
        await lab.private_origins.check(url, call.action)
    if (needs_approval or call.rules.access is WITH_APPROVAL) and call.approved != key:
        await obtain_approval(lab, request, tab, call.found)
        call.approved = key


@contextlib.asynccontextmanager
async def guarding_navigation(tab: TabState, call: Call) -> AsyncIterator[None]:
    """Around the action of an agent or a workflow: the page that it leads to must be allowed too."""
    page, guard = tab.page, tab.navigation_guard
    frame = call.found.frame if call.found else page.frames.main
    own_frames = {each.id for each in frame.lineage()}
    may_navigate = call.rules.effect.writes or call.rules.effect.locks
    if call.intent.script is not None:
        await _check_no_secret(tab, effective_url(frame))
        tab.lab.scripted_origins.add(urls.origin(effective_url(frame)))
    try:
        with guard.during(call.action) if may_navigate else contextlib.nullcontext():
            yield
            await guard.until_decided()
    except NavigationError:
        if guard.stopped:
            raise _not_loaded(guard.stopped) from None
        raise
    if not page.is_closed and (may_navigate or call.intent.destination is None):
        try:
            await tab.lab.allowed_origins.examine(page)
            tab.lab.allowed_origins.check(page.url)
            await _check_page_for_agent(tab, call)
        except DeniedError as error:
            error.came_after_input = True
            raise
    if may_navigate and guard.stopped and guard.stopped.frame_id in own_frames:
        raise _not_loaded(guard.stopped)


def _not_loaded(stop: Stop) -> DeniedError:
    error = DeniedError(f"it led to a page that was not loaded: {stop.refusal.args[0]}")
    error.came_after_input = True
    return error


def _pastes_persons_clipboard(tab: TabState, call: Call) -> bool:
    """Only a headless browser has a clipboard of its own."""
    if tab.page.browser.headless or not call.intent.keys:
        return False
    *held, last = (key.key.lower() for key in combination(call.intent.keys))
    return (last == "v" and bool({"control", "meta"} & set(held))) or (last == "insert" and "shift" in held)


async def _controls_set_off(tab: TabState, call: Call) -> tuple[str, ...]:
    """The names of all that the input may set off: a button around the target, or the one that Enter stands for."""
    node = call.found
    keys = [key.key for key in combination(call.intent.keys)] if call.intent.keys else []
    copies = len(keys) > 1 and keys[-1].lower() in ("c", "x", "insert", "delete")
    if copies and node and "secret" in node.element.states:
        raise DeniedError("agents and workflows may not copy from a secret field.")
    chosen = call.intent.texts if call.rules.chooses else ()
    if not (tab.lab.policy.confirm and (keys or call.rules.presses)):
        return chosen
    request = {"id": node and node.id, "keys": keys, "exact": bool(node and node.point), "chosen": chosen}
    return (*chosen, *await (node.frame if node else tab.page.frames.main).run("controlsTriggered", request))


async def _check_no_secret(tab: TabState, url: str) -> None:
    """A script reaches every frame of its origin, in the other tabs of its session too."""
    for other in [each for each in tab.lab.tabs.values() if each.session == tab.session]:
        for frame in other.page.frames:
            if frame.url == urls.HIDDEN:
                continue
            if other is not tab and urls.origin(effective_url(frame)) != urls.origin(url):
                continue
            answers = not (other.page.dialogs.open or other.page.crashed)
            if frame.document.holds_secret or (answers and await unless_stuck(frame.run, "holdsFilledSecret")):
                raise DeniedError("the page holds a filled secret, so no script may run on it. Use the other tools.")
