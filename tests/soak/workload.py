"""The kernel's side: seeded steps over many tabs, until it is interrupted or told to pause."""

import asyncio
import collections
import contextlib
import random
import time
import traceback
from collections.abc import Coroutine, Iterator
from pathlib import Path
from typing import Any

import browserlab as bl
from tests.soak import census, navigations
from tests.soak.actions import ACTIONS, answer_prompt, click_in_frame
from tests.soak.features import FEATURES
from tests.soak.journal import Writer
from tests.soak.navigations import NAVIGATIONS
from tests.soak.seat import Seat, same

_AT_ONCE = 3


class Workload:
    def __init__(self, folder: str, sites: list[str], *, seed: int, tabs: int, navigating: float) -> None:
        """`navigating` is the share of the steps that are navigations."""
        self.lab = bl.Lab(timeout=30)
        self._pause, self._journal = Path(folder) / "pause", Writer(Path(folder))
        self._chance, self._navigating = random.Random(seed), navigating
        self._seats = [Seat(f"seat-{at}", self.lab, sites, random.Random(f"{seed}/{at}")) for at in range(tabs)]
        self._done: collections.Counter[str] = collections.Counter()
        census.report_strays(Path(folder), self._journal)

    def run(self) -> None:
        """With the blocking API."""
        _complete(self._work(self._seats, awaits=False))

    async def run_awaiting(self) -> None:
        """With `aio`, on several tabs at once."""
        shares = [self._seats[at::_AT_ONCE] for at in range(_AT_ONCE)]
        await asyncio.gather(*(self._work(seats, awaits=True) for seats in shares if seats))

    def restore(self) -> None:
        """Bring every seat back to a working page, and close what steps that were cut short have opened."""
        for session in self.lab.sessions():
            self.lab.close_session(session)
        names = {seat.name for seat in self._seats}
        for tab in self.lab.tabs():
            # A map or a crawl must have closed its own tabs.
            if tab.name not in names and "/book/" not in tab.url:
                tab.close()
        for seat in self._seats:
            seat.awaits = False
            _complete(self._restore(seat))

    def show(self, colour: tuple[int, int, int]) -> bl.Tab:
        """The first tab, in a colour by which its live view can be checked."""
        tab = self._seats[0].tab
        tab.eval("colour => { document.body.style.background = colour }", f"rgb{colour}")
        return tab

    def close(self) -> None:
        self.lab.close()
        self._seats.clear()

    async def _work(self, seats: list[Seat], *, awaits: bool) -> None:
        self._journal.add("begun")
        while not self._pause.exists():
            seat = self._chance.choice(seats)
            seat.awaits = awaits
            if seat.number is None:
                await self._navigate(seat, "repair", navigations.reopen, "goto")
            elif self._done["navigation"] < self._navigating * self._done.total():
                ways = {way: each for way, each in NAVIGATIONS.items() if seat.earlier or way is not navigations.back}
                await self._navigate(seat, "navigation", *_pick(seat.chance, ways))
            else:
                action, record = _pick(seat.chance, ACTIONS | FEATURES)
                with self._step(seat, "action", action.__name__, record):
                    if action is answer_prompt:  # Cut short, it may leave its dialog open.
                        number, seat.number = seat.number, None
                        await action(seat)
                        seat.number = number
                    else:
                        await action(seat)

    async def _restore(self, seat: Seat) -> None:
        if seat.number is not None:
            with self._step(seat, "probe", "click_in_frame", "click"):
                await click_in_frame(seat)
        if seat.number is None:
            await self._navigate(seat, "repair", navigations.reopen, "goto")

    async def _navigate(self, seat: Seat, kind: str, way: Any, record: str) -> None:
        with self._step(seat, kind, way.__name__, record):
            left, seat.number, began = seat.number, None, time.time()
            if kind == "repair":
                seat.loaded_at = began
            number = await way(seat, left)
            same(await seat.do.eval("[document.title, location.search]"), [f"Page {number}", f"?{number}"])
            seat.number, seat.loaded_at = number, began

    @contextlib.contextmanager
    def _step(self, seat: Seat, kind: str, name: str, record: str) -> Iterator[None]:
        began, loaded_at = time.time(), seat.loaded_at
        try:
            yield
        except Exception as error:  # noqa: BLE001 - the verdict judges each one.
            seat.number = None
            text = str(error) if isinstance(error, bl.BrowserlabError) else traceback.format_exc()
            is_of_new_page = kind == "navigation" and isinstance(error, bl.NavigationError)
            loaded_at = began if is_of_new_page else seat.loaded_at
            facts = {"error": type(error).__name__, "text": text, "loaded_at": loaded_at}
            self._journal.add("failure", name=name, seconds=time.time() - began, **facts)
        else:
            self._done[kind] += kind in ("action", "navigation")
            facts = {"record": record, "began": began, "loaded_at": loaded_at}
            self._journal.add(kind, name=name, seconds=time.time() - began, **facts)


def _pick(chance: random.Random, table: dict[Any, tuple[float, str]]) -> tuple[Any, str]:
    [step] = chance.choices(list(table), [weight for weight, _ in table.values()])
    return step, table[step][1]


def _complete(coroutine: Coroutine[Any, Any, None]) -> None:
    """Blocking steps never suspend, so they need no loop, and Interrupt reaches them as it does any cell."""
    with contextlib.suppress(StopIteration):
        coroutine.send(None)
        raise AssertionError("a blocking step was suspended")
