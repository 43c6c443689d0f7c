"""`browserlab run`, `browserlab workflows` and `browserlab schedule`."""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from browserlab import loop
from browserlab.cli.agents import Allow, Confirm, unattended
from browserlab.cli.output import format_of, write_frame
from browserlab.cli.pages import Output, Profile, Timeout, own_options
from browserlab.errors import InvalidArgumentError
from browserlab.files import check_writable
from browserlab.guard.policy import Policy
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options

Params = Annotated[list[str] | None, typer.Option("--param", "-p", help="NAME=VALUE.")]
Rows = Annotated[Path | None, typer.Option(help="A CSV or Excel file to run it for each row of.")]
Files = Annotated[list[Path] | None, typer.Option(help="A folder that it may upload from.")]
Name = Annotated[str, typer.Argument(help="A saved workflow's name.")]
FileOrName = Annotated[str, typer.Argument(help="A workflow's file, or a saved one's name.")]

workflows = typer.Typer(help="List, show, import, export and delete saved workflows.")
schedule = typer.Typer(help="Run saved workflows by interval or by cron.")


def run(
    workflow: Annotated[str | None, typer.Argument(help="A workflow's file, or a saved one's name.")] = None,
    param: Params = None,
    rows: Rows = None,
    resume: Annotated[str | None, typer.Option(help="The id of a run to go on with, in place of a workflow.")] = None,
    in_doubt: Annotated[str, typer.Option(help="For a row that may have been done: ask, skip or retry.")] = "ask",
    try_first: Annotated[bool, typer.Option("--try-first", help="Run one row, then ask.")] = False,
    output: Output = None,
    table: Annotated[str | None, typer.Option(help="Give this extracted table in place of the rows' status.")] = None,
    allow: Allow = None,
    confirm: Confirm = None,
    files: Files = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """Run a workflow. It exits with 1 unless all is done. With no terminal to ask on, an approval is a denial."""
    if (workflow is None) == (resume is None):
        raise InvalidArgumentError("name a workflow, or give --resume with a run's id.")
    form = format_of(output)
    if output:
        check_writable(output)
    with Lab(**_options(allow, confirm, files, profile, timeout)) as lab:
        given: dict[str, Any] = {"params": _pairs(param), "rows": rows}
        given |= {"in_doubt": in_doubt} if resume else {"try_first": try_first}
        result = lab.resume(resume, **given) if resume else lab.run(workflow or "", **given)
    for line in (f"{repr(result)[1:-1]}. Its id is {result.id}.", *result.notes):
        typer.echo(line, err=True)
    if not result.ok:
        typer.echo(": ".join(filter(None, (result.step, result.error))), err=True)
    if "in doubt" in result.counts():
        typer.echo(f"That is: browserlab run --resume {result.id} --in-doubt skip", err=True)
    tables = {name: each for name, each in result.outputs.items() if hasattr(each, "columns")} if table else {}
    frame = tables[table] if result.ok and table in tables else result.to_frame()
    write_frame(frame, form, output)
    if table and result.ok and table not in tables:
        known = ", ".join(tables) or "none"
        raise InvalidArgumentError(f"the run is done, but read no table named {table!r}. It has: {known}.")
    raise typer.Exit(0 if result.ok else 1)


def _options(allow: Allow, confirm: Confirm, files: Files, profile: Profile, timeout: Timeout) -> Options:
    return own_options(profile, timeout) | {"policy": Policy(allow=allow, confirm=confirm or (), files=files or ())}


def _pairs(params: Params) -> dict[str, str]:
    if wrong := [each for each in params or () if "=" not in each]:
        raise InvalidArgumentError(f"--param {wrong[0][:40]} has no value. Write NAME=VALUE.")
    return dict(each.split("=", 1) for each in params or ())


def _lab(profile: Profile = None) -> Lab:
    return Lab(**own_options(profile, None))


def _print(frame: Any) -> None:
    typer.echo(frame.fillna("").to_string(index=False) if len(frame) else "There are none.")


@workflows.callback(invoke_without_command=True)
def _listed(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_workflows()


@workflows.command("list")
def list_workflows() -> None:
    """The saved workflows."""
    _print(_lab().workflows.list())


@workflows.command()
def show(name: FileOrName, revision: int | None = None) -> None:
    """A workflow's steps in plain words."""
    from browserlab.workflows.workflow import Workflow

    is_file = name.lower().endswith(".json") or Path(name).name != name
    workflow = Workflow.load(name) if is_file else _lab().workflows.get(name, revision=revision)
    for number, depth, words in workflow.outline():
        typer.echo(f"{'  ' * depth}{number}. {words}")


@workflows.command("import")
def import_(path: Path, name: Annotated[str | None, typer.Option(help="In place of its own.")] = None) -> None:
    """Save a workflow's file."""
    typer.echo(f"It is saved as revision {_lab().workflows.save(path, name=name)}.")


@workflows.command()
def export(name: Name, path: Path) -> None:
    """Write a workflow as .json, as a notebook (.ipynb) or as a pytest test (.py)."""
    _lab().workflows.export(name, path)


@workflows.command()
def delete(name: Name) -> None:
    """Delete a workflow, with its revisions and schedules."""
    _lab().workflows.delete(name)


@workflows.command()
def runs(limit: int = 20) -> None:
    """The latest runs."""
    _print(_lab().workflows.runs(limit=limit))


@workflows.command()
def template(name: Annotated[str | None, typer.Argument(help="Without one, they are listed.")] = None) -> None:
    """Print a template, to adapt."""
    from browserlab.workflows.workflow import Workflow

    if name:
        typer.echo(json.dumps(Workflow.template(name).to_dict(), indent=2))
    else:
        _print(_lab().workflows.templates())


@workflows.command()
def schema() -> None:
    """Print the JSON Schema of a workflow's file."""
    from browserlab.workflows.workflow import Workflow

    typer.echo(json.dumps(Workflow.json_schema(), indent=2))


@schedule.callback(invoke_without_command=True)
def _scheduled(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_schedules()


@schedule.command("list")
def list_schedules() -> None:
    """The schedules."""
    _print(_lab().workflows.schedules()[["name", "workflow", "every", "cron", "next", "last_run", "last_error"]])


@schedule.command()
def add(
    workflow: FileOrName,
    every: Annotated[str | None, typer.Option(help="Such as 15m or 2h.")] = None,
    cron: Annotated[str | None, typer.Option(help='Such as "0 9 * * 1-5".')] = None,
    timezone: str | None = None,
    param: Params = None,
    rows: Rows = None,
    name: str | None = None,
    profile: Profile = None,
) -> None:
    """Add a schedule. It fires while a Lab, or `browserlab schedule serve`, is open."""
    added = _lab(profile).schedule(
        workflow, _pairs(param), every=every, cron=cron, timezone=timezone, rows=rows, name=name
    )
    typer.echo(f"{added.name} is next due at {added.next}.")


@schedule.command()
def remove(name: str) -> None:
    """Remove a schedule."""
    _lab().workflows.unschedule(name)


@schedule.command()
def serve(allow: Allow = None, confirm: Confirm = None, files: Files = None, profile: Profile = None) -> None:
    """Fire the schedules until it is ended. An approval is a denial."""
    with unattended(_options(allow, confirm, files, profile, None) | {"schedules": True}) as lab:
        loop.run(lab.aio._keep_schedules())
        typer.echo("The schedules are being kept. Press Control+C to end.", err=True)
        while True:
            time.sleep(3600)
