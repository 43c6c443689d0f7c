"""Emulates a screen, a clock, a network and a place for a page, and sizes its window."""

import asyncio
import dataclasses
import math
import re
import time
from typing import TYPE_CHECKING

from browserlab.cdp.session import Json, Session
from browserlab.errors import BrowserlabError, InvalidArgumentError, ProtocolError, UnsupportedError
from browserlab.page.conditions import NETWORKS
from browserlab.page.permissions import Permissions
from browserlab.page.screens import MAX_SIDE, Screen
from browserlab.settings import Settings

if TYPE_CHECKING:
    from browserlab.page.page import Page

Length = int | str
"""Pixels, or a share of the screen such as "50%"."""

# Room for the tab strip, the address bar and a notice above the page.
_WINDOW_BARS = 160
_LARGEST_WINDOW = 4000
_BYTES_IN_KILOBIT = 125
# A worker that is at work takes up a change only when it has finished.
_BUSY_WORKER_SECONDS = 3
_NOT_BY_EXTENSION = ("time", "geolocation", "permissions")


def window_around(viewport: tuple[int, int]) -> dict[str, int]:
    """The size of a window that shows a whole viewport.

    Chromium times a paint or an interaction when the window next changes, so what is outside it is timed late or never.
    """
    width, height = viewport
    return {"width": min(width, _LARGEST_WINDOW), "height": min(height + _WINDOW_BARS, _LARGEST_WINDOW)}


class Emulation:
    def __init__(self, page: "Page") -> None:
        self.screen: Screen = page.opener.emulation.screen if page.opener else Screen()
        self._page = page
        self.is_offline_by_owner: bool = page.opener.emulation.is_offline_by_owner if page.opener else False
        self._fills_window = False
        self.permissions: Permissions = Permissions(page)
        page.session_added.connect(self._prepare)
        page.worker_added.connect(self._prepare_worker)

    async def apply(self, before: Settings) -> None:
        if before.viewport != self._page.settings.viewport:
            self._send_size()

    async def change(self, screen: Screen, *, reset: bool, sets_clock: bool = False) -> None:
        page, before = self._page, self.screen
        if page.browser.is_users_browser and (asked := [name for name in _NOT_BY_EXTENSION if getattr(screen, name)]):
            raise UnsupportedError(f"{asked[0]}= cannot be emulated in your everyday browser. Use the lab's browser.")
        if screen.timezone != self.screen.timezone:
            try:
                await page.session.send("Emulation.setTimezoneOverride", {"timezoneId": screen.timezone or ""})
            except ProtocolError as error:
                if error.kind == "invalid":
                    raise InvalidArgumentError(
                        f'timezone={screen.timezone!r} is unknown. Pass one such as "Europe/Berlin".'
                    ) from None
        try:
            await self.permissions.change(screen._permission_states(), screen.geolocation)
            await asyncio.gather(*_send_conditions(page.session, screen, before))
        except BrowserlabError:
            page.session.send("Emulation.setTimezoneOverride", {"timezoneId": before.timezone or ""})
            raise
        self.screen, self._fills_window = screen, self._fills_window and not reset
        for session in page.sessions[1:]:
            _send_conditions(session, screen, before)
        for worker in page.workers:
            _send_network(worker, screen, before)
        if sets_clock or not screen.time:
            ahead = screen.time.timestamp() - time.time() if screen.time else 0
            await page.init_scripts.shift_clock(math.ceil(ahead * 1000))
        others = [*page.sessions[1:], *page.workers]
        if others and (screen.time, screen.offline, screen.network) != (before.time, before.offline, before.network):
            await asyncio.wait([each.probe() for each in others], timeout=_BUSY_WORKER_SECONDS)
        if screen.zoom != 100 and not self.viewport():
            await self._show_window()
            view = await page.frames.main.run("describeScreen")
            self.screen = screen.changed(None, None, size=(view["width"], view["height"]))
        for session in page.sessions:
            self._send_overrides(session)
            if before.touch and not screen.touch:
                _send_touch(session, enabled=False)
        if page.browser.headless and (larger := await self.larger_window()):
            await page.session.connection.root.send("Browser.setWindowBounds", larger)
        await self._send_size()
        await page.frames.main.run("nextFrame")

    async def resize_window(self, width: Length, height: Length) -> tuple[int, int]:
        """From now on the page fills its window."""
        page, root = self._page, self._page.session.connection.root
        wanted = [_length(width), _length(height)]
        await self._show_window()
        room = (await page.frames.main.run("describeScreen"))["screen"]
        sides = [
            round(number * whole / 100 if share else number)
            for (number, share), whole in zip(wanted, room, strict=True)
        ]
        window = {"windowId": (await root.send("Browser.getWindowForTarget", {"targetId": page.target_id}))["windowId"]}
        for bounds in ({"windowState": "normal"}, {"width": sides[0], "height": sides[1]}):
            await root.send("Browser.setWindowBounds", window | {"bounds": bounds})
        self._fills_window = True
        await page.frames.main.run("nextFrame")
        await self.change(dataclasses.replace(self.screen, size=None, device=None), reset=False)
        reached = (await root.send("Browser.getWindowBounds", window))["bounds"]
        return reached["width"], reached["height"]

    async def larger_window(self) -> Json | None:
        """The id and the bounds that the window needs in order to show the whole viewport. None if it does."""
        page, viewport = self._page, self.viewport()
        if not viewport or page.browser.is_users_browser:
            return None
        window = await page.session.connection.root.send("Browser.getWindowForTarget", {"targetId": page.target_id})
        needed, bounds = window_around(viewport), window["bounds"]
        if bounds["windowState"] != "normal" or all(bounds[side] >= needed[side] for side in needed):
            return None
        return {"windowId": window["windowId"], "bounds": {side: max(bounds[side], needed[side]) for side in needed}}

    def renew_touch(self) -> None:
        if self.screen.touch:
            for session in self._page.sessions:
                _send_touch(session, enabled=True)

    async def _show_window(self) -> None:
        await self._page.session.send("Emulation.clearDeviceMetricsOverride")
        await self._page.frames.main.run("nextFrame")

    def _prepare(self, session: Session) -> None:
        # Without it a page that is not in front gets no animation frames, and a mouse move takes five seconds.
        session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        if self.screen != Screen():
            self._send_overrides(session)
            _send_conditions(session, self.screen, Screen())
        if session is self._page.session:
            self._send_size()

    def _prepare_worker(self, worker: Session) -> None:
        _send_network(worker, self.screen, Screen())

    def _send_overrides(self, session: Session) -> None:
        screen = self.screen
        agent = (screen.user_agent or "").replace("{version}", self._page.browser.version)
        session.send("Emulation.setUserAgentOverride", {"userAgent": agent, "acceptLanguage": screen.locale or ""})
        session.send("Emulation.setLocaleOverride", {"locale": screen.locale or ""})
        session.send("Emulation.setTimezoneOverride", {"timezoneId": screen.timezone or ""})
        # Turning touch off, even where it was never on, takes a headless browser's mouse away.
        if screen.touch:
            _send_touch(session, enabled=True)
        scheme = {"name": "prefers-color-scheme", "value": screen.color_scheme or ""}
        session.send("Emulation.setEmulatedMedia", {"features": [scheme]})

    def viewport(self) -> tuple[int, int] | None:
        """The page's size at a zoom of 100%. None if it fills its window."""
        if self.screen.size or self._fills_window or self._page.browser.is_users_browser:
            return self.screen.size
        return self._page.settings.viewport

    def _send_size(self) -> asyncio.Future[Json]:
        screen, viewport = self.screen, self.viewport()
        if not (viewport or screen.pixel_ratio or screen.mobile):
            return self._page.session.send("Emulation.clearDeviceMetricsOverride")
        # A browser's zoom is just this: fewer CSS pixels, each drawn larger.
        zoom = screen.zoom / 100
        width, height = (max(1, round(side / zoom)) for side in viewport) if viewport else (0, 0)
        metrics = {"width": width, "height": height, "deviceScaleFactor": (screen.pixel_ratio or 1) * zoom}
        if viewport and screen.size:
            metrics |= {"screenWidth": viewport[0], "screenHeight": viewport[1]}
        return self._page.session.send("Emulation.setDeviceMetricsOverride", metrics | {"mobile": screen.mobile})


def _send_touch(session: Session, *, enabled: bool) -> None:
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": enabled, "maxTouchPoints": 5})


def _send_conditions(session: Session, screen: Screen, before: Screen) -> list[asyncio.Future[Json]]:
    sent = _send_network(session, screen, before)
    if screen.cpu != before.cpu:
        sent.append(session.send("Emulation.setCPUThrottlingRate", {"rate": screen.cpu}))
    return sent


def _send_network(session: Session, screen: Screen, before: Screen) -> list[asyncio.Future[Json]]:
    if (screen.offline, screen.network) == (before.offline, before.network):
        return []
    limits = NETWORKS[screen.network] if isinstance(screen.network, str) else screen.network or {}
    conditions: Json = {"offline": screen.offline, "latency": limits.get("latency", 0)}
    for way in ("download", "upload"):
        conditions[f"{way}Throughput"] = limits[way] * _BYTES_IN_KILOBIT if way in limits else -1
    return [session.send("Network.emulateNetworkConditions", conditions)]


def _length(given: Length) -> tuple[float, bool]:
    """Its number, and whether that is a percentage."""
    written = re.fullmatch(r"(\d+(?:\.\d+)?) ?(%|px)?", str(given).strip())
    if not written or not 1 <= float(written[1]) <= (100 if written[2] == "%" else MAX_SIDE):
        raise InvalidArgumentError(f'{given!r} is not a length. Pass pixels, such as 1200, or a share, such as "50%".')
    return float(written[1]), written[2] == "%"
