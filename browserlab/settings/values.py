"""Each setting's value as people type it, in Python, a variable or TOML. No message here quotes the value."""

import json
import math
import os
import re
import shlex
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from browserlab import urls

_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _YES + _NO:
        raise ValueError("it must be true or false")
    return word in _YES


def seconds(value: object) -> float:
    return _positive(value, "it must be a number of seconds above 0, such as 10 or 2.5")


def pause(value: object) -> float:
    return 0.0 if str(value).strip() in ("0", "0.0") else _positive(value, "it must be a number of seconds, or 0")


def count(value: object) -> int:
    if not re.fullmatch(r"\s*[1-9]\d{0,8}(\.0)?\s*", str(value)):
        raise ValueError("it must be a whole number above 0")
    return int(float(str(value)))


def names(value: object) -> tuple[str, ...]:
    listed = re.findall(r"[\w.-]+", value) if isinstance(value, str) else value
    if not (isinstance(listed, list | tuple) and listed and all(isinstance(each, str) for each in listed)):
        raise ValueError('it must be a list of names, such as ["bing", "baidu"]')
    return tuple(each.strip().lower() for each in listed)


def engine(value: object) -> dict[str, str]:
    keys = ("url", "item", "link", "title", "text", "target", "name")
    if not (isinstance(value, Mapping) and {"url", "item"} <= set(value) <= set(keys)):
        raise ValueError(f"an engine has a url and an item, and may have {', '.join(keys[2:])}")
    if not all(isinstance(each, str) for each in value.values()) or "{query}" not in value["url"]:
        raise ValueError("an engine's parts are text, and its url has {query} where the words go")
    return dict(value)


def engine_table(value: object) -> dict[str, dict[str, str]]:
    expected = "it must be a table of engines by name"
    value = _json(value, expected) if isinstance(value, str) else value
    if not isinstance(value, Mapping):
        raise ValueError(expected)
    return {str(name).lower(): engine(each) for name, each in value.items()}


def pace(value: object) -> bool | float:
    if isinstance(value, bool | str):
        with suppress(ValueError):
            return switch(value)
    return _positive(value, "it must be true, false or a speed factor above 0, such as 1.5")


def program(value: object) -> str | None:
    path = _text(os.fspath(value) if isinstance(value, os.PathLike) else value, "it must be the path of a browser")
    if path and path.startswith(("~/", "~\\")):
        return str(Path(path).expanduser())
    return path


def flags(value: object) -> tuple[str, ...]:
    expected = 'it must be a list of flags, such as ["--lang=de", "--mute-audio"]'
    if isinstance(value, str):
        # A backslash on Windows belongs to a path.
        text = value.replace("\\", "\\\\") if os.name == "nt" else value
        value = _json(value, expected) if value.lstrip().startswith("[") else shlex.split(text)
    if value is None:
        return ()
    if not isinstance(value, list | tuple):
        raise ValueError(expected)
    return tuple(word for item in value if (word := _text(item, expected)))


def proxy_url(value: object) -> str | None:
    expected = 'it must be a URL such as "http://user:password@host:3128", with any / ? # in the login percent-encoded'
    url = _url(value, ("http", "https", "socks4", "socks5"), expected)
    if url and not re.fullmatch(r"\w+://[^/?#]+/?", url):
        raise ValueError(expected)
    return url


def debug_address(value: object) -> str | None:
    if isinstance(value, os.PathLike) or (isinstance(value, str) and re.match(r"[/~.]|[A-Za-z]:[/\\]", value)):
        return os.fspath(value)  # A profile folder.
    if isinstance(value, int | str) and str(value).strip().isdecimal():
        value = f"127.0.0.1:{int(value)}"
    return _url(value, ("http", "https", "ws", "wss"), 'it must be a port or an address such as "127.0.0.1:9222"')


def profile_name(value: object) -> str | None:
    expected = 'it must be a name such as "work", not a path: up to 64 letters, digits, spaces and . _ - @ +'
    name = _text(unicodedata.normalize("NFC", value) if isinstance(value, str) else value, expected)
    if name and (not re.fullmatch(r"\w[\w .@+-]{0,63}(?<!\.)", name) or _WINDOWS_DEVICE.fullmatch(name)):
        raise ValueError(expected)
    return name


def brand(value: object) -> str | None:
    expected = 'it must be "chrome" or "edge", or with a number one of several: "chrome2"'
    name = (_text(value, expected) or "").lower().removeprefix("user:")
    if name and not re.fullmatch(r"(chrome|edge)\d*", name):
        raise ValueError(expected)
    return name or None


def port(value: object) -> int:
    with suppress(ValueError):
        if 1024 <= (number := count(value)) <= 65_500:
            return number
    raise ValueError("it must be a port from 1024 to 65500")


def size(value: object) -> tuple[int, int] | None:
    if value is None or (isinstance(value, str) and value.strip().lower() in ("", "none", "window")):
        return None
    if isinstance(value, Mapping) and set(value) == {"width", "height"}:
        value = value["width"], value["height"]
    if isinstance(value, str):
        value = re.split(r"[xX×,]", value.strip("()[] "))
    if isinstance(value, list | tuple) and len(value) == 2:
        sides = [int(side) for side in value if re.fullmatch(r"\s*\d{1,5}\s*", str(side))]
        if len(sides) == 2 and all(0 < side <= 16384 for side in sides):
            return sides[0], sides[1]
    raise ValueError('it must be a width and a height of 1 to 16384 pixels, such as "1280x720", or "window"')


def header_table(value: object) -> dict[str, str]:
    headers = _table(value, 'it must map names to text, such as {"X-Team": "data"}')
    for name, text in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError("a header's name cannot be empty or hold a space, a colon or a newline")
        if not isinstance(text, str) or _CONTROL.search(text.replace("\t", " ")):
            raise ValueError(f"the value of {name} must be text without a newline")
    return {name: str(text) for name, text in headers.items()}


def login_table(value: object) -> dict[str, tuple[str, str]]:
    expected = 'it must say which site gets each login: {"https://example.com": ("user", "password")}'
    logins = {}
    for address, login in _table(value, expected).items():
        try:
            site = urls.origin(urls.complete(address))
        except ValueError:
            raise ValueError(expected) from None
        match login:
            case [str(user), str(password)] if site.startswith(("http://", "https://")):
                logins[site] = user, password
            case _:
                raise ValueError(expected)
    return logins


def _positive(value: object, expected: str) -> float:
    with suppress(ValueError):
        if 0 < (number := float(str(value))) < math.inf:
            return number
    raise ValueError(expected)


def _text(value: object, expected: str) -> str | None:
    """TOML has no None, so empty text stands for it."""
    if value is None:
        return None
    if not isinstance(value, str):
        raise ValueError(expected)
    if _CONTROL.search(value.strip()):
        raise ValueError("it holds a control character. Write a Windows path as r'C:\\...', or in TOML as 'C:\\...'")
    return value.strip() or None


def _url(value: object, schemes: tuple[str, ...], expected: str) -> str | None:
    if (url := _text(value, expected)) is None:
        return None
    url = url if "://" in url else f"http://{url}"
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and re.fullmatch(r"[\w.:%-]+", parts.hostname or "") and parts.port != 0:
            return url
    raise ValueError(expected)


def _table(value: object, expected: str) -> dict[str, object]:
    if value is None or value == "":
        return {}
    table = _json(value, expected) if isinstance(value, str) else value
    if not isinstance(table, Mapping) or not all(isinstance(name, str) for name in table):
        raise ValueError(expected)
    return dict(table)


def _json(text: str, expected: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        raise ValueError(f"{expected} (as text, that is JSON, with lists in square brackets)") from None
