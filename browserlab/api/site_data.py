"""`tab.storage` and `tab.cookies` as people type them."""

from collections.abc import Iterator
from typing import Any

from browserlab.blocking import blocking
from browserlab.controller.operations.keeping import AsyncCookies, AsyncStorage


class _LikeADict:
    """Only names are shown, so that no value lands in a saved notebook by accident."""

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


class Storage(_LikeADict):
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


class Cookies(_LikeADict):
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
