import contextlib
import os
import platform
import sys
import tempfile
from importlib.metadata import version

import psutil
from playwright.sync_api import sync_playwright

import browserlab as bl
from tests.benchmarks import devices, footprint, live_view, operations, tracing
from tests.benchmarks.bare import Bare
from tests.site import LOOPBACK_ONLY, Site


class Contenders:
    """Called with HTML, it loads that in each tool, and returns our tab and Playwright's page."""

    def __init__(self, lab, playwright):
        self._site, self.lab, self._tab = Site(), lab, lab.open()
        self.executable = psutil.Process(lab.browser.pid).exe()
        self.peer = playwright.chromium.launch(executable_path=self.executable, args=[LOOPBACK_ONLY])
        self._page, self.bare = self.peer.new_page(), Bare(self.executable)

    def __call__(self, html, alone=False):
        url = self._site.page(html)
        if alone:
            return self.lab.open(url), None
        self._tab.goto(url)
        self._page.goto(url, timeout=120_000)
        self.bare.goto(url)
        return self._tab, self._page

    def in_each(self, script):
        return [self._tab.eval(script), self._page.evaluate(script), self.bare.eval(script)]

    def close(self):
        self.bare.close()


def main(names):
    defined = vars(operations) | vars(footprint) | vars(live_view) | vars(devices) | vars(tracing)
    benchmarks = {name.removeprefix("bench_"): each for name, each in defined.items() if name.startswith("bench_")}
    if unknown := set(names) - set(benchmarks):
        sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(benchmarks)}.")
    rows = []
    with (
        tempfile.TemporaryDirectory() as home,
        bl.Lab(home, args=[LOOPBACK_ONLY], timeout=120) as lab,
        sync_playwright() as playwright,
        contextlib.closing(Contenders(lab, playwright)) as load,
    ):
        versions = f"Chromium {load.peer.version}, Playwright {version('playwright')}"
        print(f"{platform.system()}, {os.cpu_count()} cores, {versions}\n")
        print(f"| Operation | browserlab | Playwright, unless stated | Bare CDP | Ratio | Limit |\n{'|---' * 6}|")
        for name in names or benchmarks:
            for row in benchmarks[name](load):
                rows.append(row)
                print(row, flush=True)
        assert lab.audit.verify().ok
    return any(row.short for row in rows)


sys.exit(main(sys.argv[1:]))
