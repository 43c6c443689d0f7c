"""A running browser, and the one way to get hold of it."""

import asyncio
import contextlib
import dataclasses
import os
import sys
from collections import defaultdict
from pathlib import Path

from browserlab.browsers.attach import attach
from browserlab.browsers.launch import launch
from browserlab.browsers.options import LaunchOptions
from browserlab.browsers.process import BrowserProcess
from browserlab.browsers.profiles import Profile, profile_name
from browserlab.browsers.proxy import parse_proxy
from browserlab.cdp.connection import Connection
from browserlab.cdp.session import Json
from browserlab.errors import BrowserGoneError, InvalidArgumentError, ProfileInUseError
from browserlab.loop import spawn_for_lab

__all__ = ["Browser", "LaunchOptions", "Suspended", "acquire", "run_blank_page"]

_CLOSE_GRACE = 5.0
_PING_DEADLINE = 5.0

_shared: dict[tuple[Path, str], "Browser"] = {}
_profile_locks: defaultdict[tuple[Path, str], asyncio.Lock] = defaultdict(asyncio.Lock)


@dataclasses.dataclass(frozen=True)
class Suspended:
    """A temporary profile whose browser has been closed for the time being."""

    profile: Profile
    options: LaunchOptions

    async def discard(self) -> None:
        try:
            await asyncio.to_thread(self.profile.release)
        except RuntimeError:  # An interpreter that is exiting starts no thread.
            self.profile.release()


class Browser:
    """A browser that was launched or attached to. Each `acquire` is matched by one `release`.

    >>> lab.browser.brand, lab.browser.version
    """

    name = "lab"
    is_users_browser = False
    """Whether it is the user's own, whose windows and tabs are not ours to size or to clear away."""
    takes_input = True

    def __init__(
        self,
        connection: Connection,
        options: LaunchOptions,
        about: Json,
        *,
        brand: str | None = None,
        process: BrowserProcess | None = None,
        transfer_folder: Path | None = None,
    ) -> None:
        product, _, version = str(about.get("product", "")).partition("/")
        self.connection = connection
        self.options = options
        self.launched = process is not None
        self.headless = options.headless if process else "Headless" in about.get("userAgent", "")
        self.brand = brand or ("edge" if "Edg" in product else "chrome")
        self.version = version
        self.pid = process.pid if process else None
        self.proxy_login = parse_proxy(options.proxy).login if options.proxy else None
        self.transfer_folder = transfer_folder
        """For a confined browser: a folder that both it and we can use."""
        self._process = process
        self._holders = 1
        self._closing: asyncio.Task[None] | None = None
        connection.closed.connect(lambda _: self._close())
        if process:
            spawn_for_lab(self._close_after(process))

    def __repr__(self) -> str:
        return f"<Browser {self.brand} {self.version}>"

    async def cookies(self, context_id: str | None = None) -> list[Json]:
        where = {"browserContextId": context_id} if context_id else {}
        return list((await self.connection.root.send("Storage.getCookies", where))["cookies"])

    async def release(self) -> None:
        """Give up this hold. The last holder closes a launched browser, and only disconnects from an attached one."""
        self._holders -= 1
        if self._holders <= 0 or self._closing:
            await asyncio.shield(self._close())

    async def suspend(self) -> Suspended | None:
        """Release it, but keep a temporary profile for a later `acquire`."""
        if self._process is None or self.options.profile is not None or self._closing:
            await self.release()
            return None
        profile = self._process.keep_profile()
        await self.release()
        return Suspended(profile, self.options)

    def _close(self) -> asyncio.Task[None]:
        # A task of its own, so that Interrupt cannot leave a browser half closed.
        if self._closing is None:
            self._closing = spawn_for_lab(self._shut_down())
        return self._closing

    async def _shut_down(self) -> None:
        if self._process:
            self.connection.root.send("Browser.close")  # Only an orderly exit writes recent cookies to disk.
            await self._process.stop(grace=_CLOSE_GRACE)
        await self.connection.close()

    async def _close_after(self, process: BrowserProcess) -> None:
        await process.ended.wait()
        self._close()

    async def _answers(self) -> bool:
        # It may have died a moment ago without our knowing. A slow one counts as alive, since others have tabs in it.
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.connection.root.send("Browser.getVersion"), _PING_DEADLINE)
        except BrowserGoneError:
            return False
        return self._closing is None


async def acquire(options: LaunchOptions, suspended: Suspended | None = None) -> Browser:
    """Launch or attach as `options` say. Within one process, a named profile has one browser, which is shared."""
    if suspended and suspended.options == options:
        return await _launch(options, suspended.profile)
    if suspended:
        await suspended.discard()
    if options.connect:
        if options.proxy or options.profile is not None:
            raise InvalidArgumentError(
                f"{'proxy' if options.proxy else 'profile'}= cannot apply to a browser that is already running. "
                "Leave it out, or leave connect= out."
            )
        connection, about = await attach(options.connect)
        return Browser(connection, options, about)
    if options.profile is None:
        return await _launch(options)
    key = (options.home.resolve(), profile_name(options.profile))
    async with _profile_locks[key]:
        if browser := _shared.get(key):
            if await browser._answers():
                _check_same(browser.options, options)
                browser._holders += 1
                return browser
            await asyncio.shield(browser._close())
        _shared[key] = await _launch(dataclasses.replace(options, home=key[0]))
        _shared[key].options = options
        return _shared[key]


async def run_blank_page(browser: Browser) -> None:
    """Open a tab and wait until its renderer answers, to find out whether the browser works."""
    root = browser.connection.root
    target = await root.send("Target.createTarget", {"url": "about:blank", "newWindow": True})
    attached = await root.send("Target.attachToTarget", {"targetId": target["targetId"], "flatten": True})
    await browser.connection.session(attached["sessionId"]).probe()


async def _launch(options: LaunchOptions, kept: Profile | None = None) -> Browser:
    new = await launch(options, kept)
    transfers = new.profile.transfers if new.is_confined else None
    return Browser(
        new.connection, options, new.about, brand=new.executable.brand, process=new.process, transfer_folder=transfers
    )


def _check_same(running: LaunchOptions, wanted: LaunchOptions) -> None:
    names = ("headless", "executable", "args", "proxy")
    if differing := [f"{name}=" for name in names if getattr(running, name) != getattr(wanted, name)]:
        raise ProfileInUseError(
            f'the profile "{wanted.profile}" is open in this kernel with a different {" and ".join(differing)}. '
            "Close the Lab that has it, pass the same options, or choose another profile name."
        )


def _forget_browsers() -> None:
    _shared.clear()
    _profile_locks.clear()


if sys.platform != "win32":
    # They stay the parent's: a forked child has neither their pipes nor their loop.
    os.register_at_fork(after_in_child=_forget_browsers)
