"""Waits and assertions. They hold no lock."""

import contextlib
import math
from typing import get_args

from browserlab import deadline
from browserlab.cdp.scripts import DocumentGone
from browserlab.controller.actions import NEVER, WRITE
from browserlab.controller.call import Call, Intent
from browserlab.controller.tab_calls import Unanswered, deciding, on_tab
from browserlab.errors import DeadlineError, InvalidArgumentError, NotActionableError, ScriptError
from browserlab.interact import waits
from browserlab.interact.expectations import Attribute, Expectation, PageExpectation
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
        """Wait until every condition that is given holds.

        Args:
            text: Words that are shown in any frame, ignoring case and spacing; or a regular expression.
            target: An element that is visible.
            gone: An element that is missing or hidden.
            url: A part of the URL, where `*` stands for anything; or a regular expression.
            js: An expression or a function that is true.
            load: True for the page to have loaded, or "domcontentloaded".
            network_idle: True for half a second without a request, or the seconds.
            seconds: A pause before the other conditions.
            required: With False it returns False, and does not raise, when the time is up.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            DeadlineError: A condition did not hold in time.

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

        targets = {name: describe_target(arguments[name]) for name in ("target", "gone") if name in arguments}
        call = Call("wait", arguments | targets, timeout, given=given, intent=Intent(script=js))
        if js is not None:
            call.but(effect=WRITE)
        try:
            with contextlib.nullcontext() if required else deciding():
                return await on_tab(self._tab, call, act)
        except (DeadlineError, NotActionableError, ScriptError) as error:
            if required or isinstance(error, Unanswered) or (isinstance(error, ScriptError) and error.is_syntax_error):
                raise
            return False

    @on_core
    async def expect(
        self,
        target: Target | None = None,
        *,
        text: Words | None = None,
        value: Words | list[str] | None = None,
        count: int | None = None,
        state: str | None = None,
        attribute: Attribute | None = None,
        url: Words | None = None,
        title: Words | None = None,
        clipboard: Words | None = None,
        exact_case: bool = False,
        timeout: float | None = None,
    ) -> None:
        """Assert something of an element or the page, retrying until the time is up. By default, that it is visible.

        Args:
            target: A ref, a CSS selector, `bl.by(...)` or an `Element`.
            text: Its whole text, ignoring case and spacing; or a regular expression.
            value: Its exact value or a regular expression. For a list, the chosen label or labels.
            count: How many elements match.
            state: "visible", "hidden", "enabled", "disabled", "checked", "unchecked", "focused" and so on.
            attribute: A name that it has; or a dict of names and exact values, regular expressions, True for any
                value, or False for none.
            url: The page's whole address; a part of it, where `*` stands for anything; or a regular expression.
            title: The page's whole title, ignoring case and spacing; or a regular expression.
            clipboard: The exact text on the clipboard, or a regular expression.
            exact_case: Whether case counts in `text` and `title`.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            ExpectationError: It did not come true in time.

        >>> tab.expect("#total", text="€59.70")
        >>> tab.expect("li.product", count=12)
        >>> tab.expect("a.cart", attribute={"href": "/cart"})
        >>> tab.expect(url="*/cart", title="Your cart", exact_case=True)
        """
        of_element = {"text": text, "value": value, "count": count, "state": state, "attribute": attribute}
        of_page = {"url": url, "title": title, "clipboard": clipboard}
        given = of_element | of_page | {"exact_case": exact_case or None}
        given = {name: each for name, each in given.items() if each is not None}

        async def act(_: Call) -> None:
            if target is None and (misplaced := [name for name in of_element if name in given]):
                raise InvalidArgumentError(f'{misplaced[0]}= needs a target, as in tab.expect("h1", text="Cart").')
            if target is None and given.keys().isdisjoint(of_page):
                raise InvalidArgumentError("say what to expect: a target, url=, title= or clipboard=.")
            element = Expectation(text, value, count, state, attribute, exact_case)
            await PageExpectation(url, title, clipboard, exact_case).check(self._tab.page)
            if target is not None:
                await element.check(self._tab.inputs, target)

        # These may be secret, so they are not recorded.
        arguments = given | {name: REDACTED for name in ("value", "attribute", "clipboard") if name in given}
        subject = "the page" if target is None else describe_target(target)
        if target is not None:
            arguments = {"target": subject} | arguments
        call = Call("expect", arguments, timeout, given=given | {"target": target}).but(verb=f"confirm {subject}")
        if clipboard is not None:
            call.but(verb="confirm the clipboard", access=NEVER)
        with contextlib.nullcontext() if clipboard is None else deciding():  # One read may take longer than `timeout`.
            await on_tab(self._tab, call, act)
