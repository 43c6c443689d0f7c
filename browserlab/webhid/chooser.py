"""A tab's answer to `requestDevice`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from browserlab import loop
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.devices.device import Device
from browserlab.devices.virtual import VirtualDevice
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.guard.policy import current_actor
from browserlab.webhid.bridge import Bridge
from browserlab.webhid.client import Client
from browserlab.webhid.device_state import DeviceState, Which
from browserlab.webhid.grants import Grant


@dataclass(frozen=True)
class Chooser:
    """A page's open request for a device: its `origin`, and the `devices` that fit its filters.

    >>> tab.hid.choose(tab.hid.chooser.devices[0])
    """

    origin: str
    devices: tuple[Device, ...]
    _wanted: Callable[[Device], bool] = field(repr=False)
    _answer: asyncio.Future[Device | None] = field(repr=False)


class TabDevices:
    """A tab's bridge to its pages, and the request for a device that one of them has open."""

    def __init__(self, tab: TabState) -> None:
        self._tab, self._devices = tab, tab.lab.feature(DeviceState)
        self.bridge = Bridge(tab.page, self._devices, self._answer_request)
        self._devices.bridges.append(self.bridge)
        tab.page.closed.connect(lambda _: self._devices.bridges.remove(self.bridge))
        self.chooser: Chooser | None = None
        self.handler: Callable[[Chooser], Device | None] | None = None
        if not tab.page.browser.is_users_browser:  # The user's own pages are left alone until they ask.
            self.bridge.install()

    def grant(self, device: Device, origin: str, giver: str) -> None:
        self._devices.follow(device)
        chooser = self.chooser
        answers = chooser and chooser.origin == origin and chooser._wanted(device)
        if answers:
            for client in self.bridge.clients_at(origin):
                client.add_silently(device)
        self._devices.grants.add(Grant(device, origin), giver)
        if answers:
            self.answer(device)

    async def choose(self, device: Which | None, timeout: float | None = None) -> None:
        async def act(call: Call) -> None:
            found = device and await self._devices.resolve(device)
            if not (chooser := self.chooser):
                raise NotFoundError("the page is not asking for a device. tab.hid.attach(device) answers in advance.")
            call.arguments |= {"device": found and str(found._wire.identity), "origin": chooser.origin}
            if not found:
                self.answer(None)
            elif chooser._wanted(found):
                self.grant(found, chooser.origin, current_actor())
            else:
                raise InvalidArgumentError(f"{found._wire.identity} is not among those that the page asks for.")

        await on_tab(self._tab, Call("choose_device", {}, timeout), act)

    def answer(self, device: Device | None) -> None:
        if chooser := self.chooser:
            self.chooser = None
            chooser._answer.set_result(device)
            self._devices.changed.emit(None)

    async def _answer_request(self, client: Client, wanted: Callable[[Device], bool]) -> list[Device] | None:
        lab, origin, browser = self._tab.lab, client.origin or "", self._tab.page.browser
        granted = [each for each in self._devices.grants.of(origin) if wanted(each)]
        attached = [each for each in granted if Grant(each, origin) in self._devices.grants.automatic]
        is_watched = lab.front_end.is_present()
        if not self.handler and (ready := attached if is_watched else granted):
            return _interfaces(ready[-1], ready)
        devices = tuple(each for each in await self._devices.all() if wanted(each))
        has_own_chooser = (browser.is_users_browser or not browser.headless) and not self._devices.grants.of(origin)
        if has_own_chooser and not (self.handler or any(isinstance(e, VirtualDevice) for e in devices)):
            return None
        if self.chooser or client.outbox.is_closed or not (self.handler or (devices and is_watched)):
            return []
        self.chooser = chooser = Chooser(origin, devices, wanted, asyncio.get_running_loop().create_future())

        def give_up() -> None:
            if self.chooser is chooser:
                self.answer(None)

        client.on_end.append(give_up)
        timer = asyncio.get_running_loop().call_later(lab.settings.current().answer_timeout, give_up)
        if self.handler:
            await self._ask_handler(self.handler, chooser)
            give_up()
        else:
            self._devices.changed.emit(None)
        chosen = await chooser._answer
        timer.cancel()
        if give_up in client.on_end:
            client.on_end.remove(give_up)
        return [chosen] if chosen else []

    async def _ask_handler(self, handler: Callable[[Chooser], Device | None], chooser: Chooser) -> None:
        try:
            device = await asyncio.wait_for(
                asyncio.to_thread(handler, chooser), self._tab.lab.settings.current().answer_timeout
            )
            if device is not None and self.chooser is chooser:
                await self.choose(device)
        except Exception as error:  # noqa: BLE001 - it is the user's function, and they are told.
            loop.warn(f"The chooser was cancelled, since its handler failed: {type(error).__name__}: {error}")


def _interfaces(device: Device, among: list[Device]) -> list[Device]:
    """A browser hands over all interfaces of the product that is chosen."""
    product = ("vendor_id", "product_id", "serial", "name")
    return [each for each in among if all(getattr(each, name) == getattr(device, name) for name in product)]
