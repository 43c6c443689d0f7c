"""The memory of the kernel and the browser along a crawl: `python -m tests.benchmarks.crawl_memory [PAGES]`."""

import contextlib
import itertools
import sys
import tempfile
import time
from pathlib import Path

import psutil

import browserlab as bl
from tests.site import LOOPBACK_ONLY, Site


def megabytes(processes):
    """Pages of memory that processes share are split among them."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total >> 20


def measure(pages):
    def serve(request):
        number = int(request.path.partition("=")[2] or 0)
        linked = [*range(10), *range(number * 10 + 1, min(number * 10 + 11, pages))]
        request.reply(f"<title>Page {number}</title>" + "".join(f"<a href='?n={each}'>{each}</a> " for each in linked))

    def report(count):
        browser = psutil.Process(lab.browser.pid)
        # The kernel's proportional size would rise whenever another Python ends that has loaded the same libraries.
        sizes = psutil.Process().memory_info().rss >> 20, megabytes([browser, *browser.children(recursive=True)])
        print(f"| {count} | {sizes[0]} | {sizes[1]} | {time.monotonic() - began:.0f} |", flush=True)

    def title(tab):
        if (count := next(counts)) % 500 == 0:
            report(count)
        return {"title": tab.title}

    counts, began = itertools.count(1), time.monotonic()
    print("| Pages | Kernel, MiB | Browser, MiB | Seconds |\n|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as home,
        contextlib.closing(Site()) as site,
        bl.Lab(home, args=[LOOPBACK_ONLY], timeout=60) as lab,
    ):
        start = site.route(serve) + "?n=0"
        frame = lab.crawl(start, title, limit=pages, checkpoint=Path(home) / "crawl.jsonl", progress=False)
        report("Returned")
    assert frame["title"].nunique() == pages


if __name__ == "__main__":
    measure(int(sys.argv[1]) if sys.argv[1:] else 5000)
