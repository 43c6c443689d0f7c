"""One call of `lab.map`, from its arguments to its frame, and what a crawl shares with it."""

import asyncio
import datetime as dt
import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from browserlab import urls as addresses
from browserlab.controller.lab_state import LabState
from browserlab.controller.sessions import check_session_name
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.files import FilePath
from browserlab.lab.mapping.checkpoint import Checkpoint
from browserlab.lab.mapping.cluster import ClusterRunner
from browserlab.lab.mapping.results import Results
from browserlab.lab.mapping.runners import Runner, TabRunner, TabSetup
from browserlab.lab.mapping.schedule import Schedule
from browserlab.lab.mapping.visits import Visit, Visitor, describe
from browserlab.loop import spawn, warn
from browserlab.page.site_data import Login, is_for_host
from browserlab.progress import Progress
from browserlab.tab.outcome import public_tab


@dataclass(frozen=True)
class Options:
    """How the pages of a map or a crawl are visited."""

    concurrency: int
    per_host: int | None
    delay: float
    retries: int
    client: Any
    login: bool | Login
    session: str | None
    assets: bool
    scripts: bool
    progress: bool

    def check(self) -> None:
        if not (isinstance(self.delay, numbers.Real) and 0 <= float(self.delay) < math.inf):
            raise InvalidArgumentError(f"delay={self.delay!r} is not a number of seconds.")
        check_session_name(self.session)
        _check_count("concurrency", self.concurrency, 1)
        _check_count("per_host", 1 if self.per_host is None else self.per_host, 1)
        _check_count("retries", self.retries, 0)

    async def schedule(self, lab: LabState, visitor: Visitor, urls: Sequence[str]) -> Schedule:
        logins = [self.login] if isinstance(self.login, Login) else []
        if self.client is not None and (self.login is True or (self.session and not logins)):
            logins = await _logins_for(lab, urls, lab.session_for(asked=self.session))
        setup = TabSetup(logins, self.assets, self.scripts)
        if self.client is None:
            runner: Runner = TabRunner(lab, visitor, self.concurrency, setup, self.session)
        else:
            runner = ClusterRunner(self.client, lab, visitor, self.concurrency, setup)
        return Schedule(runner, self.concurrency, self.per_host or self.concurrency, self.delay, self.retries)


def _check_count(name: str, count: Any, least: int) -> None:
    if not (isinstance(count, numbers.Integral) and least <= int(count) <= 1000):
        raise InvalidArgumentError(f"{name}={count!r} is out of range. Pass a whole number from {least} to 1,000.")


def check_map_arguments(function: Any, urls: Any) -> None:
    if not callable(function):
        raise InvalidArgumentError("the first argument must be a function that takes a tab: lab.map(function, urls).")
    if isinstance(urls, str | bytes | pd.DataFrame) or not isinstance(urls, Iterable):
        raise InvalidArgumentError('urls must be a list of addresses, or one column of a frame: frame["url"].')


class Run:
    """A map or a crawl."""

    def to_frame(self) -> tuple[pd.DataFrame, list[str]]:
        """The rows so far, and what to warn of."""
        raise NotImplementedError

    async def visit_all(self, schedule: Schedule, *, progress: bool) -> None:
        raise NotImplementedError

    async def finish(self, schedule: Schedule, *, progress: bool) -> pd.DataFrame:
        try:
            await self.visit_all(schedule, progress=progress)
        except BrowserlabError as error:
            error.partial, _ = await asyncio.to_thread(self.to_frame)
            raise
        finally:
            await asyncio.shield(spawn(schedule.runner.close()))
        frame, warnings = await asyncio.to_thread(self.to_frame)
        for warning in warnings:
            warn(warning)
        return frame


class MapRun(Run):
    def __init__(self, urls: Iterable[Any], checkpoint: FilePath | None) -> None:
        self._results = Results()
        self._urls: list[tuple[str, str]] = []
        self._began = dt.datetime.now(dt.UTC)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint)
        for given in urls:
            try:
                url = addresses.complete(given)
                addresses.site(url)
            except (InvalidArgumentError, ValueError) as error:
                self._results.add(url := str(given), Visit(error=describe(error)))
            if self._checkpoint and url not in self._results and (visit := self._checkpoint.get(url)):
                self._results.add(url, visit)
            self._urls.append((given, url))

    @property
    def remaining(self) -> list[str]:
        return list(dict.fromkeys(url for _, url in self._urls if url not in self._results))

    def to_frame(self) -> tuple[pd.DataFrame, list[str]]:
        return self._results.to_frame(self._urls, self._began)

    async def visit_all(self, schedule: Schedule, *, progress: bool) -> None:
        remaining = self.remaining

        async def done(url: str, visit: Visit) -> None:
            self._results.add(url, visit)
            if self._checkpoint and visit.rows is not None:
                self._checkpoint.add(url, visit)
            bar.show(len(self._results))

        with Progress("pages", len(self._results) + len(remaining), shown=progress) as bar:
            await schedule.run(remaining, done)


async def _logins_for(lab: LabState, urls: Sequence[str], session: str | None) -> list[Login]:
    """For each origin, its cookies in the session, and its stored values if a tab is open on it."""
    if (logged_in := lab.sessions.existing(session)) is None:
        needs = f"a cluster needs the session {session!r} to be" if session else "login=True needs a browser that is"
        raise InvalidArgumentError(f"{needs} logged in. Open the site and log in first.")
    cookies = await logged_in.browser.cookies(logged_in.id)
    shown = {addresses.origin(tab.page.url): public_tab(tab) for tab in lab.recent if tab.session == session}
    return [
        await shown[origin].aio.save_login()
        if origin in shown
        else Login(origin, [cookie for cookie in cookies if is_for_host(cookie, origin)], {}, {})
        for origin in {addresses.origin(url) for url in urls} - {"null"}
    ]
