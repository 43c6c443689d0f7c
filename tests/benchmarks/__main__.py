import os
import platform
import sys
import tempfile
from importlib.metadata import version

import psutil
from playwright.sync_api import sync_playwright

import browserlab as bl
from tests.benchmarks import devices, live_view, operations
from tests.site import LOOPBACK_ONLY, Site


def main(names):
    defined = vars(operations) | vars(live_view) | vars(devices)
    benchmarks = {name.removeprefix("bench_"): each for name, each in defined.items() if name.startswith("bench_")}
    if unknown := set(names) - set(benchmarks):
        sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(benchmarks)}.")
    site, rows = Site(), []
    with (
        tempfile.TemporaryDirectory() as home,
        bl.Lab(home, args=[LOOPBACK_ONLY], timeout=120) as lab,
        sync_playwright() as playwright,
    ):
        tab = lab.open()
        peer = playwright.chromium.launch(executable_path=psutil.Process(lab.browser.pid).exe(), args=[LOOPBACK_ONLY])
        page = peer.new_page()

        def load(html, alone=False):
            url = site.page(html)
            if alone:
                return lab.open(url), None
            tab.goto(url)
            page.goto(url, timeout=120_000)
            return tab, page

        print(
            f"{platform.system()}, {os.cpu_count()} cores, Chromium {peer.version}, Playwright {version('playwright')}\n"
        )
        print("| Operation | browserlab | Playwright, unless stated | Ratio | Limit |\n|---|---|---|---|---|")
        for name in names or benchmarks:
            for row in benchmarks[name](load):
                rows.append(row)
                print(row, flush=True)
        assert lab.audit.verify().ok
    return any(row.short for row in rows)


sys.exit(main(sys.argv[1:]))
