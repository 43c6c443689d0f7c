"""Filling a login form with a stored secret."""

import asyncio
import contextlib
import dataclasses

from browserlab import urls
from browserlab.cdp.session import Json
from browserlab.controller.boundary import place_of
from browserlab.controller.gate import INPUT, Call, checking
from browserlab.controller.operations import Operations
from browserlab.controller.outcome import Outcome
from browserlab.controller.permission import permit_at
from browserlab.deadline import NotYet
from browserlab.errors import DeniedError, InputError, NotFoundError
from browserlab.guard.vault import Secret
from browserlab.interact.actionability import checked
from browserlab.interact.aftermath import PAGE_MOVED_ON
from browserlab.interact.discovery import reveal_closed_shadows
from browserlab.interact.frame_owners import in_shown_frames
from browserlab.interact.keys import named_key
from browserlab.interact.locate import node_of
from browserlab.interact.targets import Target
from browserlab.interact.typed_secrets import is_confidential
from browserlab.loop import on_core
from browserlab.page.frames import Frame


class SigningIn(Operations):
    @on_core
    async def login(
        self, name: str, *, target: Target | None = None, submit: bool = False, timeout: float | None = None
    ) -> Outcome:
        """Fill the page's login form with the secret of that name, if the page is at the secret's origin.

        `submit=True` presses Enter. The outcome's `value` names the fields: a login in two steps takes two calls.
        With a `target`, that field alone gets the password.

        >>> tab.login("shop", submit=True)
        """
        tab = self._tab
        call = Call(
            "login",
            {"name": name, "submit": submit},
            INPUT,
            timeout,
            target,
            verb=f"log in with {name!r}" + " in" * (target is not None),
        )
        with checking(tab, call):
            secret = await asyncio.to_thread(tab.lab.vault.get, name)

        async def send(call: Call) -> str:
            frame, fields = await (
                self._field(call, secret) if call.found and target is not None else self._login_form(secret)
            )
            if submit:
                last = await node_of(tab.refs, frame, fields["password"] or fields["username"])
                await permit_at(tab, dataclasses.replace(call, found=last, keys="Enter"))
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
                    await tab.hands.keyboard.press(named_key("Enter"))
            return " and ".join(filled)

        return await self._input(call, send)

    async def _field(self, call: Call, secret: Secret) -> tuple[Frame, Json]:
        """A page could publish what is put into any other field."""
        frame, field = call.node.frame, await checked(self._tab.hands, call.node.frame, "examineField", call.node.id)
        if urls.origin(place_of(frame)) != secret.origin:
            raise DeniedError(
                f"that secret is for {secret.origin}, and the field is at {urls.origin(place_of(frame))}."
            )
        if not is_confidential(field):
            raise DeniedError("it is no field for a secret. Name the password's field.")
        return frame, {"username": None, "password": field["id"]}

    async def _login_form(self, secret: Secret) -> tuple[Frame, Json]:
        page = self._tab.page

        async def look(frame: Frame) -> Json | None:
            if urls.origin(place_of(frame)) != secret.origin:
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
