"""Tells a page whether its pointer is a finger or a mouse.

A headless browser has its mouse from `--blink-settings`, which Chromium applies whenever a page's preferences change.
A picture beyond the viewport changes them, before and after, and so replaces an emulated finger with the mouse.
Turning touch emulation off, even where it was never on, gives the machine's own pointer, which on a server is none.
"""

from typing import TYPE_CHECKING

from browserlab.cdp.session import Session

if TYPE_CHECKING:
    from browserlab.page.page import Page


def send_touch(session: Session, *, enabled: bool) -> None:
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": enabled, "maxTouchPoints": 5})


def renew_touch(page: "Page") -> None:
    if page.emulation.screen.touch:
        for session in page.sessions:
            send_touch(session, enabled=True)
