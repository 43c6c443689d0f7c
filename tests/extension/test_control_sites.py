"""No switch allows a site from which a kernel is controlled."""

import pytest

import browserlab as bl
from browserlab.ui.watch import WatchPage
from tests.everyday import until
from tests.site import Site
from tests.ui.jupyter import TOKEN

MARKED = "<script id=jupyter-config-data type=application/json>{}</script><button>Approve</button>"


@pytest.fixture
def server():
    """An origin of its own, since the extension remembers what it found there."""
    server = Site()
    yield server
    server.close()


def granted(user):
    return user.popup.eval("async () => (await chrome.storage.local.get()).sites")


def listed(lab):
    return lab.extension.tabs().query("allowed").title.tolist()


@pytest.mark.slow
def test_no_switch_allows_jupyter_or_the_watch_page(lab, user, site, shared_jupyter, tmp_path):
    with bl.Lab(tmp_path / "watched") as watched:
        # While JupyterLab starts it may not answer, and is then examined only when a kernel attaches.
        user.hands.open(f"{shared_jupyter.url}/lab?token={TOKEN}").expect("#jp-main-dock-panel", timeout=120)
        user.hands.open(bl.loop.run(WatchPage(watched._state).start()))
        user.press("Allow all open tabs")
        assert granted(user) == [site.url]
        user.popup.wait(text="Never allowed")
        user.press("Allow this site")
        assert granted(user) == [site.url]

        user.hands.open(f"{shared_jupyter.url.replace('127.0.0.1', 'localhost')}/login")
        user.switch("Allow all sites")
        assert listed(lab) == ["Theirs"]
        for which in lab.extension.tabs().id.tolist()[-3:]:
            with pytest.raises(bl.DeniedError, match="no switch opens"):
                lab.extension.use(which)
        with pytest.raises(bl.DeniedError, match="no switch opens"):
            lab.open(f"{shared_jupyter.url}/api/contents", browser="user")


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("Files", {"Content-Security-Policy": "frame-ancestors 'self'; report-uri /ann/api/security/csp-report"}),
        ("Hub", {"X-JupyterHub-Version": "5.0"}),
        (MARKED, {}),
    ],
)
def test_a_tab_that_goes_to_one_is_closed_to_the_kernel(lab, user, site, server, body, headers):
    user.switch("Allow all sites")
    tab = lab.open(site.page(f"<a href={server.add(body, '/ann/tree', headers=headers)}>Go</a>"), browser="user")
    user.switch("Allow input")
    tab.click("a")
    until(lambda: tab.url == "about:not-allowed")
    with pytest.raises(bl.DeniedError, match="no switch opens"):
        tab.text()


def test_an_earlier_grant_is_dropped_and_a_port_that_serves_something_else_can_be_allowed(lab, user, site, server):
    theirs = user.hands.open(server.page(MARKED))
    user.popup.eval(f"chrome.storage.local.set({{sites: {[site.url, server.url]}}})")
    user.switch("Allow input")
    assert listed(lab) == ["Theirs"]
    assert granted(user) == [site.url]
    theirs.goto(server.page("<title>Shop</title>"))
    user.press("Allow this site")
    assert listed(lab) == ["Theirs", "Shop"]


def test_one_in_a_frame_is_hidden(lab, user, site, server):
    user.hands.tab("own").goto(site.page(f"<p>Around</p><iframe src={server.page(MARKED)}></iframe>"))
    user.switch("Allow all sites")
    snapshot = lab.extension.use().snapshot().text
    assert "Around" in snapshot
    assert "Approve" not in snapshot


def test_a_shared_login_leaves_out_jupyters_cookie_for_the_same_host(lab, user, site):
    user.hands.tab("own").eval("document.cookie = 'username-127-0-0-1-8888=key', document.cookie = 'username=ann'")
    user.switch(f"Share login of {site.url}")
    cookies = lab.extension.use().continue_in_lab().eval("document.cookie")
    assert "username=ann" in cookies
    assert "8888" not in cookies


def test_a_double_click_in_the_popup_revokes_one_site(user, site, server):
    user.hands.open(server.page("Second"))
    user.press("Allow all open tabs")
    revoke = user.popup.inspect(bl.by(role="button", name=f"Revoke {site.url}"))
    x, y, width, height = revoke.box
    point = {"x": x + width / 2, "y": y + height / 2, "button": "left"}
    for count in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            user.popup.cdp("Input.dispatchMouseEvent", type=kind, clickCount=count, **point)
        user.popup.wait(js="document.querySelectorAll('li').length == 1")
    user.switch("Allow input")
    assert granted(user) == [server.url]
