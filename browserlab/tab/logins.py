"""Filling a login form with a stored secret, and taking a login from one browser to another."""

import asyncio
import contextlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.cdp.session import Json
from browserlab.controller.allowed_origins import effective_url
from browserlab.controller.call import Call, Intent
from browserlab.controller.gate import checking
from browserlab.controller.permission import permit_at
from browserlab.controller.tab_calls import on_tab
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, InputError, NotFoundError
from browserlab.files import FilePath
from browserlab.guard.policy import acting_as
from browserlab.guard.vault import Secret
from browserlab.interact.actionability import run_checked
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.keys import named_key
from browserlab.interact.locate import node_of
from browserlab.interact.outcome_watcher import PAGE_MOVED_ON, OutcomeWatcher
from browserlab.interact.targets import Target
from browserlab.interact.typed_secrets import is_confidential
from browserlab.loop import on_core, spawn
from browserlab.page import site_data
from browserlab.page.frames import Frame
from browserlab.page.routes import Answer, Rule
from browserlab.page.shadows_and_listeners import reveal_closed_shadows
from browserlab.page.site_data import Login
from browserlab.tab.input import send_input
from browserlab.tab.methods import TabMethods
from browserlab.tab.navigation import NavigationMethods
from browserlab.tab.outcome import Outcome, outcome_of, public_tab

if TYPE_CHECKING:
    from browserlab.tab.tab import Tab


class LoginMethods(TabMethods):
    @on_core
    async def login(
        self, name: str, *, target: Target | None = None, submit: bool = False, timeout: float | None = None
    ) -> Outcome:
        """Fill the page's login form with the secret of that name, if the page is at the secret's origin.

        The outcome's `value` names the fields that were filled: a login in two steps takes two calls.

        Args:
            name: Its name in `lab.secrets`.
            target: A field that alone gets the password.
            submit: Press Enter afterwards.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            NotFoundError: There is no such secret, or the page shows no login form.
            DeniedError: The page is at another origin.

        >>> tab.login("shop", submit=True)
        """
        tab = self._tab
        call = Call("login", {"name": name, "submit": submit}, timeout, target).but(
            verb=f"log in with {name!r}" if target is None else f"log in with {name!r} in"
        )
        with checking(tab, call):
            secret = await asyncio.to_thread(tab.lab.vault.get, name)

        async def send(call: Call) -> str:
            if call.found and target is not None:
                frame, fields = await self._password_field(call, secret)
            else:
                frame, fields = await self._login_form(secret)
            if submit:
                last = await node_of(tab.refs, frame, fields["password"] or fields["username"])
                enter = call.at(last)
                enter.intent = Intent(keys="Enter")
                await permit_at(tab, enter)
            if secret.origin in tab.lab.scripted_origins:
                raise DeniedError(
                    f"an agent's script has run on {secret.origin}, and could be listening. Log in with a new Lab."
                )
            filled = [kind for kind in ("username", "password") if fields[kind]]
            frame.document.holds_secret |= "password" in filled
            for kind in filled:
                request = {"id": fields[kind], "origin": secret.origin, "secret": kind == "password"}
                verdict = await frame.run("fillLoginField", request | {"text": getattr(secret, kind)})
                if verdict.get("problem") == "origin":
                    raise DeniedError(f"the form's real origin is not {secret.origin}.")
                if not verdict.get("taken"):
                    raise InputError(f"the page did not take the {kind}. Look at it, or hand it to a person.")
                await frame.run("nextTask")
            if submit:
                with contextlib.suppress(*PAGE_MOVED_ON):
                    await tab.inputs.keyboard.press(named_key("Enter"))
            return " and ".join(filled)

        return await send_input(self._tab, call, send)

    async def _password_field(self, call: Call, secret: Secret) -> tuple[Frame, Json]:
        """The target, which must be a field for secrets: a page could publish what is put into any other."""
        frame = call.node.frame
        field = await run_checked(self._tab.inputs, frame, "examineField", call.node.id)
        if (origin := urls.origin(effective_url(frame))) != secret.origin:
            raise DeniedError(f"that secret is for {secret.origin}, and the field is at {origin}.")
        if not is_confidential(field):
            raise DeniedError("it is no field for a secret. Name the password's field.")
        return frame, {"username": None, "password": field["id"]}

    async def _login_form(self, secret: Secret) -> tuple[Frame, Json]:
        page = self._tab.page

        async def look(frame: Frame) -> Json | None:
            if urls.origin(effective_url(frame)) != secret.origin:
                return None
            await reveal_closed_shadows(frame)
            return dict(await frame.run("findLoginFields"))

        seen = [(page.frames.main, await look(page.frames.main)), *await in_shown_frames(page, look)]
        own = [(frame, fields) for frame, fields in seen if fields is not None]
        if not own:
            raise DeniedError(f"that secret is for {secret.origin}, and the page is at {urls.origin(page.url)}.")
        for kind in ("password", "username"):
            for frame, fields in own:
                if fields[kind]:
                    return frame, fields
        raise NotYet(NotFoundError("the page shows no login form. Go to the site's login page."))

    @on_core
    async def save_login(
        self, path: FilePath | None = None, *, all_sites: bool = False, timeout: float | None = None
    ) -> Login:
        """The site's cookies and stored values, for `restore_login`.

        Args:
            path: A file to write them to, which is as secret as a password.
            all_sites: Take every cookie of the browser or the session, which single sign-on may need.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.save_login("~/shop.login")
        """
        page = self._tab.page

        async def act(_: Call) -> Login:
            login = await site_data.login_of(page, all_sites=all_sites)
            if path is not None:
                login.save(path)
            return login

        call = Call("save_login", {"path": path}, timeout)
        return await on_tab(self._tab, call, act)

    @on_core
    async def restore_login(
        self, login: Login | FilePath | Mapping[str, Any], *, go: bool = True, timeout: float | None = None
    ) -> Outcome:
        """Put back what `save_login` took, or a storage state of Playwright's.

        Args:
            login: The login or the storage state, or its file.
            go: Then go to the page that it was taken on. A storage state names none, so the tab's page is loaded again.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            StorageError: The file is not a saved login.
            UnsupportedError: The storage state holds more than cookies and localStorage, such as IndexedDB.

        >>> tab.restore_login("~/shop.login")
        >>> tab.restore_login("playwright/.auth/user.json")
        """
        from browserlab.page.storage_state import read_login  # It loads pydantic.

        page = self._tab.page
        call = Call("restore_login", {} if isinstance(login, Login | Mapping) else {"path": Path(login)}, timeout)
        with checking(self._tab, call):
            saved = read_login(login)
        if isinstance(saved, Login):
            cookies, sites, destination = saved.cookies, [saved], saved.url
            call.intent.named_url = saved.url if go else None
        else:
            cookies, sites, destination = saved.browser_cookies(), saved.stored_values(), page.url

        async def act(_: Call) -> Outcome:
            page.interception.check_possible()
            await site_data.put_cookies(page, cookies)
            for site in sites:
                if site.local or site.session:
                    await self._restore_storage(site)
            if go and "#" in destination:  # From the same page, the browser would only scroll.
                await page.navigation.goto("about:blank", None)
            with OutcomeWatcher(page) as watcher:
                if go:
                    await page.navigation.goto(destination, None)
            return outcome_of(self._tab, watcher)

        return await on_tab(self._tab, call, act)

    async def _restore_storage(self, login: Login) -> None:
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

    @on_core
    async def continue_in_lab(self, *, timeout: float | None = None) -> "Tab":
        """Open this page in the lab's browser, with this one site's login. The extension's popup must share that.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            DeniedError: The extension's popup does not share the site's login.

        >>> tab = lab.extension.use().continue_in_lab()
        """
        lab, call = self._tab.lab, Call("continue_in_lab", {}, timeout)
        login = await on_tab(self._tab, call, lambda _: site_data.login_of(self._tab.page, all_sites=False))
        new = await lab.new_tab(session=self._tab.session)
        try:
            with acting_as("code"):  # This is safe for an agent too, since the caller never gets the login.
                await LoginMethods(new).restore_login(login, go=False, timeout=timeout)
            await NavigationMethods(new).goto(login.url, timeout=timeout)
        except BaseException:
            spawn(new.page.close())
            raise
        return public_tab(new)
