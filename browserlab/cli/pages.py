"""`browserlab scrape` and `browserlab read`."""

import contextlib
import dataclasses
import enum
import json
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from browserlab.cli.output import Format, render
from browserlab.errors import BrowserlabError, BrowserlabWarning, InvalidArgumentError, NavigationError
from browserlab.extract.scraping import Fields
from browserlab.files import check_writable, save_file
from browserlab.interact.targets import by
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options
from browserlab.tab.tab import Tab

if TYPE_CHECKING:
    import pandas as pd

Output = Annotated[Path | None, typer.Option("--output", "-o", help="A file to write. Its ending sets the format.")]
Profile = Annotated[str | None, typer.Option(help="The named profile whose logins to use.")]
Timeout = Annotated[float | None, typer.Option(help="Seconds for each step.")]


class ArticleFormat(enum.StrEnum):
    md = "md"
    txt = "txt"
    jsonl = "jsonl"


def scrape(
    url: str,
    item: Annotated[str | None, typer.Option(help="CSS for the repeating item. Without it, the main table.")] = None,
    field: Annotated[
        list[str] | None, typer.Option(help="NAME=SELECTOR inside the item, such as url=a@href. NAME[]= is a list.")
    ] = None,
    like: Annotated[list[str] | None, typer.Option(help="NAME=VALUE from one row, in place of --item.")] = None,
    table: Annotated[str | None, typer.Option(help="CSS for a table other than the main one.")] = None,
    next: Annotated[str | None, typer.Option(help="CSS for the control that turns the page.")] = None,
    next_name: Annotated[str | None, typer.Option(help='That control by its name, such as "Next page".')] = None,
    scroll: Annotated[bool, typer.Option("--scroll", help="Scroll for more rows.")] = False,
    limit: Annotated[int | None, typer.Option(help="The most rows to take.")] = None,
    locale: Annotated[str | None, typer.Option(help="How numbers and dates are written, such as de or en_GB.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Keep every value as text.")] = False,
    format: Annotated[Format | None, typer.Option(help="Default: csv.")] = None,
    output: Output = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """Write a page's table or repeating items as CSV, JSON Lines or Markdown."""
    if len([each for each in (item, like, table) if each]) > 1 or (field and not item):
        raise InvalidArgumentError("pass --item with its --field options, or --like, or --table.")
    form = Format(format or _format_of(output, list(Format)))
    fields = {name.removesuffix("[]"): [css] if name.endswith("[]") else css for name, css in _pairs(field).items()}
    example, pager = _pairs(like), by(name=next_name) if next_name else next
    with _opened(url, output, profile, timeout) as tab:
        try:
            frame = _rows(
                tab, item, fields, example, table, next=pager, scroll=scroll, limit=limit, locale=locale, raw=raw
            )
        except (BrowserlabError, KeyboardInterrupt):
            if (partial := tab.partial) is not None:
                _write(render(partial, form), output)
                typer.echo(f"The {len(partial)} rows so far were written.", err=True)
            raise
    _write(render(frame, form), output)


def read(
    url: str,
    target: Annotated[str | None, typer.Option(help="CSS for the part to read, in place of the main content.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Read all that the page shows.")] = False,
    format: Annotated[ArticleFormat | None, typer.Option(help="Default: md.")] = None,
    output: Output = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """Write a page's main content as Markdown, text or one line of JSON."""
    form = format or _format_of(output, list(ArticleFormat))
    with _opened(url, output, profile, timeout) as tab:
        article = tab.read(target, whole=whole)
    record = json.dumps(dataclasses.asdict(article), ensure_ascii=False)
    _write({"md": article.markdown, "txt": article.text, "jsonl": record}[form] + "\n", output)


def _rows(
    tab: Tab, item: str | None, fields: Fields, example: dict[str, str], table: str | None, **options: Any
) -> "pd.DataFrame":
    options["progress"] = sys.stderr.isatty()
    if example:
        frame = tab.scrape_like(example, quiet=True, **options)
        typer.echo(frame.attrs["call"], err=True)
        return frame
    return tab.scrape(item, fields or None, **options) if item else tab.table(table, **options)


def own_options(profile: str | None, timeout: float | None) -> Options:
    """For a Lab that ends with its command, and so must begin no scheduled run."""
    options = Options(schedules=False)
    if profile is not None:
        options["profile"] = profile
    if timeout is not None:
        options["timeout"] = timeout
    return options


@contextlib.contextmanager
def _opened(url: str, output: Path | None, profile: str | None, timeout: float | None) -> Iterator[Tab]:
    if output:
        check_writable(output)
    with warnings.catch_warnings(), Lab(**own_options(profile, timeout)) as lab:
        warnings.simplefilter("always", BrowserlabWarning)
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        tab = lab.open()
        if (status := tab.goto(url).status) and status >= 400:
            raise NavigationError(f"the server answered {status}. Check the address, or log in with --profile.", status)
        yield tab


def _pairs(given: list[str] | None) -> dict[str, str]:
    if wrong := [each for each in given or () if not re.match(r"[^=\[\]]+(\[\])?=", each)]:
        raise InvalidArgumentError(f"{wrong[0]!r} has no name. Write it as NAME=..., such as title=h3.")
    return {name: value for name, _, value in (each.partition("=") for each in given or ())}


def _format_of(output: Path | None, known: list[str]) -> str:
    ending = output.suffix.lower().lstrip(".") if output else ""
    if ending and ending not in known:
        raise InvalidArgumentError(
            f"it cannot write .{ending}. End the name in .{', .'.join(known)}, or pass --format."
        )
    return ending or known[0]


def _write(text: str, output: Path | None) -> None:
    if output:
        save_file(output, text.encode(errors="replace"))
    else:
        # A terminal would obey a page's escape sequences.
        typer.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text).encode(errors="replace"), nl=False)
