import pytest

import browserlab as bl
from tests.browsers.rig import dead_port, listening_browser, pages, until


@pytest.fixture(scope="module")
def running_browser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("their profile")
    with listening_browser(folder) as (process, port, path):
        yield {"process": process, "port": port, "path": path, "folder": folder}


@pytest.mark.parametrize(
    "form", ["{port}", "localhost:{port}", "http://127.0.0.1:{port}/", "ws://127.0.0.1:{port}{path}", "{folder}"]
)
def test_every_form_of_address_reaches_the_browser_past_any_proxy(running_browser, new_lab, monkeypatch, form):
    with dead_port() as port:
        for name in ("http_proxy", "https_proxy", "ws_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "")
        lab = new_lab(connect=form.format(**running_browser))
        assert lab.open().eval("6 * 7") == 42
    assert (lab.browser.launched, lab.browser.pid, lab.browser.headless) == (False, None, True)


def test_two_labs_on_one_browser_see_and_close_only_their_own_tabs(running_browser, new_lab, site):
    first, second = (new_lab(connect=int(running_browser["port"])) for _ in range(2))
    mine, theirs = first.open(site.page("first")), second.open(site.page("second"))
    mine.cdp("Runtime.evaluate", expression="void open(location.href)", userGesture=True)
    until(lambda: len(first.tabs()) == 2)
    assert second.tabs() == [theirs]
    first.close()
    until(lambda: sorted(pages(theirs)) == ["about:blank", theirs.url])
    second.close()
    assert running_browser["process"].poll() is None


def test_a_dead_port_is_named_without_the_token(new_lab):
    with (
        dead_port() as port,
        pytest.raises(bl.LaunchError, match=f"nothing is listening at 127.0.0.1:{port}") as caught,
    ):
        new_lab(connect=f"ws://127.0.0.1:{port}/?token=hunter2").open()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("body", [None, "<p>a site", "[]"])
def test_another_kind_of_server_is_not_taken_for_a_browser(new_lab, site, body):
    if body:
        site.add(body, "/other/json/version")
    with pytest.raises(bl.LaunchError, match="no browser's DevTools"):
        new_lab(connect=site.url + ("/other" if body else "")).open()


def test_a_folder_without_a_debugging_port_says_how_to_open_one(new_lab, tmp_path):
    with pytest.raises(bl.LaunchError, match="chrome://inspect"):
        new_lab(connect=str(tmp_path)).open()


def test_a_proxy_is_not_silently_ignored_for_a_running_browser(running_browser, new_lab):
    with pytest.raises(bl.InvalidArgumentError, match="proxy"):
        new_lab(connect=running_browser["port"], proxy="127.0.0.1:3128").open()
