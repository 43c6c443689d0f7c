"""Reads the storage state that Playwright saves: the cookies and the localStorage of any number of sites."""

import json
from collections.abc import Mapping
from typing import Any, Literal

import pydantic

from browserlab import urls
from browserlab.cdp.session import Json
from browserlab.errors import StorageError, UnsupportedError
from browserlab.files import FilePath, load_file
from browserlab.page.site_data import MAX_LOGIN_BYTES, Login

_NO_EXPIRY = -1
_REMEDY = "Make one with tab.save_login(path), or with Playwright's context.storage_state(path=path)."


class _Cookie(pydantic.BaseModel):
    name: str
    value: str
    domain: str = pydantic.Field(min_length=1)
    path: str = "/"
    expires: float = pydantic.Field(_NO_EXPIRY, allow_inf_nan=False)
    http_only: bool = pydantic.Field(False, alias="httpOnly")
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] | None = pydantic.Field(None, alias="sameSite")
    partition_key: str | None = pydantic.Field(None, alias="partitionKey")
    has_cross_site_ancestor: bool = pydantic.Field(True, alias="_crHasCrossSiteAncestor")

    def for_browser(self) -> Json:
        cookie = self.model_dump(by_alias=True, include={"name", "value", "domain", "path", "http_only", "secure"})
        cookie |= {"expires": self.expires, "session": self.expires == _NO_EXPIRY}
        # Firefox and WebKit save "None" for a cookie that has no SameSite, and Chromium drops that unless it is secure.
        if self.same_site and (self.secure or self.same_site != "None"):
            cookie["sameSite"] = self.same_site
        if self.partition_key:
            ancestor = self.has_cross_site_ancestor
            cookie["partitionKey"] = {"topLevelSite": self.partition_key, "hasCrossSiteAncestor": ancestor}
        return cookie


class _Item(pydantic.BaseModel):
    name: str
    value: str


class _Origin(pydantic.BaseModel):
    origin: str = pydantic.Field(pattern=r"^https?://[^/]+/?$")
    local_storage: list[_Item] = pydantic.Field([], alias="localStorage")
    databases: list[Any] = pydantic.Field([], alias="indexedDB")
    opfs: list[Any] = []


class StorageState(pydantic.BaseModel):
    cookies: list[_Cookie] = []
    origins: list[_Origin] = []
    credentials: list[Any] = []

    def browser_cookies(self) -> list[Json]:
        return [each.for_browser() for each in self.cookies]

    def stored_values(self) -> list[Login]:
        """A login without cookies for each origin."""
        return [
            Login(urls.origin(each.origin), [], {item.name: item.value for item in each.local_storage}, {})
            for each in self.origins
        ]

    def check_restorable(self) -> None:
        """A login may depend on any of these, so none is left out in silence."""
        for each in self.origins:
            if each.databases:
                raise _unsupported(f"IndexedDB of {each.origin}", "indexed_db")
            if each.opfs:
                raise _unsupported(f"private file system (OPFS) of {each.origin}", "opfs")
        if self.credentials:
            raise _unsupported("WebAuthn credentials", "credentials")


def _unsupported(what: str, option: str) -> UnsupportedError:
    return UnsupportedError(
        f"the storage state holds the {what}, which cannot be restored, so nothing was. "
        f"Save it without {option}=True or, if the login needs that, log in once in a named profile."
    )


def read_login(given: Login | Mapping[str, Any] | FilePath) -> Login | StorageState:
    """One of our own logins or a storage state, as it is or from its file."""
    if isinstance(given, Login):
        return given
    if isinstance(given, Mapping):
        return _validated(given, "the dict")
    try:
        content = json.loads(load_file(given, limit=MAX_LOGIN_BYTES))
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{given} is not a saved login: it is not JSON ({error}). {_REMEDY}") from None
    if isinstance(content, dict) and "format" not in content:
        return _validated(content, str(given))
    return Login.load(given)


def _validated(content: Mapping[str, Any], source: str) -> StorageState:
    if not content.keys() & {"cookies", "origins"}:
        raise StorageError(f"{source} is not a saved login: it has neither cookies nor origins. {_REMEDY}")
    try:
        state = StorageState.model_validate(dict(content))
    except pydantic.ValidationError as error:
        problem = error.errors()[0]  # The error's own text would quote the value, which is secret.
        place = ".".join(map(str, problem["loc"]))
        raise StorageError(f"{source} is not a saved login ({place}: {problem['msg']}). {_REMEDY}") from None
    state.check_restorable()
    return state
