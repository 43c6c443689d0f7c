import base64
from html import escape
from urllib.parse import parse_qsl, quote, urlsplit

import pytest

import browserlab as bl
from browserlab.tab import search
from browserlab.tab.routes import RouteMethods
from tests.frames import columns

TARGET = "https://tea.example/a?b=1&c=2"


def engine(site, html, status=200, asked=None):
    def answer(request):
        query = dict(parse_qsl(urlsplit(request.path).query))["q"]
        (asked if asked is not None else []).append(query)
        request.reply(html.replace("QUERY", escape(query)), status)

    return {"url": site.route(answer) + "?q={query}", "item": ".hit", "link": "a", "title": "a", "text": "p"}


HITS = f"<div class=hit><a href='/url?q={quote(TARGET)}'>QUERY</a><p>007</div><div class=hit><a href=/link?id=9>Two</a></div><div class=hit><a href=/wiki?from={quote(TARGET)}>Three</a></div>"


def test_an_engine_is_data_and_the_query_stays_text(lab, site):
    before = lab.tabs()
    frame = lab.search("tea & {milk} #茶", engine=bl.Engine(**engine(site, HITS), name="local"))
    assert columns(frame) == {
        "title": ["tea & {milk} #茶", "Two", "Three"],
        "url": [TARGET, f"{site.url}/link?id=9", f"{site.url}/wiki?from={quote(TARGET)}"],
        "text": ["007", None, None],
        "redirect": [False, True, False],
        "engine": ["local"] * 3,
    }
    assert lab.tabs() == before


PRESET_PAGES = {
    "bing": f"<li class=b_algo><h2><a href='https://www.bing.com/ck/a?p=1&u=a1{base64.urlsafe_b64encode(TARGET.encode()).decode().rstrip('=')}'>Tea</a></h2><div><p>Leaves</div>",
    "duckduckgo": f"<div class='result result--ad'><a class=result__a href=/y.js>Ad</a></div><div class=result><a class=result__a href='//duckduckgo.com/l/?uddg={quote(TARGET, safe='')}&rut=1'>Tea</a><a class=result__snippet>Leaves</a></div>",
    "baidu": f"<div id=content_left><div class='result c-container' mu='{TARGET}'><h3><a href='http://www.baidu.com/link?url=x'>Tea</a></h3><div class=c-abstract>Leaves</div></div></div>",
}


@pytest.mark.parametrize("name", PRESET_PAGES)
def test_a_preset_reads_a_page_in_its_engines_shape(lab, name, monkeypatch):
    try_engines = search._try_engines

    async def with_stand_in(tab, *arguments):
        await RouteMethods(tab).mock(f"{name}.com/", body=PRESET_PAGES[name])
        return await try_engines(tab, *arguments)

    monkeypatch.setattr(search, "_try_engines", with_stand_in)
    assert lab.search("tea", engine=name).values.tolist() == [["Tea", TARGET, "Leaves", False, name]]


def test_a_blocked_engine_cools_down_and_the_next_is_tried(new_lab, site):
    asked = []
    engines = {"wall": engine(site, "<h1>Unusual traffic</h1>", asked=asked), "open": engine(site, HITS)}
    lab = new_lab(search_engines=engines, search_order=["wall", "open"])
    for query, words in [("one", "blocked"), ("two", "cooling down")]:
        with pytest.warns(bl.BrowserlabWarning, match=f"wall gave nothing, so open was used: .*{words}"):
            assert lab.search(query, limit=1)["title"].tolist() == [query]
    lab.configure(search_cooldown=0)
    with pytest.raises(bl.NoRowsError, match="blocked"):
        lab.search("three", engine="wall")
    assert asked == ["one", "three"]


@pytest.mark.slow
def test_an_engine_that_hangs_leaves_the_next_its_share_of_the_budget(new_lab, site):
    lab = new_lab(search_budget=20, timeout=500)
    with pytest.warns(bl.BrowserlabWarning, match="not loaded"):
        assert (
            len(lab.search("tea", engine=[{"url": site.hanging() + "?{query}", "item": "li"}, engine(site, HITS)])) == 3
        )


@pytest.mark.parametrize(
    ("html", "status", "reason"),
    [
        ("Oops", 500, "not_loaded"),
        ("", 429, "blocked"),
        ("Nothing found", 200, "item"),
        ("<div class=hit>Bare</div>", 200, "fields"),
    ],
)
def test_an_empty_result_names_its_cause(lab, site, html, status, reason):
    with pytest.raises(bl.NoRowsError, match=reason.replace("_", " ")) as caught:
        lab.search("tea", engine=engine(site, html, status), timeout=0)
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    ("choice", "words"), [("altavista", "bing, duckduckgo"), ({"url": "http://a.test", "item": "li"}, "{query}")]
)
def test_a_bad_engine_is_refused(lab, choice, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        lab.search("tea", engine=choice)
