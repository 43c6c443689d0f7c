"""HAR files as other tools write them."""

import base64
import json
import zipfile

import pytest
from playwright.sync_api import sync_playwright

import browserlab as bl
from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY, Site

SHOP = "https://shop.invalid"
GET = "url => fetch(url).then(r => r.text(), () => 'failed')"
SHOWN = "[document.body.innerText, document.characterSet]"


def entry(path, content, headers=(), status=200, request=None, **response):
    listed = [{"name": name, "value": value} for name, value in headers]
    return {
        "startedDateTime": "2026-01-02T03:04:05.678Z",
        "request": {"method": "GET", "url": SHOP + path} | (request or {}),
        "response": {"status": status, "headers": listed, "content": content, **response},
    }


def page(path, text, kind="text/html", **options):
    return entry(path, {"text": text, "mimeType": kind}, **options)


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "entries": entries}}, ensure_ascii=False)


@pytest.fixture
def replay(lab, tmp_path):
    def start(*entries):
        (tmp_path / "a.har").write_text(har(*entries), encoding="utf-8-sig")
        tab = lab.open()
        tab.replay_har(tmp_path / "a.har")
        return tab

    return start


@pytest.mark.slow
def test_decoded_text_is_shown_as_it_was(replay):
    raw = {"text": base64.b64encode("café".encode("cp1252")).decode(), "encoding": "base64"}
    tab = replay(
        page("/header", "café €", "text/html; charset=ISO-8859-1"),
        page("/meta", "<meta charset=Shift_JIS>日本語①"),
        page("/unfit", "<meta http-equiv=content-type content='text/html; charset=windows-1252'>日本"),
        page("/undeclared", "café"),
        entry("/raw", raw, [("Content-Type", "text/html; charset=windows-1252")]),
        page("/script", "<meta charset=windows-1252><body><script src=/a.js></script>"),
        page("/a.js", "document.write('é')", "text/javascript"),
    )
    expected = {
        "/header": ["café €", "windows-1252"],
        "/meta": ["日本語①", "Shift_JIS"],
        "/unfit": ["日本", "UTF-8"],
        "/undeclared": ["café", "UTF-8"],
        "/raw": ["café", "windows-1252"],
        "/script": ["é", "windows-1252"],
    }
    for path, shown in expected.items():
        tab.goto(SHOP + path)
        assert tab.eval(SHOWN) == shown


def test_redirects_cookies_and_headers_of_the_wire(replay):
    wire = [(":status", "200"), ("Content-Encoding", "br"), ("Content-Length", "2"), ("Set-Cookie", "b=2\nc=3")]
    tab = replay(
        entry("/", {}, [("Set-Cookie", "a=1")], status=302, redirectURL="/home"),
        page("/home", "Welcome", headers=[*wire, ("set-cookie", "d=4")]),
    )
    tab.goto(SHOP)
    assert (tab.url, tab.eval(SHOWN)[0]) == (f"{SHOP}/home", "Welcome")
    assert sorted(tab.eval("document.cookie").split("; ")) == ["a=1", "b=2", "c=3", "d=4"]


def test_entries_without_their_answer_give_way_and_the_rest_are_told_apart(replay):
    form = {"method": "POST", "postData": {"params": [{"name": "q", "value": "green tea"}]}}
    tab = replay(
        page("/", ""),
        entry("/retried", {}, status=0, _error="net::ERR_ABORTED"),
        entry("/retried", {"size": -1}, _failureText="net::ERR_ABORTED"),
        page("/retried", "whole"),
        entry("/aborted", {}, status=-1),
        entry("/unsaved", {"size": 120}),
        page("/cached", "kept", status=304),
        page("/?q=%93%FA", "day"),
        page("/?q=%96%FA", "oil"),
        page("/search", "found", request=form),
    )
    tab.goto(SHOP)
    expected = {"/retried": "whole", "/aborted": "failed", "/unsaved": "failed", "/cached": "kept", "/?q=%96%FA": "oil"}
    assert {path: tab.eval(GET, path) for path in expected} == expected
    post = "fetch('/search', {method: 'POST', body: new URLSearchParams({q: 'green tea'})}).then(r => r.text())"
    assert tab.eval(post) == "found"


def test_an_attachment_must_be_in_the_archives_folder(show, tmp_path):
    tab, folder, outside = show(""), tmp_path / "archive", tmp_path / "outside.txt"
    folder.mkdir()
    outside.write_text("private")
    (folder / "link.txt").symlink_to(outside)
    for name in ("../outside.txt", "..\\outside.txt", str(outside), "link.txt", "missing.txt"):
        (folder / "a.har").write_text(har(entry("/", {"_file": name})))
        with pytest.raises(bl.StorageError, match="lacks" if name == "missing.txt" else "outside its folder"):
            tab.replay_har(folder / "a.har")
        with zipfile.ZipFile(folder / "a.zip", "w") as archive:
            archive.write(folder / "a.har", "har.har")
        with pytest.raises(bl.StorageError, match="lacks its attachment"):
            tab.replay_har(folder / "a.zip")


@pytest.mark.slow
def test_playwrights_recordings_replay(lab, tmp_path):
    site = Site()
    site.add(bytes(range(256)), "/bytes", headers={"Content-Type": "application/octet-stream"})
    site.route(lambda request: request.reply(request.rfile.read(int(request.headers["Content-Length"]))), "/echo")
    site.add("<meta charset=Shift_JIS>日本語".encode("shift_jis"), "/home", headers={"Content-Type": "text/html"})
    start = site.add("", status=302, headers={"Location": "/home", "Set-Cookie": "tea=green"})
    visit = """async ([first, second]) => {
      const echo = body => fetch("/echo", {method: "POST", body}).then(r => r.text());
      const bytes = new Uint8Array(await (await fetch("/bytes")).arrayBuffer());
      return [document.body.innerText, document.characterSet, [...bytes], await echo(first), await echo(second)];
    }"""
    contents = {"embedded.har": "embed", "attached.har": "attach", "packed.zip": "attach"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY])
        for name, content in contents.items():
            with browser.new_context(record_har_path=tmp_path / name, record_har_content=content) as context:
                theirs = context.new_page()
                theirs.goto(start)
                theirs.evaluate(visit, ["a", "b"])
    site.close()
    for name in contents:
        tab = lab.open()
        tab.replay_har(tmp_path / name)
        tab.goto(start)
        assert tab.eval(visit, ["b", "a"]) == ["日本語", "Shift_JIS", list(range(256)), "b", "a"]
