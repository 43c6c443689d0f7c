"""`browserlab mcp` and `browserlab skill`."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from browserlab import __version__, loop
from browserlab.cli.output import Format, render
from browserlab.cli.pages import Profile
from browserlab.controller.questions import Nobody
from browserlab.guard.policy import Policy
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options

if TYPE_CHECKING:
    from browserlab.agent.mcp_server import BrowserServer

_NO_DISPLAY = (
    "neither DISPLAY nor WAYLAND_DISPLAY is set. MCP clients pass on few variables: add DISPLAY and XAUTHORITY, or "
    "WAYLAND_DISPLAY and XDG_RUNTIME_DIR, to \"env\" in this server's entry in the client's configuration."
)

Allow = Annotated[list[str] | None, typer.Option(help="An origin that the agent may use. Default: all.")]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Refuse input and scripts.")]
Confirm = Annotated[list[str] | None, typer.Option(help="A button's name that needs approval.")]


def mcp(
    group: Annotated[list[str] | None, typer.Option(help="A group of tools, or all. Default: default.")] = None,
    allow: Allow = None,
    read_only: ReadOnly = False,
    confirm: Confirm = None,
    files: Annotated[list[Path] | None, typer.Option(help="A folder that it may upload from.")] = None,
    eval: Annotated[bool, typer.Option("--eval", help="Run its scripts without approval.")] = False,
    profile: Profile = None,
    session: Annotated[str | None, typer.Option(help="Work in a new session, without the browser's logins.")] = None,
    window: Annotated[bool, typer.Option("--window", help="Show the browser's window.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Serve the live view and approvals as a page.")] = False,
    open: Annotated[bool, typer.Option("--open", help="With --watch, and open that page in your browser.")] = False,
) -> None:
    """Serve the tools to an MCP client, on standard input and output."""
    from browserlab.agent.toolbox import needs_extra

    with needs_extra():
        from browserlab.agent.mcp_server import BrowserServer, stdio

    options: Options = {
        "policy": Policy(allow=allow, read_only=read_only, confirm=confirm or (), files=files or (), eval=eval)
    }
    if profile:
        options["profile"] = profile
    if window:
        options["headless"] = False
    protocol_output = _take_standard_output()

    async def serve(lab: Lab, server: BrowserServer) -> None:
        # Inside, so that a browser which --open starts cannot read the client's messages.
        async with stdio(protocol_output) as (read, write):
            if window and not _has_display():
                server.tell_person(f"--window cannot show the browser: {_NO_DISPLAY}")
            if watch or open:
                await _serve_watch_page(lab, server, open)
            await server.run(read, write)

    with unattended(options) as lab:
        server = BrowserServer(lab.tools(group, session=session), __version__, lambda frame: render(frame, Format.csv))
        asyncio.run(serve(lab, server))


def _take_standard_output() -> TextIO:
    """From now on, what this process or a child of it prints goes to standard error."""
    sys.stdout.flush()
    taken = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    os.dup2(2, 1)
    return taken


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


async def _serve_watch_page(lab: Lab, server: "BrowserServer", open: bool) -> None:
    from browserlab.ui.watch import WatchPage
    from browserlab.ui.watch_link import open_in_browser

    page = WatchPage(lab._state)
    address = await loop.on_core(page.start)()
    server.is_watched = lambda: page.has_viewers
    typer.echo(f"Watch and approve at {address}", err=True)
    if open and not open_in_browser(address):
        cause = "no browser was found. Set BROWSER to its command." if _has_display() else _NO_DISPLAY
        server.tell_person(f"--open cannot open the watch page: {cause} The page's address is in the server's log.")


def skill() -> None:
    """Print SKILL.md, the guide to the tools for a model."""
    from browserlab.agent import toolbox

    typer.echo(toolbox.skill(), nl=False)


@contextlib.contextmanager
def unattended(options: Options) -> Iterator[Lab]:
    """A Lab for a server: it never asks on the terminal, and closes when it is told to end."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Lab(**Options(schedules=False) | options) as lab, contextlib.suppress(KeyboardInterrupt):
        lab._state.own_front_end = Nobody()
        yield lab
