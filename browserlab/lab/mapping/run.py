"""One call of `lab.map`, from its arguments to its frame."""

import asyncio
import datetime as dt
import math
import numbers
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from browserlab import urls as addresses
from browserlab.controller.lab_state import LabState
from browserlab.errors import BrowserlabError, InvalidArgumentError
from browserlab.files import FilePath
from browserlab.lab.mapping.checkpoint import Checkpoint
from browserlab.lab.mapping.results import combine
from browserlab.lab.mapping.schedule import Schedule
from browserlab.lab.mapping.visits import Visit, describe
from browserlab.loop import spawn, warn
from browserlab.page.site_data import Login, is_for_host
from browserlab.progress import Progress
from browserlab.tab.outcome import public_tab


def check_arguments(function: Any, urls: Any, delay: Any, **counts: Any) -> None:
    if not callable(function):
        raise InvalidArgumentError("the first argument must be a function that takes a tab: lab.map(function, urls).")
    if isinstance(urls, str | bytes | pd.DataFrame) or not isinstance(urls, Iterable):
        raise InvalidArgumentError('urls must be a list of addresses, or one column of a frame: frame["url"].')
    if not (isinstance(delay, numbers.Real) and 0 <= float(delay) < math.inf):
        raise InvalidArgumentError(f"delay={delay!r} is not a number of seconds.")
    for name, count in counts.items():
        least = 0 if name == "retries" else 1
        if not (isinstance(count, numbers.Integral) and least <= int(count) <= 1000):
            raise InvalidArgumentError(f"{name}={count!r} is out of range. Pass a whole number from {least} to 1,000.")


class MapRun:
    def __init__(self, urls: Iterable[Any], checkpoint: FilePath | None) -> None:
        self.visits: dict[str, Visit] = {}
        self._urls: list[tuple[str, str]] = []
        self._began = dt.datetime.now(dt.UTC)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint)
        for given in urls:
            try:
                url = addresses.complete(given)
                addresses.site(url)
            except (InvalidArgumentError, ValueError) as error:
                self.visits[url := str(given)] = Visit(error=describe(error))
            if self._checkpoint and (rows := self._checkpoint.get(url)) is not None:
                self.visits[url] = Visit(rows)
            self._urls.append((given, url))

    @property
    def remaining(self) -> list[str]:
        return list(dict.fromkeys(url for _, url in self._urls if url not in self.visits))

    def to_frame(self) -> tuple[pd.DataFrame, list[str]]:
        return combine(self._urls, dict(self.visits), self._began)

    async def finish(self, schedule: Schedule, *, progress: bool) -> pd.DataFrame:
        remaining = self.remaining

        def done(url: str, visit: Visit) -> None:
            self.visits[url] = visit
            if self._checkpoint and visit.rows is not None:
                self._checkpoint.add(url, visit.rows)
            bar.show(len(self.visits))

        try:
            with Progress("pages", len(self.visits) + len(remaining), shown=progress) as bar:
                await schedule.run(remaining, done)
        except BrowserlabError as error:
            error.partial, _ = await asyncio.to_thread(self.to_frame)
            raise
        finally:
            await asyncio.shield(spawn(schedule.runner.close()))
        frame, warnings = await asyncio.to_thread(self.to_frame)
        for warning in warnings:
            warn(warning)
        return frame


async def logins_for(lab: LabState, urls: Sequence[str]) -> list[Login]:
    """For each origin, its cookies in the Lab's browser, and its stored values if a tab is open on it."""
    if lab.browsers.own is None:
        raise InvalidArgumentError("login=True needs a browser that is logged in. Open the site and log in first.")
    cookies = await lab.browsers.own.cookies()
    shown = {addresses.origin(tab.page.url): public_tab(tab) for tab in lab.recent}
    return [
        await shown[origin].aio.save_login()
        if origin in shown
        else Login(origin, [cookie for cookie in cookies if is_for_host(cookie, origin)], {}, {})
        for origin in {addresses.origin(url) for url in urls} - {"null"}
    ]
