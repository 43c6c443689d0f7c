"""Runs the workload in a JupyterLab notebook, strikes at it, and notes what is left."""

import random
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from tests.browsers.rig import running
from tests.site import Site
from tests.soak.faults import Family, Leg, plan
from tests.soak.journal import Entry, Reader
from tests.ui.jupyter import BLUE, GREEN, RED, JupyterLab, Notebook

HANG_SECONDS = 60
SETTLING_SECONDS = 10
_VIEW, _SET_UP, _RUN, _RUN_AWAITING, _RESTORE, _CLOSE = range(6)
_REPLY = "index => Promise.race([runs[index].then(reply => reply.content), new Promise(done => setTimeout(done, 20))])"


@dataclass(frozen=True)
class Size:
    seed: int
    actions: int
    navigations: int
    tabs: int
    legs: int


@dataclass
class Findings:
    journal: Reader
    faults: list[Entry] = field(default_factory=list)
    censuses: list[Entry] = field(default_factory=list)
    """One after each leg, with every tab restored."""
    before: Entry = field(default_factory=dict)
    after: Entry = field(default_factory=dict)
    processes_seen: int = 0


class Conductor:
    def __init__(self, size: Size, site: Site, jupyter: JupyterLab, page: Page, folder: Path, scratch: Path) -> None:
        self.findings = Findings(Reader(folder))
        self._size, self._folder, self._scratch = size, folder, scratch
        self._journal, self._chance = self.findings.journal, random.Random(size.seed)
        share = size.navigations / (size.actions + size.navigations)
        cells = [
            "display(work.show(colour))",  # As a value, IPython would keep the tab in Out.
            "%xmode Plain\n"  # Or IPython parses and keeps each file of a traceback, which for pandas is 30 MiB.
            "from tests.soak import census, workload\n"
            f"work = workload.Workload({str(folder)!r}, {[site.url, site.other_url]}, "
            f"seed={size.seed}, tabs={size.tabs}, navigating={share})\n"
            "census.open_channel()\n"
            "census.start_zmq_collector()",
            "work.run()",
            "await work.run_awaiting()",
            "work.restore()",
            "work.close()",
        ]
        self._book = Notebook(page, jupyter, jupyter.write(cells))
        self._family = Family(self._book.value("__import__('os').getpid()"))

    def conduct(self) -> None:
        size, found = self._size, self.findings
        self._run(_SET_UP)
        found.before = self._book.value("census.holdings() | {'source': census.bl.__file__}")
        self._take_stock()
        for leg in plan(self._chance, size.actions + size.navigations, size.legs):
            self._walk(leg)
            self._take_stock()
        self._start(_RUN)
        self._until(lambda: self._count("action") >= size.actions and self._count("navigation") >= size.navigations)
        self._pause(_RUN)
        self._take_stock()
        self._run(_CLOSE)
        give_up = time.monotonic() + SETTLING_SECONDS
        while True:
            found.after = self._book.value("census.holdings()") | self._outside()
            if not any(found.after[each] for each in ("tasks", "processes", "files")) or time.monotonic() > give_up:
                break
        self._journal.catch_up()
        found.processes_seen = len(self._family.seen)

    def _walk(self, leg: Leg) -> None:
        cell = _RUN_AWAITING if leg.awaits else _RUN
        self._start(cell)
        self._until(lambda: self._count("action", "navigation") >= leg.step)
        for delay, kind in leg.faults:
            time.sleep(delay)
            began = time.time()
            if kind == "interrupt":
                self._book.kernel("interrupt")
                self._end(cell, "KeyboardInterrupt", "CancelledError", patient=False)
                fault = {"count": 1, "seconds": time.time() - began}
                self._start(cell)
            else:
                fault = {"count": self._family.kill(kind, self._chance)}
            self.findings.faults.append(fault | {"kind": kind, "began": began, "ended": time.time()})
        self._journal.catch_up()
        heard = len(self._journal.entries)
        self._until(lambda: len(self._journal.entries) >= heard + 5)
        self._pause(cell)

    def _take_stock(self) -> None:
        """Restore the tabs, see that the live view follows a change, and count."""
        self._run(_RESTORE)
        first, second = self._chance.sample([RED, GREEN, BLUE], 2)
        self._book.value(f"globals().update(colour={first})")
        self._run(_VIEW)
        self._book.canvas.scroll_into_view_if_needed()
        self._book.shows(first)
        self._book.value(f"work.show({second}).id")
        self._book.shows(second)
        steps = self._count("action", "navigation")
        census = self._book.value("census.of_running(work.lab)") | {"steps": steps}
        self.findings.censuses.append(census | {"browsers": len(self._family.kernel.children())})
        self._family.look()
        print(f"{steps} steps, {len(self.findings.faults)} faults, {census['memory']:.1f} MiB", flush=True)

    def _outside(self) -> dict[str, list[str]]:
        # A zombie counts only while it is the kernel's to reap.
        processes = {*self._family.look(), *running(self._family.seen)}
        return {"processes": list(map(str, processes)), "files": [each.name for each in self._scratch.iterdir()]}

    def _count(self, *kinds: str) -> int:
        return len(self._journal.of(*kinds))

    def _start(self, cell: int) -> None:
        (self._folder / "pause").unlink(missing_ok=True)
        self._journal.catch_up()
        begun = self._count("begun")
        self._book.start(cell)
        self._until(lambda: self._count("begun") > begun)

    def _pause(self, cell: int) -> None:
        (self._folder / "pause").touch()
        self._end(cell)

    def _run(self, cell: int) -> None:
        self._book.start(cell)
        self._end(cell)

    def _end(self, cell: int, *errors: str, patient: bool = True) -> None:
        """Wait for a cell to end with one of the errors or, if none is given, well."""
        reply = self._until(lambda: self._book.page.evaluate(_REPLY, cell), patient=patient)
        if reply.get("ename", reply["status"]) not in (errors or ["ok"]):
            raise AssertionError("\n".join([f"Cell {cell} ended with {reply['status']}.", *reply.get("traceback", [])]))
        self._book.wait_for_kernel()

    def _until(self, condition: Callable[[], Any], *, patient: bool = True) -> Any:
        """With patience, the time starts anew whenever a step succeeds."""
        since = time.time()
        while not (result := condition()):
            time.sleep(0.02)
            heard = len(self._journal.entries)
            self._journal.catch_up()
            if patient and any("record" in entry for entry in self._journal.entries[heard:]):
                since = time.time()
            if time.time() - since > HANG_SECONDS:
                self._family.kernel.send_signal(signal.SIGUSR1)
                time.sleep(1)
                raise AssertionError(f"A hang of {HANG_SECONDS} s, at:\n{(self._folder / 'stacks').read_text()}")
        return result
