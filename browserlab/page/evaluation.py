"""The user's own JavaScript and protocol commands."""

import json
from collections.abc import Generator, Sequence
from typing import Any

from browserlab.cdp.session import Json, Session
from browserlab.errors import InvalidArgumentError, ProtocolError, ScriptError, TooLargeError
from browserlab.page.frames import Frame

MAX_RESULT_CHARACTERS = 50_000_000

PyCdpCommand = Generator[Json, Json, Any]


async def evaluate(frame: Frame, source: str, args: Sequence[Any] = (), nodes: Sequence[int] = ()) -> Any:
    """Run an expression, or call a function with the nodes and then the arguments, in the page's own world."""
    return await _run(frame, source, MAX_RESULT_CHARACTERS, args, nodes)


async def evaluate_condition(frame: Frame, source: str) -> Any:
    """True for any result that JavaScript counts as true, which stays in the page. Otherwise the falsy result."""
    return await _run(frame, source, None, (), ())


async def _run(frame: Frame, source: str, limit: int | None, args: Sequence[Any], nodes: Sequence[int]) -> Any:
    if not isinstance(source, str):
        raise InvalidArgumentError('the script must be JavaScript in a string, such as "document.title".')
    verdict = await frame.run("browserlabEvaluate", [source, limit, *args], nodes)
    # The first character says what follows: "=" JSON, "!" an exception, "?" no JSON, ">" too long, else a string.
    kind, rest = verdict[0], verdict[1:]
    if kind == "!":
        error = ScriptError(f"the script threw {rest}")
        error.is_syntax_error = rest.startswith("SyntaxError")
        raise error
    if kind == "?":
        raise ScriptError(f"its result is not JSON ({rest}). Return plain values.")
    if kind == ">":
        raise TooLargeError(f"its result passes the limit of {MAX_RESULT_CHARACTERS:,} characters. Fetch it in parts.")
    return json.loads(rest) if kind == "=" else rest


def unpack_command(command: str | PyCdpCommand, params: Json) -> tuple[str, Json]:
    """The method and parameters of a command given by name, or as a PyCDP generator."""
    if isinstance(command, str):
        return command, params
    request = next(command, None) if isinstance(command, Generator) else None
    if not isinstance(request, dict) or "method" not in request:
        raise InvalidArgumentError('pass a method such as "Page.reload", or a fresh PyCDP command: cdp.page.reload().')
    return request["method"], request.get("params", {}) | params


async def send_command(session: Session, command: str | PyCdpCommand, method: str, params: Json) -> Any:
    """Send an unpacked command. A PyCDP command parses its own reply."""
    reply = await session.send(method, params, urgent=method.startswith(("Browser.", "Target.")))
    if isinstance(command, str):
        return reply
    try:
        command.send(reply)
    except StopIteration as parsed:
        return parsed.value
    except (KeyError, ValueError, TypeError) as error:
        raise ProtocolError(
            f"the command ran, but PyCDP is too old to parse the reply ({error!r}). Use tab.cdp({method!r}) for a dict."
        ) from None
    return reply
