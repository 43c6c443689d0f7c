"""The link to a browser through the extension, which runs the page scripts that it ships."""

import asyncio
import base64
import json
import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from browserlab.cdp.scripts import Caller, Scripts, as_document_gone, script_named
from browserlab.cdp.session import Json, Session
from browserlab.cdp.websocket import WebSocketTransport
from browserlab.errors import TooLargeError, UnsupportedError

MAX_UPLOAD_BYTES = 32 << 20


class Relay(WebSocketTransport):
    gone = "the extension is no longer connected. Unless it was unpaired, it reconnects; then open the tab again."

    def scripts(self, session: Session) -> Scripts:
        return RelayedScripts(session)

    def _on_bad_message(self) -> None:
        """End the link, since whatever waits for that message would wait for ever."""
        raise ConnectionAbortedError


class RelayedScripts:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def run_script(self, frame_id: str, name: str, args: Any = None, nodes: Sequence[int] = ()) -> Any:
        request = {"frameId": frame_id, "name": name, "args": args, "nodes": list(nodes)}
        with as_document_gone():
            value = (await self._session.send("Browserlab.runScript", request)).get("value")
        return json.loads(value or "") if script_named(name).returns == "json" else value

    def install_script(self, name: str) -> Awaitable[object]:
        return self._session.send("Browserlab.installScript", {"name": name})

    def listen(self, listener: Callable[[str, Json], object]) -> None:
        self._session.on("Browserlab.told", lambda event: listener(event["frameId"], event["message"]))
        self._session.send("Browserlab.listen")

    def hook_pages(self) -> Awaitable[object]:
        return self._session.send("Browserlab.hookPages")

    def listen_to_pages(self, listener: Callable[[Caller, str], object]) -> None:
        self._session.on(
            "Browserlab.pageTold",
            lambda event: listener(Caller(event["id"], event["uniqueId"], event["origin"]), event["text"]),
        )

    def tell_page(self, caller: Caller, text: str) -> asyncio.Future[Json]:
        return self._session.send("Browserlab.tellPage", {"uniqueId": caller.unique_id, "text": text}, urgent=True)

    async def give_files(self, frame_id: str, node: int, files: Sequence[Path]) -> None:
        await self.run_script(frame_id, "giveFiles", await asyncio.to_thread(_packed, files), [node])


def _packed(files: Sequence[Path]) -> list[Json]:
    if any(file.is_dir() for file in files):
        raise UnsupportedError("a folder cannot be uploaded in your everyday browser. Use the lab's browser.")
    if sum(file.stat().st_size for file in files) > MAX_UPLOAD_BYTES:
        raise TooLargeError(f"the extension carries at most {MAX_UPLOAD_BYTES >> 20} MiB. Use the lab's browser.")
    return [
        {
            "name": file.name,
            "type": mimetypes.guess_type(file.name)[0] or "",
            "data": base64.b64encode(file.read_bytes()).decode(),
        }
        for file in files
    ]
