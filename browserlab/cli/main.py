"""The `browserlab` command."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from browserlab import __version__
from browserlab.cli import audit, secrets, settings, workflows
from browserlab.cli.agents import mcp, skill
from browserlab.cli.crawl import crawl
from browserlab.cli.doctor import doctor
from browserlab.cli.extension import extension, serve
from browserlab.cli.lab import lab
from browserlab.cli.pages import data, read, scrape
from browserlab.cli.stored import stored
from browserlab.errors import BrowserlabError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrowserlabError as error:
            typer.echo(str(error), err=True)
            raise typer.Exit(1) from None


# A traceback with local variables could show a password.
app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(lab)
app.command()(data)
app.command()(scrape)
app.command()(read)
app.command()(crawl)
app.command()(workflows.run)
app.command()(mcp)
app.command()(skill)
app.command()(extension)
app.command()(serve)
app.command()(doctor)
app.command()(stored)
app.add_typer(workflows.workflows, name="workflows")
app.add_typer(workflows.schedule, name="schedule")
app.add_typer(audit.app, name="audit")
app.add_typer(secrets.app, name="secrets")
app.add_typer(settings.app, name="settings")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"browserlab {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A real browser inside a Jupyter notebook."""
