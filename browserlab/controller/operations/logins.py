"""Taking a site's login from one browser to another."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from browserlab import urls
from browserlab.controller.gate import INPUT, READ, Call, checking, gate
from browserlab.controller.operations import Operations
from browserlab.controller.outcome import Outcome, outcome_of
from browserlab.files import FilePath
from browserlab.guard.policy import acting_as
from browserlab.interact.aftermath import Aftermath
from browserlab.loop import on_core, spawn
from browserlab.page import site_data
from browserlab.page.routes import Answer, Rule
from browserlab.page.site_data import Login

if TYPE_CHECKING:
    from browserlab.api.tab import Tab


class Logins(Operations):
    @on_core
    async def save_login(
        self, path: FilePath | None = None, *, all_sites: bool = False, timeout: float | None = None
    ) -> Login:
        """The site's cookies and stored values, for `restore_login`. The file, if any, is as secret as a password.

        `all_sites=True` takes every cookie of the browser, which single sign-on may need.

        >>> tab.save_login("~/shop.login")
        """
        page = self._tab.page

        async def act(_: Call) -> Login:
            login = await site_data.login_of(page, all_sites=all_sites)
            if path is not None:
                login.save(path)
            return login

        call = Call("save_login", {"path": path}, READ, timeout, verb="save the login", owner_only=True)
        return await gate(self._tab, call, act)

    @on_core
    async def restore_login(self, login: Login | FilePath, *, go: bool = True, timeout: float | None = None) -> Outcome:
        """Put back what `save_login` took, and go to the page that it was taken on, unless `go=False`.

        >>> tab.restore_login("~/shop.login")
        """
        page, arguments = self._tab.page, {} if isinstance(login, Login) else {"path": Path(login)}
        call = Call("restore_login", arguments, INPUT, timeout, verb="restore the login", owner_only=True)
        with checking(self._tab, call):
            saved = login if isinstance(login, Login) else Login.load(login)
        call.named_url = saved.url if go else None

        async def act(_: Call) -> Outcome:
            page.interception.check_possible()
            await site_data.put_cookies(page, saved.cookies)
            if saved.local or saved.session:
                await self._store(saved)
            with Aftermath(page) as aftermath:
                if go:
                    await page.navigation.goto(saved.url, None)
            return outcome_of(self._tab, aftermath)

        return await gate(self._tab, call, act)

    @on_core
    async def continue_in_lab(self, *, timeout: float | None = None) -> "Tab":
        """Open this page in the lab's browser, with this one site's login. The extension's popup must share that.

        >>> tab = lab.extension.use().continue_in_lab()
        """
        lab, call = self._tab.lab, Call("continue_in_lab", {}, READ, timeout, verb="continue in the lab's browser")
        login = await gate(self._tab, call, lambda _: site_data.login_of(self._tab.page, all_sites=False))
        new = await lab.new_tab()
        try:
            with acting_as("code"):  # The login never passes through the caller's hands.
                await new.public.aio.restore_login(login, go=False, timeout=timeout)
            await new.public.aio.goto(login.url, timeout=timeout)
        except BaseException:
            spawn(new.page.close())
            raise
        return new.public

    async def _store(self, login: Login) -> None:
        """Storage is written from a page of its origin. An empty stand-in keeps the site from running logged out."""
        page, address = self._tab.page, f"{urls.origin(login.url)}/?restoring-login"
        rule = Rule(lambda _: Answer(200, [("content-type", "text/html")], b"<link rel=icon href=data:,>"))
        rule.url = re.compile(re.escape(address))
        page.interception.rules.append(rule)
        try:
            await page.interception.refresh()
            await page.navigation.goto(address, None)
        finally:
            page.interception.rules.remove(rule)
            spawn(page.interception.refresh())
        await site_data.write_storage(page, "local", dict(login.local))
        await site_data.write_storage(page, "session", dict(login.session))
