"""Waits and assertions. They hold no lock."""

import contextlib
import math
from typing import get_args

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.actions import READ, WRITE
from browserlab.controller.call import Call, Intent
from browserlab.controller.tab_calls import Unanswered, deciding, on_tab
from browserlab.errors import DeadlineError, InvalidArgumentError, NotActionableError, ScriptError
from browserlab.interact import waits
from browserlab.interact.expectations import Expectation
from browserlab.interact.targets import Target, Words, describe_target
from browserlab.known_secrets import REDACTED
from browserlab.loop import on_core
from browserlab.page.navigation import LoadState
from browserlab.tab.methods import TabMethods

_IDLE_SECONDS = 0.5


class WaitMethods(TabMethods):
    @on_core
    async def wait(
        self,
        *,
        text: Words | None = None,
        target: Target | None = None,
        gone: Target | None = None,
        url: Words | None = None,
        js: str | None = None,
        load: bool | LoadState = False,
        network_idle: bool | float = False,
        seconds: float | None = None,
        required: bool = True,
        timeout: float | None = None,
    ) -> bool:
        """Wait until every condition given holds. With `required=False`, return False instead of raising.

        text          is shown anywhere, frames included, ignoring case and spacing; or a regular expression
        target, gone  an element is visible, or none that matches is
        url           is part of the URL; `*` stands for anything; or a regular expression
        js            an expression or function is true
        load          True, or "domcontentloaded"
        network_idle  True for half a second without a request, or the seconds
        seconds       a pause, before the other conditions

        >>> tab.wait(text="Order placed")
        >>> tab.wait(gone=".spinner", timeout=30)
        """
        page, refs = self._tab.page, self._tab.refs
        given = {"text": text, "target": target, "gone": gone, "url": url, "js": js, "seconds": seconds}
        given |= {"load": load or None, "network_idle": network_idle or None}
        arguments = {name: value for name, value in given.items() if value is not None}
        pause = seconds

        async def act(_: Call) -> bool:
            nonlocal pause
            if not arguments:
                raise InvalidArgumentError(f"say what to wait for: {', '.join(f'{name}=' for name in given)}.")
            if load not in (True, False, *get_args(LoadState)):
                raise InvalidArgumentError(f'load={load!r} is unknown. Use True or "domcontentloaded".')
            if pause is not None:
                if not isinstance(pause, int | float) or not 0 <= pause < math.inf:
                    raise InvalidArgumentError(f"seconds={pause!r} is not a number of seconds.")
                with deadline.current().stopped():
                    await page.until(lambda: False, at_most=pause)
                pause = None
            page.check()
            try:
                if url is not None:
                    await waits.url_matches(page, url)
                if load:
                    await waits.has_loaded(page, "load" if load is True else load)
                if network_idle:
                    await waits.network_is_idle(page, _IDLE_SECONDS if network_idle is True else network_idle)
                if text is not None:
                    await waits.text_is_shown(page, text)
                if target is not None:
                    await waits.target_is_visible(page, refs, target)
                if gone is not None:
                    await waits.target_is_gone(page, refs, gone)
                if js is not None:
                    await waits.script_is_true(page, js)
            except DocumentGone as navigated:
                raise deadline.NotYet(navigated) from None
            return True

        recorded = arguments | {
            name: describe_target(arguments[name]) for name in ("target", "gone") if name in arguments
        }
        try:
            call = Call("wait", recorded, timeout, given=given, intent=Intent(script=js)).but(
                effect=READ if js is None else WRITE
            )
            with contextlib.nullcontext() if required else deciding():
                return await on_tab(self._tab, call, act)
        except (DeadlineError, NotActionableError, ScriptError) as error:
            if required or isinstance(error, Unanswered) or "threw SyntaxError" in str(error):
                raise
            return False

    @on_core
    async def expect(
        self,
        target: Target,
        *,
        text: Words | None = None,
        value: Words | list[str] | None = None,
        count: int | None = None,
        state: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """Assert something of an element, retrying until the time is up. By default, that it is visible.

        `text` is its whole text, ignoring case and spacing; `value` is exact; both take a regular expression.
        A list's `value` is its chosen label, or a list of them. `count` is how many match.
        `state` is "visible", "hidden", "enabled", "disabled", "checked", "unchecked",
        "focused", "editable", "selected", "expanded" and so on.

        >>> tab.expect("#total", text="€59.70")
        >>> tab.expect("li.product", count=12)
        """
        # An expected value may be a secret one, so it is not recorded.
        given = {"text": text, "value": None if value is None else REDACTED, "count": count, "state": state}
        arguments = {"target": describe_target(target)} | {
            name: each for name, each in given.items() if each is not None
        }
        await on_tab(
            self._tab,
            Call("expect", arguments, timeout, given=given | {"target": target, "value": value}).but(
                verb=f"confirm {describe_target(target)}"
            ),
            lambda _: Expectation(text, value, count, state).check(self._tab.inputs, target),
        )
