"""`browserlab audit`: check the audit log."""

from pathlib import Path
from typing import Annotated

import typer

from browserlab.errors import StorageError
from browserlab.guard.audit import AuditLog
from browserlab.settings.home import locate_home

app = typer.Typer(help="Check the audit log.", no_args_is_help=True)

Home = Annotated[Path | None, typer.Option(help="The state folder. Default: BROWSERLAB_HOME, else your data folder.")]


@app.command()
def verify(
    head: Annotated[str | None, typer.Option(help="A head hash noted earlier, to catch a cut tail.")] = None,
    home: Home = None,
) -> None:
    """Follow the hash chain and name the first bad line. The exit code is 1 if there is one."""
    log = _log(home)
    result = log.verify(head)
    typer.echo(f"{result!r}\nFolder: {log.folder}")
    if not result.ok:
        raise typer.Exit(1)
    typer.echo(f"Head: {result.head}")


@app.command()
def head(home: Home = None) -> None:
    """Print the hash of the newest record, to keep somewhere else."""
    typer.echo(_log(home).head)


def _log(home: Path | None) -> AuditLog:
    # Nothing is created, so a read-only copy can be checked, and a mistyped folder does not pass as an empty log.
    folder = locate_home(home)
    if home and not folder.is_dir():
        raise StorageError(f"there is no state folder at {folder}. Check --home.")
    if home and any(folder.glob("????-??-??.jsonl")):
        raise StorageError(f"the folder {folder} is the log itself. Give --home the folder that holds audit/.")
    return AuditLog(folder)
