"""robots.txt, sitemaps, and the links that a crawl leaves alone."""

import contextlib
import gzip
import itertools
import time

import pytest

import browserlab as bl
from browserlab.lab.mapping.crawling import sitemaps
from tests.browsers.test_secret_headers import SECRET, Server
from tests.lab.crawling import Web, crawl
from tests.servers import free_port

pytestmark = pytest.mark.slow

LOGIN = "<form><input name=user><input type=password><button>Go</button></form>"


def urlset(*urls):
    entries = "".join(f"<url><loc> {url} </loc><i:image><i:loc>/picture</i:loc></i:image></url>" for url in urls)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="images">{entries}</urlset>'


def test_robots_txt_binds_links_and_redirects_on_each_origin(lab, web, tmp_path):
    web.redirect("/robots.txt", "/rules")
    web.text("/rules", "\ufeffUser-agent: *\nDisallow: /private\nAllow: /private/open\nDisallow: /*?sort=")
    web.leaves("/private/a", "/private/b", "/private/open")
    web.redirect("/to-private", "/private/b")
    with contextlib.closing(Web(tmp_path)) as other:
        other.text("/robots.txt", "User-agent: *\nAllow: /\n\nUser-agent: browserlab\nDisallow: /")
        start = web.linking("/", "/private/a", "/private/open", "/to-private", "/?sort=up", other.linking("/a"))
        frame, warned = crawl(lab, start, follow="*")
    assert (web.paths(frame), other.asked) == (["/", "/private/open"], ["/robots.txt"])
    assert sorted(web.asked) == ["/", "/private/open", "/robots.txt", "/rules", "/to-private"]
    assert "4 of the links were not followed, since they are closed by robots.txt" in warned


@pytest.mark.parametrize("status", [401, 403, 302])
def test_a_robots_txt_that_is_refused_or_redirects_for_ever_allows_all(lab, web, status):
    web.add("User-agent: *\nDisallow: /", "/robots.txt", status, {"Location": "/robots.txt"})
    assert web.paths(crawl(lab, web.linking("/"))[0]) == ["/"]


@pytest.mark.parametrize(
    ("status", "rule", "error", "words"),
    [
        (200, "Disallow: /", bl.DeniedError, "robots.txt disallows"),
        (200, "Crawl-delay: 86400", bl.DeniedError, "asks for 86400 s"),
        (503, "", bl.NavigationError, "robots.txt answered 503"),
    ],
)
def test_a_closed_start_is_an_error(lab, web, status, rule, error, words):
    web.text("/robots.txt", f"User-agent: *\n{rule}", status)
    with pytest.raises(error, match=f"{words}.*robots=False"):
        crawl(lab, web.linking("/"))
    assert web.asked == ["/robots.txt"]
    assert web.paths(crawl(lab, web.url + "/", robots=False)[0]) == ["/"]


def test_a_robots_txt_that_cannot_be_reached_closes_the_site(lab, web):
    with pytest.raises(bl.NavigationError, match=r"robots.txt.*nothing is listening"):
        crawl(lab, f"http://127.0.0.1:{free_port()}/")
    web.route(lambda _: web.stopping.wait(), "/robots.txt")
    with pytest.raises(bl.NavigationError, match=r"robots.txt did not answer in time"):
        crawl(lab, web.linking("/"), timeout=1)


def test_only_the_start_of_a_huge_robots_txt_counts(lab, web):
    web.text("/robots.txt", "User-agent: *\nDisallow: /a\n" + "# Padding\n" * 100_000 + "Disallow: /")
    assert web.skipped(crawl(lab, web.linking("/", "/a"))[0]) == {"/a": "robots.txt"}


def test_crawl_delay_spaces_the_loads(lab, web):
    web.text("/robots.txt", "User-agent: *\nCrawl-delay: 1")
    web.leaves("/a", "/b", "/c")
    began = time.monotonic()
    assert len(crawl(lab, web.linking("/", "/a", "/b", "/c"), concurrency=4)[0]) == 4
    assert time.monotonic() - began >= 3


def test_sitemaps_are_found_by_robots_txt_and_may_be_indexes_gzipped_or_plain(lab, web):
    web.leaves("/a", "/b", "/c", "/closed", "/logout")
    packed = gzip.compress(urlset(f"{web.url}/a", f"{web.url}/closed", f"{web.url}/logout", web.other_url).encode())
    children = [
        web.add(packed, "/1.xml.gz", headers={"Content-Type": "application/gzip"}),
        web.text("/2.txt", f"{web.url}/b\n\n{web.url}/a\n"),
        f"{web.url}/index.xml",
        f"{web.url}/gone.xml",
    ]
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in children)
    index = web.text("/index.xml", f"<sitemapindex>{entries}</sitemapindex>")
    web.text("/robots.txt", f"User-agent: *\nDisallow: /closed\nSitemap: {index}")
    frame, warned = crawl(lab, web.linking("/", "/c"), sitemap=True)
    assert web.paths(frame) == ["/", "/a", "/b", "/c"]
    assert "gone.xml cannot be read: the server answered 404" in warned
    assert web.paths(crawl(lab, web.url + "/", sitemap="/2.txt", depth=0)[0]) == ["/", "/b", "/a"]


def test_the_usual_sitemap_is_tried_and_its_absence_is_said(lab, web):
    start = web.linking("/docs/")
    assert "sitemap.xml cannot be read" in crawl(lab, start, sitemap=True)[1]
    web.text("/docs/sitemap.xml", urlset("https://elsewhere.test/docs/a"))
    assert "is outside the crawl" in crawl(lab, start, sitemap=True)[1]
    web.text("/docs/sitemap.xml", urlset(web.linking("/docs/a")))
    frame, warned = crawl(lab, start, sitemap=True)
    assert (web.paths(frame), warned) == (["/docs/", "/docs/a"], "")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<!DOCTYPE u [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + urlset("&b;"), "declares XML entities"),
        ("<!DOCTYPE html><html><p>Not found", "not a sitemap"),
        (urlset("/a")[:-5], "not well-formed"),
        (gzip.compress(b"<urlset/>")[:-9], "damaged gzip"),
        (gzip.compress(b" " * 20_000), "passes the limit"),
        (" " * 20_000, "passes the limit"),
    ],
    ids=range(6),
)
def test_a_named_sitemap_that_cannot_be_read_is_an_error(lab, web, monkeypatch, body, words):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 10_000)
    with pytest.raises(bl.BrowserlabError, match=words):
        crawl(lab, web.linking("/"), sitemap=web.text("/map", body))


def test_links_that_sign_out_or_delete_are_listed_and_never_requested(lab, web):
    addresses = ["/logout", "/users/sign_out", "/item/3/delete/", "/deleteUser.php", "/x?action=remove", "/x?del=3"]
    elements = [
        *(f">{words}" for words in ("Log out (ann)", "Abmelden", "Se déconnecter", "Cerrar sesión", "退出登录")),
        *(f">{words}" for words in ("Delete", "Konto löschen", "Удалить", "Click here to delete your account")),
        "aria-label='Sign out'>⏻",
        "><img alt=Remove>",
        "><i class='fa fa-trash'></i>",
        "data-method=delete>Go",
        "data-turbo-method=post>Go",
        "onclick='return confirm(`Sure?`)'>Go",
    ]
    html = "".join(f"<a href='/x?n={number}' {element}</a>" for number, element in enumerate(elements))
    html += "<a href='/x?twice'>Link</a><a href='/x?twice'>Delete</a>"
    web.leaves(*(address.partition("?")[0] for address in addresses))
    web.redirect("/leave", "/logout")
    frame, warned = crawl(lab, web.linking("/", *addresses, "/leave", html=html))
    assert (web.asked, len(frame.attrs["skipped"])) == (["/", "/leave"], 23)
    assert "23 of the links were not followed, since they seem to sign out, delete" in warned


def test_pages_about_deleting_are_visited(lab, web):
    pages = {
        "/deleting-files": "Deleting files",
        "/how-to-log-out": "How to log out",
        "/court-tells-firm-to-remove-posts": "Court tells firm to remove posts",
        "/catalog-outlet": "Catalog outlet",
        "/posts/1": "Show",
    }
    web.leaves(*pages)
    html = "<a href=/posts/1 data-method=delete>Destroy</a>"
    html += "<a href=/deleting-files#delete-one>Delete one</a>"
    html += "".join(f"<a href={path}>{words}</a>" for path, words in pages.items())
    frame, warned = crawl(lab, web.linking("/", html=html))
    assert (web.paths(frame), warned) == (["/", *pages], "")


def test_the_name_of_the_start_s_folder_makes_no_link_unsafe(lab, web):
    web.leaves("/trash/collection-days")
    assert len(crawl(lab, web.linking("/trash/", "collection-days"))[0]) == 2


def test_a_sign_in_page_is_one_page_whatever_it_returns_to(lab, web):
    web.page(LOGIN, "/login")
    frame, warned = crawl(lab, web.linking("/", "/login?next=/a", "/login?next=/b"))
    assert (web.paths(frame), warned) == (["/", "/login?next=/a"], "")


@pytest.mark.parametrize("way", ["/login", "/welcome", "in place"])
def test_a_session_that_ends_gives_errors_and_the_same_call_then_gets_the_rest(lab, web, tmp_path, way):
    served = itertools.count()

    def private(request):
        if next(served) < 2:
            return request.reply("<title>Private</title>")
        return request.reply(LOGIN) if way == "in place" else request.reply("", 302, {"Location": way})

    web.route(private, "/p")
    for path in ("/login", "/welcome"):
        web.page(f"<title>Hello</title>{LOGIN}", path)
    links = [f"/p?n={number}" for number in range(5)]
    options = {"checkpoint": tmp_path / "crawl.jsonl", "concurrency": 1}
    frame, warned = crawl(lab, web.linking("/", *links), **options)
    assert (web.paths(frame), list(frame["title"].dropna())) == (["/", *links], ["/", "Private", "Private"])
    assert frame["error"][3:].str.contains("sign-in page").all()
    assert "3 of the pages asked for a login" in warned
    served = itertools.count(-1)
    assert list(crawl(lab, web.url + "/", **options)[0]["title"]) == ["/", *["Private"] * 5]


def test_a_followed_link_does_not_earn_its_origin_the_secret_headers(new_lab):
    with contextlib.closing(Server()) as own, contextlib.closing(Server()) as other:
        start = own.page(f"<a href={other.page('', '/linked')}>Link</a>", "/start")
        assert len(crawl(new_lab(headers=SECRET), start, follow="*")[0]) == 2
    assert [own.secrets_at("/start"), other.secrets_at("/linked")] == [SECRET, {}]


def test_robots_txt_and_sitemaps_get_the_labs_headers_and_another_origin_no_secret(new_lab):
    with contextlib.closing(Server()) as own, contextlib.closing(Server()) as other:
        start = own.page("Start", "/start")
        own.redirect(other.add(urlset(own.page("Listed", "/listed")), "/moved.xml"), "/map.xml")
        own.add(f"Sitemap: {own.url}/map.xml", "/robots.txt")
        frame, _ = crawl(new_lab(headers=SECRET | {"X-Team": "blue"}), start, follow="*", sitemap=True)
    assert frame["url"].tolist() == [start, own.url + "/listed"]
    assert [own.secrets_at("/robots.txt"), own.secrets_at("/map.xml")] == [SECRET, SECRET]
    assert (other.secrets_at("/moved.xml"), other.seen["/moved.xml"]["X-Team"]) == ({}, "blue")


def test_a_robots_txt_that_is_compressed_on_the_way_and_sent_as_a_download_binds(lab, web):
    headers = {"Content-Encoding": "gzip", "Content-Disposition": "attachment"}
    web.add(gzip.compress(b"User-agent: *\nDisallow: /a"), "/robots.txt", 200, headers)
    assert web.skipped(crawl(lab, web.linking("/", "/a"))[0]) == {"/a": "robots.txt"}


def test_a_robots_txt_that_breaks_off_closes_the_site(lab, web):
    def break_off(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 900\r\n\r\nUser-agent: *")
        request.close_connection = True

    web.route(break_off, "/robots.txt")
    with pytest.raises(bl.NavigationError, match="robots=False"):
        crawl(lab, web.linking("/"))
