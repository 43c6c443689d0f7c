"""What a browser keeps for a site: cookies, stored values, and the login that they make up."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from browserlab.cdp.session import Json
from browserlab.errors import InvalidArgumentError, ProtocolError, StorageError, TooLargeError, UnsupportedError
from browserlab.files import FilePath, load_file, refuse_newer, save_file

if TYPE_CHECKING:
    from browserlab.page.page import Page

Area = Literal["local", "session"]

LOGIN_FORMAT = 1
MAX_LOGIN_BYTES = 32 << 20
_SETTABLE = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "priority", "partitionKey")


async def cookies_of(page: "Page", *, all_sites: bool) -> list[Json]:
    """Those that the page's host can get, on any path; or all of its browser context's."""
    if all_sites and page.browser.is_users_browser:
        raise UnsupportedError("your everyday browser gives the cookies of the tab's own site alone.")
    if page.context_id:
        cookies = await page.browser.cookies(page.context_id)
    else:
        cookies = (await page.session.send("Storage.getCookies", urgent=True))["cookies"]
    if not all_sites:
        check_site(page)
    return [cookie for cookie in cookies if all_sites or is_for_host(cookie, page.url)]


def is_for_host(cookie: Json, url: str) -> bool:
    host, domain = urlsplit(url).hostname or "", cookie["domain"].strip("[]")
    return bool(domain == host or (domain.startswith(".") and f".{host}".endswith(domain)))


def check_site(page: "Page") -> None:
    if not page.url.startswith("http"):
        raise InvalidArgumentError("the tab shows no site. Go to one first.")


async def remove_cookies(page: "Page", cookies: list[Json]) -> None:
    for cookie in cookies:
        which: Json = {key: cookie[key] for key in ("name", "domain", "path", "partitionKey") if key in cookie}
        await page.session.send("Network.deleteCookies", which, urgent=True)


async def set_cookie(page: "Page", cookie: Json) -> None:
    """Fields that are None are left to the browser."""
    try:
        await page.session.send("Network.setCookie", {key: each for key, each in cookie.items() if each is not None})
    except ProtocolError:
        raise InvalidArgumentError(
            "the browser refuses it. Check that its name and value are text without ; and under 4,096 bytes."
        ) from None


async def put_cookies(page: "Page", cookies: list[Json]) -> None:
    """Set cookies that `cookies_of` gave."""
    settable = [
        {key: each[key] for key in _SETTABLE if key in each} | ({} if each["session"] else {"expires": each["expires"]})
        for each in cookies
    ]
    try:
        await page.session.send("Network.setCookies", {"cookies": settable}, urgent=True)
    except ProtocolError:
        raise StorageError("the browser refuses one of the login's cookies as invalid. Save the login again.") from None


async def read_storage(page: "Page", area: Area) -> dict[str, str]:
    items = await page.frames.main.run("readStorage", area)
    if items is None:
        raise _no_storage()
    return dict(items)


async def write_storage(page: "Page", area: Area, items: dict[str, str | None], *, clear: bool = False) -> None:
    verdict = await page.frames.main.run("writeStorage", {"area": area, "clear": clear, "items": list(items.items())})
    if not verdict:
        raise _no_storage()
    if verdict != "done":
        raise TooLargeError("the site's storage is full, at about 5 MB. Store less.")


def _no_storage() -> InvalidArgumentError:
    return InvalidArgumentError("this page has no storage. Go to a site first.")


@dataclass(frozen=True, repr=False)
class Login:
    """A site's cookies and stored values. Whoever has it is logged in, so it never shows them.

    >>> login = tab.save_login()
    >>> lab.open().restore_login(login)
    """

    url: str
    cookies: list[Json]
    local: dict[str, str]
    session: dict[str, str]

    def save(self, path: FilePath) -> Path:
        """Write it to a file that only its owner can read.

        Args:
            path: The file to write.

        Raises:
            StorageError: The file cannot be written.

        >>> tab.save_login().save("shop.login")
        """
        return save_file(path, json.dumps({"format": LOGIN_FORMAT} | vars(self)).encode(), private=True)

    @classmethod
    def load(cls, path: FilePath) -> "Login":
        """Read what `save` wrote.

        Args:
            path: The file to read.

        Raises:
            StorageError: The file cannot be read, or is not such a file.

        >>> tab.restore_login(bl.Login.load("shop.login"))
        """
        data = load_file(path, limit=MAX_LOGIN_BYTES)
        try:
            stored = json.loads(data)
            if "origins" in stored:
                raise StorageError(f"{path} is a storage state of Playwright's. Pass its path to tab.restore_login.")
            refuse_newer(path, stored["format"], LOGIN_FORMAT)
            cookies = [each | {key: each[key] for key in ("name", "session", "expires")} for each in stored["cookies"]]
            return cls(str(stored["url"]), cookies, dict(stored["local"]), dict(stored["session"]))
        except (ValueError, KeyError, TypeError):
            raise StorageError(f"{path} is not a saved login. Make one with tab.save_login(path).") from None

    def __repr__(self) -> str:
        return f"<Login for {urlsplit(self.url).hostname}>"


async def login_of(page: "Page", *, all_sites: bool) -> Login:
    check_site(page)
    cookies = await cookies_of(page, all_sites=all_sites)
    return Login(page.url, cookies, await read_storage(page, "local"), await read_storage(page, "session"))
