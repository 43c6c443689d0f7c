"""Each benchmark gets `load`, which opens a page in each tool, checks that they did the same work, and yields rows."""

import base64
import contextlib
import io
import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import psutil
from PIL import Image

import browserlab as bl
from tests.benchmarks.snapshots import controls_page
from tests.benchmarks.timing import Row, race
from tests.site import LOOPBACK_ONLY


def bench_eval(load):
    tab, page = load("")
    assert tab.eval("1") == page.evaluate("1") == load.bare.eval("1") == 1
    times = race(lambda: tab.eval("1"), lambda: page.evaluate("1"), lambda: load.bare.eval("1"), rounds=300)
    yield Row('eval("1")', *times, goal=0.6)


def bench_click(load):
    tab, page = load("<script>clicks = 0</script><button id=go onclick='clicks += event.isTrusted'>Go</button>")
    times = race(*(partial(each.click, "#go") for each in (tab, page, load.bare)), rounds=100, average=statistics.mean)
    assert load.in_each("clicks") == [101] * 3
    yield Row("click", *times, goal=0.5)


def bench_type(load):
    tab, page = load("<script>keys = 0</script><input id=field onkeydown='keys++'>")
    text = "twenty letters typed"
    times = race(
        lambda: tab.type("#field", text),
        lambda: page.locator("#field").press_sequentially(text),
        lambda: load.bare.type("#field", text),
        rounds=40,
        before=lambda: load.in_each("field.value = ''"),
    )
    assert load.in_each("[field.value, keys]") == [[text, 41 * 20]] * 3
    yield Row("type 20 characters, against press_sequentially", *times, goal=0.5)


def bench_screenshot(load):
    tab, page = load(controls_page(100))
    ours, theirs = (lambda: tab.screenshot().data), page.screenshot

    def bare():
        return base64.b64decode(load.bare.send("Page.captureScreenshot", optimizeForSpeed=True)["data"])

    pictures = [Image.open(io.BytesIO(take())) for take in (ours, theirs, bare)]
    assert {(each.format, each.size) for each in pictures} == {("PNG", (1280, 720))}
    yield Row("Screenshot", *race(ours, theirs, bare, rounds=60), goal=0.7)


def table_page(rows):
    head = "<tr><th>Id<th>Name<th>Price<th>Stock<th>Day<th>Note"
    row = "<tr><td>{0}<td>Item {0}<td>{1:,.2f}<td>{2}<td>2031-04-{3:02}<td>Shelf {2}"
    return f"<html lang=en><table>{head}" + "".join(row.format(n, n * 1.25, n % 97, n % 28 + 1) for n in range(rows))


def bench_table(load):
    tab, page = load(table_page(5000))

    def theirs():
        return pd.read_html(io.StringIO(page.content()))[0]

    def bare():
        cells = "[...document.querySelector('table').rows].map(row => [...row.cells].map(cell => cell.textContent))"
        head, *rows = json.loads(load.bare.eval(f"JSON.stringify({cells})"))
        return pd.DataFrame(rows, columns=head)

    times = race(tab.table, theirs, bare, rounds=21, rest=0.2)
    assert tab.table()["Name"].tolist() == bare()["Name"].tolist()
    for column in ("Id", "Name", "Price", "Stock"):
        assert tab.table()[column].tolist() == theirs()[column].tolist()
    yield Row("5,000 by 6 table to a DataFrame, against read_html", *times, goal=0.3)


def bench_faults(load):
    """The time from a fault to its error in a call that was waiting. The yardstick is the 250 ms that is promised."""
    tab, _ = load("", alone=True)

    def kill(kind):
        browser = psutil.Process(lab.browser.pid)
        for each in [browser] if kind == "browser" else browser.children(recursive=True):
            if kind == "browser" or "--type=renderer" in " ".join(each.cmdline()):
                each.kill()

    faults = {
        "A dialog opens": (bl.DialogOpenError, lambda: tab.cdp("Runtime.evaluate", expression="setTimeout(confirm)")),
        "The renderer is killed": (bl.TabCrashedError, lambda: kill("renderer")),
        "The browser is killed": (bl.BrowserGoneError, lambda: kill("browser")),
    }
    url = tab.url
    with tempfile.TemporaryDirectory() as home, bl.Lab(home, args=[LOOPBACK_ONLY]) as lab, ThreadPoolExecutor() as pool:
        for name, (error, cause) in faults.items():
            times = []
            for _ in range(5):
                tab = lab.open(url)
                waiting = pool.submit(tab.eval, "window.began = true, new Promise(() => {})")
                tab.wait(js="window.began")
                began = time.perf_counter()
                with contextlib.suppress(error):
                    cause()
                assert isinstance(waiting.exception(), error)
                times.append((time.perf_counter() - began) * 1000)
                tab.close()
            yield Row(f"{name}: slowest of 5 errors, against 250 ms", max(times), 250, goal=1)
