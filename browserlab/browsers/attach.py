"""Reaches a browser that is already running."""

import asyncio
import json
import os
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from browserlab.cdp.connection import Connection
from browserlab.cdp.session import Json
from browserlab.cdp.websocket import WebSocketTransport
from browserlab.errors import BrowserGoneError, InvalidArgumentError, LaunchError, ProtocolError

_DEADLINE = 30.0
_HTTP_DEADLINE = 5.0
_REMEDY = (
    "Start the browser with --remote-debugging-port=9222 and a --user-data-dir of its own, then pass that port; "
    "or leave connect= out to launch one."
)


async def attach(address: str) -> tuple[Connection, Json]:
    """Connect to a port, host:port, http or ws address, or profile folder. Returns `Browser.getVersion` too."""
    parts = _parse(address.strip())
    # The rest of an address can hold a token.
    place = parts.netloc.rpartition("@")[2]
    try:
        async with asyncio.timeout(_DEADLINE):
            url = parts.geturl() if parts.scheme.startswith("ws") else await asyncio.to_thread(_ask_address, parts)
            connection = Connection(await WebSocketTransport.open(url))
            try:
                return connection, await connection.root.send("Browser.getVersion")
            except BaseException:
                await connection.close()
                raise
    except TimeoutError:
        raise LaunchError(f"{place} did not answer in time. If the browser asks, allow debugging. {_REMEDY}") from None
    except ConnectionRefusedError:
        raise LaunchError(f"nothing is listening at {place}. {_REMEDY}") from None
    except (OSError, BrowserGoneError, ProtocolError) as error:
        raise LaunchError(f"no browser's DevTools accepted a connection at {place} ({error}). {_REMEDY}") from None


def active_address(folder: Path) -> str | None:
    """The websocket address that a browser with a debugging port has written into its profile, if it has yet."""
    try:
        port, path = (folder / "DevToolsActivePort").read_text(encoding="utf-8").split()
        return f"ws://127.0.0.1:{int(port)}{path}" if path.startswith("/") else None
    except (OSError, ValueError):
        return None


def _parse(address: str) -> SplitResult:
    folder = Path(os.path.expanduser(address))  # noqa: PTH111 - Path's raises on an unknown ~user.
    if address.removeprefix(":").isdecimal():
        address = f"127.0.0.1:{address.removeprefix(':')}"
    elif "://" not in address and (folder.is_absolute() or ":" not in address):
        found = active_address(folder.parent if folder.name == "DevToolsActivePort" else folder)
        if found is None:
            raise LaunchError(
                f'the address "{address}" has no port, and is not a profile folder with a DevToolsActivePort file. '
                f"Turn on chrome://inspect/#remote-debugging in that profile. Otherwise: {_REMEDY}"
            )
        address = found
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        valid = parts.scheme in ("http", "https", "ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InvalidArgumentError(
            'the connect= value is no address. Pass a port such as 9222, "host:9222", an http:// or ws:// address, '
            "or the browser's profile folder."
        )
    if parts.path.startswith("/devtools/page/"):
        raise InvalidArgumentError("the connect= address is that of one tab. Pass only its host and port.")
    if parts.scheme == "ws" and parts.path in ("", "/") and not parts.query and not parts.username:
        return parts._replace(scheme="http")
    return parts


def _ask_address(parts: SplitResult) -> str:
    # Unlike urllib, http.client heeds no proxy variable and follows no redirect.
    import http.client

    secure = parts.scheme == "https"
    kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
    path = parts.path.rstrip("/").removesuffix("/json/version").removesuffix("/json") + "/json/version"
    try:
        client = kind(parts.netloc.rpartition("@")[2], timeout=_HTTP_DEADLINE)
        try:
            client.request("GET", f"{path}?{parts.query}" if parts.query else path)
            with client.getresponse() as response:
                status, body = response.status, response.read(2**16)
        finally:
            client.close()
        if b"Host header is specified" in body:
            raise ConnectionError("a browser answers only to an IP address or localhost, not to a host name")
        # A browser opened through chrome://inspect has only the websocket.
        reported = urlsplit("/devtools/browser" if status == 404 else json.loads(body)["webSocketDebuggerUrl"])
    except (http.client.HTTPException, ValueError, KeyError, TypeError):
        raise ConnectionError("another kind of server is there") from None
    # The host stays the one that the user named: behind a tunnel, the browser's idea of its own is wrong.
    return parts._replace(
        scheme="wss" if secure else "ws", path=reported.path, query=reported.query or parts.query
    ).geturl()
