"""The steps that pair a browser. The code goes by message alone, so it is not saved with the notebook."""

import asyncio

import typer

from browserlab import display, loop
from browserlab.browsers.bridge import Bridge
from browserlab.browsers.pairings import PAIRING_STEPS, Invitation
from browserlab.cdp.session import Json
from browserlab.errors import UnsupportedError
from browserlab.ui.widget import Widget, module, stylesheet


class SetupSteps(Widget):
    _esm = module("extension-setup")
    _css = stylesheet("question")

    def __init__(self, bridge: Bridge, invitation: Invitation) -> None:
        super().__init__()
        self._bridge, self._invitation = bridge, invitation
        loop.core_loop().call_soon_threadsafe(bridge.changed.connect, lambda _: self._on_hello("", {}))

    def still(self) -> Json:
        rows = [(each,) for each in PAIRING_STEPS]
        return {"text/plain": "<Setup of the extension>", "text/html": display.table(("Setup of the extension",), rows)}

    def _on_hello(self, _: str, __: Json) -> None:
        bridge, code = self._bridge, self._invitation.pairing_code
        copies = {"Folder": str(self._invitation.folder)} | (
            {"Pairing code": code} if bridge.accepts_code(code) else {}
        )
        self.send({"type": "setup", "steps": PAIRING_STEPS, "copies": copies, "status": bridge.status})

    async def _on_open_folder(self, _: str, __: Json) -> None:
        if await asyncio.to_thread(typer.launch, str(self._invitation.folder)):
            raise UnsupportedError("the kernel's machine has no file manager to show the folder in. Copy its path.")
