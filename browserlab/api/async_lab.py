"""A Lab's coroutines, with the one that needs the blocking API beneath it."""

import asyncio
import importlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from browserlab.api.running import Running
from browserlab.api.tab import Tab
from browserlab.controller.gate import READ, Call, audited
from browserlab.controller.permission import permit
from browserlab.files import FilePath
from browserlab.loop import on_core
from browserlab.page.site_data import Login

if TYPE_CHECKING:
    import pandas as pd


class AsyncLab(Running):
    """A Lab's methods, to be awaited from any event loop.

    >>> tab = await lab.aio.open("example.com")
    """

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
        progress: bool = True,
        timeout: float | None = None,
    ) -> "pd.DataFrame":
        """Load each address and call `function(tab)`, which returns a DataFrame or a dict. The result is one frame.

        It has a `url` column, and an `error` column in which a page that failed is a row.

        concurrency, per_host  how many pages at once: in all, and from one host
        delay                  seconds between the starts of loads from one host
        retries                further tries for a load that failed; Retry-After is honoured
        checkpoint             a file that keeps finished pages, so that the same call resumes
        client, login          a dask.distributed Client to run on, and whether its browsers get this one's login

        >>> lab.map(lambda tab: {"title": tab.title}, urls, delay=0.5)
        """
        await asyncio.to_thread(importlib.import_module, "browserlab.api.mapping.run")  # It loads pandas.
        from browserlab.api.mapping import cluster, run, runners, schedule

        lab, per_host = self._lab, concurrency if per_host is None else per_host
        arguments: dict[str, Any] = {"concurrency": concurrency, "cluster": client is not None, "login": bool(login)}
        call = Call("map", arguments, READ, verb="map over the pages", owner_only=client is not None)
        with audited(lab, call):
            run.check_arguments(function, urls, delay, concurrency=concurrency, per_host=per_host, retries=retries)
            await permit(lab, call, "about:blank")
            work = await asyncio.to_thread(run.MapRun, urls, checkpoint)
            arguments["pages"] = len(work.remaining)
            logins = [login] if isinstance(login, Login) else []
            if client is None:
                runner: runners.Runner = runners.TabRunner(self, function, concurrency, timeout, logins)
            else:
                logins = await run.logins_for(lab, work.remaining) if login is True else logins
                runner = cluster.ClusterRunner(client, lab, function, concurrency, timeout, logins)
            lab.unfinished_map = lambda: work.to_frame()[0]
            frame = await work.finish(
                schedule.Schedule(runner, concurrency, per_host, delay, retries), progress=progress
            )
            lab.unfinished_map = None
            return frame
