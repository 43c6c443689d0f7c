import argparse
import collections
import os
import platform
import sys
from importlib.metadata import version

from tests.benchmarks import devices, footprint, live_view, many_pages, operations, record, scaling, snapshots, tracing
from tests.benchmarks.contenders import contenders

MODULES = (many_pages, scaling, snapshots, operations, footprint, live_view, devices, tracing)
BENCHMARKS = {
    name.removeprefix("bench_"): each
    for module in MODULES
    for name, each in vars(module).items()
    if name.startswith("bench_")
}
RECORDED_RUNS = 3


def run(names):
    """The rows of each benchmark, in new browsers."""
    rows = collections.defaultdict(list)
    with contenders() as load:
        versions = f"Chromium {load.peer.version}, Playwright {version('playwright')}"
        print(f"\n{platform.system()}, {os.cpu_count()} cores, {versions}\n\n{record.HEADING}")
        for name in names:
            for row in BENCHMARKS[name](load):
                rows[name].append(row)
                print(record.Figure.of([row]).line(row.operation), flush=True)
    return rows


def record_figures(names):
    by_operation = collections.defaultdict(list)
    for _ in range(RECORDED_RUNS):
        for rows in run(names).values():
            for row in rows:
                by_operation[row.operation].append(row)
    record.save(record.load() | {operation: record.Figure.of(rows) for operation, rows in by_operation.items()})


def check(names):
    """Among so many rows one passes its noise by chance, so a row fails only if it does so in a second run too."""
    recorded, first = record.load(), run(names)
    suspects = {row.operation: name for name, rows in first.items() for row in record.regressions(rows, recorded)}
    second = run(dict.fromkeys(suspects.values())) if suspects else {}
    faults = [
        f"{row.operation}: {row.ratio:.2f}, against {recorded[row.operation].ratio:.2f} on record."
        for rows in second.values()
        for row in record.regressions(rows, recorded)
        if row.operation in suspects
    ]
    faults += [
        f"{row.operation} has no recorded figure. Run `make bench ONLY={name} OPTIONS=--record`."
        for name, rows in first.items()
        for row in rows
        if row.operation not in recorded
    ]
    if faults:
        sys.exit("\n".join(["", *faults]))


def main():
    parser = argparse.ArgumentParser(description="Compare browserlab with Playwright, and with its recorded figures.")
    parser.add_argument("names", nargs="*", help=f"benchmarks to run, of: {', '.join(BENCHMARKS)}")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--record", action="store_true", help=f"record the figures of {RECORDED_RUNS} runs")
    mode.add_argument("--once", action="store_true", help="print the figures of one run, and judge nothing")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    names = arguments.names or list(BENCHMARKS)
    if arguments.record:
        record_figures(names)
    elif arguments.once:
        run(names)
    else:
        check(names)


if __name__ == "__main__":  # Dask's workers import this file.
    main()
