"""What it costs to start, to keep, and to read a page ten times the size."""

import contextlib
import subprocess
import sys
import tempfile
import tracemalloc

import psutil

import browserlab as bl
from tests.benchmarks.bare import Bare
from tests.benchmarks.operations import table_page
from tests.benchmarks.snapshots import controls_page
from tests.benchmarks.timing import Row, race
from tests.site import LOOPBACK_ONLY

OURS = """import browserlab as bl
tab = bl.Lab(home, executable=executable, args=[flag]).open(url)
tab.click("button#go"), tab.type("#field", "typed")
assert "Buy 24" in tab.snapshot().text and tab.screenshot().data"""
THEIRS = """from playwright.sync_api import sync_playwright
page = sync_playwright().start().chromium.launch(executable_path=executable, args=[flag]).new_page()
page.goto(url), page.click("button#go"), page.fill("#field", "typed")
assert "Buy 24" in page.aria_snapshot(mode="ai") and page.screenshot()"""

WHOLE_OURS = """import browserlab as bl
with bl.Lab(home, executable=executable, args=[flag]) as lab:
    assert lab.open(url).title == 'First'"""
WHOLE_THEIRS = """from playwright.sync_api import sync_playwright
with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable, args=[flag]) as browser:
    (page := browser.new_page()).goto(url)
    assert page.title() == 'First'"""
WHOLE_BARE = """from tests.benchmarks.bare import Bare
(browser := Bare(executable)).goto(url)
assert browser.eval("document.title") == "First"
browser.close()"""


def python_command(script, home, load, url):
    opening = f"import sys; home, executable, flag, url = {(home, load.executable, LOOPBACK_ONLY, url)!r}"
    return [sys.executable, "-c", f"{opening}\n{script}"]


def bench_import(load):
    def importing(module):
        check = "assert not {'pandas', 'ipywidgets', 'anywidget'} & set(sys.modules)"
        return lambda: subprocess.run([sys.executable, "-c", f"import sys, {module}; {check}"], check=True)

    ours, theirs = race(importing("browserlab"), importing("playwright.sync_api"), rounds=9)
    yield Row("Start Python and import", ours, theirs)


def bench_script(load):
    """From the start of a new Python process to its exit, with a new state folder."""
    url = load.site.page("<title>First</title>")

    def running(script):
        return lambda: subprocess.run(python_command(script, tempfile.mkdtemp(dir=homes), load, url), check=True)

    with tempfile.TemporaryDirectory() as homes:
        times = race(*map(running, (WHOLE_OURS, WHOLE_THEIRS, WHOLE_BARE)), rounds=7, rest=0.1)
    yield Row("A whole script that opens one page", *times, goal=0.75)


def bench_launch(load):
    """Playwright's driver is running already. Closing is not timed."""
    tab, page = load("<title>First</title>")
    url, executable = tab.url, load.executable

    def ours():
        assert opened.enter_context(bl.Lab(home, args=[LOOPBACK_ONLY])).open(url).title == "First"

    def theirs():
        browser = page.context.browser.browser_type.launch(executable_path=executable, args=[LOOPBACK_ONLY])
        (own := opened.enter_context(browser).new_page()).goto(url)
        assert own.title() == "First"

    def bare():
        (own := opened.enter_context(contextlib.closing(Bare(executable)))).goto(url)
        assert own.eval("document.title") == "First"

    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as opened:
        times = race(ours, theirs, bare, rounds=15, after_each=opened.close, rest=0.2)
    yield Row("Launch and first page", *times, goal=1.1)


def bench_memory(load):
    """The resident size of every process but the browser's, after a click, an entry, a snapshot and a screenshot."""
    tab, _ = load("<button id=go>Go</button><input id=field>" + controls_page(100))

    def megabytes(script):
        with tempfile.TemporaryDirectory() as home:
            ending = "assert 'pandas' not in sys.modules; print(flush=True); sys.stdin.read()"
            command = python_command(f"{script}\n{ending}", home, load, tab.url)
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
                assert python.stdout.readline() == b"\n"
                every = [root := psutil.Process(python.pid), *root.children(recursive=True)]
                return sum(each.memory_info().rss for each in every if "chrom" not in each.name()) / 1e6

    name = "Memory outside the browser, driver included"
    yield Row(name, megabytes(OURS), megabytes(THEIRS), goal=0.5, unit="MB")


def bench_growth(load):
    def peak(work):
        tracemalloc.start()
        work()
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size / 1e6

    for unit, count, make, read in (
        ("rows", 5000, table_page, lambda tab: tab.table()),
        ("controls", 2000, controls_page, lambda tab: [e for e in tab.snapshot().elements if e.is_control]),
    ):
        long, short = (load(make(each), alone=True)[0] for each in (count * 10, count))
        assert (len(read(long)), len(read(short))) == (count * 10, count)
        works = [tab.table if unit == "rows" else lambda tab=tab: tab.snapshot().text for tab in (long, short)]
        name = f"{count * 10:,} {unit}, against our own {count:,}"
        yield Row(name, *race(*works, rounds=11, rest=0.2), goal=12)
        yield Row(f"The same {unit} in Python's peak memory", *map(peak, works), goal=12, unit="MB")
        long.close()
        short.close()
