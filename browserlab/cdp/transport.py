"""What carries protocol messages to a browser and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from browserlab.cdp.scripts import DirectScripts, Scripts

if TYPE_CHECKING:
    from browserlab.cdp.session import Session


class Transport(ABC):
    """Moves whole JSON messages, in order. All of it runs on the core's loop."""

    gone = "the browser is gone. bl.open(url) or lab.open(url) starts a new one."

    @abstractmethod
    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        """Begin delivering messages. `on_close` is called once, when either side ends the link."""

    @abstractmethod
    def send(self, message: bytes) -> None:
        """Queue a message without blocking. After the link has ended this does nothing."""

    @abstractmethod
    async def close(self) -> None:
        """End the link and release what it holds. Closing twice is harmless."""

    def scripts(self, session: "Session") -> Scripts:
        """How page scripts run in a session: by default their source is sent over the protocol."""
        return DirectScripts(session)
