"""`browserlab crawl`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from browserlab.cli.output import Format, format_of, write_frame, write_message
from browserlab.cli.pages import Output, Profile, Timeout, own_lab
from browserlab.errors import BrowserlabError


def crawl(
    url: str,
    follow: Annotated[
        list[str] | None, typer.Option(help="A part of the addresses to visit, or a glob. Default: those under URL.")
    ] = None,
    depth: Annotated[int | None, typer.Option(help="The most links between URL and a page.")] = None,
    limit: Annotated[int, typer.Option(help="The most pages.")] = 1000,
    sitemap: Annotated[bool, typer.Option("--sitemap", help="Also visit the pages in the site's sitemap.")] = False,
    sitemap_url: Annotated[str | None, typer.Option(help="The same, for the sitemap at this address.")] = None,
    robots: Annotated[bool, typer.Option(help="Keep to robots.txt.")] = True,
    scripts: Annotated[bool, typer.Option(help="Run the pages' scripts.")] = True,
    concurrency: Annotated[int, typer.Option(help="How many pages are open at once.")] = 4,
    delay: Annotated[float, typer.Option(help="The seconds between loads from one host.")] = 0,
    checkpoint: Annotated[Path | None, typer.Option(help="A file by which the same command resumes.")] = None,
    format: Annotated[Format | None, typer.Option(help="Default: csv.")] = None,
    output: Output = None,
    profile: Profile = None,
    timeout: Timeout = None,
) -> None:
    """Follow the links from an address, and write each page's address, title and Markdown."""
    form = format_of(output, format)
    with own_lab(output, profile, timeout) as lab:
        try:
            frame = lab.crawl(
                url,
                follow=follow or None,
                depth=depth,
                limit=limit,
                sitemap=sitemap_url or sitemap,
                robots=robots,
                scripts=scripts,
                concurrency=concurrency,
                delay=delay,
                checkpoint=checkpoint,
                progress=sys.stderr.isatty(),
            )
        except (BrowserlabError, KeyboardInterrupt):
            if (partial := lab.partial) is not None and len(partial):
                write_frame(partial, form, output)
                write_message(f"The {len(partial)} pages so far were written.")
            raise
    write_frame(frame, form, output)
    if frame["error"].notna().all():
        raise typer.Exit(1)
