"""Both ends prove that they know a secret, which is never sent. extension/worker/handshake.js is the other half."""

import hmac
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from browserlab.browsers import extension_folder

if TYPE_CHECKING:
    from websockets.asyncio.server import ServerConnection

NEW = "new"
"""The id under which a pairing code goes."""
_LONGEST = 4096


class Refused(Exception):
    """The extension is turned away. The message is shown in its popup."""


class WrongVersion(Refused):
    pass


@dataclass(frozen=True)
class Proven:
    id: str
    agent: str
    secret: str = field(repr=False)
    """Made of the old one and both nonces. It replaces a pairing code."""
    earlier: tuple[object, ...] = ()
    """The ids of the pairings that this browser has already."""


async def shake_hands(socket: "ServerConnection", port: int, known: Mapping[str, str]) -> Proven:
    """`known` are the secrets by id. The port is signed, so that another program cannot pass the proofs on."""
    match await _receive(socket):
        case {"version": str(version), "nonce": str(theirs), "ids": list(ids), "agent": str(agent)} if theirs.isalnum():
            _check_version(version)
        case _:
            raise Refused("That is not a greeting.")
    if not (chosen := next((each for each in known if each in ids), None)):
        raise Refused("That code has been used, or this pairing revoked. Run lab.extension.setup() for a new code.")
    ours = secrets.token_hex(16)

    def sign(role: str) -> str:
        return hmac.new(known[chosen].encode(), f"{role}|{port}|{theirs}|{ours}".encode(), "sha256").hexdigest()

    await socket.send(json.dumps({"id": chosen, "nonce": ours, "proof": sign("kernel")}))
    match reply := await _receive(socket):
        case {"proof": str(proof)} if proof.isascii() and hmac.compare_digest(proof, sign("extension")):
            earlier = reply.get("earlier")
            return Proven(chosen, agent, sign("secret"), tuple(earlier) if isinstance(earlier, list) else ())
    raise Refused("The secret is wrong.")


async def _receive(socket: "ServerConnection") -> Any:
    message = await socket.recv()
    try:
        return json.loads(message) if len(message) <= _LONGEST else None
    except (ValueError, RecursionError):
        return None


def _check_version(theirs: str) -> None:
    """They must be the same, since the extension ships the page scripts."""
    ours = extension_folder.version()
    if theirs != ours:
        own, other = ([int(each) for each in version[:20].split(".") if each.isdecimal()] for version in (ours, theirs))
        remedy = "Press the extension's Reload button on the browser's page of extensions"
        raise WrongVersion(
            f"The extension's version is {'.'.join(map(str, other))}, and browserlab's {ours}. "
            f"{remedy if other < own else 'Upgrade browserlab'}."
        )
