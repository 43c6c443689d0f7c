"""The tab's screen and window."""

from browserlab.controller.call import Call
from browserlab.controller.tab_calls import on_tab
from browserlab.loop import on_core
from browserlab.page.emulation import Length
from browserlab.page.screens import Screen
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
        reset: bool = False,
        timeout: float | None = None,
    ) -> Screen:
        """Change what the page is told of its screen and user. What is left out stays; `reset=True` undoes it all.

        `device` is a preset such as "4K", "iPad" or "Pixel 8". `zoom` is in percent, from 25 to 500.

        >>> tab.emulate("iPhone 15 Pro", color_scheme="dark")
        >>> tab.emulate(locale="de-DE", timezone="Europe/Berlin")
        """
        emulation = self._tab.page.emulation
        given = {"size": size, "pixel_ratio": pixel_ratio, "touch": touch, "mobile": mobile, "zoom": zoom}
        given |= {"color_scheme": color_scheme, "locale": locale, "timezone": timezone, "user_agent": user_agent}
        if device == "reset":
            device, reset = None, True

        async def act(_: Call) -> Screen:
            screen = (Screen() if reset else emulation.screen).changed(device, landscape, **given)
            await emulation.change(screen, reset=reset)
            return emulation.screen

        recorded = {name: each for name, each in (given | {"device": device, "reset": reset}).items() if each}
        return await on_tab(self._tab, Call("emulate", recorded, timeout), act)

    @on_core
    async def resize_window(self, width: Length, height: Length, *, timeout: float | None = None) -> tuple[int, int]:
        """Size the tab's window, in pixels or in percent of the screen, and let the page fill it. Returns its size.

        >>> tab.resize_window("50%", 900)
        """
        call = Call("resize_window", {"width": width, "height": height}, timeout)
        return await on_tab(self._tab, call, lambda _: self._tab.page.emulation.resize_window(width, height))
