"""A Lab's named sessions. Each is a browser context, with cookies, storage and a cache of its own."""

import asyncio
from dataclasses import dataclass

from browserlab.browsers.browser import Browser
from browserlab.controller.browser_pool import BrowserPool
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.loop import warn
from browserlab.page.targets import create_context, dispose_context


@dataclass(frozen=True)
class BrowserContext:
    browser: Browser
    id: str | None
    """None for the browser's default context, which has the tabs that are in no session."""


def check_session_name(name: object) -> None:
    if not (name is None or (isinstance(name, str) and name.strip())):
        raise InvalidArgumentError(f'session={name!r:.60} is not a name. Pass text, such as session="ann".')


class Sessions:
    def __init__(self, browsers: BrowserPool) -> None:
        self.default: str | None = None
        """The session of tabs that are opened without one. The pytest plugin sets it for the length of a test."""
        self._browsers = browsers
        self._contexts: dict[str, BrowserContext] = {}
        self._changing = asyncio.Lock()

    def names(self) -> list[str]:
        """Of those whose browser still runs."""
        return [name for name, each in self._contexts.items() if not each.browser.connection.is_closed]

    def name_of(self, context_id: str | None) -> str | None:
        return next((name for name, each in self._contexts.items() if each.id == context_id), None)

    def are_in(self, browser: Browser) -> bool:
        return any(self._contexts[name].browser is browser for name in self.names())

    def existing(self, name: str | None) -> BrowserContext | None:
        if name is None:
            return BrowserContext(self._browsers.own, None) if self._browsers.own else None
        return self._contexts[name] if name in self.names() else None

    async def context_for(self, name: str | None) -> BrowserContext:
        """Where a new tab of that session opens. The browser and the session are started if need be."""
        if name is None:
            return BrowserContext(await self._browsers.running(), None)
        async with self._changing:
            self.check_settings(name)
            if found := self.existing(name):
                return found
            browser = await self._browsers.running()
            if name in self._contexts:
                warn(f"The session {name!r} ended with its browser. It starts again without its cookies and storage.")
            self._contexts[name] = BrowserContext(browser, await create_context(browser))
            return self._contexts[name]

    def check_settings(self, name: str | None) -> None:
        """A session cannot move to another browser, and its own would ignore a setting such as a new proxy."""
        found = None if name is None else self.existing(name)
        if found and found.browser.options != self._browsers.launch_options():
            raise InvalidArgumentError(
                f"the changed settings need a new browser, which would not have the session {name!r}. "
                f"End it with lab.close_session({name!r}), or put the settings back."
            )

    async def close(self, name: str) -> None:
        """Close its tabs, and drop all that it has stored."""
        async with self._changing:
            if name not in self._contexts:
                others = f"There are {', '.join(map(repr, self.names()))}" if self.names() else "None is open"
                raise NotFoundError(f"no session is named {name!r}. {others}.")
            ended = self._contexts.pop(name)
            await dispose_context(ended.browser, str(ended.id))
            self._browsers.note_less_used(ended.browser)

    async def close_all(self) -> None:
        """For a browser that outlives the Lab, as one does whose profile another Lab has too."""
        ended, self._contexts = self._contexts.values(), {}
        await asyncio.gather(*(dispose_context(each.browser, str(each.id)) for each in ended))
