"""`browserlab mcp` and `browserlab skill`."""

import asyncio
import contextlib
import signal
import sys
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from browserlab import __version__, loop
from browserlab.cli.pages import Profile
from browserlab.controller.questions import Nobody
from browserlab.guard.policy import Policy
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options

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
    window: Annotated[bool, typer.Option("--window", help="Show the browser's window.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Serve the live view and approvals as a page.")] = False,
    open: Annotated[bool, typer.Option("--open", help="With --watch, and open that page in your browser.")] = False,
) -> None:
    """Serve the tools to an MCP client, on standard input and output."""
    from browserlab.agent.toolbox import needs_extra

    with needs_extra():
        from browserlab.agent.mcp_server import serve

    options: Options = {
        "policy": Policy(allow=allow, read_only=read_only, confirm=confirm or (), files=files or (), eval=eval)
    }
    if profile:
        options["profile"] = profile
    if window:
        options["headless"] = False
    with unattended(options) as lab:
        tools = lab.tools(group)
        if watch or open:
            from browserlab.ui.watch import WatchPage

            address = loop.run(WatchPage(lab._state).start())
            typer.echo(f"Watch and approve at {address}", err=True)
            if open:
                with contextlib.redirect_stdout(sys.stderr):
                    webbrowser.open(address)
        asyncio.run(serve(tools, __version__))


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
