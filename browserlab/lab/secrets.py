"""`lab.secrets`: a Lab's stored logins."""

import asyncio
from collections.abc import Iterator
from typing import TYPE_CHECKING

from browserlab import known_secrets, marimo_cells
from browserlab.blocking import blocking
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.questions import Question, ask, refusal
from browserlab.errors import DeniedError, InvalidArgumentError
from browserlab.events import Signal
from browserlab.guard.vault import Secret, bound_origin
from browserlab.loop import on_core, warn

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.ui.secret_list import SecretList

MAX_PASSWORD = 1000


class AsyncSecrets:
    def __init__(self, lab: LabState) -> None:
        self.changed: Signal[None] = Signal()
        self._lab = lab

    @on_core
    async def add(
        self, name: str, *, origin: str, username: str = "", password: str | None = None, persist: bool = True
    ) -> None:
        """Keep a login for `tab.login(name)`, or replace it.

        Args:
            name: What `tab.login` calls it.
            origin: The only origin whose pages get it.
            username: The user's name.
            password: If it is left out it is asked for, masked.
            persist: Keep it in the system's keyring, and not in memory alone.

        Raises:
            DeniedError: The password was asked for, and not given.

        >>> lab.secrets.add("shop", origin="https://shop.example.com", username="ann")
        """
        call = Call("secret_add", {"name": name})
        async with gate(self._lab, call):
            if not (isinstance(name, str) and 0 < len(name.strip()) <= 100 and isinstance(username, str)):
                raise InvalidArgumentError("its name is text of 1 to 100 characters, and its username is text.")
            origin = call.arguments["origin"] = bound_origin(origin)
            if password is None:
                password = await self._ask(Question(f"The password for {name}", {"Site": origin, "User": username}))
            if not (isinstance(password, str) and 0 < len(password) <= MAX_PASSWORD and password.isprintable()):
                raise InvalidArgumentError(f"a password is one line of 1 to {MAX_PASSWORD:,} characters.")
            if not await asyncio.to_thread(self._lab.vault.put, Secret(name, origin, username, password, persist)):
                warn(f"This system has no keyring, so {name!r} is kept only until the kernel ends.")
            if password == username or not known_secrets.is_distinctive(password):
                warn("So short or plain a password is hidden in fields and requests, but not where a page repeats it.")
        self.changed.emit(None)

    @on_core
    async def change(
        self,
        name: str,
        *,
        origin: str | None = None,
        username: str | None = None,
        password: str | None = None,
        persist: bool | None = None,
    ) -> None:
        """Change what is given, and keep the rest. With nothing given, a new password is asked for.

        Args:
            name: The secret's name.
            origin: Its new origin.
            username: Its new user's name.
            password: Its new password.
            persist: Whether it is kept in the system's keyring.

        Raises:
            NotFoundError: There is no such secret.

        >>> lab.secrets.change("shop", username="bea")
        """
        old = await asyncio.to_thread(self._lab.vault.get, name)
        if password is None and (origin, username, persist) != (None, None, None):
            password = old.password
        user = old.username if username is None else username
        await self.add(
            name,
            origin=origin or old.origin,
            username=user,
            password=password,
            persist=old.persist if persist is None else persist,
        )

    @on_core
    async def delete(self, name: str) -> None:
        """Remove a login, from the keyring too.

        Args:
            name: The secret's name.

        >>> lab.secrets.delete("shop")
        """
        call = Call("secret_delete", {"name": name})
        async with gate(self._lab, call):
            if not await asyncio.to_thread(self._lab.vault.delete, name):
                warn(f"No keyring can be reached, so {name!r} is forgotten here, but its entry may still be in one.")
        self.changed.emit(None)

    @on_core
    async def list(self) -> list[dict[str, str]]:
        """Each one's name, origin, username and where it is kept.

        >>> lab.secrets.list()
        """
        secrets = (await asyncio.to_thread(self._lab.vault.all)).values()
        places = {True: "keyring", False: "memory"}
        return [
            {"name": each.name, "origin": each.origin, "username": each.username, "kept": places[bool(each.persist)]}
            for each in secrets
        ]

    async def _ask(self, question: Question) -> str:
        question.wants_text = question.masked = True
        question.seconds = self._lab.settings.current().answer_timeout
        if (await ask(self._lab.front_end, question)).verdict != "answered":
            raise DeniedError(f"it needs a password, and {refusal(question)} Or pass password=.")
        return question.answer or ""


class Secrets:
    """Logins that `tab.login` fills by name. No method gives a password back. As a cell's value it is a form.

    >>> lab.secrets.add("shop", origin="https://shop.example.com", username="ann")
    >>> tab.login("shop", submit=True)
    """

    def __init__(self, aio: AsyncSecrets) -> None:
        self.aio = aio

    add = blocking(AsyncSecrets.add)
    change = blocking(AsyncSecrets.change)
    delete = blocking(AsyncSecrets.delete)
    list = blocking(AsyncSecrets.list)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each.

        >>> lab.secrets.to_frame()
        """
        import pandas as pd

        return pd.DataFrame(self.list(), columns=["name", "origin", "username", "kept"])

    def view(self) -> "SecretList":
        """The form as a widget, to place in a layout.

        >>> lab.secrets.view()
        """
        from browserlab.ui.secret_list import list_of

        return list_of(self.aio)

    def __iter__(self) -> Iterator[str]:
        return (each["name"] for each in self.list())

    def __repr__(self) -> str:
        return f"<Secrets: {', '.join(self) or 'none'}>"

    def _ipython_display_(self) -> None:
        self.view().show()

    _display_ = marimo_cells.output_of
