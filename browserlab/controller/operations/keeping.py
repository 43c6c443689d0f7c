"""What the browser keeps for a site: stored values and cookies."""

import datetime as dt
import json
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.cdp.session import Json
from browserlab.controller.gate import READ, WRITE, Call, checking, gate
from browserlab.controller.operations import Operations
from browserlab.controller.tab_state import TabState
from browserlab.errors import InvalidArgumentError, ProtocolError
from browserlab.guard.redaction import REDACTED, looks_secret, redact_string
from browserlab.loop import on_core
from browserlab.page import site_data
from browserlab.page.site_data import Area

if TYPE_CHECKING:
    import pandas as pd


class AsyncStorage:
    def __init__(self, tab: TabState, area: Area) -> None:
        self._tab, self._area = tab, area

    @property
    def local(self) -> "AsyncStorage":
        return AsyncStorage(self._tab, "local")

    @property
    def session(self) -> "AsyncStorage":
        return AsyncStorage(self._tab, "session")

    @on_core
    async def to_dict(self, *, timeout: float | None = None) -> dict[str, str]:
        """Every key with its value.

        >>> tab.storage.to_dict()
        """
        call = Call("storage_get", {"area": self._area}, READ, timeout, verb=f"read {self._area}Storage")
        return await gate(self._tab, call, lambda _: site_data.read_storage(self._tab.page, self._area))

    @on_core
    async def get(self, key: str, default: str | None = None, *, timeout: float | None = None) -> str | None:
        """One key's value.

        >>> tab.storage.get("theme", "light")
        """
        return (await self.to_dict(timeout=timeout)).get(key, default)

    @on_core
    async def set(self, key: str, value: Any, *, timeout: float | None = None) -> None:
        """Store text as it is, and anything else as JSON.

        >>> tab.storage.set("cart", ["kettle"])
        """
        await self._write(
            "set", {str(key): value if isinstance(value, str) else json.dumps(value, default=str)}, timeout
        )

    @on_core
    async def remove(self, key: str, *, timeout: float | None = None) -> None:
        """Remove a key, if it is there.

        >>> tab.storage.remove("cart")
        """
        await self._write("remove", {str(key): None}, timeout)

    @on_core
    async def clear(self, *, timeout: float | None = None) -> None:
        """Remove every key of the page's origin.

        >>> tab.storage.clear()
        """
        await self._write("clear", {}, timeout)

    @on_core
    async def to_frame(self, *, reveal: bool = False, timeout: float | None = None) -> "pd.DataFrame":
        """Keys and values. What looks secret is masked, unless `reveal=True`.

        >>> tab.storage.to_frame(reveal=True)
        """
        import pandas as pd

        rows = [
            (key, value if reveal else REDACTED if looks_secret(key) else redact_string(value))
            for key, value in (await self.to_dict(timeout=timeout)).items()
        ]
        return pd.DataFrame(rows, columns=["key", "value"])

    async def _write(self, verb: str, items: dict[str, str | None], timeout: float | None) -> None:
        page, area = self._tab.page, self._area
        call = Call(
            f"storage_{verb}", {"area": area, "keys": list(items)}, WRITE, timeout, verb=f"change {area}Storage"
        )
        await gate(self._tab, call, lambda _: site_data.write_storage(page, area, items, clear=verb == "clear"))


class AsyncCookies:
    def __init__(self, tab: TabState) -> None:
        self._tab = tab

    @on_core
    async def get(self, name: str, default: str | None = None, *, timeout: float | None = None) -> str | None:
        """The value of the site's cookie of that name, HttpOnly or not.

        >>> tab.cookies.get("consent", "no")
        """
        return (await self.to_dict(timeout=timeout)).get(name, default)

    @on_core
    async def to_dict(self, *, timeout: float | None = None) -> dict[str, str]:
        """The site's cookies by name, as `requests` and `httpx` take them.

        >>> httpx.get(url, cookies=tab.cookies.to_dict())
        """
        return {cookie["name"]: cookie["value"] for cookie in await self._read(False, timeout)}

    @on_core
    async def to_frame(
        self, *, all_sites: bool = False, reveal: bool = False, timeout: float | None = None
    ) -> "pd.DataFrame":
        """The site's cookies, or all of the browser's. Values are masked, unless `reveal=True`.

        >>> tab.cookies.to_frame(all_sites=True)
        """
        import pandas as pd

        names = {"httpOnly": "http_only", "sameSite": "same_site"}
        columns = ["name", "value", "domain", "path", "expires", "secure", *names]
        frame = pd.DataFrame(await self._read(all_sites, timeout), columns=columns).rename(columns=names)
        seconds = frame["expires"].astype("float64").round()
        frame["expires"] = pd.to_datetime(seconds.where(seconds > 0), unit="s", utc=True)
        return frame if reveal else frame.assign(value=REDACTED)

    @on_core
    async def set(
        self,
        name: str,
        value: str,
        *,
        url: str | None = None,
        domain: str | None = None,
        path: str = "/",
        expires: dt.datetime | float | None = None,
        http_only: bool = False,
        secure: bool | None = None,
        same_site: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """Set a cookie for the tab's site, or for `url`. `expires` is a datetime or a Unix time.

        >>> tab.cookies.set("consent", "yes", same_site="Lax")
        """
        page = self._tab.page

        async def act(call: Call) -> None:
            if not (url or domain):
                site_data.check_site(page)
            when = expires.timestamp() if isinstance(expires, dt.datetime) else expires
            cookie = {"name": name, "value": value, "domain": domain, "path": path, "expires": when, "secure": secure}
            cookie |= {"url": call.destination, "httpOnly": http_only, "sameSite": same_site and same_site.title()}
            try:
                await page.session.send("Network.setCookie", {k: v for k, v in cookie.items() if v is not None})
            except ProtocolError:
                raise InvalidArgumentError(
                    "the browser refuses it. Check that its name and value are text without ; and under 4,096 bytes."
                ) from None

        call = Call("cookies_set", {"names": [name]}, WRITE, timeout, verb=f"set the cookie {name!r}")
        with checking(self._tab, call):
            call.destination = urls.complete(url or str(domain).lstrip(".")) if url or domain else page.url
        await gate(self._tab, call, act)

    @on_core
    async def remove(self, name: str, *, timeout: float | None = None) -> None:
        """Remove the site's cookies of that name.

        >>> tab.cookies.remove("consent")
        """
        await self._remove(Call("cookies_remove", {"names": [name]}, WRITE, timeout), name, all_sites=False)

    @on_core
    async def clear(self, *, all_sites: bool = False, timeout: float | None = None) -> None:
        """Remove the site's cookies, or all of the browser's.

        >>> tab.cookies.clear(all_sites=True)
        """
        await self._remove(Call("cookies_clear", {"all_sites": all_sites}, WRITE, timeout), None, all_sites=all_sites)

    async def _remove(self, call: Call, name: str | None, *, all_sites: bool) -> None:
        async def act(_: Call) -> None:
            cookies = await site_data.cookies_of(self._tab.page, all_sites=all_sites)
            await site_data.remove_cookies(self._tab.page, [each for each in cookies if name in (None, each["name"])])

        call.verb, call.owner_only = "remove cookies", all_sites
        await gate(self._tab, call, act)

    async def _read(self, all_sites: bool, timeout: float | None) -> list[Json]:
        call = Call("cookies_get", {"all_sites": all_sites}, READ, timeout, verb="read cookies", owner_only=all_sites)
        cookies = await gate(self._tab, call, lambda _: site_data.cookies_of(self._tab.page, all_sites=all_sites))
        return sorted(cookies, key=lambda each: (each["domain"], each["name"], each["path"]))


class Keeping(Operations):
    @property
    def storage(self) -> AsyncStorage:
        return AsyncStorage(self._tab, "local")

    @property
    def cookies(self) -> AsyncCookies:
        return AsyncCookies(self._tab)
