"""`restore_login` takes what Playwright's `storage_state` gives."""

import concurrent.futures
import json
import time

import pytest
from playwright.sync_api import sync_playwright

import browserlab as bl
from browserlab.browsers.discovery import discover
from tests.site import LOOPBACK_ONLY

LOG_IN = """async () => {
  document.cookie = "visit=1; SameSite=Strict";
  document.cookie = "kept=2; Max-Age=86400; SameSite=Lax";
  document.cookie = "parted=3; Secure; SameSite=None; Partitioned";
  localStorage.token = `${location.hostname} é`;
  const opening = indexedDB.open("auth");
  opening.onupgradeneeded = () => opening.result.createObjectStore("users").put("ann", "user");
  await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


@pytest.fixture
def tab(lab):
    yield lab.open(session="restored")
    lab.close_session("restored")


def save_with_playwright(urls, folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=discover()[0].path, args=[LOOPBACK_ONLY])
        page = browser.new_page()
        for url in urls:
            page.goto(url, timeout=0)
            page.evaluate(LOG_IN)
        page.context.storage_state(path=folder / "state.json")
        page.context.storage_state(path=folder / "whole.json", indexed_db=True)
        browser.close()


@pytest.mark.slow
def test_a_state_that_playwright_has_saved_is_restored(tab, site, tmp_path):
    url = site.add("<p>Hello", headers={"Set-Cookie": "id=secret; HttpOnly"})
    other = url.replace(site.url, site.other_url)
    with concurrent.futures.ThreadPoolExecutor() as threads:  # Another test's Playwright may have this thread's loop.
        threads.submit(save_with_playwright, [url, other], tmp_path).result()

    tab.goto(start := site.page("<p>Start"))
    with pytest.raises(bl.UnsupportedError, match="IndexedDB of http://"):
        tab.restore_login(tmp_path / "whole.json")
    assert tab.cookies.to_dict() == {}

    tab.restore_login(tmp_path / "state.json")
    assert (tab.url, tab.storage.to_dict()) == (start, {"token": "127.0.0.1 é"})
    cookies = {each["name"]: each for each in tab.save_login().cookies}
    assert {name: (each["session"], each["sameSite"], each["httpOnly"]) for name, each in cookies.items()} == {
        "id": (True, "Lax", True),
        "visit": (True, "Strict", False),
        "kept": (False, "Lax", False),
        "parted": (True, "None", False),
    }
    assert cookies["kept"]["expires"] > time.time()
    tab.goto(other)
    assert sorted(tab.eval("document.cookie").split("; ")) == ["kept=2", "parted=3", "visit=1"]
    assert tab.storage["token"] == "localhost é"


def test_a_state_from_firefox_logs_in_the_page_that_is_shown(tab, site):
    cookie = {"name": "id", "value": "7", "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "None"}
    state = {"cookies": [cookie], "origins": []}
    tab.restore_login({"cookies": [], "origins": []})
    assert tab.url == "about:blank"
    tab.goto(site.page("<script>atLoad = document.cookie</script>") + "#orders")
    tab.restore_login(state)
    assert tab.eval("atLoad") == "id=7"


@pytest.mark.slow
def test_a_bad_state_is_refused_without_showing_its_values(tab, tmp_path):
    path = tmp_path / "state.json"
    for state, words in [
        ({"cookies": [{"name": "id", "value": "hunter2"}]}, "cookies.0.domain"),
        ({"cookies": [{"name": "id", "value": "hunter2;", "domain": "127.0.0.1"}]}, "refuses one of"),
        ({"origins": [{"origin": "file:///hunter2"}]}, "origins.0.origin"),
        ({"log": "hunter2"}, "neither cookies nor origins"),
    ]:
        path.write_text(json.dumps(state))
        with pytest.raises(bl.StorageError, match=words) as refusal:
            tab.restore_login(path)
        assert "hunter2" not in str(refusal.value)
