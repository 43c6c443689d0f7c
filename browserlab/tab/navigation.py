"""Moving between pages, and closing the tab."""

import os
from collections.abc import Awaitable, Callable
from typing import get_args

from browserlab import urls
from browserlab.controller.actions import READ
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import DialogOpenError, InvalidArgumentError, UnsupportedError
from browserlab.interact.outcome_watcher import OutcomeWatcher
from browserlab.loop import on_core
from browserlab.page.navigation import LoadState
from browserlab.tab.methods import TabMethods
from browserlab.tab.outcome import Outcome, outcome_of

Address = str | os.PathLike[str]


def check_destination(url: Address, wait_until: LoadState | None) -> str:
    """The whole URL, once the arguments of a navigation are known to make sense."""
    if wait_until not in (None, *get_args(LoadState)):
        raise InvalidArgumentError(f"wait_until={wait_until!r} is unknown. Use one of {get_args(LoadState)}.")
    destination = urls.complete(url)
    if destination.lower().startswith("javascript:"):
        raise InvalidArgumentError("a javascript: URL is a script, not a page. Run it with tab.eval.")
    return destination


class NavigationMethods(TabMethods):
    @on_core
    async def goto(self, url: Address, *, wait_until: LoadState | None = None, timeout: float | None = None) -> Outcome:
        """Go to an address, taken as an address bar would take it, and wait for the page.

        By default it waits until the page has loaded or, if an image or tracker hangs, until shortly after it is
        parsed. An error page from the server is not an error here: see the outcome's `status`.

        Args:
            url: An address, or a file's path.
            wait_until: "commit", "domcontentloaded" or "load".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NavigationError: The page did not load.

        >>> tab.goto("localhost:8000/orders").status
        """
        call = Call("goto", {"url": url}, timeout)
        with checking(self._tab, call):
            call.intent.destination = call.intent.named_url = destination = check_destination(url, wait_until)
        return await self._navigate(call, lambda: self._tab.page.navigation.goto(destination, wait_until))

    @on_core
    async def back(self, *, timeout: float | None = None) -> Outcome:
        """Go back one page in the tab's history.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NavigationError: There is no such page, or it did not load.

        >>> tab.back()
        """
        return await self._navigate(Call("back", {}, timeout), lambda: self._tab.page.navigation.step(-1))

    @on_core
    async def forward(self, *, timeout: float | None = None) -> Outcome:
        """Go forward one page in the tab's history.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NavigationError: There is no such page, or it did not load.

        >>> tab.forward()
        """
        return await self._navigate(Call("forward", {}, timeout), lambda: self._tab.page.navigation.step(1))

    @on_core
    async def reload(self, *, hard: bool = False, timeout: float | None = None) -> Outcome:
        """Load the page again.

        Args:
            hard: Bypass the cache.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NavigationError: The page did not load.

        >>> tab.reload(hard=True)
        """
        call = Call("reload", {"hard": hard}, timeout)
        return await self._navigate(call, lambda: self._tab.page.navigation.reload(hard=hard))

    @on_core
    async def activate(self, *, timeout: float | None = None) -> None:
        """Bring the tab's window to the front, and make it `lab.active`. A tab works just as well without.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.activate()
        """

        async def act(_: Call) -> None:
            await self._tab.page.bring_to_front()
            self._tab.lab.activate(self._tab)

        await on_tab(self._tab, Call("activate", {}, timeout), act)

    @on_core
    async def close(self, *, timeout: float | None = None) -> None:
        """Close the tab. Closing it again does nothing.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.close()
        """
        page = self._tab.page
        if not page.is_closed:
            call = Call("close", {}, timeout)
            if self._tab.was_opened_by_agent:  # An agent may always close its own tab, whatever page it shows.
                call.but(effect=READ)
                call.intent.destination = "about:blank"
            await on_tab(self._tab, call, lambda _: page.close(or_detach=False))

    @on_core
    async def detach(self, *, timeout: float | None = None) -> None:
        """Let go of a tab in your own browser, and leave it open.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            UnsupportedError: The tab is in the Lab's browser.

        >>> tab.detach()
        """
        page = self._tab.page

        async def act(_: Call) -> None:
            if not page.browser.is_users_browser:
                raise UnsupportedError("only a tab of your everyday browser can be left open. Use tab.close().")
            await page.detach()

        if not page.is_closed:
            await on_tab(self._tab, Call("detach", {}, timeout, intent=Intent(destination="about:blank")), act)

    async def _navigate(self, call: Call, go: Callable[[], Awaitable[None]]) -> Outcome:
        async def act(_: Call) -> Outcome:
            with OutcomeWatcher(self._tab.page) as watcher:
                try:
                    await go()
                except DialogOpenError:
                    if not watcher.dialogs:  # Otherwise the new page opened it while loading: that is the outcome.
                        raise
            return outcome_of(self._tab, watcher)

        return await on_tab(self._tab, call, act)
