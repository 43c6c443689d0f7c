"""What the browser keeps for a site: `tab.storage` and `tab.cookies`."""

import datetime as dt
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from browserlab import urls
from browserlab.blocking import blocking
from browserlab.cdp.session import Json
from browserlab.controller.actions import BY_POLICY, NEVER
from browserlab.controller.call import Call
from browserlab.controller.gate import checking
from browserlab.controller.tab_calls import on_tab
from browserlab.controller.tab_state import TabState
from browserlab.guard.redaction import redact_string
from browserlab.guard.secret_names import looks_secret
from browserlab.known_secrets import REDACTED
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

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.to_dict()
        """
        call = Call("storage_get", {"area": self._area}, timeout).but(verb=f"read {self._area}Storage")
        return await on_tab(self._tab, call, lambda _: site_data.read_storage(self._tab.page, self._area))

    @on_core
    async def get(self, key: str, default: str | None = None, *, timeout: float | None = None) -> str | None:
        """One key's value.

        Args:
            key: The key.
            default: What to return if it is missing.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.get("theme", "light")
        """
        return (await self.to_dict(timeout=timeout)).get(key, default)

    @on_core
    async def set(self, key: str, value: Any, *, timeout: float | None = None) -> None:
        """Store a value.

        Args:
            key: The key.
            value: Text is stored as it is, and anything else as JSON.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.set("cart", ["kettle"])
        """
        text = value if isinstance(value, str) else json.dumps(value, default=str)
        await self._write("set", {str(key): text}, timeout)

    @on_core
    async def remove(self, key: str, *, timeout: float | None = None) -> None:
        """Remove a key, if it is there.

        Args:
            key: The key.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.remove("cart")
        """
        await self._write("remove", {str(key): None}, timeout)

    @on_core
    async def clear(self, *, timeout: float | None = None) -> None:
        """Remove every key of the page's origin.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.clear()
        """
        await self._write("clear", {}, timeout)

    @on_core
    async def to_frame(self, *, reveal: bool = False, timeout: float | None = None) -> "pd.DataFrame":
        """Keys and values.

        Args:
            reveal: Show the values that look secret, which are otherwise masked.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.storage.to_frame(reveal=True)
        """
        import pandas as pd

        items = await self.to_dict(timeout=timeout)
        if not reveal:
            items = {key: REDACTED if looks_secret(key) else redact_string(value) for key, value in items.items()}
        return pd.DataFrame(list(items.items()), columns=["key", "value"])

    async def _write(self, verb: str, items: dict[str, str | None], timeout: float | None) -> None:
        page, area = self._tab.page, self._area
        call = Call(f"storage_{verb}", {"area": area, "keys": list(items)}, timeout).but(verb=f"change {area}Storage")
        await on_tab(self._tab, call, lambda _: site_data.write_storage(page, area, items, clear=verb == "clear"))


class AsyncCookies:
    def __init__(self, tab: TabState) -> None:
        self._tab = tab

    @on_core
    async def get(self, name: str, default: str | None = None, *, timeout: float | None = None) -> str | None:
        """The value of the site's cookie of that name, HttpOnly or not.

        Args:
            name: The cookie's name.
            default: What to return if it is missing.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.cookies.get("consent", "no")
        """
        return (await self.to_dict(timeout=timeout)).get(name, default)

    @on_core
    async def to_dict(self, *, timeout: float | None = None) -> dict[str, str]:
        """The site's cookies by name, as `requests` and `httpx` take them.

        Args:
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> httpx.get(url, cookies=tab.cookies.to_dict())
        """
        return {cookie["name"]: cookie["value"] for cookie in await self._read(False, timeout)}

    @on_core
    async def to_frame(
        self, *, all_sites: bool = False, reveal: bool = False, timeout: float | None = None
    ) -> "pd.DataFrame":
        """The site's cookies, a row each.

        Args:
            all_sites: Take every cookie of the browser or the session, not only this site's.
            reveal: Show the values, which are otherwise masked.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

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
        """Set a cookie.

        Args:
            name: Its name.
            value: Its value.
            url: An address of the site that gets it; by default the tab's.
            domain: The domain that gets it.
            path: The path under which it is sent.
            expires: A datetime or a Unix time; by default it ends with the browser's session.
            http_only: Hide it from the page's scripts.
            secure: Send it over https only.
            same_site: "Strict", "Lax" or "None".
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        Raises:
            InvalidArgumentError: The browser refuses it.

        >>> tab.cookies.set("consent", "yes", same_site="Lax")
        """
        page = self._tab.page

        async def act(call: Call) -> None:
            if not (url or domain):
                site_data.check_site(page)
            when = expires.timestamp() if isinstance(expires, dt.datetime) else expires
            cookie = {"name": name, "value": value, "domain": domain, "path": path, "expires": when, "secure": secure}
            cookie |= {"url": call.intent.destination, "httpOnly": http_only}
            await site_data.set_cookie(page, cookie | {"sameSite": same_site and same_site.title()})

        call = Call("cookies_set", {"names": [name]}, timeout).but(verb=f"set the cookie {name!r}")
        with checking(self._tab, call):
            site = url or (domain and str(domain).lstrip("."))
            call.intent.destination = urls.complete(site) if site else page.url
        await on_tab(self._tab, call, act)

    @on_core
    async def remove(self, name: str, *, timeout: float | None = None) -> None:
        """Remove the site's cookies of that name.

        Args:
            name: The name.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.cookies.remove("consent")
        """
        await self._remove(Call("cookies_remove", {"names": [name]}, timeout), name, all_sites=False)

    @on_core
    async def clear(self, *, all_sites: bool = False, timeout: float | None = None) -> None:
        """Remove the site's cookies.

        Args:
            all_sites: Remove every cookie of the browser or the session.
            timeout: Seconds to wait, in place of the Lab's `timeout`.

        >>> tab.cookies.clear(all_sites=True)
        """
        await self._remove(Call("cookies_clear", {"all_sites": all_sites}, timeout), None, all_sites=all_sites)

    async def _remove(self, call: Call, name: str | None, *, all_sites: bool) -> None:
        async def act(_: Call) -> None:
            cookies = await site_data.cookies_of(self._tab.page, all_sites=all_sites)
            await site_data.remove_cookies(self._tab.page, [each for each in cookies if name in (None, each["name"])])

        await on_tab(self._tab, call.but(access=NEVER if all_sites else BY_POLICY), act)

    async def _read(self, all_sites: bool, timeout: float | None) -> list[Json]:
        call = Call("cookies_get", {"all_sites": all_sites}, timeout).but(access=NEVER if all_sites else BY_POLICY)
        cookies = await on_tab(self._tab, call, lambda _: site_data.cookies_of(self._tab.page, all_sites=all_sites))
        return sorted(cookies, key=lambda each: (each["domain"], each["name"], each["path"]))


class _DictMethods:
    """What makes storage and cookies work like a dict. The repr shows no value, so none is saved in a notebook."""

    to_dict: Any
    set: Any
    remove: Any

    def keys(self) -> list[str]:
        """The names, as a list.

        >>> tab.storage.keys()
        """
        return list(self.to_dict())

    def values(self) -> list[str]:
        """The values, as a list.

        >>> tab.storage.values()
        """
        return list(self.to_dict().values())

    def items(self) -> list[tuple[str, str]]:
        """Each name with its value, as a list.

        >>> tab.cookies.items()
        """
        return list(self.to_dict().items())

    def __getitem__(self, key: str) -> str:
        return str(self.to_dict()[key])

    def __setitem__(self, key: str, value: Any) -> None:
        self.set(key, value)

    def __delitem__(self, key: str) -> None:
        self.remove(key)

    def __iter__(self) -> Iterator[str]:
        yield from self.to_dict()

    def __len__(self) -> int:
        return len(self.to_dict())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {list(self)}>"


class Storage(_DictMethods):
    """The localStorage of the page's origin; `.session` is its sessionStorage.

    >>> tab.storage["theme"] = "dark"
    >>> tab.storage.session.clear()
    """

    def __init__(self, aio: AsyncStorage) -> None:
        self.aio = aio

    @property
    def local(self) -> "Storage":
        """The localStorage, which `tab.storage` is too.

        >>> tab.storage.local.get("theme")
        """
        return Storage(self.aio.local)

    @property
    def session(self) -> "Storage":
        """The sessionStorage.

        >>> tab.storage.session.get("step")
        """
        return Storage(self.aio.session)

    get = blocking(AsyncStorage.get)
    set = blocking(AsyncStorage.set)
    remove = blocking(AsyncStorage.remove)
    clear = blocking(AsyncStorage.clear)
    to_dict = blocking(AsyncStorage.to_dict)
    to_frame = blocking(AsyncStorage.to_frame)


class Cookies(_DictMethods):
    """The cookies of the tab's site, HttpOnly ones too.

    >>> tab.cookies.set("consent", "yes")
    >>> tab.cookies.to_frame()
    """

    def __init__(self, aio: AsyncCookies) -> None:
        self.aio = aio

    get = blocking(AsyncCookies.get)
    set = blocking(AsyncCookies.set)
    remove = blocking(AsyncCookies.remove)
    clear = blocking(AsyncCookies.clear)
    to_dict = blocking(AsyncCookies.to_dict)
    to_frame = blocking(AsyncCookies.to_frame)
