"""`browserlab secrets`."""

from typing import Annotated

import typer

from browserlab.errors import StorageError
from browserlab.lab.lab import Lab
from browserlab.loop import collected_warnings

app = typer.Typer(no_args_is_help=True, help="Logins in the system's keyring, which agents fill by name.")


@app.command()
def add(name: str, origin: str, username: Annotated[str, typer.Option()] = "") -> None:
    """Add or replace one. The password is asked for."""
    with Lab(schedules=False) as lab, collected_warnings() as warnings:
        lab.secrets.add(name, origin=origin, username=username, password=typer.prompt("Password", hide_input=True))
        if any(each["name"] == name and each["kept"] != "keyring" for each in lab.secrets.list()):
            raise StorageError("this system has no keyring, so it was not kept. Install one, such as gnome-keyring.")
    typer.echo(" ".join(["Kept.", *warnings]))


@app.command("list")
def list_() -> None:
    """Show each one's name, origin and username."""
    with Lab(schedules=False) as lab:
        for each in lab.secrets.list():
            typer.echo(f"{each['name']}\t{each['origin']}\t{each['username']}")


@app.command()
def delete(name: str) -> None:
    """Remove one."""
    with Lab(schedules=False) as lab:
        lab.secrets.delete(name)
