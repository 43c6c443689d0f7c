import asyncio
import os
import signal

import pytest

import browserlab as bl
from tests.browsers.rig import pages, script


@pytest.mark.slow
def test_a_named_profile_keeps_a_session_login_but_no_tabs(new_lab, site):
    with new_lab(profile="work") as lab:
        lab.open(site.add("in", headers={"Set-Cookie": "login=ada"})).eval("localStorage.theme = 'dark'")
    tab = new_lab(profile="work").open(url := site.page("again"))
    assert tab.eval("[document.cookie, localStorage.theme]") == ["login=ada", "dark"]
    assert pages(tab) == [url]
    assert new_lab().open(url).eval("document.cookie") == ""


def test_labs_of_one_kernel_share_a_named_profile_until_the_last_closes(new_lab):
    first, second = new_lab(profile="work"), new_lab(profile="work")

    async def open_both():
        return await asyncio.gather(first.aio.open(), second.aio.open())

    _, tab = asyncio.run(open_both())
    assert first.browser.pid == second.browser.pid
    with pytest.raises(bl.ProfileInUseError, match="different args="):
        new_lab(profile="work", args=["--lang=de"]).open()
    first.close()
    assert tab.eval("6 * 7") == 42
    assert second.tabs() == [tab]


def test_the_profile_of_a_dead_browser_can_be_taken_at_once(new_lab):
    first = new_lab(profile="work")
    first.open()
    os.kill(first.browser.pid, signal.SIGKILL)
    assert new_lab(profile="work").open().eval("6 * 7") == 42


def test_a_profile_stays_with_its_brand_when_a_preferred_one_is_installed(commands, new_lab):
    script(commands / "brave-browser")
    with new_lab(profile="work") as lab:
        lab.open()
    script(commands / "google-chrome")
    lab = new_lab(profile="work")
    lab.open()
    assert lab.browser.brand == "brave"


@pytest.mark.parametrize("name", ["../out", "a/b", "..", "x" * 300])
def test_a_profile_name_cannot_be_a_path(new_lab, name):
    with pytest.raises(bl.InvalidArgumentError, match="profile"):
        new_lab(profile=name).open()


def test_a_profile_from_a_newer_version_is_left_untouched(commands, new_lab, tmp_path):
    script(commands / "chromium")
    record = tmp_path / "home/profiles/chromium/work/holder.json"
    record.parent.mkdir(parents=True)
    record.write_text('{"format": 2}')
    with pytest.raises(bl.StorageError, match="newer"):
        new_lab(profile="work").open()
    assert record.read_text() == '{"format": 2}'
