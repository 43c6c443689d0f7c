"""One call of `lab.crawl`, from its arguments to its frame.

It visits the pages of one depth before those of the next, so that which pages it gets does not depend on timing. To
resume, it does the same again, and takes each visit that the checkpoint has in place of making it.
"""

import asyncio
import itertools
import numbers
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

import pandas as pd

from browserlab import urls
from browserlab.errors import InvalidArgumentError, TooLargeError
from browserlab.files import FilePath
from browserlab.guard.secret_text import redact_url
from browserlab.lab.mapping.checkpoint import Checkpoint
from browserlab.lab.mapping.crawling import frontier
from browserlab.lab.mapping.crawling.addresses import is_file_address, is_web_address, without_anchor
from browserlab.lab.mapping.crawling.findings import START, Findings
from browserlab.lab.mapping.crawling.frontier import Found
from browserlab.lab.mapping.crawling.robots import GetFile, Robots
from browserlab.lab.mapping.crawling.scope import Scope
from browserlab.lab.mapping.crawling.sitemaps import SitemapReader
from browserlab.lab.mapping.crawling.skipped import Reason
from browserlab.lab.mapping.run import Run
from browserlab.lab.mapping.schedule import Schedule
from browserlab.lab.mapping.visits import Visit
from browserlab.progress import Progress


@dataclass(frozen=True)
class Extent:
    """The arguments that say which pages a crawl visits."""

    follow: Any
    depth: int | None
    limit: int | None
    sitemap: bool | str
    robots: bool

    def __post_init__(self) -> None:
        for name, count, least in (("depth", self.depth, 0), ("limit", self.limit, 1)):
            is_count = isinstance(count, numbers.Integral) and not isinstance(count, bool) and count >= least
            if not (count is None or is_count):
                raise InvalidArgumentError(
                    f"{name}={count!r} is out of range. Pass a whole number from {least}, or None."
                )
        if not isinstance(self.sitemap, bool | str):
            raise InvalidArgumentError(f"sitemap={self.sitemap!r} names no sitemap. Pass True, or its address.")


def check_start(start: Any, function: Any) -> str:
    if callable(start) or not (function is None or callable(function)):
        raise InvalidArgumentError("it takes an address, and then a function of a tab: lab.crawl(start, function).")
    url = urls.complete(start)
    if not is_web_address(url):
        raise InvalidArgumentError("the start is not on the web. Pass an address that begins with http or https.")
    if is_file_address(url):
        raise InvalidArgumentError("the start is a file. Start at a page; a sitemap's address goes in sitemap=.")
    parts = urlsplit(without_anchor(url))
    return parts._replace(path=parts.path or "/").geturl()


class CrawlRun(Run):
    def __init__(self, start: str, extent: Extent, checkpoint: FilePath | None, get_file: GetFile) -> None:
        self._extent, self._get_file = extent, get_file
        self._scope = Scope(start, extent.follow)
        self._findings = Findings(start, self._scope, extent.depth)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, "crawl")
        self._robots = Robots(get_file)
        self._numbers = itertools.count(1)
        self._recording = asyncio.Lock()
        self._warnings: list[str] = []
        self._has_reached_limit = False

    def to_frame(self) -> tuple[pd.DataFrame, list[str]]:
        frame, warnings = self._findings.to_frame()
        frame.attrs["limit_reached"] = self._has_reached_limit
        return frame, self._warnings + warnings

    async def visit_all(self, schedule: Schedule, *, progress: bool) -> None:
        waiting = self._findings.frontier
        with Progress("pages", None, shown=progress) as bar:
            while [each.rank for each in waiting.nearest()] == [START]:
                await self._visit(await self._next_pages(schedule), schedule, bar)
            self._check_start_was_read()
            if self._extent.sitemap:
                await self._read_sitemaps()
            while len(waiting) and not self._has_reached_limit:
                self._check_frontier()
                await self._visit(await self._next_pages(schedule), schedule, bar)
        if self._has_reached_limit:
            await asyncio.to_thread(waiting.skip_the_rest)
            self._warnings.append(
                f"The crawl stopped at limit={self._extent.limit}, with {'over ' if waiting.has_overflowed else ''}"
                f"{len(waiting):,} more found and not visited. "
                "Raise limit=, or narrow the crawl with follow= or depth=."
            )
        else:
            self._check_frontier()

    def _check_start_was_read(self) -> None:
        if not self._findings.pages:
            [(url, reason)] = self._findings.skipped.attrs()["skipped"].items()
            raise InvalidArgumentError(f"{url} gives no page to start from ({reason}). Start at another address.")

    def _check_frontier(self) -> None:
        """Links past the frontier's limit are dropped. That does no harm if the crawl's limit comes first."""
        waiting, limit = self._findings.frontier, self._extent.limit
        if waiting.has_overflowed and (limit is None or limit > self._findings.pages + len(waiting)):
            raise TooLargeError(
                f"more than {frontier.MAX_FRONTIER:,} pages wait to be visited. Narrow the crawl with follow= or "
                "depth=, or lower limit=. The rows so far are in lab.partial."
            )

    async def _next_pages(self, schedule: Schedule) -> list[Found]:
        findings, limit = self._findings, self._extent.limit
        chosen: list[Found] = []
        for found in await asyncio.to_thread(findings.frontier.nearest):
            if not await self._is_allowed(found, schedule):
                findings.skip(found, Reason.ROBOTS)
            elif limit is None or findings.pages + len(chosen) < limit:
                chosen.append(found)
            else:
                self._has_reached_limit = not chosen
                break
            findings.frontier.take(found)
            await asyncio.sleep(0)  # There may be very many, and the core has other work.
        return chosen

    async def _is_allowed(self, found: Found, schedule: Schedule) -> bool:
        if not self._extent.robots:
            return True
        rules = await self._robots.rules_for(found.url)
        refusal = rules.refusal(found.url)
        if refusal is None:
            schedule.slow_down(found.url, rules.delay)
        elif found.rank == START:
            raise refusal
        return refusal is None

    async def _visit(self, pages: list[Found], schedule: Schedule, bar: Progress) -> None:
        numbered = {found.url: (found, next(self._numbers)) for found in pages}

        async def record(url: str, visit: Visit) -> None:
            async with self._recording:
                await asyncio.to_thread(self._findings.add_visit, *numbered[url], visit)
            bar.show(self._findings.pages)

        async def done(url: str, visit: Visit) -> None:
            self._save(numbered[url][0], visit)
            await record(url, visit)

        remaining = []
        for url in numbered:
            if self._checkpoint and (visit := await asyncio.to_thread(self._checkpoint.get, url)):
                await record(url, visit)
            else:
                remaining.append(url)
        await schedule.run(remaining, done)

    def _save(self, found: Found, visit: Visit) -> None:
        """A redirect is kept once it has led to a page. Until then it may be the way to a sign-in page."""
        if self._checkpoint and visit.rows is not None:
            self._checkpoint.add(found.url, visit)
            if found.linked_url != found.url:
                self._checkpoint.add(found.linked_url, Visit(redirect=found.url))

    async def _read_sitemaps(self) -> None:
        reader, start, given = SitemapReader(self._get_file), self._findings.start, self._extent.sitemap
        if isinstance(given, str):
            await self._add_listed(reader, [url := urljoin(start, given)])
            if url in reader.failures:
                raise reader.failures[url]
        elif named := (await self._robots.rules_for(start)).sitemaps:
            await self._add_listed(reader, named)
        else:
            await self._try_usual_sitemaps(reader)
        if failures := [error.args[0] for error in reader.failures.values()]:
            self._warnings.append(f"Pages may be missing, since {failures[0]} ({len(failures)} failed in all.)")

    async def _try_usual_sitemaps(self, reader: SitemapReader) -> None:
        """A manual that is one folder of a site has its sitemap in that folder."""
        start = self._findings.start
        usual = list(dict.fromkeys(urljoin(start, f"{folder}sitemap.xml") for folder in ("/", self._scope.folder)))
        await self._add_listed(reader, usual)
        if not all(url in reader.failures for url in usual):
            for url in usual:
                reader.failures.pop(url, None)

    async def _add_listed(self, reader: SitemapReader, sitemaps: list[str]) -> None:
        listed: list[str] = []
        is_any_in_scope = False
        async for pages in reader.pages(sitemaps):
            await asyncio.to_thread(self._findings.add_listed, pages, next(self._numbers))
            listed = listed or pages[:1]
            is_any_in_scope = is_any_in_scope or await asyncio.to_thread(any, map(self._scope.includes, pages))
            if self._findings.frontier.has_overflowed:
                break
        if listed and not is_any_in_scope:
            self._warnings.append(
                f"All that the sitemap lists, such as {redact_url(listed[0])}, is outside the crawl. "
                "Start there, or pass follow=."
            )
