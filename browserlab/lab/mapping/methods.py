"""`lab.map` and `lab.crawl`. Their machinery loads pandas, so it is imported on first use."""

import asyncio
import functools
import importlib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from browserlab.controller.actions import NEVER, UNLESS_READ_ONLY
from browserlab.controller.call import Call
from browserlab.controller.gate import gate
from browserlab.controller.lab_state import LabState
from browserlab.files import FilePath
from browserlab.guard.policy import policy_applies
from browserlab.loop import on_core
from browserlab.page.site_data import Login
from browserlab.tab.tab import Tab

if TYPE_CHECKING:
    import pandas as pd

    from browserlab.lab.mapping.run import Options, Run
    from browserlab.lab.mapping.visits import Visitor

Follow = str | re.Pattern[str] | Callable[[str], object]


class MappingMethods:
    def __init__(self, lab: LabState) -> None:
        self._lab = lab
        self._unfinished_map: Callable[[], pd.DataFrame] | None = None

    @on_core
    async def map(
        self,
        function: Callable[[Tab], Any],
        urls: Iterable[str],
        *,
        concurrency: int = 4,
        per_host: int | None = None,
        delay: float = 0,
        retries: int = 2,
        checkpoint: FilePath | None = None,
        client: Any = None,
        login: bool | Login = False,
        session: str | None = None,
        assets: bool = True,
        scripts: bool = True,
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """Load each address, call a function on its tab, and gather the results in one frame.

        The frame has a `url` column, and an `error` column in which a page that failed is a row.

        Args:
            function: Takes a tab, and returns a DataFrame or a dict.
            urls: The addresses.
            concurrency: How many pages are open at once.
            per_host: How many of them may be from one host.
            delay: The seconds between the starts of loads from one host.
            retries: Further tries for a load that failed. Retry-After is honoured.
            checkpoint: A file that keeps finished pages, so that the same call resumes.
            client: A dask.distributed Client to run on.
            login: A saved login for the pages or, on a cluster, True for this browser's.
            session: The session to open the pages in. A cluster gets a copy of its login.
            assets: False requests no pictures, fonts or media.
            scripts: False keeps the pages' own scripts from running.
            progress: Show a progress bar.
            timeout: Seconds to wait for each page to load.

        >>> lab.map(lambda tab: {"title": tab.title}, urls, delay=0.5)
        """
        await asyncio.to_thread(importlib.import_module, "browserlab.lab.mapping.run")
        from browserlab.lab.mapping import run, visits

        options = run.Options(concurrency, per_host, delay, retries, client, login, session, assets, scripts, progress)
        async with gate(self._lab, _call_of("map", options, checkpoint)) as call:
            run.check_map_arguments(function, urls)
            options.check()
            work = await asyncio.to_thread(run.MapRun, urls, checkpoint)
            call.arguments["pages"] = len(work.remaining)
            return await self._finish(work, functools.partial(visits.visit, function, timeout), work.remaining, options)

    @on_core
    async def crawl(
        self,
        start: str,
        function: Callable[[Tab], Any] | None = None,
        *,
        follow: Follow | Sequence[Follow] | None = None,
        depth: int | None = None,
        limit: int | None = 1000,
        sitemap: bool | str = False,
        robots: bool = True,
        concurrency: int = 4,
        per_host: int | None = None,
        delay: float = 0,
        retries: int = 2,
        checkpoint: FilePath | None = None,
        client: Any = None,
        login: bool | Login = False,
        session: str | None = None,
        assets: bool | None = None,
        scripts: bool = True,
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """Follow the links from an address, call a function on each page once, and gather the results as `map` does.

        Links that sign out or delete are not followed. `attrs["skipped"]` has the addresses left out, each with why.

        Args:
            start: The first page. The crawl stays under its address.
            function: Takes a tab, and returns a DataFrame or a dict. By default, the page's `title` and `markdown`.
            follow: The addresses to visit instead: a part of one, a glob, a regex, a function, or a list of those.
            depth: The most links between the start and a page.
            limit: The most pages. Reaching it gives a warning.
            sitemap: Also visit the pages in a sitemap: True for the site's own, or its address.
            robots: Keep to robots.txt.
            concurrency: How many pages are open at once.
            per_host: How many of them may be from one host.
            delay: The seconds between the starts of loads from one host. A longer Crawl-delay takes its place.
            retries: Further tries for a load that failed. Retry-After is honoured.
            checkpoint: A file that keeps finished pages and their links, so that the same call resumes.
            client: A dask.distributed Client to run on.
            login: A saved login for the pages or, on a cluster, True for this browser's.
            session: The session to open the pages in. A cluster gets a copy of its login.
            assets: Whether to request pictures, fonts and media; by default only for a function.
            scripts: False keeps the pages' own scripts from running.
            progress: Show a progress bar.
            timeout: Seconds to wait for each page to load.

        Raises:
            DeniedError: robots.txt disallows the start.
            NavigationError: The start's robots.txt, or the sitemap that was named, cannot be had.
            TooLargeError: More than 100,000 pages wait to be visited, and `limit` leaves room for them.

        >>> lab.crawl("example.com/docs/")[["url", "title", "markdown"]]
        >>> lab.crawl("example.com", lambda tab: tab.table(), follow="/reports/", depth=2)
        """
        await asyncio.to_thread(importlib.import_module, "browserlab.lab.mapping.crawling.run")
        from browserlab.lab.mapping.crawling import page_visit, run, site_files
        from browserlab.lab.mapping.run import Options

        assets = function is not None if assets is None else assets
        options = Options(concurrency, per_host, delay, retries, client, login, session, assets, scripts, progress)
        async with gate(self._lab, _call_of("crawl", options, checkpoint)) as call:
            call.arguments["url"] = url = run.check_start(start, function)
            options.check()
            extent = run.Extent(follow, depth, limit, sitemap, robots)
            if not policy_applies():
                self._lab.note_user_origin(url)
            get_file = functools.partial(site_files.get_file, self._lab, session=session, timeout=timeout)
            work = await asyncio.to_thread(run.CrawlRun, url, extent, checkpoint, get_file)
            visitor = functools.partial(page_visit.visit_page, function, timeout)
            frame = await self._finish(work, visitor, [url], options)
            call.arguments["pages"] = frame.attrs["pages"]
            return frame

    async def _finish(self, work: "Run", visitor: "Visitor", urls: Sequence[str], options: "Options") -> "pd.DataFrame":
        """`urls` are those whose logins a cluster needs."""
        schedule = await options.schedule(self._lab, visitor, urls)
        self._unfinished_map = lambda: work.to_frame()[0]
        frame = await work.finish(schedule, progress=options.progress)
        self._unfinished_map = None
        return frame


def _call_of(action: str, options: "Options", checkpoint: FilePath | None) -> Call:
    is_on_cluster = options.client is not None
    call = Call(action, {"concurrency": options.concurrency, "cluster": is_on_cluster, "login": bool(options.login)})
    if is_on_cluster:
        return call.but(access=NEVER)
    return call if checkpoint is None else call.but(access=UNLESS_READ_ONLY)
