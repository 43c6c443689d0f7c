"""Secret headers reach the origins that the user opened or named, and no others."""

import pytest

import browserlab as bl
from tests.site import LOOPBACK_ONLY, Site

SECRET = {"Authorization": "Bearer sesame", "X-Api-Key": "sesame", "X-Door": "0f3a9c1e77b24d6a8e5f4c21"}
OPEN_TO_ALL = {"Access-Control-Allow-Credentials": "true", "Cache-Control": "no-store"}
SCRIPT = {"Content-Type": "text/javascript"}


class Server(Site):
    """An origin that is new to the Lab, and notes the headers of each request."""

    def __init__(self):
        super().__init__()
        self.seen = {}

    def add(self, body, path=None, status=200, headers=None):
        def handle(request):
            if request.command != "OPTIONS":
                self.seen[request.path] = request.headers
            cors = OPEN_TO_ALL | {
                "Access-Control-Allow-Origin": request.headers.get("Origin", "*"),
                "Access-Control-Allow-Headers": request.headers.get("Access-Control-Request-Headers", ""),
            }
            if request.command == "OPTIONS":
                return request.reply("", 204, cors)
            return request.reply(body, status, cors | (headers or {}))

        return self.route(handle, path)

    def redirect(self, url, path=None):
        return self.add("", path, 302, {"Location": url})

    def secrets_at(self, path):
        return {name: self.seen[path][name] for name in SECRET if name in self.seen[path]}


@pytest.fixture(scope="module")
def module_lab(tmp_path_factory):
    with bl.Lab(tmp_path_factory.mktemp("home"), args=[LOOPBACK_ONLY], timeout=20) as lab:
        yield lab


@pytest.fixture
def lab(module_lab):
    module_lab.configure(headers=SECRET | {"X-Team": "blue"})
    yield module_lab
    module_lab.configure(policy=None)
    for tab in module_lab.tabs():
        tab.close()


@pytest.fixture
def own():
    yield (server := Server())
    server.close()


@pytest.fixture
def third():
    yield (server := Server())
    server.close()


def load_in_every_way(tab, server, base):
    server.add("", "/image")
    server.add("", "/script", headers=SCRIPT)
    server.add("", "/fetch")
    server.add("", "/from-worker")
    server.add("", "/from-frame")
    server.add("<script>fetch('/from-frame').then(() => parent.postMessage('frame', '*'))</script>", "/frame")
    server.add("<script>opener.postMessage('popup', '*')</script>", "/popup")
    tab.eval(
        """async base => {
          const load = (tag, path) => new Promise(done => document.body.append(
            Object.assign(document.createElement(tag), {src: base + path, onload: done, onerror: done})));
          const message = (from, start) => new Promise(done => { from.onmessage = done; start() });
          await Promise.all([load("img", "/image"), load("script", "/script"), fetch(base + "/fetch")]);
          const source = `fetch("${base}/from-worker").then(() => postMessage(1))`;
          await message(new Worker(URL.createObjectURL(new Blob([source]))), () => {});
          await message(window, () => load("iframe", "/frame"));
          await message(window, () => open(base + "/popup"));
        }""",
        base,
    )
    return ["/image", "/script", "/fetch", "/from-worker", "/frame", "/from-frame", "/popup"]


def test_every_request_to_an_opened_origin_has_them(lab, own):
    tab = lab.open(own.page("<body>", "/"))
    for path in ["/", *load_in_every_way(tab, own, own.url)]:
        assert own.secrets_at(path) == SECRET, path


def test_a_third_party_gets_only_the_plain_headers(lab, own, third):
    tab = lab.open(own.page("<body>"))
    for path in load_in_every_way(tab, third, third.other_url):
        assert third.secrets_at(path) == {}, path
    assert third.seen["/image"]["X-Team"] == "blue"
    assert third.seen["/fetch"]["Origin"] == own.url


def test_redirects_leave_them_behind_and_take_them_up_again(lab, own, third):
    start = own.redirect(third.redirect(own.page("<body>", "/back"), "/away"), "/start")
    tab = lab.open(start)
    assert [own.secrets_at("/start"), third.secrets_at("/away"), own.secrets_at("/back")] == [SECRET, {}, SECRET]
    tab.fetch(own.redirect(third.add("", "/data")))
    assert third.secrets_at("/data") == {}


def test_following_a_link_does_not_open_its_origin(lab, own, third):
    tab = lab.open(own.page(f"<a href='{third.page('There', '/linked')}'>Go</a>"))
    tab.click("a")
    tab.reload()
    third.add("", "/relative")
    tab.fetch("/relative")
    assert third.secrets_at("/linked") == third.secrets_at("/relative") == {}
    tab.fetch(third.add("", "/named"))
    assert third.secrets_at("/named") == SECRET


def test_an_agent_takes_them_only_to_origins_that_the_user_named(lab, third):
    url = third.page("There", "/")
    with bl.acting_as("agent"):
        lab.open(url)
    assert third.secrets_at("/") == {}
    lab.configure(policy=bl.Policy(allow=[third.url]))
    with bl.acting_as("agent"):
        lab.open(url)
    assert third.secrets_at("/") == SECRET


def test_a_search_engine_does_not_get_them(lab, third):
    third.page("<li><a href='https://example.com/'>Tea</a></li>", "/search")
    lab.search("tea", engine=bl.Engine(url=third.url + "/search?q={query}", item="li", title="a", link="a"))
    assert third.secrets_at("/search?q=tea") == {}


def test_a_map_names_its_addresses(lab, own, third):
    lab.map(lambda tab: None, [own.page(f"<img src='{third.add('', '/image')}'>", "/")], progress=False)
    assert [own.secrets_at("/"), third.secrets_at("/image")] == [SECRET, {}]


def test_a_workflow_that_the_user_runs_names_its_addresses_but_not_those_from_a_page(lab, own, third):
    own.page(f"<p>{third.page('There', '/read')}</p>", "/start")
    steps = [
        {"kind": "navigate", "url": "${site}/start"},
        {"kind": "extract", "what": "text", "target": {"css": "p"}, "name": "address"},
        {"kind": "navigate", "url": "${address}"},
    ]
    workflow = {"format": 1, "name": "go", "parameters": [{"name": "site"}], "steps": steps}
    lab.run(workflow | {"approval": {"leaving_site": False}}, {"site": own.url})
    assert [own.secrets_at("/start"), third.secrets_at("/read")] == [SECRET, {}]


def test_a_service_worker_does_not_lose_them(lab, own):
    own.add("onfetch = event => event.respondWith(fetch(event.request))", "/worker.js", headers=SCRIPT)
    tab = lab.open(own.page("<body>"))
    tab.eval(
        "async () => { await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready }"
    )
    tab.goto(own.page("<body>", "/later"))
    assert own.secrets_at("/later") == SECRET


def test_the_headers_of_one_fetch_do_not_follow_a_redirect_to_another_origin(lab, own, third):
    lab.configure(headers={})
    tab = lab.open(own.page("<body>"))
    data = third.add("data", "/data", headers={"Access-Control-Allow-Origin": own.url})
    url = own.redirect(own.redirect(data, "/moved"))
    assert tab.fetch(url, headers=SECRET).text == "data"
    assert [own.secrets_at("/moved"), third.secrets_at("/data")] == [SECRET, {}]


def test_a_fetch_takes_them_to_another_origin_or_says_that_it_could_not(lab, own, third):
    tab = lab.open(own.page(""))
    tab.fetch(third.add("", "/api"))
    assert third.secrets_at("/api") == SECRET
    without_cors = third.route(lambda request: request.reply("plain"))
    with pytest.warns(bl.BrowserlabWarning, match=r"without your headers \(Authorization, .*X-Team\)"):
        assert tab.fetch(without_cors).text == "plain"


def test_a_header_that_the_browser_will_not_send_fails_the_load(lab, own):
    lab.configure(headers={"Proxy-Authorization": "Basic sesame"})
    with pytest.raises(bl.NavigationError, match="ERR_FAILED"):
        lab.open(own.page("<body>"))


def test_the_cookies_and_the_body_of_a_request_stay(lab, own):
    url = own.route(lambda request: request.reply(request.headers["Cookie"].encode() + request.rfile.read(4)), "/echo")
    tab = lab.open(own.add("in", headers={"Set-Cookie": "id=ann"}))
    assert tab.fetch(url, data="body").text == "id=annbody"
