"""`lab.extension` as people type it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

from browserlab import loop
from browserlab.api.front_end import running_kernel
from browserlab.blocking import blocking
from browserlab.controller.extension import AsyncExtension, Invitation
from browserlab.controller.gate import Call, audited
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import permit
from browserlab.errors import InvalidArgumentError

if TYPE_CHECKING:
    from browserlab.api.lab import AgentOptions


@dataclass(frozen=True, repr=False)
class Setup(Invitation):
    """The `folder` to load and the `pairing_code` to paste. As a cell's value it shows the steps.

    >>> lab.extension.setup().folder
    """

    _extension: AsyncExtension = field(compare=False)

    def __repr__(self) -> str:
        return "<Setup of the extension: see .folder and .pairing_code>"

    def _ipython_display_(self) -> None:
        if running_kernel():
            from browserlab.ui.extension_setup import SetupSteps

            SetupSteps(self._extension.bridge, self).show()
        else:
            print(self)


class Extension:
    """Your everyday Chrome or Edge, as far as you allow it in the extension's popup.

    >>> lab.extension.setup()
    >>> lab.open("intranet.example.com", browser="user")
    """

    def __init__(self, lab: LabState) -> None:
        self.aio = lab.extension
        self._lab = lab

    def setup(self) -> Setup:
        """Start the bridge, and give the folder to load and a code that pairs one browser.

        >>> lab.extension.setup()
        """
        return Setup(**vars(loop.run(self._invite())), _extension=self.aio)

    browsers = blocking(AsyncExtension.browsers)
    tabs = blocking(AsyncExtension.tabs)
    use = blocking(AsyncExtension.use)
    revoke = blocking(AsyncExtension.revoke)

    def serve(self, model: Any = None, **options: "Unpack[AgentOptions]") -> None:
        """Answer the extension's side panel until the Lab closes: its workflows and, with a model, its chat.

        The options are `lab.agent`'s.

        >>> lab.extension.serve("openai:gpt-6.2-sol")
        """
        from browserlab.agent import conversation
        from browserlab.ui.side_panel import SidePanels

        if model is None and any(options.values()):
            raise InvalidArgumentError("those options are for the chat, which needs a model. Name one.")
        setup = None if model is None else conversation.Setup(model, **options)
        loop.run(SidePanels(self._lab, setup).start())

    @loop.on_core
    async def _invite(self) -> Invitation:
        call = Call("extension_setup", verb="set up the extension", owner_only=True)
        with audited(self._lab, call):
            await permit(self._lab, call, "about:blank")
            return await self.aio.invite()

    def __repr__(self) -> str:
        bridge = self.aio.bridge
        return f"<Extension: {', '.join(bridge.browsers) or ('not connected' if bridge.port else 'off')}>"
