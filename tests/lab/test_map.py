import asyncio
import collections
import itertools
import json
import os
import signal
import sys
import threading
import time

import pandas as pd
import psutil
import pytest

import browserlab as bl
from tests.everyday import until
from tests.frames import columns, day


def title(tab):
    return {"title": tab.title}


def test_results_and_failures_come_in_one_frame_in_the_order_given(lab, site):
    def rows(tab):
        return tab.scrape("a", {"n": "", "url": "@href"}, timeout=0)

    urls = [
        site.page(f"<a href=/x>{2**49 + 1}</a><a href=/y>2</a>"),
        site.add("Gone", status=404),
        site.page("<p>Bare"),
        None,
        "http://nowhere.invalid/",
    ]
    before = lab.tabs()
    with pytest.warns(bl.BrowserlabWarning, match="4 of 5 pages failed"):
        frame = lab.map(rows, urls, retries=0, progress=False)
    found = columns(frame)
    assert (list(found), found["url"], str(frame["n"].dtype)) == (
        ["url", "n", "result_url", "error"],
        [urls[0], *urls],
        "Int64",
    )
    assert found["n"] == [2**49 + 1, 2, None, None, None, None]
    assert [each and each.partition(":")[0] for each in found["error"]] == [
        None,
        None,
        "NavigationError",
        "NoRowsError",
        "InvalidArgumentError",
        "NavigationError",
    ]
    assert lab.tabs() == before


def test_a_function_may_be_async_and_return_any_plain_value(lab, site, capsys):
    async def heading(tab):
        return await tab.aio.text("h1")

    urls = pd.Series([site.page(f"<h1>{name}</h1>") for name in "ab"])
    assert lab.map(heading, urls)["value"].tolist() == ["a", "b"]
    assert "/2 pages" in capsys.readouterr().err
    assert columns(lab.map(lambda tab: None, urls, progress=False)) == {"url": list(urls), "error": [None, None]}
    assert list(lab.map(title, [], progress=False)) == ["url", "error"]


@pytest.mark.slow
def test_pages_run_at_once_but_no_more_for_a_host_than_asked(lab, site):
    together, busy, most = threading.Barrier(4, timeout=30), collections.Counter(), collections.Counter()

    def meet(tab):
        host = tab.url.split("/")[2]
        busy[host] += 1
        most[host] = max(most[host], busy[host])
        together.wait()
        busy[host] -= 1

    urls = [make(f"{n}") for make in (site.page, site.cross_site) for n in range(4)]
    assert lab.map(meet, urls, concurrency=8, per_host=2, progress=False)["error"].isna().all()
    assert list(most.values()) == [2, 2]


@pytest.mark.slow
def test_a_delay_and_retry_after_are_least_waits_and_a_404_is_not_retried(lab, site):
    asked, statuses = [], iter([429, 503, 200])

    def flaky(request):
        asked.append(time.monotonic())
        request.reply("<title>In</title>", next(statuses), {"Retry-After": "1"})

    assert lab.map(title, [site.route(flaky)], progress=False)["title"].tolist() == ["In"]
    assert min(later - earlier for earlier, later in itertools.pairwise(asked)) >= 1

    asked.clear()
    urls = [site.route(lambda request: (asked.append(time.monotonic()), request.reply("No", 404))) for _ in range(3)]
    began = time.monotonic()
    with pytest.warns(bl.BrowserlabWarning, match="404"):
        lab.map(title, urls, delay=0.6, progress=False)
    assert (len(asked), asked[-1] - began >= 1.2) == (3, True)


def test_a_server_that_asks_for_a_long_pause_is_left_alone(lab, site):
    asked = []
    urls = [
        site.route(lambda request: (asked.append(1), request.reply("", 429, {"Retry-After": "86400"})))
        for _ in range(3)
    ]
    with pytest.warns(bl.BrowserlabWarning, match="86400 s"):
        assert lab.map(title, urls, per_host=1, progress=False)["error"].notna().all()
    assert len(asked) == 1


@pytest.mark.slow
def test_an_interrupted_map_has_its_rows_and_resumes_from_its_checkpoint(lab, site, tmp_path):
    urls, path, seen = [site.page(f"<title>{n}</title>") for n in range(4)], tmp_path / "run.jsonl", []
    stuck, freed = threading.Event(), threading.Event()

    def typed(tab):
        seen.append(number := int(tab.title))
        if number == 2 and not freed.is_set():
            stuck.set()
            freed.wait()
        return {"n": number, "code": "007", "day": day("2026-04-03"), "tags": ["a"], "price": 0.1 + 0.2, "none": None}

    async def interrupt():
        running = asyncio.ensure_future(lab.aio.map(typed, urls, concurrency=1, checkpoint=path, progress=False))
        await asyncio.to_thread(stuck.wait)
        running.cancel()

    asyncio.run(interrupt())
    assert lab.partial["n"].tolist() == [0, 1]
    freed.set()
    path.write_text(path.read_text() + '\n{"page": "cut sho')
    resumed = lab.map(typed, urls, concurrency=1, checkpoint=path, progress=False)
    assert (seen, lab.partial) == ([0, 1, 2, 2, 3], None)
    pd.testing.assert_frame_equal(resumed, lab.map(typed, urls, progress=False))
    pd.testing.assert_frame_equal(resumed, lab.map(title, urls, checkpoint=path, progress=False))


@pytest.mark.parametrize(
    ("content", "words"),
    [("a,b\n", "not a checkpoint"), (json.dumps({"kind": "browserlab map", "format": 2}), "newer")],
)
def test_another_file_is_left_untouched(lab, tmp_path, content, words):
    (tmp_path / "file").write_text(content)
    with pytest.raises(bl.StorageError, match=words):
        lab.map(title, ["a.test"], checkpoint=tmp_path / "file")
    assert (tmp_path / "file").read_text() == content


@pytest.mark.slow
def test_a_killed_browser_costs_no_page(new_lab, site):
    lab, killed = new_lab(), []

    def fatal(request):
        if not killed:
            killed.append(os.kill(lab.browser.pid, signal.SIGKILL))
        request.reply("<title>b</title>")

    assert lab.map(
        title,
        [site.page("<title>a</title>"), site.route(fatal), site.page("<title>c</title>")],
        concurrency=1,
        progress=False,
    )["title"].tolist() == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((["a.test"], title), {}),
        ((title, "a.test"), {}),
        ((title, []), {"concurrency": 0}),
        ((title, []), {"client": "tcp://a"}),
    ],
)
def test_bad_arguments_are_refused(lab, arguments, options):
    with pytest.raises(bl.InvalidArgumentError):
        lab.map(*arguments, **options)


@pytest.mark.slow
def test_a_cluster_has_the_login_and_survives_a_killed_worker(new_lab, site, tmp_path):
    from distributed import Client, LocalCluster

    lab, flag = new_lab(), tmp_path / "killed"
    lab.open(site.add("<script>localStorage.step = 2</script>", headers={"Set-Cookie": "sid=sesame; HttpOnly"}))
    echo = site.route(lambda request: request.reply(f"<title>{request.headers['Cookie']}</title>"))
    urls = [f"{echo}?n={n}" for n in range(8)]

    def look(tab):
        if tab.url.endswith("n=4") and not flag.exists():
            flag.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        browsers = [each.pid for each in psutil.Process().children()]
        return {"cookie": tab.title, "step": tab.storage.get("step"), "worker": os.getpid(), "browsers": browsers}

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1", silence_logs=50
        ) as cluster,
        Client(cluster) as client,
    ):
        frame = lab.map(look, urls, client=client, login=True, progress=False)
        assert client.run(lambda: psutil.Process().children()).popitem()[1] == []
        assert lab.map(look, urls[:1], client=client, progress=False)["cookie"].tolist() == ["None"]
    assert (frame["url"].tolist(), frame["error"].dropna().tolist(), flag.exists()) == (urls, [], True)
    assert (set(frame["cookie"]), set(frame["step"]), set(frame["browsers"].map(len))) == ({"sid=sesame"}, {"2"}, {1})
    assert frame["worker"].nunique() >= 2


def test_no_column_of_the_function_s_is_replaced(lab, site):
    def rows(tab):
        own = {"url": ["a"], "result_url": ["b"], "error": ["c"], "result_error": ["d"], "n": [1]}
        return pd.DataFrame(own, index=pd.Index([2], name="n"))

    [row] = lab.map(rows, [url := site.page("a")], progress=False).to_dict("records")
    own = {"result_url_": "a", "result_url": "b", "result_error_": "c", "result_error": "d", "n": 1, "n_": 2}
    assert row == {"url": url, "error": None} | own


def test_a_function_that_exits_fails_only_its_page(lab, site):
    with pytest.warns(bl.BrowserlabWarning, match="SystemExit: 3"):
        lab.map(lambda tab: sys.exit(3), [site.page("a")], progress=False)


@pytest.mark.slow
def test_an_interrupt_leaves_no_tab_whenever_it_comes(new_lab, site):
    lab, url = new_lab(), site.page("<title>a</title>")

    async def interrupt(after):
        urls = [f"{url}?n={n}" for n in range(500)]
        running = asyncio.ensure_future(lab.aio.map(title, urls, progress=False))
        await asyncio.sleep(after)
        running.cancel()

    first = lab.open()
    for step in range(20):
        asyncio.run(interrupt(0.05 + step / 20))
    until(lambda: lab.tabs() == [first])


@pytest.mark.slow
def test_a_tab_closes_while_its_navigation_commits(lab, site):
    async def close_during_load(after):
        tab = await lab.aio.open(site.page("a"))
        loading = asyncio.ensure_future(tab.aio.goto(site.cross_site("b")))
        await asyncio.sleep(after)
        await tab.aio.close()
        await asyncio.gather(loading, return_exceptions=True)
        return tab.closed

    assert all(asyncio.run(close_during_load(step / 200)) for step in range(15))
