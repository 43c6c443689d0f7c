"""`browserlab settings`: show and change the settings file."""

import os
from pathlib import Path
from typing import Annotated

import typer

from browserlab.settings import SettingsFile, SettingsStore, resolve_home
from browserlab.settings.home import locate_home

app = typer.Typer(help="Show and change settings.")

Home = Annotated[Path | None, typer.Option(help="The state folder. Default: BROWSERLAB_HOME, else your data folder.")]


@app.callback(invoke_without_command=True)
def main(context: typer.Context, home: Home = None) -> None:
    """Show and change settings. Without a command, show them."""
    context.obj = home
    if context.invoked_subcommand is None:
        show(context)


@app.command()
def show(context: typer.Context, home: Home = None) -> None:
    """Show each value and where it comes from. Secrets are hidden."""
    store = SettingsStore(locate_home(home or context.obj), {})
    typer.echo(f"{store!r}\n\nFile: {store.path}")


# A value may start with a dash: `set args --lang=de`.
@app.command("set", context_settings={"ignore_unknown_options": True})
def set_(context: typer.Context, name: str, value: str, home: Home = None) -> None:
    """Save one setting, such as: set timeout 30."""
    file, name = _file(context, home), _spelled(name)
    file.save({name: value})
    typer.echo(f"Saved {name} in {file.path}")
    if os.environ.get(variable := f"BROWSERLAB_{name.upper()}"):
        typer.echo(f"{variable} is set, and comes before the file.")


@app.command()
def unset(context: typer.Context, names: list[str], home: Home = None) -> None:
    """Take settings out of the file."""
    file = _file(context, home)
    file.unset(*map(_spelled, names))
    typer.echo(f"Unset {', '.join(names)} in {file.path}")


@app.command()
def export(context: typer.Context, path: Annotated[Path | None, typer.Argument()] = None, home: Home = None) -> None:
    """Write the settings, without secrets, to a file or to the terminal."""
    text = SettingsStore(locate_home(home or context.obj), {}).export(path)
    typer.echo(f"Exported to {path}" if path else text.rstrip())


@app.command("import")
def import_(
    context: typer.Context,
    path: Path,
    apply: Annotated[bool, typer.Option("--apply", help="Make the changes, and keep a backup.")] = False,
    home: Home = None,
) -> None:
    """Preview what a file would change."""
    preview = _file(context, home).import_(path, apply=apply)
    typer.echo(repr(preview))
    if preview.changes and not apply:
        typer.echo("Run it again with --apply to make these changes.")


def _file(context: typer.Context, home: Path | None) -> SettingsFile:
    """The file alone, so that a bad value in it does not stop the command that repairs it."""
    return SettingsFile(resolve_home(home or context.obj))


def _spelled(name: str) -> str:
    return name.lower().replace("-", "_")
