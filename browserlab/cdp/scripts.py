"""Runs the page scripts of extension/injected/ by name."""

import asyncio
import contextlib
import functools
import json
import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from browserlab import assets
from browserlab.errors import ProtocolError, ScriptError

if TYPE_CHECKING:
    from browserlab.cdp.session import Json, Session

# Our own name for each process, so that two kernels or versions on one tab never share a world.
_WORLD = f"browserlab-{secrets.token_hex(4)}"
_BINDING = "browserlabBinding"
_PAGE_BINDING, _PAGE_HOOKS = "browserlabPageBinding", "browserlabDevices"


class DocumentGone(ScriptError):
    """The frame's document was replaced under a script. A read may try again, and so may what had not `started`."""

    def __init__(
        self, message: str = "the page navigated meanwhile. Call again once it has loaded.", started: bool = True
    ) -> None:
        super().__init__(message)
        self.started = started


@contextlib.contextmanager
def as_document_gone() -> Iterator[None]:
    try:
        yield
    except ProtocolError as error:
        if error.kind in ("no document", "document gone"):
            raise DocumentGone(started=error.kind == "document gone") from None
        raise


class Caller(NamedTuple):
    """The page's own world of one document."""

    id: int
    unique_id: str
    origin: str
    """As the browser has it, not as the page says."""


class Scripts(Protocol):
    """A transport's way to run page scripts. Nodes cross it as backend node ids."""

    async def run_script(self, frame_id: str, name: str, args: Any = None, nodes: Sequence[int] = ()) -> Any:
        """Call `name(args, ...nodes)` in a frame. A node that no longer exists arrives as undefined."""

    def install_script(self, name: str) -> Awaitable[object]:
        """Load a script's files at the start of every document. It is ordered before any later command."""

    def listen(self, listener: Callable[[str, "Json"], object]) -> None:
        """Receive what isolated scripts pass to `sendToKernel`, with the frame's id. The page cannot call that."""

    def hook_pages(self) -> Awaitable[object]:
        """Install the device hooks in every document's own world, with a binding that any script there can call."""

    def listen_to_pages(self, listener: Callable[[Caller, str], object]) -> None:
        """Receive what is passed to that binding."""

    def tell_page(self, caller: Caller, text: str) -> asyncio.Future["Json"]:
        """Answer that very document, never its successor. It waits out a dialog."""

    async def give_files(self, frame_id: str, node: int, files: Sequence[Path]) -> None:
        """Put files into a file input."""


@functools.cache
def _manifest(path: str = "manifest.json") -> dict[str, Any]:
    """Every file's entry: its world, the files that it needs, and the scripts that may be called in it."""
    manifest = json.loads(_source(path))
    files: dict[str, Any] = manifest["files"]
    for included in manifest.get("include", []):
        files |= _manifest(included)
    return files


@functools.cache
def _source(file: str) -> str:
    return (assets.folder("extension") / "injected" / file).read_text(encoding="utf-8")


@functools.cache
def _with_needs(file: str) -> tuple[str, ...]:
    needs = [each for need in _manifest()[file].get("needs", []) for each in _with_needs(need)]
    return tuple(dict.fromkeys([*needs, file]))


@dataclass(frozen=True)
class _Script:
    files: tuple[str, ...]
    isolated: bool
    returns: str
    requests: bool
    """It makes requests, which the page's content security policy must not stop."""
    searches_heap: bool
    """Its last argument is an array of every object in its world."""


@functools.cache
def script_named(name: str) -> _Script:
    file, entry = next((file, entry) for file, entry in _manifest().items() if name in entry.get("scripts", {}))
    own = entry["scripts"][name]
    isolated, returns = entry["world"] == "isolated", own.get("returns", "value")
    return _Script(_with_needs(file), isolated, returns, "requests" in own, "heap" in own)


def source_of_call(name: str, args: Any) -> str:
    """A script's files and a call of it, for a document or worker that is yet to start. It declares no globals."""
    files = "".join(map(_source, script_named(name).files))
    return f"(() => {{\n{files}\n{name}({json.dumps(args)});\n}})()"


@dataclass
class _World:
    id: int
    # Plain ids start again in each renderer process, so a stale one can name another document's world.
    unique_id: str
    origin: str
    has_installed_files: bool
    """Sure only of an isolated world that nobody asked for, since nothing but those files makes one."""
    loaded: set[str] = field(default_factory=set)
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)


class DirectScripts:
    """Sends each file once to each document that needs it, then calls the function. Needs `Runtime.enable`."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._worlds: dict[tuple[str, bool], _World] = {}
        self._installed: set[str] = set()
        self._has_asked_for_world: set[str] = set()
        """The ids of frames whose isolated world is yet to be announced."""
        session.on("Runtime.executionContextCreated", self._created)
        session.on("Runtime.executionContextDestroyed", self._destroyed)
        session.on("Runtime.executionContextsCleared", lambda _: self._worlds.clear())

    def install_script(self, name: str) -> Awaitable[object]:
        script = script_named(name)
        options = {"runImmediately": True, **({"worldName": _WORLD} if script.isolated else {})}
        files = [file for file in script.files if file not in self._installed]
        sent = [
            self._session.send("Page.addScriptToEvaluateOnNewDocument", {"source": _source(file), **options})
            for file in files
        ]
        if sent and not sent[0].done():  # Or the page is blocked, and nothing was sent.
            self._installed.update(files)
        return sent[-1] if sent else asyncio.gather()

    def listen(self, listener: Callable[[str, "Json"], object]) -> None:
        def called(event: "Json") -> None:
            if event["name"] != _BINDING:
                return
            for (frame_id, isolated), world in list(self._worlds.items()):
                if isolated and world.id == event["executionContextId"]:
                    listener(frame_id, json.loads(event["payload"]))

        self._session.on("Runtime.bindingCalled", called)
        self._session.send("Runtime.addBinding", {"name": _BINDING, "executionContextName": _WORLD})

    def hook_pages(self) -> Awaitable[object]:
        self._session.send("Runtime.addBinding", {"name": _PAGE_BINDING})
        return self.install_script(_PAGE_HOOKS)

    def listen_to_pages(self, listener: Callable[[Caller, str], object]) -> None:
        def called(event: "Json") -> None:
            if event["name"] != _PAGE_BINDING:
                return
            for (_, isolated), world in self._worlds.items():
                if not isolated and world.id == event["executionContextId"]:
                    listener(Caller(world.id, world.unique_id, world.origin), event["payload"])
                    return

        self._session.on("Runtime.bindingCalled", called)

    def tell_page(self, caller: Caller, text: str) -> asyncio.Future["Json"]:
        call: Json = {"functionDeclaration": _PAGE_HOOKS, "uniqueContextId": caller.unique_id, "returnByValue": True}
        call["arguments"] = [{"value": text}]
        if len(text) > 1000:  # Awaiting costs a tenth of a round trip, and only a backlog needs it.
            call["awaitPromise"] = True
        return self._session.send("Runtime.callFunctionOn", call, urgent=True)

    async def run_script(self, frame_id: str, name: str, args: Any = None, nodes: Sequence[int] = ()) -> Any:
        script = script_named(name)
        with as_document_gone():
            world = await self._world(frame_id, script.isolated)
            if script.requests:  # A policy of our world's own leaves the page's in force for the page.
                params = {"frameId": frame_id, "worldName": _WORLD, "contentSecurityPolicy": ""}
                self._session.send("Page.createIsolatedWorld", params)
            await self._load(world, script.files)
            result = await self._call(world, name, args, nodes, by_value=script.returns != "node")
            if script.returns == "node":
                return await self._node_id(result)
        return json.loads(result["value"]) if script.returns == "json" else result.get("value")

    async def give_files(self, frame_id: str, node: int, files: Sequence[Path]) -> None:
        await self._session.send("DOM.setFileInputFiles", {"backendNodeId": node, "files": list(map(str, files))})

    async def _world(self, frame_id: str, isolated: bool) -> _World:
        key = (frame_id, isolated)
        if key not in self._worlds:
            # Either command makes the browser announce the world before it replies.
            if isolated:
                self._has_asked_for_world.add(frame_id)
                await self._session.send("Page.createIsolatedWorld", {"frameId": frame_id, "worldName": _WORLD})
            else:
                await self._session.probe()
        if key not in self._worlds:
            raise DocumentGone(started=False)
        return self._worlds[key]

    async def _load(self, world: _World, files: Sequence[str]) -> None:
        """In one command, which costs a fraction of one for each file."""
        if not self._missing(world, files):
            return
        async with world.loading:
            if not (missing := self._missing(world, files)):
                return
            reply = await self._evaluate(world, "".join(map(_source, missing)))
            if "exceptionDetails" in reply and len(missing) > 1:
                # The document has some of them, so none was run. Alone, each of those fails at its first `const`.
                await asyncio.gather(*(self._evaluate(world, _source(file)) for file in missing))
            world.loaded.update(missing)

    def _missing(self, world: _World, files: Sequence[str]) -> list[str]:
        installed = self._installed if world.has_installed_files else ()
        return [file for file in files if file not in world.loaded and file not in installed]

    def _evaluate(self, world: _World, source: str) -> asyncio.Future["Json"]:
        params = {"expression": source, "uniqueContextId": world.unique_id, "silent": True}
        return self._session.send("Runtime.evaluate", params)

    async def _call(self, world: _World, name: str, args: Any, nodes: Sequence[int], *, by_value: bool) -> "Json":
        searches_heap = script_named(name).searches_heap
        group = secrets.token_hex(4) if nodes or searches_heap else ""
        try:
            handles = await asyncio.gather(*(self._handle(world, node, group) for node in nodes)) if nodes else []
            if searches_heap:
                handles.append(await self._heap(world, group))
            reply = await self._session.send(
                "Runtime.callFunctionOn",
                {
                    "functionDeclaration": name,
                    "uniqueContextId": world.unique_id,
                    "arguments": [{"value": args}, *handles],
                    "returnByValue": by_value,
                    "awaitPromise": True,
                },
            )
        finally:
            if group:
                self._session.send("Runtime.releaseObjectGroup", {"objectGroup": group})
        if details := reply.get("exceptionDetails"):
            thrown = details.get("exception", {}).get("description", details["text"])
            raise ScriptError(f"the page script {name} failed: {thrown}")
        result: Json = reply["result"]
        return result

    async def _handle(self, world: _World, node: int, group: str) -> "Json":
        params = {"backendNodeId": node, "executionContextId": world.id, "objectGroup": group}
        try:
            return {"objectId": (await self._session.send("DOM.resolveNode", params))["object"]["objectId"]}
        except (ProtocolError, KeyError):
            return {}

    async def _heap(self, world: _World, group: str) -> "Json":
        params = {"expression": "Object.prototype", "uniqueContextId": world.unique_id, "objectGroup": group}
        prototype = (await self._session.send("Runtime.evaluate", params))["result"]["objectId"]
        found = await self._session.send("Runtime.queryObjects", {"prototypeObjectId": prototype, "objectGroup": group})
        return {"objectId": found["objects"]["objectId"]}

    async def _node_id(self, result: "Json") -> int | None:
        if "objectId" not in result:
            return None
        handle = {"objectId": result["objectId"]}
        described = self._session.send("DOM.describeNode", handle)
        self._session.send("Runtime.releaseObject", handle)
        return int((await described)["node"]["backendNodeId"])

    def _created(self, event: "Json") -> None:
        context = event["context"]
        details = context.get("auxData", {})
        if not (details.get("isDefault") or context["name"] == _WORLD):
            return
        frame_id, isolated = details["frameId"], not details["isDefault"]
        has_installed_files = isolated and frame_id not in self._has_asked_for_world
        if isolated:
            self._has_asked_for_world.discard(frame_id)
        self._worlds[frame_id, isolated] = _World(
            context["id"], context["uniqueId"], context["origin"], has_installed_files
        )

    def _destroyed(self, event: "Json") -> None:
        gone = event["executionContextUniqueId"]
        self._worlds = {key: world for key, world in self._worlds.items() if world.unique_id != gone}
