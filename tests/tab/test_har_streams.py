"""A recording lets streamed answers through as they come, and keeps them."""

import threading

import pytest

from tests.site import Site

pytestmark = pytest.mark.slow

READ = """async url => {
  const reader = (await fetch(url)).body.getReader(), bytes = [];
  for (let piece; !(piece = await reader.read()).done;) {
    bytes.push(...piece.value);
    await fetch("/go-on");
  }
  return bytes;
}"""


@pytest.fixture
def server():
    server = Site()
    yield server
    server.close()


def stream(server, kind, first, rest=None):
    """The rest comes only once the page has asked for /go-on. Without one, the stream stays open."""
    go_on = threading.Event()
    server.route(lambda request: (go_on.set(), request.reply("")), "/go-on")

    def handle(request):
        def send(piece):
            request.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))

        head = f"Content-Type: {kind}\r\nTransfer-Encoding: chunked\r\nConnection: close"
        request.wfile.write(f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode())
        send(first)
        if rest is None:
            server.stopping.wait()
        elif go_on.wait(60):
            send(rest)
            send(b"")

    return server.route(handle)


def live_and_replayed(lab, server, path, visit):
    tab = lab.open()
    with tab.record_har(path):
        live = visit(tab)
    server.close()
    tab = lab.open()
    tab.replay_har(path)
    return live, visit(tab)


@pytest.mark.parametrize("place", ["page", "worker"])
def test_a_chunked_fetch_comes_piece_by_piece_and_replays(lab, server, tmp_path, place):
    url, start = stream(server, "application/octet-stream", b"\xff\x00one", b"two\xfe"), server.page("")
    worker = server.add(f"({READ})('{url}').then(postMessage)", headers={"Content-Type": "text/javascript"})

    def visit(tab):
        tab.goto(start)
        if place == "page":
            return bytes(tab.eval(READ, url))
        return bytes(tab.eval("url => new Promise(done => new Worker(url).onmessage = e => done(e.data))", worker))

    assert live_and_replayed(lab, server, tmp_path / "a.har", visit) == (b"\xff\x00onetwo\xfe",) * 2


def test_a_streamed_document_runs_before_its_end_and_replays(lab, server, tmp_path):
    url = stream(server, "text/html; charset=windows-1252", b"<p>Gr\xfc<script>fetch('/go-on')</script>", b"\xdfe")

    def visit(tab):
        tab.goto(url)
        return tab.eval("document.body.innerText")

    assert live_and_replayed(lab, server, tmp_path / "a.har", visit) == ("Grüße", "Grüße")


def test_events_of_an_open_stream_replay_without_their_secrets(lab, server, tmp_path):
    events = 'retry: 1\ndata: é\n\ndata: {"token": "sesame-1"}\n\ndata: last\n\ndata: half'
    url, start = stream(server, "text/event-stream", events.encode()), server.page("")
    listen = """url => new Promise(done => {
      const seen = [];
      new EventSource(url).onmessage = ({data}) => seen.push(data) === 3 && done([seen[0], seen[2]]);
    })"""

    def visit(tab):
        tab.goto(start)
        seen = tab.eval(listen, url)
        return seen, len(tab.network(url=url))

    assert live_and_replayed(lab, server, tmp_path / "a.har", visit) == ((["é", "last"], 1),) * 2
    assert "sesame" not in (tmp_path / "a.har").read_text()


def test_answers_without_a_length_are_kept_however_the_page_takes_them(lab, server, tmp_path):
    def unsized(kind, text):
        answer = f"HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n{text}".encode()
        return server.route(lambda request: request.wfile.write(answer))

    last = server.page("<h1>Arrived</h1>").replace(server.url, server.other_url)
    onwards = unsized("text/html", f"<script>location.replace('{last}' + location.hash)</script>")
    script = f"""(async () => {{
      const waiting = new XMLHttpRequest(), blob = new XMLHttpRequest();
      waiting.open("GET", "{unsized("text/plain", "a")}", false);
      waiting.send();
      blob.open("GET", "{unsized("text/plain", "b")}");
      blob.responseType = "blob";
      await new Promise(done => {{ blob.onload = done; blob.send() }});
      const second = await blob.response.text(), third = await (await fetch("{unsized("text/plain", "c")}")).text();
      location = "{onwards}#" + waiting.responseText + second + third;
    }})()"""
    start = unsized("text/html", f"<script>{script}</script>")

    def visit(tab):
        tab.goto(start)
        tab.expect("h1")
        return tab.url

    assert live_and_replayed(lab, server, tmp_path / "a.har", visit) == (f"{last}#abc",) * 2
