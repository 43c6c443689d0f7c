import plistlib

import pytest

import browserlab as bl
from browserlab.browsers.discovery import discover, locate
from tests.browsers.rig import script


def test_linux_browsers_come_in_order_of_brand_and_once_each(commands, tmp_path):
    for name in ("brave-browser", "microsoft-edge", "chromium", "google-chrome"):
        script(commands / name)
    (commands / "google-chrome-stable").symlink_to("google-chrome")
    downloaded = script(tmp_path / "downloads/chromium-1200/chrome-linux64/chrome")
    assert [each.brand for each in discover()] == ["chrome", "chromium", "edge", "brave", "chromium"]
    assert discover()[-1].path == downloaded


def test_macos_browsers_are_found_in_the_users_applications(commands, tmp_path, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setenv("HOME", str(tmp_path))
    brave = script(tmp_path / "Applications/Brave Browser.app/Contents/MacOS/Brave Browser")
    assert (brave, "brave") in [(each.path, each.brand) for each in discover()]


def test_windows_browsers_are_found_per_machine_and_per_user(commands, tmp_path, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setenv("PROGRAMFILES(X86)", str(tmp_path / "Program Files (x86)"))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Zoë"))
    edge = script(tmp_path / "Program Files (x86)/Microsoft/Edge/Application/msedge.exe")
    chrome = script(tmp_path / "Zoë/Google/Chrome/Application/chrome.exe")
    assert [each.path for each in discover()] == [chrome, edge]


def test_an_executable_may_be_a_command_a_home_path_or_an_app(commands, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    program = script(commands / "brave-nightly")
    inside = script(tmp_path / "My Edge.app/Contents/MacOS/Microsoft Edge")
    (inside.parent.parent / "Info.plist").write_bytes(plistlib.dumps({"CFBundleExecutable": inside.name}))
    assert {locate(name).path for name in ("brave-nightly", "~/bin/brave-nightly", f'"{program}"')} == {program}
    assert (locate("~/My Edge.app/").path, locate("~/My Edge.app").brand) == (inside, "edge")


def test_with_no_browser_the_error_says_how_to_get_one(commands, new_lab):
    with pytest.raises(bl.LaunchError, match=r"no browser was found.*apt install chromium.*without root"):
        new_lab().open()


@pytest.mark.parametrize(("name", "cause"), [("absent", "neither a file"), ("", "a folder"), ("plain", "chmod")])
def test_an_unusable_executable_is_named_with_the_cause(new_lab, tmp_path, name, cause):
    (tmp_path / "plain").touch()
    with pytest.raises(bl.LaunchError, match=cause) as caught:
        new_lab(executable=tmp_path / name).open()
    assert str(tmp_path) in str(caught.value)
