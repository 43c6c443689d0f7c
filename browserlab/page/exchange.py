"""One entry of a tab's network log."""

import weakref
from dataclasses import dataclass, field

from browserlab.cdp.session import Session


@dataclass(eq=False)
class Exchange:
    """A request and its response, or one frame of a WebSocket."""

    id: str
    time: float
    method: str
    url: str
    type: str
    request_headers: dict[str, str] = field(default_factory=dict)
    request_body: str | None = None
    status: int | None = None
    mime: str | None = None
    response_headers: dict[str, str] = field(default_factory=dict)
    size: int = 0
    waited: float | None = None
    """Seconds until the response began."""
    duration: float | None = None
    error: str | None = None
    body: str | bytes | None = None
    place: str = ""
    """The address of the document that it is for."""
    loader_id: str = ""
    """Which load of which frame has made it. A worker's requests count as the main document's."""
    clock: float = 0
    """When it began, on the browser's own clock."""
    redirected_from: "Exchange | None" = None
    session: weakref.ref[Session] | None = None
    """Where to ask for the body. It is weak, since a log must not keep the sessions of past frames alive."""
    request_id: str = ""
    serial: int = 0
    """Its place in the journal."""
    last_data: float = 0
    """When the latest part of its body came, on the browser's own clock."""
    input_at: float | None = None
    """When the input began that it may follow from. None if the page has made it with no input shortly before."""
    caller: tuple[str, int, int] | None = None
    """The script, line and column of the outermost call that has made it."""
    was_repeated: bool = False
    """It failed, and the same request was made again."""

    @property
    def has_failed(self) -> bool:
        return bool(self.error) or (self.status or 0) >= 400

    @property
    def may_never_end(self) -> bool:
        """Chromium reports no end for a `no-store` response to a fetch until the page has read it."""
        return self.type == "fetch" and "no-store" in self.response_header("cache-control").lower()

    def response_header(self, name: str) -> str:
        """By its lower-case name, and empty if there is none."""
        return next((value for key, value in self.response_headers.items() if key.lower() == name), "")
