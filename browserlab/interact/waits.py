"""Conditions to wait for. Each returns if it holds now, and otherwise raises NotYet with what is the case."""

import re

from browserlab import urls
from browserlab.deadline import NotYet
from browserlab.errors import (
    DeadlineError,
    InvalidArgumentError,
    NeverAppearedError,
    NotActionableError,
    NotFoundError,
    ScriptError,
    StaleRefError,
)
from browserlab.guard.secret_text import redact_url
from browserlab.interact.elements import Node
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.locate import locate, locate_all
from browserlab.interact.refs import Refs
from browserlab.interact.targets import Target, Words, describe_target, folded
from browserlab.page.evaluation import evaluate_condition
from browserlab.page.frames import Frame
from browserlab.page.navigation import LoadState
from browserlab.page.page import Page
from browserlab.page.shadows_and_listeners import reveal_closed_shadows


def is_visible(node: Node) -> bool:
    box = node.element.box
    return "hidden" not in node.element.states and box is not None and box.width > 0 and box.height > 0


async def text_is_shown(page: Page, words: Words) -> None:
    if not await _shows(page, words):
        raise NotYet(NeverAppearedError(f"the page does not show {words!r}. Look at tab.snapshot(), or wait longer."))


async def _shows(page: Page, words: Words) -> bool:
    async def shown_in(frame: Frame) -> bool:
        await reveal_closed_shadows(frame)
        text = await frame.run("visibleText") or ""
        return bool(words.search(text)) if isinstance(words, re.Pattern) else folded(words) in folded(text)

    return await shown_in(page.frames.main) or any(shown for _, shown in await in_shown_frames(page, shown_in))


async def target_is_visible(page: Page, refs: Refs, target: Target) -> None:
    if any(map(is_visible, nodes := await locate_all(page, refs, target))):
        return
    if nodes:
        raise NotYet(NotActionableError(f"{nodes[0].element.description} is there, but hidden.", "hidden"))
    try:
        await locate(page, refs, target)
    except NotYet as not_yet:
        if isinstance(not_yet.error, NotFoundError):
            raise NotYet(NeverAppearedError(f"{describe_target(target)}: {not_yet.error.args[0]}")) from None
        raise
    raise NotYet(NeverAppearedError(f"{describe_target(target)} came only as the time ran out. Wait longer."))


async def target_is_gone(page: Page, refs: Refs, target: Target) -> None:
    # "Loading" is a valid selector that matches nothing, and would always be gone. Plain words mean text as well.
    as_text = isinstance(target, str) and re.fullmatch(r"(?!e\d+$)[^\W\d][\w\s,'…!-]*\.*", target)
    try:
        nodes = await locate_all(page, refs, target)
    except StaleRefError:
        return
    except InvalidArgumentError:
        if not as_text:
            raise
        nodes = []
    if shown := next(filter(is_visible, nodes), None):
        raise NotYet(DeadlineError(f"{shown.element.description} is still there. Wait longer, or close it."))
    if as_text and not nodes and await _shows(page, re.compile(rf"\b{re.escape(as_text[0])}(?!\w)")):
        raise NotYet(DeadlineError(f"the page still shows {target!r}. Wait longer."))


async def url_matches(page: Page, pattern: Words) -> None:
    if not urls.matcher(pattern).search(page.url):
        raise NotYet(DeadlineError(f"the URL is still {redact_url(page.url)}. Check the pattern, or wait longer."))
    await has_loaded(page, "domcontentloaded")


async def script_is_true(page: Page, script: str) -> None:
    try:
        value = await evaluate_condition(page.frames.main, script)
    except ScriptError as error:
        if error.is_syntax_error:
            raise
        raise NotYet(error) from None  # What it refers to may not exist yet.
    if value is not True:
        raise NotYet(DeadlineError(f"the script still gives {value!r}. Check it with tab.eval, or wait longer."))


async def has_loaded(page: Page, state: LoadState) -> None:
    if not page.navigation.reached(state):
        raise NotYet(DeadlineError(f"the page has not reached {state!r}.{_waiting_for(page)}"))


async def network_is_idle(page: Page, seconds: float) -> None:
    if page.activity.quiet_seconds() < seconds:
        raise NotYet(DeadlineError(f"the network was never quiet for {seconds:g} s.{_waiting_for(page)}"))


def _waiting_for(page: Page) -> str:
    urls = ", ".join(redact_url(url)[:200] for url in page.activity.waiting_for()[:3])
    waiting = f" It is waiting for {urls}." if urls else ""
    return f"{waiting} Wait for a text or an element instead."
