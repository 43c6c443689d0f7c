"""A crawl that is killed, long, on a cluster, an agent's or a command's; and pages without assets or scripts."""

import json
import subprocess
import sys
import threading

import pandas as pd
import pytest
from typer.testing import CliRunner

import browserlab as bl
from browserlab.cli.main import app
from browserlab.lab.mapping import results, runners
from tests.lab.crawling import crawl, title
from tests.lab.test_map_cluster import new_client
from tests.site import LOOPBACK_ONLY

pytestmark = pytest.mark.slow

KILLED = """import sys, browserlab as bl
home, flag, start, checkpoint = sys.argv[1:]
lab = bl.Lab(home, args=[flag], timeout=60)
lab.crawl(start, lambda tab: {"title": tab.title}, checkpoint=checkpoint, concurrency=1)"""


def test_after_a_kill_the_same_call_loses_no_page_and_redoes_none(lab, web, tmp_path):
    has_arrived, checkpoint = threading.Event(), tmp_path / "crawl.jsonl"
    start = web.linking("/", "/moved", "/b")
    web.redirect("/moved", "/a")
    web.linking("/a", "/a/1", "/a/2")
    web.linking("/b", "/b/1")
    web.leaves("/a/1", "/b/1")
    web.route(lambda _: (has_arrived.set(), web.stopping.wait()), "/a/2")
    with subprocess.Popen([sys.executable, "-c", KILLED, tmp_path / "home", LOOPBACK_ONLY, start, checkpoint]) as first:
        has_arrived.wait(120)
        first.kill()
    with checkpoint.open("a") as file:
        file.write('\n{"page": "cut sh')
    finished = set(web.asked) - {"/a/2"}
    web.leaves("/a/2")
    web.asked.clear()
    frame, _ = crawl(lab, start, checkpoint=checkpoint)
    assert sorted(frame["title"]) == ["/", "/a", "/a/1", "/a/2", "/b", "/b/1"]
    assert ("/a/2" in web.asked, finished & set(web.asked)) == (True, set())
    assert json.loads(checkpoint.read_text().splitlines()[0]) == {"kind": "browserlab crawl", "format": 1}


@pytest.mark.parametrize(
    ("header", "words"),
    [({"kind": "browserlab map", "format": 1}, "of lab.crawl"), ({"kind": "browserlab crawl", "format": 2}, "newer")],
)
def test_another_checkpoint_is_refused(lab, web, tmp_path, header, words):
    (tmp_path / "file").write_text(json.dumps(header))
    with pytest.raises(bl.StorageError, match=words):
        crawl(lab, web.url, checkpoint=tmp_path / "file")


def test_a_long_run_changes_tabs_and_keeps_its_login_and_its_order(lab, web, monkeypatch):
    monkeypatch.setattr(runners, "PAGES_PER_TAB", 2)
    monkeypatch.setattr(results, "_PAGES_IN_A_CHUNK", 2)
    tab = lab.open(web.linking("/", *(f"?n={number}" for number in range(5))))
    tab.eval("sessionStorage.user = 'ann'; document.cookie = 'turn=0'")
    login, before = tab.save_login(), lab.tabs()

    def look(tab):
        turn = tab.eval("Number(document.cookie.match(/turn=(\\d)/)[1])")
        tab.eval(f"document.cookie = 'turn={turn + 1}'")
        return {"tab": tab.id, "user": tab.eval("sessionStorage.user"), "turn": turn}

    frame, _ = crawl(lab, web.url, look, login=login, concurrency=1)
    assert (frame["tab"].nunique(), set(frame["user"]), list(frame["turn"])) == (3, {"ann"}, list(range(6)))
    assert lab.tabs() == before


def test_popups_close_with_the_tab_that_opened_them(lab, web):
    before = lab.tabs()
    url = web.page(f"<a target=_blank href={web.linking('/popup')}>Open</a>")
    frame = lab.map(lambda tab: (tab.click("a"), len(lab.tabs()))[1], [url], progress=False)
    assert (frame["value"][0], lab.tabs()) == (len(before) + 2, before)


def test_it_runs_on_a_cluster(lab, web):
    web.leaves("/in/a", "/out")
    web.redirect("/in/moved", "/out")
    with new_client() as client:
        frame, _ = crawl(lab, web.linking("/in/", "a", "moved"), None, client=client)
    assert (list(frame["title"]), "/out" in web.asked) == (["/in/", "/in/a"], False)


@pytest.mark.parametrize("scripts", [True, False])
def test_without_assets_no_picture_font_or_media_is_requested(lab, web, scripts):
    assets = ["/picture", "/background", "/font", "/film", "/framed", "/preloaded", "/icon.ico", "/a.png"]
    for path in assets:
        web.add("", path)
    web.add("h1 { background: url(/background); font-family: own }", "/style", headers={"Content-Type": "text/css"})
    url = web.page(f"""<link rel=preload as=image href=/preloaded><link rel=icon href=/icon.ico>
    <link rel=stylesheet href=/style><style>@font-face {{ font-family: own; src: url(/font) }}</style><h1>Hi</h1>
    <img src=/a.png?v=2>
    <img src=/picture><video src=/film preload=auto></video><iframe src={web.cross_site("<img src=/framed>")}></iframe>""")
    frame = lab.map(title, [url, web.linking("/File:a.png")], assets=False, scripts=scripts, progress=False)
    assert (frame["title"][1], frame["error"].isna().all(), "/style" in web.asked) == ("/File:a.png", True, True)
    assert set(assets) & {path.partition("?")[0] for path in web.asked} == set()
    lab.map(title, [url], progress=False)
    assert {"/picture", "/background", "/font", "/framed"} <= set(web.asked)


def test_without_scripts_the_page_s_do_not_run_and_ours_do(lab, web):
    web.leaves("/a")
    html = "<table><tr><th>N<tr><td>1</table><script>document.title = 'Ran'</script><noscript><a href=/a>Plain</a>"
    url = web.linking("/", html=html)

    def look(tab):
        row = {"title": tab.title, "sum": tab.eval("1 + 1"), "n": tab.table()["N"][0], "read": "1" in tab.read().text}
        return row | {"clicked": tab.click("a").url.removeprefix(web.url)}

    [row] = lab.map(look, [url], scripts=False, progress=False).to_dict("records")
    assert row == {"url": url, "title": "/", "sum": 2, "n": 1, "read": True, "clicked": "/a", "error": None}
    assert list(crawl(lab, url, None, scripts=False)[0]["title"]) == ["/", "/a"]


def test_an_agent_crawls_within_the_policy_and_sees_no_token(new_lab, web):
    lab = new_lab(policy=bl.Policy(allow=[web.url], read_only=True))
    web.leaves("/a", "/b")
    start = web.linking("/", "/a?access_token=abcdef0123456789", f"{web.other_url}/b")
    assert "browser_crawl" not in str(lab.tools().openai())
    tools = lab.tools("sites")
    answer = str(tools.call("browser_crawl", {"url": start, "follow": "*"}))
    assert (f"{web.url}/a?access_token=" in answer, "abcdef0123456789" in answer) == (True, False)
    assert ("/b" in web.asked, "markdown" in tools.frames["table1"], lab.tabs()) == (False, True, [])
    assert "abcdef0123456789" not in lab.audit.to_frame().to_csv()
    assert "stopped at limit=1" in str(tools.call("browser_crawl", {"url": start, "limit": 1}))
    assert "Policy(allow=" in str(tools.call("browser_crawl", {"url": web.other_url}))


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
def test_the_command_writes_the_pages(web, tmp_path, monkeypatch, ending):
    monkeypatch.setenv("BROWSERLAB_ARGS", json.dumps([LOOPBACK_ONLY]))
    web.leaves("/a", "/b")
    file = tmp_path / f"pages.{ending}"
    result = CliRunner().invoke(app, ["crawl", web.linking("/", "/a", "/b"), "--limit", "2", "-o", str(file)])
    assert (result.exit_code, "stopped at limit=2" in result.stderr) == (0, True)
    read = {"jsonl": lambda path: pd.read_json(path, lines=True), "csv": pd.read_csv, "parquet": pd.read_parquet}
    assert list(read[ending](file)["title"]) == ["/", "/a"]


def test_one_page_with_and_without_a_last_slash_is_one_row_also_after_resuming(lab, web, tmp_path):
    for slash in ("", "/"):
        web.page("<p>The same", f"/same{slash}")
        web.page(f"<link rel=canonical href=/named><p>Asked for as /named{slash}", f"/named{slash}")
        web.page(f"<p>Around</p><iframe srcdoc='Inside /other{slash}'></iframe>", f"/other{slash}")
    web.page("<link rel=canonical href=/named><p>The same", "/apart")
    start = web.linking("/", "/same/", "/same", "/named", "/named/", "/other", "/other/", "/apart")
    for _ in range(2):
        frame, _ = crawl(lab, start, checkpoint=tmp_path / "crawl.jsonl")
        assert web.paths(frame) == ["/", "/same/", "/named", "/other", "/other/", "/apart"]
        assert web.skipped(frame) == {"/same": "duplicate", "/named/": "duplicate"}
    assert web.asked.count("/same") == 1
