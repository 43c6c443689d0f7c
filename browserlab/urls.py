"""Addresses as people type them, and their origins."""

import ipaddress
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from browserlab.errors import InvalidArgumentError

Pattern = str | re.Pattern[str]

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|(about|data|blob|file|chrome|javascript|view-source|mailto):", re.I)
_FILE = re.compile(r"/(?!/)|\.\.?[/\\]|~[/\\]|[a-z]:[/\\]", re.I)
_LOCAL_NAMES = (".localhost", ".local", ".test", ".internal", ".lan")
_DEFAULT_PORTS = {"http": 80, "https": 443}

HIDDEN = "about:not-allowed"
"""What the extension says in place of an address that the user has not allowed."""
HIDDEN_WORDS = 'the site is not allowed. The user can press "Allow this site" in the extension\'s popup.'


def complete(address: str | os.PathLike[str]) -> str:
    """The URL that an address bar would make of it: https for a public name, http for a local one, file for a path."""
    if isinstance(address, os.PathLike):
        return Path(address).expanduser().resolve().as_uri()
    if not isinstance(address, str) or not address.strip():
        raise InvalidArgumentError(f'{address!r} is not an address. Pass text such as "https://example.com".')
    address = address.strip()
    if _SCHEME.match(address):
        return address
    if _FILE.match(address):
        return complete(Path(address))
    address = address.removeprefix("//")
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        host, port = "", None
    if not host or re.search(r"\s", host):
        raise InvalidArgumentError('that is not an address. Pass one such as "example.com" or "localhost:8000".')
    secure = port == 443 or (port is None and not _is_local(host))
    return f"{'https' if secure else 'http'}://{address}"


def origin(url: str) -> str:
    """Scheme, host and port, as `location.origin` gives them; "null" where there is no host."""
    try:
        parts = urlsplit(url.removeprefix("blob:"))
        host, port = parts.hostname, parts.port
    except ValueError:
        return "null"
    if not host:
        return "null"
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{port}")


def matcher(pattern: Pattern) -> re.Pattern[str]:
    """Text matches any part of a URL. With a `*`, which stands for anything, it must reach the URL's end."""
    if isinstance(pattern, re.Pattern):
        return pattern
    if not isinstance(pattern, str):
        raise InvalidArgumentError(f'{pattern!r} is not a pattern. Pass a part of a URL, such as "/api/" or "*.png".')
    *parts, last = map(re.escape, pattern.split("*"))
    # Atomic groups, or a page could stall the core with a long URL.
    return re.compile(f"^{''.join(f'(?>.*?{part})' for part in parts)}.*{last}$" if parts else last)


def _is_local(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_NAMES)
    return True


def site(url: str) -> str:
    """Roughly whose a URL is: the last two labels of its host."""
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])
