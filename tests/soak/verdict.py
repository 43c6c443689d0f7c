"""The criteria, each judged from what the conductor found."""

import collections
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from browserlab.guard.audit import AuditLog
from browserlab.lab.timeline import MAX_ACTIONS
from tests.soak.conductor import Findings, Size
from tests.soak.features import FEATURES
from tests.soak.journal import Entry

MEMORY_GROWTH = 0.03
# What a call may say when that has been killed under it.
# A renderer that has not shown its page yet dies without a crash: the browser only calls off the load.
_EXCUSES = {
    "renderers": r"TabCrashedError|NotFoundError.*frame of the page has crashed|NavigationError.*\(ERR_ABORTED\)",
    "browser": "BrowserGoneError",
}
# A process takes a moment to die, and a page that starts to load in that moment may still be given to it.
_DYING_SECONDS = 1.0


@dataclass(frozen=True)
class Row:
    criterion: str
    measured: str
    holds: bool

    def __str__(self) -> str:
        return f"| {self.criterion} | {self.measured} | {'ok' if self.holds else 'FAILED'} |"


def surprises(found: Findings) -> list[str]:
    """Failed steps that no kill explains, and what was logged or warned of in the background."""
    failures = [each for each in found.journal.of("failure") if not _is_excused(each, found.faults)]
    texts = [f"{each['name']}, after {each['seconds']:.1f} s: {each['error']}: {each['text']}" for each in failures]
    return texts + [each["text"] for each in found.journal.of("stray")]


def judge(found: Findings, size: Size, home: Path) -> Iterator[Row]:
    yield from _work(found, size)
    yield from _leftovers(found, size)
    yield _memory(found.censuses)
    yield _audit(found, home)


def _is_excused(failure: Entry, faults: list[Entry]) -> bool:
    return any(
        fault["kind"] in _EXCUSES
        and re.match(_EXCUSES[fault["kind"]], f"{failure['error']}: {failure['text']}")
        and _may_have_met(failure, fault)
        for fault in faults
    )


def _may_have_met(step: Entry, fault: Entry) -> bool:
    return fault["began"] <= step["time"] and step["loaded_at"] <= fault["ended"] + _DYING_SECONDS


def _work(found: Findings, size: Size) -> Iterator[Row]:
    actions, navigations, repairs = (len(found.journal.of(kind)) for kind in ("action", "navigation", "repair"))
    done = f"{actions} actions, {navigations} navigations, {repairs} loads to open or restore a tab"
    yield Row("Checked steps", done, actions >= size.actions and navigations >= size.navigations)
    runs = collections.Counter(each["name"] for each in found.journal.of("action"))
    features = {feature.__name__: runs[feature.__name__] for feature in FEATURES}
    yield Row("Every feature", str(features), all(features.values()))
    struck: collections.Counter[str] = collections.Counter()
    for fault in found.faults:
        struck[fault["kind"]] += fault["count"]
    slowest = max(each.get("seconds", 0) for each in found.journal.entries)
    stopping = max((each.get("seconds", 0) for each in found.faults), default=0)
    faults = (
        f"{struck['interrupt']} interrupts, {struck['renderers']} renderers and {struck['browser']} browsers killed"
    )
    yield Row("Every kind of fault", faults, len(+struck) == 3)
    times = f"slowest step {slowest:.1f} s, slowest interrupt {stopping:.1f} s"
    late = [each for each in found.journal.of("failure") if each["error"] == "DeadlineError"]
    yield Row("No hang", f"{len(late)} deadlines passed; {times}", not late)
    errors = dict(collections.Counter(each["error"] for each in found.journal.of("failure")))
    unexplained = len(surprises(found))
    yield Row("Only a kill's own error", f"{errors}, {unexplained} unexplained or stray", not unexplained)


def _leftovers(found: Findings, size: Size) -> Iterator[Row]:
    before, after, censuses = found.before, found.after, found.censuses
    shapes = {(each["browsers"], each["tabs"], each["windows"], each["sessions"]) for each in censuses}
    strangers = sorted({url for each in censuses for url in each["strangers"]})
    counted = f"{sorted(shapes)}; windows without a tab: {strangers}"
    yield Row("Browsers, tabs, windows and sessions after each leg", counted, shapes == {(1, size.tabs, size.tabs, 0)})
    yield Row("No process left", f"{after['processes']} of {found.processes_seen} seen", not after["processes"])
    yield Row("No profile or temporary file left", str(after["files"]), not after["files"])
    yield Row("No task left", str(after["tasks"]), not after["tasks"])
    # A loop keeps its pool's few workers for as long as it lives.
    threads = [name for name in after["threads"] if not name.startswith(("asyncio_", "uvloop_"))]
    extra = list((collections.Counter(threads) - collections.Counter(before["threads"])).elements())
    yield Row("No thread left", f"{extra}, and {len(after['threads']) - len(threads)} of the loop's pool", not extra)
    still_open = list(
        (collections.Counter(after["descriptors"]) - collections.Counter(before["descriptors"])).elements()
    )
    yield Row("No descriptor left", str(still_open), not still_open)
    kept = max(each["closed_tabs"] for each in censuses)
    yield Row("Closed tabs are freed", f"at most {kept} in memory", kept <= size.tabs)


def _memory(censuses: list[Entry]) -> Row:
    """The warm-up lasts until the timeline, which keeps the latest actions, is full."""
    criterion = f"Kernel memory grows under {MEMORY_GROWTH:.0%}"
    warm = [each for each in censuses if each["records"] >= MAX_ACTIONS]
    if len(warm) < 6:
        return Row(criterion, "too short a run to tell", False)
    parts = warm[:3], warm[-3:]
    early, late = (statistics.median(each["memory"] for each in part) for part in parts)
    blocks = " to ".join(f"{statistics.median(each['blocks'] for each in part):,.0f}" for part in parts)
    measured = f"{early:.1f} MiB after the warm-up, {late:.1f} at the end ({late / early - 1:+.1%}); {blocks} blocks"
    return Row(criterion, measured, late <= early * (1 + MEMORY_GROWTH))


def _audit(found: Findings, home: Path) -> Row:
    log = AuditLog(home)
    records = log.to_frame()
    is_whole = log.verify().ok and {each["head"] for each in found.censuses} <= set(records["hash"])
    times = collections.defaultdict(list)
    for record in records.query("outcome == 'ok'").itertuples():
        times[record.action].append(record.time.timestamp())
    unrecorded = [
        step
        for step in found.journal.entries
        if "record" in step and not any(step["began"] <= time <= step["time"] for time in times[step["record"]])
    ]
    missing = [step["name"] for step in unrecorded if not _closed_a_dead_tab(step, found.faults)]
    measured = (
        f"{len(records)} records, {'verified' if is_whole else 'broken'}; steps without one: {missing}, "
        f"and {len(unrecorded) - len(missing)} that closed a killed browser's tab"
    )
    return Row("Audit chain whole", measured, is_whole and not missing)


def _closed_a_dead_tab(step: Entry, faults: list[Entry]) -> bool:
    """Closing a closed tab does nothing, and is not recorded."""
    return step["record"] == "close" and any(_may_have_met(step, each) for each in faults if each["kind"] == "browser")
