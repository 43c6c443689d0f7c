"""Which pages a crawl visits."""

import asyncio
import io
import re
import threading

import pytest
from PIL import Image

import browserlab as bl
from browserlab.lab.mapping.crawling import frontier
from tests.lab.crawling import crawl, title

slow = pytest.mark.slow


def test_without_a_function_it_gives_the_title_and_markdown_of_each_page_under_the_start(lab, web):
    web.leaves("/docs-old/", "/blog/")
    web.linking("/docs/a", "./", html=f"<p>Some <b>bold</b> words.</p><img src={web.add('', '/picture')}>")
    start = web.linking("/docs/", "a", "/docs-old/", "/blog/", f"{web.other_url}/docs/a", "mailto:a@b.test")
    frame, warned = crawl(lab, start, None)
    assert (list(frame.columns), warned) == (["url", "title", "markdown", "error"], "")
    assert (list(frame["title"]), "**bold**" in frame["markdown"][1]) == (["/docs/", "/docs/a"], True)
    assert web.asked == ["/docs/", "/docs/a"]
    assert (frame.attrs["skipped_counts"], frame.attrs["limit_reached"]) == ({"outside": 3}, False)


@slow
@pytest.mark.parametrize("start", ["/docs", "/docs/index.html", "/moved"])
def test_the_start_stands_for_its_folder(lab, web, start):
    for path in ("/docs", "/docs/index.html"):
        web.linking(path, "/docs/a", "/docs-old", "/")
    web.leaves("/docs/a", "/docs-old", "/")
    web.redirect("/moved", "/docs/index.html")
    assert web.paths(crawl(lab, web.url + start)[0])[1:] == ["/docs/a"]


@slow
def test_a_start_that_redirects_to_another_host_keeps_its_folder(lab, web):
    web.redirect("/", f"{web.other_url}/en/home")
    web.linking("/en/home", "/de/start")
    web.leaves("/de/start")
    assert list(crawl(lab, web.url)[0]["url"]) == [f"{web.other_url}/en/home", f"{web.other_url}/de/start"]


@slow
def test_a_start_with_nothing_under_it_says_so(lab, web):
    assert "No link of the start page is under /docs/intro/" in crawl(lab, web.linking("/docs/intro", "other"))[1]


@slow
def test_each_page_is_visited_once_under_all_its_addresses(lab, web):
    same = ["/", "/index.html", "#top", "/a", "/a#part", "/%61", "/a?utm_source=x&gclid=1", "/to-a", "/to-new"]
    others = ["/a?x=1&y=2", "/a?y=2&x=1", "/a?page=2", "/caf%C3%A9", "/caf%c3%a9", "/café", "/also-to-new"]
    web.leaves("/a", "/caf%C3%A9", "/new")
    web.redirect("/to-a", "/a")
    web.redirect("/to-new", "/new")
    web.redirect("/also-to-new", "/to-new")
    frame, warned = crawl(lab, web.linking("/", *same, *others))
    assert (web.paths(frame), warned) == (["/", "/a", "/new", "/a?x=1&y=2", "/a?page=2", "/caf%C3%A9"], "")
    assert len(web.asked) == len(set(web.asked))


@slow
def test_links_come_from_the_rendered_page_before_the_function_leaves_it(lab, web):
    paths = ["/late", "/shadow", "/closed", "/base/relative", "/framed", "/folded", "/area"]
    web.leaves(*paths)
    html = f"""<base href=/base/><a href=relative>A</a><a hidden href=/folded>B</a><map><area href=/area></map>
    <p id=one></p><p id=two></p><iframe src={web.linking("/frame", "/framed")}></iframe><script>
    one.attachShadow({{mode: "open"}}).innerHTML = "<a href=/shadow>C</a>";
    two.attachShadow({{mode: "closed"}}).innerHTML = "<a href=/closed>D</a>";
    fetch("{web.text("/data", "/late")}").then((answer) => answer.text()).then((href) =>
      document.body.append(Object.assign(document.createElement("a"), {{href}})));</script>"""
    elsewhere = web.linking("/elsewhere", "/never")
    frame, _ = crawl(lab, web.linking("/", html=html), lambda tab: tab.goto(elsewhere).status)
    assert (sorted(web.paths(frame)), set(frame["value"])) == (sorted(["/", *paths]), {200})


@slow
def test_the_routes_of_a_single_page_app_are_pages(lab, web):
    script = "<script>if (!location.hash) location.replace('#/home'); document.title = location.hash</script>"
    script += (
        "<h2 id=part></h2><script>if (location.hash == '#/home') document.links[0].href = '#/home?id=part'</script>"
    )
    frame, _ = crawl(lab, web.linking("/app", "#", "#/home", "#/orders?id=3", "#!/people", "#top", html=script))
    assert list(frame["title"]) == ["#/home", "#/orders?id=3", "#!/people"]


@slow
def test_no_kind_of_redirect_leaves_the_scope(lab, web):
    web.leaves("/out")
    web.redirect("/in/server", "/out")
    web.page("<script>location = '/out'</script>", "/in/script")
    web.page("<meta http-equiv=refresh content='0; url=/out'>", "/in/meta")
    web.page("<script>history.replaceState(null, '', '/out')</script>", "/in/history")
    frame, warned = crawl(lab, web.linking("/in/", "server", "script", "meta", "history"))
    assert (web.paths(frame), "/out" in web.asked) == (["/in/"], False)
    assert (frame.attrs["skipped_counts"], "4 of the links" in warned) == ({"redirects outside": 4}, True)


@slow
def test_a_redirect_may_come_back_but_not_for_ever(lab, web):
    def needs_cookie(request):
        if "ticket=1" in request.headers.get("Cookie", ""):
            return request.reply("<title>In</title>")
        return request.reply("", 302, {"Location": "/ticket"})

    web.route(needs_cookie, "/a")
    web.add("", "/ticket", 302, {"Location": "/a", "Set-Cookie": "ticket=1; Path=/a"})
    web.redirect("/ping", "/pong")
    web.redirect("/pong", "/ping")
    frame, _ = crawl(lab, web.linking("/", "/a", "/ping", "/pong"))
    assert (web.paths(frame)[:2], frame["title"][1]) == (["/", "/a"], "In")
    assert "redirects more than 20 times" in frame["error"][2]


@slow
@pytest.mark.parametrize(
    "follow", ["/blog/", "/blog/*", re.compile(r"1:\d+/blog"), ["/none", "/blog/"], lambda url: "localhost" not in url]
)
def test_follow_takes_the_place_of_the_start_s_folder(lab, web, follow):
    web.leaves("/blog/1")
    start = web.linking("/docs/", "/blog/1", f"{web.other_url}/blog/1")
    assert web.paths(crawl(lab, start, follow=follow)[0]) == ["/docs/", "/blog/1"]


@slow
def test_depth_is_the_shortest_way_however_slow_that_is(lab, web):
    fast_is_done = threading.Event()
    web.route(lambda request: (fast_is_done.wait(30), request.reply("<a href=/near>Link</a>")), "/slow")
    web.linking("/fast", "/between")
    web.linking("/between", "/near")
    web.linking("/near", "/far")
    frame, _ = crawl(
        lab, web.linking("/", "/slow", "/fast"), lambda tab: tab.title == "/fast" and fast_is_done.set(), depth=2
    )
    assert (web.paths(frame), web.skipped(frame)) == (["/", "/slow", "/fast", "/near", "/between"], {"/far": "depth"})


@slow
def test_the_limit_is_said_only_if_it_leaves_pages_out(lab, web):
    web.leaves("/a", "/b")
    start = web.linking("/", "/a", "/b")
    frame, warned = crawl(lab, start, limit=2)
    assert (web.paths(frame), web.skipped(frame), frame.attrs["limit_reached"]) == (["/", "/a"], {"/b": "limit"}, True)
    assert "stopped at limit=2, with 1 more" in warned
    assert crawl(lab, start, limit=3)[1] == ""


@slow
def test_a_frontier_past_its_limit_is_refused_unless_the_limit_comes_first(lab, web, monkeypatch):
    monkeypatch.setattr(frontier, "MAX_FRONTIER", 3)
    start = web.linking("/", *(f"?n={number}" for number in range(9)))
    with pytest.raises(bl.TooLargeError, match="more than 3 pages wait") as caught:
        crawl(lab, start)
    assert (len(caught.value.partial), web.asked) == (1, ["/"])
    assert "with over 3 more" in crawl(lab, start, limit=2)[1]


@slow
def test_files_are_listed_and_are_neither_errors_nor_downloaded(lab, web):
    picture = io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")
    web.add("", "/big.zip")
    web.add("a,b", "/export", headers={"Content-Disposition": "attachment; filename=crawled.csv"})
    web.add(picture.getvalue(), "/photo", headers={"Content-Type": "image/png"})
    web.add(b"%PDF-1.4 broken", "/broken.pdf", headers={"Content-Type": "application/pdf"})
    web.add(
        lab.open(web.page("<p>The yearly report</p>")).pdf().data, "/r.pdf", 200, {"Content-Type": "application/pdf"}
    )
    web.text("/notes.txt", "Plain notes")
    links = ["/big.zip", "/export", "/photo", "/broken.pdf", "/r.pdf", "/notes.txt"]
    frame, _ = crawl(lab, web.linking("/", *links, html="<a download href=/named>Get</a>"), None)
    assert (web.paths(frame), frame["error"].isna().all()) == (["/", "/r.pdf", "/notes.txt"], True)
    assert ("yearly report" in frame["markdown"][1], "Plain notes" in frame["markdown"][2]) == (True, True)
    files = dict.fromkeys(["/big.zip", "/named", "/export", "/photo"], "file")
    assert web.skipped(frame) == files | {"/broken.pdf": "unreadable file"}
    assert ("/big.zip" in web.asked, list(lab.home.glob("downloads/crawled*"))) == (False, [])


@slow
def test_a_page_that_fails_is_a_row_and_its_links_are_still_followed(lab, web):
    web.linking("/a", html="<script>alert('Hello')</script>")
    frame, warned = crawl(lab, web.linking("/", "/a", "/gone"), lambda tab: 1 / (len(tab.title) - 1))
    assert (list(frame["error"].notna()), "2 of 3 pages failed" in warned) == ([True, False, True], True)


@slow
def test_it_can_be_awaited(lab, web):
    assert list(asyncio.run(lab.aio.crawl(web.linking("/"), title, progress=False))["title"]) == ["/"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"start": title}, "an address, and then a function"),
        ({"start": "about:blank"}, "not on the web"),
        ({"start": "localhost/sitemap.xml"}, "goes in sitemap="),
        ({"follow": 3}, "follow=3"),
        ({"depth": -1}, "depth=-1"),
        ({"limit": 0}, "limit=0"),
        ({"sitemap": 3}, "sitemap=3"),
        ({"delay": "1"}, "delay="),
    ],
)
def test_bad_arguments_are_named(lab, site, arguments, words):
    with pytest.raises(bl.InvalidArgumentError, match=words):
        lab.crawl(**{"start": site.url} | arguments)
