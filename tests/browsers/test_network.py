import base64
import http.server
import ssl
import threading

import psutil
import pytest
import trustme

import browserlab as bl

TEXT = "document.body.innerText"


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def guarded(header, expected, status, challenge):
    def handle(request):
        if request.headers[header] == expected:
            request.reply("welcome")
        else:
            request.reply("refused", status, {challenge: 'Basic realm="here"'})

    return handle


def assert_refused(lab, url, status):
    try:
        tab = lab.open(url)
    except bl.NavigationError as error:
        assert "login" in str(error)
    else:
        assert tab.eval("performance.getEntriesByType('navigation')[0].responseStatus") == status


@pytest.fixture
def login_proxy(site):
    """A proxy is asked for whole URLs, so the site serves as one that answers for a host that does not exist."""
    handle = guarded("Proxy-Authorization", basic("ada", "p@ss:w/rd"), 407, "Proxy-Authenticate")
    site.route(handle, "http://shop.test/private")
    return site.url.removeprefix("http://")


@pytest.mark.slow
def test_requests_go_through_the_proxy_except_those_to_loopback(new_lab, site):
    site.add("proxied", "http://shop.test/")
    site.add("proxied", url := site.page("direct"))
    tab = new_lab(proxy=site.url.removeprefix("http://")).open("http://shop.test/")
    assert tab.eval(TEXT) == "proxied"
    tab.goto(url)
    assert tab.eval(TEXT) == "direct"
    assert new_lab(proxy=site.url, args=["--proxy-bypass-list=<-loopback>"]).open(url).eval(TEXT) == "proxied"


def test_a_proxys_login_is_sent_but_never_shown(new_lab, login_proxy):
    lab = new_lab(proxy=f"http://ada:p%40ss:w%2Frd@{login_proxy}")
    assert lab.open("http://shop.test/private").eval(TEXT) == "welcome"
    shown = " ".join(psutil.Process(lab.browser.pid).cmdline()) + repr(lab.browser.options)
    assert "ada:" not in shown


def test_a_wrong_proxy_login_is_refused_without_a_hang(new_lab, login_proxy):
    assert_refused(new_lab(proxy=f"http://ada:wrong@{login_proxy}"), "http://shop.test/private", 407)


@pytest.mark.parametrize(
    "proxy", ["socks5://ada:hunter2@127.0.0.1:1080", "ftp://ada:hunter2@127.0.0.1", "http://ada:hunter2@127.0.0.1:port"]
)
def test_an_unusable_proxy_is_refused_without_its_password(new_lab, proxy):
    with pytest.raises(bl.InvalidArgumentError, match="proxy") as caught:
        new_lab(proxy=proxy).open()
    assert "hunter2" not in str(caught.value)


@pytest.mark.slow
def test_a_basic_login_goes_only_to_its_origin_and_only_if_right(new_lab, site):
    url = site.route(guarded("Authorization", basic("ada", "sésame"), 401, "WWW-Authenticate"))
    lab = new_lab()
    assert_refused(lab, url, 401)
    lab.configure(http_auth={site.url: ("ada", "wrong")})
    assert_refused(lab, url, 401)
    lab.configure(http_auth={site.url: ("ada", "sésame")})
    assert lab.open(url).eval(TEXT) == "welcome"
    assert_refused(lab, url.replace(site.url, site.other_url), 401)


def test_extra_headers_go_with_pages_and_their_requests(new_lab, site):
    url = site.route(lambda request: request.reply(request.headers.get("X-Team", "none")))
    tab = new_lab(headers={"X-Team": "blue"}).open(url)
    assert tab.eval(TEXT) == "blue"
    assert tab.eval("url => fetch(url).then(reply => reply.text())", url) == "blue"


@pytest.mark.slow
def test_a_self_signed_certificate_is_accepted_only_on_request(new_lab):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 6\r\n\r\nsecure")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/"
        try:
            assert new_lab(ignore_https_errors=True).open(url).eval(TEXT) == "secure"
            with pytest.raises(bl.NavigationError, match="ignore_https_errors"):
                new_lab().open(url)
        finally:
            server.shutdown()
