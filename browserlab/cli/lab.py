"""`browserlab lab`: JupyterLab on a copy of the tutorials."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from browserlab import assets
from browserlab.files import save_file
from browserlab.settings import resolve_home


def lab(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Option(help="Where the copy goes. Default: notebooks/ in the state folder.")
    ] = None,
) -> None:
    """Open JupyterLab on a writable copy of the tutorials. Other options, such as --port, go to JupyterLab."""
    folder = (folder or resolve_home(None) / "notebooks").expanduser().resolve()
    tutorials = sorted(assets.folder("notebooks").glob("*.ipynb"))
    for tutorial in tutorials:
        if not (folder / tutorial.name).exists():
            save_file(folder / tutorial.name, tutorial.read_bytes())
    typer.echo(f"Your copy of the tutorials is in {folder}. Delete one to get it afresh.")
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    command.append(f"--LabApp.default_url=/lab/tree/{tutorials[0].name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    if sys.platform == "win32":
        raise typer.Exit(subprocess.call([*command, *context.args]))
    os.execv(sys.executable, [*command, *context.args])
