import itertools
import json
import re

import pytest

import browserlab as bl
from tests.site import Site

GET = "url => fetch(url).then(r => r.text(), () => 'failed')"
JSON = {"Content-Type": "application/json"}


def test_a_block_holds_in_frames_and_popups_until_it_is_stopped(lab, site):
    url = site.add("real", headers={"Cache-Control": "max-age=999", "Access-Control-Allow-Origin": "*"})
    tab = lab.open(
        site.page(f"<iframe src={site.cross_site('<button>In</button>')}></iframe><a href='' target=_blank>New</a>")
    )
    assert tab.eval(GET, url) == "real"
    with tab.block(url) as route:
        assert tab.eval(GET, url) == tab.click("a").popup.eval(GET, url) == "failed"
        assert tab.eval(f"(_, url) => ({GET})(url)", url, target=bl.by(name="In")) == "failed"
        with pytest.raises(bl.NavigationError, match="blocked"):
            tab.goto(url)
    assert route.hits == 4
    assert tab.goto(url).status == 200


def test_a_block_by_type_spares_the_rest(lab, site):
    tab = lab.open()
    tab.block(type="script")
    script = site.add("window.ran = true", headers={"Content-Type": "text/javascript"})
    tab.goto(site.page(f"<script src={script}></script>"))
    assert (tab.eval("window.ran"), tab.eval(GET, script)) == (None, "window.ran = true")
    with pytest.raises(bl.InvalidArgumentError, match="stylesheet"):
        tab.block(type="css")


def test_the_latest_mock_answers_even_for_another_origin(lab, site):
    tab = lab.open(site.page(""))
    tab.mock("/stock", json={"left": 5})
    tab.mock(re.compile(r"/stock$"), json={"left": "é"}, status=201, method="put")
    put = "url => fetch(url, {method: 'PUT', credentials: 'include', headers: {'X-A': '1'}}).then(async r => [r.status, await r.json()])"
    assert tab.eval(put, "http://shop.invalid/stock") == [201, {"left": "é"}]
    assert tab.fetch("/stock").json() == {"left": 5}
    tab.mock("shop.invalid/", body="<title>Made up</title>")
    assert (tab.goto("https://shop.invalid/").status, tab.title) == (200, "Made up")
    tab.unroute()
    assert tab.eval(GET, "/stock") == "failed"


def test_a_recording_has_no_credentials_and_replays_without_the_server(lab, tmp_path):
    site, counter, path = Site(), itertools.count(1), tmp_path / "shop.har"
    site.route(
        lambda request: request.reply(json.dumps({"n": next(counter), "token": "sesame-1"}), headers=JSON), "/api"
    )
    site.add(bytes(range(256)), "/bytes", headers={"Content-Type": "application/octet-stream"})
    site.add("", "/login", status=303, headers={"Location": "/home", "Set-Cookie": "sid=sesame-2; HttpOnly"})
    site.page(f"<h1>Grüße sesame-2</h1><iframe src={site.cross_site('Framed')}></iframe>", "/home")
    start = site.page(
        "<form method=post action=/login><input type=hidden name=csrf value=sesame-3><input name=password type=password></form>"
    )

    def visit(tab, password):
        tab.goto(start)
        tab.type("[name=password]", password, submit=True)
        ask = "() => fetch('/api?_=' + Date.now(), {headers: {Authorization: 'Bearer sesame-4'}}).then(r => r.json())"
        numbers = [tab.eval(ask)["n"] for _ in range(2)]
        text = tab.snapshot().text
        return tab.url, numbers, "Grüße" in text and "Framed" in text, tab.fetch("/bytes").data

    tab = lab.open()
    with tab.record_har(path):
        live = visit(tab, "sesame-5")
    site.close()
    assert live == (f"{site.url}/home", [1, 2], True, bytes(range(256)))
    assert re.findall("sesame-.", path.read_text()) == []

    tab = lab.open()
    replay = tab.replay_har(path)
    assert visit(tab, "another") == live
    assert (tab.eval(GET, "/other"), replay.missed) == ("failed", [f"GET {site.url}/other"])


def test_a_replay_tells_ordinary_parameters_apart_and_a_recording_warns_where_it_cannot(lab, site, tmp_path):
    url, tab = site.route(lambda request: request.reply(request.path[-9:])), lab.open(site.page(""))
    queries = ["code=AT", "code=DE", "page_token=AAAA1111", "page_token=BBBB2222", "t=1700000000001", "t=1700000000002"]
    with pytest.warns(bl.BrowserlabWarning, match="token=.*masked"), tab.record_har(tmp_path / "a.har"):
        live = [tab.fetch(f"{url}?{query}").text for query in [*queries, "token=a", "token=b"]]
    tab.replay_har(tmp_path / "a.har")
    assert [tab.fetch(f"{url}?{query}").text for query in reversed(queries)] == live[-3::-1]


def test_a_replay_tells_posts_apart_by_their_bodies(lab, site, tmp_path):
    url = site.route(lambda request: request.reply(request.rfile.read(int(request.headers["Content-Length"]))))
    tab = lab.open(site.page(""))
    tab.record_har(tmp_path / "a.har")
    for query in "ab":
        tab.fetch(url, json={"query": query})
    tab.close()
    tab = lab.open(site.page(""))
    route = tab.replay_har(tmp_path / "a.har")
    assert (tab.fetch(url, json={"query": "b"}).json(), route.hits) == ({"query": "b"}, 1)
    with pytest.raises(bl.NavigationError):
        tab.fetch(url, json={"query": "c"})


@pytest.mark.parametrize(
    ("content", "words"), [("{}", "not a HAR"), ("<html>", "not a HAR"), ('{"log": {"_format": 2}}', "newer")]
)
def test_a_file_that_cannot_be_replayed_is_refused(show, tmp_path, content, words):
    (tmp_path / "a.har").write_text(content)
    with pytest.raises(bl.StorageError, match=words):
        show("").replay_har(tmp_path / "a.har")


def test_a_recording_that_could_not_be_saved_is_refused_at_the_start(show, tmp_path):
    with pytest.raises(bl.StorageError, match="folder"):
        show("").record_har(tmp_path)
