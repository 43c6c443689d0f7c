"""Splits a proxy address into what the command line may show and the login that it may not."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from browserlab.errors import InvalidArgumentError

# Chromium always lets a SOCKS5 proxy resolve names, which is what curl calls socks5h.
_SCHEMES = {"http": "http", "https": "https", "socks4": "socks4", "socks5": "socks5", "socks5h": "socks5"}
_EXAMPLE = 'Write it like "http://host:3128", "http://user:password@host:3128" or "socks5://host:1080".'


@dataclass(frozen=True)
class Proxy:
    server: str
    login: tuple[str, str] | None = field(repr=False)


def parse_proxy(address: str) -> Proxy:
    """Read `[scheme://][user:password@]host[:port]`. No error repeats the address, which may hold a password."""
    address = address.strip()
    written, _, rest = address.partition("://") if "://" in address else ("http", "", address)
    scheme = _SCHEMES.get(written.lower())
    if scheme is None:
        raise InvalidArgumentError(f"the proxy's scheme is not one of {', '.join(_SCHEMES)}. {_EXAMPLE}")
    # Split by hand, since people paste passwords with a bare @, / or #.
    login, _, place = rest.rpartition("@")
    place = place.removesuffix("/")
    try:
        parts = urlsplit(f"//{place}")
        valid = bool(parts.hostname) and parts.port != 0 and parts.netloc == place and not set(place) & set(" ;,=")
    except ValueError:
        valid = False
    if not valid:
        raise InvalidArgumentError(f"the proxy has no valid host and port. {_EXAMPLE}")
    if login and scheme.startswith("socks"):
        raise InvalidArgumentError(
            "the proxy is a SOCKS proxy with a login, which Chromium-based browsers cannot send. "
            "Use the proxy's HTTP port, or a SOCKS proxy that needs no login."
        )
    user, _, password = login.partition(":")
    return Proxy(f"{scheme}://{place}", (unquote(user), unquote(password)) if login else None)
