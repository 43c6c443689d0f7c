"""How `lab.map` gains from more tabs and more workers, and how far it is from a scraper with no browser."""

import json
import subprocess
import sys
from functools import partial

from tests.benchmarks.many_pages import PAGES, our_map
from tests.benchmarks.shop import check_products, shop
from tests.benchmarks.timing import Row, race, timing
from tests.lab.test_map_cluster import new_client


def bench_scrapy(load):
    def scrapy_milliseconds(urls):
        printed = subprocess.check_output([sys.executable, "-m", "tests.benchmarks.spider", *urls])
        found, milliseconds = json.loads(printed)
        check_products(found, PAGES)
        return milliseconds

    with shop(PAGES) as urls:
        (ours,) = race(partial(our_map, load.lab, urls, assets=False, scripts=False), rounds=2)
        theirs = timing([scrapy_milliseconds(urls) for _ in range(2)])
    yield Row("The same with scripts=False too, against Scrapy", ours, theirs)


def bench_concurrency(load):
    counts = (2, 4, 8)
    with shop(24, latency=0.1) as urls:
        maps = [partial(our_map, load.lab, urls, assets=False, concurrency=count) for count in (1, *counts)]
        alone, *together = race(*maps, rounds=1)
    for count, time in zip(counts, together, strict=True):
        yield Row(f"24 pages at 100 ms a request, concurrency={count}, against our own 1", time, alone)


def bench_dask(load):
    """Each worker has a browser, and two pages at a time."""
    with shop(24, latency=0.1) as urls, new_client(1) as one, new_client(2) as two:
        times = race(
            partial(our_map, load.lab, urls, assets=False, client=two, concurrency=4),
            partial(our_map, load.lab, urls, assets=False, client=one, concurrency=2),
            rounds=1,
        )
    yield Row("The same pages on two Dask workers, against one", *times)
