"""Addresses that no policy opens to an agent or a workflow."""

import contextlib
import ipaddress
import json
import re
import socket
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

import psutil

CONTROL_HEADER = "X-Browserlab-Control"
JUPYTER, DEBUGGER, WATCH_PAGE = "a Jupyter server", "a browser's debugging port", "browserlab's own page"
LINK_LOCAL = "a link-local or metadata address"

own_ports: dict[int, str] = {}
"""What this process serves for a person."""

_METADATA = ("metadata.google.internal", "metadata", "100.100.100.200", "fd00:ec2::254")
_DEBUGGER_PATH = re.compile(r"/json/(version|list|new|protocol|activate/.*|close/.*)/?|/devtools/.*")


def is_loopback(url: str) -> bool:
    host = host_of(url)
    address = ip_address(host)
    return bool(address.is_loopback or address.is_unspecified) if address else f".{host}".endswith(".localhost")


def is_link_local(host: str) -> bool:
    address = ip_address(host.strip("[]"))
    return str(address or host) in _METADATA or bool(address and address.is_link_local)


def forbidden_kind(url: str, ports: Mapping[int, str]) -> str | None:
    """What is at an http(s) address that is blocked, or None. `ports` are further blocked ports of this machine."""
    host, parts = host_of(url), urlsplit(url)
    if is_link_local(host):
        return LINK_LOCAL
    if not (is_loopback(url) or host == socket.gethostname().lower()):
        return None
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return own_ports.get(port) or ports.get(port) or (DEBUGGER if _DEBUGGER_PATH.fullmatch(parts.path) else None)


def kind_by_headers(headers: Mapping[str, str]) -> str | None:
    """Like `forbidden_kind`, by a response's headers, which identify a server behind any name or tunnel."""
    named = {name.lower(): value for name, value in headers.items()}
    if "/security/csp-report" in named.get("content-security-policy", "") or "x-jupyterhub-version" in named:
        return JUPYTER
    return WATCH_PAGE if CONTROL_HEADER.lower() in named else None


def jupyter_ports() -> dict[int, str]:
    from jupyter_core.paths import jupyter_runtime_dir

    ports = {}
    for file in Path(jupyter_runtime_dir()).glob("??server-*.json"):
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            server = json.loads(file.read_bytes())
            if psutil.pid_exists(server["pid"]):
                ports[int(server["port"])] = JUPYTER
    return ports


def host_of(url: str) -> str:
    """The host of a URL, as a browser reads it."""
    host = unquote(urlsplit(url.replace("\\", "/")).hostname or "")
    return unicodedata.normalize("NFKC", host).replace("。", ".").lower().rstrip(".")


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with contextlib.suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return address.ipv4_mapped or address
    with contextlib.suppress(OSError, ValueError):
        return ipaddress.IPv4Address(socket.inet_aton(host))  # It takes 0xA9FEA9FE and 2852039166, as browsers do.
    return None
