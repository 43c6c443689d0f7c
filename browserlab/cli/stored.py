"""`browserlab stored`."""

from typing import Annotated

import typer

from browserlab import stored as files
from browserlab.settings import resolve_home


def stored(
    clear: Annotated[list[str] | None, typer.Option(help=f"Delete all of a kind: {', '.join(files.KINDS)}.")] = None,
) -> None:
    """Count the screenshots, downloads, uploads, annotations, chats, runs and traces, or clear some."""
    home = resolve_home(None)
    if clear:
        files.clear(home, tuple(clear))
    for kind, count, size in files.usage(home):
        typer.echo(f"{kind:12} {count:6,} {size / 1e6:10,.1f} MB")
