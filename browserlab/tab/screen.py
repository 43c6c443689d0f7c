"""The tab's screen and window, and all else that it emulates."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal

from browserlab.controller.actions import NEVER
from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.errors import DeniedError
from browserlab.guard.policy import policy_applies
from browserlab.loop import on_core
from browserlab.page.capture import restore_mouse
from browserlab.page.emulation import Emulation, Length
from browserlab.page.screens import NO_DEVICE, Screen
from browserlab.tab.methods import TabMethods


class ScreenMethods(TabMethods):
    @on_core
    async def emulate(
        self,
        device: str | None = None,
        *,
        size: tuple[int, int] | None = None,
        pixel_ratio: float | None = None,
        touch: bool | None = None,
        mobile: bool | None = None,
        landscape: bool | None = None,
        zoom: float | str | None = None,
        color_scheme: str | None = None,
        locale: str | None = None,
        timezone: str | None = None,
        user_agent: str | None = None,
        time: str | date | Literal[False] | None = None,
        offline: bool | None = None,
        network: str | Mapping[str, float] | Literal[False] | None = None,
        cpu: float | None = None,
        geolocation: Sequence[float] | Mapping[str, float] | Literal[False] | None = None,
        permissions: Sequence[str] | Mapping[str, str | bool] | Literal[False] | None = None,
        reset: bool = False,
        timeout: float | None = None,
    ) -> Screen:
        """Change what the page is told of its screen, user, clock and network. What is left out stays as it is.

        Args:
            device: A preset such as "4K", "iPad" or "Pixel 8"; or "none".
            size: The viewport's width and height.
            pixel_ratio: Device pixels for each CSS pixel.
            touch: Whether it has a touch screen.
            mobile: Whether pages are laid out as on a phone.
            landscape: Whether the longer side is the width.
            zoom: In percent, from 25 to 500.
            color_scheme: "light" or "dark".
            locale: A language tag such as "de-DE".
            timezone: A name such as "Europe/Berlin".
            user_agent: The User-Agent string.
            time: A datetime or ISO text, from which the clock runs on. False for the real time.
            offline: Whether requests fail, and `navigator.onLine` is false.
            network: "Slow 3G", "Slow 4G" or "Fast 4G"; a dict of `latency` in ms, and `download` and `upload` in
                kbit/s; or False.
            cpu: How many times slower scripts and layout run, from 1 to 100.
            geolocation: (latitude, longitude), or a dict of those and `accuracy`; or False. It grants its permission.
            permissions: Names to grant, such as "notifications"; a dict of names and "granted", "denied" or "prompt";
                or False. They hold for the sites that the tab visits, until it closes.
            reset: Undo all earlier emulation first.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            InvalidArgumentError: A preset is unknown, or a value is out of range.
            UnsupportedError: In your everyday browser, for `time`, `geolocation` and `permissions`.
            DeniedError: An agent or a workflow passed `geolocation` or `permissions`, or would undo your `offline`.

        >>> tab.emulate("iPhone 15 Pro", color_scheme="dark")
        >>> tab.emulate(locale="de-DE", timezone="Europe/Berlin")
        >>> tab.emulate(time="2031-04-09T12:00:00Z", network="Slow 4G", geolocation=(52.52, 13.4))
        """
        page = self._tab.page
        emulation = page.emulation
        if network == "offline":
            network, offline = None, True
        given: dict[str, Any] = {"size": size, "pixel_ratio": pixel_ratio, "touch": touch, "mobile": mobile}
        given |= {"zoom": zoom, "time": time.isoformat() if isinstance(time, date) else time, "offline": offline}
        given |= {"network": network, "cpu": cpu, "geolocation": geolocation, "permissions": permissions}
        given |= {"color_scheme": color_scheme, "locale": locale, "timezone": timezone, "user_agent": user_agent}
        if device == "reset":
            device, reset = None, True

        async def act(_: Call) -> Screen:
            screen = (_after_reset(emulation) if reset else emulation.screen).changed(device, landscape, **given)
            if policy_applies() and emulation.is_offline_by_owner and not screen.offline:
                raise DeniedError("the Lab's owner has put the tab offline, and only they can undo that.")
            ends_touch = emulation.screen.touch and not screen.touch
            await emulation.change(screen, reset=reset or device == NO_DEVICE, sets_clock=time is not None)
            if not policy_applies() and (reset or offline is not None):
                emulation.is_offline_by_owner = screen.offline
            if ends_touch and page.browser.headless:
                await restore_mouse(page)
            return emulation.screen

        arguments = given | {"device": device, "reset": reset or None}
        call = Call("emulate", {name: each for name, each in arguments.items() if each is not None}, timeout)
        if geolocation is not None or permissions is not None:
            call.but(verb="set permissions", access=NEVER)
        return await on_tab(self._tab, call, act)

    @on_core
    async def resize_window(self, width: Length, height: Length, *, timeout: float | None = None) -> tuple[int, int]:
        """Size the tab's window, and let the page fill it. Returns its size.

        Args:
            width: Pixels, or a share of the screen such as "50%".
            height: Likewise.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.resize_window("50%", 900)
        """
        call = Call("resize_window", {"width": width, "height": height}, timeout)
        return await on_tab(self._tab, call, lambda _: self._tab.page.emulation.resize_window(width, height))


def _after_reset(emulation: Emulation) -> Screen:
    """Agents and workflows cannot lift what the owner has denied, nor uncover the real place."""
    if not policy_applies():
        return Screen()
    screen = emulation.screen
    return Screen(geolocation=screen.geolocation, permissions=screen.permissions, offline=emulation.is_offline_by_owner)
