"""`browserlab extension` and `browserlab serve`."""

import time
from typing import Annotated

import typer

from browserlab.browsers.pairings import PAIRING_STEPS
from browserlab.cli.agents import Allow, Confirm, ReadOnly, unattended
from browserlab.guard.policy import Policy
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options


def extension(
    revoke: Annotated[str | None, typer.Option(help='Forget a pairing, such as "user:edge", or "all".')] = None,
) -> None:
    """Pair your everyday Chrome or Edge."""
    with unattended({}) as lab:
        if revoke:
            lab.extension.revoke(None if revoke == "all" else revoke)
            typer.echo(f"Revoked: {revoke}")
        else:
            _report(lab, until_used=_invite(lab))


def serve(
    model: Annotated[
        str | None, typer.Option(help='For the chat: a pydantic-ai model, such as "openai:gpt-6.2-sol".')
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="A server that speaks OpenAI's protocol.")] = None,
    api_key: Annotated[str | None, typer.Option(envvar="BROWSERLAB_API_KEY", help="For --base-url.")] = None,
    allow: Allow = None,
    read_only: ReadOnly = False,
    confirm: Confirm = None,
) -> None:
    """Answer the extension's side panel, with its workflows and its chat, without a notebook."""
    options: Options = {"policy": Policy(allow=allow, read_only=read_only, confirm=confirm or ())}
    with unattended(options) as lab:
        lab.extension.serve(model, base_url=base_url, api_key=api_key if base_url else None)
        if not lab.extension.aio.bridge.pairings.all():
            _invite(lab)
        _report(lab)


def _invite(lab: Lab) -> str:
    setup = lab.extension.setup()
    for number, step in enumerate(PAIRING_STEPS, 1):
        typer.echo(f"{number}. {step}")
    typer.echo(f"\nFolder:        {setup.folder}\nPairing code:  {setup.pairing_code}\n")
    return setup.pairing_code


def _report(lab: Lab, until_used: str | None = None) -> None:
    bridge, shown = lab.extension.aio.bridge, ""
    while True:
        is_done = until_used and not bridge.accepts_code(until_used) and bridge.browsers
        if shown != bridge.status:
            shown = bridge.status
            typer.echo(shown)
        if is_done:
            return
        time.sleep(0.2)
