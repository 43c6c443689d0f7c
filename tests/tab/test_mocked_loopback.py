"""Mocked documents reach loopback servers, and real public ones still do not."""

import pytest

import browserlab as bl
from tests.site import LOOPBACK_ONLY, Site

pytestmark = pytest.mark.slow

GET = "url => fetch(url).then(r => r.text(), () => 'failed')"


@pytest.fixture(scope="module")
def public():
    site = Site()
    yield site
    site.close()


@pytest.fixture(scope="module")
def own_lab(public, tmp_path_factory):
    counts_as_public = f"--ip-address-space-overrides={public.url.removeprefix('http://')}=public"
    home, policy = tmp_path_factory.mktemp("home"), bl.Policy(files=[tmp_path_factory.getbasetemp()])
    with bl.Lab(home, args=[LOOPBACK_ONLY, counts_as_public], policy=policy, approve=lambda _: True, timeout=20) as lab:
        yield lab


@pytest.fixture
def lab(own_lab):
    yield own_lab
    for tab in own_lab.tabs():
        tab.close()


@pytest.fixture
def api(site):
    return site.add("reached", headers={"Access-Control-Allow-Origin": "*"})


def asking(api):
    """A page that asks with its first script."""
    return f"<script>window.answer = ({GET})('{api}')</script>"


def answer_at(tab, url):
    tab.goto(url)
    return tab.eval("window.answer")


@pytest.mark.parametrize("origin", ["http://localhost:{port}", "https://shop.invalid"])
def test_a_mocked_page_reaches_a_loopback_server(lab, site, api, origin):
    url, tab = origin.format(port=site.url.rpartition(":")[2]), lab.open()
    tab.mock(url, body=asking(api))
    assert answer_at(tab, url) == "reached"


def test_a_replayed_page_reaches_a_loopback_server(lab, site, api, tmp_path):
    app, tab = Site(), lab.open()
    url = app.page("<title>App</title>")
    with tab.record_har(tmp_path / "a.har"):
        tab.goto(url)
    app.close()
    tab.replay_har(tmp_path / "a.har", offline=False)
    tab.goto(url)
    assert (tab.title, tab.eval(GET, api)) == ("App", "reached")


def test_a_real_public_page_is_refused_before_and_after_its_origin_is_mocked(lab, public, api):
    url, tab = public.page(asking(api)), lab.open()
    tab.mock("/stock", json={})
    assert answer_at(tab, url) == "failed"
    with tab.mock(url, body=asking(api)):
        assert answer_at(tab, url) == "reached"
        assert answer_at(tab, public.page(asking(api))) == "failed"
        assert answer_at(tab, url) == "reached"
    assert answer_at(tab, url) == "failed"


def test_a_real_public_page_gains_nothing_from_a_mock_in_another_tab(lab, public, api):
    url, mocked, real = public.page(asking(api)), lab.open(), lab.open()
    mocked.mock(url, body=asking(api))
    assert answer_at(mocked, url) == "reached"
    assert answer_at(real, url) == "failed"
    mocked.reload()
    assert real.eval(GET, api) == "failed"
    real.close()
    assert answer_at(mocked, url) == "reached"


def test_a_real_public_page_gains_nothing_from_a_mocked_frame(lab, public, api):
    tab = lab.open()
    tab.mock("/framed", body="Mocked")
    tab.goto(public.page("<iframe src=/framed></iframe>"))
    assert tab.eval(GET, api) == "failed"


def test_a_real_public_page_gains_nothing_from_an_agents_replay(lab, public, api, tmp_path):
    url, users, agents = public.page(asking(api)), lab.open(), lab.open()
    with users.record_har(tmp_path / "a.har"):
        users.goto(url)
    users.replay_har(tmp_path / "a.har", offline=False)
    assert answer_at(users, url) == "reached"
    users.close()
    agents.goto(url)
    with bl.acting_as("agent"):
        agents.replay_har(tmp_path / "a.har", offline=False)
    assert answer_at(agents, url) == "failed"


def test_the_permission_outlasts_a_reset_of_emulated_ones(lab, api):
    tab = lab.open()
    tab.mock("shop.invalid", body="Mocked")
    tab.goto("https://shop.invalid")
    tab.emulate(permissions=["notifications"])
    tab.emulate(permissions=False)
    assert tab.eval(GET, api) == "reached"


def test_each_session_has_its_own_permission(lab, public, api):
    url, ann, real = public.page(asking(api)), lab.open(session="ann"), lab.open()
    ann.mock(url, body=asking(api))
    assert [answer_at(tab, url) for tab in (real, ann, real)] == ["failed", "reached", "failed"]
