"""What `tab.state()` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from browserlab import display
from browserlab.guard.redaction import redact_url
from browserlab.interact.elements import Element
from browserlab.known_secrets import scrub

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class PageState:
    """Where a tab stands. What only the page can say is None while it cannot answer.

    >>> tab.state().can_go_back
    """

    url: str
    title: str
    loading: bool
    status: int | None
    history: tuple[str, ...]
    """The URLs that back and forward move between."""
    can_go_back: bool
    can_go_forward: bool
    console_errors: int
    """Errors logged or left uncaught, since the tab opened or its console was cleared."""
    network_errors: int
    """Requests that failed or were answered with 400 or above, likewise."""
    dialog: str | None = None
    crashed: bool = False
    viewport: tuple[int, int] | None = None
    scroll: tuple[int, int] | None = None
    size: tuple[int, int] | None = None
    """Of the whole page."""
    focus: Element | None = None

    def _facts(self) -> dict[str, Any]:
        # No address: a port would make every run's output differ.
        return {key: value for key, value in vars(self).items() if key not in ("url", "history") and value is not None}

    def __repr__(self) -> str:
        return scrub(f"PageState({', '.join(f'{key}={value!r}' for key, value in self._facts().items())})")

    def _repr_html_(self) -> str:
        return display.fact_table("Page state", self._facts())

    def to_frame(self) -> "pd.DataFrame":
        """One row, with secrets masked in its addresses.

        >>> tab.state().to_frame()
        """
        import pandas as pd

        return pd.DataFrame(
            [vars(self) | {"url": redact_url(self.url), "history": tuple(map(redact_url, self.history))}]
        )
