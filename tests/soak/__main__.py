import argparse
import contextlib
import os
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY, NO_PRELOADING, Site
from tests.soak import pages, verdict
from tests.soak.conductor import Conductor, Size
from tests.ui.jupyter import JupyterLab


def size_asked() -> Size:
    parser = argparse.ArgumentParser("python -m tests.soak", formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="of the steps and the faults")
    parser.add_argument("--actions", type=int, default=5000, help="checked actions, at least")
    parser.add_argument("--navigations", type=int, default=500, help="checked navigations, at least")
    parser.add_argument("--tabs", type=int, default=20, help="open at once")
    parser.add_argument("--legs", type=int, default=30, help="stretches of work, each ending in one or two faults")
    size = Size(**vars(parser.parse_args()))
    if min(size.actions, size.navigations, size.tabs) < 1 or size.legs < 6:
        parser.error("counts start at 1, and it takes 6 legs to meet every kind of fault")
    return size


def main(size: Size) -> bool:
    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        folder, scratch = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
        pages.serve(site := stack.enter_context(contextlib.closing(Site())))
        variables = {"TMPDIR": str(scratch), "PYTHONPATH": str(Path(__file__).parents[2])}
        jupyter = stack.enter_context(contextlib.closing(JupyterLab(folder, variables)))
        chromium = stack.enter_context(sync_playwright()).chromium
        person = chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY, NO_PRELOADING])
        page = person.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(60_000)
        conductor = Conductor(size, site, jupyter, page, folder, scratch)
        try:
            conductor.conduct()
        finally:
            print(*verdict.surprises(conductor.findings), sep="\n")
        rows = list(verdict.judge(conductor.findings, size, jupyter.home))
        print(f"{size} of {conductor.findings.before['source']}")
        print(f"{time.monotonic() - began:.0f} s on {os.cpu_count()} cores, Chromium {person.version}\n")
        print("| Criterion | Measured | Verdict |\n|---|---|---|", *rows, sep="\n")
    return all(row.holds for row in rows)


if __name__ == "__main__":
    sys.exit(not main(size_asked()))
