"""Chromium never ends a `no-store` response that the page does not read."""

import gzip
import threading

import pytest

import browserlab as bl

pytestmark = pytest.mark.slow

NO_STORE = {"Cache-Control": "private, no-store", "Content-Type": "application/json"}
PROBLEM = '{"error": "kein Tee für dich"}'


def without_length(*parts, between=lambda: None):
    def reply(request):
        request.wfile.write(b"HTTP/1.0 500 No\r\nCache-Control: no-store\r\nContent-Type: text/plain\r\n\r\n")
        for part in parts:
            request.wfile.write(part)
            between()

    return reply


def test_the_body_of_a_failed_fetch_that_the_page_never_read_is_readable(lab, site):
    latin = NO_STORE | {"Content-Type": "text/plain; charset=latin-1"}
    zipped = NO_STORE | {"Content-Encoding": "gzip"}
    expected = {
        site.add(PROBLEM, status=500, headers=NO_STORE): PROBLEM,
        site.add(gzip.compress(PROBLEM.encode()), status=422, headers=zipped): PROBLEM,
        site.add("für".encode("latin-1"), status=404, headers=latin): "für",
        site.add("", status=401, headers=NO_STORE): "",
        site.add("x" * 300_000, status=500, headers=NO_STORE): "x" * 300_000,
        site.route(without_length(b"out of ", b"tea")): "out of tea",
        site.add(PROBLEM, status=500): PROBLEM,
    }
    tab = lab.open(site.page("<link rel=icon href=data:,>"))
    for url in expected:
        tab.eval("url => fetch(url, {cache: 'no-store'}).then(r => r.status)", url)
    assert {url: tab.response(url).text for url in expected} == expected
    assert tab.network(failed=True)["body"].iloc[0] == PROBLEM
    tab.cdp("HeapProfiler.collectGarbage")
    tab.goto(site.cross_site(""))
    assert {url: tab.response(url).text for url in expected} == expected


def test_an_unread_success_is_readable_and_a_part_of_a_body_is_not_given_as_the_whole(lab, site):
    rest = threading.Event()

    def halting(request):
        request.wfile.write(b"HTTP/1.0 500 No\r\nCache-Control: no-store\r\nContent-Length: 4000\r\n\r\n" + b"a" * 2000)
        rest.wait(30)
        request.wfile.write(b"b" * 2000)

    good, halted = site.add(PROBLEM, headers=NO_STORE), site.route(halting)
    tab = lab.open(site.page(""))
    tab.eval("url => fetch(url).then(r => r.status)", good)
    assert tab.response(good).text == tab.response(good).text == PROBLEM
    tab.eval("url => fetch(url).then(r => void r.text())", halted)
    with pytest.raises(bl.NotFoundError, match="has not ended"):
        tab.response(halted, timeout=1.5)
    rest.set()
    assert tab.response(halted).text == "a" * 2000 + "b" * 2000


def test_an_unread_failure_in_a_worker_or_another_sites_frame_is_readable(lab, site):
    for path in ("/of-worker", "/of-frame"):
        site.add(PROBLEM, path, 500, NO_STORE)
    worker = site.add("fetch('/of-worker')", headers={"Content-Type": "text/javascript"})
    frame = site.cross_site("<script>fetch('/of-frame')</script>")
    tab = lab.open(site.page(f"<script>new Worker('{worker}')</script><iframe src={frame}></iframe>"))
    assert tab.response("/of-worker").text == tab.response("/of-frame").text == PROBLEM
