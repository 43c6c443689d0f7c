"""A Lab's stored logins, to add to and change without typing a password into a cell."""

import weakref
from typing import Protocol

from browserlab import display, loop
from browserlab.cdp.session import Json
from browserlab.events import Signal
from browserlab.ui.widget import Widget, cached_widget, module, stylesheet


class Secrets(Protocol):
    """`lab.secrets.aio`, which is defined in the package above this one."""

    changed: Signal[None]

    async def add(self, name: str, *, origin: str, password: str | None) -> None: ...
    async def change(self, name: str) -> None: ...
    async def delete(self, name: str) -> None: ...
    async def list(self) -> list[dict[str, str]]: ...


_lists: "weakref.WeakKeyDictionary[Secrets, SecretList]" = weakref.WeakKeyDictionary()


class SecretList(Widget):
    _esm = module("secret-list")
    _css = stylesheet()

    def __init__(self, secrets: Secrets) -> None:
        super().__init__()
        self._secrets = secrets
        loop.core_loop().call_soon_threadsafe(
            secrets.changed.connect, lambda _: loop.spawn_for_lab(self._on_hello("", {}))
        )

    def still(self) -> Json:
        names = [(each["name"],) for each in loop.run(self._secrets.list())]
        return {"text/plain": "<Stored logins>", "text/html": display.table(("Stored logins",), names)}

    async def _on_hello(self, _: str, __: Json) -> None:
        self.send({"type": "secrets", "rows": await self._secrets.list()})

    async def _on_save(self, view: str, message: Json) -> None:
        name, given = message["name"], {each: message[each] for each in ("origin", "username", "persist")}
        with loop.collected_warnings() as warnings:
            if message["password"] or name not in [each["name"] for each in await self._secrets.list()]:
                await self._secrets.add(name, password=message["password"], **given)
            else:
                await self._secrets.change(name, **given)
        self.send({"type": "saved", "to": view})
        self.send({"type": "problem", "text": " ".join(warnings), "to": view})

    async def _on_delete(self, _: str, message: Json) -> None:
        await self._secrets.delete(message["name"])


def list_of(secrets: Secrets) -> SecretList:
    return cached_widget(_lists, secrets, SecretList)
