"""`browserlab data`, `browserlab scrape` and `browserlab read`."""

import contextlib
import dataclasses
import enum
import json
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from browserlab.cli.output import Format, ending_of, format_of, write_frame, write_message, write_text
from browserlab.errors import BrowserlabError, BrowserlabWarning, InvalidArgumentError, NavigationError, NotFoundError
from browserlab.extract.candidates import Kind
from browserlab.extract.scraping import Fields
from browserlab.files import check_writable
from browserlab.interact.targets import by
from browserlab.lab.lab import Lab
from browserlab.lab.options import Options
from browserlab.tab.tab import Tab

if TYPE_CHECKING:
    import pandas as pd

Output = Annotated[Path | None, typer.Option("--output", "-o", help="A file to write. Its ending sets the format.")]
Profile = Annotated[str | None, typer.Option(help="The named profile whose logins to use.")]
Timeout = Annotated[float | None, typer.Option(help="Seconds for each step.")]
Limit = Annotated[int | None, typer.Option(help="The most rows to take.")]
Locale = Annotated[str | None, typer.Option(help="How numbers and dates are written, such as de or en_GB.")]
Raw = Annotated[bool, typer.Option("--raw", help="Keep every value as text.")]


SourceKind = enum.StrEnum("SourceKind", get_args(Kind))  # type: ignore[misc]


class ArticleFormat(enum.StrEnum):
    md = "md"
    txt = "txt"
    jsonl = "jsonl"


def data(
    url: str,
    source: Annotated[int | None, typer.Option(min=0, help="Write the source with this number.")] = None,
    kind: Annotated[SourceKind | None, typer.Option(help="Write the best source of this kind.")] = None,
    name: Annotated[str | None, typer.Option(help="Write the best source with this text in its name.")] = None,
    limit: Limit = None,
    locale: Locale = None,
    raw: Raw = False,
    format: Annotated[Format | None, typer.Option(help="Default: csv.")] = None,
    output: Output = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """List a page's sources of data. With -o or a choice of source, write all its rows; by default the best one's."""
    form = format_of(output, format)
    with _opened(url, output, profile, timeout) as tab, _writing_partial(tab, form, output):
        sources = tab.data()
        if source is None and not (kind or name or output or format):
            return write_text(f"{sources!r}\n", None)
        fitting = [
            each
            for at, each in enumerate(sources)
            if source in (None, at) and kind in (None, each.kind) and (name or "").casefold() in each.name.casefold()
        ]
        if not fitting:
            write_message(repr(sources))
            raise NotFoundError("the page has no such source. Choose among those above.")
        write_message(fitting[0].code)
        options = {key: each for key, each in {"limit": limit, "locale": locale, "raw": raw}.items() if each}
        frame = fitting[0].to_frame(progress=sys.stderr.isatty(), **options)
    return write_frame(frame, form, output)


def scrape(
    url: str,
    item: Annotated[str | None, typer.Option(help="CSS for the repeating item. Without it, the main table.")] = None,
    field: Annotated[
        list[str] | None, typer.Option(help="NAME=SELECTOR inside the item, such as url=a@href. NAME[]= is a list.")
    ] = None,
    like: Annotated[list[str] | None, typer.Option(help="NAME=VALUE from one row, in place of --item.")] = None,
    table: Annotated[str | None, typer.Option(help="CSS for a table other than the main one.")] = None,
    main_list: Annotated[bool, typer.Option("--list", help="Find the main list and its fields.")] = False,
    all_pages: Annotated[bool, typer.Option("--all-pages", help="Find the way to the next page.")] = False,
    next: Annotated[str | None, typer.Option(help="CSS for the control that turns the page.")] = None,
    next_name: Annotated[str | None, typer.Option(help='That control by its name, such as "Next page".')] = None,
    scroll: Annotated[bool, typer.Option("--scroll", help="Scroll for more rows.")] = False,
    limit: Limit = None,
    locale: Locale = None,
    raw: Raw = False,
    format: Annotated[Format | None, typer.Option(help="Default: csv.")] = None,
    output: Output = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """Write a page's table or repeating items as CSV, JSON Lines, Markdown, Excel or Parquet."""
    if len([each for each in (item, like, table, main_list) if each]) > 1 or (field and not item):
        raise InvalidArgumentError("pass --item with its --field options, or --like, or --table, or --list.")
    form = format_of(output, format)
    fields = {name.removesuffix("[]"): [css] if name.endswith("[]") else css for name, css in _pairs(field).items()}
    example, pager = _pairs(like), by(name=next_name) if next_name else next
    options = {"next": all_pages or pager, "scroll": scroll, "limit": limit, "locale": locale, "raw": raw}
    with _opened(url, output, profile, timeout) as tab, _writing_partial(tab, form, output):
        frame = _rows(tab, item, fields, example, table, main_list=main_list, **options)
    write_frame(frame, form, output)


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
    form = format or ending_of(output, list(ArticleFormat))
    with _opened(url, output, profile, timeout) as tab:
        article = tab.read(target, whole=whole)
    record = json.dumps(dataclasses.asdict(article), ensure_ascii=False)
    write_text({"md": article.markdown, "txt": article.text, "jsonl": record}[form] + "\n", output)


def _rows(
    tab: Tab,
    item: str | None,
    fields: Fields,
    example: dict[str, str],
    table: str | None,
    *,
    main_list: bool,
    **options: Any,
) -> "pd.DataFrame":
    options["progress"] = sys.stderr.isatty()
    if example or main_list:
        frame = tab.scrape_like(example, quiet=True, **options) if example else tab.scrape(quiet=True, **options)
        write_message(frame.attrs["call"])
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
def own_lab(output: Path | None, profile: str | None, timeout: float | None) -> Iterator[Lab]:
    """A Lab for one command, whose warnings go to standard error."""
    if output:
        check_writable(output)
    with warnings.catch_warnings(), Lab(**own_options(profile, timeout)) as lab:
        warnings.simplefilter("always", BrowserlabWarning)
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"Warning: {message}", err=True)
        yield lab


@contextlib.contextmanager
def _opened(url: str, output: Path | None, profile: str | None, timeout: float | None) -> Iterator[Tab]:
    with own_lab(output, profile, timeout) as lab:
        tab = lab.open()
        if (status := tab.goto(url).status) and status >= 400:
            raise NavigationError(f"the server answered {status}. Check the address, or log in with --profile.", status)
        yield tab


@contextlib.contextmanager
def _writing_partial(tab: Tab, form: Format, output: Path | None) -> Iterator[None]:
    """If paging fails or is interrupted, the rows so far are not lost."""
    try:
        yield
    except (BrowserlabError, KeyboardInterrupt):
        if (partial := tab.partial) is not None:
            write_frame(partial, form, output)
            typer.echo(f"The {len(partial)} rows so far were written.", err=True)
        raise


def _pairs(given: list[str] | None) -> dict[str, str]:
    if wrong := [each for each in given or () if not re.match(r"[^=\[\]]+(\[\])?=", each)]:
        raise InvalidArgumentError(f"{wrong[0]!r} has no name. Write it as NAME=..., such as title=h3.")
    return {name: value for name, _, value in (each.partition("=") for each in given or ())}
