import json
import re
import threading

import pytest
from websockets.sync.server import serve

import browserlab as bl

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def load(lab, site):
    return lambda html: lab.open(site.page(f"<link rel=icon href=data:,>{html}"))


def test_the_console_has_every_frame_and_worker_from_the_first_byte_and_over_navigations(load, site):
    worker = site.add("console.log('worker'); postMessage(1)", headers={"Content-Type": "text/javascript"})
    tab = load(
        "<script>console.log('%cfirst %s of %d', 'color:red', 'one', 2, {a: 1, b: 'x'}, [1, 2], null, true, undefined)</script>"
        f"<iframe src={site.cross_site('<script>console.warn(`frame`)</script>')}></iframe>"
        f"<script>new Worker('{worker}').onmessage = () => window.done = true</script>"
    )
    tab.wait(js="window.done")
    tab.goto(site.page("<script>Promise.reject(new Error('later'))</script><script>\nnothing()</script>"))
    tab.wait(seconds=0.1)
    log = tab.console()
    assert log["text"][0] == 'first one of 2 {a: 1, b: "x"} [1, 2] null true undefined'
    assert sorted(log["text"][1:3]) == ["frame", "worker"]
    uncaught = tab.console(level="error")
    assert sorted(uncaught["text"].str.split("\n").str[0]) == ["Error: later", "ReferenceError: nothing is not defined"]
    assert (set(uncaught["source"]), sorted(uncaught["line"]), tab.state().console_errors) == ({"uncaught"}, [1, 2], 2)
    assert tab.console(level="warning", text="FRAME")["text"].tolist() == ["frame"]


def test_marks_and_clear_narrow_the_logs(load, site):
    tab, url = load("<script>console.error('old')</script>"), site.add("x")
    mark = tab.mark()
    tab.eval("async url => { console.log('new'); await (await fetch(url)).text() }", url)
    assert tab.console(since=mark)["text"].tolist() == ["new"]
    assert tab.network(since=mark)["url"].tolist() == [url]
    assert len(tab.console(clear=True)) == len(tab.network(clear=True)) == 2
    assert (len(tab.console()), len(tab.network()), tab.state().console_errors) == (0, 0, 0)
    assert "status" in tab.network()
    for wrong in ({"since": "never"}, {"level": "loud"}):
        with pytest.raises(bl.InvalidArgumentError, match=next(iter(wrong))):
            tab.console(**wrong)


def test_a_flood_is_bounded_and_counted(load):
    log = load("<script>for (let n = 0; n < 2500; n++) console.log(n, '\\ud83d')</script>").console()
    assert (len(log), log.attrs["dropped"], log["text"].iloc[-1][:4]) == (2000, 500, "2499")
    assert log.to_csv().encode()


def test_requests_have_status_timing_headers_and_bodies(load, site):
    data = site.add('{"a": 1}', headers=JSON | {"X-Shelf": "3"})
    moved, missing = site.add("", status=302, headers={"Location": data}), site.add("no", status=404)
    frame = site.cross_site("<script>fetch('/cases/upload.txt').then(r => r.text())</script>")
    tab = load(f"<iframe src={frame}></iframe>")
    script = "url => fetch(url, {method: 'POST', body: 'q=tea'}).then(r => r.text(), () => null)"
    for url in (moved, missing, "http://nowhere.invalid/"):
        tab.eval(script, url)
    tab.goto(site.cross_site("<link rel=icon href=data:,>"))
    log = tab.network().set_index("url")
    assert log.loc[[moved, data, missing], "status"].tolist() == [302, 200, 404]
    assert (log.loc[moved, "request_body"], log.loc[data, "body"], log.loc[data, "size"]) == ("q=tea", '{"a": 1}', 8)
    assert log.loc[data, "response_headers"]["x-shelf"] == "3"
    assert 0 < log.loc[data, "waited"] <= log.loc[data, "duration"]
    assert f"{site.other_url}/cases/upload.txt" in log.index
    assert tab.network(failed=True)["error"].fillna("").tolist() == ["", "net::ERR_NAME_NOT_RESOLVED"]
    assert tab.network(status="4xx", method="post", type="fetch")["url"].tolist() == [missing]
    assert tab.state().network_errors == 2
    assert tab.response(log.loc[data, "id"]).json() == {"a": 1}


def test_a_json_response_becomes_a_frame_in_one_call(load, site):
    items = [{"code": "007", "price": "19.90", "maker": {"town": "Graz"}, "left": 3}, {"code": "120", "price": "5.00"}]
    site.add(json.dumps({"total": 2, "data": {"items": items}}), "/api/items", headers=JSON)
    frame = load("<script>setTimeout(() => fetch('/api/items'), 200)</script>").response("/api/*").to_frame()
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == {
        "code": ["007", "120"],
        "price": [19.9, 5.0],
        "maker.town": ["Graz", None],
        "left": [3, None],
    }


def test_no_secret_reaches_the_logs(load, site):
    url = site.add('{"access_token": "sesame-3", "user": "guest"}', headers=JSON | {"Set-Cookie": "sid=sesame-4"})
    tab = load("<script>console.log({password: 'sesame-5'})</script>")
    for body in ("new URLSearchParams({password: 'sesame-2'})", "JSON.stringify({pin: 'sesame-2'})", "form"):
        tab.eval(
            "async url => { const form = new FormData(); form.set('password', 'sesame-2');"
            f"await (await fetch(url + '?token=sesame-0', {{method: 'POST', headers: {{Authorization: 'sesame-1'}}, body: {body}}})).text() }}",
            url,
        )
    shown = tab.network(method="POST").to_csv() + tab.console().to_csv()
    assert "guest" in shown
    assert re.findall("sesame-.", shown) == []
    assert tab.response(url).json()["access_token"] == "sesame-3"


def test_websocket_frames_are_rows(load):
    def echo(socket):
        for message in socket:
            socket.send(message.encode())

    with serve(echo, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/"
        tab = load(
            f"<script>s = new WebSocket('{url}'); s.onopen = () => s.send('hi'); s.onmessage = () => s.close()</script>"
        )
        tab.wait(js="s.readyState === 3")
    log = tab.network(type="websocket")
    assert (log["method"].tolist(), log["status"][0], log["body"].tolist()[1:]) == (
        ["GET", "SEND", "RECEIVE"],
        101,
        ["hi", b"hi"],
    )
    assert set(log["url"]) == {url}


def test_a_body_that_went_with_its_frame_is_not_blamed_on_the_tab(load, site):
    sheet = site.add("p { color: red }", "/framed.css", headers={"Content-Type": "text/css"})
    tab = load(f"<iframe src='{site.cross_site(f'<link rel=stylesheet href={sheet}>')}'></iframe>")
    assert tab.response("framed.css").text == "p { color: red }"
    tab.goto(site.page(""))
    with pytest.raises(bl.NotFoundError, match="no longer has that body"):
        tab.response("framed.css")
