"""Whether an address is public, or belongs to this machine or its local network."""

import asyncio
import contextlib
import fnmatch
import ipaddress
import socket
from collections.abc import Sequence
from urllib.parse import urlsplit

from browserlab import urls
from browserlab.guard.blocked_addresses import host_of, ip_address

_PRIVATE_NETWORKS = [
    ipaddress.ip_network(each)
    for each in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"),
        *("192.168.0.0/16", "::/127", "fc00::/7", "fe80::/10", "fec0::/10"),
    )
]
_PRIVATE_DOMAINS = (
    *(".localhost", ".localdomain", ".local", ".test", ".internal", ".intranet"),
    *(".lan", ".corp", ".home", ".home.arpa"),
)
_LOOKUP_SECONDS = 2.0


class AddressSpace:
    """As a browser that was started with these flags sees it. Every URL is http(s)."""

    def __init__(self, flags: Sequence[str]) -> None:
        self._host_rules = [rule.split() for rule in _listed(flags, "--host-resolver-rules")]
        self._overrides = dict(entry.rpartition("=")[::2] for entry in _listed(flags, "--ip-address-space-overrides"))

    def looks_private(self, url: str) -> bool:
        """By the address alone, without resolving its name."""
        host, port = _endpoint(url)
        host = "127.0.0.1" if host == "localhost" else host
        if ip_address(host):
            return self._is_private_ip(host, port)
        return "." not in host or host.endswith(_PRIVATE_DOMAINS)

    def is_loopback(self, url: str) -> bool:
        """By the address alone, unless a flag makes it count as public."""
        host, _ = _endpoint(url)
        address = ip_address(host)
        names_loopback = address.is_loopback if address else f".{host}".endswith(".localhost")
        return names_loopback and self.looks_private(url)

    async def resolves_to_private(self, url: str) -> bool:
        host, port = _endpoint(url)
        if target := self._mapped(host, port):
            # A name that the user has mapped stands in for the real site, unless a flag says what is public.
            parts = urlsplit(f"//{target}")
            return bool(self._overrides) and self._is_private_ip(parts.hostname or "", parts.port or port)
        with contextlib.suppress(OSError, UnicodeError):
            async with asyncio.timeout(_LOOKUP_SECONDS):
                found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
            return any(self._is_private_ip(str(address[0]), port) for *_, address in found)
        return False

    def was_served_privately(self, url: str, remote_ip: str, remote_port: int | None) -> bool:
        """By the server that answered. One on another port than the URL's is a proxy, and tells nothing."""
        host, port = _endpoint(url)
        return remote_port == port and not self._mapped(host, port) and self._is_private_ip(remote_ip.strip("[]"), port)

    def _is_private_ip(self, host: str, port: int) -> bool:
        address = ip_address(host)
        if address is None:
            return False
        written = f"[{address}]" if address.version == 6 else str(address)
        if space := self._overrides.get(f"{written}:{port}") or self._overrides.get(f"{written}:0"):
            return space != "public"
        return any(address in network for network in _PRIVATE_NETWORKS)

    def _mapped(self, host: str, port: int) -> str | None:
        target = None
        for verb, *words in self._host_rules:
            if words and any(fnmatch.fnmatch(name, words[0].lower()) for name in (host, f"{host}:{port}")):
                if verb.upper() == "EXCLUDE":
                    return None
                target = target or words[-1]
        return target


def _endpoint(url: str) -> tuple[str, int]:
    origin = urls.origin(url.replace("\\", "/"))
    return host_of(origin), urlsplit(origin).port or (443 if origin.startswith("https:") else 80)


def _listed(flags: Sequence[str], name: str) -> list[str]:
    """The entries of a flag's list. Of a flag that is repeated, the last one counts."""
    values = [flag.partition("=")[2] for flag in flags if flag.startswith(f"{name}=")]
    return [entry.strip() for entry in values[-1].split(",") if entry.strip()] if values else []
