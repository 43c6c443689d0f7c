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
        """Change what the page is told of its screen and user. What is left out stays as it is.

        Args:
            device: A preset such as "4K", "iPad" or "Pixel 8".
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
            reset: Undo all earlier emulation first.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            InvalidArgumentError: A preset is unknown, or a value is out of range.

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
        """Size the tab's window, and let the page fill it. Returns its size.

        Args:
            width: Pixels, or a share of the screen such as "50%".
            height: Likewise.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.resize_window("50%", 900)
        """
        call = Call("resize_window", {"width": width, "height": height}, timeout)
        return await on_tab(self._tab, call, lambda _: self._tab.page.emulation.resize_window(width, height))
