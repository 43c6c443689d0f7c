"""`lab.extension`: the way into the user's own browsers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

from browserlab import loop, marimo_cells
from browserlab.blocking import blocking
from browserlab.browsers.pairings import Invitation
from browserlab.controller.actions import NEVER
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.controller.permission import check_access
from browserlab.errors import InvalidArgumentError, NotFoundError
from browserlab.lab.front_end import shows_widgets
from browserlab.lab.options import AgentOptions
from browserlab.loop import on_core
from browserlab.tab.outcome import public_tab
from browserlab.tab.tab import Tab
from browserlab.tab.users_tabs import join_users_tab, list_users_tabs

if TYPE_CHECKING:
    import pandas as pd


class AsyncExtension:
    def __init__(self, lab: LabState) -> None:
        self.bridge = lab.browsers.bridge
        self._lab = lab

    @on_core
    async def browsers(self) -> list[str]:
        """The names of the connected browsers, as `browser=` takes them.

        >>> lab.extension.browsers()
        """
        return await self._lab.browsers.connected_users()

    @on_core
    async def tabs(self, *, browser: str = "user") -> "pd.DataFrame":
        """All tabs of your own browser. One whose site is not allowed shows neither address nor title.

        Args:
            browser: "user", or a name from `browsers()`.

        Raises:
            NotConnectedError: That browser cannot be reached.

        >>> lab.extension.use(lab.extension.tabs().query("allowed").id.iloc[0])
        """
        import pandas as pd

        async with gate(self._lab, Call("list_tabs", {"browser": browser})):
            return pd.DataFrame(
                await list_users_tabs(self._lab, browser), columns=["id", "allowed", "active", "url", "title"]
            )

    @on_core
    async def use(self, which: str | None = None, *, browser: str = "user") -> Tab:
        """A tab that is open already in your own browser.

        Args:
            which: Its id in `tabs()`; by default the allowed one that was looked at last.
            browser: "user", or a name from `browsers()`.

        Raises:
            NotFoundError: No open tab has an allowed site.
            NotConnectedError: That browser cannot be reached.

        >>> lab.extension.use().table()
        """
        if which is None:
            allowed = [each["id"] for each in await list_users_tabs(self._lab, browser) if each["allowed"]]
            if not allowed:
                raise NotFoundError(
                    'no open tab has an allowed site. Press "Allow this site" in the extension\'s popup.'
                )
            which = allowed[-1]
        return public_tab(await join_users_tab(self._lab, which))

    @on_core
    async def revoke(self, browser: str | None = None) -> None:
        """Forget the pairing with a browser.

        Args:
            browser: Its name; by default all are forgotten.

        Raises:
            NotFoundError: That browser is not paired.

        >>> lab.extension.revoke("user:edge")
        """
        call = Call("unpair", {"browser": browser})
        async with gate(self._lab, call):
            name = browser and self._lab.browsers.full_name(browser)
            if name and name not in (paired := [each.name for each in self.bridge.pairings.all()]):
                raise NotFoundError(f"{name} is not paired. These are: {', '.join(paired) or 'none'}.")
            await self.bridge.revoke(name)


@dataclass(frozen=True, repr=False)
class Setup(Invitation):
    """The `folder` to load and the `pairing_code` to paste. As a cell's value it shows the steps.

    >>> lab.extension.setup().folder
    """

    _extension: AsyncExtension = field(compare=False)

    def __repr__(self) -> str:
        return "<Setup of the extension: see .folder and .pairing_code>"

    def _ipython_display_(self) -> None:
        if shows_widgets():
            from browserlab.ui.extension_setup import SetupSteps

            SetupSteps(self._extension.bridge, self).show()
        else:
            print(self)

    _display_ = marimo_cells.output_of


class Extension:
    """Your own Chrome or Edge, as far as you allow it in the extension's popup.

    >>> lab.extension.setup()
    >>> lab.open("intranet.example.com", browser="user")
    """

    def __init__(self, lab: LabState) -> None:
        self.aio = AsyncExtension(lab)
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

    def serve(self, model: Any = None, **options: Unpack[AgentOptions]) -> None:
        """Answer the extension's side panel until the Lab closes: its workflows and, with a model, its chat.

        Args:
            model: The chat's pydantic-ai model, by name or as an object.
            **options: Those of `lab.agent`.

        >>> lab.extension.serve("openai:gpt-6.2-sol")
        """
        from browserlab.agent import conversation
        from browserlab.ui.side_panel import SidePanels

        check_access(self._lab, Call("serve_panel"))
        if model is None and any(options.values()):
            raise InvalidArgumentError("those options are for the chat, which needs a model. Name one.")
        setup = None if model is None else conversation.Setup(model, **options)
        loop.run(SidePanels(self._lab, setup).start())

    @loop.on_core
    async def _invite(self) -> Invitation:
        call = Call("extension_setup").but(access=NEVER)
        async with gate(self._lab, call):
            return await self._lab.browsers.invite()

    def __repr__(self) -> str:
        bridge = self.aio.bridge
        return f"<Extension: {', '.join(bridge.browsers) or ('not connected' if bridge.port else 'off')}>"
